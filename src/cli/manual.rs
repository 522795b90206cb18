//! The manual page, made from the same definitions as `--help`.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use super::args::Cli;

/// One page, with a section for each command. Flags that commands share are described once.
pub fn write(out: &mut dyn Write) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    writeln!(
        out,
        ".SH SYNOPSIS\n\\fBbuckshot\\fR [\\fISOURCE\\fR]...\n.br\n\\fBbuckshot\\fR \\fICOMMAND\\fR [\\fIARGS\\fR]..."
    )?;
    let mut examples = Vec::new();
    page.render_extra_section(&mut examples)?;
    write!(out, "{}", String::from_utf8_lossy(&examples).replace(".SH EXTRA", ".SH DESCRIPTION"))?;
    page.render_options_section(out)?;
    let mut described = std::collections::HashSet::new();
    for subcommand in command.get_subcommands() {
        let own = subcommand.clone().mut_args(|argument| {
            let is_repeat = argument.get_help_heading().is_some()
                && !described.insert(argument.get_id().clone());
            let is_hidden = is_repeat || argument.is_global_set() || argument.get_id() == "help";
            argument.hide(is_hidden)
        });
        let (page, mut text) =
            (Man::new(own.bin_name(format!("buckshot {}", subcommand.get_name()))), Vec::new());
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        page.render_extra_section(&mut text)?;
        let text = String::from_utf8_lossy(&text)
            .replace(".SH DESCRIPTION\n", "")
            .replace(".SH EXTRA\n", ".PP\n");
        writeln!(
            out,
            ".SH \"BUCKSHOT {}\"\n{}",
            subcommand.get_name().to_uppercase(),
            text.replace(".SH ", ".SS ")
        )?;
    }
    writeln!(out, ".SH \"EXIT STATUS\"\n0 done, 1 nothing matched, 2 error, 130 interrupted.")
}
