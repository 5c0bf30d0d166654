//! From the pixels that an app reckons in to those of the screen, which differ when Windows
//! stretches an app that does not scale itself.

use wfth_model::driver::{Error, Result};
use wfth_model::{Point, Rect};
use windows::Win32::UI::WindowsAndMessaging::USER_DEFAULT_SCREEN_DPI;

use crate::sys::accessible::{Accessible, ITSELF};
use crate::sys::screen;
use crate::sys::window::Window;

#[derive(Clone, Copy)]
pub struct Scale {
    from: Point,
    to: Point,
    factor: f64,
}

fn stretch(window: Window) -> f64 {
    let factor = |assumed| f64::from(screen::dpi_under(window)) / f64::from(assumed);
    window.assumed_dpi().map_or(1.0, factor)
}

impl Scale {
    /// For positions in the client area of `window`.
    pub fn of_client(window: Window) -> Result<Self> {
        Ok(Self {
            from: Point::default(),
            to: window.client_rect().ok_or(Error::Stale)?.origin(),
            factor: stretch(window),
        })
    }

    /// For the locations that the MSAA object of `window` gives. Some versions of Windows convert
    /// those and some do not, so the object's own location shows which it is.
    pub fn of_locations(window: Window, object: &Accessible) -> Result<Self> {
        let factor = stretch(window);
        if factor != 1.0
            && let (Some(told), Some(real)) = (object.location(ITSELF)?, window.client_rect())
            && (f64::from(told.w) * factor - f64::from(real.w)).abs()
                < f64::from((told.w - real.w).abs())
        {
            let (from, to) = (told.origin(), real.origin());
            return Ok(Self { from, to, factor });
        }
        // An app that scales itself may answer on a thread that does not, and then misplaces its
        // window, but not the parts within it.
        if factor == 1.0
            && screen::dpi_under(window) != USER_DEFAULT_SCREEN_DPI
            && let (Some(told), Some(real)) = (object.location(ITSELF)?, window.client_rect())
            && window.rect().is_some_and(|it| !it.contains(told.origin()))
        {
            let (from, to) = (told.origin(), real.origin());
            return Ok(Self { from, to, factor });
        }
        Ok(Self {
            from: Point::default(),
            to: Point::default(),
            factor: 1.0,
        })
    }

    pub fn apply(self, rect: Rect) -> Rect {
        let scaled = |length: i32| (f64::from(length) * self.factor).round() as i32;
        let x = |x: i32| self.to.x.saturating_add(scaled(x - self.from.x));
        let y = |y: i32| self.to.y.saturating_add(scaled(y - self.from.y));
        Rect::from_edges(x(rect.x), y(rect.y), x(rect.right()), y(rect.bottom()))
    }
}
