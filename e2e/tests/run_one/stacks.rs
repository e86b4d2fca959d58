//! Stacks point at the sources, and no map can change a verdict.

use argus_core::result::{Failure, Outcome, StackFrame};
use argus_e2e::{Project, vms};

use super::program::{Program, TEST_FILE, failures};

fn places(failure: &Failure) -> Vec<String> {
    let place = |frame: &StackFrame| match frame {
        StackFrame::Source { location, .. } => {
            format!("{}:{}:{}", location.path, location.line, location.column)
        }
        StackFrame::Raw(text) => format!("raw {text}"),
    };
    failure.stack.iter().map(place).collect()
}

#[test]
fn columns_count_utf16_units_after_non_ascii_text() {
    let line = "test('é漢😀', () => { const ñ: string = '😀😀'; expect(ñ + 'é').toBe('漢'); });";
    let column = line[..line.find("toBe").unwrap()].encode_utf16().count() + 1;
    for vm in vms() {
        let result = Program::of(&format!("\u{feff}// 漢\r\ntype A = 1;\r\n{line}\r\n"), vm).run();

        let failure = failures(&result)[0];
        assert_eq!(places(failure), [format!("a.test.ts:3:{column}")], "{}", vm.engine);
        assert_eq!(failure.excerpt.as_ref().unwrap().lines, ["// 漢", "type A = 1;", line]);
    }
}

fn through_a_package() -> Project {
    Project::with_files(&[
        (TEST_FILE, "import { run } from 'pkg';\n\ntest('fails', () => {\n  run();\n});"),
        ("node_modules/pkg/index.js", "exports.run = () => {\n  throw new Error('deep');\n};"),
    ])
}

#[test]
fn the_excerpt_skips_packages() {
    for vm in vms() {
        let result = Program::link(through_a_package(), vm, &[TEST_FILE]).run();

        let failure = failures(&result)[0];
        let places = places(failure);
        assert_eq!(places.len(), 2, "{places:?}");
        assert!(places[0].starts_with("node_modules/pkg/index.js:2:"), "{places:?}");
        let location = &failure.excerpt.as_ref().unwrap().location;
        assert_eq!((location.path.as_str(), location.line), (TEST_FILE, 4));
    }
}

#[test]
fn a_damaged_map_leaves_raw_frames_and_the_verdict() {
    let program = Program::link(through_a_package(), &vms()[0], &[TEST_FILE]);
    let scrambled =
        program.project.read("prelude.map").replace(r#""mappings":""#, r#""mappings":"A,"#);
    for map in [scrambled.as_str(), "{"] {
        program.project.write("prelude.map", map);

        let result = program.run();

        assert_eq!(result.outcome, Outcome::Failed);
        assert!(places(failures(&result)[0]).iter().any(|place| place.starts_with("a.test.ts:4:")));
    }
    assert!(places(failures(&program.run())[0])[0].contains("argus-prelude.js"));
}

#[test]
fn a_message_that_imitates_a_frame_stays_in_the_message() {
    let result = Program::on_default_vm(
        "test('fails', () => {\n  throw new Error('see\\n    at fake (other.js:1:1)');\n});",
    )
    .run();

    let failure = failures(&result)[0];
    assert_eq!(failure.message, "Error: see\n    at fake (other.js:1:1)");
    assert!(places(failure)[0].starts_with("a.test.ts:2:"));
}

#[test]
fn stacks_that_logs_and_messages_quote_are_mapped() {
    let result = Program::on_default_vm(
        "function explode() {\n  throw new Error('inner');\n}\n\
         test('fails', () => {\n  console.error(new Error('logged'));\n  expect(explode).not.toThrow();\n});",
    )
    .run();

    let (message, log) = (&failures(&result)[0].message, &result.logs[0].text);
    assert!(message.contains("at explode (a.test.ts:2:"), "{message}");
    assert!(log.starts_with("Error: logged\n    at a.test.ts:5:"), "{log}");
    assert!(!message.contains("argus-") && !log.contains("argus-"), "{message}\n{log}");
}
