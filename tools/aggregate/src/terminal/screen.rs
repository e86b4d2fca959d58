//! The stream that the readable report goes to.

use std::io::{self, IsTerminal, Write};

use argus_core::result::FileResult;

use super::{Palette, progress::Progress};
use crate::{ReportArgs, text};

pub(crate) struct Screen {
    pub palette: Palette,
    stream: Box<dyn Write + Send>,
    progress: Option<Progress>,
    failure: Option<io::Error>,
}

impl Screen {
    /// Stdout, unless the JSON takes it.
    pub(crate) fn open(args: &ReportArgs, files: usize) -> Self {
        let (stream, is_terminal): (Box<dyn Write + Send>, _) =
            if args.json && args.output_file.is_none() {
                (Box::new(io::stderr()), io::stderr().is_terminal())
            } else {
                (Box::new(io::stdout()), io::stdout().is_terminal())
            };
        let palette = Palette::choose(args, is_terminal, |name| std::env::var(name).ok());
        let progress = is_terminal.then(|| Progress::new(files, palette));
        Self { palette, stream, progress, failure: None }
    }

    #[cfg(test)]
    pub(crate) fn on(stream: impl Write + Send + 'static) -> Self {
        Self { palette: Palette::PLAIN, stream: Box::new(stream), progress: None, failure: None }
    }

    pub(crate) fn file_started(&mut self, index: usize, path: &str) {
        if let Some(progress) = &mut self.progress {
            progress.started(index, path);
        }
    }

    pub(crate) fn file_finished(&mut self, index: usize, file: &FileResult) {
        if let Some(progress) = &mut self.progress {
            progress.finished(index, file);
        }
    }

    pub(crate) fn stop_progress(&mut self) {
        self.progress = None;
    }

    pub(crate) fn print(&mut self, text: &str) {
        self.print_commands(&text::without_ci_commands(text));
    }

    /// For the commands that Argus itself gives to a CI service.
    pub(crate) fn print_commands(&mut self, text: &str) {
        if text.is_empty() || self.failure.is_some() {
            return;
        }
        let stream = &mut self.stream;
        let mut write = || stream.write_all(text.as_bytes()).and_then(|()| stream.flush());
        self.failure = match &self.progress {
            Some(progress) => progress.around(write),
            None => write(),
        }
        .err();
    }

    /// Writes one line to stderr, where there is nobody left to tell of a failure.
    pub(crate) fn complain(&self, line: &str) {
        let write = || drop(writeln!(io::stderr(), "{}", text::without_ci_commands(line)));
        match &self.progress {
            Some(progress) => progress.around(write),
            None => write(),
        }
    }

    /// A reader that stopped listening, as `head` does, is no fault of the run.
    pub(crate) fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take_if(|error| error.kind() != io::ErrorKind::BrokenPipe)
    }
}
