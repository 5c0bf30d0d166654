//! What only the Windows driver has to get right. The suite in `tests/` covers the rest.

#[cfg(not(windows))]
mod desktops;

#[cfg(windows)]
mod blocked;
#[cfg(windows)]
mod classic;
#[cfg(windows)]
mod classic_app;
#[cfg(windows)]
mod foreign;
#[cfg(windows)]
mod keyboard;
#[cfg(windows)]
mod scaling;
#[cfg(windows)]
mod support;
#[cfg(windows)]
mod winforms;
