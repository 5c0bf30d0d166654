//! A thread that holds the system's hooks, and whose callbacks only hand on what they get.

use std::cell::RefCell;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use wfth_model::Point;
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::System::LibraryLoader::GetModuleHandleW;
use windows::Win32::System::Threading::*;
use windows::Win32::UI::Accessibility::{HWINEVENTHOOK, SetWinEventHook, UnhookWinEvent};
use windows::Win32::UI::WindowsAndMessaging::*;

use super::screen::PhysicalPixels;
use super::send_input::SELF_TEST;
use super::window::Window;

/// A kind of input that has a hook of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Mouse,
    Keyboard,
}

/// An accessibility event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WinEvent {
    pub kind: u32,
    pub window: Window,
    pub object: i32,
    pub child: i32,
}

/// What the thread hands on, in the order in which it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Raw {
    Mouse {
        message: u32,
        at: Point,
        data: u32,
    },
    Key {
        code: u16,
        scan: u32,
        down: bool,
    },
    Event(WinEvent),
    /// A hook got an event that was sent to test it.
    SelfTest(Device),
    /// All that happened before [`Hooks::mark`] has been handed on.
    Mark,
    /// The callbacks have returned, so no input is waiting for the thread.
    Pause,
}

type Handler = Box<dyn Fn(Raw) + Send>;

thread_local! {
    static HANDLER: RefCell<Option<Handler>> = const { RefCell::new(None) };
}

const MARK: u32 = WM_APP;
const INSTALL: u32 = WM_APP + 1;
const REMOVE: u32 = WM_APP + 2;
const DEVICES: [Device; 2] = [Device::Mouse, Device::Keyboard];

/// The thread. Dropping this removes its hooks and waits for it.
pub struct Hooks {
    thread_id: u32,
    thread: Option<JoinHandle<()>>,
}

impl Hooks {
    /// Returns once the hooks for these ranges of events and these devices are in place.
    pub fn start(
        events: &'static [(u32, u32)],
        devices: &'static [Device],
        handler: impl Fn(Raw) + Send + 'static,
    ) -> windows::core::Result<Self> {
        let (report, started) = mpsc::channel();
        let thread = thread::spawn(move || {
            let _pixels = PhysicalPixels::enter();
            HANDLER.set(Some(Box::new(handler)));
            let mut installed = Installed::default();
            let outcome = installed.add_all(events, devices);
            let is_ready = outcome.is_ok();
            if report.send(outcome).is_ok() && is_ready {
                installed.pump();
            }
        });
        let failed = windows::Win32::Foundation::E_FAIL;
        Ok(Self {
            thread_id: started.recv().unwrap_or_else(|_| Err(failed.into()))?,
            thread: Some(thread),
        })
    }

    fn post(&self, message: u32, argument: usize) {
        // SAFETY: these messages carry no pointers.
        let _ = unsafe { PostThreadMessageW(self.thread_id, message, WPARAM(argument), LPARAM(0)) };
    }

    /// Asks for a [`Raw::Mark`].
    pub fn mark(&self) {
        self.post(MARK, 0);
    }

    /// Replaces the hook of `device` with a new one.
    pub fn reinstall(&self, device: Device) {
        self.remove(device);
        self.post(INSTALL, device as usize);
    }

    pub fn remove(&self, device: Device) {
        self.post(REMOVE, device as usize);
    }
}

