//! Releases of Helm charts → the workloads that the charts install, and the service accounts in their values.
//!
//! Only inline values and those beside a `Chart.yaml` are read. A ConfigMap or a Secret that holds more is never opened.

mod argo;
mod flux;
mod inflated;
mod release;
mod umbrella;

pub use self::release::{Release, chart_name, set_keys};
use super::claims::Claims;
use super::described::{Describer, Description};
use super::inventory::Inventory;
use super::kustomize::CHART_KIND;
use super::pods::Account;
use super::resource::Resource;
use super::unmapped;
use crate::catalog::{CHART, CloudObjects};
use crate::model::reason::Unchecked;
use crate::model::{InputState, Result};

/// What the releases among the files come to.
#[derive(Default)]
pub struct Charts {
    /// Of the charts that the catalog knows.
    pub releases: Vec<Description>,
    /// Those that no release's rules speak of.
    pub accounts: Vec<Account>,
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
            Some(CHART_KIND) => vec![inflated::release(resource)],
            _ => continue,
        };
        all.push((resource, releases));
    }
    for (resource, releases) in all {
        for release in releases {
            let state = charts.add(&release, resource, table, describer);
            if let Some(state) = state.transpose() {
                claims.record(resource, state);
                if let Some(why) = flux::after_helm(resource) {
                    claims.record(resource, Ok(InputState::Unchecked(why)));
                }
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
        let kind = format!("{CHART}{chart}");
        let view = release.view(resource);
        let values = view.document.root.get("values").unwrap_or(&release.values);
        let namespace = release.namespace.as_deref();
        let mut accounts = Account::in_values(values, namespace, &release.origin);
        let (mut is_checked, mut is_known) = (!accounts.is_empty(), false);
        for (rules, view) in describer.selecting_each(&kind, &view)? {
            let mut description = rules.describe_verified(&view)?;
            let more_values = release.more_values.clone();
            let unchecked = &mut description.settings.unchecked;
            unchecked
                .extend(more_values.map(|(field, at)| (Unchecked::Hidden(field.to_owned()), at)));
            Account::remove_described(&mut accounts, &description);
            self.releases.push(description);
            (is_checked, is_known) = (true, true);
        }
        for mut account in accounts {
            account.release.clone_from(&release.name);
            self.accounts.push(account);
        }
        if is_checked && !is_known && describer.is_undecided(&kind, &view)? {
            let why = Unchecked::Hidden(kind);
            return Ok(Some(InputState::Unchecked(why)));
        }
        let makes_objects = table.charts.iter().any(|name| name == chart);
        let nested = makes_objects
            .then(|| kind.clone())
            .or_else(|| unmapped::besides_roles(values, resource, table))
            .or_else(|| (!is_known && unmapped::names_a_role(values)).then(|| kind.clone()));
        Ok(match nested {
            Some(kind) => Some(InputState::Unchecked(Unchecked::Nested(kind))),
            None => is_checked.then_some(InputState::Checked),
        })
    }
}
