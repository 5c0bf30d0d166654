//! Whether web pages can be driven on this machine.

use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::{Diagnosis, Settings, Target};

use crate::find;

/// Looks for a browser, and has it open an empty page.
pub fn doctor() -> Vec<Diagnosis> {
    let outcome = find::browser().and_then(|program| {
        let settings = Settings {
            headless: true,
            ..Settings::default()
        };
        let deadline = Deadline::after(Duration::from_secs(60));
        let mut driver = crate::open(&Target::Url("about:blank".into()), &settings, deadline)?;
        driver.close(deadline)?;
        Ok(program)
    });
    let fix = match std::env::var_os("WFTH_BROWSER") {
        Some(_) if cfg!(windows) => "Remove-Item Env:WFTH_BROWSER",
        Some(_) => "unset WFTH_BROWSER",
        None => find::INSTALL,
    };
    vec![Diagnosis {
        name: "browser".into(),
        ok: outcome.is_ok(),
        fix: outcome.is_err().then(|| fix.into()),
        detail: match outcome {
            Ok(program) => program.display().to_string(),
            Err(error) => format!("web pages can't be tested: {error}"),
        },
    }]
}
