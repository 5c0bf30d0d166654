//! Other processes: their names, rights, exit codes and memory.

use std::path::{Path, PathBuf};

use wfth_model::driver::{Error, Result};
use windows::Win32::Foundation::{CloseHandle, HANDLE, WAIT_OBJECT_0};
use windows::Win32::Security::*;
use windows::Win32::System::Diagnostics::Debug::{ReadProcessMemory, WriteProcessMemory};
use windows::Win32::System::Memory::*;
use windows::Win32::System::Threading::*;
use windows::core::{BOOL, PWSTR};

use super::message::{text_until_zero, units_of};

/// Why an app with higher rights is out of reach.
pub const ELEVATED: &str = "the app runs as administrator, so Windows keeps wfth's input and \
                            messages from it; start wfth as administrator too";

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtQueryInformationProcess(
        process: HANDLE,
        class: u32,
        buffer: *mut usize,
        size: u32,
        needed: *mut u32,
    ) -> i32;
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn K32EnumProcessModules(
        process: HANDLE,
        modules: *mut usize,
        size: u32,
        needed: *mut u32,
    ) -> BOOL;
    fn K32GetModuleFileNameExW(process: HANDLE, module: usize, path: *mut u16, size: u32) -> u32;
}

/// A kernel handle, closed on drop.
struct Owned(usize);

impl Owned {
    fn raw(&self) -> HANDLE {
        HANDLE(self.0 as _)
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the handle is ours, and is closed once.
        let _ = unsafe { CloseHandle(self.raw()) };
    }
}

/// A process. Its id is not given to another while this is held.
pub struct Process(Owned);

impl Process {
    pub fn open(pid: u32) -> Option<Self> {
        Self::open_for(pid, PROCESS_SYNCHRONIZE).ok()
    }

    pub fn open_to_read(pid: u32) -> Option<Self> {
        Self::open_for(pid, PROCESS_QUERY_INFORMATION | PROCESS_VM_READ).ok()
    }

    fn open_for(pid: u32, rights: PROCESS_ACCESS_RIGHTS) -> windows::core::Result<Self> {
        // SAFETY: takes no pointers.
        let handle =
            unsafe { OpenProcess(rights | PROCESS_QUERY_LIMITED_INFORMATION, false, pid) }?;
        Ok(Self(Owned(handle.0 as usize)))
    }

    /// The name of its program, without `.exe`.
    pub fn name(&self) -> String {
        let mut path = vec![0; 32_768];
        let (buffer, mut length) = (PWSTR(path.as_mut_ptr()), path.len() as u32);
        // SAFETY: `length` is that of `path`.
        let _ = unsafe {
            QueryFullProcessImageNameW(self.0.raw(), PROCESS_NAME_WIN32, buffer, &mut length)
        };
        let path = text_until_zero(&path);
        let stem = Path::new(&path).file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    }

