//! Jest's `coverageReporters`: which reports there are, and where each goes.

use std::path::Path;

use argus_files::write_atomic;

use super::{Coverage, html, table, xml};
use crate::{ReportError, terminal::Palette};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reporter {
    Text,
    TextSummary,
    TextLcov,
    Lcov,
    LcovOnly,
    Html,
    Json,
    JsonSummary,
    Cobertura,
    Clover,
    None,
}

const NAMES: [(&str, Reporter); 11] = [
    ("text", Reporter::Text),
    ("text-summary", Reporter::TextSummary),
    ("text-lcov", Reporter::TextLcov),
    ("lcov", Reporter::Lcov),
    ("lcovonly", Reporter::LcovOnly),
    ("html", Reporter::Html),
    ("json", Reporter::Json),
    ("json-summary", Reporter::JsonSummary),
    ("cobertura", Reporter::Cobertura),
    ("clover", Reporter::Clover),
    ("none", Reporter::None),
];

pub(crate) struct Reporters(Vec<Reporter>);

impl Reporters {
    /// Also returns a warning for each name that is not known.
    pub(crate) fn new(names: &[String]) -> (Self, Vec<String>) {
        if names.is_empty() {
            return (Self(vec![Reporter::Text, Reporter::Lcov, Reporter::Json]), Vec::new());
        }
        let (mut reporters, mut warnings) = (Vec::new(), Vec::new());
        for name in names {
            match NAMES.iter().find(|known| known.0 == name) {
                Some((_, reporter)) => reporters.push(*reporter),
                None => warnings.push(format!(
                    "coverageReporters: \"{name}\" is ignored; Argus has {}",
                    NAMES.map(|known| known.0).join(", ")
                )),
            }
        }
        (Self(reporters), warnings)
    }

    pub(crate) fn text(&self, coverage: &Coverage, palette: Palette) -> String {
        let parts = self.0.iter().filter_map(|reporter| match reporter {
            Reporter::Text => Some(table::table(coverage, palette)),
            Reporter::TextSummary => Some(table::totals(coverage, palette)),
            Reporter::TextLcov => Some(coverage.lcov()),
            _ => None,
        });
        parts.collect()
    }

    pub(crate) fn write(
        &self,
        coverage: &Coverage,
        root: &Path,
        folder: &Path,
    ) -> Result<(), ReportError> {
        let write = |name: &str, text: String| write_atomic(&folder.join(name), text);
        for reporter in &self.0 {
            match reporter {
                Reporter::Lcov => {
                    write("lcov.info", coverage.lcov())?;
                    html::write(coverage, root, &folder.join("lcov-report"))?;
                }
                Reporter::LcovOnly => write("lcov.info", coverage.lcov())?,
                Reporter::Html => html::write(coverage, root, folder)?,
                Reporter::Json => {
                    write("coverage-final.json", coverage.istanbul(root).to_string())?;
                }
                Reporter::JsonSummary => {
                    write("coverage-summary.json", coverage.istanbul_summary(root).to_string())?;
                }
                Reporter::Cobertura => {
                    write("cobertura-coverage.xml", xml::cobertura(coverage, root))?;
                }
                Reporter::Clover => write("clover.xml", xml::clover(coverage, root))?,
                Reporter::Text | Reporter::TextSummary | Reporter::TextLcov | Reporter::None => {}
            }
        }
        Ok(())
    }
}
