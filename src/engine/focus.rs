//! What a later round of waiting asks about: only what still fails.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::model::{Finding, Need, Report, SubjectId};

/// What is asked of each identity that fails, by account.
#[derive(Clone)]
pub struct Focus(BTreeMap<Option<String>, HashMap<SubjectId, Asked>>);

/// How much of one identity is asked about.
#[derive(Clone, PartialEq, Eq)]
pub enum Asked {
    /// The identity itself, and all that it needs.
    Everything,
    /// These actions, in lower case.
    Actions(BTreeSet<String>),
    Nothing,
}

impl Focus {
    pub fn on_failures(report: &Report) -> Self {
        let mut accounts = BTreeMap::<_, HashMap<_, _>>::new();
        for checked in &report.identities {
            let failing = checked.findings.iter().filter(|finding| finding.fails());
            let actions: Option<BTreeSet<String>> = failing
                .map(|finding| Some(finding.action.as_ref()?.to_lowercase()))
                .collect();
            let asked = match actions {
                Some(actions) if actions.is_empty() => continue,
                Some(actions) => Asked::Actions(actions),
                None => Asked::Everything,
            };
            accounts
                .entry(checked.id.account.clone())
                .or_default()
                .insert(in_any_account(&checked.id), asked);
        }
        Self(accounts)
    }

    /// `None` where nothing fails.
    pub fn in_account(&self, account: &str) -> Option<Self> {
        let (id, failing) = self.0.get_key_value(&Some(account.to_owned()))?;
        Some(Self(BTreeMap::from([(id.clone(), failing.clone())])))
    }

    /// For an identity whose account is not known yet.
    pub(super) fn asks(&self, id: &SubjectId) -> Asked {
        self.0
            .values()
            .find_map(|failing| failing.get(id))
            .cloned()
            .unwrap_or(Asked::Nothing)
    }

    /// Whether a later round's findings for this identity take the place of an earlier one.
    pub fn replaces(&self, id: &SubjectId) -> impl Fn(&Finding) -> bool + use<'_> {
        let asked = self
            .0
            .get(&id.account)
            .and_then(|failing| failing.get(&in_any_account(id)));
        move |earlier| match (asked, &earlier.action) {
            (Some(Asked::Actions(actions)), Some(action)) => {
                actions.contains(&action.to_lowercase())
            }
            _ => true,
        }
    }
}

fn in_any_account(id: &SubjectId) -> SubjectId {
    SubjectId {
        account: None,
        ..id.clone()
    }
}

impl Asked {
    pub(super) fn narrow(&self, mut needs: Vec<Need>) -> Vec<Need> {
        match self {
            Self::Everything => {}
            Self::Nothing => needs.clear(),
            Self::Actions(actions) => needs.retain_mut(|need| {
                need.actions
                    .retain(|action| actions.contains(&action.to_lowercase()));
                need.data_actions
                    .retain(|action| actions.contains(&action.to_lowercase()));
                !need.actions.is_empty() || !need.data_actions.is_empty()
            }),
        }
        needs
    }
}
