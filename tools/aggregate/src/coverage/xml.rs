//! Cobertura and Clover XML, which GitLab, Azure Pipelines and Jenkins read.

use std::{fmt::Write, path::Path};

use super::{Coverage, FileCoverage, Summary, base_name};
use crate::text::markup;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;

fn rates(summary: &Summary) -> String {
    let (lines, branches) = (summary.lines.percent() / 100.0, summary.branches.percent() / 100.0);
    format!(r#"line-rate="{lines:.4}" branch-rate="{branches:.4}" complexity="0""#)
}

pub(super) fn cobertura(coverage: &Coverage, root: &Path) -> String {
    let all = coverage.summary();
    let mut out = format!(
        "{DECLARATION}\n<coverage lines-valid=\"{}\" lines-covered=\"{}\" branches-valid=\"{}\" \
         branches-covered=\"{}\" {} timestamp=\"0\" version=\"0.1\">\n\
         <sources><source>{}</source></sources>\n<packages>\n",
        all.lines.total,
        all.lines.covered,
        all.branches.total,
        all.branches.covered,
        rates(&all),
        markup(&root.to_string_lossy()),
    );
    for (folder, files) in coverage.folders() {
        let name = if folder.is_empty() { "main".into() } else { markup(folder).replace('/', ".") };
        let summary = files.iter().map(|(_, file)| file.summary()).sum();
        let _ = writeln!(out, r#"<package name="{name}" {}><classes>"#, rates(&summary));
        for (name, file) in files {
            out += &cobertura_class(name, file);
        }
        out += "</classes></package>\n";
    }
    out + "</packages>\n</coverage>\n"
}

fn cobertura_class(name: &str, file: &FileCoverage) -> String {
    let (base, path, rates) = (markup(base_name(name)), markup(name), rates(&file.summary()));
    let mut out = format!("<class name=\"{base}\" filename=\"{path}\" {rates}><methods>\n");
    for (function, hits) in file.functions() {
        let (name, line) = (markup(&function.name), function.declaration.start.line);
        let _ = writeln!(
            out,
            "<method name=\"{name}\" hits=\"{hits}\" signature=\"()V\">\
             <lines><line number=\"{line}\" hits=\"{hits}\"/></lines></method>"
        );
    }
    out += "</methods><lines>\n";
    let branches = file.branch_lines();
    for (line, hits) in file.lines() {
        let branch = branches.get(&line).map_or(r#"branch="false""#.into(), |arms| {
            format!(r#"branch="true" condition-coverage="{}% ({arms})""#, arms.percent().floor())
        });
        let _ = writeln!(out, r#"<line number="{line}" hits="{hits}" {branch}/>"#);
    }
    out + "</lines></class>\n"
}

fn clover_metrics(summary: &Summary) -> String {
    let kinds = [
        ("statements", summary.lines),
        ("conditionals", summary.branches),
        ("methods", summary.functions),
    ];
    let mut elements = super::Ratio::default();
    let mut out = String::from("<metrics");
    for (kind, ratio) in kinds {
        let _ = write!(out, r#" {kind}="{}" covered{kind}="{}""#, ratio.total, ratio.covered);
        elements.add(ratio);
    }
    format!("{out} elements=\"{}\" coveredelements=\"{}\"/>\n", elements.total, elements.covered)
}

pub(super) fn clover(coverage: &Coverage, root: &Path) -> String {
    let mut out = format!(
        "{DECLARATION}\n<coverage generated=\"0\" clover=\"3.2.0\">\n\
         <project timestamp=\"0\" name=\"All files\">\n{}",
        clover_metrics(&coverage.summary())
    );
    for (name, file) in &coverage.files {
        let (base, path) = (markup(base_name(name)), markup(&root.join(name).to_string_lossy()));
        let metrics = clover_metrics(&file.summary());
        let _ = write!(out, "<file name=\"{base}\" path=\"{path}\">\n{metrics}");
        let branches = file.branch_lines();
        for (line, count) in file.lines() {
            let kind = branches.get(&line).map_or(r#"type="stmt""#.into(), |arms| {
                let missed = arms.total - arms.covered;
                format!(r#"type="cond" truecount="{}" falsecount="{missed}""#, arms.covered)
            });
            let _ = writeln!(out, r#"<line num="{line}" count="{count}" {kind}/>"#);
        }
        out += "</file>\n";
    }
    out + "</project>\n</coverage>\n"
}
