//! Flux's `HelmRelease`.

use std::collections::HashSet;

use super::release::{Release, chart_name};
use crate::discover::inventory::Inventory;
use crate::discover::kustomize::changes_identity;
use crate::discover::nearest::ByName;
use crate::discover::pods::Account;
use crate::discover::resource::Resource;
use crate::input::Node;
use crate::model::reason::Unchecked;

pub const KIND: &str = "helm.toolkit.fluxcd.io/HelmRelease";

/// An overlay's patch of a release has its values and not its chart, so releases are read together.
pub struct HelmReleases<'a> {
    with_chart: ByName<'a, &'a Resource>,
    repositories: ByName<'a, &'a Resource>,
    /// The places of those that some overlay patches.
    patched: HashSet<usize>,
}

impl<'a> HelmReleases<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        let (mut with_chart, mut repositories) = (ByName::default(), ByName::default());
        let mut patches = Vec::new();
        for resource in inventory.resources() {
            let index = match resource.kind() {
                Some("HelmRelease") if names_chart(resource) => &mut with_chart,
                Some("OCIRepository" | "HelmChart") => &mut repositories,
                Some("HelmRelease") => {
                    patches.push(resource);
                    continue;
                }
                _ => continue,
            };
            let (name, origin) = (resource.name(), &resource.document.origin);
            index.add(
                name.unwrap_or_default(),
                resource.namespace(),
                origin,
                resource,
            );
        }
        let mut all = Self {
            with_chart,
            repositories,
            patched: HashSet::new(),
        };
        let bases = patches.into_iter().flat_map(|patch| all.bases(patch));
        all.patched = bases.map(|base| base.place).collect();
        all
    }

    pub fn releases(&self, resource: &Resource) -> Vec<Release> {
        let own = &resource.document.root;
        if names_chart(resource) {
            let mut release = self.release(own, resource);
            // A base that leaves the role to its overlays is checked in each of them.
            let has_role = !Account::in_values(&release.values, None, &release.origin).is_empty();
            if self.patched.contains(&resource.place) && !has_role {
                release.chart = None;
            }
            return vec![release];
        }
        let over = |base: &Resource| {
            let mut whole = base.document.root.clone();
            whole.move_to(own.line);
            whole.overlay(own);
            self.release(&whole, resource)
        };
        let mut releases: Vec<_> = self.bases(resource).into_iter().map(over).collect();
        if releases.is_empty() {
            releases.push(self.release(own, resource));
        }
        releases
    }

    fn bases(&self, patch: &Resource) -> Vec<&'a Resource> {
        let name = patch.name().unwrap_or_default();
        self.with_chart
            .find(name, patch.namespace(), &patch.document.origin)
    }

    fn release(&self, root: &Node, resource: &Resource) -> Release {
        let origin = &resource.document.origin;
        let (own_name, own_namespace) = (
            root.text_at("metadata.name"),
            root.text_at("metadata.namespace"),
        );
        let by_reference = || {
            let name = root.text_at("spec.chartRef.name")?;
            let namespace = root.text_at("spec.chartRef.namespace").or(own_namespace);
            let source = self
                .repositories
                .find(name, namespace, origin)
                .into_iter()
                .next();
            let place = |source: &'a Resource| {
                let root = &source.document.root;
                root.text_at("spec.chart").or(root.text_at("spec.url"))
            };
            // A source is usually named after its chart.
            chart_name(source.and_then(place).unwrap_or(name))
        };
        let target = root.text_at("spec.targetNamespace");
        let name = match (root.text_at("spec.releaseName"), target.zip(own_name)) {
            (None, Some((target, own))) => Some(format!("{target}-{own}")),
            (name, _) => name.or(own_name).map(str::to_owned),
        };
        let more_values = root
            .at("spec.valuesFrom")
            .filter(|all| !all.items().is_empty());
        Release {
            chart: root
                .text_at("spec.chart.spec.chart")
                .map_or_else(by_reference, chart_name),
            name,
            namespace: target.or(own_namespace).map(str::to_owned),
            values: root
                .at("spec.values")
                .cloned()
                .unwrap_or(Node::of_entries(root.line, [])),
            more_values: more_values.map(|node| ("spec.valuesFrom", origin.on_line(node.line))),
            origin: origin.clone(),
        }
    }
}

/// Why a release is unchecked, if its pods' identities are patched after Helm.
pub fn after_helm(release: &Resource) -> Option<Unchecked> {
    const FIELD: &str = "spec.postRenderers";
    let lists = (release.document.root.all_at(FIELD).into_iter())
        .flat_map(|it| it.get("kustomize").map_or(&[][..], Node::entries));
    let mut patches = lists.flat_map(|(_, list)| list.items());
    let is_telling = |patch: &Node| {
        let kind = patch.text_at("target.kind");
        changes_identity(patch, kind.is_none_or(|it| it == "ServiceAccount"))
    };
    (patches.any(is_telling)).then(|| Unchecked::Hidden(FIELD.to_owned()))
}

fn names_chart(release: &Resource) -> bool {
    let has = |path| release.document.root.text_at(path).is_some();
    has("spec.chart.spec.chart") || has("spec.chartRef.name")
}
