//! What only the web driver does, tried in a real browser.

mod app;
mod sample;
mod site;
