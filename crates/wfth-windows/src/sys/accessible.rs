//! MSAA objects. Each call waits for the app, so only worker threads make them.

use wfth_model::driver::Result;
use wfth_model::{Point, Rect};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::*;
use windows::Win32::UI::WindowsAndMessaging::OBJID_CLIENT;
use windows::core::{BSTR, Interface};

use super::com::{self, Shared, Value, optional};
use super::window::Window;

/// The child id by which an object is asked about itself. Its children count from 1.
pub const ITSELF: i32 = 0;

/// An MSAA object. Getting one costs ten times as much as asking it about a child by id.
#[derive(Clone)]
pub struct Accessible(Shared<IAccessible>);

fn text(reply: windows::core::Result<BSTR>) -> Result<Option<String>> {
    Ok(optional(reply)?.map(|text| String::from_utf16_lossy(&text)))
}

fn bits(reply: windows::core::Result<VARIANT>) -> Result<Option<u32>> {
    let number = optional(reply)?.and_then(|variant| Value::of(&variant).integer());
    Ok(number.map(|it| it as u32))
}

impl Accessible {
    /// The object for the client area of `window`.
    pub fn of(window: Window) -> Result<Option<Self>> {
        let (client, mut raw) = (OBJID_CLIENT.0 as u32, std::ptr::null_mut());
        // SAFETY: on success `raw` is an owned pointer to the interface that was asked for.
        unsafe {
            let got = AccessibleObjectFromWindow(window.raw(), client, &IAccessible::IID, &mut raw);
            let got = optional(got)?.filter(|()| !raw.is_null());
            Ok(got.map(|()| Self(Shared(IAccessible::from_raw(raw)))))
        }
    }

    pub fn count(&self) -> Result<i32> {
        // SAFETY: a call on a live interface.
        Ok(optional(unsafe { self.0.0.accChildCount() })?.unwrap_or(0))
    }

    /// `None` for a child that is no object of its own.
    pub fn child(&self, child: i32) -> Result<Option<Self>> {
        // SAFETY: a call on a live interface.
        let object = optional(unsafe { self.0.0.get_accChild(&child.into()) })?;
        Ok(object.and_then(|it| it.cast().ok()).map(Shared).map(Self))
    }

    pub fn at(&self, point: Point) -> Result<Option<Self>> {
        // SAFETY: a call on a live interface.
        let hit = optional(unsafe { self.0.0.accHitTest(point.x, point.y) })?;
        Ok(hit.as_ref().and_then(com::object).map(Shared).map(Self))
    }

    pub fn name(&self, child: i32) -> Result<String> {
        // SAFETY: a call on a live interface.
        Ok(text(unsafe { self.0.0.get_accName(&child.into()) })?.unwrap_or_default())
    }

    pub fn value(&self, child: i32) -> Result<Option<String>> {
        // SAFETY: a call on a live interface.
        text(unsafe { self.0.0.get_accValue(&child.into()) })
    }

    pub fn role(&self, child: i32) -> Result<u32> {
        // SAFETY: a call on a live interface.
        Ok(bits(unsafe { self.0.0.get_accRole(&child.into()) })?.unwrap_or(0))
    }

    pub fn state(&self, child: i32) -> Result<Option<u32>> {
        // SAFETY: a call on a live interface.
        bits(unsafe { self.0.0.get_accState(&child.into()) })
    }

    /// `None` also for an empty area.
    pub fn location(&self, child: i32) -> Result<Option<Rect>> {
        let mut rect = Rect::default();
        let Rect { x, y, w, h } = &mut rect;
        // SAFETY: a call on a live interface, whose four numbers outlive it.
        let found = optional(unsafe { self.0.0.accLocation(x, y, w, h, &child.into()) })?;
        Ok(found.map(|()| rect).filter(|rect| !rect.is_empty()))
    }

    /// Says whether there is a default action, once it is done.
    pub fn do_default_action(&self, child: i32) -> Result<bool> {
        // SAFETY: a call on a live interface.
        Ok(optional(unsafe { self.0.0.accDoDefaultAction(&child.into()) })?.is_some())
    }

    pub fn take_focus(&self, child: i32) -> Result<bool> {
        let flags = SELFLAG_TAKEFOCUS as i32;
        // SAFETY: a call on a live interface.
        Ok(optional(unsafe { self.0.0.accSelect(flags, &child.into()) })?.is_some())
    }
}
