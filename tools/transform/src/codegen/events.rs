//! The events among a component's props.

use swc_core::ecma::ast::{TsKeywordTypeKind, TsLit, TsType};

use super::types::{
    Member, Shape, Types, is_keyword, is_plain_word, is_scalar, is_union_of, literal, shape_of,
};

pub(super) struct Event {
    pub prop: String,
    /// What the native side calls it.
    pub top_name: String,
    pub bubbles: bool,
}

/// `None` is also a prop that is no event.
pub(super) fn event_of(types: &Types, prop: Member) -> Option<Event> {
    let (handler, arguments) = types.imported(types.without_null(prop.ty))?;
    let bubbles = match handler {
        "BubblingEventHandler" => true,
        "DirectEventHandler" => false,
        _ => return None,
    };
    let (payload, name) = match arguments {
        [payload] => (payload, prop.name),
        [payload, old_name] => (payload, literal(old_name)?.as_str()?.value.as_str()?),
        _ => return None,
    };
    let is_valid = is_keyword(payload, TsKeywordTypeKind::TsNullKeyword)
        || types.shape(payload).is_some_and(|shape| has_valid_fields(types, &shape));
    (is_valid && is_plain_word(name)).then(|| Event {
        prop: prop.name.into(),
        top_name: top_name(name),
        bubbles,
    })
}

fn top_name(name: &str) -> String {
    match name.strip_prefix("on") {
        Some(rest) => format!("top{rest}"),
        None if name.starts_with("top") => name.into(),
        None => format!("top{}{}", name[..1].to_uppercase(), &name[1..]),
    }
}

/// The plugin follows no alias in a payload.
fn has_valid_fields(types: &Types, shape: &Shape) -> bool {
    let is_valid = |field: &Member| {
        let ty = types.without_null(field.ty);
        let ty = types.inside(ty, "Readonly").unwrap_or(ty);
        let element = match ty {
            TsType::TsArrayType(array) => Some(&*array.elem_type),
            _ => types.inside(ty, "ReadonlyArray").filter(|_| types.is_flow),
        };
        is_valid_element(types, element.unwrap_or(ty))
            || is_union_of(ty, TsLit::is_str)
            || matches!(types.imported(ty), Some(("UnsafeMixed", _)))
    };
    shape.bases.is_empty() && shape.members.iter().all(is_valid)
}

fn is_valid_element(types: &Types, ty: &TsType) -> bool {
    let object = ty.as_ts_type_lit().and_then(|it| shape_of(&it.members));
    is_scalar(types, ty) || object.is_some_and(|shape| has_valid_fields(types, &shape))
}
