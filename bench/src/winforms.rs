//! Steps on the WinForms sample, beside pywinauto.

use wfth::{App, By};

use crate::report::{figure, medians, ratio, timed};
use crate::{Result, file};

const ROUNDS: usize = 30;
/// Where the build under Wine, which can install nothing, finds the peer's Python.
const PEER: &str = "WFTH_BENCH_PYWINAUTO";

pub fn steps() -> Result {
    if cfg!(windows) {
        return measure();
    }
    let wine = wfth_lab::Wine::start()?.with_samples()?;
    let mut bench = wine.command(crate::others::windows_build("wfth-bench")?);
    bench.env(PEER, wine.path(wfth_lab::windows_python_with_pywinauto()?));
    Ok(wfth_lab::run(bench.arg("winforms-steps"))?)
}

fn measure() -> Result {
    let sample = wfth_lab::winforms_sample()?;
    let python = std::env::var_os(PEER)
        .map_or_else(wfth_lab::windows_python_with_pywinauto, |it| Ok(it.into()))?;
    let [ours, theirs] = medians(|| {
        let app = App::launch(&sample)?;
        app.find(By::id("tsbSearch")).click()?;
        let search = |round: usize| -> Result {
            let (condition, count) = [("Taro", "1件"), ("nobody", "0件")][round % 2];
            app.find(By::id("txtSearchCondition")).fill(condition)?;
            app.find(By::name("検索").within(By::id("SearchForm")))
                .click()?;
            Ok(app.find(By::id("lblCount")).should().have_text(count)?)
        };
        // The first round pays for the app's own compiling, on both sides.
        search(1)?;
        let ours = timed(|| (0..ROUNDS).try_for_each(search))?;
        app.close()?;

        let mut peer = std::process::Command::new(&python);
        peer.arg(file("winforms/pywinauto_steps.py"))
            .arg(&sample)
            .arg(ROUNDS.to_string());
        Ok([ours, figure(&wfth_lab::output(&mut peer)?, "seconds")?])
    })?;
    let steps = (ROUNDS * 3) as f64;
    ratio(
        "a step of fill, click and expect on the WinForms sample",
        ours / steps,
        "pywinauto",
        theirs / steps,
        5.0,
    );
    Ok(())
}
