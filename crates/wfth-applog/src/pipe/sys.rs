//! One instance of a named pipe that only this user, on this machine, can open. Every call has a timeout.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_IO_PENDING, ERROR_OPERATION_ABORTED, ERROR_PIPE_CONNECTED, HANDLE, INVALID_HANDLE_VALUE,
    LocalFree, WAIT_OBJECT_0,
};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_DUPLEX, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{
    ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PIPE_TYPE_BYTE,
    PIPE_UNLIMITED_INSTANCES,
};
use windows_sys::Win32::System::Threading::{
    CreateEventW, GetCurrentProcess, OpenProcessToken, WaitForSingleObject,
};

const BUFFER: u32 = 64 << 10;

pub struct Pipe {
    handle: OwnedHandle,
    done: OwnedHandle,
}

/// Memory that the system has allocated for us.
struct Local(*mut c_void);

impl Drop for Local {
    fn drop(&mut self) {
        // SAFETY: it is null or came from `LocalAlloc`, and is freed once.
        unsafe { LocalFree(self.0) };
    }
}

impl Pipe {
    pub fn create(path: &str, is_first: bool) -> io::Result<Self> {
        // A protected access list with one entry: all access for this user.
        let descriptor = descriptor(&format!("D:P(A;;GA;;;{})", user_sid()?))?;
        let security = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        let first = if is_first {
            FILE_FLAG_FIRST_PIPE_INSTANCE
        } else {
            0
        };
        // SAFETY: the name ends in a zero and outlives the call, as `security` does. The handle is new.
        let handle = unsafe {
            own(CreateNamedPipeW(
                wide(path).as_ptr(),
                PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | first,
                PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS,
                PIPE_UNLIMITED_INSTANCES,
                BUFFER,
                BUFFER,
                0,
                &security,
            ))
        }?;
        // SAFETY: both pointers are optional, and the handle is new.
        let done = unsafe { own(CreateEventW(null(), 1, 0, null())) }?;
        Ok(Self { handle, done })
    }

    /// Whether a client has connected.
    pub fn accept(&self, timeout: Duration) -> io::Result<bool> {
        // SAFETY: `finish` passes an open handle, and keeps `state` until the call has completed.
        match self.finish(timeout, |pipe, state| unsafe {
            ConnectNamedPipe(pipe, state)
        }) {
            Err(error) if is(&error, ERROR_PIPE_CONNECTED) => Ok(true),
            outcome => outcome.map(|done| done.is_some()),
        }
    }

    /// How many bytes came, if any did in time. A client that has left is an error.
    pub fn read(&self, buffer: &mut [u8], timeout: Duration) -> io::Result<Option<usize>> {
        let length = buffer.len().min(BUFFER as usize) as u32;
        // SAFETY: as in `accept`; `buffer` is borrowed for as long, and holds `length` bytes.
        self.finish(timeout, |pipe, state| unsafe {
            ReadFile(pipe, buffer.as_mut_ptr(), length, null_mut(), state)
        })
    }

    pub fn write(&self, bytes: &[u8], timeout: Duration) -> io::Result<()> {
        let length = bytes.len().min(BUFFER as usize) as u32;
        // SAFETY: as in `read`.
        let written = self.finish(timeout, |pipe, state| unsafe {
            WriteFile(pipe, bytes.as_ptr(), length, null_mut(), state)
        })?;
        (written == Some(bytes.len()))
            .then_some(())
            .ok_or(io::ErrorKind::TimedOut.into())
    }

    /// Starts an operation, and returns only when it has completed or has been cancelled.
    fn finish(
        &self,
        timeout: Duration,
        start: impl FnOnce(HANDLE, *mut OVERLAPPED) -> i32,
    ) -> io::Result<Option<usize>> {
        let pipe = self.handle.as_raw_handle();
        let mut state = OVERLAPPED {
            hEvent: self.done.as_raw_handle(),
            ..OVERLAPPED::default()
        };
        let state = &raw mut state;
        match check(start(pipe, state)) {
            // SAFETY: both handles are open, and `state` is that of a pending operation.
            Err(error) if is(&error, ERROR_IO_PENDING) => unsafe {
                if WaitForSingleObject(self.done.as_raw_handle(), timeout.as_millis() as u32)
                    != WAIT_OBJECT_0
                {
                    CancelIoEx(pipe, state);
                }
            },
            started => started?,
        }
        let mut count = 0;
        // SAFETY: as above. This waits until the system has let go of `state` and the buffer.
        match check(unsafe { GetOverlappedResult(pipe, state, &mut count, 1) }) {
            Err(error) if is(&error, ERROR_OPERATION_ABORTED) => Ok(None),
            outcome => outcome.map(|()| Some(count as usize)),
        }
    }
}

