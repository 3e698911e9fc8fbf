//! GitHub Actions' workflow commands. Every line is one, so no text of a user's can start another.

use super::gaps::{self, Gap};
use super::phrases::{self, Labels};
use super::view::{IdentityView, OriginView, ReportView};
use crate::model::Verdict;
use crate::model::text::{self, printable};

pub fn render(report: &ReportView) -> String {
    let (headline, labels) = (phrases::headline(report), Labels::new(report));
    let mut lines = Vec::new();
    for checked in &report.identities {
        for gap in gaps::group(checked.gaps()) {
            lines.extend(annotations(&gap, checked, &labels.of(&checked.subject)));
        }
    }
    lines.extend(
        report
            .warnings
            .iter()
            .map(|warning| command("warning", None, "iamready", &[warning.to_string()])),
    );
    let mut summary = vec![format!("{}: {}", headline.outcome, headline.counts)];
    summary.extend(
        report
            .fixed
            .iter()
            .map(|fixed| format!("Fixed: {}", labels.fixed(fixed))),
    );
    summary.extend(
        report
            .fixes
            .iter()
            .map(|fix| text::join([&fix.about].into_iter().chain(&fix.command), ": ")),
    );
    summary.push(format!("Not seen: {}", text::join(&report.unseen, "; ")));
    lines.push(command("notice", None, "iamready", &summary));
    lines.concat()
}

/// One on each line that causes the gap.
fn annotations(gap: &Gap<'_>, checked: &IdentityView, label: &str) -> Vec<String> {
    let level = match (gap.first.verdict, gap.excuse()) {
        (_, Some(_)) => "notice",
        (Verdict::Denied, None) => "error",
        (_, None) => "warning",
    };
    let cause = gap
        .first
        .cause
        .map(|cause| cause.to_string())
        .unwrap_or_default();
    let mut by_origin = indexmap::IndexMap::<Option<&OriginView>, Vec<String>>::new();
    for finding in &gap.findings {
        let first = finding.origin.as_ref().or(checked.origin.as_ref());
        for origin in std::iter::once(first).chain(finding.other_origins.iter().map(Some)) {
            by_origin
                .entry(origin)
                .or_default()
                .push(phrases::sentence(finding));
        }
    }
    let annotate = |(origin, mut lines): (Option<&OriginView>, Vec<String>)| {
        lines.dedup();
        lines.extend(gap.excuse().map(ToString::to_string));
        command(level, origin, &format!("{label} ({cause})"), &lines)
    };
    by_origin.into_iter().map(annotate).collect()
}

fn command(level: &str, origin: Option<&OriginView>, title: &str, lines: &[String]) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = origin.and_then(|origin| {
        Some(format!(
            "file={},line={},",
            property(origin.path()?),
            origin.line.unwrap_or(1)
        ))
    });
    let message = text::join(lines.iter().map(|line| data(line)), "%0A");
    format!(
        "::{level} {}title={}::{message}\n",
        place.unwrap_or_default(),
        property(title)
    )
}
