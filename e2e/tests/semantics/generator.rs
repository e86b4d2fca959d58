//! Makes a graph of modules from a seed. Running it calls `log`, and must end without an error.

use std::fmt::Write;

use super::templates::{
    AWAITS, EXPRESSIONS, LOOP_STATEMENTS, RETURN, SIMPLE_STATEMENTS, STATEMENTS, YIELDS,
};

/// Few, so that they collide, and some of them names that the compiler uses.
const NAMES: &[&str] = &["a", "b", "a1", "_this", "_loop", "exports", "require", "_default", "_m1"];

#[derive(Clone, Default)]
struct Scope {
    readable: Vec<String>,
    writable: Vec<String>,
    labels: Vec<u64>,
    can_await: bool,
    can_yield: bool,
    can_return: bool,
    depth: u32,
}

pub(crate) struct Generator {
    state: u64,
    next_unique: u64,
}

impl Generator {
    pub(crate) fn new(seed: u64) -> Self {
        Self { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), next_unique: 0 }
    }

    /// File names and texts. `m0.mjs` is the entry, and its `run0` is to be awaited.
    pub(crate) fn graph(&mut self) -> Vec<(String, String)> {
        let count = 2 + self.below(3);
        let mut files: Vec<_> =
            (0..count).map(|index| (format!("m{index}.mjs"), self.module(index, count))).collect();
        let scope = Scope { writable: vec!["shared".into()], ..Scope::default() };
        let body = self.statements(&scope);
        let common =
            format!("'use strict';\nlet shared = 1;\n{body}\nmodule.exports = {{ k: shared }};");
        files.push(("common.cjs".into(), common));
        let leaf = "export let leaf = 1;\nexport default 2;\nPromise.resolve().then(() => leaf++);";
        files.push(("leaf.mjs".into(), leaf.into()));
        files
    }

    /// Imports may form cycles, so only functions use them, once every module has run.
    fn module(&mut self, index: usize, count: usize) -> String {
        let mut text = String::new();
        let own = vec![format!("v{index}"), "hidden".to_owned()];
        let top = Scope { readable: own.clone(), writable: own, ..Scope::default() };
        let mut inner = Scope { can_await: true, can_return: true, ..top.clone() };
        let mut calls = String::new();
        for other in (0..count).filter(|other| *other != index) {
            let from = format!("from './m{other}.mjs';");
            let (import, reads) = match self.below(6) {
                0 => (format!("import {{ v{other} }} {from}"), format!("v{other}")),
                1 => (format!("import * as n{other} {from}"), format!("n{other}.alias{other}")),
                2 => (format!("import f{other} {from}"), format!("f{other}()")),
                3 => (
                    format!("import f{other}, {{ alias{other} as w{other} }} {from}"),
                    format!("(f{other}() + w{other})"),
                ),
                4 => (format!("export {{ v{other} as r{index}_{other} }} {from}"), "0".into()),
                _ => ("import common from './common.cjs';".into(), "common.k".into()),
            };
            if !text.contains(&import) {
                writeln!(text, "{import}").unwrap();
            }
            inner.readable.push(reads);
        }
        if index + 1 < count {
            let next = index + 1;
            // Not from a module in a cycle: CommonJS cannot know its names in time.
            writeln!(text, "export * from './leaf.mjs';\nimport './m{next}.mjs';").unwrap();
            calls = format!(
                "const next = await import('./m{next}.mjs');\n\
                 log(await next.run{next}(), Object.entries(next).filter(([, it]) => typeof it === 'number').sort());"
            );
        }
        let (first, body) = (self.statements(&top), self.statements(&inner));
        let last = self.statements(&inner);
        writeln!(
            text,
            "export let v{index} = {index};\nlet hidden = 7;\nexport {{ hidden as alias{index} }};\n\
             export default function () {{ return this === undefined ? ++hidden : -1; }}\n\
             log('m{index}');\n{first}\n\
             export async function run{index}() {{\n{calls}\n{body}\n{last}\n}}"
        )
        .unwrap();
        text
    }

    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        usize::try_from(self.state >> 33).unwrap() % bound
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    fn statements(&mut self, scope: &Scope) -> String {
        let count = 1 + self.below(3);
        (0..count).map(|_| self.statement(scope)).collect::<Vec<_>>().join("\n")
    }

    fn statement(&mut self, scope: &Scope) -> String {
        let template = match self.below(12) {
            0 | 1 if !scope.labels.is_empty() => {
                let (jump, label) = (self.pick(LOOP_STATEMENTS), self.pick(&scope.labels));
                return format!("{} loop{label};", self.fill(jump, scope));
            }
            2 if scope.can_return && scope.depth > 0 => RETURN,
            3 | 4 if scope.can_yield => self.pick(YIELDS),
            _ if scope.depth >= 3 => self.pick(SIMPLE_STATEMENTS),
            5 | 6 if scope.can_await => self.pick(AWAITS),
            7 | 8 => self.pick(SIMPLE_STATEMENTS),
            _ => self.pick(STATEMENTS),
        };
        self.fill(template, scope)
    }

    fn expression(&mut self, scope: &Scope) -> String {
        match self.below(8) {
            0 | 1 if scope.depth < 5 => {
                let template = self.pick(EXPRESSIONS);
                self.fill(template, scope)
            }
            2.. if !scope.readable.is_empty() => self.pick(&scope.readable).clone(),
            _ => self.below(10).to_string(),
        }
    }

    fn fill(&mut self, template: &str, scope: &Scope) -> String {
        let first = self.below(NAMES.len());
        let names = [NAMES[first], NAMES[(first + 1 + self.below(NAMES.len() - 1)) % NAMES.len()]];
        self.next_unique += 1;
        let unique = self.next_unique;
        let mut outside = Scope { depth: scope.depth + 1, ..scope.clone() };
        outside.readable.retain(|name| !names.contains(&name.as_str()));
        outside.writable.retain(|name| !names.contains(&name.as_str()));
        let mut inside = outside.clone();
        for _ in 0..2 {
            inside.readable.extend(names.map(String::from));
        }
        // A variable of the block's own, for closures and loops to write to.
        let body = |this: &mut Self, mut scope: Scope| {
            let value = this.expression(&scope);
            scope.readable.push(format!("x{unique}"));
            scope.writable.push(format!("x{unique}"));
            format!("let x{unique} = {value};\n{}\n", this.statements(&scope))
        };
        let function = |can_await, can_yield| Scope {
            labels: Vec::new(),
            can_await,
            can_yield,
            can_return: !template.contains("constructor("),
            ..inside.clone()
        };
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (hole, rest) = piece.split_at(1);
            text += &match hole {
                "a" => names[0].to_owned(),
                "b" => names[1].to_owned(),
                "E" => self.expression(&outside),
                "I" => self.expression(&inside),
                "V" => self.pick(&outside.writable).clone(),
                "U" => unique.to_string(),
                "B" => body(self, inside.clone()),
                "L" => {
                    let labels = [inside.labels.as_slice(), &[unique]].concat();
                    body(self, Scope { labels, ..inside.clone() })
                }
                "F" => body(self, function(false, false)),
                "G" => body(self, function(false, true)),
                "A" => body(self, function(true, false)),
                "H" => body(self, function(true, true)),
                _ => ["$", hole].concat(),
            };
            text += rest;
        }
        text
    }
}
