//! Where in a workload's files the resolver is.

use std::collections::BTreeMap;

use crate::catalog::format::Loaded;
use crate::catalog::{Guard, Template};
use crate::input::Spanned;
use crate::model::{Error, Phase, Phases, Result};

/// The file being read, and what the `use` entries above it have decided.
#[derive(Clone)]
pub struct UseScope<'a> {
    pub loaded: &'a Loaded,
    pub version: Option<usize>,
    pub features: BTreeMap<String, bool>,
    pub variables: BTreeMap<String, Template>,
    pub in_kind: bool,
    pub guard: Guard,
    pub phases: Phases,
    pub depth: usize,
}

impl<'a> UseScope<'a> {
    pub fn new(loaded: &'a Loaded, version: Option<usize>) -> Self {
        let (features, variables) = Default::default();
        Self {
            loaded,
            version,
            features,
            variables,
            in_kind: false,
            guard: Guard::default(),
            phases: Phase::all(),
            depth: 0,
        }
    }

    pub fn within_kind(&self) -> Self {
        Self {
            in_kind: true,
            ..self.clone()
        }
    }

    pub fn version_name(&self) -> Option<&'a str> {
        self.loaded
            .file
            .versions
            .get(self.version?)
            .map(String::as_str)
    }

    pub fn in_versions(
        &self,
        since: Option<&Spanned<String>>,
        until: Option<&Spanned<String>>,
    ) -> Result<bool> {
        let index = |name: &Spanned<String>| {
            version_index(self.loaded, name).map_err(|error| error.at(&self.loaded.at(name)))
        };
        let (since, until) = (since.map(index).transpose()?, until.map(index).transpose()?);
        Ok(since <= self.version && until.is_none_or(|until| self.version <= Some(until)))
    }
}

/// Versions may be given with or without their `v`.
pub fn version_index(loaded: &Loaded, version: &str) -> Result<usize> {
    let versions = &loaded.file.versions;
    let index = versions
        .iter()
        .position(|known| known.trim_start_matches('v') == version.trim_start_matches('v'));
    index.ok_or_else(|| {
        let cure = if versions.is_empty() {
            "it has no versions; leave the version out".to_owned()
        } else {
            format!("use one of: {}", versions.join(", "))
        };
        Error::new(format!("`{}` has no version `{version}`", loaded.file.name)).cure(cure)
    })
}
