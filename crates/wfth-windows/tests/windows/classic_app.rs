//! A plain Win32 app on a thread of this process, since Wine shows no other process's menus.

#![allow(unsafe_code)]

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use wfth_model::WindowId;
use wfth_model::driver::{Backend, Target};
use windows::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::Graphics::Gdi::{RDW_ALLCHILDREN, RDW_INVALIDATE, RDW_UPDATENOW, RedrawWindow};
use windows::Win32::UI::Controls::{InitCommonControls, TBM_SETRANGEMAX};
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::{HSTRING, PCWSTR, w};

use crate::support::{App, Desktop};

const REPORT: i32 = 10;
const FIELD: usize = 11;

/// Its label 10 reports each command. The field 11 is slow, and repaints the window for each key.
/// 12 is a list box, and 13 a slider.
pub struct ClassicApp {
    window: isize,
    thread: Option<JoinHandle<()>>,
}

impl ClassicApp {
    pub fn start(desktop: &Desktop) -> (Self, App) {
        let (report, created) = mpsc::channel();
        let thread = thread::spawn(move || {
            report.send(create().unwrap().0 as isize).unwrap();
            let mut message = MSG::default();
            // SAFETY: an ordinary message loop.
            unsafe {
                while GetMessageW(&mut message, None, 0, 0).0 > 0 {
                    let _ = TranslateMessage(&message);
                    DispatchMessageW(&message);
                }
            }
        });
        let (window, thread) = (created.recv().unwrap(), Some(thread));
        let app = desktop.open(Target::Window(WindowId(window as u64)), Backend::Auto);
        (Self { window, thread }, app)
    }
}

impl Drop for ClassicApp {
    fn drop(&mut self) {
        for message in [WM_CANCELMODE, WM_CLOSE] {
            // SAFETY: these messages carry no pointers.
            let _ = unsafe {
                PostMessageW(Some(HWND(self.window as _)), message, WPARAM(0), LPARAM(0))
            };
        }
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn popup(entries: &[(usize, &str)]) -> windows::core::Result<HMENU> {
    // SAFETY: each text outlives the call that copies it.
    unsafe {
        let menu = CreatePopupMenu()?;
        for (command, text) in entries {
            AppendMenuW(menu, MF_STRING, *command, &HSTRING::from(*text))?;
        }
        Ok(menu)
    }
}

fn create() -> windows::core::Result<HWND> {
    let class = WNDCLASSW {
        lpfnWndProc: Some(handle),
        lpszClassName: w!("ClassicApp"),
        ..Default::default()
    };
    // SAFETY: all texts are constants, and all handles were just made by this thread.
    unsafe {
        InitCommonControls();
        RegisterClassW(&class);
        let (bar, file) = (
            CreateMenu()?,
            popup(&[(100, "&Open...\tCtrl+O"), (101, "E&xit")])?,
        );
        AppendMenuW(bar, MF_POPUP, file.0 as usize, w!("&File"))?;
        let add = |class: PCWSTR, text: PCWSTR, style, y, size: (i32, i32), parent, menu| {
            CreateWindowExW(
                Default::default(),
                class,
                text,
                style | WS_VISIBLE,
                20,
                y,
                size.0,
                size.1,
                parent,
                Some(menu),
                None,
                None,
            )
        };
        let window = add(
            class.lpszClassName,
            w!("Classic"),
            WS_OVERLAPPEDWINDOW,
            40,
            (400, 360),
            None,
            bar,
        )?;
        let child = |class, text, id: usize, y, height| {
            add(
                class,
                text,
                WS_CHILD,
                y,
                (200, height),
                Some(window),
                HMENU(id as _),
            )
        };
        child(w!("STATIC"), w!("-"), REPORT as usize, 0, 20)?;
        child(w!("STATIC"), w!("&Slow:"), 0xFFFF, 40, 20)?;
        child(w!("EDIT"), w!(""), FIELD, 62, 20)?;
        let list = child(w!("LISTBOX"), w!(""), 12, 100, 120)?;
        for item in [w!("First"), w!("Second"), w!("Third"), w!("Fourth")] {
            SendMessageW(list, LB_ADDSTRING, None, Some(LPARAM(item.0 as isize)));
        }
        let slider = child(w!("msctls_trackbar32"), w!(""), 13, 230, 30)?;
        SendMessageW(slider, TBM_SETRANGEMAX, None, Some(LPARAM(50)));
        Ok(window)
    }
}

extern "system" fn handle(window: HWND, message: u32, w: WPARAM, l: LPARAM) -> LRESULT {
    // SAFETY: these calls take this thread's own window, and texts that outlive them.
    unsafe {
        let report = |text: String| drop(SetDlgItemTextW(window, REPORT, &HSTRING::from(text)));
        match message {
            WM_COMMAND if w.0 == (EN_CHANGE as usize) << 16 | FIELD => {
                thread::sleep(Duration::from_millis(20));
                let _ = RedrawWindow(
                    Some(window),
                    None,
                    None,
                    RDW_INVALIDATE | RDW_UPDATENOW | RDW_ALLCHILDREN,
                );
            }
            WM_COMMAND if l.0 == 0 => report(format!("command {}", w.0)),
            WM_HSCROLL => report("slid".into()),
            WM_CONTEXTMENU => {
                if let Ok(menu) = popup(&[(200, "&Copy")]) {
                    let (x, y) = (l.0 as i16, (l.0 >> 16) as i16);
                    let _ = TrackPopupMenu(
                        menu,
                        TPM_RIGHTBUTTON,
                        x.into(),
                        y.into(),
                        None,
                        window,
                        None,
                    );
                    let _ = DestroyMenu(menu);
                }
            }
            WM_DESTROY => PostQuitMessage(0),
            _ => {}
        }
        DefWindowProcW(window, message, w, l)
    }
}
