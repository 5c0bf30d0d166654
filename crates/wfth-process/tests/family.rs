//! Families of real processes. This test program plays every part, by the variable `PART`.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::Error;
use wfth_process::Child;

fn part(name: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env("PART", name).args([
        "--exact",
        "a_crash_leaves_its_code_and_last_words",
        "--nocapture",
    ]);
    command
}

fn play(name: &str) -> ! {
    let idle = || std::thread::sleep(Duration::from_secs(120));
    match name {
        "crash" => eprintln!("最後の言葉"),
        "launcher" => {
            let mut app = part("app");
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut app, 0);
            std::mem::forget(app.spawn().unwrap());
        }
        "wfth" => {
            let _family = Child::spawn(&mut part("launcher")).unwrap();
            idle();
        }
        _ => {
            println!("\nready");
            idle();
        }
    }
    std::process::exit(42)
}

fn await_app(output: impl Read) -> impl Read {
    let mut output = BufReader::new(output);
    assert!(output.by_ref().lines().any(|line| line.unwrap() == "ready"));
    output
}

/// The app shares the pipe, so the pipe closes only when the app has ended.
fn closes(mut output: impl Read + Send + 'static) -> bool {
    let (closed, seen) = std::sync::mpsc::channel();
    std::thread::spawn(move || closed.send(output.read_to_end(&mut Vec::new()).is_ok()));
    seen.recv_timeout(Duration::from_secs(60)).is_ok()
}

#[test]
fn a_crash_leaves_its_code_and_last_words() {
    if let Ok(name) = std::env::var("PART") {
        play(&name);
    }
    let mut child = Child::launch(&mut part("crash")).unwrap();
    assert!(child.wait(Deadline::after(Duration::from_secs(60))));
    assert_eq!(child.exit_code(), Some(42));
    assert!(
        child
            .notes()
            .iter()
            .any(|note| note.source == "stderr" && note.text == "最後の言葉")
    );
}

#[test]
fn what_a_launcher_leaves_behind_is_ended_with_it() {
    let mut child = Child::spawn(part("launcher").stdout(Stdio::piped())).unwrap();
    let output = await_app(child.take_pipes().1.unwrap());
    while child.exit_code().is_none() {
        child.wait(Deadline::after(Duration::from_millis(20)));
    }
    assert!(!child.has_ended());
    assert!(!child.contains(std::process::id()));
    drop(child);
    assert!(closes(output));
}

#[test]
fn the_family_ends_when_its_owner_is_killed() {
    let mut owner = part("wfth").stdout(Stdio::piped()).spawn().unwrap();
    let output = await_app(owner.stdout.take().unwrap());
    owner.kill().unwrap();
    owner.wait().unwrap();
    assert!(closes(output));
}

#[test]
fn a_missing_program_is_not_found() {
    let error = Child::launch(&mut Command::new("no-such-program-here"))
        .err()
        .unwrap();
    assert!(matches!(error, Error::NotFound(text) if text.contains("no-such-program-here")));
}
