//! A Node process that runs the scripts of `tools/config/node`.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    io::{self, BufRead, BufReader, PipeReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use serde::Deserialize;
use serde_json::Value;

use super::scripts::{BOOT, SCRIPTS};

/// For one config, or for one file through Babel.
const PATIENCE: Duration = Duration::from_mins(2);
/// A shell changes these between two commands, so Node does not get them from the shell.
pub(super) const SHELL_VARIABLES: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];
pub(super) const NODE_ON_PATH: &str = "node";
const MARK: &str = "\u{1e}argus ";

#[derive(Debug, thiserror::Error)]
pub(crate) enum NodeError {
    #[error("`node` did not start: {0}")]
    Missing(io::Error),
    /// The project's code threw an error.
    #[error("{0}")]
    Threw(String),
    /// Node stopped, or gave no answer.
    #[error("{0}")]
    Failed(String),
}

/// Something that an answer rests on.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Note {
    /// The content of this file.
    File(PathBuf),
    /// Whether this is a file, a folder or nothing.
    Presence(PathBuf),
    /// The names in this folder.
    Listing(PathBuf),
    /// Where this path leads, through its links.
    RealPath(PathBuf),
    Variable(String),
    /// Whether this variable is set.
    VariablePresence(String),
    /// Which variables are set.
    VariableNames(()),
    /// The code set this variable.
    Assigned(String, String),
    /// The code did something whose result cannot be checked later.
    Untracked(serde::de::IgnoredAny),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line {
    Value(Value),
    Error(String),
    #[serde(untagged)]
    Note(Note),
}

pub(crate) struct Node {
    child: Child,
    output: BufReader<PipeReader>,
}

impl Node {
    pub(crate) fn start(program: &Path, folder: &Path) -> Result<Self, NodeError> {
        let scripts = serde_json::to_string(&SCRIPTS.iter().copied().collect::<BTreeMap<_, _>>())
            .expect("they are strings");
        let start = || {
            let (output, writer) = io::pipe()?;
            let mut command = Command::new(program);
            for name in SHELL_VARIABLES {
                command.env_remove(name);
            }
            command.env("PWD", folder).envs(node_path(folder).map(|path| ("NODE_PATH", path)));
            let mut child = command
                .args(["--no-warnings", "--eval", BOOT, &scripts.len().to_string()])
                .current_dir(folder)
                .stdin(Stdio::piped())
                .stdout(writer.try_clone()?)
                .stderr(writer)
                .spawn()?;
            let input = child.stdin.as_mut().expect("the input is piped");
            // If Node is gone, the first question finds out why.
            input.write_all(scripts.as_bytes()).ok();
            Ok(Self { child, output: BufReader::new(output) })
        };
        start().map_err(NodeError::Missing)
    }

    pub(crate) fn ask(
        &mut self,
        question: &Value,
        notes: &mut Vec<Note>,
    ) -> Result<Value, NodeError> {
        let input = self.child.stdin.as_mut().expect("the input is piped");
        // Node's line reader ends a line at these too, and JSON leaves them as they are.
        let line =
            format!("{question}\n").replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029");
        // If Node is gone, reading says more about why than this error would.
        input.write_all(line.as_bytes()).ok();
        self.answer_within(PATIENCE, notes)
    }

    fn answer_within(
        &mut self,
        patience: Duration,
        notes: &mut Vec<Note>,
    ) -> Result<Value, NodeError> {
        let (answered, answer_awaited) = mpsc::channel::<()>();
        let child = &mut self.child;
        thread::scope(|scope| {
            let watchdog = scope.spawn(move || {
                answer_awaited.recv_timeout(patience) == Err(RecvTimeoutError::Timeout)
                    && child.kill().is_ok()
            });
            let answer = read_answer(&mut self.output, notes);
            drop(answered);
            if watchdog.join().expect("it only waits") {
                return Err(NodeError::Failed(format!(
                    "Node gave no answer in {} s; look for a loop or a promise that never ends",
                    patience.as_secs()
                )));
            }
            answer
        })
    }

    pub(crate) fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

/// pnpm runs Jest with `NODE_PATH` set to the folder where it hoists packages, and configs that
/// name a plugin which the project does not depend on rely on that.
fn node_path(folder: &Path) -> Option<OsString> {
    let candidates = folder.ancestors().map(|above| above.join("node_modules/.pnpm/node_modules"));
    let given = env::var_os("NODE_PATH").unwrap_or_default();
    // Node starts in another folder than the command did.
    let given = env::split_paths(&given).filter_map(|path| std::path::absolute(path).ok());
    let folders: Vec<_> = given.chain(candidates.filter(|hoisted| hoisted.is_dir())).collect();
    env::join_paths(folders).ok().filter(|joined| !joined.is_empty())
}

/// What the project's code prints is shown only if Node stops before it answers.
fn read_answer(output: &mut impl BufRead, notes: &mut Vec<Note>) -> Result<Value, NodeError> {
    let mut printed = Vec::new();
    for line in output.split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        match line.strip_prefix(MARK).map(serde_json::from_str) {
            Some(Ok(Line::Value(value))) => return Ok(value),
            Some(Ok(Line::Error(reason))) => return Err(NodeError::Threw(reason)),
            Some(Ok(Line::Note(note))) => notes.push(note),
            Some(Err(error)) => return Err(NodeError::Failed(error.to_string())),
            None => printed.push(line.into_owned()),
        }
    }
    let reason = format!("Node stopped before it answered\n{}", printed.join("\n").trim());
    Err(NodeError::Failed(reason.trim_end().into()))
}

impl Drop for Node {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_that_never_answers_is_stopped() {
        let mut node = Node::start(Path::new(NODE_ON_PATH), Path::new(".")).unwrap();
        let error = node.answer_within(Duration::from_millis(1), &mut Vec::new()).unwrap_err();
        assert!(error.to_string().starts_with("Node gave no answer"), "{error}");
        assert!(!node.child.wait().unwrap().success());
    }
}
