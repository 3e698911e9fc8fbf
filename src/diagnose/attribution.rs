//! Which workload and identity of the catalog a denial most likely belongs to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::clues::{Clues, MARK, has_word, rules_of_kind};
use super::deployer::RefusedDeployer;
use super::inference::Suspects;
use super::tally::TalliedDenial;
use super::{Denial, location};
use crate::catalog::{Catalog, Identity, Selection, Variables, Workload};
use crate::model::{Need, Phase, Result};

// What these add to the evidence of the clues.
const NEEDS_IT: u32 = 5;
const NEEDS_IT_WITH_A_FEATURE: u32 = 4;
const PERSON_AS_INSTALLER: u32 = 2;

/// Holds every workload of the catalog.
pub struct Attributor {
    workloads: Vec<Selection>,
    clues: Clues,
}

/// How sure it is that a denial belongs to a workload.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    /// The principal or the text around the denial points to it.
    Likely,
    /// Only the action does, and no other workload needs that.
    Perhaps,
    /// Another workload fits as well.
    Unsure,
}

/// The identity that a denial most likely belongs to.
pub struct Attribution<'a> {
    pub workload: &'a Workload,
    pub identity: &'a Identity,
    pub confidence: Confidence,
    /// Its needs that hold the action, those that fit the resource first.
    pub needs: Vec<Need>,
    /// All that it does on the resources of the first of those.
    pub neighbours: Vec<String>,
    /// The features to switch on, or off, for those needs to apply.
    pub features: BTreeMap<String, bool>,
    pub advice: Vec<&'a str>,
    /// Other workloads that need the action or, when it is unsure, that fit as well.
    pub alternatives: Vec<&'a str>,
}

/// A denial, and the workload that it likely belongs to.
pub struct AttributedDenial<'a> {
    pub tallied: &'a TalliedDenial,
    /// It has this or a `deployer`, never both.
    pub attribution: Option<Attribution<'a>>,
    pub deployer: Option<RefusedDeployer>,
}

impl<'a> AttributedDenial<'a> {
    pub fn denial(&self) -> &Denial {
        &self.tallied.denial
    }

    /// Why the workload needs the action.
    pub fn reason(&self) -> Option<&str> {
        match &self.deployer {
            Some(deployer) => deployer.reason(self.denial()),
            None => self.attribution.as_ref()?.reason(self.denial()),
        }
    }

    /// The attribution, if more than the action points to it, and to no other.
    pub fn recognised(&self) -> Option<&Attribution<'a>> {
        self.attribution
            .as_ref()
            .filter(|attribution| attribution.confidence == Confidence::Likely)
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

    /// Whether an installer of the catalog ran the tool that met the error.
    pub fn is_tool_of_installer(&self, entry: &TalliedDenial) -> bool {
        self.clues.is_tool_of_installer(entry)
    }

    fn identities(&self, entry: &TalliedDenial) -> impl Iterator<Item = (&Selection, &Identity)> {
        let cloud = entry.denial.cloud;
        let workloads = self.workloads.iter();
        workloads
            .filter(move |selection| selection.workload.cloud == cloud)
            .flat_map(|selection| {
                let identities = selection.workload.identities.iter();
                identities.map(move |identity| (selection, identity))
            })
    }

