//! Qt 5, which has no ids and leaves scaling out of its rectangles.

use wfth_model::driver::Action;
use wfth_model::{Role, Rows};

use crate::support::{App, script, soon};

fn drive(scale: &str) {
    let mut launch = script("/usr/bin/python3", "qt5.py");
    launch.env.push(("QT_SCALE_FACTOR".into(), scale.into()));
    let mut app = App::headless(launch);
    let name = app.find(Role::Edit, "名前");
    assert_eq!(app.fill(&name, "見本 Taro").unwrap(), "見本 Taro");
    let password = app.find(Role::Edit, "合言葉");
    assert_eq!((password.is_password, password.value), (true, None));
    let check = app.click_on(Role::CheckBox, "有効");
    assert_eq!(app.now(&check).checked, Some(true));

    let colour = app.find(Role::ComboBox, "色");
    let options = app.driver.options(colour.handle, soon()).unwrap().unwrap();
    app.perform(
        &colour,
        Action::Choose(options.iter().position(|it| it == "青").unwrap()),
    );
    assert_eq!(app.now(&colour).value.unwrap(), "青");

    let table = app.find(Role::DataGrid, "");
    let grid = app
        .driver
        .grid(table.handle, &Rows::Range(432..433), soon())
        .unwrap();
    assert_eq!((grid.total, &*grid.headers[0].text), (500, "番号"));
    app.click(&grid.rows[0].cell_node(0).unwrap());
    app.find(Role::Text, "行432");
}

#[test]
fn a_qt5_form_is_driven_by_its_labels() {
    drive("1");
}

#[test]
fn clicks_land_on_a_qt5_form_at_200_percent() {
    drive("2");
}
