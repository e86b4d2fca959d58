//! Reads a BUILD or MODULE file: its calls, its comments, and the place of each in its text.

use std::{collections::BTreeSet, ops::Range};

use starlark_syntax::{
    codemap::{CodeMap, Span},
    lexer::{Lexer, Token},
    syntax::{
        AstModule, Dialect,
        ast::{AssignTarget, AstExpr, AstStmt, BinOp, Expr, Stmt},
        top_level_stmts::top_level_stmts,
    },
};

use crate::error::Error;

pub(super) type Place = Range<usize>;

/// A place in the text, and what to put there.
pub(super) type Edit = (Place, String);

#[derive(Default)]
pub(super) struct BuildFile {
    pub(super) name: String,
    pub(super) text: String,
    /// Those that are statements, or that a statement assigns. A `load` is one too.
    pub(super) calls: Vec<Call>,
    /// The names that the file assigns.
    pub(super) variables: BTreeSet<String>,
    /// The names that its expressions read.
    pub(super) used: BTreeSet<String>,
    /// The start of the first statement that is no docstring.
    pub(super) code_start: Option<usize>,
    comments: Vec<Place>,
    /// By their offsets.
    strings: Vec<(usize, String)>,
    /// The text with spaces for its comments.
    code: String,
}

pub(super) struct Call {
    /// What is called, such as `argus_test` or `npm.lock`.
    pub(super) kind: String,
    pub(super) variable: Option<String>,
    pub(super) place: Place,
    pub(super) arguments: Vec<Item>,
}

/// An argument of a call, an entry of a list or a dict, or an operand of a sum.
pub(super) struct Item {
    /// The keyword of an argument, or the key of a dict's entry.
    pub(super) key: Option<String>,
    /// With its key, and without its comma.
    pub(super) place: Place,
    pub(super) value: Place,
    pub(super) shape: Shape,
}

pub(super) enum Shape {
    Text(String),
    /// A list or a dict.
    Entries(Vec<Item>),
    Sum(Vec<Item>),
    Other,
}

pub(super) fn calls(name: &str, source: &str) -> Result<Vec<Call>, Error> {
    Ok(BuildFile::parse(name, source)?.calls)
}

pub(super) fn strings_in(name: &str, source: &str) -> Result<Vec<String>, Error> {
    Ok(BuildFile::parse(name, source)?.strings.into_iter().map(|(_, text)| text).collect())
}

fn place_of(span: Span) -> Place {
    span.begin().get() as usize..span.end().get() as usize
}

fn add_names(expression: &AstExpr, names: &mut BTreeSet<String>) {
    if let Expr::Identifier(name) = &expression.node {
        names.insert(name.ident.clone());
    }
    expression.visit_expr(|it| add_names(it, names));
}

