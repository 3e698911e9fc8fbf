//! Lists `policies/**/*.yaml` for the binary to embed, so that a new workload needs no Rust.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=policies");
    let mut files = Vec::new();
    collect(Path::new("policies"), &mut files)?;
    files.sort();
    let mut code = String::from("&[\n");
    for file in &files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let path = file.to_string_lossy().replace('\\', "/");
        let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))");
        let content = fs::read_to_string(file)?;
        let index = index(&content);
        writeln!(
            code,
            "BuiltIn {{ name: {name:?}, path: {path:?}, text: {text}, index: &{index:?} }},"
        )?;
    }
    code.push(']');
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("catalog.rs"),
        code,
    )?)
}

/// The kinds, resource types and service accounts that a file names, going by its layout. A few names too many do no harm.
fn index(text: &str) -> Vec<&str> {
    let (mut names, mut section) = (Vec::new(), "");
    for line in text.lines() {
        // CloudFormation's types hold colons, and so stand in quotes.
        let quoted = line.trim_start().strip_prefix('"');
        let Some((key, value)) = quoted
            .and_then(|rest| rest.split_once("\":"))
            .or(line.trim_start().split_once(':'))
        else {
            continue;
        };
        let depth = line.len() - line.trim_start().len();
        match (section, depth) {
            _ if key.contains([' ', '#']) => {}
            (_, 0) => section = key,
            ("documents" | "types", 2) => names.push(key),
            ("identities", 4) if key == "service_accounts" => {
                names.extend(
                    value
                        .split([' ', '[', ']', ','])
                        .filter(|name| !name.is_empty()),
                );
            }
            ("identities", 6) if key.contains('/') => names.push(key),
            _ => {}
        }
    }
    names
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            collect(&path, files)?;
        } else if path.extension().is_some_and(|ending| ending == "yaml") {
            files.push(path);
        }
    }
    Ok(())
}
