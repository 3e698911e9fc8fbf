//! A report's data → its words.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::json;

use super::fix::indented;
use super::types::{
    Detail, DocumentView, ExcuseView, FindingView, Fix, Fixed, IdentityView, InputView, OriginView,
    ReportView, SubjectView, SurveyView, TopicView,
};
use crate::model::reason::Unchecked;
use crate::model::{
    CheckedIdentity, Excuse, Finding, InputRecord, InputState, Narrowing, NeedContext, Origin,
    Reason, Report, SubjectId, Summary, Topic, Unseen, Verdict,
};
use crate::report::wording::{self, Invocation, Redactor, Shown, ShownJson};

impl ReportView {
    pub fn new(report: Report, invocation: &Invocation, redactor: &Redactor) -> Self {
        let mut writer = Writer {
            redactor,
            details: HashMap::new(),
            quotes: HashMap::new(),
        };
        let (readiness, summary) = (report.readiness(), report.summary());
        let mut accounts = BTreeMap::new();
        for (id, verdict) in report.by_account() {
            let worst = accounts
                .entry(redactor.show(id))
                .or_insert(Verdict::Allowed);
            *worst = verdict.min(*worst);
        }

        let positions: HashMap<SubjectId, usize> = report
            .identities
            .iter()
            .map(|checked| checked.id.clone())
            .zip(0..)
            .collect();
        let mut identities: Vec<IdentityView> = report
            .identities
            .into_iter()
            .map(|checked| writer.identity(checked))
            .collect();
        let mut fixes = Vec::new();
        for (advice, subjects) in report.advice {
            let mut fix = Fix::new(&advice, invocation, redactor);
            for id in subjects {
                if let Some(identity) = positions
                    .get(&id)
                    .and_then(|position| identities.get_mut(*position))
                {
                    fix.holders.extend(identity.principal.clone());
                    fix.subjects.push(identity.subject.clone());
                    identity.fixes.push(fixes.len());
                }
            }
            fixes.push(fix);
        }

        Self {
            readiness,
            summary,
            identities,
            accounts,
            unseen: writer.each(report.unseen.iter().map(wording::unseen)),
            standing_unseen: writer.each(
                report
                    .unseen
                    .iter()
                    .filter(|unseen| unseen.is_standing())
                    .map(wording::unseen),
            ),
            particular_unseen: writer.each(particular(&report.unseen)),
            narrowed: report
                .narrowed
                .iter()
                .map(|narrowing| {
                    redactor.show(match narrowing {
                        Narrowing::Deployment(name) => format!("deployment {name}"),
                        Narrowing::Identity(name) => format!("identity {name}"),
                        Narrowing::Phase(phase) => format!("phase {phase}"),
                    })
                })
                .collect(),
            inputs: writer.inputs(report.inputs),
            assumptions: writer.each(report.assumptions.iter().map(wording::assumption)),
            caveats: writer.each(
                report
                    .warnings
                    .iter()
                    .filter(|it| it.is_caveat())
                    .map(wording::warning),
            ),
            warnings: writer.each(report.warnings.iter().map(wording::warning)),
            fixes,
            fixed: report
                .fixed
                .into_iter()
                .map(|(id, topic)| writer.fixed(&id, topic))
                .collect(),
            command: redactor.show(invocation.again()),
            survey: report.survey.map(|survey| SurveyView {
                skipped: writer.each(survey.skipped),
                is_partial: survey.is_partial,
            }),
        }
    }
}

fn particular(all: &BTreeSet<Unseen>) -> Vec<String> {
    const MOST_RESOURCES: usize = 12;
    let all = all.iter().filter(|it| !it.is_standing());
    let (policies, others): (Vec<_>, Vec<_>) =
        all.partition(|it| matches!(it, Unseen::PolicyOf(_)));
    let named = policies.iter().copied().take(MOST_RESOURCES).chain(others);
    let mut words = Vec::from_iter(named.map(wording::unseen));
    if let more @ 1.. = policies.len().saturating_sub(MOST_RESOURCES) {
        words.push(wording::further_policies(more));
    }
    words
}

struct Writer<'a> {
    redactor: &'a Redactor,
    /// Most findings share their reasons with many others.
    details: HashMap<Vec<Reason>, Detail>,
    quotes: HashMap<Arc<str>, Option<Shown>>,
}

