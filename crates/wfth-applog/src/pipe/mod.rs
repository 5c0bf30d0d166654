//! The recorder's end of the .NET logger's named pipe.

mod address;
mod client;
mod server;
mod sys;
#[cfg(test)]
mod tests;

pub use address::Address;
pub use server::Server;
