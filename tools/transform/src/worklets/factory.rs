//! Replaces each worklet with a call that makes it from the values that it captures.

use std::fmt::Write;

use argus_core::{digest::Digest, worklets::WorkletRules};
use rustc_hash::{FxHashMap, FxHashSet};
use swc_core::{
    common::{DUMMY_SP, Span, Spanned, util::take::Take},
    ecma::{
        ast::{
            ArrowExpr, ArrowFunctionBody, Decl, DefaultDecl, ExportDefaultExpr, Expr, FnExpr,
            Function, FunctionBody, Ident, KeyValueProp, ModuleDecl, Program, Prop, ReturnStmt,
            Script, VarDecl, VarDeclKind,
        },
        transforms::base::fixer::fixer,
        utils::{ExprFactory, Remapper, contains_arguments, contains_this_expr},
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use super::{
    closure::{Captured, captured_by},
    has_directive, leave_to_babel,
};
use crate::{
    build::{Scopes, declarator, declare, statement, string},
    emit::emit,
    source::Source,
};

/// The program is plain JavaScript by now. `found` holds the spans of the worklets.
pub(crate) fn make_worklets(
    program: &mut Program,
    found: &FxHashSet<Span>,
    rules: &WorkletRules,
    source: &Source,
    scopes: Scopes,
) {
    program.visit_mut_with(&mut Factories { found, rules, source, scopes, count: 0 });
}

struct Factories<'a> {
    found: &'a FxHashSet<Span>,
    rules: &'a WorkletRules,
    source: &'a Source<'a>,
    scopes: Scopes,
    count: usize,
}

impl Factories<'_> {
    /// `own` is the name by which the function may call itself, and `name` what it is called.
    fn factory_call(
        &mut self,
        mut function: Box<Function>,
        own: Option<&Ident>,
        name: Option<&Ident>,
    ) -> Expr {
        let body = function.body.as_ref().map(|it| it.stmts.as_slice()).unwrap_or_default();
        let lacks_closure =
            self.rules.may_lack_closure && has_directive(body, "no-worklet-closure");
        let captured = if lacks_closure {
            Vec::new()
        } else {
            captured_by(&function, own, self.rules, self.scopes)
        };
        let place = self.next_place();
        let worklet = name
            .map_or_else(|| Ident::new_no_ctxt(identifier(&place).into(), DUMMY_SP), Ident::clone)
            .into_private();
        if Ident::verify_symbol(&worklet.sym).is_err()
            || captured
                .iter()
                .any(|it| it.variable.sym == worklet.sym || it.variable.sym == "global")
        {
            leave_to_babel(function.span, "a worklet with this name");
        }
        let full_name = identifier(&name.map_or(place.clone(), |it| format!("{}_{place}", it.sym)));
        let code = self.code_of(&function, &full_name, own, &captured);

        let parameters: Vec<_> =
            captured.iter().map(|it| it.variable.clone().into_private()).collect();
        let outer = captured.iter().map(|it| &it.variable).chain(own);
        let inner = parameters.iter().chain([&worklet]);
        let rebound: FxHashMap<_, _> =
            outer.zip(inner).map(|(from, to)| (from.to_id(), to.ctxt)).collect();
        function.visit_mut_with(&mut Remapper::new(&rebound));

        // These are left without a place, so that a worklet around this one does not capture them.
        let unplaced = |it: &Ident| Expr::from(Ident { span: DUMMY_SP, ..it.clone() });
        let mut values = vec![
            unplaced(&worklet),
            string(&self.rules.version),
            string(&code),
            string(self.source.name),
        ];
        let template = self.properties(&captured, &code, values.len());
        values.extend(parameters.iter().map(unplaced));
        let stmts = vec![
            declare(VarDeclKind::Var, worklet, FnExpr { ident: None, function }.into()),
            ReturnStmt { span: DUMMY_SP, arg: Some(self.scopes.expr(&template, &values).into()) }
                .into(),
        ];
        let factory = Function {
            params: parameters.into_iter().map(Into::into).collect(),
            body: Some(FunctionBody { span: DUMMY_SP, stmts }),
            ..Function::default()
        };
        factory.as_call(DUMMY_SP, captured.into_iter().map(|it| it.variable.as_arg()).collect())
    }

    /// A template that sets the properties of the worklet `$0`. The captured values start at `first`.
    fn properties(&self, captured: &[Captured], code: &str, first: usize) -> String {
        let is_array = self.rules.has_array_closures;
        let entry = |(index, it): (usize, &Captured)| {
            let (key, value) = (it.key(), format!("${}", first + index));
            let value = if it.is_class { format!("{value}.{key}") } else { value };
            if is_array { value } else { format!("{key}: {value}") }
        };
        let entries = captured.iter().enumerate().map(entry).collect::<Vec<_>>().join(", ");
        let mut text = match (is_array, captured.len()) {
            (true, 0) => String::new(),
            (true, _) => format!("$0.__closure = [{entries}], "),
            (false, _) => format!("$0.__closure = {{ {entries} }}, "),
        };
        // Eleven digits are the plugin's 44 bits. The offsets are those of its own layout.
        let hash = &Digest::of(code).to_string()[..11];
        let lines =
            if captured.is_empty() { "1".into() } else { format!("-{}", captured.len() + 1) };
        _ = write!(
            text,
            "$0.__workletHash = 0x{hash}, $0.__pluginVersion = $1, \
             $0.__initData = {{ code: $2, location: $3, sourceMap: '{{\"version\":3,\"sources\":[],\"names\":[],\"mappings\":\"\"}}' }}, \
             $0.__stackDetails = [new global.Error(), {lines}, -27], $0"
        );
        text
    }

    /// What another runtime evaluates, and then calls with the worklet's properties as `this`.
    fn code_of(
        &self,
        function: &Function,
        name: &str,
        own: Option<&Ident>,
        captured: &[Captured],
    ) -> String {
        let keys = captured.iter().map(Captured::key).collect::<Vec<_>>().join(",");
        let mut code = format!("function {name}(){{");
        if !captured.is_empty() {
            let pattern = if self.rules.has_array_closures {
                format!("[{keys}]")
            } else {
                format!("{{{keys}}}")
            };
            _ = write!(code, "const{pattern}=this.__closure;");
        }
        for class in captured.iter().filter(|it| it.is_class) {
            _ = write!(code, "const {}={}();", class.variable.sym, class.key());
        }
        let value = Expr::from(FnExpr { ident: own.cloned(), function: function.clone().into() });
        let mut program =
            Program::Script(Script { body: vec![statement(value)], ..Script::default() });
        program.mutate(fixer(None));
        let (text, _) = emit(&program, self.source);
        format!("{code}return{}.apply(this,arguments);}}", text.trim_end_matches(';'))
    }

    /// The package, the file and a count, which make the worklet's name unique.
    fn next_place(&mut self) -> String {
        self.count += 1;
        let name = self.source.name;
        let package = name.split('/').skip_while(|it| *it != "node_modules").nth(1);
        let file = name.rsplit('/').next().unwrap_or(name);
        format!("{}{file}{}", package.map(|it| format!("{it}_")).unwrap_or_default(), self.count)
    }
}

