//! What the command prints about itself, for editors, shells and `man`.

use std::path::PathBuf;

use clap::{Args, CommandFactory};
use clap_complete::Shell;
use inkcel::{Result, Scene, export::Destination};

use crate::{Command, terminal};

pub fn schema() -> Result<()> {
    terminal::answer(format!("{:#}\n", schemars::schema_for!(Scene).as_value()))
}

/// Print the script that completes commands in a shell
#[derive(Args)]
#[command(after_help = "Example:\n  inkcel completions bash > inkcel.bash")]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Command::command(), "inkcel", &mut script);
        terminal::answer(script)
    }
}

/// Print the man page, or write one for each subcommand too
#[derive(Args)]
#[command(after_help = "Example:\n  inkcel man -o man1")]
pub struct Man {
    /// The folder for inkcel.1, inkcel-render.1 and the rest
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let mut command = Command::command().disable_help_subcommand(true);
        command.build();
        let Some(folder) = self.output else {
            return terminal::answer(page(&command).1);
        };
        for (name, roff) in [&command].into_iter().chain(command.get_subcommands()).map(page) {
            Destination::File(folder.join(name)).write(&roff)?;
        }
        Ok(())
    }
}

/// The name and the text of the page for `command`.
fn page(command: &clap::Command) -> (String, Vec<u8>) {
    let page = clap_mangen::Man::new(command.clone());
    let mut roff = Vec::new();
    page.render(&mut roff).expect("writing to memory cannot fail");
    (page.get_filename(), roff)
}
