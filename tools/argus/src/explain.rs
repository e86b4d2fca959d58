//! `--explain`: why each file was selected, why it ran, and what of it went to Node.

use std::collections::BTreeMap;

use argus_core::{
    names,
    ports::TestFile,
    question::{Question, QuestionKind},
};

use crate::inputs::Inputs;

/// Of a longer list, only the number is given.
const MOST_NAMED: usize = 5;

pub(crate) fn some_of(names: &[String]) -> String {
    let list = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// What it means to a person that these questions now get other answers.
pub(crate) fn changed_answers(questions: &[&Question]) -> Vec<String> {
    let is_ours =
        |it: &&Question| it.kind == QuestionKind::Module && names::is_internal(&it.subject);
    if questions.iter().any(is_ours) {
        return vec!["Argus or its runtime packages changed".into()];
    }
    let describe = |Question { kind, subject, detail }: &&Question| match kind {
        QuestionKind::Module if detail.is_empty() => format!("{subject} changed"),
        QuestionKind::Module => format!("code that it ran in {subject} changed"),
        QuestionKind::Link | QuestionKind::Context => {
            format!("`{subject}` means something else to {detail}")
        }
        QuestionKind::Role => {
            format!("{subject} has changed sides between the app and its tooling")
        }
        QuestionKind::Device => "the app's polyfills, or what it cannot ship, changed".into(),
        _ => format!("it read {subject}, which changed"),
    };
    let mut changes: Vec<_> = questions.iter().map(describe).collect();
    changes.dedup();
    changes
}

/// `selected` says why each file is in the run.
pub(crate) fn lines(inputs: Inputs, selected: &[(TestFile, String)]) -> Vec<String> {
    let suite = inputs.suite;
    let tools = suite.setup.workspace.projects.iter().filter_map(|it| it.preprocessor.as_ref());
    let renewals = tools.filter_map(|it| it.why_renewed());
    let mut lines: Vec<_> =
        renewals.map(|why| format!("Babel and the transformers start afresh: {why}")).collect();
    let metros = suite.setup.workspace.projects.iter().flat_map(|it| &it.metros).flatten();
    let renewals = metros.filter_map(|it| it.why_renewed());
    lines.extend(renewals.map(|why| format!("Metro looks at the app afresh: {why}")));
    lines.dedup();
    for (file, why) in selected {
        lines.extend([file.name.clone(), format!("  selected: {why}")]);
        let decided = suite.decisions.take(file);
        lines.extend(
            decided.into_iter().chain(sent_to_node(inputs, file)).map(|it| format!("  {it}")),
        );
    }
    lines
}

fn sent_to_node(inputs: Inputs, file: &TestFile) -> Vec<String> {
    let project = inputs.suite.project_of(file);
    let mut by_cause: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for question in project.latest_trace(&file.name, inputs.is_filtered()).0 {
        if question.kind == QuestionKind::Module
            && let Some(module) = project.server.definitions.at_hand(&question.subject)
            && let Some(cause) = &module.cause_for_node
        {
            by_cause.entry(cause.clone()).or_default().push(question.subject);
        }
    }
    let line = |(cause, mut modules): (String, Vec<String>)| {
        modules.sort_by_key(|name| !names::is_first_party(name));
        format!("compiled in Node, for {cause}: {}", some_of(&modules))
    };
    by_cause.into_iter().map(line).collect()
}
