//! What only the web driver does, tried in a real browser.

mod app;
mod attached;
mod dialogs;
mod elements;
mod frames;
mod life;
#[cfg(unix)]
mod person;
mod running;
mod sample;
mod settling;
mod site;
