//! A desktop that takes no input.

#![allow(unsafe_code)]

use wfth_model::driver::Error;
use windows::Win32::Foundation::GENERIC_ALL;
use windows::Win32::System::StationsAndDesktops::*;
use windows::core::w;

use crate::classic_app::ClassicApp;
use crate::support::*;

/// Runs `work` while another desktop has the input, as the one of the lock screen does.
fn behind_another_desktop<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: both handles are closed once, after their last use.
    unsafe {
        let ours = OpenInputDesktop(Default::default(), false, DESKTOP_SWITCHDESKTOP).unwrap();
        let other = CreateDesktopW(
            w!("Elsewhere"),
            None,
            None,
            Default::default(),
            GENERIC_ALL.0,
            None,
        )
        .unwrap();
        SwitchDesktop(other).unwrap();
        let result = work();
        SwitchDesktop(ours).unwrap();
        CloseDesktop(other).and(CloseDesktop(ours)).unwrap();
        result
    }
}

#[test]
fn input_is_blocked_with_the_cause_while_another_desktop_has_it() {
    let desktop = desktop();
    let (_window, mut app) = ClassicApp::start(&desktop);
    app.click(&id("11"));
    assert!(wfth_windows::doctor().iter().all(|it| it.ok));
    let (sent, diagnoses) = behind_another_desktop(|| {
        (
            app.driver.input(&[key("A")], soon()),
            wfth_windows::doctor(),
        )
    });
    assert!(
        matches!(&sent, Err(Error::Blocked(cause)) if cause.contains("Elsewhere")),
        "{sent:?}"
    );
    assert!(diagnoses.iter().any(|it| it.name == "desktop" && !it.ok));
    assert_eq!(app.text(&id("11")), "");
}
