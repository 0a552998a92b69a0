//! mirrorgate is a program. Its commands, routes and JSON are its interface; [`run`] is all that this library offers.

mod admission;
mod argocd;
mod cli;
mod cluster;
mod config;
mod doctor;
mod document;
mod engine;
mod explain;
mod facts;
mod heal;
mod imageset;
mod input;
mod install;
mod kinds;
mod kustomize;
mod model;
mod plan;
mod publish;
mod reference;
mod registry;
mod render;
mod repoint;
mod report;
mod resolve;
mod rewrite;
mod scan;
mod server;
mod tls;

#[cfg(feature = "unstable-harness")]
#[doc(hidden)]
pub mod harness;

/// Runs the command that the process's arguments name.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
