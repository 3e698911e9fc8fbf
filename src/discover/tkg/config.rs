//! The keys of a TKG cluster config. The file holds secrets, so no message here quotes a value.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indexmap::IndexSet;

use crate::input::{Document, Node, Value};
use crate::model::{Error, Result};

pub(super) struct TkgConfig<'a>(pub &'a Document);

impl TkgConfig<'_> {
    /// A key's value, unless it is empty. The installer writes secrets as `<encoded:BASE64>`.
    pub fn text(&self, key: &str) -> Result<Option<String>> {
        let Some(node) = self.0.root.get(key) else {
            return Ok(None);
        };
        let text = node
            .text()
            .ok_or_else(|| self.refuse(key, "is not a single value", "write it as KEY: VALUE"))?
            .trim();
        let text = match text
            .strip_prefix("<encoded:")
            .and_then(|rest| rest.strip_suffix('>'))
        {
            None => text.to_owned(),
            Some(encoded) => {
                let decoded = STANDARD
                    .decode(encoded)
                    .ok()
                    .and_then(|bytes| String::from_utf8(bytes).ok());
                decoded.ok_or_else(|| {
                    self.refuse(
                        key,
                        "is not valid base64",
                        "write the plain value, or let the installer encode it again",
                    )
                })?
            }
        };
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    pub fn is_for_azure(&self) -> bool {
        match self.0.root.text_at("INFRASTRUCTURE_PROVIDER") {
            Some(provider) => provider.to_ascii_lowercase().contains("azure"),
            None => self.0.root.entries().iter().any(|(key, value)| {
                key.starts_with("AZURE_") && value.text().is_some_and(|text| !text.is_empty())
            }),
        }
    }

    /// A document of just these keys, with their values in plain text.
    pub fn decoded<'a>(&self, keys: impl Iterator<Item = &'a str>) -> Result<Document> {
        let mut entries = Vec::new();
        for key in keys.collect::<IndexSet<_>>() {
            if let (Some(node), Some(text)) = (self.0.root.get(key), self.text(key)?) {
                entries.push((key.to_owned(), Node::new(node.line, Value::Text(text))));
            }
        }
        Ok(Document {
            origin: self.0.origin.clone(),
            root: Node::new(self.0.root.line, Value::Map(entries)),
        })
    }

    pub fn refuse(&self, key: &str, problem: &str, cure: &str) -> Error {
        let origin = self
            .0
            .root
            .get(key)
            .map_or_else(|| self.0.origin.clone(), |node| self.0.origin_of(node));
        Error::new(format!("{key} {problem}"))
            .cure(cure)
            .at(&origin)
    }
}
