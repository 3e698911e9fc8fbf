//! What every cloud's CredentialsRequest has.

use crate::catalog::Identity;
use crate::input::{Document, Node};
use crate::model::Error;

pub struct CredentialsRequest {
    pub name: String,
    pub document: Document,
    /// `spec.providerSpec`.
    pub provider: Node,
}

impl CredentialsRequest {
    /// With no needs yet.
    pub fn identity(&self) -> Identity {
        let about = match self.secret() {
            Some((namespace, name)) => format!("Whoever holds the secret {namespace}/{name}"),
            None => "Whoever holds this request's credentials".to_owned(),
        };
        Identity {
            name: self.name.clone(),
            about,
            ..Identity::default()
        }
    }

    /// The namespace and name of the secret that the credentials go into.
    pub fn secret(&self) -> Option<(&str, &str)> {
        let reference = self.document.root.at("spec.secretRef")?;
        reference
            .text_at("namespace")
            .zip(reference.text_at("name"))
    }

    pub fn asks_for_nothing(&self, key: &str) -> Error {
        Error::new(format!(
            "the CredentialsRequest `{}` asks for nothing",
            self.name
        ))
        .cure(format!("list what it needs under `{key}`"))
        .at(&self.document.origin_of(&self.provider))
    }
}
