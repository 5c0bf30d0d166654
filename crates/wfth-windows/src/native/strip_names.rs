//! The `Name`s of the items of a `ToolStrip`, a `MenuStrip` or a `StatusStrip`.
//!
//! WinForms tells them neither to MSAA nor to UI Automation, so they are read from its objects.
//! Where a runtime is missing or lays them out otherwise, the items simply have no ids.

use std::collections::HashMap;

use wfth_model::driver::{Error, Result};
use wfth_model::{Node, Rect, Role};

use super::Control;
use super::scale::Scale;
use crate::app::{Call, lock};
use crate::sys::clr::Runtime;
use crate::sys::message::units_of;
use crate::sys::window::Window;

/// An object's fields follow its type, and an array's elements follow its length too.
const FIELDS: u64 = 8;
const ELEMENTS: u64 = 16;
const MOST_ITEMS: usize = 10_000;
const WINDOW: &str = "<HWND>k__BackingField";

/// The heap of each process that has been asked about, if it can be read.
#[derive(Default)]
pub struct Heaps(HashMap<u32, Option<Heap>>);

struct Heap {
    runtime: Runtime,
    offsets: HashMap<&'static str, u64>,
    /// Whether a type is the one that ties a window to its control.
    is_window_type: HashMap<u64, bool>,
    /// The weak handle of that object, which follows it when the collector moves it.
    windows: HashMap<Window, u64>,
    /// The addresses and names of each strip's items when it was last read.
    strips: HashMap<Window, (Vec<u64>, Vec<String>)>,
}

/// The shown items of one strip.
#[derive(Default)]
pub struct StripNames {
    pub ids: Vec<String>,
    rects: Vec<Rect>,
}

pub fn is_strip(call: Call, control: &Control) -> Result<bool> {
    use Role::*;
    let is_own_window = control.is_winforms() && control.kind(call)? == super::Kind::Other;
    Ok(is_own_window && matches!(control.role(call)?, Menu | MenuBar | StatusBar | ToolBar))
}

/// Gives their ids to the nodes of items of `control`, if it is a strip.
pub fn name_items(call: Call, control: &Control, items: &mut [Node]) -> Result<()> {
    if is_strip(call, control)? {
        let names = StripNames::read(call, control.window, |_| true)?;
        for item in items.iter_mut().filter(|it| it.automation_id.is_empty()) {
            item.automation_id = names.id_at(item.rect).into();
        }
    }
    Ok(())
}

impl StripNames {
    /// Finds out where the items are only if `is_wanted` says so of one of their ids.
    pub fn read(call: Call, strip: Window, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let (pid, scale) = (strip.pid(), Scale::of_client(strip)?);
        let mut heaps = lock(&call.app.heaps);
        let Some(heap) = heaps
            .0
            .entry(pid)
            .or_insert_with(|| Runtime::open(pid).map(Heap::new))
        else {
            return Ok(Self::default());
        };
        let has_worked = heap.strips.contains_key(&strip);
        // The collector may move the objects during a reading.
        match (0..3).find_map(|_| heap.names(strip, scale, &is_wanted)) {
            Some(names) => Ok(names),
            None if has_worked || !strip.exists() => Err(Error::Stale),
            None => {
                if heap.strips.is_empty() {
                    heaps.0.insert(pid, None);
                }
                Ok(Self::default())
            }
        }
    }

    /// The id of the item that has this rectangle.
    pub fn id_at(&self, rect: Option<Rect>) -> &str {
        let is_there = |it: &Rect| {
            rect.is_some_and(|rect| it.contains(rect.center()) && rect.contains(it.center()))
        };
        self.rects
            .iter()
            .position(is_there)
            .map_or("", |index| &self.ids[index])
    }
}

impl Heap {
    fn new(runtime: Runtime) -> Self {
        Self {
            runtime,
            offsets: HashMap::new(),
            is_window_type: HashMap::new(),
            windows: HashMap::new(),
            strips: HashMap::new(),
        }
    }

    fn word(&self, address: u64) -> Option<u64> {
        Some(u64::from_le_bytes(
            self.runtime.read(address, 8)?.try_into().ok()?,
        ))
    }

    fn number(&self, address: u64) -> Option<i32> {
        Some(i32::from_le_bytes(
            self.runtime.read(address, 4)?.try_into().ok()?,
        ))
    }

    /// A number that is the same for all objects, worked out from the first.
    fn constant(
        &mut self,
        name: &'static str,
        find: impl FnOnce(&Self) -> Option<u64>,
    ) -> Option<u64> {
        if !self.offsets.contains_key(name) {
            self.offsets.insert(name, find(self)?);
        }
        Some(self.offsets[name])
    }

    /// The address of a field of `object`.
    fn place(&mut self, object: u64, name: &'static str) -> Option<u64> {
        let offset = self.constant(name, |it| {
            Some(it.runtime.field(it.word(object)?, name)?.offset)
        })?;
        object.checked_add(FIELDS + offset)
    }

