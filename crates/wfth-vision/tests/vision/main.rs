//! Vision on pictures that Qt has drawn: see `pictures/draw.py`.

mod comparing;
mod files;
mod finding;
mod reading;
mod sheet;
