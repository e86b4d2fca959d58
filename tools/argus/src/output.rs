//! The command's own lines. A closed stream loses them and leaves the verdict as it is.

use std::{
    fmt::Display,
    io::{self, Write},
};

use console::style;

use crate::error::Error;

pub(crate) fn say(line: impl Display) {
    writeln!(io::stdout(), "{line}").ok();
}

pub(crate) fn note(line: impl Display) {
    writeln!(io::stderr(), "{line}").ok();
}

pub(crate) fn warn(text: impl Display) {
    note(format!("{} {text}", style("warning:").for_stderr().yellow().bold()));
}

pub(crate) fn complain(error: &Error) {
    note(format!("{} {error}", style("error:").for_stderr().red().bold()));
}

/// Prints what the command was run to print, where losing it is an error.
pub(crate) fn deliver(text: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut stdout = io::stdout();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::System { action: "write to stdout", source: error })
        }
        _ => Ok(()),
    }
}
