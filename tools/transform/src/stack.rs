//! How much stack a file may take. swc's parser has no depth limit, so this must be known before
//! it runs: each token that no `,`, `;` or closing bracket has ended may hold a frame.

use crate::{TransformError, limits::too_deep, source::Source};

/// The most stack that swc takes for one open bracket, and for any other token.
const BRACKET_BYTES: usize = 48 << 10;
const TOKEN_BYTES: usize = 8 << 10;
const ANGLE_BYTES: usize = 2 * TOKEN_BYTES;
/// Enough for the deepest regular expression that is accepted.
const BASE_BYTES: usize = 32 << 20;
const MAX_STACK_BYTES: usize = 1 << 30;

/// The words after which a `/` starts a regular expression.
const OPERATOR_WORDS: &str =
    "await case delete do else in instanceof new of return throw typeof void yield";

/// The stack in use within one pair of brackets, by what gives it back.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The byte that ends the level, or a backtick for the `}` that goes back into a template.
    closer: u8,
    /// What the enclosing levels hold.
    outer: usize,
    /// For each `<`. JSX text may hold any punctuation but braces, so only a closing tag or a `}`
    /// gives this back.
    angles: usize,
    /// For each `else` and `do`, which nest across commas and semicolons.
    branches: usize,
    /// What a `;` gives back.
    statement: usize,
    /// What a `,` gives back too.
    operand: usize,
}

impl Level {
    fn total(self) -> usize {
        self.outer + self.angles + self.branches + self.statement + self.operand
    }
}

struct Scanner {
    level: Level,
    enclosing: Vec<Level>,
    /// Whether the last token ended a value, so that a `/` divides.
    follows_value: bool,
}

pub(crate) fn stack_needed(source: &Source) -> Result<usize, TransformError> {
    let level = Level { outer: BASE_BYTES, ..Level::default() };
    let mut scanner = Scanner { level, enclosing: Vec::new(), follows_value: false };
    let mut most = BASE_BYTES;
    let mut at = 0;
    while at < source.text.len() {
        let length = scanner.step(&source.text.as_bytes()[at..]);
        most = most.max(scanner.level.total());
        if most > MAX_STACK_BYTES {
            return Err(source.error_at(Some(at), too_deep()));
        }
        at += length;
    }
    Ok(most)
}

impl Scanner {
    /// Accounts for the token that `rest` starts with, and gives its length.
    fn step(&mut self, rest: &[u8]) -> usize {
        match rest {
            [byte, ..] if byte.is_ascii_whitespace() => 1,
            [b'/', b'/', ..] => end_of(rest, 2, b"\n"),
            [b'/', b'*', ..] => end_of(rest, 2, b"*/"),
            _ => {
                let follows_value = std::mem::take(&mut self.follows_value);
                self.token(rest, follows_value)
            }
        }
    }

    fn token(&mut self, rest: &[u8], follows_value: bool) -> usize {
        self.level.operand += TOKEN_BYTES;
        match rest {
            [b'(', ..] => self.open(b')'),
            [b'[', ..] => self.open(b']'),
            [b'{', ..] => self.open(b'}'),
            [b'`', ..] => return self.template_text(rest),
            [b'}', ..] if self.level.closer == b'`' => {
                self.close();
                return self.template_text(rest);
            }
            [byte @ (b')' | b']' | b'}'), ..] if *byte == self.level.closer => self.close(),
            [b';', ..] => (self.level.statement, self.level.operand) = (0, 0),
            [b',', ..] => self.level.operand = 0,
            [b'<', b'/', ..] | [b'/', b'>', ..] => {
                self.level.angles = self.level.angles.saturating_sub(ANGLE_BYTES);
                return 2;
            }
            [b'<', ..] => self.level.angles += ANGLE_BYTES,
            [b'/', ..] if follows_value => {}
            [b'/' | b'"' | b'\'', ..] => {
                self.follows_value = true;
                // One without an end is a slash or an apostrophe in JSX text.
                return literal_length(rest).unwrap_or(1);
            }
            _ => return self.word(rest),
        }
        1
    }

    fn word(&mut self, rest: &[u8]) -> usize {
        let in_word =
            |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte) || !byte.is_ascii();
        let word = &rest[..rest.iter().take_while(in_word).count()];
        match word {
            [] => return 1,
            b"else" | b"do" => self.level.branches += 2 * TOKEN_BYTES,
            b"if" | b"for" | b"while" => self.level.statement += TOKEN_BYTES,
            _ => {}
        }
        let is_operator = || OPERATOR_WORDS.split(' ').any(|known| known.as_bytes() == word);
        let precedes_slash = rest[word.len()..].trim_ascii_start().starts_with(b"/");
        self.follows_value = !(precedes_slash && is_operator());
        word.len()
    }

    fn open(&mut self, closer: u8) {
        self.enclosing.push(self.level);
        self.level =
            Level { closer, outer: self.level.total() + BRACKET_BYTES, ..Level::default() };
    }

    fn close(&mut self) {
        let inner = self.level;
        self.level = self.enclosing.pop().unwrap_or(inner);
        if matches!(inner.closer, b')' | b']') {
            self.level.angles += inner.angles;
        }
        self.follows_value = true;
    }

    /// Skips from a backtick or a `}` to the end of the template, or into its next `${`.
    fn template_text(&mut self, rest: &[u8]) -> usize {
        let mut at = 1;
        loop {
            match rest.get(at..).unwrap_or_default() {
                [] | [b'`', ..] => {
                    self.follows_value = true;
                    return at + 1;
                }
                [b'$', b'{', ..] => {
                    self.open(b'`');
                    self.follows_value = false;
                    return at + 2;
                }
                [b'\\', ..] => at += 2,
                _ => at += 1,
            }
        }
    }
}

/// Where the first `end` at or after `start` ends, or else the text does.
fn end_of(text: &[u8], start: usize, end: &[u8]) -> usize {
    let found = text[start..].windows(end.len()).position(|window| window == end);
    found.map_or(text.len(), |offset| start + offset + end.len())
}

/// The length of the string or regular expression that `rest` starts with, if its line ends it.
fn literal_length(rest: &[u8]) -> Option<usize> {
    let delimiter = rest[0];
    let mut is_in_class = false;
    let mut at = 1;
    loop {
        match *rest.get(at)? {
            b'\n' => return None,
            b'\\' => at += 1,
            b'[' if delimiter == b'/' => is_in_class = true,
            b']' => is_in_class = false,
            byte if byte == delimiter && !is_in_class => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
}
