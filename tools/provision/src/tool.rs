//! Runs the tools of a build, with their output in a log and their progress on screen.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, BufRead, BufReader, Write},
    path::PathBuf,
    process::{Command, Stdio},
};

use indicatif::ProgressBar;

use crate::{
    download::public,
    error::{ProvisionError, Result, cannot_write},
    progress,
};

/// How much of a failed tool's output the error repeats.
const TAIL_LINES: usize = 12;
/// Without a terminal, every this many of Ninja's steps are shown.
const STEPS_PER_NOTE: usize = 50;

pub(crate) fn is_installed(tool: &str) -> bool {
    Command::new(tool).arg("--version").output().is_ok_and(|output| output.status.success())
}

pub(crate) struct BuildLog {
    path: PathBuf,
    file: File,
    bar: ProgressBar,
}

impl BuildLog {
    pub(crate) fn create(path: PathBuf) -> Result<Self> {
        let file = File::create(&path).map_err(cannot_write(&path))?;
        progress::note(&format!("The build's log is {}", path.display()));
        Ok(Self { path, file, bar: progress::start("Building Hermes") })
    }

    pub(crate) fn run(&self, command: &mut Command) -> Result<()> {
        let tool = command.get_program().to_string_lossy().into_owned();
        let reason = match self.follow(command) {
            Ok(None) => return Ok(()),
            Ok(Some(ending)) => ending,
            Err(error) => error.to_string(),
        };
        let reason = format!("{reason}\nThe whole log is {}", self.path.display());
        Err(ProvisionError::Tool { tool, reason })
    }

    /// How the tool ended, if it failed.
    fn follow(&self, command: &mut Command) -> io::Result<Option<String>> {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let words: Vec<_> = words.map(|word| public(&word.to_string_lossy())).collect();
        writeln!(&self.file, "$ {}", words.join(" "))?;
        let (reader, writer) = io::pipe()?;
        let mut child =
            command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        // The command keeps the pipe open, so reading would never end.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (mut tail, mut steps) = (VecDeque::new(), 0);
        for line in BufReader::new(reader).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            writeln!(&self.file, "{line}")?;
            if self.bar.is_hidden() && line.starts_with('[') {
                steps += 1;
                if steps % STEPS_PER_NOTE == 0 {
                    progress::note(&line);
                }
            }
            self.bar.set_message(line.clone());
            if tail.len() == TAIL_LINES {
                tail.pop_front();
            }
            tail.push_back(line);
        }
        let status = child.wait()?;
        Ok((!status.success()).then(|| format!("{status}\n{}", Vec::from(tail).join("\n"))))
    }
}
