//! npm's iam-simulate, which `make bench` and `make differential` install under `target/peers`.

use serde_json::Value;

use super::{Run, Sandbox, repository};

/// Each case has `identity`, `boundary`, `scps`, `action`, `resource` and `context`. Gives each answer, and the
/// seconds that evaluating all of them takes.
pub fn iam_simulate(cases: &[Value]) -> (Vec<String>, f64) {
    let sandbox = Sandbox::new().env(
        "NODE_PATH",
        repository("target/peers/node_modules").to_str().unwrap(),
    );
    let mut node = sandbox.program(super::tools::tool("node"));
    let run = Run::of(
        node.arg(repository("tools/iam-simulate.cjs"))
            .write_stdin(Value::from(cases).to_string()),
    );
    let printed = run.exits(0).json();
    (
        serde_json::from_value(printed["answers"].clone()).unwrap(),
        printed["seconds"].as_f64().unwrap(),
    )
}
