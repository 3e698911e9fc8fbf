//! Which workload and identity of the catalog a denial most likely belongs to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::clues::{Clues, MARK};
use super::tally::TalliedDenial;
use super::{Denial, location};
use crate::catalog::{Catalog, Identity, Selection, Variables, Workload};
use crate::model::{Glob, Need, Phase, Result};

// What these add to the evidence of the clues.
const NEEDS_IT: u32 = 5;
const NEEDS_IT_WITH_A_FEATURE: u32 = 4;
const PERSON_AS_INSTALLER: u32 = 2;

/// Holds every workload of the catalog.
pub struct Attributor {
    workloads: Vec<Selection>,
    clues: Clues,
}

/// The identity that a denial most likely belongs to.
pub struct Attribution<'a> {
    pub workload: &'a Workload,
    pub identity: &'a Identity,
    /// More than the action points to it.
    pub recognised: bool,
    /// Its needs that hold the action, those that fit the resource first.
    pub needs: Vec<Need>,
    /// All that it does on the resources of the first of those.
    pub neighbours: Vec<String>,
    /// The features to switch on, or off, for those needs to apply.
    pub features: BTreeMap<String, bool>,
    pub advice: Vec<&'a str>,
    /// Other workloads that need the action.
    pub alternatives: Vec<&'a str>,
}

/// A denial, and the workload that it likely belongs to.
pub struct AttributedDenial<'a> {
    pub tallied: &'a TalliedDenial,
    pub attribution: Option<Attribution<'a>>,
}

impl<'a> AttributedDenial<'a> {
    pub fn denial(&self) -> &Denial {
        &self.tallied.denial
    }

    /// Why the workload needs the action.
    pub fn reason(&self) -> Option<&str> {
        self.attribution.as_ref()?.reason(self.denial())
    }

    /// The attribution, if more than the action points to it.
    pub fn recognised(&self) -> Option<&Attribution<'a>> {
        self.attribution
            .as_ref()
            .filter(|attribution| attribution.recognised)
    }
}

struct CandidateIdentity<'a> {
    selection: &'a Selection,
    identity: &'a Identity,
    evidence: u32,
    need: u32,
}

impl Attributor {
    pub fn new(catalog: &Catalog) -> Result<Self> {
        let workloads = catalog
            .workload_names()
            .into_iter()
            .map(|name| catalog.workload(name).map(Selection::new));
        Ok(Self {
            workloads: workloads.collect::<Result<_>>()?,
            clues: Clues::new()?,
        })
    }

    /// Every action that some workload needs.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.workloads
            .iter()
            .flat_map(|selection| &selection.workload.identities)
            .flat_map(actions_of)
    }

    pub fn likeliest(&self, entry: &TalliedDenial) -> Result<Option<Attribution<'_>>> {
        let denial = &entry.denial;
        let mut candidates: Vec<CandidateIdentity<'_>> = Vec::new();
        for selection in self
            .workloads
            .iter()
            .filter(|selection| selection.workload.cloud == denial.cloud)
        {
            for identity in &selection.workload.identities {
                let evidence = self.clues.evidence(&selection.workload, identity, entry);
                let need = need_of(selection, identity, denial)?;
                // iamready's own workloads are not what fails in an install.
                let is_own = selection.workload.name.starts_with("iamready-");
                if evidence >= MARK || need > 0 && !is_own {
                    candidates.push(CandidateIdentity {
                        selection,
                        identity,
                        evidence,
                        need,
                    });
                }
            }
        }
        // A workload that the log points to comes first even if it lacks the action: that is a gap in the catalog.
        candidates.sort_by_cached_key(|candidate| {
            Reverse((
                candidate.evidence > 0,
                candidate.score(denial),
                candidate.focus(denial),
            ))
        });
        let Some(best) = candidates.first() else {
            return Ok(None);
        };
        let workload = &best.selection.workload;
        let mut alternatives = Vec::new();
        for other in candidates
            .iter()
            .filter(|other| other.need > 0)
            .map(|other| other.selection.workload.name.as_str())
        {
            if other != workload.name && !alternatives.contains(&other) {
                alternatives.push(other);
            }
        }
        let selection = best.selection(denial)?;
        let all = needs_of(&selection, best.identity, &location::variables(denial))?;
        let mut needs: Vec<Need> = all
            .iter()
            .filter(|need| is_for(need, denial))
            .cloned()
            .collect();
        needs.sort_by_key(|need| {
            !need
                .resources
                .iter()
                .any(|pattern| location::fits(&pattern.text, denial))
        });
        let alike = all.into_iter().filter(|need| {
            needs
                .first()
                .is_some_and(|first| first.resources == need.resources)
        });
        let neighbours = alike.flat_map(|need| need.actions).collect();
        let advice = self.clues.advice(workload, best.identity);
        Ok(Some(Attribution {
            workload,
            identity: best.identity,
            recognised: best.evidence > 0,
            needs,
            neighbours,
            features: selection.features,
            advice,
            alternatives,
        }))
    }
}

