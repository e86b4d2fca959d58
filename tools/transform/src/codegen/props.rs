//! What a view config says of each prop.

use swc_core::ecma::ast::{TsKeywordTypeKind, TsLit, TsType, TsTypeOperatorOp};

use super::types::{Member, Types, deeper, is_keyword, is_scalar, is_union_of, literal};

/// How React Native prepares or compares a prop's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attribute {
    Plain,
    Color,
    Colors,
    Image,
    Insets,
    Point,
}

pub(super) fn attribute_of(types: &Types, prop: Member, depth: usize) -> Option<Attribute> {
    let Some(("WithDefault", [ty, default])) = types.imported(prop.ty) else {
        return of_value(types, types.without_null(prop.ty), false, depth);
    };
    let is_literal =
        matches!(literal(default), Some(TsLit::Str(_) | TsLit::Number(_) | TsLit::Bool(_)));
    let is_null = is_keyword(default, TsKeywordTypeKind::TsNullKeyword);
    of_value(types, ty, is_literal, depth).filter(|_| prop.is_optional && (is_literal || is_null))
}

/// An enum needs a default.
fn of_value(types: &Types, ty: &TsType, has_default: bool, depth: usize) -> Option<Attribute> {
    let ty = types.resolved(ty);
    if let Some(element) = element_of(types, ty) {
        // Flow's reader does not follow an alias to an enum here.
        let is_enum = has_default && is_union_of(element, TsLit::is_str);
        let element = types.resolved(element);
        return match of_single(types, element, depth) {
            Some(Attribute::Color) => Some(Attribute::Colors),
            found => (found.is_some() || is_enum).then_some(Attribute::Plain),
        };
    }
    if is_union_of(ty, TsLit::is_str) || is_union_of(ty, TsLit::is_number) {
        return has_default.then_some(Attribute::Plain);
    }
    match types.imported(ty) {
        Some(("ColorArrayValue", [])) => Some(Attribute::Colors),
        _ => of_single(types, ty, depth),
    }
}

/// What an array may hold, too.
fn of_single(types: &Types, ty: &TsType, depth: usize) -> Option<Attribute> {
    match types.imported(ty) {
        Some(("ColorValue" | "ProcessedColorValue", [])) => Some(Attribute::Color),
        Some(("ImageSource", [])) => Some(Attribute::Image),
        Some(("EdgeInsetsValue", [])) => Some(Attribute::Insets),
        Some(("PointValue", [])) => Some(Attribute::Point),
        Some(("DimensionValue" | "Stringish", []) | ("UnsafeMixed", _)) => Some(Attribute::Plain),
        _ if is_scalar(types, ty) => Some(Attribute::Plain),
        _ => {
            for member in types.all_members(types.shape(ty)?, depth)? {
                attribute_of(types, member, deeper(depth)?)?;
            }
            Some(Attribute::Plain)
        }
    }
}

fn element_of<'a>(types: &Types<'a>, ty: &'a TsType) -> Option<&'a TsType> {
    match ty {
        _ if types.is_flow => types.inside(ty, "ReadonlyArray"),
        TsType::TsArrayType(array) => Some(&array.elem_type),
        TsType::TsTypeOperator(it) if it.op == TsTypeOperatorOp::ReadOnly => {
            Some(&it.type_ann.as_ts_array_type()?.elem_type)
        }
        _ => types.inside(ty, "ReadonlyArray").or_else(|| types.inside(ty, "Array")),
    }
}
