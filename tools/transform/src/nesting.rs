//! Refuses a deep tree straight after parsing: some later passes slow down with the depth.

use swc_core::{
    common::{Span, Spanned},
    ecma::{
        ast::{BinaryOp, Expr, JSXElement, JSXFragment, Pat, Program, Stmt, TsType},
        visit::{Visit, VisitWith},
    },
};

use crate::{
    TransformError,
    limits::{MAX_NESTING, MAX_SUM_OPERANDS, too_deep},
    source::Source,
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

impl Visit for Nesting {
    fn visit_expr(&mut self, expr: &Expr) {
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

    fn visit_jsx_element(&mut self, element: &JSXElement) {
        self.descend(element);
    }

    fn visit_jsx_fragment(&mut self, fragment: &JSXFragment) {
        self.descend(fragment);
    }
}
