//! Files, folders and standard input as text, however they were saved.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::gathering::Gathering;
use super::unique::UniqueKeys;
use super::walk::files_below;
use super::{Document, json, lenient, saved, yaml};
use crate::model::{Error, Origin, Result, text};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// For a file that is held as a tree, which takes many times its size.
const MAX_TREE_BYTES: usize = 64 << 20;

/// The text of one file.
#[derive(Clone)]
pub struct Source {
    pub origin: Origin,
    pub text: String,
    /// It was found in a folder, so nobody asked for it by name.
    pub from_folder: bool,
}

impl Source {
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        Self {
            origin: Origin::file(name),
            text: text.into(),
            from_folder: false,
        }
    }

    /// Reads a file, `-`, or every YAML and JSON file below a folder, in name order.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        if !path.is_dir() {
            return Ok(vec![Self::read(path)?]);
        }
        files_below(path)?
            .iter()
            .map(|file| {
                Ok(Self {
                    from_folder: true,
                    ..Self::read(file)?
                })
            })
            .collect()
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let stdin = path == Path::new("-");
        let origin = Origin::file(if stdin {
            Origin::STDIN.into()
        } else {
            path.to_string_lossy()
        });
        let bytes = if stdin {
            read_bounded(io::stdin().lock(), 0)
        } else {
            read_file(path)
        };
        let bytes = bytes.map_err(|error| unreadable(&error).at(&origin))?;
        if let Some(error) = uncompiled(path, &bytes) {
            return Err(error.at(&origin));
        }
        let text = saved::text(bytes).map_err(|error| error.at(&origin))?;
        Ok(Self {
            origin,
            text,
            from_folder: false,
        })
    }

    /// Whatever can be made out of a file that is not text, to tell whether it matters.
    pub fn glimpse(path: &Path) -> io::Result<String> {
        let mut bytes = Vec::new();
        saved::as_utf8(fs::File::open(path)?)
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut bytes)?;
        bytes.retain(|byte| *byte != 0);
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Every YAML document, or every JSON value, in the file. Empty documents are left out.
    pub fn documents(&self) -> Result<Vec<Document>> {
        self.sift(&mut Some)
    }

    /// The same, less those that `sieve` does not give back. It has each before the next is parsed.
    pub fn sift(
        &self,
        sieve: &mut dyn FnMut(Document) -> Option<Document>,
    ) -> Result<Vec<Document>> {
        if self.text.len() > MAX_TREE_BYTES {
            let error = Error::new(format!(
                "it is over {} MiB, as only an export, a snapshot or a plan may be",
                MAX_TREE_BYTES >> 20
            ));
            return Err(error
                .cure("split it; if it is one of those, save it again whole, as JSON")
                .at(&self.origin));
        }
        let is_of_arm =
            self.text.trim_start().starts_with(['{', '/']) && lenient::is_of_arm(&self.text);
        let (text, file) = (self.text.as_str(), &self.origin);
        if is_of_arm {
            return json::parse(&lenient::strict(text), Gathering::new(file, sieve));
        }
        // Only YAML parts its documents with dashes, though each of them may be JSON.
        if !self.looks_like_json() || text.contains("\n---") {
            return yaml::parse(text, Gathering::new(file, sieve));
        }
        match json::parse(text, Gathering::new(file, sieve)) {
            // YAML's flow style starts the same way, but its keys are not all quoted.
            Err(error) if !text.contains("\":") => {
                yaml::parse(text, Gathering::new(file, sieve)).map_err(|_| error)
            }
            parsed => parsed,
        }
    }

    /// A file of one document, as a type. For the data that the binary embeds.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let empty = || Error::new("it is empty").at(&self.origin);
        self.documents()?.first().ok_or_else(empty)?.parse()
    }

    /// Every JSON value in the file, straight into a type: for files too large to hold as a tree.
    pub fn json_values<'a, T: Deserialize<'a>>(&'a self) -> Result<Vec<T>> {
        json::values(&self.text, &self.origin)
    }

    /// For JSON that is read into maps, which would keep the later of two values without a word.
    pub fn require_unique_keys(&self) -> Result<()> {
        self.json_values::<UniqueKeys>().map(drop)
    }

    pub fn looks_like_json(&self) -> bool {
        let text = self.text.trim_start();
        text.starts_with(['{', '[']) && !text.starts_with("{{")
    }
}

/// A saved plan is a zip archive with a member of this name.
fn uncompiled(path: &Path, bytes: &[u8]) -> Option<Error> {
    let bicep = match path.extension().and_then(|ending| ending.to_str()) {
        Some("bicep") => Some("build"),
        Some("bicepparam") => Some("build-params"),
        _ => None,
    };
    if let Some(verb) = bicep {
        let command = text::shell_command(["az", "bicep", verb, "--file", &path.to_string_lossy()]);
        Some(
            Error::new("this is Bicep's source")
                .cure(format!("run `{command}`, and pass the JSON that it writes")),
        )
    } else if path
        .extension()
        .is_some_and(|ending| ending == "tf" || ending == "tofu")
    {
        Some(
            Error::new("this is Terraform's source, not a plan")
                .cure("run `terraform plan -out plan && terraform show -json plan > plan.json`"),
        )
    } else if bytes.starts_with(b"PK\x03\x04") && memchr::memmem::find(bytes, b"tfplan").is_some() {
        Some(
            Error::new("this is a binary Terraform plan")
                .cure("run `terraform show -json PLAN > plan.json`"),
        )
    } else {
        None
    }
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    read_bounded(file, size)
}

fn read_bounded(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let too_large = || {
        io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is over {} MiB", MAX_FILE_BYTES >> 20),
        )
    };
    if expected > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(expected).unwrap_or(0))?;
    let read = saved::as_utf8(reader)
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if read as u64 > MAX_FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

fn unreadable(error: &io::Error) -> Error {
    Error::new(format!("cannot read it: {error}")).cure(match error.kind() {
        io::ErrorKind::FileTooLarge | io::ErrorKind::OutOfMemory => {
            "pass a smaller file, such as a snapshot of just these identities"
        }
        _ => "check the path and its permissions",
    })
}
