//! An earlier JSON report, whose gaps no longer fail a run.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::input::Source;
use crate::model::{
    Cause, CheckedIdentity, DeploymentName, Error, Excuse, Finding, NeedContext, Phases, Report,
    Result, Standing, SubjectId, Topic, Verdict, is_same_file,
};

const SCHEMA: &str = "iamready.report/v1";

type Hide<'a> = &'a dyn Fn(&str) -> String;

/// A baseline as it was read.
pub struct BaselineFile {
    file: String,
    report: StoredReport,
}

/// A baseline's gaps, ready to be looked up.
pub struct Baseline {
    /// By the deployment's id, which a report may not give.
    identities: HashMap<IdentityKey, HashMap<Option<String>, Namesakes>>,
}

/// The deployments with one id, by their sources.
type Namesakes = HashMap<Option<String>, KnownGaps>;

/// The gaps that one identity of one deployment had.
pub struct KnownGaps {
    file: String,
    deployment_file: Option<String>,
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
#[derive(Deserialize)]
struct DeploymentKey {
    deployment: Option<String>,
    deployment_source: Option<String>,
}

/// The fields of a report that matter here. They are a released format.
#[derive(Default, Deserialize)]
struct StoredReport {
    #[serde(default)]
    identities: Vec<StoredIdentity>,
    findings: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct StoredIdentity {
    #[serde(flatten)]
    identity: IdentityKey,
    #[serde(flatten)]
    deployment: DeploymentKey,
    deployment_file: Option<String>,
    principal: Option<String>,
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
    origin: Option<StoredOrigin>,
}

#[derive(Deserialize)]
struct StoredOrigin {
    file: String,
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
        Ok(Self {
            file: source.origin.file.to_string(),
            report: source.json_values()?.pop().unwrap_or_default(),
        })
    }
}

impl Baseline {
    /// Both sides are compared with every sensitive value hidden, as either may have been written so.
    pub fn new(BaselineFile { file, report }: BaselineFile, hide: Hide<'_>) -> Self {
        let mut baseline = Self {
            identities: HashMap::new(),
        };
        let no_gaps = |principal: Option<&str>, deployment_file: Option<&str>| KnownGaps {
            file: file.clone(),
            deployment_file: deployment_file.map(hide),
            principal: principal.map(hide),
            gaps: BTreeMap::new(),
        };
        for old in report.identities {
            baseline
                .entry(old.identity, old.deployment, hide)
                .or_insert_with(|| {
                    no_gaps(old.principal.as_deref(), old.deployment_file.as_deref())
                });
        }
        for old in report.findings {
            let input = old
                .origin
                .filter(|_| old.identity.workload == CheckedIdentity::INPUTS);
            let known = baseline
                .entry(old.identity, old.deployment, hide)
                .or_insert_with(|| no_gaps(old.principal.as_deref(), None));
            // A waived gap would otherwise outlive its waiver.
            if old.verdict != Verdict::Allowed && old.waiver.is_none() {
                let topic = Topic::new(old.action, old.resource, old.context, old.cause)
                    .in_file(input.as_ref().map(|origin| origin.file.as_str()));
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
        baseline
    }

    fn entry(
        &mut self,
        identity: IdentityKey,
        deployment: DeploymentKey,
        hide: Hide<'_>,
    ) -> Entry<'_, Option<String>, KnownGaps> {
        let deployments = self
            .identities
            .entry(identity.comparable(hide))
            .or_default();
        let namesakes = deployments
            .entry(deployment.deployment.as_deref().map(hide))
            .or_default();
        namesakes.entry(deployment.deployment_source.as_deref().map(hide))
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
        let principal = principal.map(hide);
        let several = id.deployment.as_ref().filter(|name| name.is_one_of_several);
        let mut all = deployments.values().flat_map(HashMap::values);
        // A lone deployment may have been renamed.
        if let (None, Some(only), None) = (several, all.next(), all.next()) {
            return Some(only);
        }
        let named = id.deployment.as_ref().and_then(|name| {
            among_namesakes(
                deployments.get(&Some(hide(&name.id.to_string())))?,
                name,
                principal.as_ref(),
                hide,
            )
        });
        // A report that names no deployment had only one. Among several, that is the one with its principal.
        named.or_else(|| {
            deployments
                .get(&None)?
                .get(&None)
                .filter(|known| known.principal == principal)
        })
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
            // Among several deployments, nothing says whose gaps those of an unnamed one were.
            if known.deployment_file.is_none()
                && checked
                    .id
                    .deployment
                    .as_ref()
                    .is_some_and(|name| name.is_one_of_several && name.file.is_some())
            {
                continue;
            }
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

/// Where either run has several deployments with one id, it takes the file, and within one file the principal.
fn among_namesakes<'a>(
    namesakes: &'a Namesakes,
    name: &DeploymentName,
    principal: Option<&String>,
    hide: Hide<'_>,
) -> Option<&'a KnownGaps> {
    let (source, file) = (
        name.source.as_deref().map(hide),
        name.file.as_deref().map(hide),
    );
    let is_own_file = |other: &Option<String>| {
        file.as_ref()
            .zip(other.as_ref())
            .is_some_and(|(file, other)| is_same_file(file, other))
    };
    let shares_file = source.is_some() && !is_own_file(&source);
    let same_source = namesakes.get(&source);
    if let Some(known) = same_source
        && (!shares_file || known.principal.as_ref() == principal)
    {
        return Some(known);
    }
    let mut alike = namesakes.iter().filter(|(source, known)| {
        let was_alone_in_file = source.is_none() || is_own_file(source);
        is_own_file(&known.deployment_file)
            && ((was_alone_in_file && !shares_file) || known.principal.as_ref() == principal)
    });
    match (alike.next(), alike.next()) {
        (Some((_, only)), None) => Some(only),
        _ => same_source.filter(|_| file.is_none()),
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
        file: topic.file.as_deref().map(hide),
        context: context.collect(),
        ..topic
    }
}
