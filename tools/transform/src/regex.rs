//! Tells which of the newer features a regular expression literal uses.

use std::collections::HashSet;

use argus_core::syntax::Construct;
use swc_core::ecma::ast::Regex;

/// Whether some Hermes may refuse to compile the literal.
pub(crate) fn is_modern(regex: &Regex) -> bool {
    regex.flags.contains(['d', 'v'])
        || !special_groups(&regex.exp).into_iter().all(is_classic)
        || regex.flags.contains('u') && (regex.exp.contains("\\p{") || regex.exp.contains("\\P{"))
}

/// The features of the literal that no Hermes has.
pub(crate) fn constructs(regex: &Regex) -> Vec<Construct> {
    let mut found = Vec::new();
    if regex.flags.contains('v') {
        found.push(Construct::RegexSets);
    }
    let mut names = HashSet::new();
    for group in special_groups(&regex.exp).into_iter().filter(|group| !is_classic(group)) {
        match group.strip_prefix('<') {
            Some(rest) if names.insert(rest.split('>').next()) => {}
            Some(_) => found.push(Construct::RegexDuplicateNames),
            None => found.push(Construct::RegexModifiers),
        }
    }
    found
}

fn is_classic(group: &str) -> bool {
    [":", "=", "!", "<=", "<!"].iter().any(|start| group.starts_with(start))
}

/// What follows each `(?` that opens a group.
fn special_groups(pattern: &str) -> Vec<&str> {
    let mut groups = Vec::new();
    let mut is_in_class = false;
    let mut characters = pattern.char_indices();
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            '(' if !is_in_class => groups.extend(pattern[offset..].strip_prefix("(?")),
            _ => {}
        }
    }
    groups
}

/// At most how deeply the groups and the classes of a pattern are nested.
pub(crate) fn depth(pattern: &str, has_nested_classes: bool) -> usize {
    let (mut groups, mut classes, mut deepest) = (0_usize, 0_usize, 0);
    let mut bytes = pattern.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' if classes == 0 || has_nested_classes => classes += 1,
            b']' => classes = classes.saturating_sub(1),
            b'(' if classes == 0 => groups += 1,
            b')' if classes == 0 => groups = groups.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(groups + classes);
    }
    deepest
}
