//! Reads the stack traces that Hermes prints.

/// One `    at name (place)` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VmFrame<'a> {
    /// Everything after `at `.
    pub text: &'a str,
    /// `None` for a function without a name.
    pub function: Option<&'a str>,
    pub place: Place<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place<'a> {
    /// Lines and UTF-8 columns count from 1.
    Code {
        file: &'a str,
        line: u32,
        column: u32,
    },
    Native,
    /// The JavaScript that is built into the VM, such as `Promise`.
    BuiltIn,
    Unknown,
}

impl<'a> VmFrame<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let text = line.strip_prefix("  ")?.trim_start().strip_prefix("at ")?;
        // A function's name may hold anything, but the names of our pieces hold no bracket.
        let Some((name, place)) = text.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("))
        else {
            return Some(Self { text, function: None, place: Place::Unknown });
        };
        let is_named = !name.is_empty() && name != "anonymous" && !name.starts_with("?anon_");
        Some(Self { text, function: is_named.then_some(name), place: Place::parse(place) })
    }
}

impl<'a> Place<'a> {
    fn parse(text: &'a str) -> Self {
        let code = || {
            let (rest, column) = text.rsplit_once(':')?;
            let (file, line) = rest.rsplit_once(':')?;
            Some(Self::Code { file, line: line.parse().ok()?, column: column.parse().ok()? })
        };
        match text {
            "native" => Self::Native,
            _ if text.contains("InternalBytecode.js:") => Self::BuiltIn,
            // An offset into bytecode, dressed as a position.
            _ if text.starts_with("address at ") => Self::Unknown,
            _ => code().unwrap_or(Self::Unknown),
        }
    }
}

/// The frames at the end of `stack`, innermost first.
pub fn trailing_frames(stack: &str) -> Vec<VmFrame<'_>> {
    let lines = stack.trim_end().rsplit('\n').filter(|line| !line.starts_with("    ... skipping "));
    let mut frames: Vec<_> = lines.map_while(VmFrame::parse).collect();
    frames.reverse();
    frames
}