impl Writer<'_> {
    fn identity(&mut self, checked: CheckedIdentity) -> IdentityView {
        let mut view = IdentityView {
            subject: Arc::new(self.subject(&checked.id)),
            summary: Summary::of([&checked]),
            deployment_file: self.maybe(
                checked
                    .id
                    .deployment
                    .as_ref()
                    .and_then(|name| name.file.as_ref()),
            ),
            version: self.maybe(checked.version),
            about: self.redactor.show(checked.about),
            principal: self.maybe(checked.principal),
            binding: self.maybe(checked.basis.as_ref().map(wording::basis)),
            standing: checked.standing,
            judged_by: checked.judged_by,
            trust: self
                .maybe((!checked.trust.is_empty()).then(|| wording::reasons(&checked.trust))),
            origin: checked.origin.as_ref().map(|origin| self.origin(origin)),
            findings: Vec::new(),
            fixes: Vec::new(),
        };
        view.findings = checked
            .findings
            .into_iter()
            .map(|finding| self.finding(finding, &view))
            .collect();
        view
    }

    /// By file. The checks of a project may share one.
    fn inputs(&self, mut records: Vec<InputRecord>) -> Vec<InputView> {
        records.sort_by(|one, other| one.origin.cmp(&other.origin));
        records.dedup();
        let document = |record: &InputRecord| DocumentView {
            line: record.origin.line,
            state: record.state.name(),
            kind: match &record.state {
                InputState::Ignored(why) => Some(self.redactor.show(wording::bystander(why))),
                InputState::Checked | InputState::Grants | InputState::Unchecked(_) => None,
            },
        };
        let files = records.chunk_by(|one, next| one.origin.file == next.origin.file);
        files
            .filter_map(|own| {
                Some(InputView {
                    file: self.redactor.show(&own.first()?.origin.file),
                    state: own.iter().map(|record| record.state.name()).max()?,
                    documents: own.iter().map(document).collect(),
                })
            })
            .collect()
    }

    fn subject(&self, id: &SubjectId) -> SubjectView {
        let deployment = id.deployment.as_ref();
        SubjectView {
            workload: self.redactor.show(&id.workload),
            deployment: self.maybe(deployment.map(|name| name.id.to_string())),
            deployment_source: self.maybe(deployment.and_then(|name| name.source.as_ref())),
            identity: self.redactor.show(&id.identity),
            account: self.maybe(id.account.as_ref()),
            check: self.maybe(id.check.as_ref()),
            one_of_several: self.maybe(
                deployment
                    .filter(|name| name.is_one_of_several)
                    .map(ToString::to_string),
            ),
        }
    }

    fn finding(&mut self, finding: Finding, of: &IdentityView) -> FindingView {
        let is_gap = finding.is_gap();
        let judgement = finding.judgement;
        FindingView {
            subject: of.subject.clone(),
            principal: of.principal.clone(),
            action: self.maybe(finding.action),
            resource: self.maybe(finding.resource),
            resource_address: self.maybe(finding.resource_address),
            verdict: judgement.verdict(),
            cause: judgement.cause(),
            detail: self.detail(judgement.reasons),
            policy: self.maybe(judgement.decider.policy),
            statement: self.maybe(judgement.decider.statement),
            quote: match judgement.decider.quote {
                Some(json) if is_gap => self.quote(json),
                _ => None,
            },
            missing_keys: self.each(judgement.missing_keys),
            note: self.maybe(judgement.partial_deny.as_ref().map(wording::partial_deny)),
            purpose: self
                .maybe(finding.purpose)
                .unwrap_or_else(|| of.about.clone()),
            context: self.context(finding.context),
            phases: finding.phases,
            source: self.maybe(finding.source),
            inferred: finding.inferred,
            origin: finding.origin.as_ref().map(|origin| self.origin(origin)),
            other_origins: finding
                .other_origins
                .iter()
                .map(|origin| self.origin(origin))
                .collect(),
            excuse: finding.excuse.map(|excuse| self.excuse(excuse)),
        }
    }

    fn detail(&mut self, mut reasons: Vec<Reason>) -> Detail {
        // A file's blocks are never shown, and would make each file a gap of its own.
        if let [Reason::Unchecked(Unchecked::TerraformSource(blocks))] = reasons.as_mut_slice() {
            blocks.clear();
        }
        let next = self.details.len();
        let word = |reasons: &Vec<Reason>| Detail {
            text: self.redactor.show(wording::reasons(reasons)),
            reasons: next,
        };
        self.details.entry(reasons).or_insert_with_key(word).clone()
    }

    fn excuse(&self, excuse: Excuse) -> ExcuseView {
        let sentence = self.redactor.show(wording::excuse(&excuse));
        match excuse {
            Excuse::Waiver {
                reason,
                expires,
                origin,
            } => ExcuseView::Waiver {
                reason: self.redactor.show(reason),
                expires: self.maybe(expires),
                origin: self.origin(&origin),
                sentence,
            },
            Excuse::Baseline { file } => ExcuseView::Baseline {
                file: self.redactor.show(file),
                sentence,
            },
            Excuse::Accepted => ExcuseView::Accepted {
                by: wording::ALLOW_UNKNOWN,
                sentence,
            },
        }
    }

    fn quote(&mut self, json: Arc<str>) -> Option<Shown> {
        let indent = |json: &Arc<str>| {
            let statement = serde_json::from_str(json).ok()?;
            Some(indented(statement, self.redactor))
        };
        self.quotes.entry(json).or_insert_with_key(indent).clone()
    }

    fn fixed(&self, id: &SubjectId, topic: Topic) -> Fixed {
        let topic = TopicView {
            action: self.maybe(topic.action),
            resource: self.maybe(topic.resource),
            context: self.context(topic.context),
            cause: topic.cause,
            file: self.maybe(topic.file),
        };
        Fixed {
            subject: self.subject(id),
            topic,
        }
    }

    fn context(&self, context: NeedContext) -> BTreeMap<Shown, ShownJson> {
        context
            .into_iter()
            .map(|(key, value)| {
                (
                    self.redactor.show(key),
                    self.redactor.show_json(json!(value)),
                )
            })
            .collect()
    }

    fn origin(&self, origin: &Origin) -> OriginView {
        OriginView {
            file: self.redactor.show(&origin.file),
            line: origin.line,
            address: self.maybe(origin.address.as_deref()),
        }
    }

    fn maybe(&self, text: Option<impl AsRef<str>>) -> Option<Shown> {
        text.map(|text| self.redactor.show(text))
    }

    fn each(&self, texts: impl IntoIterator<Item = String>) -> BTreeSet<Shown> {
        texts
            .into_iter()
            .map(|text| self.redactor.show(text))
            .collect()
    }
}
