//! mirrorgate is a program. Its commands, routes and JSON are its interface; [`run`] is all that this library offers.

mod admission;
mod cli;
mod cluster;
mod doctor;
mod document;
mod imageset;
mod install;
mod kustomize;
mod manifest;
mod policy;
mod registry;
mod repoint;
mod report;
mod rewrite;
mod server;
mod tls;

#[cfg(feature = "unstable-harness")]
#[doc(hidden)]
pub mod harness;

/// Runs the command that the process's arguments name.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
