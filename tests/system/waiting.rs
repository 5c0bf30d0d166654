//! What a step waits for before it acts, and what it says when that never comes.

use wfth::{By, ErrorKind, Result};

use crate::support::{BRIEFLY, Sample, assert_has, report};

on_every_sample!(
    a_late_or_rebuilt_or_far_control_is_waited_for,
    a_covered_or_disabled_control_fails_and_says_why,
    an_ambiguous_locator_fails_and_lists_the_candidates,
    a_misspelt_locator_gets_a_suggestion_and_evidence,
);

fn a_late_or_rebuilt_or_far_control_is_waited_for(sample: Sample) -> Result<()> {
    let app = sample.parts("動作")?;
    let last = app.id("lblParts");
    app.id("btnLate").click()?;
    last.should().have_text("完了")?;
    let rebuilt = app.id("btnRebuild");
    for _ in 0..5 {
        rebuilt.click()?;
    }
    last.should().have_text("再作成: 5")?;
    app.id("btnFar").click()?;
    last.should().have_text("遠いボタン")
}

fn a_covered_or_disabled_control_fails_and_says_why(sample: Sample) -> Result<()> {
    let app = sample.parts("動作")?;
    assert_has(
        &report(
            app.id("btnCovered").timeout(BRIEFLY).click(),
            ErrorKind::Action,
        ),
        &["is covered by", "pnlCover"],
    );
    assert_has(
        &report(
            app.id("btnDisabled").timeout(BRIEFLY).click(),
            ErrorKind::Action,
        ),
        &["is disabled"],
    );
    assert_eq!(app.id("lblParts").text()?, "-");
    app.id("btnUncover").click()?;
    app.id("btnCovered").click()?;
    app.id("lblParts").should().have_text("隠れたボタン")
}

fn an_ambiguous_locator_fails_and_lists_the_candidates(sample: Sample) -> Result<()> {
    let app = sample.parts("動作")?;
    let both = report(
        app.find("複製").timeout(BRIEFLY).click(),
        ErrorKind::Ambiguous,
    );
    assert_has(&both, &["matches 2 elements", "grpLeft", "grpRight"]);
    app.find(By::name("複製").within("右")).click()?;
    app.id("lblParts").should().have_text("複製: 右")?;
    app.find(By::name("複製").nth(1)).click()?;
    app.id("lblParts").should().have_text("複製: 左")
}

fn a_misspelt_locator_gets_a_suggestion_and_evidence(sample: Sample) -> Result<()> {
    let app = sample.start(&[])?;
    app.id("tsbAdd").should().be_visible()?;
    let misspelt = app.find(By::id("tsbSerch").or("さがす")).timeout(BRIEFLY);
    let (result, line) = (misspelt.click(), line!());
    let error = result.unwrap_err();
    let parts = [
        "nothing matches { id: tsbSerch }",
        "nothing matches { name: さがす }",
        "did you mean: { id: tsbSearch }",
    ];
    assert_has(&error.to_string(), &parts);
    assert_has(&error.to_string(), &[&format!("waiting.rs:{line}")]);
    assert!(
        wfth_vision::load(error.screenshot().unwrap())
            .unwrap()
            .rect
            .w
            > 500
    );
    assert_has(
        &std::fs::read_to_string(error.tree().unwrap()).unwrap(),
        &["dgvCustomers", "田中太郎"],
    );
    Ok(())
}
