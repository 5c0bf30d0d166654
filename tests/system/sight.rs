//! The chart, which accessibility can't see into: found by its picture, read by OCR, and compared.

use wfth::Result;

use crate::support::{Project, Sample};

on_every_sample!(the_chart_is_clicked_by_image_read_by_ocr_and_compared);

fn the_chart_is_clicked_by_image_read_by_ocr_and_compared(sample: Sample) -> Result<()> {
    wfth_lab::apt::install(wfth_lab::apt::OCR).unwrap();
    let project = Project::new();
    let (good, bad) = (sample.stage(&[]), sample.stage(&["--fault", "chart-wrong"]));
    let write = |name: &str, app: String, steps: &[&str]| {
        let steps = [&["expect: { id: lblStatus, text: 全8件 }"], steps]
            .concat()
            .join("\n  - ");
        project.write(name, format!("app: {app}\nsteps:\n  - {steps}\n"));
    };
    let compare = "screenshot: { id: chart, baseline: images/chart.png, timeout: 2s }";
    let read = r"expect: { id: chart, ocr: '売上\d+', text: 売上1234, timeout: 1s }";

    write("baseline.yaml", good.app(), &[compare]);
    assert_ne!(
        project.run("run baseline.yaml").code,
        0,
        "a missing baseline passed"
    );
    project
        .run("run baseline.yaml --update-baselines")
        .expect(0, &["wrote the baseline"]);

    let click = "click: { id: chartRenamed, or: [{ image: images/chart.png }] }";
    write(
        "good.yaml",
        good.app(),
        &[
            compare,
            read,
            click,
            "expect: { id: lblChart, matches: '個人|法人|官公庁|グラフ' }",
        ],
    );
    project
        .run("run good.yaml")
        .expect(0, &["its fallback { image:"]);

    write("compare.yaml", bad.app(), &[compare]);
    write("read.yaml", bad.app(), &[read]);
    project
        .run("run compare.yaml read.yaml --out out")
        .expect(4, &["differs from", "diff.png", "売上9999"]);
    Ok(())
}
