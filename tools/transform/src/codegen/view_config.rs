//! Puts a view config in the place of the default export, as each release of the plugin does.

use std::collections::BTreeMap;

use swc_core::{
    common::{Span, Spanned},
    ecma::{
        ast::{
            ExportDecl, ExportDefaultExpr, Expr, Ident, ModuleDecl, ModuleItem, Program,
            VarDeclKind,
        },
        utils::private_ident,
    },
};

use super::{COMMANDS, events::Event, first_variable, props::Attribute, spec::Spec};
use crate::build::{Scopes, declare};

/// From this release on, a colour is described by React Native's own constant.
const COLOR_ATTRIBUTE: u32 = 85;
/// From this one on, all that is needed comes from two entry points, before anything else runs.
const ENTRY_POINTS: u32 = 89;

const LIBRARIES: &str = "react-native/Libraries";
const INTERNALS: &str = "react-native/unstable-internals-do-not-use";
const REGISTRY: &str = "NativeComponentRegistry";
const IGNORED: &str = "ConditionallyIgnoredEventHandlers";
const DISPATCH: &str = "dispatchCommand";

struct Writer {
    release: u32,
    scopes: Scopes,
    /// The variables that stand for `$0`, `$1` and so on.
    variables: Vec<Expr>,
    /// By the order in which they are loaded.
    imports: BTreeMap<(bool, &'static str), ModuleItem>,
}

impl Writer {
    /// Gives what stands for `name` in a template.
    fn import(&mut self, name: &'static str) -> String {
        let is_public = name == REGISTRY || name == "Image";
        let value = match name {
            _ if self.release >= ENTRY_POINTS => {
                let entry = if is_public { "react-native" } else { INTERNALS };
                format!("require('{entry}').{name}")
            }
            REGISTRY => format!("require('{LIBRARIES}/NativeComponent/{REGISTRY}')"),
            IGNORED => format!("require('{LIBRARIES}/NativeComponent/ViewConfigIgnore').{name}"),
            _ => format!("require('{LIBRARIES}/ReactNative/RendererProxy').{name}"),
        };
        let (scopes, order) = (self.scopes, (!is_public, name));
        let import = self.imports.entry(order).or_insert_with(|| {
            declare(VarDeclKind::Const, private_ident!(name), scopes.expr(&value, &[])).into()
        });
        self.variables.push(variable_of(import).into());
        format!("${}", self.variables.len() - 1)
    }

    fn attribute(&mut self, attribute: Attribute) -> String {
        let has_entry_points = self.release >= ENTRY_POINTS;
        let (key, name, folder) = match attribute {
            Attribute::Plain => return "true".into(),
            Attribute::Color if has_entry_points => return self.import("colorAttribute"),
            Attribute::Color if self.release >= COLOR_ATTRIBUTE => {
                let module = format!("{LIBRARIES}/Components/View/ReactNativeStyleAttributes");
                return format!("require('{module}').colorAttribute");
            }
            Attribute::Color => {
                let module = format!("{LIBRARIES}/StyleSheet/processColor");
                return format!("{{process: require('{module}').default}}");
            }
            Attribute::Image if has_entry_points => {
                return format!("{{process: {}.resolveAssetSource}}", self.import("Image"));
            }
            Attribute::Image => ("process", "resolveAssetSource", "Image"),
            Attribute::Colors => ("process", "processColorArray", "StyleSheet"),
            Attribute::Insets => ("diff", "insetsDiffer", "Utilities/differ"),
            Attribute::Point => ("diff", "pointsDiffer", "Utilities/differ"),
        };
        if has_entry_points {
            return format!("{{{key}: {}}}", self.import(name));
        }
        let default_of = "function (_it) { return 'default' in _it ? _it.default : _it; }";
        format!("{{{key}: ({default_of})(require('{LIBRARIES}/{folder}/{name}'))}}")
    }

