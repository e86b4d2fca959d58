use super::*;

const LOAD: &str = "load(\"@rules_argus//rules:defs.bzl\", \"argus_test\")\n\n";

fn try_update(source: &str, deps: &[&str]) -> Result<String, Error> {
    let deps = Value::List(deps.iter().map(|it| (*it).to_owned()).collect());
    let attributes =
        vec![("size", Value::Initial("\"small\"")), ("config", Value::Absent), ("deps", deps)];
    let rule = Rule { kind: "argus_test", name: "tests".into(), attributes };
    update("BUILD", source, &[rule], |name| name == "old")
}

/// A second update changes nothing, and the ends of the lines do not matter.
fn updated(source: &str, deps: &[&str]) -> String {
    let text = try_update(source, deps).unwrap();
    assert_eq!(try_update(&text, deps).unwrap(), text);
    if source.contains('\n') {
        let other = try_update(&source.replace('\n', "\r\n"), deps).unwrap();
        assert_eq!(other, text.replace('\n', "\r\n"));
    }
    text
}

fn suite(attributes: &str) -> String {
    format!("{LOAD}argus_test(\n    name = \"tests\",\n{attributes})\n")
}

#[test]
fn what_people_wrote_is_kept() {
    let before = r#"# A (note.
load("@rules_argus//rules:defs.bzl", "ArgusInfo", "argus_library", "argus_test")

argus_library(name = "old")

genrule(name = 'other', cmd = """ ") """)

argus_test(
    name = "tests",
    config = "a.json",
    tags = ["slow"],  # Why.
    deps = [
        # First.
        ":a",  # Still needed.
        ":gone",
        ":mine",  # keep: it is read by path
        (PREFIX) + (":x"),
        # keep
        # It is generated.
        ":too",
        # Last.
    ],
)
"#;
    let after = before
        .replace(r#""ArgusInfo", "argus_library", "argus_test""#, r#""ArgusInfo", "argus_test""#)
        .replace("argus_library(name = \"old\")\n\n", "")
        .replace("    config = \"a.json\",\n", "")
        .replace(":gone", ":b");
    assert_eq!(updated(before, &[":a", ":b", ":mine"]), after);
    assert_eq!(updated(before, &[":a", ":b"]), after);
}

#[test]
fn only_the_plain_list_of_a_sum_is_managed() {
    for (before, deps, after) in [
        ("[':a'] + select({'c': [':d']})", &[":b"][..], "[\":b\"] + select({'c': [':d']})"),
        ("MORE + ([':a'])", &[], "MORE + ([])"),
        ("[':mine'] + [':a', ':x']", &[":a"], "[':mine'] + [':a']"),
        ("[':a'] + MORE + [':b']", &[":a", ":b"], "[':a'] + MORE + [':b']"),
        ("glob(['a'])", &[], "glob(['a'])"),
        ("glob([\n'a',  # keep\n])", &[":a"], "glob([\n'a',  # keep\n])"),
        ("[  # keep\n':a']", &[":b"], "[  # keep\n':a']"),
        ("[':a' # 1\n,  # keep\n':b']", &[], "[\n        # 1\n        ':a',  # keep\n    ]"),
        ("[':b', ':a']", &[":a", ":b"], "[':b', ':a']"),
        ("[(':a'), ':b', ':b']", &[":b"], "[':b']"),
    ] {
        let [before, after] = [before, after].map(|it| suite(&format!("    deps = {it},\n")));
        assert_eq!(updated(&before, deps), after);
    }
}

#[test]
fn the_comments_of_what_goes_stay() {
    let before = suite("    config = 'a',  # One.\n    deps = [\n        ':a',  # Two.\n    ],\n");
    assert_eq!(updated(&before, &[]), suite("    # One.\n    # Two.\n"));
    let before = "load(\n    '@rules_argus//rules:defs.bzl',\n    'argus_check',  # Why.\n)\n";
    assert!(updated(before, &[]).contains("\"argus_test\",\n    # Why.\n)"));
}

#[test]
fn a_dict_keeps_its_marked_entries() {
    let pairs = [("A", "1"), ("B", "2"), ("C", "\t")].map(|(key, it)| (key.into(), it.into()));
    let attributes = vec![("env", Value::Dict(pairs.into()))];
    let rules = [Rule { kind: "argus_test", name: "tests".into(), attributes }];
    let before = suite("    env = {'A': '0', 'D': '0', 'B': '0',  # keep\n    },\n");
    let after = suite(
        "    env = {\n        \"A\": \"1\",\n        'B': '0',  # keep\n        \"C\": \"\t\",\n    },\n",
    );
    for source in [&before, &after] {
        assert_eq!(update("BUILD", source, &rules, |_| false).unwrap(), after);
    }
}

#[test]
fn an_attribute_and_a_load_are_added() {
    let deps = "    deps = [\":a\"],\n";
    assert_eq!(updated("argus_test(name = \"tests\")\n", &[":a"]), suite(deps));
    assert_eq!(updated("", &[":a"]), suite(&format!("    size = \"small\",\n{deps}")));
    let text =
        updated("'''Doc.'''\n\n# Note.\nargus_test(\n    name = 'tests'  # Why.\n)\n", &[":a"]);
    let call = format!("argus_test(\n    name = 'tests',  # Why.\n{deps})\n");
    assert_eq!(text, format!("'''Doc.'''\n\n{LOAD}# Note.\n{call}"));
}

#[test]
fn a_kept_target_is_left_alone() {
    let source = "load('//:mine.bzl', 'argus_test', 'mine')\n\n# keep\nmine(name = 'tests')\n\
        argus_test(name = 'old')  # keep\n";
    assert_eq!(updated(source, &[":a"]), source);
}

#[test]
fn a_target_goes_with_its_blank_line() {
    let source = suite("") + "\nargus_test(name = 'old', args = ['''\n# keep\n'''])\n";
    assert_eq!(updated(&source, &[]), suite(""));
    let source = suite("") + "a();argus_test(name = 'old');b()\n";
    assert_eq!(updated(&source, &[]), suite("") + "a();b()\n");
}

#[test]
fn what_would_be_lost_is_refused() {
    for (source, cause) in [
        (
            "\nargus_test(name = 'old', data = [\n'a',  # keep\n])",
            "BUILD:2: old is no longer needed",
        ),
        ("argus_library(name = 'tests')", "BUILD:1: `argus sync` needs the name tests"),
        ("filegroup(name = 'tests')", "calls `filegroup`"),
        ("argus_test(name = 'tests', deps = MINE)", "`deps` of tests, and would lose"),
    ] {
        let error = try_update(source, &[":a"]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
