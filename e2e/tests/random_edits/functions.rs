//! Makes random edits inside the functions of a module. After each, the cached results must be
//! those of a run that takes none.
//!
//! `EDIT_STEPS` sets how many edits it makes, and `EDIT_SEED` which.

use std::fmt::Write;

use argus_core::digest::Digest;
use argus_e2e::{Project, Run, binary, vms};

use super::{setting, values_in};

const EXPORTS: usize = 5;
const MAX_DEPTH: usize = 3;

/// Each declares `NAME` with the parameters `PARAMETERS` and the body `BODY`, and says how to call it.
const FORMS: [(&str, &str); 7] = [
    ("function NAME(PARAMETERS) { BODY }", "NAME()"),
    ("const NAME = (PARAMETERS) => { BODY };", "NAME()"),
    ("const NAME = { call(PARAMETERS) { BODY } }.call;", "NAME()"),
    (
        "class NAME { constructor(PARAMETERS) { this.value = (() => { BODY })(); } }",
        "new NAME().value",
    ),
    ("class NAME { get value() { BODY } }", "new NAME().value"),
    ("function* NAME(PARAMETERS) { BODY }", "NAME().next().value"),
    ("function NAME(value = (PARAMETERS) => { BODY }) { return value(); }", "NAME()"),
];

struct Dice(Digest);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = Digest::of(self.0);
        usize::from(self.0.as_ref()[0]) % limit
    }
}

#[derive(Default)]
struct Function {
    form: usize,
    value: usize,
    parameters: usize,
    blank_lines: usize,
    /// Whether its value holds the line on which a stack finds it.
    reads_stack: bool,
    /// Each with whether it is called, or only shows its length.
    inner: Vec<(bool, Function)>,
}

impl Function {
    fn edit(&mut self, dice: &mut Dice, depth: usize) {
        let (count, which) = (self.inner.len(), dice.below(self.inner.len().max(1)));
        if count > 0 && dice.below(3) > 0 {
            return self.inner[which].1.edit(dice, depth + 1);
        }
        match dice.below(10) {
            0 => self.form = dice.below(FORMS.len()),
            1 => self.parameters = dice.below(3),
            2 => self.blank_lines = dice.below(3),
            3 => self.reads_stack = dice.below(4) == 0,
            4 | 5 if depth < MAX_DEPTH && count < 3 => {
                self.inner.insert(which, (dice.below(2) == 0, Self::default()));
            }
            6 if count > 0 => self.inner[which].0 ^= true,
            7 if count > 1 => drop(self.inner.remove(which)),
            _ => self.value = dice.below(4),
        }
    }

    /// Its declaration, and the expression that calls it.
    fn print(&self, name: &str) -> (String, String) {
        let (mut body, mut parts) = ("\n".repeat(self.blank_lines), vec![self.value.to_string()]);
        for (index, (is_called, inner)) in self.inner.iter().enumerate() {
            let inner_name = format!("{name}_{index}");
            let (declaration, call) = inner.print(&inner_name);
            _ = writeln!(body, "{declaration}");
            parts.push(if *is_called { call } else { format!("{inner_name}.length") });
        }
        parts.extend(
            self.reads_stack.then(|| r"/shop\.js:(\d+)/.exec(new Error().stack)[1]".into()),
        );
        _ = write!(body, "return '(' + [{}].join() + ')';", parts.join(", "));
        let (form, parameters) = (FORMS[self.form], ["a", "b"][..self.parameters].join(", "));
        let fill = |text: &str| text.replace("NAME", name).replace("PARAMETERS", &parameters);
        (fill(form.0).replace("BODY", &body), fill(form.1))
    }
}

#[test]
fn no_edit_inside_a_function_leaves_a_stale_pass() {
    for (index, vm) in vms().iter().enumerate() {
        let (seed, steps) = (setting("EDIT_SEED", 1), setting("EDIT_STEPS", 60));
        let mut dice = Dice(Digest::of_json(&(seed, index)));
        let project = Project::with_files(&[]);
        let mut functions: Vec<_> = (0..EXPORTS).map(|_| Function::default()).collect();
        for number in 0..EXPORTS {
            let title = format!("`<f{number}=${{require('./shop').run{number}()}}>`");
            project.write(&format!("f{number}.test.js"), format!("test({title}, () => {{}});"));
        }
        let run = |cache: &str, flags: &[&str]| {
            let mut argus = project.command(binary("argus"));
            argus.env("ARGUS_CACHE_DIRECTORY", project.path(cache)).env("ARGUS_HERMES", &vm.path);
            Run::of(argus.arg("--verbose").args(flags)).exits(0).output()
        };

        let mut hits = 0;
        for step in 0..steps {
            for _ in 0..if step == 0 { 100 } else { 1 } {
                functions[dice.below(EXPORTS)].edit(&mut dice, 0);
            }
            let mut source = String::new();
            for (number, function) in functions.iter().enumerate() {
                let (declaration, call) = function.print(&format!("f{number}"));
                _ = writeln!(source, "{declaration}\nexports.run{number} = () => {call};");
            }
            project.write("shop.js", &source);

            let (reused, fresh) =
                (run("../cache-reused", &[]), values_in(&run("../cache-fresh", &["--rerun"])));
            assert_eq!(fresh.len(), EXPORTS);
            assert_eq!(
                values_in(&reused),
                fresh,
                "step {step} of the seed {seed}, on {}:\n{source}",
                vm.engine
            );
            hits += reused.matches("(cached)").count() as u64;
        }
        assert!(hits > steps, "only {hits} passes were reused in {steps} steps");
    }
}
