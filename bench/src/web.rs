//! Steps on a large page, beside Playwright.

use std::process::Command;

use wfth::{By, Launch};
use wfth_lab::{apt, linters};

use crate::report::{medians, ratio, timed};
use crate::{Result, file};

const ROUNDS: usize = 100;

pub fn steps() -> Result {
    apt::install(apt::BROWSER)?;
    let browser = wfth_lab::find_program("chromium").ok_or("chromium is not on PATH")?;
    let [ours, theirs] = medians(|| {
        let app = Launch::url(format!("file://{}", file("web/page.html").display()))
            .headless(true)
            .start()?;
        let ours = timed(|| {
            for round in 1..=ROUNDS {
                app.find(By::role("textbox").name("Query"))
                    .fill(format!("word {round}"))?;
                app.find(By::role("button").name("Apply")).click()?;
                app.find(By::role("status"))
                    .should()
                    .have_text(format!("Applied word {round}"))?;
            }
            Ok(())
        })?;
        app.close()?;
        let mut peer = Command::new("node");
        peer.arg(file("web/playwright.mjs"))
            .arg(&browser)
            .arg(ROUNDS.to_string());
        Ok([
            ours,
            wfth_lab::output(peer.env("NODE_PATH", linters::node_modules()?))?
                .trim()
                .parse()?,
        ])
    })?;
    ratio(
        "100 rounds of fill, click and expect on a page of 2,000 elements",
        ours,
        "Playwright",
        theirs,
        2.0,
    );
    Ok(())
}
