//! An earlier JSON report, whose gaps no longer fail a run.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::input::Source;
use crate::model::{
    Cause, Error, Excuse, Finding, NeedContext, Phases, Report, Result, Standing, SubjectId, Topic,
    Verdict,
};

const SCHEMA: &str = "iamready.report/v1";

type Hide<'a> = &'a dyn Fn(&str) -> String;

/// A baseline as it was read.
pub struct BaselineFile {
    file: String,
    findings: Vec<StoredFinding>,
}

/// A baseline's gaps, ready to be looked up.
pub struct Baseline {
    identities: HashMap<IdentityKey, HashMap<DeploymentKey, KnownGaps>>,
}

/// The gaps that one identity of one deployment had.
pub struct KnownGaps {
    file: String,
    principal: Option<String>,
    gaps: BTreeMap<Topic, KnownGap>,
}

struct KnownGap {
    /// As the baseline shows it.
    topic: Topic,
    verdict: Verdict,
    phases: Phases,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
struct IdentityKey {
    workload: String,
    identity: String,
    account: Option<String>,
    check: Option<String>,
}

/// Empty in a report that names no deployment.
#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
struct DeploymentKey {
    deployment: Option<String>,
    deployment_source: Option<String>,
}

/// The fields of a report that matter here. They are a released format.
#[derive(Deserialize)]
struct StoredReport {
    findings: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct StoredFinding {
    #[serde(flatten)]
    identity: IdentityKey,
    #[serde(flatten)]
    deployment: DeploymentKey,
    principal: Option<String>,
    action: Option<String>,
    resource: Option<String>,
    #[serde(default)]
    context: NeedContext,
    #[serde(default)]
    phases: Phases,
    verdict: Verdict,
    cause: Option<Cause>,
    waiver: Option<IgnoredAny>,
}

impl BaselineFile {
    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            schema: String,
        }
        let source = Source::read(path)?;
        let refuse =
            |cause: String, cure: &str| Err(Error::new(cause).cure(cure).at(&source.origin));
        match source.json_values::<Header>().as_deref() {
            Ok([Header { schema }]) if schema == SCHEMA => {}
            Ok([Header { schema }]) if schema.starts_with("iamready.report/") => {
                return refuse(
                    format!("this release reads {SCHEMA}, and the baseline is {schema}"),
                    "upgrade iamready",
                );
            }
            Err(broken) if source.text.contains(SCHEMA) => return Err((*broken).clone()),
            _ => {
                return refuse(
                    "the baseline is not a report".to_owned(),
                    "make one with `iamready check --format json`",
                );
            }
        }
        let findings = source
            .json_values::<StoredReport>()?
            .into_iter()
            .flat_map(|report| report.findings);
        Ok(Self {
            file: source.origin.file.to_string(),
            findings: findings.collect(),
        })
    }
}

impl Baseline {
    /// Both sides are compared with every sensitive value hidden, as either may have been written so.
    pub fn new(BaselineFile { file, findings }: BaselineFile, hide: Hide<'_>) -> Self {
        let mut identities = HashMap::<_, HashMap<_, _>>::new();
        for old in findings {
            let deployments = identities.entry(old.identity.comparable(hide)).or_default();
            let known = deployments
                .entry(old.deployment.comparable(hide))
                .or_insert_with(|| KnownGaps {
                    file: file.clone(),
                    principal: old.principal.as_deref().map(hide),
                    gaps: BTreeMap::new(),
                });
            // A waived gap would otherwise outlive its waiver.
            if old.verdict != Verdict::Allowed && old.waiver.is_none() {
                let topic = Topic::new(old.action, old.resource, old.context, old.cause);
                known.gaps.insert(
                    comparable(topic.clone(), hide),
                    KnownGap {
                        topic,
                        verdict: old.verdict,
                        phases: old.phases,
                    },
                );
            }
        }
        Self { identities }
    }

