//! The command line. Each command has a file, or a folder whose `command.rs` holds its flags and calls the rest.

mod audit;
mod check;
mod doctor;
mod explain;
mod help;
mod manifests;
mod plan;
mod plugin;
mod repoint;
mod rewrite;
#[cfg(test)]
mod rule_tests;
#[cfg(test)]
mod same_as_webhook;
mod serve;
mod shared;
#[cfg(test)]
mod test_checkout;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use shared::exit::Exit;
use shared::global_flags::GlobalFlags;
use shared::output;

use crate::checkout::ending::supervise;
use crate::engine::config::ConfigFile;
use crate::scan::report::write_json;

/// Points images, operator catalogs, charts and Git repositories at the mirror of a disconnected cluster.
#[derive(Debug, Parser)]
#[command(
    name = "mirrorgate",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  helm template . | mirrorgate check - --mirror quay.example:443/mirror --cluster-version 4.22
  mirrorgate manifests --mirror quay.example:443/mirror | oc apply -f -
  mirrorgate doctor

Exit status: 0 fine; 1 something is denied or failed; 2 bad usage or unreadable input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalFlags,
}

#[derive(Debug, Subcommand)]
enum Command {
    Serve(serve::ServeCommand),
    Check(check::CheckCommand),
    Plan(plan::PlanCommand),
    Rewrite(rewrite::RewriteCommand),
    /// Rewrite as a kustomize function: a ResourceList on standard input, and one on standard output
    #[command(
        after_help = "Example:\n  mirrorgate function -c config.yaml --cluster-version 4.22 < resource-list.yaml"
    )]
    Function,
    Explain(explain::ExplainCommand),
    Audit(audit::AuditCommand),
    Repoint(repoint::RepointCommand),
    Doctor(doctor::DoctorCommand),
    Manifests(manifests::ManifestsCommand),
    /// Print shell completions
    #[command(after_help = "Example:\n  source <(mirrorgate completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the configuration's JSON Schema
    #[command(after_help = "Example:\n  mirrorgate schema > mirrorgate.schema.json")]
    Schema,
}

pub fn run() -> ExitCode {
    let matches = plugin::as_invoked(help::tailored(Cli::command())).get_matches();
    let Cli { command, global } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let exit = match command {
        // It drains its connections on a signal.
        Command::Serve(_) => dispatch(command, &global),
        _ => {
            // A command frees much between its steps. Kept for a second, that would add to the next step's peak.
            mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
            supervise(|| dispatch(command, &global)).unwrap_or_else(|error| Err(error.into()))
        }
    };
    let exit = exit.unwrap_or_else(|error| {
        output::complain("error", &format!("{error:#}"));
        Exit::Unusable
    });
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command, global: &GlobalFlags) -> Result<Exit> {
    match command {
        Command::Serve(command) => command.run(global),
        Command::Check(command) => command.run(global),
        Command::Plan(command) => command.run(global),
        Command::Rewrite(command) => command.run(global),
        Command::Function => rewrite::function::run(global),
        Command::Explain(command) => command.run(global),
        Command::Audit(command) => command.run(global),
        Command::Repoint(command) => command.run(global),
        Command::Doctor(command) => command.run(global),
        Command::Manifests(command) => command.run(global),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mirrorgate", &mut script);
            output::print(false, |out| Write::write_all(out, &script)).map(|()| Exit::Fine)
        }
        Command::Schema => {
            output::print(false, |out| write_json(&schemars::schema_for!(ConfigFile), out)).map(|()| Exit::Fine)
        }
    }
}

#[test]
fn every_flag_of_serve_has_a_variable() {
    let mut cli = Cli::command();
    cli.build();
    for flag in cli.find_subcommand("serve").unwrap().get_arguments().filter(|flag| flag.get_id() != "help") {
        let expected = format!("MIRRORGATE_{}", flag.get_long().unwrap().to_uppercase().replace('-', "_"));
        assert_eq!(flag.get_env().and_then(|name| name.to_str()), Some(expected.as_str()));
    }
}
