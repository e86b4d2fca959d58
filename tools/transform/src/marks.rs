//! Makes each function set a mark when it starts, and takes the module's [`Outline`].
//!
//! The tree only gets a statement at each end of a body. The emitter ends a line with
//! each, and the outline is then read off the very text that runs.

use argus_core::{
    digest::{Digest, DigestBuilder},
    outline::{Function as Outlined, MARK_PREFIX, Outline},
};
use rustc_hash::FxHashSet;
use swc_core::{
    atoms::Atom,
    common::{DUMMY_SP, Spanned, util::take::Take},
    ecma::{
        ast::{
            ArrowExpr, ArrowFunctionBody, Constructor, Expr, Function, FunctionBody, Id, Ident,
            Program, ReturnStmt, Stmt,
        },
        utils::collect_decls,
        visit::{Visit, VisitMut, VisitMutWith, VisitWith, noop_visit_mut_type, noop_visit_type},
    },
};

use crate::{
    build::{prepend, statement},
    source::Source,
};

const START: &str = "__argusRanStart";
const END: &str = "__argusRanEnd";

/// The marks are variables of one scope, and Hermes has a limit on those.
const MAX_FUNCTIONS: usize = 30_000;

/// With `'show source'`, Hermes does keep a function's text.
pub(crate) fn may_mark(source: &Source) -> bool {
    !source.mentions(&["show source", MARK_PREFIX])
}

pub(crate) fn enclose_bodies(program: &mut Program) {
    let mut bodies = Bodies { count: 0 };
    if let Program::Script(script) = program {
        script.visit_mut_with(&mut bodies);
        enclose(&mut script.body);
    }
}

fn enclose(body: &mut Vec<Stmt>) {
    let named = |name: &str| statement(Ident::new_no_ctxt(name.into(), DUMMY_SP).into());
    prepend(body, [named(START)]);
    body.push(named(END));
}

/// A body that is left out counts as a part of the function around it.
struct Bodies {
    count: usize,
}

impl Bodies {
    fn add(&mut self, parameters: &impl VisitWith<NamesRead>, body: &mut FunctionBody) {
        let mut read = NamesRead::default();
        parameters.visit_with(&mut read);
        // Hermes may let a default value see what the body declares, before the mark is set.
        let shows_early = !read.0.is_empty()
            && collect_decls::<Id, _>(body).iter().any(|(name, _)| read.0.contains(name));
        let is_generated = body.span.is_dummy();
        if !shows_early && !is_generated && self.count < MAX_FUNCTIONS {
            self.count += 1;
            enclose(&mut body.stmts);
        }
    }
}

impl VisitMut for Bodies {
    noop_visit_mut_type!();

    fn visit_mut_function(&mut self, function: &mut Function) {
        function.visit_mut_children_with(self);
        if let Some(body) = &mut function.body {
            self.add(&function.params, body);
        }
    }

    fn visit_mut_constructor(&mut self, constructor: &mut Constructor) {
        constructor.visit_mut_children_with(self);
        if let Some(body) = &mut constructor.body {
            self.add(&constructor.params, body);
        }
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        arrow.visit_mut_children_with(self);
        if let ArrowFunctionBody::Expr(value) = &mut *arrow.body
            && !arrow.span.is_dummy()
        {
            let returned = ReturnStmt { span: value.span(), arg: Some(value.take()) };
            let body = FunctionBody { span: arrow.span, stmts: vec![returned.into()] };
            *arrow.body = ArrowFunctionBody::FunctionBody(body);
        }
        if let ArrowFunctionBody::FunctionBody(body) = &mut *arrow.body {
            self.add(&arrow.params, body);
        }
    }
}

#[derive(Default)]
struct NamesRead(FxHashSet<Atom>);

impl Visit for NamesRead {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        struct Names<'a>(&'a mut FxHashSet<Atom>);
        impl Visit for Names<'_> {
            fn visit_ident(&mut self, ident: &Ident) {
                self.0.insert(ident.sym.clone());
            }
        }
        expr.visit_with(&mut Names(&mut self.0));
    }
}

/// Turns the start of each body into its mark, and drops the ends. Lines keep their numbers.
pub(crate) fn number_marks(emitted: &str) -> (String, Outline) {
    let (mut code, mut functions) = (String::with_capacity(emitted.len()), Vec::new());
    let mut open: Vec<(usize, DigestBuilder)> = Vec::new();
    // The directives of the top level come before its mark.
    let mut directives = Some(Digest::builder());
    for line in emitted.split('\n') {
        // The emitter starts no new line after a block at the top level.
        let before_end = line.strip_suffix(';').and_then(|it| it.strip_suffix(END));
        let line = before_end.unwrap_or(line);
        if let Some(digest) = open.last_mut().map(|it| &mut it.1).or(directives.as_mut()) {
            digest.part(line);
        }
        if line.strip_suffix(';') == Some(START) {
            code.extend([MARK_PREFIX, &functions.len().to_string(), "=1;"]);
            open.push((functions.len(), directives.take().unwrap_or_else(Digest::builder)));
            functions.push(Outlined::default());
        } else {
            code.push_str(line);
        }
        if before_end.is_some() {
            let (number, digest) = open.pop().expect("each body has a start");
            let inner = functions.len() - number - 1;
            functions[number] = Outlined { digest: digest.finish(), inner };
        }
        code.push('\n');
    }
    assert!(open.is_empty(), "each body has an end");
    code.truncate(code.trim_end().len());
    (code, Outline { functions })
}
