//! A family of processes on Linux: a process group, led by a guard.
//!
//! The guard stays a child of ours until the end, so the group's id can't pass to a stranger. A
//! descendant that leaves the group is still known by its parent, or by a variable that it inherits.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::{fs, io};

use rustix::process::{Pid, Signal, kill_process};
use wfth_model::Timestamp;

pub struct Family {
    guard: Child,
    /// In clock ticks since boot. No older process can be one of the family.
    started: u64,
    marker: String,
}

struct Stat {
    is_dead: bool,
    parent: u32,
    group: u32,
    started: u64,
}

fn stat(pid: u32) -> Option<Stat> {
    let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let fields: Vec<_> = text.rsplit_once(") ")?.1.split(' ').collect();
    Some(Stat {
        is_dead: matches!(*fields.first()?, "Z" | "X"),
        parent: fields.get(1)?.parse().ok()?,
        group: fields.get(2)?.parse().ok()?,
        started: fields.get(19)?.parse().ok()?,
    })
}

impl Family {
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        static COUNT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        let count = COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        let marker = format!(
            "WFTH_FAMILY_{}_{}_{count}",
            std::process::id(),
            Timestamp::now().micros()
        );
        let guard = Command::new("/bin/sh")
            .args(["-c", include_str!("guard.sh"), "wfth-guard", &marker])
            .current_dir("/")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let started = stat(guard.id()).map_or(0, |stat| stat.started);
        let family = Self {
            guard,
            started,
            marker,
        };
        command
            .env(&family.marker, "1")
            .process_group(family.guard.id().cast_signed());
        Ok((command.spawn()?, family))
    }

    pub fn contains(&self, pid: u32) -> bool {
        let Some(stat) = stat(pid).filter(|it| !it.is_dead && it.started >= self.started) else {
            return false;
        };
        let is_marked = || {
            let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            let mut names = environment
                .split(|byte| *byte == 0)
                .map(|it| it.strip_suffix(b"=1"));
            names.any(|name| name == Some(self.marker.as_bytes()))
        };
        pid != self.guard.id()
            && (stat.group == self.guard.id() || is_marked() || self.contains(stat.parent))
    }

    pub fn pids(&self) -> Vec<u32> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.filter(|pid| self.contains(*pid)).collect()
    }

    /// Asks the family to end, and says that it could ask.
    pub fn terminate(&self) -> bool {
        self.signal(Signal::TERM);
        true
    }

    pub fn kill(&self) {
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        for pid in self
            .pids()
            .into_iter()
            .filter_map(|pid| Pid::from_raw(pid.cast_signed()))
        {
            _ = kill_process(pid, signal);
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        _ = self.guard.kill();
        _ = self.guard.wait();
    }
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status
        .code()
        .unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

pub fn needs_elevation(_: &io::Error) -> bool {
    false
}
