//! Tells the flags of `argus-test` from Jest's. One `--test_arg` goes to both kinds of test.

use clap::{Arg, CommandFactory, Parser};

use crate::{error::ActionError, test_action::Contract};

const UPDATE: [&str; 3] = ["-u", "--updateSnapshot", "--update-snapshot"];
const THRESHOLD: [&str; 2] = ["--coverageThreshold", "--coverage-threshold"];

/// Gives the words that are left for Jest too.
pub(super) fn split(words: &[String]) -> Result<(Contract, Vec<String>), ActionError> {
    let command = Contract::command();
    let (mut own, mut for_jest) = (vec!["argus-bundle jest"], Vec::new());
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let flag = flag_of(word);
        let known = command.get_arguments().find(|arg| is_spelled(arg, flag));
        match (known.map(|arg| arg.get_action().takes_values()), flag == word) {
            (Some(true), true) => own.extend([word].into_iter().chain(words.next())),
            (Some(true), false) | (Some(false), true) => own.push(word),
            // Only Jest gives a switch a value.
            (Some(false), false) | (None, _) => for_jest.push(word.to_owned()),
        }
    }
    let contract =
        Contract::try_parse_from(own).map_err(|error| ActionError::Usage(error.to_string()))?;

    let has = |flags: &[&str]| for_jest.iter().any(|word| flags.contains(&flag_of(word)));
    let refusal = if has(&UPDATE) && contract.update_snapshots_in.is_none() {
        let command = contract.update_command.as_deref().unwrap_or("the suite's update target");
        format!("a test cannot write snapshots; use `{command}` in place of -u")
    } else if has(&THRESHOLD) {
        "one file cannot be held to --coverageThreshold; give it to an `argus_coverage_test`".into()
    } else if contract.options().shard.is_some() {
        "Jest cannot split the tests of a file; remove `shard_count`".into()
    } else {
        return Ok((contract, for_jest));
    };
    Err(ActionError::Usage(refusal))
}

fn flag_of(word: &str) -> &str {
    word.split_once('=').map_or(word, |(flag, _)| flag)
}

fn is_spelled(arg: &Arg, flag: &str) -> bool {
    let mut names = arg.get_all_aliases().into_iter().flatten().chain(arg.get_long());
    names.any(|name| flag.strip_prefix("--") == Some(name))
        || arg.get_short().is_some_and(|letter| flag == format!("-{letter}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split_line(line: &str) -> Result<(Contract, Vec<String>), ActionError> {
        split(&line.split(' ').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn jest_gets_the_words_that_argus_test_does_not_know() {
        let line = "--memory-limit 512 --config=a.js -t x --testTimeout 9 --randomize --seed=3";
        let (contract, for_jest) = split_line(line).unwrap();
        assert_eq!(for_jest, ["--config=a.js", "--testTimeout", "9"]);
        let options = contract.options();
        assert_eq!((options.test_name_pattern.unwrap(), options.seed), ("x".into(), 3));
    }

    #[test]
    fn a_flag_that_would_do_nothing_is_refused() {
        for line in ["-u", "--coverageThreshold={}", "--total-shards=2"] {
            assert!(split_line(line).is_err(), "{line}");
        }
        assert!(split_line("-u --update-snapshots-in=.").is_ok());
    }
}
