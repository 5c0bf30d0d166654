//! A thread for calls that the app can block, which is left behind when it does.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use wfth_model::Deadline;
use wfth_model::driver::{Error, Result};

use crate::sys::com;
use crate::sys::screen::PhysicalPixels;

/// How long after the deadline a job may still give its own account of what held it up.
const GRACE: Duration = Duration::from_millis(50);

type Job = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub struct Worker(Option<Sender<Job>>);

/// Starts a thread that may use COM and sees physical pixels.
pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> thread::JoinHandle<T> {
    thread::spawn(|| {
        let _pixels = PhysicalPixels::enter();
        com::enter_apartment();
        work()
    })
}

impl Worker {
    /// Runs `job` without waiting for it.
    pub fn start(&mut self, job: impl FnOnce() + Send + 'static) {
        let jobs = self.0.get_or_insert_with(|| {
            let (jobs, queue) = mpsc::channel::<Job>();
            spawn(|| queue.into_iter().for_each(|job| job()));
            jobs
        });
        // If the thread has panicked, whoever waits for the job sees it dropped.
        let _ = jobs.send(Box::new(job));
    }

    /// Runs `job`. If it is late, its thread ends whenever it does, and the next job gets a new one.
    pub fn run<T: Send + 'static>(
        &mut self,
        doing: &str,
        deadline: Deadline,
        job: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        self.start(move || drop(reply.send(job())));
        answer
            .recv_timeout(deadline.remaining() + GRACE)
            .unwrap_or_else(|error| {
                self.0 = None;
                Err(match error {
                    RecvTimeoutError::Timeout => {
                        Error::Unresponsive(format!("no answer while {doing}"))
                    }
                    RecvTimeoutError::Disconnected => {
                        Error::Failed(format!("the Windows driver broke down while {doing}"))
                    }
                })
            })
    }
}
