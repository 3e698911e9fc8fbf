//! One document among the user's files.

use crate::input::{Document, Kind};

/// A Kubernetes object, a cluster config, a policy, or any other document. A `List`'s items are one each.
#[derive(Clone)]
pub struct Resource {
    pub document: Document,
    /// What sort of document it is, if that can be told.
    pub format: Option<Kind>,
    /// The user named its file, and not just a folder that holds it.
    pub is_named: bool,
}

impl Resource {
    pub fn new(document: Document, is_named: bool) -> Self {
        Self {
            format: document.kind(),
            document,
            is_named,
        }
    }

    /// The group in `apiVersion`. Kubernetes' core kinds have none.
    pub fn api_group(&self) -> Option<&str> {
        let (group, _version) = self.document.root.text_at("apiVersion")?.split_once('/')?;
        Some(group)
    }

    pub fn kind(&self) -> Option<&str> {
        self.document.root.text_at("kind")
    }

    /// `GROUP/Kind`, or for a core kind just that.
    pub fn group_and_kind(&self) -> Option<String> {
        let kind = self.kind()?;
        Some(
            self.api_group()
                .map_or_else(|| kind.to_owned(), |group| format!("{group}/{kind}")),
        )
    }

    /// A Namespace is in none, even if a tool has stamped one on it.
    pub fn namespace(&self) -> Option<&str> {
        if self.kind() == Some("Namespace") {
            return None;
        }
        self.document.root.text_at("metadata.namespace")
    }

    pub fn name(&self) -> Option<&str> {
        self.document.root.text_at("metadata.name")
    }

    /// Whether it is a workload file or a shared set, and so belongs in the catalog.
    pub fn is_definition(&self) -> bool {
        matches!(self.format, Some(Kind::Workload | Kind::NeedSet))
    }
}
