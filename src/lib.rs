//! mirrorgate is a program. Its commands, routes and JSON are its interface; [`run`] is all that this library offers.
//!
//! docs/development.md says what each folder is for, and which others it may use.

mod checkout;
mod cluster;
mod commands;
mod engine;
mod scan;
mod syntax;
mod webhook;

#[cfg(feature = "unstable-harness")]
#[doc(hidden)]
pub mod harness;

/// Runs the command that the process's arguments name.
pub fn run() -> std::process::ExitCode {
    commands::run()
}
