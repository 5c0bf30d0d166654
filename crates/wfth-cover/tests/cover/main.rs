//! The library, as its callers see it.

mod brute_force;
mod checking;
mod generating;
mod language;
mod pict_models;
mod sizes;
mod support;
mod writing;
