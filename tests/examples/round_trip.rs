//! Records seeded random tasks on each sample, replays them unedited, and prints how many held.
//!
//! `cargo run -p wfth-tests --example round_trip -- [TASKS [FIRST_SEED [steady] [winforms|qt|web]...]]`

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use wfth_tests::{Desk, Pace, Platform, round_trip};

    let mut args: Vec<_> = std::env::args().skip(1).collect();
    let pace = match args.iter().position(|arg| arg == "steady") {
        Some(place) => {
            args.remove(place);
            Pace::Steady
        }
        None => Pace::Hasty,
    };
    let number = |index: usize| args.get(index).map(|it| it.parse::<u64>());
    // The desks run this same program as `wfth`.
    let (Ok(tasks), Ok(first)) = (number(0).unwrap_or(Ok(20)), number(1).unwrap_or(Ok(1))) else {
        return wfth_cli::main(std::env::args_os());
    };
    let mut all_held = true;
    for platform in [Platform::WinForms, Platform::Qt, Platform::Web] {
        let name = format!("{platform:?}").to_lowercase();
        if args.len() > 2 && !args.contains(&name) {
            continue;
        }
        let mut desk = Desk::new(platform, std::env::current_exe().unwrap());
        let (mut faithful, mut caught, mut doubts, mut actions) = (0, 0, 0, 0);
        for seed in first..first + tasks {
            let Ok(trip) = catch_unwind(AssertUnwindSafe(|| round_trip(&desk, seed, pace))) else {
                eprintln!(
                    "{name} {seed}: the task could not be done; see {}",
                    desk.keep().display()
                );
                continue;
            };
            faithful += u64::from(trip.is_faithful());
            caught += u64::from(trip.caught_fault());
            doubts += u64::from(trip.flow.contains("# CHECK"));
            actions += trip.actions;
            match (trip.is_faithful(), trip.caught_fault()) {
                (true, true) => eprintln!("{name} {seed}: held, {} actions", trip.actions),
                (true, false) => eprintln!(
                    "{name} {seed}: missed the fault; see {}\n{}",
                    desk.keep().display(),
                    trip.faulty.output
                ),
                _ => eprintln!(
                    "{name} {seed}: not replayed; see {}\n{}{}",
                    desk.keep().display(),
                    trip.flow,
                    trip.replay.output
                ),
            }
        }
        println!(
            "{name}: {faithful} of {tasks} passed with the same data, {caught} caught their fault, \
             {doubts} had a doubt; {actions} actions"
        );
        all_held &= faithful == tasks && caught == tasks;
    }
    u8::from(!all_held).into()
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("the person is played by xdotool, which needs Linux");
}
