//! The .NET packages. These tests run on Linux, and start Windows programs under Wine.

mod builds;
mod client;
mod logger;
