//! Getting an element to where the pointer can click it.

use wfth_model::driver::{Error, Reach, Result};
use wfth_model::text::excerpt;
use wfth_model::{Node, Point, Rect, Role};
use windows::Win32::UI::WindowsAndMessaging::*;

use crate::app::{self, Call, lock};
use crate::element::Element;
use crate::native::{self, Kind};
use crate::sys::screen;
use crate::sys::window::{self, Window};
use crate::{foreground, grid, settle, tree, uia};

pub fn reach(call: Call, element: &Element) -> Result<Reach> {
    let (window, top) = (element.window(), element.window().root());
    if !window.is_visible() {
        return if top.is_visible() {
            Ok(Reach::OutOfView)
        } else {
            Err(Error::Stale)
        };
    }
    if !top.is_enabled() {
        let windows = call.app.windows();
        let dialog = windows
            .iter()
            .find(|it| it.is_enabled() && app::is_modal(**it, &windows));
        return Ok(Reach::Covered(match dialog {
            Some(dialog) => format!("the modal dialog {}", excerpt(&dialog.title())),
            None => "a modal dialog".into(),
        }));
    }
    if Window::foreground() != Some(top) && !app::is_popup(top) && !is_menu_open(call, top) {
        foreground::activate(call, top)?;
    }
    raise_mdi_child(call, window)?;
    let mut target = locate(call, element)?;
    if matches!(element, Element::Cell { .. }) || !target.is_in_view() {
        scroll_to(call, element)?;
        target = locate(call, element)?;
    }
    let Some(area) = target.shown() else {
        return Ok(Reach::OutOfView);
    };
    let mut first_cover = None;
    for point in points_in(call, area) {
        match cover_at(call, window, point)? {
            None if first_cover.is_none() => return Ok(target.at(point, area)),
            None => return Ok(target.at(point, Rect::new(point.x, point.y, 1, 1))),
            Some(cover) => first_cover = first_cover.or(Some(cover)),
        }
    }
    describe(call, first_cover.ok_or(Error::Stale)?).map(Reach::Covered)
}

/// Where an element is.
struct Target {
    rect: Rect,
    /// The part where a click operates it.
    active: Rect,
    /// What the windows around it let be seen.
    view: Option<Rect>,
}

impl Target {
    fn shown(&self) -> Option<Rect> {
        self.view?
            .intersect(self.active)?
            .intersect(screen::bounds())
    }

    fn is_in_view(&self) -> bool {
        self.shown()
            .is_some_and(|it| it.contains(self.active.center()))
    }

    fn at(&self, point: Point, area: Rect) -> Reach {
        let rect = self.rect;
        Reach::At { point, area, rect }
    }
}

fn locate(call: Call, element: &Element) -> Result<Target> {
    let window = element.window();
    let (rect, active) = match element {
        Element::Window(_) => {
            let rect = window.rect().ok_or(Error::Stale)?;
            (rect, active_part(call, window, rect)?)
        }
        _ => {
            let node = tree::element(call, element)?;
            let rect = node.rect.filter(|_| !node.hidden).unwrap_or_default();
            (
                rect,
                if node.offscreen {
                    Rect::default()
                } else {
                    active_part_of(&node, rect)
                },
            )
        }
    };
    let view = match element {
        Element::Window(_) => window.parent().map_or(Some(rect), tree::viewport),
        Element::MenuBar(_) | Element::MenuEntry(..) => window.rect(),
        Element::Automated(_, id) => {
            tree::viewport(window).and_then(|it| uia::clip(call, window, id, it))
        }
        _ => tree::viewport(window),
    };
    Ok(Target { rect, active, view })
}

/// The box of a check box, and the text of a spin box, in a toolkit that draws its own.
fn active_part_of(node: &Node, rect: Rect) -> Rect {
    match node.control_type {
        Role::CheckBox | Role::RadioButton => Rect {
            w: rect.w.min(rect.h),
            ..rect
        },
        Role::Spinner => Rect {
            w: rect.w / 2,
            ..rect
        },
        _ => rect,
    }
}

fn active_part(call: Call, window: Window, rect: Rect) -> Result<Rect> {
    let control = call.app.control(window);
    let text_box = match control.kind(call)? {
        Kind::ComboBox => window
            .combo_parts()
            .0
            .filter(|it| it.parent() == Some(window)),
        Kind::Other if window.parent().is_some() && control.role(call)? == Role::Spinner => {
            native::text_box_in(call, window)?
        }
        Kind::DatePicker => {
            return Ok(Rect {
                w: (rect.w - rect.h).max(1),
                ..rect
            });
        }
        _ => None,
    };
    Ok(text_box.and_then(Window::rect).unwrap_or(rect))
}