    fn view_config(&mut self, spec: &Spec) -> String {
        let props = spec.props.iter().map(|(name, it)| format!("{name}: {}", self.attribute(*it)));
        let mut attributes = object(props);
        if !spec.events.is_empty() {
            let handlers = object(spec.events.iter().map(|it| format!("{}: true", it.prop)));
            attributes =
                format!("Object.assign({attributes}, {}({handlers}))", self.import(IGNORED));
        }
        let mut config = vec![format!("uiViewClassName: '{}'", spec.name)];
        for (key, bubbles) in [("bubblingEventTypes", true), ("directEventTypes", false)] {
            let events: Vec<_> = spec.events.iter().filter(|it| it.bubbles == bubbles).collect();
            if !events.is_empty() {
                config.push(format!("{key}: {}", object(events.into_iter().map(registration))));
            }
        }
        config.push(format!("validAttributes: {attributes}"));
        object(config.into_iter())
    }

    fn command(&mut self, name: &str, count: usize) -> String {
        let arguments = (0..count).map(|it| format!("_argument{it},")).collect::<Vec<_>>().concat();
        let dispatch = self.import(DISPATCH);
        format!("{name}(_view, {arguments}) {{ {dispatch}(_view, '{name}', [{arguments}]); }}")
    }

    fn expr(&self, template: &str, span: Span) -> Expr {
        let mut expr = self.scopes.expr(template, &self.variables);
        expr.set_span(span);
        expr
    }

    fn export(&self, name: Ident, template: &str, span: Span) -> ModuleItem {
        let decl = declare(VarDeclKind::Const, name, self.expr(template, span)).expect_decl();
        ExportDecl { span, decl }.into()
    }
}

fn object(properties: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", properties.collect::<Vec<_>>().join(", "))
}

fn registration(Event { prop, top_name, bubbles }: &Event) -> String {
    if *bubbles {
        let phases = format!("{{captured: '{prop}Capture', bubbled: '{prop}'}}");
        format!("{top_name}: {{phasedRegistrationNames: {phases}}}")
    } else {
        format!("{top_name}: {{registrationName: '{prop}'}}")
    }
}

fn variable_of(item: &ModuleItem) -> Ident {
    let decl = match item {
        ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => Some(&export.decl),
        other => other.as_stmt().and_then(|it| it.as_decl()),
    };
    let variable = decl.and_then(|it| it.as_var()?.decls.first()?.name.as_ident());
    variable.expect("it declares one variable").id.clone()
}

/// The types are gone by now. The imports that only the replaced calls used stay, as in Babel.
pub(crate) fn make_view_config(program: &mut Program, spec: &Spec, scopes: Scopes) {
    let Program::Module(module) = program else { return };
    let exports_commands = |item: &ModuleItem| {
        let export = item.as_module_decl().and_then(ModuleDecl::as_export_decl);
        export.and_then(|it| first_variable(&it.decl)).is_some_and(|(name, _)| name == COMMANDS)
    };
    let commands = module.body.iter().position(exports_commands).map(|at| module.body.remove(at));
    let is_default =
        |item: &ModuleItem| item.as_module_decl().is_some_and(ModuleDecl::is_export_default_expr);
    let place = module.body.iter().position(is_default).expect("the spec was read from it");
    let span = module.body[place].span();

    let (variables, imports) = Default::default();
    let mut writer = Writer { release: spec.release, scopes, variables, imports };
    let config = private_ident!("__INTERNAL_VIEW_CONFIG");
    writer.variables.push(config.clone().into());
    let (registry, view_config) = (writer.import(REGISTRY), writer.view_config(spec));
    let component = format!("{registry}.get('{}', function () {{ return $0; }})", spec.name);
    let mut items = vec![
        writer.export(config, &view_config, span),
        ExportDefaultExpr { span, expr: writer.expr(&component, span).into() }.into(),
    ];
    if let Some(commands) = commands {
        let methods = object(spec.commands.iter().map(|(name, it)| writer.command(name, *it)));
        items.push(writer.export(variable_of(&commands), &methods, span));
    }
    module.body.splice(place..=place, writer.imports.into_values().chain(items));
}
