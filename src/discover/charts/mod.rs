//! Releases of Helm charts → the workloads that the charts install, and the service accounts in their values.
//!
//! Only inline values and those beside a `Chart.yaml` are read. Any other file, a ConfigMap or a Secret that holds more is never opened.

mod argo;
mod flux;
mod umbrella;

use super::claims::Claims;
use super::described::{Describer, Description, View};
use super::inventory::Inventory;
use super::pods::Account;
use super::resource::Resource;
use super::unmapped;
use crate::catalog::{CHART, CloudObjects, Unset};
use crate::input::{Document, Node};
use crate::model::reason::Unchecked;
use crate::model::{InputState, Origin, Result};

/// Helm cuts a name to what Kubernetes takes.
const LONGEST_NAME: usize = 63;

/// What the releases among the files come to.
#[derive(Default)]
pub struct Charts {
    /// Of the charts that the catalog knows.
    pub releases: Vec<Description>,
    /// Those that no release's rules speak of.
    pub accounts: Vec<Account>,
}

/// One chart as some tool will install it.
pub struct Release {
    pub chart: Option<String>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub values: Node,
    /// The field that brings in further values, and where it stands.
    pub more_values: Option<(&'static str, Origin)>,
    pub origin: Origin,
}

pub fn read(
    inventory: &Inventory,
    table: &CloudObjects,
    describer: &mut Describer<'_>,
    claims: &mut Claims,
) -> Charts {
    let mut charts = Charts::default();
    let flux = flux::HelmReleases::new(inventory);
    let mut all = umbrella::releases(inventory);
    for resource in inventory.resources() {
        let releases = match resource.group_and_kind().as_deref() {
            Some(flux::KIND) => flux.releases(resource),
            Some(argo::APPLICATION | argo::APPLICATION_SET) => argo::releases(resource),
            _ => continue,
        };
        all.push((resource, releases));
    }
    for (resource, releases) in all {
        for release in releases {
            let state = charts.add(&release, resource, table, describer);
            if let Some(state) = state.transpose() {
                claims.record(resource, state);
            }
        }
    }
    charts
}

impl Charts {
    /// `None` if the release says nothing about a cloud.
    fn add(
        &mut self,
        release: &Release,
        resource: &Resource,
        table: &CloudObjects,
        describer: &mut Describer<'_>,
    ) -> Result<Option<InputState>> {
        let chart = release.chart.as_deref().unwrap_or_default();
        let view = release.view(resource);
        let values = view.document.root.get("values").unwrap_or(&release.values);
        let namespace = release.namespace.as_deref();
        let mut accounts = Account::in_values(values, namespace, &release.origin);
        let (mut is_checked, mut is_known) = (!accounts.is_empty(), false);
        for rules in describer.selecting(&format!("{CHART}{chart}"), &view)? {
            let mut description = rules.describe(&view)?;
            let more_values = release.more_values.clone();
            let unchecked = &mut description.settings.unchecked;
            unchecked
                .extend(more_values.map(|(field, at)| (Unchecked::Hidden(field.to_owned()), at)));
            for role in description.accounts.iter().flat_map(|names| &names.role) {
                let own = accounts.iter().position(|account| account.role == *role);
                own.map(|place| accounts.remove(place));
            }
            self.releases.push(description);
            (is_checked, is_known) = (true, true);
        }
        for mut account in accounts {
            account.release.clone_from(&release.name);
            self.accounts.push(account);
        }
        let makes_objects = table.charts.iter().any(|name| name == chart);
        let nested = makes_objects
            .then(|| format!("{CHART}{chart}"))
            .or_else(|| unmapped::besides_roles(values, resource, table))
            .or_else(|| {
                (!is_known && unmapped::names_a_role(values)).then(|| format!("{CHART}{chart}"))
            });
        Ok(match nested {
            Some(kind) => Some(InputState::Unchecked(Unchecked::Nested(kind))),
            None => is_checked.then_some(InputState::Checked),
        })
    }
}

impl Release {
    /// What the rules for its chart read: `values`, and `release` with the names that Helm would use.
    pub fn view(&self, resource: &Resource) -> View {
        let line = resource.document.root.line;
        let texts = |entries: [(&'static str, Option<&str>); 3]| {
            let given = entries.into_iter();
            Node::of_entries(
                line,
                given.filter_map(|(key, text)| Some((key, Node::of_text(line, text?)))),
            )
        };
        let full_name = self.full_name();
        let release = texts([
            ("name", self.name.as_deref()),
            ("namespace", self.namespace.as_deref()),
            ("fullname", full_name.as_deref()),
        ]);
        let metadata = texts([
            ("name", resource.name()),
            ("namespace", self.namespace.as_deref()),
            ("chart", self.chart.as_deref()),
        ]);
        let entries = [
            ("metadata", metadata),
            ("release", release),
            ("values", self.values.clone()),
        ];
        let mut view = View::new(Document {
            origin: self.origin.clone(),
            root: Node::of_entries(line, entries),
        });
        if self.more_values.is_some() {
            view.unset = Unset::IsUnknown;
        }
        view
    }

    /// As in the helper that `helm create` writes, which most charts keep.
    fn full_name(&self) -> Option<String> {
        if let Some(name) = self.values.text_at("fullnameOverride") {
            return Some(name.to_owned());
        }
        let chart = self
            .values
            .text_at("nameOverride")
            .or(self.chart.as_deref())?;
        let release = self.name.as_ref().filter(|_| self.more_values.is_none())?;
        let whole = if release.contains(chart) {
            release.clone()
        } else {
            format!("{release}-{chart}")
        };
        let cut: String = whole.chars().take(LONGEST_NAME).collect();
        Some(cut.trim_end_matches('-').to_owned())
    }
}

/// A chart's name, from that or from its path or URL.
pub fn chart_name(place: &str) -> Option<String> {
    let last = place.trim_end_matches('/').rsplit('/').next()?;
    Some(last.to_owned())
}
