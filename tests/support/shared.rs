//! The reference material beside the repository, which only conformance tests read.

use std::io::Read;
use std::path::{Path, PathBuf};

use iamready::input::Source;
use serde_json::Value;

/// A path under `../shared` (or `$IAMREADY_SHARED`). A test that reads one is `#[ignore]`d, and fails without it.
pub fn shared(path: &str) -> PathBuf {
    let root = std::env::var_os("IAMREADY_SHARED")
        .map_or_else(|| super::repository("../shared"), PathBuf::from);
    assert!(root.join(path).exists(), "{} has no {path}", root.display());
    root.join(path)
}

/// Every file below a folder, sorted.
pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    entries.sort();
    entries
        .into_iter()
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// A YAML or JSON file's first document, with every scalar as text.
pub fn document(path: &Path) -> Value {
    Source::read(path).unwrap().documents().unwrap()[0]
        .root
        .to_json()
}

/// A recording's plan, which may be gzipped.
pub fn read_plan(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(format!("{name}.json"))).unwrap_or_else(|_| {
        let file = std::fs::File::open(folder.join(format!("{name}.json.gz"))).unwrap();
        let mut text = String::new();
        flate2::read::GzDecoder::new(file)
            .read_to_string(&mut text)
            .unwrap();
        text
    })
}