fn is_menu_open(call: Call, top: Window) -> bool {
    let is_menu = |it: &Window| app::is_popup(*it) && !it.class().contains("tooltips_class32");
    window::input_state(top.thread()).menu_owner.is_some()
        || (Window::foreground().is_some_and(|it| call.app.owns(it))
            && call.app.windows().iter().any(is_menu))
}

fn raise_mdi_child(call: Call, window: Window) -> Result<()> {
    let child = window
        .lineage()
        .find(|it| it.extended_style().contains(WS_EX_MDICHILD));
    if let Some((child, client)) = child.and_then(|it| Some((it, it.parent()?)))
        && client.children().first() != Some(&child)
    {
        call.to(client)
            .send(WM_MDIACTIVATE, child.bits() as usize, 0)?;
    }
    Ok(())
}

fn scroll_to(call: Call, element: &Element) -> Result<()> {
    let window = element.window();
    match element {
        Element::Item(_, key) => native::reveal_item(call, window, *key)?,
        Element::Cell {
            grid, row, column, ..
        } => grid::reveal(call, *grid, *row, *column)?,
        Element::Automated(_, id) => uia::reveal(call, window, id)?,
        _ => {}
    }
    for outer in window.lineage().skip(1) {
        for (style, message) in [(WS_VSCROLL, WM_VSCROLL), (WS_HSCROLL, WM_HSCROLL)] {
            if outer.style().contains(style) {
                page_towards(call, element, outer, message)?;
            }
        }
    }
    Ok(())
}

/// Works the scroll bar of `outer` until the middle of the element is in its client area.
fn page_towards(call: Call, element: &Element, outer: Window, message: u32) -> Result<()> {
    let along = |point: Point| {
        if message == WM_VSCROLL {
            point.y
        } else {
            point.x
        }
    };
    let mut last = None;
    loop {
        call.check_time("scrolling")?;
        let view = outer.client_rect().ok_or(Error::Stale)?;
        let (start, end) = (
            along(view.origin()),
            along(Point::new(view.right(), view.bottom())),
        );
        let at = along(locate(call, element)?.rect.center());
        if (start..end).contains(&at) || last.replace(at) == Some(at) {
            break;
        }
        // Close by, a whole page might jump over it.
        let is_far = (at - (start + end) / 2).abs() > (end - start) * 3 / 5;
        let command = match (at < start, is_far) {
            (true, true) => SB_PAGEUP,
            (true, false) => SB_LINEUP,
            (false, true) => SB_PAGEDOWN,
            (false, false) => SB_LINEDOWN,
        };
        call.to(outer).send(message, command.0 as usize, 0)?;
    }
    if last.is_some() {
        call.to(outer).send(message, SB_ENDSCROLL.0 as usize, 0)?;
        settle::drain(call)?;
    }
    Ok(())
}

/// The middle of `area`, and then other points in case something lies over a part of it.
fn points_in(call: Call, area: Rect) -> Vec<Point> {
    let mut middle = area.center();
    // Far enough from the last click, a second one is no double click and need not wait.
    let beside = Point::new(middle.x + screen::metric(SM_CXDOUBLECLK) / 2 + 1, middle.y);
    if lock(&call.app.sent).double_click_ends(middle).is_some() && area.contains(beside) {
        middle = beside;
    }
    let others = [
        (1, 3),
        (5, 3),
        (3, 1),
        (3, 5),
        (1, 1),
        (5, 1),
        (1, 5),
        (5, 5),
    ];
    let others = others.map(|(x, y)| Point::new(area.x + area.w * x / 6, area.y + area.h * y / 6));
    std::iter::once(middle).chain(others).collect()
}

/// The window that would get a click at `point` in place of `window` and those inside it.
fn cover_at(call: Call, window: Window, point: Point) -> Result<Option<Window>> {
    let top = window.root();
    match Window::at(point).map(Window::root) {
        Some(front) if front != top => return Ok(Some(front)),
        _ => {}
    }
    let position = (point.y as isize & 0xFFFF) << 16 | (point.x as isize & 0xFFFF);
    for inner in window.lineage().take_while(|it| *it != top) {
        for other in inner.siblings_in_front() {
            if other.rect().is_some_and(|it| it.contains(point))
                && other.style().contains(WS_VISIBLE)
                && call.to(other).send(WM_NCHITTEST, 0, position)? as i32 != HTTRANSPARENT
            {
                return Ok(Some(other));
            }
        }
    }
    Ok(None)
}

fn describe(call: Call, cover: Window) -> Result<String> {
    match call.app.owns(cover) {
        true => Ok(tree::element(call, &Element::Window(cover))?.to_string()),
        false => Ok(foreground::describe(cover)),
    }
}
