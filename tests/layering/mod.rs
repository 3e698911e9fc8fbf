//! Imports run down the architecture's table, and never in a circle.

mod graph;

use std::collections::BTreeMap;

use self::graph::Graph;
use crate::support::{Sandbox, repository};

/// The row of each module in the page's table of modules.
fn rows(page: &str) -> BTreeMap<String, usize> {
    let table = page
        .lines()
        .skip_while(|line| !line.starts_with("| Module |"))
        .take_while(|line| line.starts_with('|'));
    let mut rows = BTreeMap::new();
    for (row, line) in table.enumerate() {
        let first_cell = line.split('|').nth(1).unwrap();
        for module in first_cell.split('`').skip(1).step_by(2) {
            rows.insert(module.to_owned(), row);
        }
    }
    rows
}

/// Each import of a module that is above its importer, or beside it.
fn imports_against_the_order(graph: &Graph, rows: &BTreeMap<String, usize>) -> Vec<String> {
    let module = |file: &str| file.split(['/', '.']).next().unwrap().to_owned();
    let mut found = Vec::new();
    for (user, used) in graph.uses.iter().chain(&graph.reexports) {
        for file in used.keys() {
            let (own, other) = (module(user), module(file));
            if own != other && rows.get(&own) >= rows.get(&other) {
                found.push(format!("{user} imports {file}"));
            }
        }
    }
    found
}

#[test]
fn imports_run_down_the_architectures_table() {
    let graph = Graph::read(&repository("src"));
    let rows = rows(&std::fs::read_to_string(repository("docs/architecture.md")).unwrap());
    assert_eq!(
        Vec::from_iter(rows.keys()),
        Vec::from_iter(&graph.top_modules)
    );
    assert_eq!(imports_against_the_order(&graph, &rows), [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let graph = Graph::read(&repository("src"));
    let circles = graph.circles();
    let shown = Vec::from_iter(circles.iter().map(|circle| graph.describe(circle)));
    assert!(shown.is_empty(), "\n{}", shown.join("\n"));
}

/// `high/mod.rs` uses `low/item.rs`, to which `more` is added.
fn made_up_crate(more: &str) -> Graph {
    let sandbox = Sandbox::new();
    sandbox
        .write("lib.rs", "mod high; mod low;")
        .write(
            "high/mod.rs",
            "mod leaf; pub use leaf::*; pub struct High(crate::low::Renamed); pub fn run() {}",
        )
        .write("high/leaf.rs", "use super::High; pub fn leaf(_: High) {}")
        .write("low/mod.rs", "mod item; pub use item::Low as Renamed;")
        .write("low/item.rs", format!("pub struct Low; {more}"));
    Graph::read(&sandbox.path(""))
}

#[test]
fn a_circle_is_found_however_the_import_is_spelled() {
    for more in [
        "use crate::high::High;",
        "use crate::{high::{High as Other}};",
        "use crate::high::{self}; fn f() { high::run() }",
        "use crate::high::*; fn f() { run() }",
        "fn f() { use crate::high::run; }",
        "fn f(_: Vec<super::super::high::High>) {}",
        "fn f() { vec![(0..crate::high::run())]; }",
        "#[arg(value_parser = crate::high::run)] struct S;",
        "mod inner { impl crate::high::High {} }",
        "pub use crate::high::High; fn f(_: High) {}",
    ] {
        let graph = made_up_crate(more);
        let circles = Vec::from_iter(graph.circles());
        assert_eq!(circles, [["high/mod.rs", "low/item.rs"]], "{more}");
    }
    let graph = made_up_crate("use crate::high::leaf;");
    assert_eq!(
        graph.describe(graph.circles().first().unwrap()),
        "high/leaf.rs uses high/mod.rs: High\n\
         high/mod.rs uses low/item.rs: Low\n\
         low/item.rs uses high/leaf.rs: leaf\n"
    );
}

#[test]
fn tests_reexports_and_mentions_make_no_circle() {
    for more in [
        "#[cfg(test)] mod tests { use crate::high::High; }",
        "pub use crate::high::High;",
        "use crate::high::*; fn f(run: u8) -> u8 { run }",
        "use crate::high::*; fn f() { vec![a.run()]; }",
        "/// [`crate::high::High`]\nconst A: &str = \"crate::high::High\";",
    ] {
        assert!(made_up_crate(more).circles().is_empty(), "{more}");
    }
}

#[test]
fn an_import_from_above_or_beside_is_found() {
    let found = |table: &str, more: &str| {
        let rows = rows(&format!("| Module | Job |\n|---|---|\n{table}"));
        imports_against_the_order(&made_up_crate(more), &rows)
    };
    let in_order = "| `high` | |\n| `low` | |";
    assert_eq!(found(in_order, ""), [""; 0]);
    assert_eq!(
        found(in_order, "pub use crate::high::High;"),
        ["low/item.rs imports high/mod.rs"]
    );
    assert_eq!(
        found("| `high`, `low` | |", ""),
        ["high/mod.rs imports low/item.rs"]
    );
}
