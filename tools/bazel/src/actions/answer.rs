//! `argus-bundle answer`: serves a running test with what its bundle lacks, from the declared
//! inputs of its action alone. Each line of its input is a question, and of its output a reply.

use std::{
    io::{self, BufRead, Write},
    path::PathBuf,
};

use argus_bundle::{Compiling, Delivery, FileSession, Program, Remembered, Server};
use argus_core::{
    ports::{Activity, Cancel, Preprocessor, Session},
    program::TestBundle,
    question::{Question, QuestionKind},
};
use argus_files::{Store, read_format, read_text};
use clap::Args;

use super::{
    node_tools::{Context, NodeArgs, NodeTools},
    prelude_map::PreludeMap,
    reserve::bytes_of,
    trees::{TreeArgs, Trees},
};
use crate::{
    declared_tree::{ActionInputs, Looks},
    error::ActionError,
};

#[derive(Args)]
pub struct AnswerArgs {
    // A tree that no flag names is where `link` found it.
    #[command(flatten)]
    trees: TreeArgs,
    #[command(flatten)]
    node: NodeArgs,
    /// The folder from which the paths in a manifest start.
    #[arg(long, value_name = "DIR")]
    base: Option<PathBuf>,
    /// The map that `link` wrote.
    #[arg(long, value_name = "FILE")]
    prelude_map: PathBuf,
    /// The bundle that is running.
    #[arg(long, value_name = "FILE")]
    bundle: PathBuf,
    /// Lists files or packages that exist, whether or not they are declared.
    #[arg(long, value_name = "FILE")]
    names: Vec<PathBuf>,
    /// The declared files are a part of the project, and nothing lists the rest.
    #[arg(long)]
    without_names: bool,
    /// The VM cannot wait, so give it all that an answer can lead to.
    #[arg(long)]
    sealed: bool,
}

pub(super) fn run(
    arguments: &AnswerArgs,
    store: &Store,
    action: &ActionInputs,
) -> Result<(), ActionError> {
    let at = |path: &PathBuf| action.base.join(path);
    let PreludeMap {
        index,
        mut config,
        plan,
        detours,
        env,
        mocks,
        engine,
        coverage,
        tree_args,
        ..
    } = read_format(&at(&arguments.prelude_map))?;
    let bundle: TestBundle = read_format(&at(&arguments.bundle))?;
    let reserved = bundle.reserve.iter().map(|(name, text)| (name.clone(), bytes_of(text)));
    let bundled = bundle.sources.modules.iter();
    let bundled = bundled.filter_map(|it| Some((it.name.clone(), it.source.clone()?.into_bytes())));
    let base = arguments.base.as_ref().map_or_else(|| action.base.clone(), at);
    let action = ActionInputs { base, are_of_running_test: true, ..action.clone() };
    let lists = arguments.names.iter().map(|list| read_text(list));
    let lists: Vec<_> = lists.collect::<Result<_, _>>()?;
    let trees = Trees::open(&arguments.trees.clone().or(tree_args), &action, |tree| {
        reserved.chain(bundled).for_each(|(name, bytes)| tree.add_file(&name, bytes));
        tree.add_names(lists.iter().chain(&mocks).flat_map(|list| list.lines()));
    })?;
    let take_looks = || trees.declared.as_ref().map(|tree| tree.take_looks()).unwrap_or_default();

    // The harness is in the program already, and its files need not be inputs of this action.
    config.setup_files.clear();
    config.setup_files_after_env.clear();
    config.snapshot_serializers.clear();
    let context =
        Context { config: &config, env: &env, sources: &*trees.sources, action: &action, store };
    let tools =
        plan.as_ref().map(|plan| NodeTools::new(plan, &arguments.node, context)).transpose()?;
    let preprocessor = tools.as_ref().map(|tools| tools as &dyn Preprocessor);
    let compiling =
        Compiling { engine, coverage, preprocessor, workers: 1, activity: &Activity::default() };
    let replays = trees.replay(&detours, &config);
    let server = Server::new(
        trees.sources(&config, &replays, store),
        compiling,
        &[],
        Remembered::default(),
    )?;
    server.definitions.trust(index.modules.iter().map(|(definition, _)| definition.clone()));
    let delivery = if arguments.sealed { Delivery::Sealed } else { Delivery::OnDemand };
    let (program, cancel) = (Program::new(&server, &index, delivery), Cancel::default());
    let mut session = FileSession::new(&program, &bundle.path, Vec::new(), &cancel);
    let questions = bundle.answers.iter().map(|answer| &answer.question);
    let modules = questions.filter(|question| question.kind == QuestionKind::Module);
    session.sent.extend(modules.map(|question| question.subject.clone()));

    for line in io::stdin().lock().lines() {
        let question = line.and_then(|line| Ok(serde_json::from_str(&line)?));
        let question = question.map_err(ActionError::Questions)?;
        take_looks();
        let given = session.answer(&question)?;
        trees.check_archives()?;
        // These stop the run. Thrown in the test, they could be caught.
        check_looks(&question, &take_looks(), arguments.without_names)?;
        if let Some(name) = tools.as_ref().and_then(|tools| tools.refused().pop_first()) {
            return Err(ActionError::Usage(format!(
                "{name} must be compiled in Node. Give the suite `node = True`, with `# keep`."
            )));
        }
        let answers: Vec<_> = given.ahead.iter().chain([&given.answer]).cloned().collect();
        let sources = program.sources_of(&answers);
        let reply = serde_json::to_string(&(given, sources)).expect("it has string keys only");
        writeln!(io::stdout(), "{reply}").map_err(ActionError::Questions)?;
    }
    Ok(())
}

/// Fails when the answer might have been another in the whole workspace.
fn check_looks(question: &Question, looks: &Looks, without_names: bool) -> Result<(), ActionError> {
    if let Some(name) = looks.used.first() {
        if name.contains([':', '\\']) {
            let why = format!(
                "The test needs {name}, and no Bazel label can have `:` or `\\`. Rename it."
            );
            return Err(ActionError::Usage(why));
        }
        return Err(ActionError::Usage(format!(
            "The test needs {name}, which its suite does not declare. Run `argus sync`, or add a \
             target that holds it to the suite's `data`, with `# keep`."
        )));
    }
    let unknown = match question.kind {
        QuestionKind::Read | QuestionKind::Context => looks.listed.first().or(looks.missed.last()),
        _ => looks.missed.last().filter(|_| looks.has_failed_import),
    };
    match unknown.filter(|_| without_names) {
        None => Ok(()),
        Some(name) => Err(ActionError::Usage(format!(
            "The test asked about {}, and its suite does not know what is at ./{name}. Run `argus \
             sync`, or add `\":hermes_sources\",  # keep` or other files of the workspace to the \
             suite's `data`.",
            question.subject
        ))),
    }
}