    fn follow(&mut self, object: u64, name: &'static str) -> Option<u64> {
        let place = self.place(object, name)?;
        self.word(place)
    }

    fn control(&mut self, window: Window) -> Option<u64> {
        let tie = |heap: &mut Self| {
            let object = heap.word(*heap.windows.get(&window)?)?;
            (heap.window_of(object) == Some(window)).then_some(object)
        };
        let object = tie(self).or_else(|| {
            self.find_windows()?;
            tie(self)
        })?;
        self.follow(object, "_control")
    }

    fn window_of(&mut self, object: u64) -> Option<Window> {
        Window::from_bits(self.follow(object, WINDOW)?)
    }

    fn find_windows(&mut self) -> Option<()> {
        self.windows.clear();

        for handle in self.runtime.weak_handles()? {
            let object = self.word(handle).filter(|it| *it != 0);
            let Some((object, kind)) = object.and_then(|it| Some((it, self.word(it)?))) else {
                continue;
            };
            let is_window = || {
                self.runtime
                    .type_name(kind)
                    .is_some_and(|it| it == "System.Windows.Forms.Control+ControlNativeWindow")
            };
            if *self.is_window_type.entry(kind).or_insert_with(is_window) {
                let window = Window::from_bits(self.follow(object, WINDOW)?);
                self.windows.extend(window.map(|it| (it, handle)));
            }
        }
        Some(())
    }

    fn items(&mut self, strip: Window) -> Option<Vec<u64>> {
        let control = self.control(strip)?;
        let shown = self.follow(control, "_displayedItems")?;
        if shown == 0 {
            return Some(Vec::new());
        }
        let list = self.follow(shown, "<InnerList>k__BackingField")?;
        let (array, size) = (self.follow(list, "_items")?, self.place(list, "_size")?);
        let count = usize::try_from(self.number(size)?)
            .ok()
            .filter(|it| *it <= MOST_ITEMS)?;
        let bytes = self.runtime.read(array.checked_add(ELEMENTS)?, 8 * count)?;
        Some(
            bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u64::from_le_bytes)
                .collect(),
        )
    }

    fn names(
        &mut self,
        strip: Window,
        scale: Scale,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<StripNames> {
        self.runtime.refresh();
        let items = self.items(strip)?;
        if self.strips.get(&strip).is_none_or(|it| it.0 != items) {
            let ids = items
                .iter()
                .map(|it| self.name(*it))
                .collect::<Option<_>>()?;
            self.runtime.refresh();
            (self.items(strip)? == items).then_some(())?;
            self.strips.insert(strip, (items.clone(), ids));
        }
        let ids = self.strips[&strip].1.clone();
        let mut rects = Vec::new();
        if ids.iter().any(|it| is_wanted(it)) {
            for item in items {
                let place = self.place(item, "_bounds")?;
                let bytes = self.runtime.read(place, 16)?;
                let number = |index: usize| i32::from_le_bytes(bytes.as_chunks().0[index]);
                rects.push(scale.apply(Rect::new(number(0), number(1), number(2), number(3))));
            }
        }
        Some(StripNames { ids, rects })
    }

    /// The name is in the item's store of properties, whose entries each hold four keys' values.
    fn name(&mut self, item: u64) -> Option<String> {
        let key = self.constant("s_nameProperty", |it| {
            let field = it.runtime.field(it.word(item)?, "s_nameProperty")?;
            it.number(it.runtime.statics(field.module)? + field.offset)?
                .try_into()
                .ok()
        })?;
        let store = self.follow(item, "_propertyStore")?;
        let entries = if store == 0 {
            0
        } else {
            self.follow(store, "_objEntries")?
        };
        if entries == 0 {
            return Some(String::new());
        }
        let size = self.constant("size of an entry", |it| {
            Some(it.runtime.elements(entries)?.1)
        })?;
        let mut offset = |name| {
            self.constant(name, |it| {
                Some(
                    it.runtime
                        .field(it.runtime.elements(entries)?.0, name)?
                        .offset,
                )
            })
        };
        let (key_offset, value_offset) = (
            offset("Key")?,
            offset(["Value1", "Value2", "Value3", "Value4"][key as usize % 4])?,
        );
        for index in 0..self.number(entries.checked_add(FIELDS)?)?.clamp(0, 100) as u64 {
            let entry = entries + ELEMENTS + index * size;
            if self.number(entry + key_offset)? as u16 == (key & !3) as u16 {
                return self.text(self.word(entry + value_offset)?);
            }
        }
        Some(String::new())
    }

    fn text(&self, string: u64) -> Option<String> {
        if string == 0 {
            return Some(String::new());
        }
        let length = usize::try_from(self.number(string.checked_add(FIELDS)?)?)
            .ok()
            .filter(|it| *it < 1024)?;
        let bytes = self.runtime.read(string + FIELDS + 4, 2 * length)?;
        String::from_utf16(&units_of(&bytes)).ok()
    }
}
