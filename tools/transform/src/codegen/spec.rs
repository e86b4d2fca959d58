//! Reads a component and its commands from the two calls that declare them.

use swc_core::ecma::ast::{CallExpr, Expr, Lit, TsEntityName, TsFnParam, TsType};

use super::{
    events::{Event, event_of},
    props::{Attribute, attribute_of},
    types::{Member, NEW_NAMES, Shape, Types, is_plain_word, is_scalar, plain_name, shape_of},
};

const VIEW_PROPS: &str = "ViewProps";

pub(crate) struct Spec {
    pub(super) release: u32,
    pub(super) name: String,
    pub(super) props: Vec<(String, Attribute)>,
    pub(super) events: Vec<Event>,
    /// Each with the number of its arguments after the view.
    pub(super) commands: Vec<(String, usize)>,
}

impl Spec {
    pub(super) fn read(
        types: &Types,
        component: &CallExpr,
        commands: Option<&CallExpr>,
    ) -> Option<Self> {
        let mut name = word(&component.args.first()?.expr)?;
        for (option, value) in options(component, 1)? {
            match option {
                "paperComponentName" => name = word(value)?,
                "interfaceOnly" | "excludedPlatforms" if is_constant(value) => {}
                _ => return None,
            }
        }
        let Shape { mut bases, members } = types.named_shape(type_argument(component)?)?;
        let view_props = bases.iter().position(|base| *base == VIEW_PROPS);
        bases.remove(view_props.filter(|_| !types.declares(VIEW_PROPS))?);
        // An event in a base counts as a prop here, and is refused as one.
        let events: Vec<_> = members.iter().filter_map(|&it| event_of(types, it)).collect();
        let mut props = Vec::new();
        for prop in types.all_members(Shape { bases, members }, 0)? {
            if events.iter().all(|event| event.prop != prop.name) {
                props.push((prop.name.into(), attribute_of(types, prop, 0)?));
            }
        }
        let commands = commands.map_or(Some(Vec::new()), |call| commands_of(types, call))?;
        Some(Self { release: types.release, name: name.into(), props, events, commands })
    }
}

fn commands_of(types: &Types, call: &CallExpr) -> Option<Vec<(String, usize)>> {
    let members = shape_of(&types.interface(type_argument(call)?)?.body.body)?.members;
    let [("supportedCommands", Expr::Array(listed))] = options(call, 0)?[..] else { return None };
    let listed = listed.elems.iter().map(|it| word(&it.as_ref()?.expr));
    let mut listed = listed.collect::<Option<Vec<_>>>()?;
    let mut declared: Vec<_> = members.iter().map(|it| it.name).collect();
    listed.sort_unstable();
    declared.sort_unstable();
    if listed != declared || listed.is_empty() || call.args.len() > 1 {
        return None;
    }
    members.iter().map(|it| Some((it.name.into(), arguments_of(types, it)?))).collect()
}

fn arguments_of(types: &Types, command: &Member) -> Option<usize> {
    let function = command.ty.as_ts_fn_or_constructor_type()?.as_ts_fn_type()?;
    let (view, others) = function.params.split_first()?;
    let TsEntityName::TsQualifiedName(reference) = &typed(view)?.1.as_ts_type_ref()?.type_name
    else {
        return None;
    };
    let has_component_ref = !types.is_flow && types.release >= NEW_NAMES;
    let is_view = reference.left.as_ident()?.sym == "React"
        && (reference.right.sym == "ElementRef"
            || reference.right.sym == "ComponentRef" && has_component_ref);
    let is_list = |ty| {
        let element = types.inside(ty, "ReadonlyArray").filter(|_| types.is_flow);
        element.is_some_and(|it| is_scalar(types, it) || plain_name(it).is_some())
    };
    // The plugin's function calls the view `ref`.
    let is_valid =
        |(name, ty)| is_plain_word(name) && name != "ref" && (is_scalar(types, ty) || is_list(ty));
    (is_view && others.iter().all(|it| typed(it).is_some_and(is_valid))).then_some(others.len())
}

fn typed(parameter: &TsFnParam) -> Option<(&str, &TsType)> {
    let parameter = parameter.as_ident()?;
    Some((&parameter.sym, &parameter.type_ann.as_ref()?.type_ann))
}

fn type_argument(call: &CallExpr) -> Option<&str> {
    plain_name(call.type_args.as_ref()?.params.first()?)
}

/// The properties of the object literal that is the call's argument number `place`, if any.
fn options(call: &CallExpr, place: usize) -> Option<Vec<(&str, &Expr)>> {
    let Some(argument) = call.args.get(place) else { return Some(Vec::new()) };
    let entries = argument.expr.as_object()?.props.iter().map(|property| {
        let property = property.as_prop()?.as_key_value()?;
        Some((property.key.as_ident()?.sym.as_str(), &*property.value))
    });
    entries.collect()
}

fn word(expr: &Expr) -> Option<&str> {
    let Lit::Str(text) = expr.as_lit()? else { return None };
    text.value.as_str().filter(|it| is_plain_word(it))
}

fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Array(array) => {
            array.elems.iter().all(|it| it.as_ref().is_some_and(|it| it.expr.is_lit()))
        }
        other => other.is_lit(),
    }
}