impl BuildFile {
    pub(super) fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let dialect = Dialect::Extended;
        // Bazel allows a tab between two tokens, and this parser does not.
        let module =
            AstModule::parse(name, text.replace('\t', " "), &dialect).map_err(|error| {
                let line = error.span().map_or(0, |it| it.resolve_span().begin.line) + 1;
                let cause = error.without_diagnostic().to_string().replace('\r', "\\r");
                Error::Usage(format!("{name}:{line}: {cause}; correct the file. Nothing changed"))
            })?;
        let mut file =
            Self { name: name.into(), text: text.into(), code: text.into(), ..Self::default() };
        let tokens = Lexer::new(text, &dialect, CodeMap::new(name.into(), text.into()));
        for (start, token, end) in tokens.flatten() {
            match token {
                Token::String(value) => file.strings.push((start, value)),
                Token::Comment(_) => {
                    file.code.replace_range(start..end, &" ".repeat(end - start));
                    file.comments.push(start..end);
                }
                _ => {}
            }
        }
        for statement in top_level_stmts(module.statement()) {
            file.add(statement);
        }
        Ok(file)
    }

    fn add(&mut self, statement: &AstStmt) {
        statement.visit_expr(|it| add_names(it, &mut self.used));
        let place = place_of(statement.span);
        if !self.text[place.clone()].starts_with(['"', '\'']) {
            self.code_start.get_or_insert(place.start);
        }
        let (variable, expression) = match &statement.node {
            Stmt::Expression(expression) => (None, expression),
            Stmt::Assign(assignment) => match &assignment.lhs.node {
                AssignTarget::Identifier(name) => (Some(name.ident.clone()), &assignment.rhs),
                _ => return,
            },
            Stmt::Load(load) => {
                let symbols = load.args.iter().map(|it| {
                    let key = (it.local.span != it.their.span).then(|| it.local.ident.clone());
                    (key, it.span(), &it.their)
                });
                let all = [(None, load.module.span, &load.module)].into_iter().chain(symbols);
                let arguments = all.map(|(key, span, text)| Item {
                    key,
                    place: place_of(span),
                    value: place_of(text.span),
                    shape: Shape::Text(text.node.clone()),
                });
                let arguments = arguments.collect();
                return self.calls.push(Call {
                    kind: "load".into(),
                    variable: None,
                    place,
                    arguments,
                });
            }
            _ => return,
        };
        self.variables.extend(variable.clone());
        if let Expr::Call(callee, arguments) = &expression.node {
            let arguments = arguments.args.iter().map(|it| Item {
                key: it.name().map(String::from),
                place: place_of(it.span),
                ..self.item(it.expr())
            });
            let (kind, arguments) = (callee.node.to_string(), arguments.collect());
            self.calls.push(Call { kind, variable, place, arguments });
        }
    }

    fn item(&self, expression: &AstExpr) -> Item {
        let value = place_of(expression.span);
        let shape = match &expression.node {
            Expr::Literal(_) => match self.strings.binary_search_by_key(&value.start, |it| it.0) {
                Ok(index) => Shape::Text(self.strings[index].1.clone()),
                Err(_) => Shape::Other,
            },
            Expr::List(entries) => {
                Shape::Entries(entries.iter().map(|it| self.entry(None, it)).collect())
            }
            Expr::Dict(entries) => {
                Shape::Entries(entries.iter().map(|(key, it)| self.entry(Some(key), it)).collect())
            }
            Expr::Op(left, BinOp::Add | BinOp::BitOr, right) => {
                let operands = [left, right].into_iter().flat_map(|it| match self.item(it) {
                    Item { shape: Shape::Sum(operands), .. } => operands,
                    operand => vec![operand],
                });
                Shape::Sum(operands.collect())
            }
            _ => Shape::Other,
        };
        Item { key: None, place: value.clone(), value, shape }
    }

    fn entry(&self, key: Option<&AstExpr>, value: &AstExpr) -> Item {
        let (key, item) = (key.map(|it| self.item(it)), self.item(value));
        // The parser's places leave out parentheses.
        let before = &self.code[..key.as_ref().unwrap_or(&item).place.start];
        let before = before.trim_end_matches(|it: char| it == '(' || it.is_whitespace());
        let after = &self.code[item.place.end..];
        let after = after.trim_start_matches(|it: char| it == ')' || it.is_whitespace());
        let start = self.code.len() - self.code[before.len()..].trim_start().len();
        let place = start..self.code[..self.code.len() - after.len()].trim_end().len();
        match key.map(|it| it.string()) {
            Some(None) => Item { place, shape: Shape::Other, ..item },
            key => Item { key: key.flatten(), place, ..item },
        }
    }

    /// The offset behind the comma that follows `end`, if there is one.
    pub(super) fn comma_end(&self, end: usize) -> Option<usize> {
        self.code[end..].trim_start().strip_prefix(',').map(|rest| self.code.len() - rest.len())
    }

    /// The offset behind the comma that follows `end`, and behind a comment on that line.
    pub(super) fn remark_end(&self, end: usize) -> usize {
        let end = self.comma_end(end).unwrap_or(end);
        let next = self.text.len() - self.text[end..].trim_start_matches([' ', '\t']).len();
        self.comments
            .binary_search_by_key(&next, |it| it.start)
            .map_or(end, |it| self.comments[it].end)
    }

    /// The start of the lines of comments that stand directly above `start`.
    pub(super) fn heading_start(&self, start: usize) -> usize {
        let starts_line = |at| self.text[line_start(&self.text, at)..at].trim().is_empty();
        let mut start = start;
        for comment in
            self.comments[..self.comments.partition_point(|it| it.start < start)].iter().rev()
        {
            let between = &self.text[comment.end..start];
            if !starts_line(comment.start)
                || !between.trim().is_empty()
                || between.matches('\n').count() > 1
            {
                break;
            }
            start = comment.start;
        }
        start
    }

    pub(super) fn comments_in(&self, place: Place) -> impl Iterator<Item = &str> {
        let later = &self.comments[self.comments.partition_point(|it| it.start < place.start)..];
        later.iter().take_while(move |it| it.start < place.end).map(|it| &self.text[it.clone()])
    }

    pub(super) fn holds_keep(&self, place: Place) -> bool {
        self.comments_in(place).any(|it| it[1..].split(':').next().map(str::trim) == Some("keep"))
    }

    /// As for Gazelle, `# keep` at the end of something, or above it, protects it.
    pub(super) fn is_kept(&self, place: &Place) -> bool {
        self.holds_keep(self.heading_start(place.start)..place.start)
            || self.holds_keep(place.end..self.remark_end(place.end))
    }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

impl Call {
    pub(super) fn argument(&self, keyword: &str) -> Option<&Item> {
        self.arguments.iter().find(|item| item.key.as_deref() == Some(keyword))
    }

    pub(super) fn string(&self, keyword: &str) -> Option<String> {
        self.argument(keyword)?.string()
    }

    /// The strings in an argument's plain lists.
    pub(super) fn strings(&self, keyword: &str) -> Vec<String> {
        let lists = self.argument(keyword).into_iter().flat_map(Item::lists);
        lists.flat_map(|(_, entries)| entries).filter_map(Item::string).collect()
    }
}

impl Item {
    pub(super) fn string(&self) -> Option<String> {
        if let Shape::Text(text) = &self.shape { Some(text.clone()) } else { None }
    }

    /// The place and the entries of a plain list or dict, or of each that a sum has.
    pub(super) fn lists(&self) -> Vec<(&Place, &[Self])> {
        match &self.shape {
            Shape::Entries(entries) => vec![(&self.value, entries)],
            Shape::Sum(operands) => operands.iter().flat_map(Self::lists).collect(),
            _ => vec![],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_read_as_bazel_reads_them() {
        let source =
            "a(\n\tname = 'it\\'s',\n\tsrcs = [r'\\d', \"\t\"] + B + (['''c''']),  # 'é'\n)";
        let call = &calls("BUILD", source).unwrap()[0];
        assert_eq!((&*call.kind, call.string("name").unwrap()), ("a", "it's".into()));
        assert_eq!(call.strings("srcs"), ["\\d", "\t", "c"]);
        assert_eq!(strings_in("BUILD", source).unwrap(), ["it's", "\\d", "\t", "c"]);
    }

    #[test]
    fn a_file_that_does_not_parse_gives_the_line() {
        for source in
            ["a()\nb(name = [)", "a()\nb('c\\", "a()\nb(c = 1 d = 2)", "a()\nb(c = 1, c = 2)"]
        {
            let error = strings_in("x/BUILD", source).unwrap_err().to_string();
            assert!(error.starts_with("x/BUILD:2: "), "{error}");
        }
    }
}
