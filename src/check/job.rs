//! A check with its files read and every name in its flags verified, before any cloud is called.

use std::collections::BTreeSet;

use indicatif::ProgressBar;

use super::cluster_access::ClusterAccess;
use super::estate::{self, Folders, Member};
use super::evidence::{Evidence, sources};
use super::target::Target;
use super::wait::Focus;
use super::{CheckSpec, planned};
use crate::catalog::{Catalog, Identity, Selection, Workload};
use crate::discover::{self, AzureInstaller, Installer};
use crate::input::Kind;
use crate::model::{Cloud, Error, Phase, Phases, Result};

pub struct Job {
    pub spec: CheckSpec,
    pub selections: Vec<Selection>,
    pub assumptions: BTreeSet<String>,
    /// Counts calls to the clouds.
    pub progress: ProgressBar,
    /// Whether the allowed findings of many accounts are kept, and not just counted.
    pub lists_allowed: bool,
    pub(super) folders: Folders,
    /// Which one it is for, among the accounts of a wider job.
    pub(super) member: Option<Member>,
    pub(super) installer: Option<Installer>,
    pub(super) azure_installer: Option<AzureInstaller>,
    /// `None` for a live check.
    pub(super) evidence: Option<Evidence>,
    pub(super) cluster_access: Option<ClusterAccess>,
    /// What a later round of `--wait` asks about.
    pub(super) focus: Option<Focus>,
}

pub(super) fn nothing_to_check() -> Error {
    Error::new("nothing to check")
        .cure("name a workload (`iamready catalog list`), pass a file that needs something with -f, or widen --phase")
}

impl Job {
    pub fn new(spec: CheckSpec, progress: ProgressBar) -> Result<Self> {
        Self::read(spec, progress)?.settle()
    }

    /// Reads the files. The names in the spec are not yet applied.
    pub(super) fn read(spec: CheckSpec, progress: ProgressBar) -> Result<Self> {
        // A plan says both what is deployed and what is granted.
        let (plans, files): (Vec<_>, Vec<_>) = sources(&spec.files)?
            .into_iter()
            .partition(|source| Kind::of_large_json(source) == Some(Kind::Terraform));
        let mut selected =
            discover::select(&spec.workloads, &files, Catalog::open(&spec.catalogs)?)?;
        spec.ask
            .iter()
            .try_for_each(|ask| selected.add(ask.selection()?))?;
        let folders = Folders::find(&spec.against)?;
        if let Some(plan) = plans.first().filter(|_| !folders.files.is_empty()) {
            return Err(Error::new("with a folder of accounts, -f takes no plan")
                .cure("pass it with --against")
                .at(&plan.origin));
        }
        let grants: Vec<_> = sources(&folders.common)?.into_iter().chain(plans).collect();
        let is_offline = !grants.is_empty() || !folders.files.is_empty();
        if !is_offline && (spec.boundary.is_some() || !spec.scps.is_empty()) {
            return Err(Error::new("--boundary and --scp work on files, not live")
                .cure("save the access with `iamready snapshot`, and pass that with --against"));
        }
        let evidence = is_offline
            .then(|| Evidence::read(&spec, grants))
            .transpose()?;
        selected.add_requests(&clouds_given(&spec, evidence.as_ref()))?;
        if let Some(evidence) = evidence.as_ref().filter(|_| selected.selections.is_empty()) {
            planned::workloads(evidence)
                .into_iter()
                .try_for_each(|name| selected.workload(name).map(drop))?;
        }
        let cluster_access = ClusterAccess::select(&spec, &mut selected, evidence.as_ref())?;
        if selected.selections.is_empty() {
            return Err(nothing_to_check());
        }
        Ok(Self {
            spec,
            selections: selected.selections,
            assumptions: selected.assumptions,
            progress,
            installer: selected.installer,
            azure_installer: selected.azure_installer,
            evidence,
            cluster_access,
            focus: None,
            lists_allowed: true,
            folders,
            member: None,
        })
    }

    /// The same job for one of its accounts.
    pub(super) fn narrowed(&self, member: Member, evidence: Option<Evidence>) -> Self {
        Self {
            spec: self.spec.clone(),
            selections: self.selections.clone(),
            assumptions: self.assumptions.clone(),
            progress: ProgressBar::hidden(),
            lists_allowed: self.lists_allowed,
            folders: Folders::default(),
            installer: self.installer.clone(),
            azure_installer: self.azure_installer.clone(),
            evidence,
            cluster_access: None,
            focus: self
                .focus
                .as_ref()
                .and_then(|focus| focus.in_account(&member.name())),
            member: Some(member),
        }
    }

