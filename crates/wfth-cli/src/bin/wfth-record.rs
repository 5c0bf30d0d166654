//! `wfth record` as a command of its own.

#[path = "../forward.rs"]
mod forward;

fn main() -> std::process::ExitCode {
    forward::to("record")
}