impl CandidateIdentity<'_> {
    fn score(&self, denial: &Denial) -> u32 {
        let runs_installer = self.identity.is_caller();
        let is_person = denial.principal.as_ref().is_some_and(|name| {
            [":user/", ":root", "/AWSReservedSSO_"]
                .iter()
                .any(|part| name.contains(part))
        });
        let is_main = self
            .selection
            .workload
            .identities
            .first()
            .is_some_and(|main| main.name == self.identity.name);
        self.evidence
            + self.need
            + PERSON_AS_INSTALLER * u32::from(runs_installer && is_person)
            + u32::from(is_main)
    }

    /// How many in a hundred of its actions are of the denial's service.
    fn focus(&self, denial: &Denial) -> usize {
        let service = |action: &str| action.split([':', '/']).next().map(str::to_lowercase);
        let wanted = denial.action.as_deref().and_then(service);
        let own = actions_of(self.identity)
            .filter(|action| service(action) == wanted)
            .count();
        100 * own / actions_of(self.identity).count().max(1)
    }

    /// The workload with as few features changed as bring the action in; unchanged if none do.
    fn selection(&self, denial: &Denial) -> Result<Selection> {
        let mut selection = self.selection.clone();
        let features = &self.selection.workload.features;
        let has_it = |selection: &Selection| needs_action(selection, self.identity, denial);
        if self.need != NEEDS_IT_WITH_A_FEATURE {
            return Ok(selection);
        }
        for (name, feature) in features {
            selection.features = [(name.clone(), !feature.default)].into();
            if has_it(&selection)? {
                return Ok(selection);
            }
        }
        selection.features = features.keys().map(|name| (name.clone(), true)).collect();
        let within_reach = has_it(&selection)?;
        for name in features.keys() {
            selection.features.remove(name);
            if within_reach && !has_it(&selection)? {
                selection.features.insert(name.clone(), true);
            }
        }
        Ok(selection)
    }
}

impl Attribution<'_> {
    /// Why it needs the action, even when that takes several features or a field of a manifest.
    pub fn reason(&self, denial: &Denial) -> Option<&str> {
        let mut rules = self.identity.all_rules().map(|(_, rule)| rule);
        let of_rule = || {
            rules
                .find(|rule| holds(rule.actions.iter().chain(&rule.data_actions), denial))
                .map(|rule| rule.reason.as_str())
        };
        self.needs
            .first()
            .map(|need| need.reason.as_str())
            .or_else(of_rule)
    }
}

fn need_of(selection: &Selection, identity: &Identity, denial: &Denial) -> Result<u32> {
    if !holds(actions_of(identity), denial) {
        return Ok(0);
    }
    Ok(if needs_action(selection, identity, denial)? {
        NEEDS_IT
    } else {
        NEEDS_IT_WITH_A_FEATURE
    })
}

fn needs_action(selection: &Selection, identity: &Identity, denial: &Denial) -> Result<bool> {
    Ok(needs_of(selection, identity, &Variables::new())?
        .iter()
        .any(|need| is_for(need, denial)))
}

fn needs_of(selection: &Selection, identity: &Identity, known: &Variables) -> Result<Vec<Need>> {
    let takes_part = selection
        .identities()
        .any(|other| other.name == identity.name);
    if takes_part {
        selection.needs(identity, known, &Phase::all())
    } else {
        Ok(Vec::new())
    }
}

fn is_for(need: &Need, denial: &Denial) -> bool {
    need.by.is_none() && holds(need.actions.iter().chain(&need.data_actions), denial)
}

fn actions_of(identity: &Identity) -> impl Iterator<Item = &str> {
    identity
        .all_rules()
        .filter(|(_, rule)| rule.by.is_none())
        .flat_map(|(_, rule)| rule.actions.iter().chain(&rule.data_actions))
        .map(String::as_str)
}

fn holds(mut actions: impl Iterator<Item = impl AsRef<str>>, denial: &Denial) -> bool {
    let Some(wanted) = &denial.action else {
        return false;
    };
    actions.any(|action| {
        let action = action.as_ref();
        action.eq_ignore_ascii_case(wanted)
            || action.contains('*')
                && Glob::new(&action.to_lowercase()).matches(&wanted.to_lowercase())
    })
}
