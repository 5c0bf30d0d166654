//! The `wfth` command.

fn main() -> std::process::ExitCode {
    wfth_cli::main(std::env::args_os())
}
