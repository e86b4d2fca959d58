//! Which functions are worklets: those that say so, and those that are handed to a known taker.

use argus_core::worklets::{Names, WorkletRules};
use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::{
    atoms::Atom,
    common::{Span, Spanned},
    ecma::{
        ast::{
            ArrowExpr, ArrowFunctionBody, CallExpr, ClassMember, Decl, DefaultDecl, Expr, FnDecl,
            Function, Id, JSXAttr, JSXAttrName, MemberExpr, MemberProp, ModuleDecl, ModuleItem,
            ObjectLit, Program, Prop, PropName, PropOrSpread, Stmt, VarDeclarator,
        },
        utils::{contains_this_expr, find_pat_ids},
        visit::{Visit, VisitWith, noop_visit_type},
    },
};

use super::{has_directive, is_directive, leave_to_babel};
use crate::{
    build::directive_count,
    parse::{Language, Parsed},
    survey::Survey,
};

const DIRECTIVE: &str = "worklet";

/// Gives their spans. The program must still be as it was written.
pub(crate) fn find_worklets(
    Parsed { program, language, .. }: &Parsed,
    rules: &WorkletRules,
    survey: &Survey,
) -> FxHashSet<Span> {
    let mut values = Values::default();
    program.visit_with(&mut values);
    let mut finder = Finder { rules, survey, values, found: FxHashSet::default() };
    finder.add_worklet_file(program);
    program.visit_with(&mut finder);
    if *language == Language::Flow && !finder.found.is_empty() {
        leave_to_babel(program.span(), "worklets in a file with Flow's types");
    }
    program.visit_with(&mut JsxInWorklets(&finder.found));
    finder.found
}

/// Whether the plugin can parse that again depends on the file's extension.
struct JsxInWorklets<'a>(&'a FxHashSet<Span>);

impl Visit for JsxInWorklets<'_> {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        if !expr.is_jsx_element() && !expr.is_jsx_fragment() {
            return expr.visit_children_with(self);
        }
        if self.0.iter().any(|worklet| worklet.contains(expr.span())) {
            leave_to_babel(expr.span(), "JSX in a worklet");
        }
        expr.visit_children_with(self);
    }
}

/// As much of an expression as can make a function a worklet.
#[derive(Clone)]
enum Value {
    Function { span: Span, is_async: bool },
    Object(Vec<Property>),
    Variable(Id),
    Other,
}

#[derive(Clone)]
enum Property {
    Method(Option<Atom>, Span),
    Pair(Option<Atom>, Value),
    SpreadOrAccessor(Span),
}

impl Value {
    fn of(expr: &Expr) -> Self {
        match expr {
            Expr::Arrow(it) => Self::Function { span: it.span, is_async: it.is_async },
            Expr::Fn(it) => Self::of_function(&it.function),
            Expr::Object(it) => Self::Object(it.props.iter().map(Property::of).collect()),
            Expr::Ident(it) => Self::Variable(it.to_id()),
            _ => Self::Other,
        }
    }

    fn of_function(function: &Function) -> Self {
        Self::Function { span: function.span, is_async: function.is_async }
    }
}

impl Property {
    fn of(property: &PropOrSpread) -> Self {
        let name = |key: &PropName| match key {
            PropName::Ident(it) => Some(it.sym.clone()),
            PropName::Str(it) => it.value.as_str().map(Atom::from),
            _ => None,
        };
        match property.as_prop().map(Box::as_ref) {
            Some(Prop::Method(it)) => Self::Method(name(&it.key), it.function.span),
            Some(Prop::KeyValue(it)) => Self::Pair(name(&it.key), Value::of(&it.value)),
            Some(Prop::Shorthand(it)) => {
                Self::Pair(Some(it.sym.clone()), Value::Variable(it.to_id()))
            }
            _ => Self::SpreadOrAccessor(property.span()),
        }
    }
}

/// What each variable is declared with. To the plugin, `const { a } = b` gives `a` the value `b`.
#[derive(Default)]
struct Values(FxHashMap<Id, Vec<Value>>);

impl Visit for Values {
    noop_visit_type!();

    fn visit_fn_decl(&mut self, it: &FnDecl) {
        if it.function.body.is_some() {
            self.0.entry(it.ident.to_id()).or_default().push(Value::of_function(&it.function));
        }
        it.visit_children_with(self);
    }

    fn visit_default_decl(&mut self, it: &DefaultDecl) {
        if let DefaultDecl::Fn(declared) = it
            && let Some(name) = &declared.ident
        {
            self.0.entry(name.to_id()).or_default().push(Value::of_function(&declared.function));
        }
        it.visit_children_with(self);
    }

    fn visit_var_declarator(&mut self, it: &VarDeclarator) {
        for id in find_pat_ids(&it.name) {
            self.0.entry(id).or_default().push(it.init.as_deref().map_or(Value::Other, Value::of));
        }
        it.visit_children_with(self);
    }
}

#[derive(Clone, Copy)]
struct Wanted {
    function: bool,
    object: bool,
}

