//! Clicks and rectangles, at whichever scale the desktop has.

use wfth_model::driver::{Button, Picture, Reach};
use wfth_model::{Point, Rect, Rows};

use crate::support::*;

/// The rectangle around the pixels in `area` that have this colour.
fn extent(picture: &Picture, area: Rect, colour: [u8; 3]) -> Option<Rect> {
    let whole = picture.rect;
    let pixels =
        (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| Point::new(x, y)));
    let has_colour = |it: &Point| {
        picture.rgb[3 * ((it.y - whole.y) * whole.w + it.x - whole.x) as usize..][..3] == colour
    };
    pixels
        .filter(has_colour)
        .map(|it| Rect::new(it.x, it.y, 1, 1))
        .reduce(Rect::union)
}

#[test]
fn clicks_land_and_rectangles_match_the_picture() {
    click_and_measure(&[], 0);
}

#[test]
fn clicks_land_in_an_app_that_the_system_stretches() {
    // Stretching blends the colours at an edge.
    click_and_measure(&["--dpi-unaware"], 2);
}

fn click_and_measure(args: &[&str], blur: i32) {
    const LIGHT_STEEL_BLUE: [u8; 3] = [176, 196, 222];
    let desktop = desktop();
    let mut app = desktop.sample(&[args, &["--rows", "100"]].concat());
    let grid = app.find(&id("dgvCustomers")).handle;
    let read = app.driver.grid(grid, &Rows::Range(70..71), soon()).unwrap();
    let name = &read.rows[0].cells[1];
    let Ok(Reach::At { point, .. }) = app.driver.reach(name.handle, soon()) else {
        panic!("the cell is out of reach");
    };
    app.send(&[click_at(point, Button::Left)]);
    app.click(&id("tsbEdit"));
    assert_eq!(app.text(&id("txtName")), name.text);
    app.click(&id("btnCancel"));

    app.parts("一覧");
    app.click(&named("項目150"));
    assert_eq!(app.text(&id("lblParts")), "項目: 項目150");
    app.click(&named("動作"));
    app.click(&id("btnFar"));
    assert_eq!(app.text(&id("lblParts")), "遠いボタン");

    let cover = app.find(&id("pnlCover")).rect.unwrap();
    assert_eq!(
        cover.w,
        160 * app.driver.about().monitors[0].dpi as i32 / 96
    );
    let around = Rect::new(cover.x - 5, cover.y - 5, cover.w + 10, cover.h + 10);
    let mut camera = app.driver.camera().unwrap();
    eventually("the panel to be drawn at its rectangle", || {
        let drawn = extent(&camera.shoot(soon()).unwrap(), around, LIGHT_STEEL_BLUE)?;
        let edges = |it: Rect| [it.x, it.y, it.right(), it.bottom()];
        let mut pairs = edges(drawn).into_iter().zip(edges(cover));
        pairs.all(|(a, b)| (a - b).abs() <= blur).then_some(())
    });
}
