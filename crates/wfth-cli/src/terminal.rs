//! Messages on stderr, and Ctrl+C.

use std::fmt;

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;
use wfth_engine::interrupt;

use crate::exit::Exit;

/// Sends `tracing` events to stderr: `info` is progress, and `debug` needs `--debug`.
pub fn start_log(debug: bool, quiet: bool) {
    let level = match (debug, quiet) {
        (true, _) => Level::DEBUG,
        (_, true) => Level::ERROR,
        _ => Level::INFO,
    };
    let log = tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(std::io::stderr);
    _ = log
        .log_internal_errors(false)
        .event_format(Plain)
        .try_init();
}

/// Turns Ctrl+C and SIGTERM into a request to stop, for a command that watches for one. A second
/// one ends the process, and with it all that it started.
pub fn stop_on_interrupt() {
    _ = ctrlc::set_handler(|| {
        if interrupt::request() {
            std::process::exit(Exit::Runtime as i32);
        }
    });
}

struct Plain;

impl<S, N> FormatEvent<S, N> for Plain
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let mut text = String::new();
        context.format_fields(Writer::new(&mut text), event)?;
        let prefix = match *event.metadata().level() {
            // A message with a piece of the file in it comes with its own heading.
            Level::ERROR if text.starts_with("error: ") => "",
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            Level::INFO => "",
            _ => "debug: ",
        };
        writeln!(writer, "{prefix}{text}")
    }
}
