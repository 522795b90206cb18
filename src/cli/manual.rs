//! The manual page and the completion scripts, made from the same definitions as `--help`.

use std::collections::HashSet;
use std::io::{self, Write};

use clap::{Command, CommandFactory, Id};
use clap_complete::Shell;
use clap_mangen::Man;

use super::args::Cli;

const SYNOPSIS: &str = r".SH SYNOPSIS
\fBbuckshot\fR [\fISOURCE\fR]...
.br
\fBbuckshot\fR \fICOMMAND\fR [\fIARGS\fR]...";
const CLOSING_SECTIONS: &str = r#".SH FILES
These are the places on Linux, where the XDG variables can move them. On macOS they are under
~/Library.
.TP
~/.config/buckshot/config.toml
Your settings and keys. \fBbuckshot config\fR prints the defaults.
.TP
~/.local/share/buckshot/work.sqlite
Your tags, notes and trails. This is the file to back up.
.TP
~/.cache/buckshot
The indexes, which can be made again from their sources.
.SH "EXIT STATUS"
The status is 0 on success, 1 if nothing matched, 2 after an error, and 130 after an interrupt."#;

pub fn write_completions(shell: Shell, out: &mut dyn Write) -> io::Result<()> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "buckshot", &mut script);
    out.write_all(&script)
}

/// Writes one page, with a section for each command.
pub fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    writeln!(out, "{SYNOPSIS}")?;
    let mut examples = Vec::new();
    page.render_extra_section(&mut examples)?;
    write!(out, "{}", String::from_utf8_lossy(&examples).replace(".SH EXTRA", ".SH DESCRIPTION"))?;
    page.render_options_section(out)?;
    let mut described = HashSet::new();
    for subcommand in command.get_subcommands() {
        write_section(without_repeats(subcommand, &mut described), out)?;
    }
    writeln!(out, "{CLOSING_SECTIONS}")
}

/// Hides the flags that the page has already described. Those that commands share have a heading.
fn without_repeats(subcommand: &Command, described: &mut HashSet<Id>) -> Command {
    subcommand.clone().mut_args(|argument| {
        let is_shared = argument.get_help_heading().is_some();
        let is_repeat = is_shared && !described.insert(argument.get_id().clone());
        let is_general = argument.is_global_set() || argument.get_id() == "help";
        argument.hide(is_repeat || is_general)
    })
}

/// Writes a command's own page as one section of ours.
fn write_section(subcommand: Command, out: &mut dyn Write) -> io::Result<()> {
    let name = subcommand.get_name().to_owned();
    let page = Man::new(subcommand.bin_name(format!("buckshot {name}")));
    let mut text = Vec::new();
    page.render_description_section(&mut text)?;
    page.render_options_section(&mut text)?;
    page.render_extra_section(&mut text)?;
    let text = String::from_utf8_lossy(&text)
        .replace(".SH DESCRIPTION\n", "")
        .replace(".SH EXTRA\n", ".PP\n")
        .replace(".SH ", ".SS ");
    writeln!(out, ".SH \"BUCKSHOT {}\"\n{text}", name.to_uppercase())
}
