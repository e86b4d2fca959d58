//! Reads a snapshot file. Jest runs it as JavaScript; we accept only what Jest writes, and comments.

use argus_core::snapshot::Entries;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct SnapshotFile {
    /// The first line, which names the runner that wrote the file.
    pub header: Option<String>,
    pub entries: Entries,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub line: usize,
    pub problem: String,
}

pub(crate) fn parse(text: &str) -> Result<SnapshotFile, SyntaxError> {
    // JavaScript does the same to a template literal, which makes a CRLF checkout harmless.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut parser = Parser { rest: &text };
    parser.file().map_err(|problem| {
        let line = text[..text.len() - parser.rest.len()].matches('\n').count() + 1;
        SyntaxError { line, problem }
    })
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn file(&mut self) -> Result<SnapshotFile, String> {
        let mut file = SnapshotFile { header: self.header()?, entries: Entries::new() };
        loop {
            self.skip_blank();
            if self.rest.is_empty() {
                return Ok(file);
            }
            self.expect("exports")?;
            self.expect("[")?;
            let key = self.string()?;
            self.expect("]")?;
            self.expect("=")?;
            file.entries.insert(key, self.string()?);
            self.skip_blank();
            self.eat(";");
        }
    }

    fn header(&self) -> Result<Option<String>, String> {
        let line = self.rest.lines().next().unwrap_or_default();
        let version = line.strip_prefix("// ").and_then(|line| line.split_once(" Snapshot v"));
        match version.and_then(|(_, rest)| rest.split(',').next()) {
            None => Ok(None),
            Some("1") => Ok(Some(line.into())),
            Some(other) => Err(format!("its version is {other}, and Argus reads version 1")),
        }
    }

    fn skip_blank(&mut self) {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.get(..2) {
                Some("//") => self.rest.find('\n').or(Some(self.rest.len())),
                Some("/*") => self.rest[2..].find("*/").map(|end| end + "/**/".len()),
                _ => None,
            };
            let Some(end) = end else { return };
            self.rest = &self.rest[end..];
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        self.skip_blank();
        if self.eat(token) {
            Ok(())
        } else if self.rest.starts_with("<<<<<<<") {
            Err("it holds a merge conflict".into())
        } else {
            Err(format!("expected `{token}`"))
        }
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn string(&mut self) -> Result<String, String> {
        self.skip_blank();
        let start = self.rest;
        let quote = self.next().filter(|quote| matches!(quote, '`' | '"' | '\''));
        let quote = quote.ok_or("expected a string")?;
        let mut value = String::new();
        loop {
            let plain = self.rest.find([quote, '\\', '$']).unwrap_or(self.rest.len());
            value.push_str(&self.rest[..plain]);
            self.rest = &self.rest[plain..];
            match self.next() {
                Some('\\') => value.extend(self.escape()?),
                Some('$') if quote == '`' && self.rest.starts_with('{') => {
                    return Err("`${` needs a backslash before it".into());
                }
                Some('$') => value.push('$'),
                Some(_) => return Ok(value),
                None => {
                    self.rest = start;
                    return Err("this string never ends".into());
                }
            }
        }
    }

    fn escape(&mut self) -> Result<Option<char>, String> {
        let code = match self.next() {
            None | Some('\n') => return Ok(None),
            Some('0') => 0,
            Some('b') => 8,
            Some('t') => 9,
            Some('n') => 10,
            Some('v') => 11,
            Some('f') => 12,
            Some('r') => 13,
            Some('x') => self.hexadecimal(2)?,
            Some('u') if self.eat("{") => {
                let code = self.hexadecimal(self.rest.find('}').unwrap_or(0))?;
                self.eat("}");
                code
            }
            Some('u') => match self.hexadecimal(4)? {
                high @ 0xd800..0xdc00 if self.eat("\\u") => {
                    0x10000 + ((high & 0x3ff) << 10) + (self.hexadecimal(4)? & 0x3ff)
                }
                code => code,
            },
            Some(other) => other.into(),
        };
        char::from_u32(code).map(Some).ok_or_else(|| "an escape names no character".into())
    }

    fn hexadecimal(&mut self, digits: usize) -> Result<u32, String> {
        let code = self.rest.get(..digits).and_then(|text| u32::from_str_radix(text, 16).ok());
        let code = code.ok_or("an escape lacks its hexadecimal digits")?;
        self.rest = &self.rest[digits..];
        Ok(code)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{
        collection::{btree_map, vec},
        prelude::*,
        sample::select,
        test_runner::{Config, RngSeed},
    };

    use super::*;
    use crate::print::print;

    const HEADER: &str = "// Jest Snapshot v1, https://goo.gl/fbAQLP";

    #[test]
    fn reads_what_people_edit_in() {
        let text =
            "/* eslint-disable */\nexports['a 1'] = `\\x41\\u{42}\\ud83d\\ude00\\t$`\n// end";
        let file = parse(text).unwrap();
        assert_eq!(file.entries, [("a 1".into(), "AB😀\t$".into())].into());
        assert_eq!(file.header, None);
    }

    #[test]
    fn an_error_has_its_line() {
        for (body, line, problem) in [
            ("<<<<<<< HEAD\n", 3, "merge conflict"),
            ("exports[`a 1`] = `\n${run()}`;", 4, "needs a backslash"),
            ("exports[`a 1`] = `\ncut", 3, "never ends"),
            ("exports[`a 1`] = `1`;\nrun();", 4, "expected `exports`"),
        ] {
            let error = parse(&format!("{HEADER}\n\n{body}")).unwrap_err();
            assert!(error.line == line && error.problem.contains(problem), "{error:?}");
        }
        assert!(parse("// Jest Snapshot v2, link").unwrap_err().problem.contains("version is 2"));
    }

    fn text() -> impl Strategy<Value = String> {
        let pieces = vec![
            "`",
            "\\",
            "$",
            "{",
            "}",
            "${",
            "\n",
            "exports[`",
            "`] = `",
            "`;",
            "//",
            "/*",
            "*/",
            "'",
            "u",
            "x",
            "d83d",
            "0",
            "19",
            "\0",
            "\u{2028}",
            "😀",
            " ",
        ];
        let piece = prop_oneof![4 => select(pieces).prop_map(String::from), 1 => "[^\r]"];
        vec(piece, 0..16).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(11),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn what_is_printed_reads_back(entries in btree_map(text(), text(), 1..6)) {
            let printed = print(HEADER, &entries);
            let expected = Ok(SnapshotFile { header: Some(HEADER.into()), entries });
            prop_assert_eq!(&parse(&printed), &expected);
            prop_assert_eq!(&parse(&printed.replace('\n', "\r\n")), &expected);
        }

        #[test]
        fn any_text_is_refused_or_keeps_its_meaning(key in text(), value in text(), tail in text()) {
            match parse(&format!("exports[`{key}`] = `{value}`;{tail}")) {
                Ok(file) => {
                    prop_assert_eq!(parse(&print(HEADER, &file.entries)).unwrap().entries, file.entries);
                }
                Err(error) => prop_assert!(error.line >= 1),
            }
        }
    }
}
