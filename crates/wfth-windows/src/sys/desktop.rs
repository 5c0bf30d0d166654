//! The desktop that this process is on, and whether it is the one that gets input.

use windows::Win32::Foundation::HANDLE;
use windows::Win32::System::RemoteDesktop::*;
use windows::Win32::System::StationsAndDesktops::*;
use windows::Win32::System::Threading::GetCurrentThreadId;
use windows::core::PWSTR;

use super::message::text_until_zero;

fn name_of(desktop: HDESK) -> String {
    let mut name = [0_u16; 256];
    let buffer = Some(name.as_mut_ptr().cast());
    // SAFETY: the size is that of `name`, in bytes.
    let _ = unsafe { GetUserObjectInformationW(HANDLE(desktop.0), UOI_NAME, buffer, 512, None) };
    text_until_zero(&name)
}

pub fn own_name() -> String {
    // SAFETY: takes no pointers, and the handle needs no closing.
    unsafe { GetThreadDesktop(GetCurrentThreadId()) }.map_or(String::new(), name_of)
}

/// The desktop that gets input. `None` if it is closed to us, as the secure desktop is.
pub fn input_name() -> Option<String> {
    // SAFETY: the handle is closed once, after its last use.
    unsafe {
        let desktop = OpenInputDesktop(Default::default(), false, DESKTOP_READOBJECTS).ok()?;
        let name = name_of(desktop);
        let _ = CloseDesktop(desktop);
        Some(name)
    }
}

/// What keeps a session from taking input.
pub enum SessionFault {
    Locked,
    Disconnected,
}

pub fn session_fault() -> Option<SessionFault> {
    let (mut buffer, mut size) = (PWSTR::null(), 0);
    // SAFETY: the buffer is read only if it is large enough for its type, and is then freed.
    let info = unsafe {
        let class = WTSSessionInfoEx;
        WTSQuerySessionInformationW(None, WTS_CURRENT_SESSION, class, &mut buffer, &mut size)
            .ok()?;
        let info = (size as usize >= size_of::<WTSINFOEXW>())
            .then(|| buffer.0.cast::<WTSINFOEXW>().read().Data.WTSInfoExLevel1);
        WTSFreeMemory(buffer.0.cast());
        info?
    };
    if info.SessionState == WTSDisconnected {
        return Some(SessionFault::Disconnected);
    }
    (info.SessionFlags == WTS_SESSIONSTATE_LOCK as i32).then_some(SessionFault::Locked)
}
