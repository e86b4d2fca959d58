//! Finds the modules that a file may ask for.

use std::{cell::LazyCell, collections::HashMap};

use swc_core::common::{Span, Spanned};
use swc_core::ecma::{
    ast::{
        ArrowExpr, BinaryOp, CallExpr, Callee, CatchClause, ClassProp, Constructor, Decl, Expr,
        ExprOrSpread, Function, Id, Ident, IfStmt, ModuleDecl, ModuleItem, OptChainBase, Stmt, Str,
        SwitchCase, UnaryOp, VarDecl, VarDeclKind, VarDeclarator,
    },
    visit::{Visit, VisitWith, noop_visit_type},
};

use crate::{
    Request, RequestKind,
    build::Scopes,
    source::Source,
    test_api::{Api, TestApi, literal, method_call, property},
    usage::Usage,
};

#[derive(Default)]
pub(crate) struct Requests {
    pub list: Vec<Request>,
    places: HashMap<(String, RequestKind, bool), usize>,
}

impl Requests {
    pub(crate) fn find(
        items: &[ModuleItem],
        api: &TestApi,
        source: &Source,
        scopes: Scopes,
    ) -> Self {
        let (requests, constants) = Default::default();
        let mut finder = Finder {
            requests,
            api,
            source,
            scopes,
            constants,
            deferrals: 0,
            is_import: false,
            is_for_effect: false,
            is_movable: false,
        };
        let usage = LazyCell::new(|| Usage::of(items, false));
        for item in items {
            finder.is_movable = is_movable(item, scopes, |name| {
                usage.is_constant(name) && !usage.is_read_whole(name)
            });
            finder.is_for_effect = is_for_effect(item);
            item.visit_with(&mut finder);
        }
        finder.requests
    }

    pub(crate) fn add(&mut self, request: Request) {
        let next = self.list.len();
        let place = *self
            .places
            .entry((request.specifier.clone(), request.kind, request.is_import))
            .or_insert(next);
        match self.list.get_mut(place) {
            Some(known) => {
                known.deferred &= request.deferred;
                known.is_optional &= request.is_optional;
                known.is_movable &= request.is_movable;
                known.is_for_effect |= request.is_for_effect;
            }
            None => self.list.push(request),
        }
    }
}

/// `import 'x'`, or `require('x')` as a whole statement.
fn is_for_effect(item: &ModuleItem) -> bool {
    match item {
        ModuleItem::ModuleDecl(ModuleDecl::Import(import)) => import.specifiers.is_empty(),
        _ => item.as_stmt().is_some_and(is_bare_require),
    }
}

/// An import of something, or `var a = require('a')` for a variable that keeps its value and is read
/// only for its members. A failed module can throw at such a read, and not at `if (a)`.
fn is_movable(item: &ModuleItem, scopes: Scopes, may_move: impl Fn(&Ident) -> bool) -> bool {
    let is_alias = |variable: &VarDeclarator| {
        variable.init.as_deref().is_some_and(|value| required(value, scopes).is_some())
            && variable.name.as_ident().is_some_and(|name| may_move(name))
    };
    match item {
        ModuleItem::ModuleDecl(ModuleDecl::Import(import)) => !import.specifiers.is_empty(),
        ModuleItem::ModuleDecl(ModuleDecl::ExportNamed(export)) => !export.specifiers.is_empty(),
        ModuleItem::Stmt(Stmt::Decl(Decl::Var(variables))) => variables.decls.iter().all(is_alias),
        _ => false,
    }
}

/// The argument of `require('text')`.
pub(crate) fn required(expr: &Expr, scopes: Scopes) -> Option<&str> {
    let CallExpr { callee, args, .. } = expr.as_call()?;
    let name = callee.as_expr()?.as_ident()?;
    let [only] = &args[..] else { return None };
    literal(&only.expr).filter(|_| name.sym == "require" && scopes.is_global(name))
}

pub(crate) fn is_bare_require(stmt: &Stmt) -> bool {
    let callee = stmt.as_expr().and_then(|it| it.expr.as_call()?.callee.as_expr());
    callee.is_some_and(|callee| callee.is_ident_ref_to("require"))
}

pub(crate) fn source_of(decl: &ModuleDecl) -> Option<&Str> {
    match decl {
        ModuleDecl::Import(import) => Some(&import.src),
        ModuleDecl::ExportAll(export) => Some(&export.src),
        ModuleDecl::ExportNamed(export) => export.src.as_deref(),
        _ => None,
    }
}

