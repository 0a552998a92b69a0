//! Each command's help shows only those of the shared options that bear on it.
//!
//! All commands accept them all, since one set of variables may serve a whole pipeline.

use clap::{Arg, Command};

use super::shared::formats::{self, OF_DOCTOR, OF_MANIFESTS, OF_REPORTS, TEXT_OR_JSON};
use crate::scan::report::Format;

const FOR_FILES: &str = "The namespace of objects that name none";
const THE_ONLY_ONE: &str = "Look only at this namespace";
const OWN: &str = "mirrorgate's own namespace";
const CLUSTER: &[&str] = &["kubeconfig", "context"];
const FACTS: &[&str] = &["from", "cluster_version"];

/// A command, what `-n` means to it, its formats, and the shared options that it has no use for.
const COMMANDS: [(&str, &str, &[Format], &[&str]); 10] = [
    ("serve", OWN, TEXT_OR_JSON, &[]),
    ("check", FOR_FILES, OF_REPORTS, &[]),
    ("plan", FOR_FILES, TEXT_OR_JSON, CLUSTER),
    ("rewrite", FOR_FILES, &[], &[]),
    ("function", FOR_FILES, &[], CLUSTER),
    ("explain", "The namespace in which it is used", TEXT_OR_JSON, &[]),
    ("audit", THE_ONLY_ONE, OF_REPORTS, &[]),
    ("repoint", THE_ONLY_ONE, TEXT_OR_JSON, &[]),
    ("doctor", OWN, OF_DOCTOR, &[]),
    ("manifests", OWN, OF_MANIFESTS, FACTS),
];

pub fn tailored(command: Command) -> Command {
    let shared = Vec::from_iter(command.get_arguments().filter(|option| option.is_global_set()).cloned());
    command.mut_subcommands(|command| {
        let options = Vec::from_iter(shared.iter().map(|option| for_command(command.get_name(), option.clone())));
        command.args(options)
    })
}

fn for_command(name: &str, option: Arg) -> Arg {
    let Some((_, namespace, formats, unused)) = COMMANDS.iter().find(|(own, ..)| *own == name) else {
        return option.hide(true);
    };
    match option.get_id().as_str() {
        "namespace" => option.help(*namespace),
        "output" if formats.is_empty() => option.hide(true),
        "output" => option.help(format!("The format: {}", formats::listed(formats))).hide_possible_values(true),
        id if unused.contains(&id) => option.hide(true),
        _ => option,
    }
}