    /// What the identities that the log points to most may do. A deployer may do what any of them does.
    pub fn suspects(&self, entry: &TalliedDenial, is_deployer: bool) -> Suspects<'_> {
        let mut scored = Vec::new();
        for (selection, identity) in self.identities(entry) {
            let evidence =
                self.clues
                    .evidence(&selection.workload, identity, entry, &entry.surroundings);
            scored.push((if is_deployer { 0 } else { evidence }, identity));
        }
        let most = scored.iter().map(|(evidence, _)| *evidence).max();
        let mut suspects = Suspects {
            of_resource: Vec::new(),
            of_workloads: Vec::new(),
        };
        for (evidence, identity) in scored {
            if Some(evidence) == most {
                suspects.of_workloads.extend(actions_of(identity));
                if evidence > 0 {
                    suspects.of_resource.extend(rules_of_kind(identity, entry));
                }
            }
        }
        suspects
    }

    pub fn likeliest(&self, entry: &TalliedDenial) -> Result<Option<Attribution<'_>>> {
        let denial = &entry.denial;
        // Whoever makes a role named karpenter is not Karpenter.
        let beside_resource = match &denial.resource {
            Some(name) => entry.surroundings.replace(&name.to_lowercase(), ""),
            None => entry.surroundings.clone(),
        };
        let mut candidates: Vec<CandidateIdentity<'_>> = Vec::new();
        for (selection, identity) in self.identities(entry) {
            let need = need_of(selection, identity, denial)?;
            let text = if need > 0 {
                &entry.surroundings
            } else {
                &beside_resource
            };
            let evidence = self
                .clues
                .evidence(&selection.workload, identity, entry, text);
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
        let others = |fits: &dyn Fn(&CandidateIdentity<'_>) -> bool| {
            let mut names = Vec::new();
            for other in candidates.iter().filter(|other| fits(other)) {
                let name = other.selection.workload.name.as_str();
                if name != workload.name && !names.contains(&name) {
                    names.push(name);
                }
            }
            names
        };
        let rivals = others(&|other| other.rivals(best, denial));
        let (confidence, alternatives) = if !rivals.is_empty() {
            (Confidence::Unsure, rivals)
        } else if best.evidence > 0 {
            (Confidence::Likely, others(&|other| other.need > 0))
        } else {
            (Confidence::Perhaps, Vec::new())
        };
        let selection = best.selection(entry)?;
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
            confidence,
            needs,
            neighbours,
            features: selection.features,
            advice,
            alternatives,
        }))
    }
}

impl CandidateIdentity<'_> {
    /// Whether the log gives no good ground to prefer `best`.
    fn rivals(&self, best: &Self, denial: &Denial) -> bool {
        best.evidence == 0
            || self.evidence == best.evidence
                && (self.need > 0) == (best.need > 0)
                && 2 * self.focus(denial) >= best.focus(denial)
    }

    fn score(&self, denial: &Denial) -> u32 {
        // With only a hint, it must not pass the workload whose mark that hint is.
        let runs_installer = self.identity.is_caller() && !(1..MARK).contains(&self.evidence);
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
    fn selection(&self, entry: &TalliedDenial) -> Result<Selection> {
        if self.need != NEEDS_IT_WITH_A_FEATURE {
            return Ok(self.selection.clone());
        }
        let all = Vec::from_iter(self.selection.workload.features.keys());
        // An error about EKS is of `eks-encryption`, though `encrypted-volumes` has the action too.
        let mut mentioned = all.clone();
        mentioned.retain(|name| {
            name.split('-')
                .any(|word| has_word(&entry.surroundings, word))
        });
        for names in [mentioned, all] {
            if let Some(selection) = self.with_fewest_of(&names, &entry.denial)? {
                return Ok(selection);
            }
        }
        Ok(self.selection.clone())
    }

    fn with_fewest_of(&self, names: &[&String], denial: &Denial) -> Result<Option<Selection>> {
        let mut selection = self.selection.clone();
        let features = self.selection.workload.features.iter();
        let has_it = |selection: &Selection| needs_action(selection, self.identity, denial);
        for (name, feature) in features.filter(|(name, _)| names.contains(name)) {
            selection.features = [(name.clone(), !feature.default)].into();
            if has_it(&selection)? {
                return Ok(Some(selection));
            }
        }
        selection.features = names.iter().map(|name| ((*name).clone(), true)).collect();
        if !has_it(&selection)? {
            return Ok(None);
        }
        for name in names {
            selection.features.remove(*name);
            if !has_it(&selection)? {
                selection.features.insert((*name).clone(), true);
            }
        }
        Ok(Some(selection))
    }
}

impl Attribution<'_> {
    /// Why it needs the action, even when that takes several features or a field of a manifest.
    pub fn reason(&self, denial: &Denial) -> Option<&str> {
        let mut rules = self.identity.all_rules().map(|(_, rule)| rule);
        let of_rule = || {
            rules
                .find(|rule| denial.is_among(rule.actions.iter().chain(&rule.data_actions)))
                .map(|rule| &*rule.reason)
        };
        self.needs
            .first()
            .map(|need| &*need.reason)
            .or_else(of_rule)
    }
}

fn need_of(selection: &Selection, identity: &Identity, denial: &Denial) -> Result<u32> {
    if !denial.is_among(actions_of(identity)) {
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
    need.by.is_none() && denial.is_among(need.actions.iter().chain(&need.data_actions))
}

fn actions_of(identity: &Identity) -> impl Iterator<Item = &str> {
    identity
        .all_rules()
        .filter(|(_, rule)| rule.by.is_none())
        .flat_map(|(_, rule)| rule.actions.iter().chain(&rule.data_actions))
        .map(String::as_str)
}