const FUNCTION: Wanted = Wanted { function: true, object: false };
/// More variables than this, each set to the next, are a circle.
const LONGEST_CHAIN: usize = 32;

struct Finder<'a> {
    rules: &'a WorkletRules,
    survey: &'a Survey,
    values: Values,
    found: FxHashSet<Span>,
}

impl Finder<'_> {
    fn add(&mut self, value: Value, wanted: Wanted, place: Span) {
        match self.follow(value, place) {
            Value::Function { span, .. } if wanted.function => self.add_span(span),
            Value::Object(properties) if wanted.object => {
                for property in properties {
                    self.add_property(property, place);
                }
            }
            _ => {}
        }
    }

    fn add_span(&mut self, function: Span) {
        self.found.insert(function);
    }

    fn add_property(&mut self, property: Property, place: Span) {
        match property {
            Property::Method(_, span) => self.add_span(span),
            Property::Pair(_, Value::Variable(_)) if !self.rules.follows_property_values => {}
            Property::Pair(_, value) => self.add(value, FUNCTION, place),
            Property::SpreadOrAccessor(span) => {
                leave_to_babel(span, "a spread or an accessor among handlers");
            }
        }
    }

    fn follow(&self, mut value: Value, place: Span) -> Value {
        for _ in 0..LONGEST_CHAIN {
            let Value::Variable(id) = &value else { return value };
            let declared = self.values.0.get(id).map(Vec::as_slice).unwrap_or_default();
            // What the plugin finds there depends on what other plugins have made of it by then.
            if self.survey.assigned.contains(id)
                || matches!(declared, [_, _, ..] | [Value::Function { is_async: true, .. }])
            {
                break;
            }
            value = declared.first().cloned().unwrap_or(Value::Other);
        }
        leave_to_babel(place, "a worklet that is given by a variable which changes, or is async");
        Value::Other
    }

    fn add_config(&mut self, config: &ObjectLit, keys: Option<&Names>) {
        for property in config.props.iter().map(Property::of) {
            if let Property::Method(Some(key), _) | Property::Pair(Some(key), _) = &property
                && keys.is_none_or(|keys| keys.contains(key))
            {
                self.add_property(property, config.span);
            }
        }
    }

    /// With the directive at its top, all that a file declares there is a worklet.
    fn add_worklet_file(&mut self, program: &Program) {
        let items = match program {
            Program::Module(module) => &module.body,
            Program::Script(script) if has_directive(&script.body, DIRECTIVE) => {
                return leave_to_babel(script.span, "a file of worklets that is no ES module");
            }
            Program::Script(_) => return,
        };
        let first = || items.iter().map_while(ModuleItem::as_stmt);
        if !first().take(directive_count(first())).any(|it| is_directive(it, DIRECTIVE)) {
            return;
        }
        for item in items {
            match item {
                ModuleItem::Stmt(Stmt::Decl(it)) => self.add_declared(it),
                ModuleItem::Stmt(Stmt::Expr(it)) if it.expr.is_assign() => {
                    leave_to_babel(it.span, "an assignment at the top of a file of worklets");
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(it)) => self.add_declared(&it.decl),
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(it)) => {
                    self.add_written(&it.expr);
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(it)) => match &it.decl {
                    DefaultDecl::Fn(it) => self.add_span(it.function.span),
                    DefaultDecl::Class(it) => leave_to_babel(it.class.span, "a worklet class"),
                    DefaultDecl::TsInterfaceDecl(_) => {}
                },
                _ => {}
            }
        }
    }

    fn add_declared(&mut self, declaration: &Decl) {
        match declaration {
            Decl::Fn(it) => self.add_span(it.function.span),
            Decl::Var(it) => it
                .decls
                .iter()
                .filter_map(|it| it.init.as_deref())
                .for_each(|it| self.add_written(it)),
            Decl::Class(it) => leave_to_babel(it.class.span, "a worklet class"),
            _ => {}
        }
    }

    fn add_written(&mut self, value: &Expr) {
        let Expr::Object(object) = value else {
            return self.add_if_function(value);
        };
        for property in object.props.iter().filter_map(PropOrSpread::as_prop) {
            match &**property {
                Prop::KeyValue(it) => self.add_written(&it.value),
                Prop::Method(it) if !contains_this_expr(&it.function.body) => {
                    self.add_span(it.function.span);
                }
                Prop::Shorthand(_) => {}
                _ => leave_to_babel(object.span, "a context object"),
            }
        }
    }

    fn add_if_function(&mut self, value: &Expr) {
        if let Value::Function { span, .. } = Value::of(value) {
            self.found.insert(span);
        }
    }

    /// `Gesture.Pan()`, with any calls after it.
    fn is_gesture(&self, expr: &Expr) -> bool {
        let Some(member) = called_member(expr) else { return false };
        let is_start =
            member.obj.is_ident_ref_to("Gesture") && is_named(member, &self.rules.gestures);
        is_start || self.is_gesture(&member.obj)
    }

    /// `FadeIn` or `new FadeIn()`, with any modifiers after it.
    fn is_animation(&self, expr: &Expr) -> bool {
        let start = expr.as_new().map_or(expr, |it| &it.callee);
        start.as_ident().is_some_and(|it| self.rules.animations.contains(&it.sym))
            || called_member(expr).is_some_and(|it| {
                is_named(it, &self.rules.animation_modifiers) && self.is_animation(&it.obj)
            })
    }
}

