//! The flow reader, from outside.

mod files;
mod mistakes;
mod round_trip;
mod support;
mod values;
