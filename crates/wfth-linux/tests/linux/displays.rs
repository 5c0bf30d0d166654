//! Private displays, attaching, and apps that are more than one window or process.

use std::path::Path;

use wfth_lab::Display;
use wfth_model::Role;
use wfth_model::driver::{Error, Input, Query, Settings, Target};
use wfth_model::{Modifiers, Point};

use crate::support::{App, program, sample, soon};

fn variable(pid: u32, name: &str) -> String {
    let all = std::fs::read(format!("/proc/{pid}/environ")).unwrap();
    let all = String::from_utf8_lossy(&all);
    all.split('\0')
        .find_map(|it| it.strip_prefix(name)?.strip_prefix('='))
        .unwrap()
        .into()
}

#[test]
fn private_displays_run_side_by_side_and_leave_nothing_behind() {
    let run = |text: &'static str| {
        let mut app = App::headless(sample(&[]));
        app.press("Ctrl+F");
        let field = app.find(Role::Edit, "検索条件");
        assert_eq!(app.fill(&field, text).unwrap(), text);
        app
    };
    let apps = ["一つ目", "二つ目"]
        .map(|text| std::thread::spawn(move || run(text)))
        .map(|it| it.join().unwrap());
    let pids = apps.each_ref().map(|app| app.driver.about().pid);
    assert_ne!(variable(pids[0], "DISPLAY"), variable(pids[1], "DISPLAY"));
    let socket = variable(pids[0], "AT_SPI_BUS_ADDRESS");
    let folder = Path::new(socket.strip_prefix("unix:path=").unwrap())
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned();
    let users = || {
        let processes = std::fs::read_dir("/proc").unwrap().flatten();
        let environments = processes.filter_map(|it| std::fs::read(it.path().join("environ")).ok());
        environments
            .filter(|it| String::from_utf8_lossy(it).contains(folder.to_str().unwrap()))
            .count()
    };
    assert!(users() >= 4, "the app, the window manager and the buses");
    drop(apps);
    assert_eq!((users(), folder.exists()), (0, false));
}

#[test]
fn an_attached_app_is_driven_and_left_running() {
    let display = Display::start().unwrap();
    let settings = Settings {
        display: Some(display.name().into()),
        ..Settings::default()
    };
    let mut app = App::on(&display, sample(&[]));
    let listed = wfth_linux::list(&settings, soon()).unwrap();
    assert_eq!(
        listed.iter().map(|it| &*it.title).collect::<Vec<_>>(),
        ["顧客管理"]
    );

    let mut attached = wfth_linux::open(&Target::Pid(listed[0].pid), &settings, soon()).unwrap();
    assert!(
        attached
            .tree(&Query::default(), soon())
            .unwrap()
            .walk()
            .any(|it| it.has_id("tsbAdd"))
    );
    attached
        .input(&[Input::Press("Ctrl+F".parse().unwrap())], soon())
        .unwrap();
    let outside = Input::Click {
        at: Point::new(1, 1),
        button: wfth_model::driver::Button::Left,
        count: 1,
        modifiers: Modifiers::default(),
    };
    assert!(matches!(
        attached.input(&[outside], soon()),
        Err(Error::NotInFront(_))
    ));
    attached.close(soon()).unwrap();
    drop(attached);
    app.find(Role::Window, "顧客検索");
}

#[test]
fn rectangles_are_physical_pixels_at_150_percent() {
    let mut launch = sample(&[]);
    launch.env.push(("QT_SCALE_FACTOR".into(), "1.5".into()));
    let mut app = App::headless(launch);
    let chart = app.find_by("the chart", |it| it.has_id("chart"));
    assert_eq!(chart.rect.map(|it| (it.w, it.h)), Some((330, 285)));
    app.click_on(Role::MenuItem, "顧客");
    app.click_on(Role::MenuItem, "検索");
    app.click_on(Role::CheckBox, "部分一致");
    assert_eq!(app.find(Role::CheckBox, "部分一致").checked, Some(false));
}

#[test]
fn a_program_that_ends_without_a_window_is_reported_with_its_last_words() {
    let launch = program("sh", &["-c", "echo no licence >&2; exit 7"]);
    let settings = Settings {
        headless: true,
        ..Settings::default()
    };
    let error = wfth_linux::open(&Target::Launch(launch), &settings, soon())
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.contains("code 7") && error.contains("no licence"),
        "{error}"
    );
}

#[test]
fn the_doctor_finds_that_a_private_display_works() {
    program("sh", &[]);
    let found = wfth_linux::doctor();
    assert!(
        found.iter().any(|it| it.name == "private display" && it.ok),
        "{found:#?}"
    );
}