fn called_member(expr: &Expr) -> Option<&MemberExpr> {
    expr.as_call()?.callee.as_expr()?.as_member()
}

/// The plugin reads `a[b]` as `a.b`.
fn name_of(member: &MemberExpr) -> Option<&Atom> {
    match &member.prop {
        MemberProp::Ident(it) => Some(&it.sym),
        MemberProp::Computed(it) => it.expr.as_ident().map(|it| &it.sym),
        MemberProp::PrivateName(_) => None,
    }
}

fn is_named(member: &MemberExpr, names: &Names) -> bool {
    name_of(member).is_some_and(|name| names.contains(name))
}

impl Visit for Finder<'_> {
    noop_visit_type!();

    fn visit_call_expr(&mut self, call: &CallExpr) {
        call.visit_children_with(self);
        let (Some(callee), rules) = (call.callee.as_expr(), self.rules) else { return };
        let last = callee.as_seq().and_then(|it| it.exprs.last()).unwrap_or(callee);
        let name = last.as_ident().map(|it| &it.sym).or_else(|| name_of(last.as_member()?));
        let taker = name.and_then(|name| rules.takers.get(name.as_str()));
        let member = callee.as_member();
        let is_of_gesture = member
            .is_some_and(|it| is_named(it, &rules.gesture_callbacks) && self.is_gesture(&it.obj));
        let is_of_animation = member.is_some_and(|it| {
            is_named(it, &rules.animation_callbacks) && self.is_animation(&it.obj)
        });
        for (place, argument) in call.args.iter().enumerate().filter(|(_, it)| it.spread.is_none())
        {
            let wanted = Wanted {
                function: is_of_gesture || taker.is_some_and(|it| it.functions.contains(&place)),
                object: is_of_gesture || taker.is_some_and(|it| it.objects.contains(&place)),
            };
            if wanted.function || wanted.object {
                self.add(Value::of(&argument.expr), wanted, call.span);
            }
            if is_of_animation {
                self.add_if_function(&argument.expr);
            }
            if let Some((config_place, keys)) = taker.and_then(|it| it.config.as_ref())
                && let Some(config) = argument.expr.as_object().filter(|_| place == *config_place)
            {
                self.add_config(config, keys.as_ref());
            }
        }
    }

    fn visit_function(&mut self, function: &Function) {
        function.visit_children_with(self);
        if function.body.as_ref().is_some_and(|it| has_directive(&it.stmts, DIRECTIVE)) {
            self.found.insert(function.span);
        }
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        arrow.visit_children_with(self);
        if matches!(&*arrow.body, ArrowFunctionBody::FunctionBody(it) if has_directive(&it.stmts, DIRECTIVE))
        {
            self.found.insert(arrow.span);
        }
    }

    fn visit_class_member(&mut self, member: &ClassMember) {
        member.visit_children_with(self);
        let is_worklet = match member {
            ClassMember::Method(it) => self.found.contains(&it.function.span),
            ClassMember::PrivateMethod(it) => self.found.contains(&it.function.span),
            ClassMember::Constructor(it) => {
                it.body.as_ref().is_some_and(|it| has_directive(&it.stmts, DIRECTIVE))
            }
            _ => false,
        };
        if is_worklet {
            leave_to_babel(member.span(), "a class's method as a worklet");
        }
    }

    fn visit_prop(&mut self, property: &Prop) {
        property.visit_children_with(self);
        let accessor = match property {
            Prop::Getter(it) => &it.function,
            Prop::Setter(it) => &it.function,
            _ => return,
        };
        if self.found.contains(&accessor.span) {
            leave_to_babel(accessor.span, "an accessor as a worklet");
        }
    }

    fn visit_prop_name(&mut self, key: &PropName) {
        key.visit_children_with(self);
        if key
            .as_ident()
            .is_some_and(|it| it.sym == "__workletClass" || it.sym == "__workletContextObject")
        {
            leave_to_babel(key.span(), "a worklet class or a context object");
        }
    }

    fn visit_jsx_attr(&mut self, attribute: &JSXAttr) {
        attribute.visit_children_with(self);
        if matches!(&attribute.name, JSXAttrName::Ident(it) if it.sym == "style") {
            attribute.value.visit_with(&mut InlineStyle);
        }
    }
}

/// The plugin adds a warning to `style={{ width: size.value }}`.
struct InlineStyle;

impl Visit for InlineStyle {
    noop_visit_type!();

    fn visit_prop(&mut self, property: &Prop) {
        property.visit_children_with(self);
        let member = property.as_key_value().and_then(|it| it.value.as_member());
        if member.and_then(name_of).is_some_and(|name| name == "value") {
            leave_to_babel(property.span(), "an inline style that reads `.value`");
        }
    }
}
