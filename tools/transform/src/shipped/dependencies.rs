//! Finds the modules that Metro would bundle for this one, and the requests that it refuses.

use std::mem;

use swc_core::{
    common::{Span, Spanned},
    ecma::{
        ast::{
            ArrowExpr, BlockStmt, CallExpr, Callee, CatchClause, ClassProp, Expr, ExprOrSpread,
            FunctionBody, Lit, Stmt, TryStmt, UnaryOp,
        },
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use super::{
    job::{Job, Refusal},
    values::uncounted,
};
use crate::{
    Context, Imports, Request, RequestKind,
    build::string,
    commonjs::dynamic_import,
    requests::{Requests, is_bare_require},
    test_api::{literal, method_call},
};

const COMPUTED: &str = "Metro refuses this module. It bundles only what one constant string names, \
                        and this request has something else. Spell out each module.";
const BAD_CONTEXT: &str = "Metro refuses this module. The arguments of `require.context` must be \
                           constants: a folder, a boolean, a regular expression and a mode.";
const IGNORED: &str = "`hermesc` refuses this module. The comment has Metro leave this `import()` \
                       in the bundle. Remove the call, or keep it to a file for the web.";
const IGNORE_COMMENTS: [&str; 2] = ["@metro-ignore", "webpackIgnore: true"];

/// In a bundle, `require` takes numbers.
const UNKNOWN_MODULE: &str =
    "function (_name) { throw new Error('Requiring unknown module \"' + _name + '\".'); }";

pub(super) fn collect(
    body: &mut [Stmt],
    import_spans: &[Span],
    refusals: &mut Vec<Refusal>,
    job: Job,
) -> Imports {
    let (requests, contexts, place) = Default::default();
    let mut collector = Collector { job, import_spans, refusals, requests, contexts, place };
    for stmt in body {
        collector.place.is_for_effect = is_bare_require(stmt);
        stmt.visit_mut_with(&mut collector);
    }
    let Collector { requests, contexts, .. } = collector;
    Imports { requests: requests.list, contexts, ..Imports::default() }
}

/// What surrounds the node.
#[derive(Clone, Copy, Default)]
struct Place {
    is_deferred: bool,
    is_for_effect: bool,
    /// If the nearest block is that of a `try`, how many statements lie between.
    statements_in_try: Option<usize>,
    /// Whether it starts a chain of promises that handles a rejection.
    is_caught: bool,
}

struct Collector<'a> {
    job: Job<'a>,
    import_spans: &'a [Span],
    refusals: &'a mut Vec<Refusal>,
    requests: Requests,
    contexts: Vec<Context>,
    place: Place,
}

impl Collector<'_> {
    fn within(&mut self, place: Place, node: &mut impl VisitMutWith<Self>) {
        let outer = mem::replace(&mut self.place, place);
        node.visit_mut_children_with(self);
        self.place = outer;
    }

    fn deferred(&mut self, node: &mut impl VisitMutWith<Self>) {
        self.within(Place { is_deferred: true, is_caught: false, ..self.place }, node);
    }

    fn is_require(&self, expr: &Expr) -> bool {
        expr.as_ident().is_some_and(|it| it.sym == "require" && self.job.scopes.is_global(it))
    }

    /// `None` if the request is computed.
    fn add(&mut self, call: &CallExpr, kind: RequestKind) -> Option<()> {
        let [only] = &call.args[..] else { return None };
        let Place { is_deferred, is_for_effect, statements_in_try, is_caught } = self.place;
        let is_guarded = is_caught || statements_in_try.is_some_and(|count| count < 3);
        self.requests.add(Request {
            specifier: literal(uncounted(&only.expr)).filter(|_| only.spread.is_none())?.into(),
            kind,
            deferred: is_deferred,
            is_import: call.callee.is_import() || self.import_spans.contains(&call.span),
            is_optional: is_guarded && self.job.metro.allows_optional_dependencies,
            is_for_effect,
            is_movable: false,
            line: self.job.source.line(call.span),
        });
        Some(())
    }

    fn throw(&self, span: Span, reason: &str) -> Expr {
        let error = self.job.error(span, reason);
        self.job.scopes.expr("(function () { throw $0; })()", &[error])
    }

    fn refuse(&mut self, span: Span, reason: &str) -> Expr {
        // The call may be in another platform's branch.
        if !self.job.metro.platform.is_empty() {
            self.refusals.push((span, reason.into()));
        }
        self.throw(span, reason)
    }

    fn is_ignored(&self, call: &CallExpr) -> bool {
        let source = self.job.source;
        let before_argument = source.offset(call.span.lo).zip(call.args.first());
        let text = before_argument.and_then(|(start, first)| {
            source.text.get(start..source.offset(first.expr.span_lo())?)
        });
        self.job.metro.is_expo
            && text.is_some_and(|text| IGNORE_COMMENTS.iter().any(|word| text.contains(word)))
    }

    /// Notes the request, and gives what takes its place, if anything does.
    fn request(&mut self, call: &mut CallExpr) -> Option<Expr> {
        let Job { metro, source, scopes, .. } = self.job;
        let span = call.span;
        if call.callee.is_import() && self.is_ignored(call) {
            return Some(self.refuse(span, IGNORED));
        }
        let method = method_call(call).map(|(_, method)| method);
        if method == Some("context") {
            let Some(context) = context_of(&call.args) else {
                return Some(self.refuse(span, BAD_CONTEXT));
            };
            self.contexts.push(context);
            return None;
        }
        let kind =
            if method == Some("resolveWeak") { RequestKind::Name } else { RequestKind::Load };
        let is_plain = method.is_none() && !call.callee.is_import();
        if self.add(call, kind).is_none() {
            let is_excused = is_plain
                && call.args.len() == 1
                && metro.throws_for_dynamic_requires_in_packages
                && source.name.split('/').any(|folder| folder == "node_modules");
            let line = source.line(span);
            let thrown = format!("Dynamic require defined at line {line}; not supported by Metro");
            return Some(if is_excused {
                scopes.expr("(function () { throw new Error($0); })()", &[string(&thrown)])
            } else {
                self.refuse(span, COMPUTED)
            });
        }
        match kind {
            _ if is_plain => None,
            RequestKind::Name => Some(*call.args.swap_remove(0).expr),
            _ => Some(dynamic_import(*call.args.swap_remove(0).expr, span, scopes)),
        }
    }

    fn is_request(&self, call: &CallExpr) -> bool {
        match (&call.callee, method_call(call)) {
            (_, Some((object, method))) => {
                self.is_require(object)
                    && (matches!(method, "resolveWeak" | "unstable_importMaybeSync")
                        || method == "context" && self.job.metro.allows_require_context)
            }
            (Callee::Expr(callee), _) => self.is_require(callee),
            (callee, _) => callee.is_import(),
        }
    }

    fn call(&mut self, call: &mut CallExpr) {
        let outer = self.place.is_caught;
        let handler = method_call(call).map(|(_, method)| match method {
            "catch" => call.args.first(),
            "then" => call.args.get(1),
            _ => None,
        });
        let is_given =
            |it: &ExprOrSpread| !it.expr.is_null() && !it.expr.is_ident_ref_to("undefined");
        self.place.is_caught = self.job.metro.sees_rejection_handlers
            && handler.is_some_and(|handler| outer || handler.is_some_and(is_given));
        match call.callee.as_mut_expr().and_then(|callee| callee.as_mut_member()) {
            Some(method) if !self.is_require(&method.obj) => method.visit_mut_children_with(self),
            _ => call.callee.visit_mut_with(self),
        }
        self.place.is_caught = false;
        call.args.visit_mut_with(self);
        self.place.is_caught = outer;
    }
}

