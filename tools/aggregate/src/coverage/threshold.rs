//! Jest's `coverageThreshold`.

use std::path::Path;

use argus_core::{glob::Globs, names};
use serde_json::{Map, Value};

use super::{Coverage, Summary};
use crate::ReportError;

const GLOBAL: &str = "global";

pub(crate) struct Thresholds {
    global: Option<Limits>,
    groups: Vec<Group>,
}

/// By metric: a least percentage or, when negative, the most that may be uncovered.
type Limits = Vec<(String, f64)>;

/// The files under a path are judged together, and those that match a glob one by one.
struct Group {
    key: String,
    prefix: String,
    glob: Globs,
    limits: Limits,
}

impl Thresholds {
    pub(crate) fn new(
        config: Option<&Map<String, Value>>,
        root: &Path,
    ) -> Result<Self, ReportError> {
        let mut thresholds = Self { global: None, groups: Vec::new() };
        for (key, value) in config.into_iter().flatten() {
            let invalid = |problem| ReportError::Threshold { group: key.clone(), problem };
            let limits = limits(value).map_err(invalid)?;
            if key == GLOBAL {
                thresholds.global = Some(limits);
                continue;
            }
            let path = Path::new(key.strip_prefix("<rootDir>/").unwrap_or(key));
            let name = names::join("", &path.strip_prefix(root).unwrap_or(path).to_string_lossy());
            let glob = Globs::new(std::slice::from_ref(&name), "")
                .map_err(|error| invalid(error.to_string()))?;
            let prefix = if key.ends_with('/') && !name.is_empty() { name + "/" } else { name };
            thresholds.groups.push(Group { key: key.clone(), prefix, glob, limits });
        }
        Ok(thresholds)
    }

    pub(crate) fn misses(&self, coverage: &Coverage) -> Vec<String> {
        let files = || coverage.files.iter().map(|(name, file)| (name.as_str(), file));
        let mut misses = Vec::new();
        for group in &self.groups {
            let (under, matched): (Vec<_>, Vec<_>) = files()
                .filter(|(name, _)| group.holds(name))
                .map(|(name, file)| (name, file.summary()))
                .partition(|(name, _)| name.starts_with(&group.prefix));
            if !under.is_empty() {
                let summary = under.iter().map(|(_, summary)| *summary).sum();
                misses.extend(check(&group.key, &summary, &group.limits));
            } else if matched.is_empty() {
                misses.push(format!("Coverage threshold for \"{}\" matches no file", group.key));
            }
            for (name, summary) in matched {
                misses.extend(check(name, &summary, &group.limits));
            }
        }
        if let Some(limits) = &self.global {
            let rest = files().filter(|(name, _)| !self.groups.iter().any(|g| g.holds(name)));
            let rest: Vec<_> = rest.map(|(_, file)| file.summary()).collect();
            let summary = if rest.is_empty() { coverage.summary() } else { rest.into_iter().sum() };
            misses.extend(check(GLOBAL, &summary, limits));
            if coverage.is_empty() && limits.iter().any(|(_, limit)| *limit > 0.0) {
                misses.push(format!("Coverage threshold for \"{GLOBAL}\" matches no file"));
            }
        }
        misses
    }
}

impl Group {
    fn holds(&self, name: &str) -> bool {
        name.starts_with(&self.prefix) || self.glob.is_match(name)
    }
}

fn limits(value: &Value) -> Result<Limits, String> {
    let object = value.as_object().ok_or("expected an object such as {\"lines\": 80}")?;
    let limit = |(metric, limit): (&String, &Value)| {
        if !Summary::METRICS.contains(&metric.as_str()) {
            return Err(format!("\"{metric}\" is not one of {}", Summary::METRICS.join(", ")));
        }
        Ok((metric.clone(), limit.as_f64().ok_or(format!("\"{metric}\" must be a number"))?))
    };
    object.iter().map(limit).collect()
}

fn check(label: &str, summary: &Summary, limits: &Limits) -> Vec<String> {
    let misses = summary.metrics().filter_map(|(metric, ratio)| {
        let (_, limit) = limits.iter().find(|(name, _)| name == metric)?;
        let (percent, uncovered) = (ratio.percent(), ratio.total - ratio.covered);
        let miss = if *limit < 0.0 && f64::from(uncovered) > -limit {
            format!("{uncovered} {metric} are uncovered, and at most {} may be", -limit)
        } else if percent < *limit {
            format!("{percent}% of {metric} are covered, and {limit}% must be")
        } else {
            return None;
        };
        Some(format!("Coverage threshold for \"{label}\" not met: {miss}"))
    });
    misses.collect()
}
