//! Trees and steps on large Qt windows, beside pyatspi and dogtail.

use std::process::Command;
use std::time::Duration;

use wfth::{By, Launch};
use wfth_lab::apt;
use wfth_model::Deadline;
use wfth_model::driver::{self, Driver, Query, Settings, Target};

use crate::report::{figure, medians, ratio, timed};
use crate::{Result, file};

const PATIENCE: Duration = Duration::from_secs(300);
const INPUTS: usize = 460;

fn open(script: &str) -> Result<Box<dyn Driver>> {
    apt::install(&[apt::ACCESSIBILITY, apt::OTHER_SOFTWARE].concat())?;
    let args = vec![file(script).to_string_lossy().into_owned()];
    let target = Target::Launch(driver::Launch {
        program: wfth_lab::python()?,
        args,
        ..Default::default()
    });
    let mut app = wfth_engine::open(
        &target,
        &Settings {
            headless: true,
            ..Settings::default()
        },
        PATIENCE,
    )?;
    app.settle(Deadline::after(PATIENCE))?;
    Ok(app)
}

/// Runs a script in the system's Python, on the private display and bus of `app`.
fn peer(app: &dyn Driver, script: &str, argument: impl ToString) -> Result<String> {
    let environment = std::fs::read_to_string(format!("/proc/{}/environ", app.about().pid))?;
    let mut python = Command::new("/usr/bin/python3");
    python.envs(
        environment
            .split('\0')
            .filter_map(|variable| variable.split_once('=')),
    );
    Ok(wfth_lab::output(
        python.arg(file(script)).arg(argument.to_string()),
    )?)
}

/// Each reading is the first one by a new driver on a new app, so that no cache helps it.
pub fn tree() -> Result {
    let mut nodes = (0, 0.0);
    let [whole, visible, theirs] = medians(|| {
        let mut read = |hidden| {
            let mut app = open("qt/big_tree.py")?;
            timed(|| {
                let root = app.tree(
                    &Query {
                        hidden,
                        ..Query::default()
                    },
                    Deadline::after(PATIENCE),
                )?;
                nodes.0 = nodes.0.max(root.walk().count());
                Ok(())
            })
        };
        let (whole, visible) = (read(true)?, read(false)?);
        let app = open("qt/big_tree.py")?;
        let walk = peer(&*app, "qt/pyatspi_walk.py", app.about().pid)?;
        nodes.1 = figure(&walk, "nodes")?;
        Ok([whole, visible, figure(&walk, "seconds")?])
    })?;
    ratio(
        &format!(
            "the whole tree of a Qt window ({} nodes; pyatspi saw {})",
            nodes.0, nodes.1
        ),
        whole,
        "pyatspi",
        theirs,
        4.0,
    );
    ratio(
        "its visible tree",
        visible,
        "pyatspi's whole walk",
        theirs,
        30.0,
    );
    Ok(())
}

/// dogtail takes minutes over the whole form, so each side runs once.
pub fn form() -> Result {
    apt::install(&["python3-dogtail"])?;
    let app = Launch::program(wfth_lab::python()?)
        .args([file("qt/big_form.py").to_string_lossy()])
        .headless(true)
        .start()?;
    let ours = timed(|| {
        for number in 0..INPUTS {
            let input = app.find(By::name(format!("Field {number}")));
            match number % 3 {
                0 => input.fill(format!("text{number}"))?,
                1 => input.check()?,
                _ => input.select("Gamma")?,
            }
        }
        Ok(())
    })?;
    app.close()?;
    let theirs = figure(
        &peer(&*open("qt/big_form.py")?, "qt/dogtail_flow.py", 1)?,
        "seconds",
    )?;
    ratio(
        "setting the 460 inputs of a Qt form, by name",
        ours,
        "dogtail",
        theirs,
        5.0,
    );
    Ok(())
}