/// The arguments have been evaluated.
fn context_of(arguments: &[ExprOrSpread]) -> Option<Context> {
    let is_undefined = |it: &Expr| it.as_unary().is_some_and(|it| it.op == UnaryOp::Void);
    let given = |index| {
        let argument = arguments.get(index).map(|it: &ExprOrSpread| uncounted(&it.expr));
        argument.filter(|it| !is_undefined(it))
    };
    let is_recursive = match given(1) {
        None => true,
        Some(Expr::Lit(Lit::Bool(it))) => it.value,
        Some(_) => return None,
    };
    let (filter, flags) = match given(2) {
        None => (".*".into(), String::new()),
        Some(Expr::Lit(Lit::Regex(it))) => (it.exp.to_string(), it.flags.to_string()),
        Some(_) => return None,
    };
    let mode = given(3).map_or(Some("sync"), literal)?;
    let is_valid = arguments.len() <= 4 && ["sync", "eager", "lazy", "lazy-once"].contains(&mode);
    is_valid.then_some(Context { folder: literal(given(0)?)?.into(), is_recursive, filter, flags })
}

impl VisitMut for Collector<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Call(call) if self.is_request(call) => {
                if let Some(replacement) = self.request(call) {
                    *expr = replacement;
                }
            }
            Expr::Call(call) => self.call(call),
            Expr::Member(member) if self.is_require(&member.obj) => {
                member.prop.visit_mut_with(self);
            }
            Expr::Ident(_) if self.is_require(expr) => {
                *expr = self.job.scopes.expr(UNKNOWN_MODULE, &[]);
            }
            Expr::Bin(choice) if choice.op.may_short_circuit() => self.deferred(choice),
            Expr::Cond(choice) => self.deferred(choice),
            _ => self.within(Place { is_caught: false, ..self.place }, expr),
        }
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        let is_deferred = self.place.is_deferred || stmt.is_if_stmt() || stmt.is_switch();
        let statements_in_try = self.place.statements_in_try.map(|count| count + 1);
        self.within(Place { is_deferred, statements_in_try, ..self.place }, stmt);
    }

    fn visit_mut_try_stmt(&mut self, stmt: &mut TryStmt) {
        self.within(Place { statements_in_try: Some(0), ..self.place }, &mut stmt.block);
        stmt.handler.visit_mut_with(self);
        stmt.finalizer.visit_mut_with(self);
    }

    fn visit_mut_block_stmt(&mut self, block: &mut BlockStmt) {
        self.within(Place { statements_in_try: None, ..self.place }, block);
    }

    fn visit_mut_function_body(&mut self, body: &mut FunctionBody) {
        self.within(Place { is_deferred: true, ..Place::default() }, body);
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        self.deferred(arrow);
    }

    fn visit_mut_catch_clause(&mut self, clause: &mut CatchClause) {
        self.deferred(clause);
    }

    fn visit_mut_class_prop(&mut self, field: &mut ClassProp) {
        self.deferred(field);
    }
}