    pub fn spans_accounts(&self) -> bool {
        let estate = &self.spec.estate;
        let is_spread =
            |cloud, list: &[String]| self.is_live() && self.involves(cloud) && !list.is_empty();
        self.member.is_none()
            && (!self.folders.files.is_empty()
                || is_spread(Cloud::Aws, &estate.accounts)
                || is_spread(Cloud::Azure, &estate.subscriptions))
    }

    /// The account or subscription that its snapshot or export is of.
    pub(super) fn account_in_files(&self) -> Option<String> {
        self.evidence
            .as_ref()?
            .account(if self.involves(Cloud::Aws) {
                Cloud::Aws
            } else {
                Cloud::Azure
            })
    }

    pub(super) fn settle(mut self) -> Result<Self> {
        self.verify_settings()?;
        for selection in &mut self.selections {
            selection.features.extend(self.spec.features.clone());
            selection.variables.extend(self.spec.variables.clone());
            if let Some(region) = self
                .spec
                .region
                .as_ref()
                .filter(|_| selection.workload.cloud == Cloud::Aws)
            {
                selection
                    .variables
                    .insert("region".to_owned(), vec![region.clone()]);
            }
        }
        self.verify_identities()?;
        estate::verify(&self)?;
        Ok(self)
    }

    /// Whether a workload only stands for the aws-auth ConfigMap, so that flags can name its identities.
    pub(super) fn is_cluster_access(&self, workload: &Workload) -> bool {
        self.cluster_access.is_some() && workload.name == ClusterAccess::WORKLOAD
    }

    pub fn is_live(&self) -> bool {
        self.evidence.is_none()
    }

    pub(super) fn feature_names(&self) -> BTreeSet<&str> {
        self.selections
            .iter()
            .flat_map(|selection| selection.workload.feature_names())
            .collect()
    }

    pub(super) fn variable_names(&self) -> BTreeSet<&str> {
        let parameters = self
            .evidence
            .iter()
            .flat_map(|evidence| &evidence.templates)
            .flat_map(|template| template.parameter_names());
        self.selections
            .iter()
            .flat_map(|selection| selection.workload.variable_names())
            .chain(parameters)
            .collect()
    }

    /// Whether an identity is to be checked there. On Azure, discovery may yet switch one on.
    pub(super) fn involves(&self, cloud: Cloud) -> bool {
        let named = &self.spec.identities;
        let mut workloads = self
            .selections
            .iter()
            .map(|selection| &selection.workload)
            .filter(|workload| workload.cloud == cloud && !self.is_cluster_access(workload));
        workloads.any(|workload| {
            let is_named = |identity: &Identity| {
                named
                    .iter()
                    .any(|name| name.names(&workload.name, &identity.name))
            };
            named.is_empty() || workload.identities.iter().any(is_named)
        })
    }

    /// Every identity that takes part in the deployment.
    pub(super) fn all_targets(&self) -> impl Iterator<Item = Target<'_>> {
        self.selections
            .iter()
            .flat_map(|selection| self.targets_of(selection))
    }

    /// The same for one selection, which discovery may have added to.
    pub(super) fn targets_of<'a>(
        &'a self,
        selection: &'a Selection,
    ) -> impl Iterator<Item = Target<'a>> {
        selection
            .identities()
            .map(move |identity| Target::new(self, selection, identity))
    }

    /// The identities to check.
    pub(super) fn targets(&self, cloud: Cloud) -> Vec<Target<'_>> {
        let leads_only = !self.spec.identities.is_empty() || self.has_bare_grants(cloud);
        self.all_targets()
            .filter(|target| {
                target.selection.workload.cloud == cloud && (target.is_lead || !leads_only)
            })
            .collect()
    }

    pub(super) fn has_bare_grants(&self, cloud: Cloud) -> bool {
        self.evidence
            .as_ref()
            .is_some_and(|evidence| evidence.has_bare_grants(cloud))
    }

    pub(super) fn phases(&self) -> Phases {
        if self.spec.phases.is_empty() {
            Phase::all()
        } else {
            self.spec.phases.clone()
        }
    }
}

/// The clouds that the files of `--against` speak of; with none, those that the flags do.
fn clouds_given(spec: &CheckSpec, evidence: Option<&Evidence>) -> BTreeSet<Cloud> {
    let is_given = |cloud: &Cloud| match (evidence, cloud) {
        (Some(files), _) => files.speaks_of(*cloud),
        (None, Cloud::Aws) => spec.profile.is_some() || spec.region.is_some(),
        (None, Cloud::Azure) => spec
            .azure
            .flags()
            .iter()
            .any(|(_, values)| !values.is_empty()),
    };
    [Cloud::Aws, Cloud::Azure]
        .into_iter()
        .filter(is_given)
        .collect()
}
