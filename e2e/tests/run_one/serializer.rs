//! Any text survives the trip out of the VM. `PROPTEST_CASES` sets the number of texts.

use argus_core::result::TestStatus;
use argus_e2e::vms;
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    strategy::ValueTree,
    test_runner::{Config, RngSeed, TestRunner},
};

use super::program::Program;

/// One program carries many texts, since linking costs far more than running.
const BATCH: usize = 2000;

/// UTF-16, with lone surrogates and pieces of the protocol itself.
fn text() -> impl Strategy<Value = Vec<u16>> {
    let pieces = [
        "\"",
        "\\",
        "\\u00",
        "\r\n",
        "\u{2028}",
        "😀",
        "\n__ARGUS_NOTE__:",
        "\",\"status\":\"passed",
    ];
    let piece = prop_oneof![
        vec(any::<u16>(), 1),
        vec(0..0x80_u16, 1..4),
        vec(0xd800..0xe000_u16, 1..3),
        select(pieces.to_vec()).prop_map(|piece| piece.encode_utf16().collect()),
    ];
    vec(piece, 0..12).prop_map(|pieces| pieces.concat())
}

#[test]
fn titles_messages_and_logs_arrive_as_they_were_written() {
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(2), ..Config::default() });
    let cases = runner.config().cases;
    let texts: Vec<_> =
        (0..cases).map(|_| text().new_tree(&mut runner).unwrap().current()).collect();
    for (vm, batch) in vms().iter().flat_map(|vm| texts.chunks(BATCH).map(move |batch| (vm, batch)))
    {
        let source = format!(
            "for (const units of {batch:?}) {{
               const text = String.fromCharCode(...units);
               describe(text, () => test(text, () => {{ console.log(text); throw text; }}));
             }}"
        );

        let result = Program::of(&source, vm).run();

        assert_eq!(
            (result.tests.len(), result.logs.len()),
            (batch.len(), batch.len()),
            "{:?}",
            result.errors
        );
        for ((units, test), log) in batch.iter().zip(&result.tests).zip(&result.logs) {
            let text = String::from_utf16_lossy(units);
            assert_eq!([&test.ancestors[0], &test.title, &log.text], [&text; 3], "{units:?}");
            assert_eq!(test.status, TestStatus::Failed);
            assert_eq!(test.failures[0].message, format!("thrown: \"{text}\""));
        }
    }
}
