//! Everything that is printed. Text from a file or an argument cannot steer the terminal, and a closed pipe is no crash.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
};

use clap::builder::styling::{AnsiColor, Style};
use inkcel::{
    Result,
    export::{Destination, ExportError},
};
use inkcel_import::printable;

/// Writes the command's answer to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn answer(text: impl AsRef<[u8]>) -> Result<()> {
    match Destination::Stdout.write(text.as_ref()) {
        Err(ExportError::Write { reason, .. }) if reason.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

pub fn error(message: impl Display) {
    say(AnsiColor::Red.on_default().bold(), "error: ", message);
}

pub fn warning(message: impl Display) {
    say(AnsiColor::Yellow.on_default().bold(), "warning: ", message);
}

pub fn note(message: impl Display) {
    say(Style::new(), "", message);
}

/// Prints help, or what is wrong with the arguments, which quotes them.
pub fn complain(complaint: &clap::Error) {
    let text = complaint.render().to_string();
    match text.strip_prefix("error: ") {
        Some(problem) => error(problem.trim_end()),
        None => _ = complaint.print(),
    }
}

/// `text` with its control characters, apart from line ends, written as escapes.
pub fn defuse(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

fn say(style: Style, label: &str, message: impl Display) {
    let line = format!("{style}{label}{style:#}{}\n", defuse(&message.to_string()));
    // With standard error gone, there is nobody left to tell.
    _ = anstream::stderr().write_all(line.as_bytes());
}
