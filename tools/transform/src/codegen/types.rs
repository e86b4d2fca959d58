//! The types that a spec declares. swc gives Flow's the nodes of TypeScript's.

use rustc_hash::FxHashMap;
use swc_core::{
    common::Spanned,
    ecma::ast::{
        Decl, Module, ModuleDecl, ModuleItem, Stmt, TsEntityName, TsInterfaceDecl,
        TsKeywordTypeKind, TsLit, TsType, TsTypeElement, TsUnionOrIntersectionType,
    },
};

use crate::{parse::Language, source::Source};

/// Flow's `Readonly`, and TypeScript's `React.ComponentRef`, count from this release on.
pub(super) const NEW_NAMES: u32 = 84;
/// A type may contain itself.
const MAX_DEPTH: usize = 16;
/// The plugin's output declares most of these. `TurboModule` makes the file a native module, and
/// swc's nodes do not show which types are `opaque` or `declare`d.
const DOUBTFUL_WORDS: [&str; 13] = [
    "ConditionallyIgnoredEventHandlers",
    "Image",
    "NativeComponentRegistry",
    "TurboModule",
    "__INTERNAL_VIEW_CONFIG",
    "colorAttribute",
    "declare",
    "dispatchCommand",
    "insetsDiffer",
    "nativeComponentName",
    "opaque",
    "pointsDiffer",
    "processColorArray",
];

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub name: &'a str,
    pub is_optional: bool,
    pub ty: &'a TsType,
}

/// An object type: the names that it spreads or extends, and then its own members.
pub(super) struct Shape<'a> {
    pub bases: Vec<&'a str>,
    pub members: Vec<Member<'a>>,
}

pub(super) struct Types<'a> {
    pub is_flow: bool,
    pub release: u32,
    declared: FxHashMap<&'a str, &'a Decl>,
}

impl<'a> Types<'a> {
    pub(super) fn of(
        module: &'a Module,
        language: Language,
        source: &Source,
        release: u32,
    ) -> Option<Self> {
        let is_flow = match (source.name.rsplit('.').next()?, language) {
            ("js", Language::Flow) if source.mentions(&["@flow"]) => true,
            ("ts", Language::TypeScript) => false,
            _ => return None,
        };
        // Comments and strings count too, which only costs time.
        if source.text.split(|c| !is_in_word(c)).any(|word| DOUBTFUL_WORDS.contains(&word)) {
            return None;
        }
        let mut declared = FxHashMap::default();
        for item in &module.body {
            let decl = match item {
                ModuleItem::Stmt(Stmt::Decl(decl)) => decl,
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => &export.decl,
                _ => continue,
            };
            let name = match decl {
                Decl::TsTypeAlias(it) => &it.id.sym,
                Decl::TsInterface(it) => &it.id.sym,
                Decl::TsEnum(it) => &it.id.sym,
                _ => continue,
            };
            declared.insert(name.as_str(), decl);
        }
        Some(Self { is_flow, release, declared })
    }

    /// A name that the file does not declare, without its namespace, and its type arguments.
    pub(super) fn imported(&self, ty: &'a TsType) -> Option<(&'a str, &'a [Box<TsType>])> {
        let reference = ty.as_ts_type_ref()?;
        let name = match &reference.type_name {
            TsEntityName::Ident(name) => name.sym.as_str(),
            TsEntityName::TsQualifiedName(name) => name.right.sym.as_str(),
        };
        let arguments = reference.type_params.as_ref().map_or(&[][..], |it| &it.params);
        (!self.declares(name)).then_some((name, arguments))
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    /// Follows the file's aliases.
    pub(super) fn resolved(&self, ty: &'a TsType) -> &'a TsType {
        let steps = std::iter::successors(Some(ty), |ty| self.alias(plain_name(ty)?));
        steps.take(MAX_DEPTH).last().unwrap_or(ty)
    }

    fn alias(&self, name: &str) -> Option<&'a TsType> {
        let alias = self.declared.get(name)?.as_ts_type_alias()?;
        alias.type_params.is_none().then_some(&alias.type_ann)
    }

    pub(super) fn interface(&self, name: &str) -> Option<&'a TsInterfaceDecl> {
        Some(self.declared.get(name)?.as_ts_interface()?)
    }