    pub fn read(&self, address: usize, size: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0_u8; size];
        // SAFETY: `size` is that of `bytes`, and the system checks the other address.
        unsafe {
            ReadProcessMemory(
                self.0.raw(),
                address as _,
                bytes.as_mut_ptr().cast(),
                size,
                None,
            )
        }
        .ok()?;
        Some(bytes)
    }

    /// It is in the process's parameters, to which its environment block points.
    pub fn command_line(&self) -> Option<String> {
        const WORD: usize = size_of::<usize>();
        let word = |address| {
            Some(usize::from_le_bytes(
                self.read(address, WORD)?.try_into().ok()?,
            ))
        };
        let mut basics = [0_usize; 6];
        // SAFETY: the size is that of `basics`, which stays zeroed if the call fails.
        unsafe {
            NtQueryInformationProcess(
                self.0.raw(),
                0,
                basics.as_mut_ptr(),
                6 * WORD as u32,
                &mut 0,
            )
        };
        let line = word(basics[1] + 4 * WORD)? + 16 + 12 * WORD;
        let bytes = self.read(word(line + WORD)?, word(line)? & 0xFFFF)?;
        Some(text_until_zero(&units_of(&bytes)))
    }

    /// The address and the path of the loaded library with this file name.
    pub fn module(&self, name: &str) -> Option<(u64, PathBuf)> {
        let (mut modules, mut size) = (vec![0_usize; 4096], 0);
        let room = size_of_val(modules.as_slice()) as u32;
        // SAFETY: `room` is the size of `modules`.
        unsafe { K32EnumProcessModules(self.0.raw(), modules.as_mut_ptr(), room, &mut size) }
            .ok()
            .ok()?;
        modules.truncate(size as usize / size_of::<usize>());
        modules.into_iter().find_map(|module| {
            let mut path = [0; 1024];
            // SAFETY: the size is that of `path`.
            unsafe { K32GetModuleFileNameExW(self.0.raw(), module, path.as_mut_ptr(), 1024) };
            let path = PathBuf::from(text_until_zero(&path));
            path.file_name()?
                .eq_ignore_ascii_case(name)
                .then_some((module as u64, path))
        })
    }

    /// `None` while it runs.
    pub fn exit_code(&self) -> Option<i32> {
        let mut code = 0;
        // SAFETY: the handle is open, and `code` outlives the call.
        unsafe {
            (WaitForSingleObject(self.0.raw(), 0) == WAIT_OBJECT_0).then_some(())?;
            GetExitCodeProcess(self.0.raw(), &mut code).ok()?;
        }
        Some(code as i32)
    }

    /// Its integrity level. Windows lets no input through to a higher one.
    pub fn integrity(&self) -> Option<u32> {
        let mut token = HANDLE::default();
        // SAFETY: `token` outlives the call.
        unsafe { OpenProcessToken(self.0.raw(), TOKEN_QUERY, &mut token) }.ok()?;
        let token = Owned(token.0 as usize);
        let mut buffer = [0_u64; 16];
        let start = buffer.as_mut_ptr();
        // SAFETY: the size is that of `buffer`. On success it starts with a label whose SID lies in
        // the rest of it, and has the level as its only sub-authority.
        unsafe {
            GetTokenInformation(
                token.raw(),
                TokenIntegrityLevel,
                Some(start.cast()),
                128,
                &mut 0,
            )
            .ok()?;
            let label = start.cast::<TOKEN_MANDATORY_LABEL>().read().Label;
            Some(*GetSidSubAuthority(label.Sid, 0))
        }
    }

    pub fn pointer_size(&self) -> usize {
        let emulated = |process| {
            let mut emulated = BOOL::default();
            // SAFETY: `emulated` outlives the call.
            let _ = unsafe { IsWow64Process(process, &mut emulated) };
            emulated.as_bool()
        };
        // SAFETY: takes no arguments.
        let wide_system = size_of::<usize>() == 8 || emulated(unsafe { GetCurrentProcess() });
        if wide_system && !emulated(self.0.raw()) {
            8
        } else {
            4
        }
    }
}

/// Memory in another process, for the messages whose buffers the system does not copy.
pub struct RemoteBuffer {
    process: Process,
    address: usize,
    pointer_size: usize,
    in_use: bool,
}

impl RemoteBuffer {
    pub const SIZE: usize = 16 * 1024;

    pub fn new(pid: u32) -> Result<Self> {
        let rights = PROCESS_VM_OPERATION | PROCESS_VM_READ | PROCESS_VM_WRITE;
        let process = Process::open_for(pid, rights).map_err(|error| {
            if error.code() == windows::Win32::Foundation::E_ACCESSDENIED {
                Error::Blocked(ELEVATED.into())
            } else {
                Error::Stale
            }
        })?;
        let kind = MEM_COMMIT | MEM_RESERVE;
        // SAFETY: the system picks an address that is not in use.
        let address =
            unsafe { VirtualAllocEx(process.0.raw(), None, Self::SIZE, kind, PAGE_READWRITE) };
        if address.is_null() {
            return Err(Error::Stale);
        }
        Ok(Self {
            pointer_size: process.pointer_size(),
            process,
            address: address as usize,
            in_use: false,
        })
    }

    pub fn address(&self) -> usize {
        self.address
    }

    /// How many bytes a pointer has in that process.
    pub fn pointer_size(&self) -> usize {
        self.pointer_size
    }

    /// Never frees the memory, since the app may still get to a message that points at it.
    pub fn abandon(mut self) {
        self.in_use = true;
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let (process, size) = (self.process.0.raw(), bytes.len().min(Self::SIZE));
        // SAFETY: `size` exceeds neither buffer.
        unsafe {
            WriteProcessMemory(
                process,
                self.address as _,
                bytes.as_ptr().cast(),
                size,
                None,
            )
        }
        .map_err(|_| Error::Stale)
    }

    /// Reads from any address of that process.
    pub fn read(&self, address: usize, size: usize) -> Result<Vec<u8>> {
        self.process.read(address, size).ok_or(Error::Stale)
    }
}

impl Drop for RemoteBuffer {
    fn drop(&mut self) {
        if !self.in_use {
            // SAFETY: the memory is ours, and no message that points at it is outstanding.
            let _ =
                unsafe { VirtualFreeEx(self.process.0.raw(), self.address as _, 0, MEM_RELEASE) };
        }
    }
}
