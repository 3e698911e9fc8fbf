//! A workload file at one version → a flat [`Workload`]. Every name in it is checked here, with its line.

mod entry;
mod names;

use self::entry::Scope;
use self::names::Names;
use super::format::{self, Loaded};
use super::{ALL_FIELDS, Catalog, Feature, Gate, Identity, KindRules, RunsOn, Workload};
use crate::input::Spanned;
use crate::model::{Error, Fix, Result};

pub fn workload(catalog: &Catalog, loaded: &Loaded, version: Option<&str>) -> Result<Workload> {
    let file = &loaded.file;
    let version = match version {
        Some(version) => Some(version_index(loaded, version)?),
        None => file.versions.len().checked_sub(1),
    };
    let scope = Scope::new(loaded, version);
    let mut resolver = Resolver {
        catalog,
        names: Names::default(),
        entries: 0,
    };
    resolver.names.declare(&scope)?;
    let identities = file
        .identities
        .iter()
        .map(|(name, identity)| resolver.identity(name, identity, &scope));
    let identities: Vec<Identity> = identities.collect::<Result<_>>()?;
    let mut workload = Workload {
        about: file.about.clone(),
        version: scope.version_name().map(str::to_owned),
        versions: file.versions.clone(),
        unseen: file.unseen.clone(),
        after_fix: file
            .after_fix
            .as_ref()
            .map(|fix| Fix::new(&fix.about, fix.command.clone())),
        built_in: loaded.built_in,
        ..Workload::new(&file.name, file.cloud, identities, loaded.origin.clone())
    };
    resolver.names.settle(&mut workload)?;
    if workload
        .identities
        .iter()
        .any(|identity| !identity.kinds.is_empty())
    {
        let about = "With no manifests, check what every field could need".to_owned();
        workload.features.insert(
            ALL_FIELDS.to_owned(),
            Feature {
                about,
                default: false,
                origin: loaded.origin.clone(),
                used: true,
            },
        );
    }
    Ok(workload)
}

/// Versions may be given with or without their `v`.
fn version_index(loaded: &Loaded, version: &str) -> Result<usize> {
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

struct Resolver<'a> {
    catalog: &'a Catalog,
    names: Names,
    /// Entries visited so far; sets that use sets can multiply.
    entries: usize,
}

impl Resolver<'_> {
    fn identity(
        &mut self,
        name: &str,
        identity: &Spanned<format::Identity>,
        scope: &Scope<'_>,
    ) -> Result<Identity> {
        if identity.needs.is_empty() && identity.kinds.is_empty() {
            return Err(Error::new(format!("the identity `{name}` has no `needs`"))
                .cure("add one, or remove the identity")
                .at(&scope.loaded.at(identity)));
        }
        let mut gate = Gate::default();
        self.names.gate(
            &mut gate,
            [&identity.when, &identity.when_any, &identity.unless],
            scope,
        );
        let created = identity.created_when.as_ref().map(|features| {
            let mut gate = Gate::default();
            self.names.gate(&mut gate, [features, &[], &[]], scope);
            gate
        });
        let principal = identity
            .principal
            .as_ref()
            .map(|text| self.names.template(text, text.line, scope))
            .transpose()?;
        let runs_on = identity
            .runs_on
            .as_ref()
            .map(|text| RunsOn::parse(text).map_err(|error| error.at(&scope.loaded.at(text))))
            .transpose()?;
        let rules = self.rules(&identity.needs, scope)?;
        let kinds = identity.kinds.iter().map(|(kind, of)| {
            let rules = self.rules(&of.needs, &scope.within_kind())?;
            Ok((
                kind.clone(),
                KindRules {
                    fields_unseen: of.fields_unseen,
                    rules,
                },
            ))
        });
        let kinds = kinds.collect::<Result<_>>()?;
        Ok(Identity {
            name: name.to_owned(),
            about: identity.about.clone(),
            principal,
            runs_on,
            created,
            gate,
            rules,
            kinds,
        })
    }
}