    /// The `T` of `Readonly<T>` or `ReadonlyArray<T>`, as this language and release spell them.
    pub(super) fn inside(&self, ty: &'a TsType, wrapper: &str) -> Option<&'a TsType> {
        let (name, [inner]) = self.imported(ty)? else { return None };
        let is_new = name == wrapper && (!self.is_flow || self.release >= NEW_NAMES);
        let is_old = self.is_flow && name == wrapper.replace("Readonly", "$ReadOnly");
        ((is_new || is_old) && plain_name(ty).is_some()).then_some(inner)
    }

    /// `?T` in Flow, and `T | null | undefined` in TypeScript, give `T`.
    pub(super) fn without_null(&self, ty: &'a TsType) -> &'a TsType {
        let Some(parts) = union_parts(ty) else { return ty };
        let is_null = |part: &TsType| {
            let kinds = [TsKeywordTypeKind::TsNullKeyword, TsKeywordTypeKind::TsUndefinedKeyword];
            // swc makes a union of `?T`, whose added parts lie where the whole does.
            kinds.iter().any(|&kind| is_keyword(part, kind))
                && (!self.is_flow || part.span() == ty.span())
        };
        match parts.iter().filter(|part| !is_null(part)).collect::<Vec<_>>()[..] {
            [only] => only.as_ts_parenthesized_type().map_or(only, |it| &it.type_ann),
            _ => ty,
        }
    }

    /// Flow's object types count only when they are read-only.
    pub(super) fn shape(&self, ty: &'a TsType) -> Option<Shape<'a>> {
        let ty = self.resolved(ty);
        if let Some(name) = plain_name(ty).filter(|it| self.declares(it)) {
            return self.named_shape(name);
        }
        let literal = self.inside(ty, "Readonly").or((!self.is_flow).then_some(ty))?;
        shape_of(&literal.as_ts_type_lit()?.members)
    }

    /// What a component's props, or their bases, may be.
    pub(super) fn named_shape(&self, name: &str) -> Option<Shape<'a>> {
        if self.is_flow {
            let literal = self.inside(self.alias(name)?, "Readonly")?;
            return shape_of(&literal.as_ts_type_lit()?.members);
        }
        let interface = self.interface(name)?;
        let bases = interface.extends.iter().map(|it| Some(it.expr.as_ident()?.sym.as_str()));
        Some(Shape { bases: bases.collect::<Option<_>>()?, ..shape_of(&interface.body.body)? })
    }

    /// With those of its bases, which the file must declare. No name may come twice.
    pub(super) fn all_members(&self, shape: Shape<'a>, depth: usize) -> Option<Vec<Member<'a>>> {
        let mut all = Vec::new();
        for base in shape.bases {
            all.extend(self.all_members(self.named_shape(base)?, deeper(depth)?)?);
        }
        all.extend(shape.members);
        let is_first = |(at, member): (usize, &Member)| {
            all[..at].iter().all(|earlier| earlier.name != member.name)
        };
        all.iter().enumerate().all(is_first).then_some(all)
    }
}

pub(super) fn deeper(depth: usize) -> Option<usize> {
    (depth < MAX_DEPTH).then_some(depth + 1)
}

pub(super) fn shape_of(elements: &[TsTypeElement]) -> Option<Shape<'_>> {
    let mut shape = Shape { bases: Vec::new(), members: Vec::new() };
    for element in elements {
        let property = element.as_ts_property_signature().filter(|it| !it.computed)?;
        let name = property.key.as_ident()?.sym.as_str();
        let ty = &*property.type_ann.as_ref()?.type_ann;
        if name == "__flow_spread" && shape.members.is_empty() {
            shape.bases.push(plain_name(ty)?);
        } else if is_plain_word(name) {
            shape.members.push(Member { name, is_optional: property.optional, ty });
        } else {
            return None;
        }
    }
    Some(shape)
}

/// It can stand in generated code as it is, with quotes or without.
pub(super) fn is_plain_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.chars().all(is_in_word)
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn plain_name(ty: &TsType) -> Option<&str> {
    Some(&ty.as_ts_type_ref()?.type_name.as_ident()?.sym)
}

pub(super) fn is_keyword(ty: &TsType, kind: TsKeywordTypeKind) -> bool {
    ty.as_ts_keyword_type().is_some_and(|it| it.kind == kind)
}

/// What a prop, a field of an event and an argument of a command may all be.
pub(super) fn is_scalar(types: &Types, ty: &TsType) -> bool {
    is_keyword(ty, TsKeywordTypeKind::TsBooleanKeyword)
        || is_keyword(ty, TsKeywordTypeKind::TsStringKeyword)
        || matches!(types.imported(ty), Some(("Int32" | "Double" | "Float", [])))
}

pub(super) fn literal(ty: &TsType) -> Option<&TsLit> {
    Some(&ty.as_ts_lit_type()?.lit)
}

pub(super) fn is_union_of(ty: &TsType, fits: fn(&TsLit) -> bool) -> bool {
    let parts = union_parts(ty).unwrap_or_default();
    parts.len() > 1 && parts.iter().all(|part| literal(part).is_some_and(fits))
}

fn union_parts(ty: &TsType) -> Option<&[Box<TsType>]> {
    match ty.as_ts_union_or_intersection_type()? {
        TsUnionOrIntersectionType::TsUnionType(union) => Some(&union.types),
        TsUnionOrIntersectionType::TsIntersectionType(_) => None,
    }
}
