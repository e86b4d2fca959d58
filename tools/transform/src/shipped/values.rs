//! Evaluates the expressions that Babel can, as far as they choose a branch or name a module.

use std::collections::HashMap;

use swc_core::{
    common::DUMMY_SP,
    ecma::ast::{BinaryOp, Expr, Id, Lit, UnaryOp},
};

use crate::{
    build::{Scopes, string},
    test_api::{literal, method_call},
};

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
}

impl Value {
    pub(super) fn is_truthy(&self) -> bool {
        match self {
            Self::Undefined | Self::Null => false,
            Self::Bool(value) => *value,
            Self::Number(value) => value.abs() > 0.0,
            Self::Text(text) => !text.is_empty(),
        }
    }

    pub(super) fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    /// The values that a request takes.
    pub(super) fn into_argument(self) -> Option<Expr> {
        match self {
            Self::Undefined => Some(*Expr::undefined(DUMMY_SP)),
            Self::Bool(value) => Some(value.into()),
            Self::Text(text) => Some(string(&text)),
            Self::Null | Self::Number(_) => None,
        }
    }

    fn type_name(&self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Null => "object",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::Text(_) => "string",
        }
    }

    fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Bool(value) => Some(value.to_string()),
            // Rust writes other numbers differently.
            Self::Number(value) if (0.0..1e21).contains(&value) && value.fract() == 0.0 => {
                Some(value.abs().to_string())
            }
            _ => None,
        }
    }
}

/// `count++, value`, as either tool of coverage writes it.
pub(super) fn counter_and_value(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let [counter, value] = &*expr.as_seq()?.exprs else { return None };
    let list = &counter.as_update()?.arg.as_member()?.obj;
    let is_counter = match list.as_call() {
        Some(getter) => getter.callee.as_expr()?.as_ident()?.sym.starts_with("cov_"),
        None => list.as_ident()?.span.is_dummy(),
    };
    is_counter.then_some((counter, value))
}

pub(super) fn uncounted(expr: &Expr) -> &Expr {
    counter_and_value(expr).map_or(expr, |(_, value)| uncounted(value))
}

/// The expression's own branches must have been folded.
pub(super) fn evaluate(expr: &Expr, known: &HashMap<Id, Value>, scopes: Scopes) -> Option<Value> {
    let of = |expr: &Expr| evaluate(expr, known, scopes);
    Some(match uncounted(expr) {
        Expr::Lit(Lit::Str(text)) => Value::Text(text.value.as_str()?.into()),
        Expr::Lit(Lit::Bool(it)) => Value::Bool(it.value),
        Expr::Lit(Lit::Num(it)) => Value::Number(it.value),
        Expr::Lit(Lit::Null(_)) => Value::Null,
        Expr::Ident(name) if name.sym == "undefined" && scopes.is_global(name) => Value::Undefined,
        Expr::Ident(name) => known.get(&name.to_id())?.clone(),
        Expr::Tpl(template) => {
            let mut text = String::new();
            for (index, part) in template.quasis.iter().enumerate() {
                text += part.cooked.as_ref()?.as_str()?;
                if let Some(value) = template.exprs.get(index) {
                    text += &of(value)?.text()?;
                }
            }
            Value::Text(text)
        }
        // A template, as older compilers lower it.
        Expr::Call(call) => {
            let (start, "concat") = method_call(call)? else { return None };
            let rest = call.args.iter().map(|it| of(&it.expr).filter(|_| it.spread.is_none()));
            let rest: Option<String> = rest.map(|value| value?.text()).collect();
            Value::Text(literal(start)?.to_owned() + &rest?)
        }
        Expr::Unary(unary) => match (unary.op, of(&unary.arg)?) {
            (UnaryOp::Void, _) => Value::Undefined,
            (UnaryOp::Bang, value) => Value::Bool(!value.is_truthy()),
            (UnaryOp::TypeOf, value) => Value::Text(value.type_name().into()),
            (UnaryOp::Minus, Value::Number(value)) => Value::Number(-value),
            _ => return None,
        },
        Expr::Bin(binary) if !binary.op.may_short_circuit() => {
            operate(binary.op, of(&binary.left)?, of(&binary.right)?)?
        }
        Expr::Seq(steps) => steps.exprs.iter().try_fold(Value::Undefined, |_, step| of(step))?,
        _ => return None,
    })
}

fn operate(op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    use Value::{Bool, Number, Text};
    let is_loosely_equal = match (&left, &right) {
        (a, b) if a.is_nullish() || b.is_nullish() => Some(a.is_nullish() && b.is_nullish()),
        (a, b) => (a.type_name() == b.type_name()).then_some(a == b),
    };
    Some(match (op, left, right) {
        (BinaryOp::EqEqEq, a, b) => Bool(a == b),
        (BinaryOp::NotEqEq, a, b) => Bool(a != b),
        (BinaryOp::EqEq, ..) => Bool(is_loosely_equal?),
        (BinaryOp::NotEq, ..) => Bool(!is_loosely_equal?),
        (BinaryOp::Add, Text(a), b) => Text(a + &b.text()?),
        (BinaryOp::Add, a, Text(b)) => Text(a.text()? + &b),
        (BinaryOp::Add, Number(a), Number(b)) => Number(a + b),
        (BinaryOp::Lt, Number(a), Number(b)) | (BinaryOp::Gt, Number(b), Number(a)) => Bool(a < b),
        (BinaryOp::LtEq, Number(a), Number(b)) | (BinaryOp::GtEq, Number(b), Number(a)) => {
            Bool(a <= b)
        }
        _ => return None,
    })
}
