//! Rewrites the uses of a module's bindings: an import is read from its module each time, a
//! write to an export is published, and a write to a constant throws.

use swc_core::{
    common::{DUMMY_SP, Span, util::take::Take},
    ecma::{
        ast::{
            BinExpr, BlockStmt, CallExpr, Callee, Class, Decl, Expr, ForHead, ForInStmt, ForOfStmt,
            ForStmt, Function, Id, Ident, KeyValueProp, MetaPropKind, OptCall, Prop, Stmt,
            TaggedTpl, VarDecl, VarDeclKind, VarDeclOrExpr,
        },
        utils::find_pat_ids,
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use super::linkage::Linkage;
use crate::{
    build::{Scopes, declarator, helper, sequence, sequence_of, statement, string},
    survey::{Survey, written_by},
};

const DYNAMIC_IMPORT: &str =
    "Promise.resolve(`${$0}`).then(function (_specifier) { return $1(require(_specifier)); })";

pub(crate) fn dynamic_import(specifier: Expr, span: Span, scopes: Scopes) -> Expr {
    let mut call = scopes.expr(DYNAMIC_IMPORT, &[specifier, helper("_interop_require_wildcard")]);
    call.set_span(span);
    call
}

pub(super) struct Bindings<'a> {
    linkage: &'a Linkage,
    survey: &'a Survey,
    scopes: Scopes,
    this_is_undefined: bool,
    statement_depth: usize,
    /// Whether `import()` and `import.meta` are left for a later pass.
    pub keeps_import_expressions: bool,
    /// The variable that stands for `import.meta`, once something uses it.
    pub import_meta: Option<Ident>,
}

impl<'a> Bindings<'a> {
    pub(super) fn new(
        linkage: &'a Linkage,
        survey: &'a Survey,
        scopes: Scopes,
        this_is_undefined: bool,
    ) -> Self {
        Self {
            linkage,
            survey,
            scopes,
            this_is_undefined,
            statement_depth: 0,
            keeps_import_expressions: false,
            import_meta: None,
        }
    }

    fn read(&self, name: &Ident) -> Option<Expr> {
        Some(self.linkage.imports.get(&name.to_id())?.read(name.span))
    }

    /// An imported function is called without a receiver.
    fn callee(&mut self, callee: &mut Expr) {
        match callee.as_ident().and_then(|name| self.read(name)) {
            Some(import) => *callee = sequence(0.into(), import),
            None => callee.visit_mut_with(self),
        }
    }

    /// The throw, if one of the variables cannot be written to.
    fn refusal(&self, written: &[Id]) -> Option<Expr> {
        let (name, _) = written.iter().find(|id| {
            self.survey.constants.contains(*id) || self.linkage.imports.contains_key(*id)
        })?;
        Some(self.scopes.expr("$0($1)", &[helper("_read_only_error"), string(name)]))
    }

    fn publication(&self, written: &[Id]) -> Option<Expr> {
        sequence_of(written.iter().filter_map(|id| self.linkage.publish(id, self.scopes)))
    }

    fn write(&mut self, expr: &mut Expr) {
        let written = written_by(expr);
        expr.visit_mut_children_with(self);
        if let Some(refusal) = self.refusal(&written) {
            *expr = match expr.take() {
                Expr::Assign(assign) => {
                    let failure = sequence(*assign.right, refusal);
                    match (assign.op.to_update(), assign.left.as_ident()) {
                        (Some(op), Some(name)) if op.may_short_circuit() => {
                            let left = self.read(name).unwrap_or_else(|| name.id.clone().into());
                            let (left, right) = (left.into(), failure.into());
                            BinExpr { span: assign.span, op, left, right }.into()
                        }
                        _ => failure,
                    }
                }
                _ => refusal,
            };
        } else if let Some(publication) = self.publication(&written) {
            *expr = self.scopes.expr("[$0, $1][0]", &[expr.take(), publication]);
        }
    }

    fn loop_head(&self, head: &ForHead, body: &mut Stmt) {
        let effect = match head {
            ForHead::Pat(pattern) => {
                let written = find_pat_ids(pattern);
                self.refusal(&written).or_else(|| self.publication(&written))
            }
            ForHead::VarDecl(decl) => self.publication(&find_pat_ids(&decl.decls)),
            ForHead::UsingDecl(_) => None,
        };
        if let Some(effect) = effect {
            let stmts = vec![statement(effect), body.take()];
            *body = BlockStmt { stmts, ..BlockStmt::default() }.into();
        }
    }

    /// A `var` in a block may declare an export too.
    fn nested_var(&self, decl: &mut VarDecl) {
        if decl.kind == VarDeclKind::Var
            && let Some(publication) = self.publication(&find_pat_ids(&decl.decls))
        {
            let unused = Ident::new_private("_published".into(), DUMMY_SP);
            decl.decls.push(declarator(unused, publication));
        }
    }

    fn with_own_this(&mut self, node: &mut impl VisitMutWith<Self>) {
        let outer = std::mem::take(&mut self.this_is_undefined);
        node.visit_mut_children_with(self);
        self.this_is_undefined = outer;
    }
}

impl VisitMut for Bindings<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(name) => {
                if let Some(import) = self.read(name) {
                    *expr = import;
                }
            }
            Expr::This(this) if self.this_is_undefined => *expr = *Expr::undefined(this.span),
            Expr::MetaProp(_) | Expr::Call(CallExpr { callee: Callee::Import(_), .. })
                if self.keeps_import_expressions =>
            {
                expr.visit_mut_children_with(self);
            }
            Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta => {
                let variable = || Ident::new_private("_importMeta".into(), DUMMY_SP);
                *expr = self.import_meta.get_or_insert_with(variable).clone().into();
            }
            Expr::Call(CallExpr { callee: Callee::Import(_), args, span, .. })
                if !args.is_empty() =>
            {
                args.visit_mut_with(self);
                *expr = dynamic_import(*args.swap_remove(0).expr, *span, self.scopes);
            }
            Expr::Assign(_) | Expr::Update(_) => self.write(expr),
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_callee(&mut self, callee: &mut Callee) {
        if let Callee::Expr(callee) = callee {
            self.callee(callee);
        }
    }

    fn visit_mut_opt_call(&mut self, call: &mut OptCall) {
        self.callee(&mut call.callee);
        call.args.visit_mut_with(self);
    }

    fn visit_mut_tagged_tpl(&mut self, template: &mut TaggedTpl) {
        self.callee(&mut template.tag);
        template.tpl.visit_mut_with(self);
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        if let Prop::Shorthand(name) = prop
            && let Some(import) = self.read(name)
        {
            *prop = KeyValueProp { key: name.clone().into(), value: import.into() }.into();
        } else {
            prop.visit_mut_children_with(self);
        }
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        self.statement_depth += 1;
        stmt.visit_mut_children_with(self);
        self.statement_depth -= 1;
        if !self.linkage.has_exports && self.survey.assigned.is_empty() {
            return;
        }
        match stmt {
            Stmt::Decl(Decl::Var(decl)) if self.statement_depth > 0 => self.nested_var(decl),
            Stmt::For(ForStmt { init: Some(VarDeclOrExpr::VarDecl(decl)), .. }) => {
                self.nested_var(decl);
            }
            Stmt::ForIn(ForInStmt { left, body, .. })
            | Stmt::ForOf(ForOfStmt { left, body, .. }) => {
                self.loop_head(left, body);
            }
            _ => {}
        }
    }

    fn visit_mut_function(&mut self, function: &mut Function) {
        self.with_own_this(function);
    }

    fn visit_mut_class(&mut self, class: &mut Class) {
        class.super_class.visit_mut_with(self);
        self.with_own_this(&mut class.body);
    }
}
