//! A ServiceAccount with a role annotation → which role a controller is, and which pod wants it.

use super::Selected;
use crate::catalog::{Named, RunsOn, Workload};
use crate::input::Document;
use crate::model::{Error, Result, text};

const ROLE: &str = "eks.amazonaws.com/role-arn";
const AUDIENCE: &str = "eks.amazonaws.com/audience";

pub struct ServiceAccount<'a> {
    document: &'a Document,
    name: &'a str,
    role: &'a str,
    /// The user named its file, so it is no bystander.
    is_named: bool,
}

impl<'a> ServiceAccount<'a> {
    pub fn read(document: &'a Document, from_folder: bool) -> Option<Self> {
        let root =
            Some(&document.root).filter(|root| root.text_at("kind") == Some("ServiceAccount"))?;
        let role = root
            .at("metadata.annotations")?
            .get(ROLE)?
            .text()
            .filter(|role| !role.is_empty())?;
        Some(Self {
            document,
            name: root.text_at("metadata.name")?,
            role,
            is_named: !from_folder,
        })
    }

    fn bind(&self, workload: &str, selected: &mut Selected) -> Result<()> {
        if !self.role.starts_with("arn:") || crate::aws::arn::Who::parse(self.role).is_err() {
            return Err(Error::new(format!("`{ROLE}` is not a role's ARN"))
                .cure("write the whole ARN, and fill in any placeholder")
                .at(&self.document.origin));
        }
        let (root, selection) = (&self.document.root, selected.workload(workload)?);
        let named = Named {
            who: self.role.to_owned(),
            by: self.document.origin.to_string(),
        };
        selection
            .principals
            .extend(pod_of(&selection.workload).map(|identity| (identity.to_owned(), named)));
        let audience = root
            .at("metadata.annotations")
            .and_then(|all| all.get(AUDIENCE)?.text());
        let variables = [
            ("service-account", Some(self.name)),
            ("namespace", root.text_at("metadata.namespace")),
            ("audience", audience),
        ];
        selection.variables.extend(
            variables
                .into_iter()
                .filter_map(|(name, value)| Some((name.to_owned(), vec![value?.to_owned()]))),
        );
        Ok(())
    }
}

/// An account belongs to the workload whose name is in its own. Gives back how many belong to none.
pub fn bind_all(accounts: &[ServiceAccount<'_>], selected: &mut Selected) -> Result<usize> {
    let pods = selected
        .selections
        .iter()
        .map(|selection| &selection.workload)
        .filter(|workload| pod_of(workload).is_some());
    let chosen: Vec<String> = pods.map(|workload| workload.name.clone()).collect();
    let known: Vec<String> = selected
        .catalog
        .workload_names()
        .into_iter()
        .map(str::to_owned)
        .chain(chosen.clone())
        .collect();
    let mut owned: indexmap::IndexMap<&String, Vec<&ServiceAccount<'_>>> =
        indexmap::IndexMap::new();
    for account in accounts {
        let mut fitting: Vec<&String> = known
            .iter()
            .filter(|name| format!("-{}-", account.name).contains(&format!("-{name}-")))
            .collect();
        fitting.retain(|name| {
            chosen.contains(name)
                || selected.catalog.workload(name).is_ok_and(|workload| {
                    workload
                        .identities
                        .iter()
                        .any(|identity| identity.runs_on.as_ref().is_some_and(RunsOn::is_pod))
                })
        });
        let owner = match fitting.into_iter().max_by_key(|name| name.len()) {
            Some(name) => (chosen.contains(name) || selected.selections.is_empty()).then_some(name),
            None => chosen
                .first()
                .filter(|_| account.is_named && accounts.len() == 1 && chosen.len() == 1),
        };
        owner
            .into_iter()
            .for_each(|name| owned.entry(name).or_default().push(account));
    }
    for (workload, own) in &mut owned {
        // Charts make accounts for webhooks and node agents too.
        if own
            .iter()
            .any(|account| account.name.contains("controller"))
        {
            own.retain(|account| account.name.contains("controller"));
        }
        match own.as_slice() {
            [only] => only.bind(workload, selected)?,
            several => {
                let names = text::some_of(several.iter().map(|account| &account.document.origin));
                return Err(Error::new(format!(
                    "several ServiceAccounts could be that of {workload}: {names}"
                ))
                .cure("pass just one"));
            }
        }
    }
    Ok(accounts.len() - owned.len())
}

fn pod_of(workload: &Workload) -> Option<&str> {
    let pod = workload
        .identities
        .iter()
        .find(|identity| workload.runs_on(identity).is_some_and(RunsOn::is_pod));
    pod.map(|identity| identity.name.as_str())
}