fn user_sid() -> io::Result<String> {
    let mut token = null_mut();
    // SAFETY: the process's own handle is always valid, and the token's is new.
    let token = unsafe {
        check(OpenProcessToken(
            GetCurrentProcess(),
            TOKEN_QUERY,
            &mut token,
        ))?;
        own(token)?
    };
    // Aligned for a `TOKEN_USER`, with room for the longest SID behind it.
    let mut user = [0_usize; 32];
    let (size, mut used) = (size_of_val(&user) as u32, 0);
    // SAFETY: the pointer and the size describe `user`.
    check(unsafe {
        GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            user.as_mut_ptr().cast(),
            size,
            &mut used,
        )
    })?;
    let mut text = null_mut();
    // SAFETY: `user` now starts with a `TOKEN_USER`, whose SID lies inside it.
    check(unsafe {
        ConvertSidToStringSidW((*user.as_ptr().cast::<TOKEN_USER>()).User.Sid, &mut text)
    })?;
    let _text = Local(text.cast());
    // SAFETY: the text ends in a zero, and reading stops there.
    let units = (0..)
        .map(|at| unsafe { *text.add(at) })
        .take_while(|unit| *unit != 0);
    Ok(String::from_utf16_lossy(&units.collect::<Vec<_>>()))
}

fn descriptor(sddl: &str) -> io::Result<Local> {
    let mut descriptor = Local(null_mut());
    // SAFETY: the text ends in a zero, and the size is optional.
    check(unsafe {
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            wide(sddl).as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor.0,
            null_mut(),
        )
    })?;
    Ok(descriptor)
}

/// # Safety
/// `handle` is null, invalid, or open and owned by nobody else.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check(i32::from(
        !handle.is_null() && handle != INVALID_HANDLE_VALUE,
    ))?;
    // SAFETY: the caller vouches for it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

fn is(error: &io::Error, code: u32) -> bool {
    error.raw_os_error() == Some(code as i32)
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}

#[cfg(test)]
mod tests {
    use windows_sys::Win32::Security::Authorization::ConvertSecurityDescriptorToStringSecurityDescriptorW;
    use windows_sys::Win32::Security::{
        DACL_SECURITY_INFORMATION as DACL, GetKernelObjectSecurity,
    };

    use super::*;

    /// The entries of a descriptor's access list, with the last field of each: whom it is for.
    fn trustees(descriptor: *mut c_void) -> Vec<String> {
        let (mut text, mut length) = (null_mut(), 0);
        // SAFETY: the descriptor is valid, and the text has the length that is returned with it.
        let sddl = unsafe {
            check(ConvertSecurityDescriptorToStringSecurityDescriptorW(
                descriptor,
                SDDL_REVISION_1,
                DACL,
                &mut text,
                &mut length,
            ))
            .unwrap();
            let _text = Local(text.cast());
            String::from_utf16_lossy(std::slice::from_raw_parts(text, length as usize))
        };
        let entries = sddl.split('(').skip(1);
        entries
            .map(|entry| entry.split([';', ')']).nth(5).unwrap().to_owned())
            .collect()
    }

    #[test]
    fn the_pipe_is_open_to_this_user_alone() {
        let pipe = Pipe::create(&crate::pipe::Address::random().unwrap().path(), true).unwrap();
        let (mut found, mut used) = ([0_usize; 256], 0);
        let (size, found) = (size_of_val(&found) as u32, found.as_mut_ptr().cast());
        // SAFETY: the handle is open, and the pointer and the size describe the array.
        check(unsafe {
            GetKernelObjectSecurity(pipe.handle.as_raw_handle(), DACL, found, size, &mut used)
        })
        .unwrap();
        // A well-known user is spelt by its alias.
        let me = descriptor(&format!("D:(A;;GR;;;{})", user_sid().unwrap())).unwrap();
        assert_eq!(trustees(found), trustees(me.0));
    }
}
