//! An earlier JSON report, whose gaps no longer fail a run.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::input::Source;
use crate::model::{
    Cause, Error, Excuse, Finding, Fixed, NeedContext, Phases, Report, Result, Seat, Standing,
    Topic, Verdict,
};

const SCHEMA: &str = "iamready.report/v1";

pub struct Baseline {
    file: String,
    gaps: BTreeMap<(Seat, Topic), (Verdict, Phases)>,
}

/// The fields of a report that matter here. They are a released format.
#[derive(Deserialize)]
struct Stored {
    findings: Vec<StoredFinding>,
}

#[derive(Deserialize)]
struct StoredFinding {
    #[serde(flatten)]
    seat: Seat,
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

impl Baseline {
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
            .json_values::<Stored>()?
            .into_iter()
            .flat_map(|report| report.findings);
        // A waived gap would otherwise outlive its waiver.
        let gaps = findings
            .filter(|old| old.verdict != Verdict::Allowed && old.waiver.is_none())
            .map(|old| {
                (
                    (
                        anywhere(&old.seat),
                        Topic::new(old.action, old.resource, old.context, old.cause),
                    ),
                    (old.verdict, old.phases),
                )
            });
        Ok(Self {
            file: source.origin.file.to_string(),
            gaps: gaps.collect(),
        })
    }

    /// A gap that was unknown and is now denied is a new one.
    pub fn excuse(&self, finding: &Finding) -> Option<Excuse> {
        let (verdict, _) = self.gaps.get(&(anywhere(&finding.seat), finding.topic()))?;
        (*verdict <= finding.verdict()).then(|| Excuse::Baseline {
            file: self.file.clone(),
        })
    }

    /// A gap of an identity or a phase that was not looked at is not known to be fixed.
    pub fn fixed(&self, report: &Report, phases: &Phases) -> Vec<Fixed> {
        let looked_at = report
            .identities
            .iter()
            .filter(|checked| checked.standing == Standing::Checked);
        let looked_at: HashSet<Seat> = looked_at.map(|checked| anywhere(&checked.seat)).collect();
        let open = report.findings.iter().filter(|finding| finding.is_gap());
        let open: HashSet<(Seat, Topic)> = open
            .map(|finding| (anywhere(&finding.seat), finding.topic()))
            .collect();
        let in_phase =
            |own: &Phases| phases.is_empty() || own.is_empty() || !own.is_disjoint(phases);
        let gone = self.gaps.iter().filter(|(key, (_, own))| {
            looked_at.contains(&key.0) && in_phase(own) && !open.contains(key)
        });
        gone.map(|((seat, topic), _)| Fixed {
            seat: seat.clone(),
            topic: topic.clone(),
        })
        .collect()
    }
}

/// Checks are numbered by their place in the project file, which changes as the file grows.
fn anywhere(seat: &Seat) -> Seat {
    Seat {
        check: seat
            .check
            .clone()
            .filter(|name| name.parse::<usize>().is_err()),
        ..seat.clone()
    }
}
