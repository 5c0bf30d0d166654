//! Messages whose structures must lie in the app's own memory, laid out for its pointer size.

use wfth_model::Rect;
use wfth_model::driver::{Error, Result};

use super::scale::Scale;
use crate::app::{Call, lock};
use crate::sys::message::{Messenger, text_until_zero, units_of};
use crate::sys::process::RemoteBuffer;
use crate::sys::window::Window;

/// Where in the buffer a control is told to put text, and how many units fit there.
const TEXT_OFFSET: usize = 256;
const TEXT_UNITS: usize = (RemoteBuffer::SIZE - TEXT_OFFSET) / 2;

/// One member of a structure.
#[derive(Clone, Copy)]
pub enum Field {
    Int(u32),
    Pointer(usize),
    /// The address of room for text.
    Text,
    /// The size of that room.
    Room,
}

pub struct Remote<'a> {
    pub to: Messenger,
    buffer: &'a RemoteBuffer,
}

impl Remote<'_> {
    pub fn with<T>(
        call: Call,
        window: Window,
        work: impl FnOnce(&Remote) -> Result<T>,
    ) -> Result<T> {
        let pid = window.pid();
        let spare = lock(&call.app.buffers)
            .extract_if(.., |it| it.0 == pid)
            .next();
        let buffer = spare.map_or_else(|| RemoteBuffer::new(pid), |it| Ok(it.1))?;
        let result = work(&Remote {
            to: call.to(window),
            buffer: &buffer,
        });
        match result {
            Err(Error::Unresponsive(_)) => buffer.abandon(),
            _ => lock(&call.app.buffers).push((pid, buffer)),
        }
        result
    }

    pub fn address(&self) -> usize {
        self.buffer.address()
    }

    pub fn put(&self, bytes: &[u8]) -> Result<()> {
        self.buffer.write(bytes)
    }

    /// Sends a message that points at the buffer.
    pub fn send(&self, message: u32, w: usize) -> Result<isize> {
        self.to.send(message, w, self.address() as isize)
    }

    /// Sends a structure that starts with `fields`, and is zero after them.
    pub fn send_fields(&self, message: u32, w: usize, fields: &[Field]) -> Result<isize> {
        let (mut bytes, _) = self.lay_out(fields);
        bytes.resize(TEXT_OFFSET + 2, 0);
        self.put(&bytes)?;
        self.send(message, w)
    }

    pub fn size_of(&self, fields: &[Field]) -> usize {
        self.lay_out(fields).0.len()
    }

    /// The bytes of a structure, and the offset of its pointer to text.
    fn lay_out(&self, fields: &[Field]) -> (Vec<u8>, usize) {
        let size = self.buffer.pointer_size();
        let (mut bytes, mut text) = (Vec::new(), 0);
        let pointer = |bytes: &mut Vec<u8>, value: usize| {
            bytes.resize(bytes.len().next_multiple_of(size), 0);
            bytes.extend(&(value as u64).to_le_bytes()[..size]);
        };
        for field in fields {
            match *field {
                Field::Int(value) => bytes.extend(value.to_le_bytes()),
                Field::Pointer(value) => pointer(&mut bytes, value),
                Field::Text => {
                    pointer(&mut bytes, self.address() + TEXT_OFFSET);
                    text = bytes.len() - size;
                }
                Field::Room => bytes.extend((TEXT_UNITS as u32).to_le_bytes()),
            }
        }
        (bytes, text)
    }

    /// Sends a structure with room for text, and gives the reply and the text.
    pub fn ask_text(&self, message: u32, w: usize, fields: &[Field]) -> Result<(isize, String)> {
        const USUAL: usize = 128;
        let reply = self.send_fields(message, w, fields)?;
        let bytes = self.buffer.read(self.address(), TEXT_OFFSET + 2 * USUAL)?;
        let mut address = [0; 8];
        let (size, offset) = (self.buffer.pointer_size(), self.lay_out(fields).1);
        address[..size].copy_from_slice(&bytes[offset..offset + size]);
        let units = units_of(&bytes[TEXT_OFFSET..]);
        let text = match u64::from_le_bytes(address) as usize {
            0 => String::new(),
            ours if ours == self.address() + TEXT_OFFSET && units.contains(&0) => {
                text_until_zero(&units)
            }
            // The control may point to text of its own instead of copying it.
            address => self.text_at(address, TEXT_UNITS)?,
        };
        Ok((reply, text))
    }

    /// The text at an address of the app, read no further than the page on which it ends.
    pub fn text_at(&self, mut address: usize, most: usize) -> Result<String> {
        const PAGE: usize = 4096;
        let mut units = Vec::new();
        while !units.contains(&0) && units.len() < most {
            let size = (PAGE - address % PAGE).min(2 * most).max(2);
            units.extend(units_of(&self.buffer.read(address, size)?));
            address += size;
        }
        Ok(text_until_zero(&units))
    }

    /// The 32-bit numbers at the start of the buffer.
    pub fn numbers(&self, count: usize) -> Result<Vec<i32>> {
        let bytes = self.buffer.read(self.address(), 4 * count)?;
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(i32::from_le_bytes)
            .collect())
    }

    /// Sends a rectangle that starts as `fields`, and gives it on the screen if the reply is true.
    pub fn ask_rect(
        &self,
        message: u32,
        w: usize,
        fields: &[Field],
        scale: Scale,
    ) -> Result<Option<Rect>> {
        if self.send_fields(message, w, fields)? as i32 == 0 {
            return Ok(None);
        }
        let edges = self.numbers(4)?;
        Ok(Some(scale.apply(Rect::from_edges(
            edges[0], edges[1], edges[2], edges[3],
        ))))
    }
}
