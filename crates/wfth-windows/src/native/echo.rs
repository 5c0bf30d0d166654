//! A posted message whose handling can be seen from outside.

use wfth_model::driver::{Error, Result};

use super::remote::Remote;
use crate::app::Call;
use crate::sys::message;
use crate::sys::window::Window;

/// Posts the question for the `Name` of a WinForms control, and waits for the answer to be written.
/// False at once if neither `window` nor any around it is a control that answers it.
pub fn echo(call: Call, window: Window) -> Result<bool> {
    for window in window.lineage() {
        let control = call.app.control(window);
        if control.is_winforms() && !control.id(call)?.is_empty() {
            return Remote::with(call, window, |remote| ask(call, remote)).map(|()| true);
        }
    }
    Ok(false)
}

fn ask(call: Call, remote: &Remote) -> Result<()> {
    const ROOM: usize = 512;
    const NO_TEXT: i32 = -1;
    let window = remote.to.window;
    remote.put(&NO_TEXT.to_le_bytes())?;
    let address = remote.address() as isize;
    message::post(window, message::control_name_message(), ROOM, address);
    let is_answered = call.poll(|| {
        remote.to.ping()?;
        Ok(remote.numbers(1)? != [NO_TEXT])
    })?;
    let is_busy = || format!("its window {:?} is still busy", window.root().title());
    is_answered
        .then_some(())
        .ok_or_else(|| Error::Unresponsive(is_busy()))
}
