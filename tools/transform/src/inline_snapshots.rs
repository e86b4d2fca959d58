//! Writes inline snapshots into a test file, and changes nothing else in it.

use std::{collections::BTreeMap, ops::Range};

use argus_core::{coverage::Point, snapshot::InlineWrite, syntax::SyntaxConfig};
use swc_core::{
    common::{BytePos, Span, Spanned},
    ecma::{
        ast::{CallExpr, Expr, Lit},
        visit::{Visit, VisitWith, noop_visit_type},
    },
};

use crate::{TransformError, guard::guarded, parse::parse, source::Source, test_api::method_call};

/// Each write's location is on the name of a matcher. Its value is the serialized text.
pub fn write_inline_snapshots(
    name: &str,
    source: &str,
    writes: &[InlineWrite],
) -> Result<String, TransformError> {
    guarded(name, source, |file| {
        let mut matchers = Matchers(Vec::new());
        parse(file, &SyntaxConfig::default(), false)?.program.visit_with(&mut matchers);
        let mut edits = BTreeMap::new();
        for write in writes {
            let (range, text) = edit(file, &matchers.0, write)?;
            let (_, first) = edits.entry(range.start).or_insert_with(|| (range.end, text.clone()));
            if *first != text {
                let problem = "One call cannot hold several different inline snapshots. Use \
                               toMatchSnapshot in a loop, a table or a shared function.";
                return Err(refuse(write, problem));
            }
        }
        let mut output = source[..source.len() - file.text.len()].to_owned();
        let mut copied = 0;
        for (start, (end, text)) in edits {
            output.extend([&file.text[copied..start], &text]);
            copied = end;
        }
        Ok(output + &file.text[copied..])
    })
}

struct Matcher {
    name: Span,
    /// `None` when the snapshot is computed, and so is not ours to replace.
    slot: Option<Slot>,
}

/// Where a matcher's snapshot is, or is to go.
struct Slot {
    span: Span,
    separator: &'static str,
}

struct Matchers(Vec<Matcher>);

impl Visit for Matchers {
    noop_visit_type!();

    fn visit_call_expr(&mut self, call: &CallExpr) {
        call.visit_children_with(self);
        let Some((_, name)) = method_call(call) else { return };
        // Custom matchers may wrap the two that Jest has.
        if (name.starts_with("to") || name.contains("Snapshot"))
            && let Some(member) = call.callee.as_expr().and_then(|callee| callee.as_member())
        {
            self.0.push(Matcher { name: member.prop.span(), slot: Slot::of(call, name) });
        }
    }
}

impl Slot {
    fn of(call: &CallExpr, name: &str) -> Option<Self> {
        let Some(last) = call.args.last() else {
            let parenthesis = call.span.hi - BytePos(1);

            return Some(Slot { span: Span::new(parenthesis, parenthesis), separator: "" });
        };
        let other_arguments = match name {
            "toMatchInlineSnapshot" => Some(1),
            "toThrowErrorMatchingInlineSnapshot" => Some(0),
            _ => None,
        };
        let replace = Slot { span: last.span(), separator: "" };
        match &*last.expr {
            _ if last.spread.is_some() => None,
            Expr::Tpl(template) => template.exprs.is_empty().then_some(replace),
            Expr::Lit(Lit::Str(_)) if other_arguments.is_some() => Some(replace),
            _ if other_arguments.is_some_and(|most| call.args.len() > most) => None,
            _ => Some(Slot { span: last.span().shrink_to_hi(), separator: ", " }),
        }
    }
}

fn edit(
    source: &Source,
    matchers: &[Matcher],
    write: &InlineWrite,
) -> Result<(Range<usize>, String), TransformError> {
    let at = Point { line: write.location.line, column: write.location.column.saturating_sub(1) };
    let is_there = |matcher: &&Matcher| {
        source.range(matcher.name).is_some_and(|name| (name.start..=name.end).contains(&at))
    };
    let matcher = matchers.iter().find(is_there).ok_or_else(|| {
        refuse(write, "There is no snapshot matcher here. If the file has changed, run it again.")
    })?;
    let slot = matcher.slot.as_ref().ok_or_else(|| {
        refuse(write, "This inline snapshot is computed. Remove the argument to have it written.")
    })?;
    let offset = |position| source.offset(position).expect("parsed code has a position");
    let line = source.text[..offset(matcher.name.lo)].rsplit('\n').next().unwrap_or_default();
    let literal = template(&write.value, indentation(line), source.text);
    Ok((offset(slot.span.lo)..offset(slot.span.hi), format!("{}{literal}", slot.separator)))
}

fn refuse(write: &InlineWrite, problem: &str) -> TransformError {
    let position = Some((write.location.line, write.location.column));
    TransformError { message: problem.to_owned(), position }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Indents the lines one step further than the call, in the style of `file`.
fn template(value: &str, outer: &str, file: &str) -> String {
    let escaped =
        value.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${").replace('\r', "\\r");
    let is_crlf = file.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let newline = if is_crlf { "\r\n" } else { "\n" };
    // Only between blank first and last lines is the indentation taken off again when reading.
    let Some(inner) = escaped.strip_prefix('\n').and_then(|rest| rest.strip_suffix('\n')) else {
        return format!("`{}`", escaped.replace('\n', newline));
    };
    // One space is the margin of a block comment.
    let is_step = |indent: &&str| indent.len() > 1 && !indent.ends_with("\t ") || *indent == "\t";
    let step = file.lines().map(indentation).filter(is_step).min_by_key(|indent| indent.len());
    let mut literal = format!("`{newline}");
    for line in inner.split('\n') {
        if !line.is_empty() {
            literal.extend([outer, step.unwrap_or("  "), line]);
        }
        literal.push_str(newline);
    }
    literal + outer + "`"
}
