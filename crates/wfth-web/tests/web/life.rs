//! Opening a page, with or without a saved login, and closing it.

use std::fs;

use serde_json::json;
use wfth_model::driver::{Error, Settings, Target};

use crate::app::{App, headless, soon};
use crate::site::page;

fn with_login(bytes: &[u8]) -> Result<App, Error> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("session.json");
    fs::write(&file, bytes).unwrap();
    let settings = Settings {
        auth: Some(file),
        ..headless()
    };
    wfth_web::open(&Target::Url(page("storage.html")), &settings, soon()).map(App)
}

#[test]
fn a_saved_login_brings_its_cookies_and_local_storage_also_from_utf16() {
    let cookie = json!({
        "name": "who", "value": "demo", "domain": "127.0.0.1", "path": "/",
        "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax",
    });
    let storage = json!({
        "origin": page("").trim_end_matches('/'),
        "localStorage": [{ "name": "token", "value": "見本\"</script>" }],
    });
    let login = format!(
        "\u{FEFF}{}",
        json!({ "cookies": [cookie], "origins": [storage] })
    );
    let utf16: Vec<_> = login.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        with_login(&utf16).unwrap().text("#out"),
        "who=demo 見本\"</script>"
    );
}

#[test]
fn a_bad_login_file_is_refused_without_quoting_it() {
    for bad in [
        "",
        "{}",
        "hunter2",
        r#"{"cookies": "hunter2"}"#,
        r#"{"cookies": [{"name": "hunter2"}]}"#,
        r#"{"cookies": [{"name": "a", "value": "b", "domain": "localhost", "sameSite": "hunter2"}]}"#,
    ] {
        let error = with_login(bad.as_bytes()).err();
        let is_discreet = |why: &str| why.contains("session.json") && !why.contains("hunter2");
        assert!(
            matches!(&error, Some(Error::Invalid(why)) if is_discreet(why)),
            "{error:?}"
        );
    }
}

#[test]
fn a_page_that_is_not_there_is_named() {
    let open = |url: &str| wfth_web::open(&Target::Url(url.into()), &headless(), soon()).err();
    assert!(matches!(open("localhost:8000"), Some(Error::Invalid(why)) if why.contains("http://")));
    let missing = open("file:///no/such/page.html");
    assert!(
        matches!(&missing, Some(Error::NotFound(why)) if why.contains("page.html")),
        "{missing:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_and_its_profile_go_with_the_driver() {
    let app = App::open(&page("inner.html"));
    let process = format!("/proc/{}/cmdline", app.0.about().pid);
    let cmdline = fs::read_to_string(&process).unwrap();
    let mut args = cmdline.split(['\0', ' ']);
    let profile = args
        .find_map(|arg| arg.strip_prefix("--user-data-dir="))
        .unwrap();
    assert!(fs::exists(profile).unwrap());
    drop(app);
    assert!(!fs::exists(profile).unwrap() && !fs::exists(process).unwrap());
}
