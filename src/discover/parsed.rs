//! One file's documents, less the bulky ones that say nothing of a cloud.

use super::resource::Resource;
use super::{aws_auth, list, unmapped};
use crate::catalog::CloudObjects;
use crate::input::{Document, Kind, Source};
use crate::model::{Bystander, Error, InputRecord, InputState, Origin, Result};

/// The kinds that make up most of a large file, and that no reader looks up. Each is `GROUP/Kind`, or a core kind.
pub const BULKY_KINDS: [&str; 2] = ["ConfigMap", "apiextensions.k8s.io/CustomResourceDefinition"];

pub struct ParsedFile {
    /// Each object of a list is one.
    pub documents: Vec<Document>,
    pub let_go: LetGo,
}

/// The objects of one file that were looked through as they were parsed, found to be of no account, and not kept.
pub struct LetGo {
    file: Origin,
    /// Each one's line, and its `GROUP/Kind`.
    objects: Vec<(usize, &'static str)>,
}

impl ParsedFile {
    /// Only objects of these `kinds` may be let go.
    pub fn new(source: &Source, kinds: &[&'static str], table: &CloudObjects) -> Result<Self> {
        let mut objects = Vec::new();
        let kept = source.sift(&mut |document| {
            let resource = Resource::new(document, None, 0);
            match idle_kind(&resource, kinds, table) {
                Some(kind) => objects.push((resource.document.root.line, kind)),
                None => return Some(resource.document),
            }
            None
        })?;
        if kept.is_empty() && objects.is_empty() {
            return Err(Error::new("the file is empty")
                .cure("check the command that wrote it")
                .at(&source.origin));
        }
        let mut documents = Vec::with_capacity(kept.len());
        for document in kept {
            documents.extend(list::items(document)?);
        }
        let file = source.origin.clone();
        Ok(Self {
            documents,
            let_go: LetGo { file, objects },
        })
    }
}

impl LetGo {
    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    pub fn records(&self) -> impl Iterator<Item = InputRecord> {
        self.objects.iter().map(|(line, kind)| {
            let name = kind.rsplit('/').next().unwrap_or_default();
            InputRecord {
                origin: self.file.on_line(*line),
                state: InputState::Ignored(Bystander::Object(name.to_owned())),
            }
        })
    }
}

/// Its kind, if that is one of these and the object would only be ignored.
fn idle_kind(
    resource: &Resource,
    kinds: &[&'static str],
    table: &CloudObjects,
) -> Option<&'static str> {
    let own = resource.group_and_kind()?;
    let kind = kinds.iter().find(|kind| **kind == own)?;
    let is_idle = resource.format == Some(Kind::KubernetesObject)
        && !aws_auth::is_aws_auth(resource)
        && matches!(unmapped::state(resource, table), Ok(InputState::Ignored(_)));
    is_idle.then_some(*kind)
}