impl Drop for Hooks {
    fn drop(&mut self) {
        self.post(WM_QUIT, 0);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

#[derive(Default)]
struct Installed {
    events: Vec<HWINEVENTHOOK>,
    devices: [Option<HHOOK>; 2],
}

impl Installed {
    /// Gives the id of this thread, which has a queue by then.
    fn add_all(&mut self, events: &[(u32, u32)], devices: &[Device]) -> windows::core::Result<u32> {
        for &(first, last) in events {
            // SAFETY: the callback has the signature that the system expects.
            let hook = unsafe {
                SetWinEventHook(
                    first,
                    last,
                    None,
                    Some(on_event),
                    0,
                    0,
                    WINEVENT_OUTOFCONTEXT,
                )
            };
            if hook.is_invalid() {
                return Err(windows::core::Error::from_thread());
            }
            self.events.push(hook);
        }
        devices.iter().try_for_each(|device| self.add(*device))?;
        // SAFETY: the message outlives the call, and the other calls take no pointers.
        unsafe {
            if !devices.is_empty() {
                // All input on the desktop waits for this thread.
                let _ = SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
            }
            let _ = PeekMessageW(&mut MSG::default(), None, 0, 0, PM_NOREMOVE);
            Ok(GetCurrentThreadId())
        }
    }

    fn add(&mut self, device: Device) -> windows::core::Result<()> {
        let (kind, callback): (_, HOOKPROC) = match device {
            Device::Mouse => (WH_MOUSE_LL, Some(on_mouse)),
            Device::Keyboard => (WH_KEYBOARD_LL, Some(on_key)),
        };
        // SAFETY: each callback reads the structure that goes with its kind of hook.
        let hook =
            unsafe { SetWindowsHookExW(kind, callback, Some(GetModuleHandleW(None)?.into()), 0) }?;
        self.devices[device as usize] = Some(hook);
        Ok(())
    }

    fn remove(&mut self, device: Device) {
        if let Some(hook) = self.devices[device as usize].take() {
            // SAFETY: the hook is ours, and is removed once.
            let _ = unsafe { UnhookWindowsHookEx(hook) };
        }
    }

    fn pump(&mut self) {
        let mut message = MSG::default();
        loop {
            // SAFETY: `message` outlives the call. The callbacks run inside it.
            let is_posted = unsafe { PeekMessageW(&mut message, None, 0, 0, PM_REMOVE) }.as_bool();
            hand_on(Raw::Pause);
            if !is_posted {
                // SAFETY: takes no pointers.
                unsafe {
                    MsgWaitForMultipleObjectsEx(None, INFINITE, QS_ALLINPUT, MWMO_INPUTAVAILABLE)
                };
                continue;
            }
            let device = DEVICES[message.wParam.0 % DEVICES.len()];
            match message.message {
                WM_QUIT => return,
                MARK => {
                    // Windows delivers events after posted messages, so look past this one.
                    // SAFETY: as for the first look.
                    let _ = unsafe {
                        PeekMessageW(&mut message, None, WM_KEYDOWN, WM_KEYUP, PM_NOREMOVE)
                    };
                    hand_on(Raw::Mark);
                }
                // A failure shows in the next self-test.
                INSTALL => drop(self.add(device)),
                REMOVE => self.remove(device),
                _ => {}
            }
        }
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        DEVICES.into_iter().for_each(|device| self.remove(device));
        for hook in self.events.drain(..) {
            // SAFETY: the hook is ours, and is removed once by the thread that set it.
            let _ = unsafe { UnhookWinEvent(hook) };
        }
    }
}

fn hand_on(raw: Raw) {
    HANDLER.with_borrow(|handler| handler.iter().for_each(|handle| handle(raw)));
}

unsafe extern "system" fn on_event(
    _: HWINEVENTHOOK,
    kind: u32,
    hwnd: HWND,
    object: i32,
    child: i32,
    _: u32,
    _: u32,
) {
    if let Some(window) = Window::new(hwnd) {
        hand_on(Raw::Event(WinEvent {
            kind,
            window,
            object,
            child,
        }));
    }
}

/// Hands on `raw`, and lets the input through unless it was only a test of the hook.
fn pass(device: Device, mark: usize, raw: Raw, w: WPARAM, l: LPARAM) -> LRESULT {
    if mark == SELF_TEST {
        hand_on(Raw::SelfTest(device));
        return LRESULT(1);
    }
    hand_on(raw);
    // SAFETY: these are the arguments that the system gave to the callback.
    unsafe { CallNextHookEx(None, HC_ACTION as i32, w, l) }
}

unsafe extern "system" fn on_mouse(code: i32, w: WPARAM, l: LPARAM) -> LRESULT {
    // SAFETY: with this code, `l` points to this structure. Otherwise it is only passed on.
    let event = unsafe {
        if code != HC_ACTION as i32 {
            return CallNextHookEx(None, code, w, l);
        }
        &*(l.0 as *const MSLLHOOKSTRUCT)
    };
    let raw = Raw::Mouse {
        message: w.0 as u32,
        at: Point::new(event.pt.x, event.pt.y),
        data: event.mouseData,
    };
    pass(Device::Mouse, event.dwExtraInfo, raw, w, l)
}

unsafe extern "system" fn on_key(code: i32, w: WPARAM, l: LPARAM) -> LRESULT {
    // SAFETY: with this code, `l` points to this structure. Otherwise it is only passed on.
    let event = unsafe {
        if code != HC_ACTION as i32 {
            return CallNextHookEx(None, code, w, l);
        }
        &*(l.0 as *const KBDLLHOOKSTRUCT)
    };
    let raw = Raw::Key {
        code: event.vkCode as u16,
        scan: event.scanCode,
        down: matches!(w.0 as u32, WM_KEYDOWN | WM_SYSKEYDOWN),
    };
    pass(Device::Keyboard, event.dwExtraInfo, raw, w, l)
}
