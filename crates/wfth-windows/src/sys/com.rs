//! COM's apartment, errors and variants.

use wfth_model::driver::Error;
use windows::Win32::Foundation::*;
use windows::Win32::System::Com::{COINIT_MULTITHREADED, CoIncrementMTAUsage, CoInitializeEx};
use windows::Win32::System::Variant::*;
use windows::Win32::UI::Accessibility::{UIA_E_ELEMENTNOTAVAILABLE, UIA_E_TIMEOUT};
use windows::core::{HRESULT, IUnknown, Interface};

/// Puts this thread in the multithreaded apartment, which then lasts as long as the process.
pub fn enter_apartment() {
    // SAFETY: takes no pointers. Only threads that this crate started get here.
    unsafe {
        let _ = CoInitializeEx(None, COINIT_MULTITHREADED);
        let _ = CoIncrementMTAUsage();
    }
}

/// An interface that belongs to the multithreaded apartment.
#[derive(Clone)]
pub struct Shared<T>(pub(super) T);

// SAFETY: every thread that gets or uses one has called `enter_apartment`, and any thread of that
// apartment may use its interfaces at any time.
unsafe impl<T: Interface> Send for Shared<T> {}
// SAFETY: as above.
unsafe impl<T: Interface> Sync for Shared<T> {}

/// The answer; `None` if the object has none to give; an error if it is gone or did not reply.
pub fn optional<T>(result: windows::core::Result<T>) -> Result<Option<T>, Error> {
    const RPC_FAULTS: std::ops::RangeInclusive<u32> = 0x8007_06A4..=0x8007_06F7;
    const CHANNEL_FAULTS: std::ops::RangeInclusive<u32> = 0x8001_0001..=0x8001_FFFF;
    let code = match result {
        Ok(value) => return Ok(Some(value)),
        Err(error) => error.code(),
    };
    let bits = code.0 as u32;
    if bits == UIA_E_TIMEOUT {
        return Err(Error::Unresponsive("UI Automation got no answer".into()));
    }
    let broken_pipe = [ERROR_BROKEN_PIPE, ERROR_NO_DATA].map(HRESULT::from);
    let is_gone = RPC_FAULTS.contains(&bits)
        || CHANNEL_FAULTS.contains(&bits)
        || bits == UIA_E_ELEMENTNOTAVAILABLE
        || code == CO_E_OBJNOTCONNECTED
        || broken_pipe.contains(&code);
    if is_gone { Err(Error::Stale) } else { Ok(None) }
}

/// What a variant holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nothing,
    Flag(bool),
    Integer(i32),
    Real(f64),
    Text(String),
    Integers(Vec<i32>),
    Reals(Vec<f64>),
}

impl Value {
    /// Reads the union directly, since the library's conversions need `propsys.dll`.
    pub fn of(variant: &VARIANT) -> Self {
        // SAFETY: each arm reads the member that the tag names.
        unsafe {
            let tagged = &variant.Anonymous.Anonymous;
            let held = &tagged.Anonymous;
            match tagged.vt {
                VT_BOOL => Self::Flag(held.boolVal.as_bool()),
                VT_I4 | VT_UI4 | VT_INT => Self::Integer(held.lVal),
                VT_R8 => Self::Real(held.dblVal),
                VT_BSTR => Self::Text(String::from_utf16_lossy(&held.bstrVal)),
                tag if tag == VT_ARRAY | VT_I4 => Self::Integers(elements(held.parray)),
                tag if tag == VT_ARRAY | VT_R8 => Self::Reals(elements(held.parray)),
                _ => Self::Nothing,
            }
        }
    }

    pub fn flag(self) -> Option<bool> {
        match self {
            Self::Flag(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn integer(self) -> Option<i32> {
        match self {
            Self::Integer(number) => Some(number),
            _ => None,
        }
    }

    pub fn real(self) -> Option<f64> {
        match self {
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Real(number) => Some(number.to_string()),
            _ => None,
        }
    }
}

/// The object in a variant, if it holds one of this kind.
pub(super) fn object<T: Interface>(variant: &VARIANT) -> Option<T> {
    // SAFETY: both tags mean a pointer to an interface, which the variant keeps alive.
    let unknown: &Option<IUnknown> = unsafe {
        let tagged = &variant.Anonymous.Anonymous;
        matches!(tagged.vt, VT_DISPATCH | VT_UNKNOWN).then(|| &*tagged.Anonymous.punkVal)?
    };
    unknown.as_ref()?.cast().ok()
}

/// # Safety
///
/// `array` is null, or a live array of `T`.
unsafe fn elements<T: Copy>(array: *const windows::Win32::System::Com::SAFEARRAY) -> Vec<T> {
    // SAFETY: the caller vouches for the array, and its first bound is never more than its length.
    unsafe {
        match array.as_ref().filter(|it| !it.pvData.is_null()) {
            Some(it) => {
                let length = it.rgsabound[0].cElements as usize;
                std::slice::from_raw_parts(it.pvData.cast(), length).to_vec()
            }
            None => Vec::new(),
        }
    }
}
