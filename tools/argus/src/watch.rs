//! `--watch`: a loop that turns saves and key presses into runs.

mod cycle;
mod event;
mod folders;
mod keyboard;
mod scope;
mod screen;

use std::{
    collections::BTreeSet,
    mem,
    sync::mpsc,
    time::{Duration, Instant},
};

use argus_core::exit::Exit;

use self::{
    cycle::{Next, Trigger, Watch},
    event::{Event, Key},
    folders::Folders,
    keyboard::Keyboard,
    scope::Scope,
};
use crate::{args::Cli, error::Error, output, signals};

/// An editor saves in several steps. A run starts after this much quiet, or after `PATIENCE`.
const QUIET: Duration = Duration::from_millis(8);
const PATIENCE: Duration = Duration::from_millis(200);

pub(crate) fn watch(cli: Cli) -> Result<Exit, Error> {
    let (sender, events) = mpsc::channel();
    let quit = sender.clone();
    signals::on_termination(move || drop(quit.send(Event::Quit)))?;
    let _keyboard = Keyboard::listen(sender.clone());
    let mut watch = Watch {
        origin: cli.suite.select.patterns.clone(),
        args: cli.suite,
        report: cli.report,
        scope: if cli.mode.watch_all { Scope::All } else { Scope::Affected },
        seen: None,
        last_run: BTreeSet::new(),
        not_passed: BTreeSet::new(),
        ran_the_edit: BTreeSet::new(),
        explanation: Vec::new(),
        last_error: None,
        was_cut_short: false,
        is_change_waiting: false,
        folders: Folders::new(sender.clone())?,
        sender,
        events,
    };
    let mut next = watch.cycle(Trigger::Selection)?;
    loop {
        next = match next {
            Next::Quit => return Ok(Exit::Passed),
            Next::Wait => watch.wait(),
            Next::Run(trigger) => match watch.cycle(trigger) {
                Err(error @ Error::Watch(_)) => return Err(error),
                Err(error) => watch.survive(&error, trigger),
                Ok(next) => next,
            },
        };
    }
}

impl Watch {
    /// Shows an error that the next save may fix, such as a broken config.
    fn survive(&mut self, error: &Error, trigger: Trigger) -> Next {
        self.seen = None;
        let is_new = self.last_error.replace(error.to_string()) != self.last_error;
        if is_new || trigger != Trigger::Change {
            screen::clear();
            output::complain(error);
            self.show_keys();
        }
        Next::Wait
    }

    fn wait(&mut self) -> Next {
        let mut changed_at = mem::take(&mut self.is_change_waiting).then(Instant::now);
        loop {
            let event = match changed_at {
                None => self.events.recv().ok(),
                Some(first) if first.elapsed() > PATIENCE => None,
                Some(_) => self.events.recv_timeout(QUIET).ok(),
            };
            match event {
                None => return Next::Run(Trigger::Change),
                Some(Event::Changed(paths)) if self.folders.notice(&paths) => {
                    changed_at.get_or_insert_with(Instant::now);
                }
                Some(Event::Key(key)) => {
                    self.is_change_waiting = changed_at.is_some();
                    return self.press(key);
                }
                Some(Event::Quit) => return Next::Quit,
                Some(Event::Changed(_) | Event::RunEnded) => {}
            }
        }
    }

    fn press(&mut self, key: Key) -> Next {
        match key {
            Key::Char('q') | Key::EndOfInput => return Next::Quit,
            Key::Enter => return Next::Run(Trigger::Again),
            Key::Char('u') => return Next::Run(Trigger::UpdateSnapshots),
            Key::Char('a') => self.unfilter(Scope::All),
            Key::Char('o') => self.unfilter(Scope::Affected),
            Key::Char('c') => self.unfilter(self.scope),
            Key::Char('f') if self.scope == Scope::Failed => self.scope = Scope::Affected,
            Key::Char('f') => self.scope = Scope::Failed,
            Key::Char('p') => {
                let Some(pattern) = self.ask("file paths") else { return Next::Wait };
                self.filter_paths(Some(pattern).filter(|text| !text.is_empty()));
            }
            Key::Char('t') => {
                let Some(pattern) = self.ask("test names") else { return Next::Wait };
                self.args.select.name_pattern = Some(pattern).filter(|text| !text.is_empty());
            }
            Key::Char('e') => {
                screen::explain(&self.explanation);
                return Next::Wait;
            }
            Key::Char('w' | '?') => {
                screen::help();
                return Next::Wait;
            }
            _ => return Next::Wait,
        }
        Next::Run(Trigger::Selection)
    }

    fn unfilter(&mut self, scope: Scope) {
        self.scope = scope;
        self.args.select.name_pattern = None;
        self.filter_paths(None);
    }

    fn filter_paths(&mut self, pattern: Option<String>) {
        let select = &mut self.args.select;
        select.patterns = pattern.into_iter().collect();
        select.more_patterns.clear();
        (select.by_path, select.related, select.only_failures) = (false, false, false);
    }

    /// Reads a line. `None` if the user thought better of it.
    fn ask(&mut self, subject: &str) -> Option<String> {
        screen::ask(subject);
        let mut text = String::new();
        loop {
            screen::answer(&text);
            match self.events.recv().ok()? {
                Event::Key(Key::Enter) => return Some(text),
                Event::Key(Key::Char(letter)) => text.push(letter),
                Event::Key(Key::Backspace) => drop(text.pop()),
                Event::Key(Key::Escape | Key::EndOfInput) => {
                    screen::clear();
                    self.show_keys();
                    return None;
                }
                Event::Changed(paths) => self.is_change_waiting |= self.folders.notice(&paths),
                Event::Quit => return self.sender.send(Event::Quit).ok().and(None),
                Event::RunEnded => {}
            }
        }
    }
}
