//! Writes a [`Program`](super::Program) as page objects and an NUnit test, in C# 7.3.

mod file;
mod launch;
mod steps;
mod syntax;
mod values;
