//! A zip archive in the binary, whose members are inflated on demand.

use std::io::{self, Cursor};
use std::sync::OnceLock;

use zip::ZipArchive;

type Zip = ZipArchive<Cursor<&'static [u8]>>;

/// An embedded zip file, whose members are inflated when they are asked for.
pub struct Archive {
    bytes: &'static [u8],
    directory: OnceLock<Option<Zip>>,
}

impl Archive {
    pub const fn new(bytes: &'static [u8]) -> Self {
        Self {
            bytes,
            directory: OnceLock::new(),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.zip().into_iter().flat_map(Zip::file_names)
    }

    pub fn member(&self, name: &str) -> Option<String> {
        // A clone shares the directory, and has a cursor of its own.
        io::read_to_string(self.zip()?.clone().by_name(name).ok()?).ok()
    }

    fn zip(&self) -> Option<&Zip> {
        self.directory
            .get_or_init(|| ZipArchive::new(Cursor::new(self.bytes)).ok())
            .as_ref()
    }
}