/// As Babel makes a name of any text: `my-file.ts1` gives `myFileTs1`.
fn identifier(text: &str) -> String {
    let start =
        text.trim_start_matches(|it: char| it.is_ascii_digit() || !Ident::is_valid_continue(it));
    let mut words = start.split(|it| !Ident::is_valid_continue(it));
    let mut name = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        name.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    name
}

fn as_function(arrow: ArrowExpr) -> Function {
    if contains_this_expr(&arrow) || contains_arguments(&arrow) {
        leave_to_babel(
            arrow.span,
            "an arrow function as a worklet that uses `this` or `arguments`",
        );
    }
    let body = match *arrow.body {
        ArrowFunctionBody::FunctionBody(body) => body,
        ArrowFunctionBody::Expr(value) => {
            let returned = ReturnStmt { span: value.span(), arg: Some(value) };
            FunctionBody { span: arrow.span, stmts: vec![returned.into()] }
        }
    };
    let params = arrow.params.into_iter().map(Into::into).collect();
    let ArrowExpr { span, ctxt, is_async, .. } = arrow;
    Function { params, span, ctxt, body: Some(body), is_async, ..Function::default() }
}

impl VisitMut for Factories<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        *expr = match expr {
            Expr::Arrow(it) if self.found.contains(&it.span) => {
                self.factory_call(as_function(it.take()).into(), None, None)
            }
            Expr::Fn(FnExpr { ident, function }) if self.found.contains(&function.span) => {
                self.factory_call(function.take(), ident.as_ref(), ident.as_ref())
            }
            _ => return,
        };
    }

    /// Like the plugin's, such a function is no longer hoisted.
    fn visit_mut_decl(&mut self, declaration: &mut Decl) {
        declaration.visit_mut_children_with(self);
        if let Decl::Fn(it) = declaration
            && self.found.contains(&it.function.span)
        {
            let call = self.factory_call(it.function.take(), Some(&it.ident), Some(&it.ident));
            let decls = vec![declarator(it.ident.clone(), call)];
            *declaration = VarDecl { kind: VarDeclKind::Const, decls, ..VarDecl::default() }.into();
        }
    }

    fn visit_mut_module_decl(&mut self, declaration: &mut ModuleDecl) {
        declaration.visit_mut_children_with(self);
        if let ModuleDecl::ExportDefaultDecl(export) = declaration
            && let DefaultDecl::Fn(FnExpr { ident, function }) = &mut export.decl
            && self.found.contains(&function.span)
        {
            let call = self.factory_call(function.take(), ident.as_ref(), ident.as_ref());
            *declaration = ExportDefaultExpr { span: export.span, expr: call.into() }.into();
        }
    }

    fn visit_mut_prop(&mut self, property: &mut Prop) {
        property.visit_mut_children_with(self);
        if let Prop::Method(it) = property
            && self.found.contains(&it.function.span)
        {
            if !it.key.is_ident() {
                leave_to_babel(it.key.span(), "a method as a worklet whose name is no plain word");
            }
            let name = it.key.as_ident().map(|key| Ident::new_no_ctxt(key.sym.clone(), key.span));
            let call = self.factory_call(it.function.take(), None, name.as_ref());
            *property = KeyValueProp { key: it.key.take(), value: call.into() }.into();
        }
    }
}
