//! Serves a sealed program, for a test that runs apart from its link action. What the bundle does
//! not answer goes to `argus-bundle answer`, which starts at the first such question.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdout, Command, Stdio},
    sync::{Arc, Mutex, OnceLock},
};

use argus_core::{
    ports::{ServeError, Served, Session, SourceMaps},
    program::{Address, Carrier, MappedModule, PRELUDE_PIECE, Sources, Standing, TestBundle},
    question::{Answer, Question, QuestionKind},
};

/// Where the answers to a test's questions come from. By default, from where `link` read.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct AnswerArgs {
    /// The argus-bundle binary. By default, the one beside this program
    #[arg(long, value_name = "PATH")]
    pub bundler: Option<PathBuf>,

    /// A manifest of the only files that the test may ask for
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,

    /// A manifest of the runtime packages
    #[arg(long, value_name = "FILE")]
    runtime_inputs: Option<PathBuf>,

    /// The folder from which the paths in those manifests start
    #[arg(long, value_name = "DIR")]
    inputs_base: Option<PathBuf>,

    /// Lists files or packages that exist, one a line. The test fails if it needs one that the
    /// manifest lacks. It may be repeated
    #[arg(long, value_name = "FILE")]
    names: Vec<PathBuf>,

    /// The manifest is a part of the project, and nothing lists the rest. The test fails if an
    /// answer depends on that rest
    #[arg(long, conflicts_with = "names")]
    without_names: bool,

    /// The Node that compiles an answer which needs the project's Babel
    #[arg(long, value_name = "PATH", requires = "tool_inputs")]
    node: Option<PathBuf>,

    /// A manifest of the files that this Node sees
    #[arg(long, value_name = "FILE", requires = "node")]
    tool_inputs: Option<PathBuf>,
}

pub(crate) struct SealedProgram<'a> {
    pub(crate) bundle: &'a TestBundle,
    pub(crate) bundle_path: &'a Path,
    pub(crate) prelude_map: &'a Path,
    pub(crate) arguments: &'a AnswerArgs,
    pub(crate) can_vm_wait: bool,
    /// Of the bundle's modules, and of those that have been asked for since.
    pub(crate) sources: Mutex<Sources>,
    /// Read when it is first needed. An unreadable map costs source positions, never a verdict.
    pub(crate) prelude_sources: OnceLock<Sources>,
}

pub(crate) struct SealedSession<'a> {
    program: &'a SealedProgram<'a>,
    bundler: Option<(Child, BufReader<ChildStdout>)>,
}

impl SealedProgram<'_> {
    pub(crate) fn session(&self) -> SealedSession<'_> {
        SealedSession { program: self, bundler: None }
    }

    fn start_bundler(&self) -> io::Result<(Child, BufReader<ChildStdout>)> {
        let AnswerArgs { bundler, inputs, runtime_inputs, inputs_base, node, tool_inputs, .. } =
            self.arguments;
        let program = match bundler {
            Some(program) => program.clone(),
            None => std::env::current_exe()?.with_file_name("argus-bundle"),
        };
        let mut command = Command::new(&program);
        command.arg("answer").arg("--prelude-map").arg(self.prelude_map);
        command.arg("--bundle").arg(self.bundle_path);
        command.args((!self.can_vm_wait).then_some("--sealed"));
        command.args(self.arguments.without_names.then_some("--without-names"));
        for list in &self.arguments.names {
            command.arg("--names").arg(std::path::absolute(list)?);
        }
        let paths = [
            ("--inputs", inputs),
            ("--runtime-inputs", runtime_inputs),
            ("--base", inputs_base),
            ("--node", node),
            ("--tool-inputs", tool_inputs),
        ];
        for (flag, path) in paths {
            if let Some(path) = path {
                command.arg(flag).arg(std::path::absolute(path)?);
            }
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| {
            let program = program.display();
            io::Error::other(format!("cannot run {program}: {error}; name it with --bundler"))
        })?;
        let replies = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok((child, replies))
    }
}

impl SealedSession<'_> {
    /// Each question is a line of JSON, and so is each reply.
    fn ask_bundler(&mut self, question: &Question) -> io::Result<(Served, Sources)> {
        let (child, replies) = match &mut self.bundler {
            Some(running) => running,
            absent => absent.insert(self.program.start_bundler()?),
        };
        let line = serde_json::to_string(question)? + "\n";
        // If the bundler has stopped, what it printed says more than the failed write would.
        child.stdin.as_mut().expect("it is piped").write_all(line.as_bytes()).ok();
        let mut reply = String::new();
        if replies.read_line(&mut reply)? == 0 {
            let printed = io::read_to_string(child.stderr.as_mut().expect("it is piped"))?;
            let reason = printed.trim().strip_prefix("error: ").map(String::from);
            let crash = || format!("argus-bundle stopped.\n{}", printed.trim());
            return Err(io::Error::other(reason.unwrap_or_else(crash)));
        }
        Ok(serde_json::from_str(&reply)?)
    }
}

impl Session for SealedSession<'_> {
    fn foresee(&mut self) -> Result<Vec<Arc<Answer>>, ServeError> {
        Ok(self.program.bundle.answers.clone())
    }

    fn answer(&mut self, question: &Question) -> Result<Served, ServeError> {
        if question.kind == QuestionKind::Role {
            let standing = self.program.bundle.standings.get(&question.subject);
            return Ok(Answer::of(question, standing.unwrap_or(&Standing::Tooling)).into());
        }
        let (served, sources) =
            self.ask_bundler(question).map_err(|error| ServeError::Failed(error.to_string()))?;
        self.program.sources.lock().unwrap().extend(sources);
        Ok(served)
    }

    fn app_importer(&self, module: &str) -> Option<String> {
        self.program.bundle.app_importers.get(module).cloned()
    }

    fn app_source(&self, module: &str) -> Option<String> {
        let bundle = &self.program.bundle;
        let mapped = bundle.sources.modules.iter().find(|it| it.name == module)?;
        mapped.source.clone().filter(|_| bundle.standings.contains_key(module))
    }
}

impl Drop for SealedSession<'_> {
    fn drop(&mut self) {
        // This closes its input first, which is its sign to clear up and end.
        if let Some((child, _)) = &mut self.bundler {
            child.wait().ok();
        }
    }
}

impl SourceMaps for SealedProgram<'_> {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule> {
        if piece != PRELUDE_PIECE {
            return self.sources.lock().unwrap().module_at(piece, line).cloned();
        }
        let read = || argus_files::read_format(self.prelude_map).unwrap_or_default();
        self.prelude_sources.get_or_init(read).module_at(piece, line).cloned()
    }

    fn text_of(&self, piece: &str) -> Option<String> {
        self.bundle.answers.iter().find_map(|answer| match serde_json::from_str(&answer.json) {
            Ok(Address(name, Carrier::Text(text), _)) if name == piece => Some(text),
            _ => None,
        })
    }
}