struct Finder<'a> {
    requests: Requests,
    api: &'a TestApi,
    source: &'a Source<'a>,
    scopes: Scopes,
    /// The `const` names that hold a whole string.
    constants: HashMap<Id, String>,
    /// How many functions and branches enclose the node.
    deferrals: usize,
    is_import: bool,
    is_for_effect: bool,
    is_movable: bool,
}

impl Finder<'_> {
    fn add(&mut self, specifier: &str, kind: RequestKind, span: Span) {
        self.requests.add(Request {
            specifier: specifier.into(),
            kind,
            deferred: self.deferrals > 0,
            is_import: self.is_import,
            is_optional: false,
            is_for_effect: self.is_for_effect,
            is_movable: self.is_movable,
            line: self.source.line(span),
        });
    }

    fn importing(&mut self, find: impl FnOnce(&mut Self)) {
        self.is_import = true;
        find(self);
        self.is_import = false;
    }

    /// A top-level `require` is the module's own too: `const require = createRequire(...)`.
    fn is_require(&self, name: &Ident) -> bool {
        name.sym == "require"
            && (self.scopes.is_global(name) || name.ctxt.outer() == self.scopes.top_level)
    }

    /// Generous, since a request that is never made costs nothing: any variable called `jest`
    /// counts, and so does the result of a call on it.
    fn is_api(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Call(call) => method_call(call).is_some_and(|(object, _)| self.is_api(object)),
            Expr::Member(member) => property(member).and_then(Api::named).is_some(),
            Expr::Ident(name) if Api::named(&name.sym).is_some() => true,
            _ => self.api.object(expr).is_some(),
        }
    }

    /// What calling `callee` asks for, if it takes a specifier.
    fn kind_of(&self, callee: &Expr, arguments: &[ExprOrSpread]) -> Option<RequestKind> {
        let member = match callee {
            Expr::Ident(name) => return self.is_require(name).then_some(RequestKind::Load),
            Expr::OptChain(chain) => chain.base.as_member()?,
            _ => callee.as_member()?,
        };
        let name = member.obj.as_ident();
        let method = property(member)?;
        // Vitest's second argument may be options, and its factories may ask for the original.
        let has_factory = arguments.get(1).is_some_and(|factory| match &*factory.expr {
            Expr::Arrow(arrow) => arrow.params.is_empty(),
            Expr::Fn(function) => function.function.params.is_empty(),
            _ => false,
        });
        let kind = match method {
            "resolve" => return self.is_require(name?).then_some(RequestKind::Name),
            "context" => return self.is_require(name?).then_some(RequestKind::Prefix),
            "require" => return (name?.sym == "module").then_some(RequestKind::Load),
            "requireActual" | "importActual" => RequestKind::Load,
            "unmock"
            | "deepUnmock"
            | "dontMock"
            | "doUnmock"
            | "unstable_unmockModule"
            | "setMock" => RequestKind::Name,
            "mock" | "doMock" | "unstable_mockModule" if has_factory => RequestKind::Name,
            "mock"
            | "doMock"
            | "unstable_mockModule"
            | "requireMock"
            | "importMock"
            | "createMockFromModule"
            | "genMockFromModule" => RequestKind::Mock,
            _ => return None,
        };
        self.is_api(&member.obj).then_some(kind)
    }

    fn call(&mut self, kind: RequestKind, arguments: &[ExprOrSpread]) {
        if let Some((specifier, rest)) = arguments.split_first() {
            self.specifier(kind, &specifier.expr);
            rest.visit_with(self);
        }
    }

    fn specifier(&mut self, kind: RequestKind, expr: &Expr) {
        let (start, is_whole) = self.known_start(expr);
        match expr {
            // `require.context('./locales')` may load anything in that folder.
            _ if is_whole && kind == RequestKind::Prefix => {
                self.add(&format!("{start}/"), kind, expr.span());
            }
            _ if is_whole => self.add(&start, kind, expr.span()),
            Expr::Cond(choice) => {
                choice.test.visit_with(self);
                self.deferrals += 1;
                self.specifier(kind, &choice.cons);
                self.specifier(kind, &choice.alt);
                self.deferrals -= 1;
            }
            Expr::Seq(steps) => {
                let Some((last, effects)) = steps.exprs.split_last() else { return };
                effects.visit_with(self);
                self.specifier(kind, last);
            }
            // `vi.mock(import('./x'))`
            Expr::Call(call) if call.callee.is_import() => self.call(kind, &call.args),
            // `jest.mock(require.resolve('./x'))`
            Expr::Call(call) if call.callee.as_expr().is_some_and(|to| self.is_resolve(to)) => {
                self.call(kind, &call.args);
            }
            _ => {
                self.add(&start, RequestKind::Prefix, expr.span());
                expr.visit_with(self);
            }
        }
    }

    fn is_resolve(&self, callee: &Expr) -> bool {
        callee.as_member().and_then(property) == Some("resolve")
            && self.kind_of(callee, &[]).is_some()
    }

    fn deferred(&mut self, node: &impl VisitWith<Self>) {
        self.deferrals += 1;
        node.visit_children_with(self);
        self.deferrals -= 1;
    }

    /// A `require` that is only compared, or called, is not handed on.
    fn compared(&mut self, expr: &Expr) {
        if !matches!(expr, Expr::Lit(_) | Expr::Ident(_)) {
            expr.visit_with(self);
        }
    }

    /// The text that a string expression starts with, and whether that is all of it.
    fn known_start(&self, expr: &Expr) -> (String, bool) {
        let whole = match expr {
            Expr::Tpl(template) => {
                let start = template.quasis[0].cooked.as_ref().and_then(|text| text.as_str());
                return (start.unwrap_or_default().to_owned(), template.exprs.is_empty());
            }
            Expr::Bin(sum) if sum.op == BinaryOp::Add => {
                let (left, is_whole) = self.known_start(&sum.left);
                if !is_whole {
                    return (left, false);
                }
                let (right, is_whole) = self.known_start(&sum.right);
                return (left + &right, is_whole);
            }
            Expr::Ident(name) => self.constants.get(&name.to_id()).map(String::as_str),
            _ => literal(expr),
        };
        (whole.unwrap_or_default().to_owned(), whole.is_some())
    }
}

