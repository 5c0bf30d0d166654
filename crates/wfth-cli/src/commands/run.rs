//! `wfth run`.

use std::path::PathBuf;
use std::time::Duration;

use wfth_engine::journal::{Entry, Event, StepStatus};
use wfth_engine::{FailureKind, Options, Outcome, interrupt};
use wfth_model::{format_duration, parse_duration};
use wfth_run::{Request, Run};

use crate::exit::{Error, Exit, Result};
use crate::target::SettingsArgs;
use crate::terminal;

/// Run flows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wfth run flows/search.yaml --set WHO=田中 --out results")]
pub struct Args {
    /// Flow files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The run directory, which must not hold a run [default: a new folder in wfth-runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Set a parameter
    #[arg(long, value_name = "K=V", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Run only flows with this tag
    #[arg(long, value_name = "TAG")]
    only: Vec<String>,
    /// Allow flows with this effect
    #[arg(long, value_name = "EFFECT")]
    allow: Vec<String>,
    /// How long a step without a timeout of its own waits [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    timeout: Option<Duration>,
    /// How long an expectation that held before the action too must go on holding [default: 1s]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    dwell: Option<Duration>,
    /// Fail a step whose locator needs its `or`
    #[arg(long)]
    strict_locators: bool,
    /// Rewrite the baselines of screenshot steps
    #[arg(long)]
    update_baselines: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

fn assignment(text: &str) -> std::result::Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl From<wfth_run::Error> for Error {
    fn from(error: wfth_run::Error) -> Self {
        match error {
            wfth_run::Error::Directory { .. } => Self::runtime(error),
            _ => Self::bad_input(error),
        }
    }
}

pub fn run(args: Args) -> Result {
    let defaults = args.settings.options()?;
    let options = Options {
        timeout: args.timeout.unwrap_or(defaults.timeout),
        dwell: args.dwell.unwrap_or(defaults.dwell),
        strict_locators: args.strict_locators,
        update_baselines: args.update_baselines,
        ..defaults
    };
    let Args {
        files,
        out,
        set,
        only,
        allow,
        ..
    } = args;
    let run = Run::prepare(Request {
        files,
        out,
        set,
        only,
        allow,
        settings: args.settings.settings(),
        options,
    })?;
    let journal = run.open_journal(show)?;
    terminal::stop_on_interrupt();
    let outcomes = run.execute(&journal);

    let failures: Vec<_> = outcomes
        .iter()
        .filter_map(|outcome| outcome.failure.as_ref())
        .collect();
    failures
        .iter()
        .for_each(|failure| tracing::error!("{failure}"));
    let passed = outcomes.len() - failures.len();
    tracing::info!(
        "{passed} of {} passed; the journal is in {}",
        outcomes.len(),
        journal.dir().display()
    );
    Ok(exit_code(&outcomes))
}

fn exit_code(outcomes: &[Outcome]) -> Exit {
    let exits = outcomes
        .iter()
        .filter_map(|outcome| outcome.failure.as_ref())
        .map(|failure| match failure.kind {
            FailureKind::Invalid => Exit::BadInput,
            FailureKind::AppNotFound => Exit::NotFound,
            FailureKind::Interrupted | FailureKind::Other => Exit::Runtime,
            _ => Exit::NotPassed,
        });
    let stopped = interrupt::is_requested().then_some(Exit::Runtime);
    stopped
        .or(exits.max_by_key(|exit| *exit as u8))
        .unwrap_or(Exit::Success)
}

fn show(entry: &Entry) {
    let took = |seconds| format_duration(Duration::from_secs_f64(seconds));
    match &entry.event {
        Event::CaseStart { name, .. } => tracing::info!("{name}"),
        Event::Step(step) => {
            match step.status {
                StepStatus::Passed => {
                    tracing::info!("  ok      {} ({})", step.step, took(step.duration))
                }
                StepStatus::Failed => tracing::info!("  FAILED  {}", step.step),
                StepStatus::Skipped => tracing::info!("  skipped {}", step.step),
            }
            step.warnings
                .iter()
                .for_each(|warning| tracing::warn!("{warning}"));
        }
        Event::Warning { message } => tracing::warn!("{message}"),
        Event::CaseEnd {
            duration,
            assertions,
            failure,
        } => match failure {
            None if *assertions == 0 => {
                tracing::warn!("the flow ran, but has no assertion and so proves nothing")
            }
            None => tracing::info!("PASS ({})", took(*duration)),
            Some(failure) if failure.kind.blames_the_app() => {
                tracing::info!("FAIL ({})", took(*duration))
            }
            Some(failure) if failure.kind == FailureKind::Blocked => tracing::info!("BLOCKED"),
            Some(_) => tracing::info!("NOT RUN TO ITS END"),
        },
        _ => {}
    }
}
