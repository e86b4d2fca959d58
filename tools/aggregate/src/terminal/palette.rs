//! Colour, and the choice of whether to use it.

use std::fmt::Display;

use crate::ReportArgs;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Palette {
    pub colour: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Bold,
    Dim,
    Good,
    Bad,
    Caution,
    Todo,
    Place,
}

impl Tone {
    fn code(self) -> &'static str {
        match self {
            Self::Bold => "1",
            Self::Dim => "2",
            Self::Good => "1;32",
            Self::Bad => "1;31",
            Self::Caution => "1;33",
            Self::Todo => "1;35",
            Self::Place => "36",
        }
    }
}

impl Palette {
    pub(crate) const PLAIN: Self = Self { colour: false };

    /// A flag wins over `FORCE_COLOR`, and that over `NO_COLOR`, as in Node.
    pub(crate) fn choose(
        args: &ReportArgs,
        is_terminal: bool,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let colour = if args.colors || args.no_color {
            args.colors
        } else if let Some(level) = variable("FORCE_COLOR") {
            level != "0" && level != "false"
        } else {
            is_terminal
                && variable("NO_COLOR").is_none_or(|value| value.is_empty())
                && variable("TERM").is_none_or(|terminal| terminal != "dumb")
        };
        Self { colour }
    }

    pub(crate) fn paint(self, tone: Tone, text: impl Display) -> String {
        if self.colour { format!("\x1b[{}m{text}\x1b[0m", tone.code()) } else { text.to_string() }
    }

    /// A word on a coloured ground.
    pub(crate) fn badge(self, tone: Tone, word: &str) -> String {
        if self.colour { format!("\x1b[7;{}m {word} \x1b[0m", tone.code()) } else { word.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colour(args: &ReportArgs, is_terminal: bool, variables: &[(&str, &str)]) -> bool {
        let variable = |name: &str| variables.iter().find(|v| v.0 == name).map(|v| v.1.into());
        Palette::choose(args, is_terminal, variable).colour
    }

    #[test]
    fn flags_then_variables_then_the_terminal_decide() {
        let args = ReportArgs::default();
        assert!(colour(&args, true, &[("NO_COLOR", "")]));
        assert!(!colour(&args, false, &[]));
        assert!(!colour(&args, true, &[("NO_COLOR", "1")]));
        assert!(!colour(&args, true, &[("TERM", "dumb")]));
        assert!(!colour(&args, true, &[("FORCE_COLOR", "0")]));
        assert!(colour(&args, false, &[("FORCE_COLOR", "1"), ("NO_COLOR", "1")]));
        assert!(!colour(&ReportArgs { no_color: true, ..args }, true, &[("FORCE_COLOR", "1")]));
    }
}
