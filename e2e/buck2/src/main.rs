//! Evaluates the files that it is given in one module, and prints the value of the last.

use std::{env, fs};

use starlark::{
    environment::{GlobalsBuilder, LibraryExtension, Module},
    eval::Evaluator,
    syntax::{AstModule, Dialect},
    values::Value,
};

fn main() {
    use LibraryExtension::{Json, StructType, Typing};
    let globals = GlobalsBuilder::extended_by(&[Json, StructType, Typing]).build();
    Module::with_temp_heap(|module| {
        let mut evaluator = Evaluator::new(&module);
        let mut last = Value::new_none();
        for path in env::args().skip(1) {
            let source =
                fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
            last = AstModule::parse(&path, source, &Dialect::Extended)
                .and_then(|ast| evaluator.eval_module(ast, &globals))
                .unwrap_or_else(|error| panic!("{error}"));
        }
        println!("{}", last.to_str());
    });
}
