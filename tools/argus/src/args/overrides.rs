//! The options of a Jest config that may also be given as flags.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use serde_json::{Map, Value};

#[derive(Clone, Copy)]
enum Kind {
    Switch,
    Number,
    Text,
    List,
    Json,
}

const OPTIONS: &[(&str, Kind, &str)] = &[
    ("testTimeout", Kind::Number, "The default limit for one test, in milliseconds"),
    ("testMatch", Kind::List, "Globs for test files"),
    ("testPathIgnorePatterns", Kind::List, "Regular expressions for test files to leave out"),
    ("collectCoverageFrom", Kind::List, "Globs for the files whose coverage is reported"),
    ("reporters", Kind::List, "Jest reporters to run; `default` is the terminal report"),
    // The rest work, and are left out of the help.
    ("automock", Kind::Switch, ""),
    ("clearMocks", Kind::Switch, ""),
    ("coveragePathIgnorePatterns", Kind::List, ""),
    ("coverageProvider", Kind::Text, ""),
    ("globalSetup", Kind::Text, ""),
    ("globalTeardown", Kind::Text, ""),
    ("globals", Kind::Json, ""),
    ("haste", Kind::Json, ""),
    ("injectGlobals", Kind::Switch, ""),
    ("maxConcurrency", Kind::Number, ""),
    ("moduleDirectories", Kind::List, ""),
    ("moduleFileExtensions", Kind::List, ""),
    ("moduleNameMapper", Kind::Json, ""),
    ("modulePathIgnorePatterns", Kind::List, ""),
    ("modulePaths", Kind::List, ""),
    ("preset", Kind::Text, ""),
    ("projects", Kind::List, ""),
    ("resetMocks", Kind::Switch, ""),
    ("resetModules", Kind::Switch, ""),
    ("restoreMocks", Kind::Switch, ""),
    ("roots", Kind::List, ""),
    ("setupFiles", Kind::List, ""),
    ("setupFilesAfterEnv", Kind::List, ""),
    ("snapshotSerializers", Kind::List, ""),
    ("testEnvironment", Kind::Text, ""),
    ("testEnvironmentOptions", Kind::Json, ""),
    ("testFailureExitCode", Kind::Number, ""),
    ("testLocationInResults", Kind::Switch, ""),
    ("testRegex", Kind::List, ""),
    ("testResultsProcessor", Kind::Text, ""),
    ("transformIgnorePatterns", Kind::List, ""),
    ("unmockedModulePathPatterns", Kind::List, ""),
    ("waitForUnhandledRejections", Kind::Switch, ""),
    ("watchPathIgnorePatterns", Kind::List, ""),
];

/// The options that were given, as a config file would hold them.
#[derive(Clone, Default)]
pub(crate) struct Overrides(pub(crate) Map<String, Value>);

impl Args for Overrides {
    fn augment_args(command: Command) -> Command {
        let arguments = OPTIONS.iter().map(|&(name, kind, help)| {
            let arg = Arg::new(name).long(name).help(help).hide(help.is_empty());
            match kind {
                Kind::Switch => arg.value_parser(clap::value_parser!(bool)),
                Kind::Number => arg.value_name("N").value_parser(clap::value_parser!(u32)),
                Kind::Text => arg,
                Kind::List => arg.value_name("VALUE").num_args(1..).action(ArgAction::Append),
                Kind::Json => arg.value_parser(|text: &str| serde_json::from_str::<Value>(text)),
            }
        });
        command.args(arguments).mut_arg("testEnvironment", |arg| arg.alias("env"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Overrides {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = OPTIONS.iter().filter_map(|&(name, kind, _)| {
            let value = match kind {
                Kind::Switch => Value::from(*matches.get_one::<bool>(name)?),
                Kind::Number => Value::from(*matches.get_one::<u32>(name)?),
                Kind::Text => Value::from(matches.get_one::<String>(name)?.as_str()),
                Kind::List => matches.get_many::<String>(name)?.flat_map(items).collect(),
                Kind::Json => matches.get_one::<Value>(name)?.clone(),
            };
            Some((name.to_owned(), value))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}

/// Jest also takes a list as one JSON array.
fn items(word: impl AsRef<str>) -> Vec<String> {
    serde_json::from_str(word.as_ref()).unwrap_or_else(|_| vec![word.as_ref().to_owned()])
}