impl Visit for Finder<'_> {
    noop_visit_type!();

    fn visit_module_decl(&mut self, decl: &ModuleDecl) {
        let Some(source) = source_of(decl) else { return decl.visit_children_with(self) };
        self.importing(|it| {
            it.add(&source.value.to_string_lossy(), RequestKind::Load, source.span);
        });
    }

    fn visit_expr(&mut self, expr: &Expr) {
        let (callee, arguments) = match expr {
            Expr::Call(call) => match &call.callee {
                Callee::Expr(callee) => (callee, &call.args),
                Callee::Import(_) => {
                    return self.importing(|it| it.call(RequestKind::Load, &call.args));
                }
                Callee::Super(_) => return call.args.visit_with(self),
            },
            Expr::OptChain(chain) => match &*chain.base {
                OptChainBase::Call(call) => (&call.callee, &call.args),
                OptChainBase::Member(member) => return member.visit_with(self),
            },
            // `require` is handed on, as UMD wrappers do.
            Expr::Ident(name) if name.sym == "require" && self.scopes.is_global(name) => {
                return self.add("", RequestKind::Prefix, name.span);
            }
            Expr::Unary(unary) if unary.op == UnaryOp::TypeOf => return self.compared(&unary.arg),
            Expr::Member(member) if member.obj.is_ident() => return member.prop.visit_with(self),
            Expr::Bin(test) if test.op.precedence() == BinaryOp::EqEqEq.precedence() => {
                self.compared(&test.left);
                return self.compared(&test.right);
            }
            Expr::Bin(choice) if choice.op.may_short_circuit() => return self.deferred(choice),
            Expr::Cond(choice) => return self.deferred(choice),
            _ => return expr.visit_children_with(self),
        };
        if let Some(kind) = self.kind_of(callee, arguments) {
            self.compared(callee);
            self.call(kind, arguments);
        } else {
            expr.visit_children_with(self);
        }
    }

    fn visit_var_decl(&mut self, node: &VarDecl) {
        for declarator in node.decls.iter().filter(|_| node.kind == VarDeclKind::Const) {
            let value = declarator.init.as_deref().and_then(literal);
            if let Some((name, text)) = declarator.name.as_ident().zip(value) {
                self.constants.insert(name.to_id(), text.to_owned());
            }
        }
        node.visit_children_with(self);
    }

    fn visit_if_stmt(&mut self, node: &IfStmt) {
        self.deferred(node);
    }

    fn visit_switch_case(&mut self, node: &SwitchCase) {
        self.deferred(node);
    }

    fn visit_catch_clause(&mut self, node: &CatchClause) {
        self.deferred(node);
    }

    fn visit_function(&mut self, node: &Function) {
        self.deferred(node);
    }

    fn visit_arrow_expr(&mut self, node: &ArrowExpr) {
        self.deferred(node);
    }

    fn visit_constructor(&mut self, node: &Constructor) {
        self.deferred(node);
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        if field.is_static { field.visit_children_with(self) } else { self.deferred(field) }
    }
}
