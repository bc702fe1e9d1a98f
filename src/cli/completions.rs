//! `sudokulint completions`: shell completions and the manual page, from the options' definitions.

use std::io::{self, Write};

use clap::{Command, CommandFactory, ValueEnum};
use clap_complete::{Generator, Shell};
use clap_mangen::Man;

use super::{Cli, Status, streams};
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sudokulint completions bash > ~/.local/share/bash-completion/completions/sudokulint
  sudokulint completions man > ~/.local/share/man/man1/sudokulint.1")]
pub(super) struct Args {
    /// The shell, or `man` for the manual page
    #[arg(value_name = "SHELL")]
    target: Target,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Bash,
    Elvish,
    Fish,
    Powershell,
    Zsh,
    Man,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let mut command = Cli::command().disable_help_subcommand(matches!(args.target, Target::Man));
    command.build();
    let out = &mut streams::stdout();
    let written = match args.target {
        Target::Bash => write_script(Shell::Bash, &command, out),
        Target::Elvish => write_script(Shell::Elvish, &command, out),
        Target::Fish => write_script(Shell::Fish, &command, out),
        Target::Powershell => write_script(Shell::PowerShell, &command, out),
        Target::Zsh => write_script(Shell::Zsh, &command, out),
        Target::Man => write_manual(&command, out),
    };
    let flushed = written.and_then(|()| out.flush());
    streams::allow_closed_pipe(
        flushed
            .map(|()| Status::Passed)
            .map_err(streams::stdout_error),
    )
}

fn write_script(shell: Shell, command: &Command, out: &mut impl Write) -> io::Result<()> {
    // The generators panic when a write fails.
    let mut script = Vec::new();
    shell.generate(command, &mut script);
    out.write_all(&script)
}

/// One page for all commands, where `clap_mangen` would make a page for each.
fn write_manual(command: &Command, out: &mut impl Write) -> io::Result<()> {
    let manual = Man::new(command.clone());
    manual.render_title(out)?;
    // Hyphenated or stretched options and paths could not be copied.
    writeln!(out, ".nh\n.ad l")?;
    manual.render_name_section(out)?;
    manual.render_synopsis_section(out)?;
    manual.render_description_section(out)?;
    write_epilogue(command, out)?;
    manual.render_options_section(out)?;
    for subcommand in command
        .get_subcommands()
        .filter(|subcommand| !subcommand.is_hide_set())
    {
        let manual = Man::new(subcommand.clone());
        let mut page = Vec::new();
        manual.render_synopsis_section(&mut page)?;
        manual.render_description_section(&mut page)?;
        write_epilogue(subcommand, &mut page)?;
        manual.render_options_section(&mut page)?;
        writeln!(
            out,
            ".SH \"SUDOKULINT {}\"",
            subcommand.get_name().to_uppercase()
        )?;
        out.write_all(
            String::from_utf8_lossy(&page)
                .replace("\n.SH ", "\n.SS ")
                .as_bytes(),
        )?;
    }
    Ok(())
}

/// What follows the options in `--help`, as a further paragraph with its lines kept.
fn write_epilogue(command: &Command, out: &mut impl Write) -> io::Result<()> {
    let Some(epilogue) = command.get_after_long_help().or(command.get_after_help()) else {
        return Ok(());
    };
    let mut paragraph = clap_mangen::roff::Roff::new();
    paragraph.control("PP", []);
    for line in epilogue.to_string().lines() {
        paragraph
            .text([clap_mangen::roff::roman(line)])
            .control("br", []);
    }
    paragraph.to_writer(out)
}
