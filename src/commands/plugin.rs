//! The help of `oc mirrorgate` and `kubectl mirrorgate`, which run a link to this binary.

use std::path::PathBuf;

use clap::Command;

/// Under the name of such a link, usage and examples show what the user has to type.
pub fn as_invoked(command: Command) -> Command {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    match program.file_name().and_then(|name| name.to_str()?.strip_suffix("-mirrorgate")) {
        Some(host @ ("oc" | "kubectl")) => {
            let name = format!("{host} mirrorgate");
            with_examples_of(&name, command).bin_name(name)
        }
        _ => command,
    }
}

fn with_examples_of(name: &str, command: Command) -> Command {
    let command = command.mut_subcommands(|subcommand| with_examples_of(name, subcommand));
    let Some(examples) = command.get_after_help().map(ToString::to_string) else { return command };
    // Only where it starts a command: elsewhere the word is a namespace or a file.
    let examples = examples.replace("\n  mirrorgate ", &format!("\n  {name} "));
    command.after_help(examples.replace("| mirrorgate ", &format!("| {name} ")))
}
