//! The samples' flows again and again with every core busy, and no second try.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use wfth_lab::samples_dir;
use wfth_model::yaml;
use wfth_process::Child;

use crate::Result;
use crate::others::{native_build, windows_build};
use crate::report::verdict;

const TIMES: usize = 100;
const FLOWS: [&str; 2] = ["search.yaml", "add.yaml"];

pub fn all() -> Result {
    let wfth = native_build("wfth")?;
    let launch = |program: &str, args: &[&Path]| {
        let args = yaml::list(args.iter().map(|arg| yaml::value(&arg.to_string_lossy())));
        yaml::map(&[("launch", yaml::value(program)), ("args", args)])
    };
    let sample = wfth_lab::winforms_sample()?;
    if cfg!(windows) {
        return under_load(|| {
            repeat("WinForms", || {
                Ok((
                    Command::new(&wfth),
                    launch(&sample.to_string_lossy(), &[]),
                    None,
                ))
            })
        });
    }
    let (python, wfth_exe, wine) = (
        wfth_lab::python()?,
        windows_build("wfth")?,
        wfth_lab::Wine::start()?,
    );
    let qt = launch(
        &python.to_string_lossy(),
        &[&samples_dir().join("qt/app.py")],
    );
    let web = || {
        let mut server = Command::new(&python);
        server
            .arg(samples_dir().join("web/server.py"))
            .args(["--port", "0"]);
        let mut server = Child::spawn(server.stdout(Stdio::piped()).stderr(Stdio::null()))?;
        let url = BufReader::new(server.take_pipes().1.ok_or("no pipe")?)
            .lines()
            .next()
            .ok_or("no URL")??;
        Ok((
            Command::new(&wfth),
            yaml::map(&[("url", yaml::value(&url))]),
            Some(server),
        ))
    };
    let text = |result: Result| result.map_err(|error| error.to_string());
    // The three run at once, so each is also the others' load.
    under_load(|| {
        std::thread::scope(|scope| {
            let runs = [
                scope.spawn(|| text(repeat("Qt", || Ok((Command::new(&wfth), qt.clone(), None))))),
                scope.spawn(|| text(repeat("web", web))),
            ];
            repeat("WinForms", || {
                Ok((
                    wine.command(&wfth_exe),
                    launch(&wine.path(&sample), &[]),
                    None,
                ))
            })?;
            runs.into_iter()
                .try_for_each(|run| Ok(run.join().map_err(|_| "a run panicked")??))
        })
    })
}

fn under_load(work: impl FnOnce() -> Result) -> Result {
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let result = work();
        is_done.store(true, Ordering::Relaxed);
        result
    })
}

/// `prepare` gives the `wfth` to run, the flows' `app`, and a server that has to live meanwhile.
fn repeat(name: &str, prepare: impl Fn() -> Result<(Command, String, Option<Child>)>) -> Result {
    let (mut dir, mut passed) = (tempfile::tempdir()?, 0);
    for time in 1..=TIMES {
        let (mut wfth, app, _server) = prepare()?;
        for flow in FLOWS {
            let text = std::fs::read_to_string(samples_dir().join("flows").join(flow))?;
            std::fs::write(
                dir.path().join(flow),
                text.replace("{ launch: SampleApp.exe }", &app),
            )?;
        }
        let ran = wfth
            .current_dir(dir.path())
            .args(["run", "--headless", "--quiet"])
            .args(FLOWS)
            .output()?;
        passed += usize::from(ran.status.success());
        if !ran.status.success() {
            dir.disable_cleanup(true);
            eprintln!(
                "{name}, time {time}, in {}:\n{}",
                dir.path().display(),
                String::from_utf8_lossy(&ran.stderr)
            );
        } else if time % 10 == 0 {
            eprintln!("{name}: {passed} of {time} so far");
        }
    }
    println!(
        "the {name} sample's flows under load: {passed} of {TIMES} passed ({})",
        verdict(passed == TIMES)
    );
    Ok(())
}
