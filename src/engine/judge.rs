//! Subjects → a report, on any cloud.

use std::sync::Arc;

use super::focus::Asked;
use super::provider::{Assessment, Binding, Bound, Provider, Purpose};
use super::roster::Roster;
use super::target::Target;
use crate::model::reason::{Basis, FederationReason, Reading};
use crate::model::{
    Advice, Assumption, Cause, CheckedIdentity, Cloud, Error, Finding, Judgement, Reason, Report,
    Result, Standing, Unseen,
};

/// As many as one identity may have. They take up to 2 kB each, with their advice and wording.
const MAX_FINDINGS: usize = 300_000;

/// Reads, binds and judges. `keep` is given the access that was read.
pub fn check<P: Provider>(
    provider: &P,
    roster: &Roster,
    mut keep: impl FnMut(P::Access),
) -> Result<Report> {
    let mut report = Report::default();
    for part in provider.parts(roster) {
        let access = provider.read(&part, Purpose::Check)?;
        let bindings = provider.bind(&part, &access, Purpose::Check)?;
        report.absorb(judge(provider, &bindings.bound, &access)?);
        keep(access);
    }
    Ok(report)
}

/// The report on subjects that are bound and read. Pure.
pub fn judge<P: Provider>(
    provider: &P,
    subjects: &[Bound<P::Principal, P::Details>],
    access: &P::Access,
) -> Result<Report> {
    let mut report = Report::default();
    report.assumptions.extend(provider.assumptions(access));
    let (mut last_advice, mut findings) = (Vec::new(), 0);
    for of_target in
        subjects.chunk_by(|one, next| Arc::ptr_eq(&one.subject.target, &next.subject.target))
    {
        for bound in of_target {
            let mut found = as_bound(bound);
            provider.judge(bound, access, &mut found)?;
            for object in bound.subject.unsupported() {
                let Error {
                    origin,
                    cause,
                    cure,
                    ..
                } = object.unsupported();
                let judgement =
                    Judgement::unknown(Cause::Unsupported, Reason::Unsupported { cause, cure });
                found.checked.findings.push(Finding {
                    origin,
                    resource: Some(object.kind.clone()),
                    ..Finding::of_identity(judgement)
                });
            }

            found
                .checked
                .findings
                .extend(bound.subject.unchecked_sections());
            if found.checked.standing == Standing::Checked
                && found.checked.findings.is_empty()
                && found.checked.unlisted == 0
                && bound.subject.asked == Asked::Everything
            {
                found
                    .checked
                    .findings
                    .push(Finding::of_identity(Judgement::unknown(
                        Cause::Unsupported,
                        Reason::NothingAsked,
                    )));
            }

            findings += found.checked.findings.len();
            if findings > MAX_FINDINGS && !report.identities.is_empty() {
                return Err(Error::new(format!(
                    "the report would list over {MAX_FINDINGS} findings"
                ))
                .cure("check it in parts: pass fewer files, or choose with --deployment"));
            }
            let id = &found.checked.id;
            for advice in found.advice {
                report.advise(advice, id);
            }
            last_advice.extend(
                found
                    .last_advice
                    .into_iter()
                    .map(|advice| (advice, id.clone())),
            );
            report.unseen.extend(found.unseen);
            report.assumptions.extend(found.assumptions);
            report.warnings.extend(found.warnings);
            report.identities.push(found.checked);
        }
        if let Some(first) = of_target.first() {
            add_caveats(&first.subject.target, &mut report);
        }
    }
    for (advice, id) in last_advice {
        report.advise(advice, &id);
    }
    Ok(report)
}

/// What a binding says before any verdict.
pub fn as_bound<Principal, Details>(bound: &Bound<Principal, Details>) -> Assessment {
    let (standing, basis, gap) = match &bound.binding {
        Binding::To(_, basis) | Binding::Holder(basis) => {
            (Standing::Checked, Some(basis.clone()), None)
        }
        Binding::Future(basis) => (Standing::WillBeCreated, basis.clone(), None),
        Binding::Unbound(why) => (
            Standing::Unbound,
            None,
            Some(Judgement::unknown(
                Cause::Unbound,
                Reason::Unbound(why.clone()),
            )),
        ),
        Binding::Malformed(text, file) => (
            Standing::Missing,
            Some(Basis::NamedByFile(file.to_string())),
            Some(Judgement::denied(
                Cause::IdentityMissing,
                match bound.subject.target.cloud() {
                    Cloud::Aws => Reason::MalformedRole(text.clone()),
                    Cloud::Azure => {
                        Reason::Federation(FederationReason::NotAClientId(text.clone()))
                    }
                },
            )),
        ),
        Binding::ClusterUnread(why) => (
            Standing::Unreadable,
            None,
            Some(Judgement::unread(Reading::Cluster, why)),
        ),
    };
    Assessment {
        checked: CheckedIdentity {
            basis,
            findings: Vec::from_iter(gap.map(Finding::of_identity)),
            ..bound.subject.unchecked(standing)
        },
        counts_allowed: bound.subject.choices.counts_allowed,
        advice: Vec::new(),
        last_advice: Vec::new(),
        unseen: Vec::new(),
        assumptions: Vec::new(),
        warnings: Vec::new(),
    }
}

fn add_caveats(target: &Target, report: &mut Report) {
    if let Some(selection) = target.selection() {
        report
            .unseen
            .extend(selection.unseen().into_iter().map(Unseen::OfConfig));
    }
}

/// What reading the targets' configs had to assume.
pub fn assumptions(roster: &Roster) -> impl Iterator<Item = Assumption> {
    roster
        .targets()
        .iter()
        .flat_map(|target| &target.assumptions)
        .cloned()
        .map(Assumption::OfConfig)
}

pub fn nothing_to_check() -> Error {
    Error::new("nothing to check").cure("name a workload (`iamready catalog list`), pass a file that needs something with -f, or widen --phase")
}

/// A check of nothing must never pass, whichever unknowns the user accepts.
pub fn require_something_checked(report: &Report) -> Result<()> {
    let was_checked = |checked: &CheckedIdentity| match checked.standing {
        Standing::Checked | Standing::Missing => true,
        // Before a cluster exists, its providers and what it will be granted can still be looked at.
        Standing::WillBeCreated => !checked.judged_by.is_empty(),
        Standing::Unbound | Standing::Unreadable | Standing::Unchecked => false,
    };
    if report.identities.iter().any(was_checked) {
        return Ok(());
    }
    let because_of_first = |standing, what: &str| {
        let checked = report
            .identities
            .iter()
            .find(|checked| checked.standing == standing)?;
        let gap = checked.findings.iter().find(|finding| finding.is_gap())?;
        Some(Error {
            reasons: gap.judgement.reasons.clone(),
            ..Error::new(format!("{what}. {}", checked.id.identity))
        })
    };
    if let Some(error) = because_of_first(Standing::Unreadable, "no identity could be read") {
        let for_refusal = report.advice.keys().find_map(|advice| match advice {
            Advice::AllowReading(cloud) => Some(format!("`iamready policy iamready-{cloud}` prints what iamready needs; or check files with --against")),
            _ => None,
        });
        return Err(error.cure(
            for_refusal
                .as_deref()
                .unwrap_or("put that right, and try again"),
        ));
    }
    if let Some(error) = because_of_first(Standing::Unbound, "no identity could be bound") {
        return Err(error.cure("say who to check with --principal"));
    }
    if report.identities.is_empty() {
        return Err(nothing_to_check());
    }
    Err(
        Error::new("nothing to check: this deployment creates every identity that was asked for")
            .cure("check whoever creates them"),
    )
}
