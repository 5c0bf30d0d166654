//! Stands in for `tesseract.exe` under Wine, by having the host's Tesseract do the work.
//!
//! The request is a line with the password, a line for each argument, an empty line and the input.
//! The reply is a line with the exit code and the length of stdout, then stdout and stderr.

use std::{
    env,
    error::Error,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, TcpStream},
    process::ExitCode,
};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let relay = env::var("WFTH_LAB_TESSERACT")?;
    let (address, password) = relay.split_once(' ').ok_or("no password")?;
    let args: Vec<_> = env::args().skip(1).collect();
    let mut host = TcpStream::connect(address)?;
    host.write_all(format!("{password}\n{}\n\n", args.join("\n")).as_bytes())?;
    if args.first().is_some_and(|source| source == "stdin") {
        io::copy(&mut io::stdin(), &mut host)?;
    }
    host.shutdown(Shutdown::Write)?;

    let (mut reply, mut head) = (BufReader::new(host), String::new());
    reply.read_line(&mut head)?;
    let (code, length) = head.trim().split_once(' ').ok_or("the host refused")?;
    io::copy(&mut reply.by_ref().take(length.parse()?), &mut io::stdout())?;
    io::copy(&mut reply, &mut io::stderr())?;
    Ok(ExitCode::from(code.parse().unwrap_or(u8::MAX)))
}
