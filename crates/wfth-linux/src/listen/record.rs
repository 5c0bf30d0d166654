//! The X RECORD stream, and the life of the two threads.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use wfth_model::Deadline;
use wfth_model::driver::{Error, Listening, Result, Sink};
use x11rb::connection::Connection;
use x11rb::protocol::record::{self, ConnectionExt as _, Range8};
use x11rb::protocol::xproto;
use x11rb::rust_connection::RustConnection;

use super::attribute::Attributor;
use super::focus::{Follower, Outbox};
use crate::app::App;
use crate::x11::connection::{self, OrLost};

const FROM_SERVER: u8 = 0;
const FROM_CLIENT: u8 = 1;
const START_OF_DATA: u8 = 4;
const EVENT_SIZE: usize = 32;

struct Recording {
    control: RustConnection,
    context: record::Context,
    threads: Vec<JoinHandle<()>>,
}

impl Listening for Recording {}

impl Drop for Recording {
    fn drop(&mut self) {
        // The server sends what it still has and ends the stream, which ends both threads.
        if let Ok(cookie) = self.control.record_disable_context(self.context) {
            _ = cookie.check();
        }
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

fn ranges() -> [record::Range; 3] {
    let between = |first, last| Range8 { first, last };
    let delivered = |first, last| record::Range {
        delivered_events: between(first, last),
        ..record::Range::default()
    };
    [
        record::Range {
            device_events: between(xproto::KEY_PRESS_EVENT, xproto::MOTION_NOTIFY_EVENT),
            core_requests: between(
                xproto::CHANGE_KEYBOARD_MAPPING_REQUEST,
                xproto::CHANGE_KEYBOARD_MAPPING_REQUEST,
            ),
            ..delivered(xproto::FOCUS_IN_EVENT, xproto::FOCUS_OUT_EVENT)
        },
        delivered(xproto::DESTROY_NOTIFY_EVENT, xproto::CONFIGURE_NOTIFY_EVENT),
        delivered(xproto::PROPERTY_NOTIFY_EVENT, xproto::PROPERTY_NOTIFY_EVENT),
    ]
}

pub fn start(app: &mut App, sink: Arc<dyn Sink>, deadline: Deadline) -> Result<Box<dyn Listening>> {
    let display = app.desktop.display.clone();
    if !app.x11.has_extension("RECORD") {
        return Err(Error::Blocked(format!(
            "the display {display} lacks the RECORD extension, which recording needs"
        )));
    }
    let (outbox, follower) = Follower::new(app, sink, deadline)?;
    let attributor = Attributor::new(&display, app.processes.clone())?;
    let ((control, _), (data, _)) = (connection::dial(&display)?, connection::dial(&display)?);
    let context = control.generate_id().or_lost()?;
    control
        .record_create_context(context, 0, &[record::CS::ALL_CLIENTS.into()], &ranges())
        .or_lost()?
        .check()
        .or_lost()?;

    let (started, has_started) = mpsc::channel();
    let reader = std::thread::spawn(move || {
        if let Err(error) = read(&data, context, attributor, &outbox, &started) {
            tracing::warn!("listening has stopped: {error}");
            outbox.lose_hooks();
        }
    });
    let threads = vec![reader, std::thread::spawn(move || follower.run())];
    // Only a context that has been enabled can be disabled, so this waits past the deadline.
    let outcome = has_started.recv();
    let recording = Recording {
        control,
        context,
        threads,
    };
    outcome
        .map_err(|_| Error::Blocked(format!("the display {display} does not allow recording")))?;
    Ok(Box::new(recording))
}

fn read(
    data: &RustConnection,
    context: record::Context,
    mut attributor: Attributor,
    outbox: &Outbox,
    started: &mpsc::Sender<()>,
) -> Result<()> {
    for reply in data.record_enable_context(context).or_lost()? {
        let reply = reply.or_lost()?;
        match reply.category {
            START_OF_DATA => {
                attributor.begin(reply.server_time)?;
                _ = started.send(());
            }
            _ if reply.client_swapped => {}
            FROM_CLIENT => attributor.keyboard.note_requests(&reply.data),
            FROM_SERVER => {
                for event in reply.data.chunks_exact(EVENT_SIZE) {
                    attributor.take(event, outbox)?;
                }
                attributor.catch_up(outbox)?;
            }
            _ => {}
        }
    }
    Ok(())
}
