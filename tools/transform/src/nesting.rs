//! Refuses a deep tree straight after parsing: some later passes slow down with the depth.

use swc_core::{
    common::{Span, Spanned},
    ecma::{
        ast::{
            BinaryOp, Expr, ExprOrSpread, JSXElement, JSXFragment, JSXMemberExpr, Lit, Pat,
            Program, Stmt, TsModuleBlock, TsNamespaceDecl, TsQualifiedName, TsType,
        },
        visit::{Visit, VisitWith},
    },
};

use crate::{
    TransformError,
    limits::{MAX_NESTING, MAX_SUM_OPERANDS, too_deep},
    regex,
    source::Source,
    test_api::literal,
};

pub(crate) fn check_nesting(program: &Program, source: &Source) -> Result<(), TransformError> {
    let mut nesting = Nesting::default();
    program.visit_with(&mut nesting);
    nesting.excess.map_or(Ok(()), |span| Err(source.error(span, too_deep())))
}

#[derive(Default)]
struct Nesting {
    depth: usize,
    operands: usize,
    excess: Option<Span>,
}

impl Nesting {
    fn descend(&mut self, node: &(impl VisitWith<Self> + Spanned)) {
        if self.depth == MAX_NESTING {
            self.excess.get_or_insert_with(|| node.span());
            return;
        }
        self.depth += 1;
        node.visit_children_with(self);
        self.depth -= 1;
    }
}

/// The depth of the regular expression that `expr` makes, which swc may parse in order to lower it.
fn regex_depth(expr: &Expr) -> Option<usize> {
    let (callee, arguments): (&Expr, &[ExprOrSpread]) = match expr {
        Expr::Lit(Lit::Regex(it)) => return Some(regex::depth(&it.exp, it.flags.contains('v'))),
        Expr::Call(call) => (call.callee.as_expr()?, &call.args),
        Expr::New(new) => (&new.callee, new.args.as_ref()?),
        _ => return None,
    };
    let pattern = literal(&arguments.first().filter(|_| callee.is_ident_ref_to("RegExp"))?.expr)?;
    let flags = arguments.get(1).and_then(|flags| literal(&flags.expr));
    Some(regex::depth(pattern, flags.is_some_and(|flags| flags.contains('v'))))
}

impl Visit for Nesting {
    fn visit_expr(&mut self, expr: &Expr) {
        if regex_depth(expr).is_some_and(|depth| depth > MAX_NESTING) {
            self.excess.get_or_insert_with(|| expr.span());
        }
        match expr.as_bin().filter(|sum| matches!(sum.op, BinaryOp::Add | BinaryOp::Sub)) {
            Some(sum) if self.operands < MAX_SUM_OPERANDS => {
                self.operands += 1;
                self.visit_expr(&sum.left);
                self.operands -= 1;
                self.descend(&sum.right);
            }
            Some(sum) => self.excess = self.excess.or(Some(sum.span)),
            None => self.descend(expr),
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        self.descend(stmt);
    }

    fn visit_pat(&mut self, pattern: &Pat) {
        self.descend(pattern);
    }

    fn visit_ts_type(&mut self, node: &TsType) {
        self.descend(node);
    }

    fn visit_ts_module_block(&mut self, block: &TsModuleBlock) {
        self.descend(block);
    }

    fn visit_ts_namespace_decl(&mut self, namespace: &TsNamespaceDecl) {
        self.descend(namespace);
    }

    fn visit_ts_qualified_name(&mut self, name: &TsQualifiedName) {
        self.descend(name);
    }

    fn visit_jsx_member_expr(&mut self, name: &JSXMemberExpr) {
        self.descend(name);
    }

    fn visit_jsx_element(&mut self, element: &JSXElement) {
        self.descend(element);
    }

    fn visit_jsx_fragment(&mut self, fragment: &JSXFragment) {
        self.descend(fragment);
    }
}