    /// What it holds of this identity, which is now this principal.
    pub fn of(
        &self,
        id: &SubjectId,
        principal: Option<&str>,
        hide: Hide<'_>,
    ) -> Option<&KnownGaps> {
        let identity = IdentityKey {
            workload: id.workload.clone(),
            identity: id.identity.clone(),
            account: id.account.clone(),
            check: id.check.clone(),
        };
        let deployments = self.identities.get(&identity.comparable(hide))?;
        let name = id.deployment.as_ref();
        // A lone deployment may have been renamed.
        if deployments.len() == 1 && !name.is_some_and(|name| name.is_one_of_several) {
            return deployments.values().next();
        }
        let find = |source| {
            let key = DeploymentKey {
                deployment: Some(name?.id.to_string()),
                deployment_source: source,
            };
            deployments.get(&key.comparable(hide))
        };
        // A report that names no deployment had only one. Among several, that is the one with its principal.
        let unnamed = deployments
            .get(&DeploymentKey::default())
            .filter(|known| known.principal == principal.map(hide));
        find(name.and_then(|name| name.source.clone()))
            .or_else(|| find(None))
            .or(unnamed)
    }

    /// A gap of an identity or a phase that was not looked at is not known to be fixed.
    pub fn fixed(
        &self,
        report: &Report,
        phases: &Phases,
        hide: Hide<'_>,
    ) -> Vec<(SubjectId, Topic)> {
        let mut fixed = Vec::new();
        for checked in report
            .identities
            .iter()
            .filter(|checked| checked.standing == Standing::Checked)
        {
            let Some(known) = self.of(&checked.id, checked.principal.as_deref(), hide) else {
                continue;
            };
            let open: HashSet<Topic> = checked
                .findings
                .iter()
                .filter(|finding| finding.is_gap())
                .map(|finding| comparable(finding.topic(), hide))
                .collect();
            let id = SubjectId {
                check: stable_name(checked.id.check.clone()),
                ..checked.id.clone()
            };
            for (topic, gap) in &known.gaps {
                let is_in_phase =
                    phases.is_empty() || gap.phases.is_empty() || !gap.phases.is_disjoint(phases);
                if is_in_phase && !open.contains(topic) {
                    fixed.push((id.clone(), gap.topic.clone()));
                }
            }
        }
        // Checks that have only numbers share their gaps, and one that any of them still has is not fixed.
        let mut open = HashSet::new();
        for checked in report
            .identities
            .iter()
            .filter(|checked| checked.id.check != stable_name(checked.id.check.clone()))
        {
            let id = SubjectId {
                check: None,
                ..checked.id.clone()
            };
            open.extend(
                checked
                    .findings
                    .iter()
                    .filter(|finding| finding.is_gap())
                    .map(|finding| (id.clone(), comparable(finding.topic(), hide))),
            );
        }
        fixed.retain(|(id, topic)| !open.contains(&(id.clone(), comparable(topic.clone(), hide))));
        fixed.sort();
        fixed.dedup();
        fixed
    }
}

impl KnownGaps {
    /// A gap that was unknown and is now denied is a new one.
    pub fn excuse(&self, finding: &Finding, hide: Hide<'_>) -> Option<Excuse> {
        let gap = self.gaps.get(&comparable(finding.topic(), hide))?;
        (gap.verdict <= finding.verdict()).then(|| Excuse::Baseline {
            file: self.file.clone(),
        })
    }
}

impl IdentityKey {
    fn comparable(self, hide: Hide<'_>) -> Self {
        Self {
            account: self.account.as_deref().map(hide),
            check: stable_name(self.check),
            ..self
        }
    }
}

impl DeploymentKey {
    fn comparable(self, hide: Hide<'_>) -> Self {
        Self {
            deployment: self.deployment.as_deref().map(hide),
            deployment_source: self.deployment_source.as_deref().map(hide),
        }
    }
}

/// Checks are numbered by their place in the project file, which changes as the file grows.
fn stable_name(check: Option<String>) -> Option<String> {
    check.filter(|name| name.parse::<usize>().is_err())
}

fn comparable(topic: Topic, hide: Hide<'_>) -> Topic {
    let context = topic
        .context
        .iter()
        .map(|(key, value)| (hide(key), value.map(hide)));
    Topic {
        resource: topic.resource.as_deref().map(hide),
        context: context.collect(),
        ..topic
    }
}
