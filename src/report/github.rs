//! GitHub Actions' workflow commands. Every line is one, so no text of a user's can start another.

use indexmap::IndexMap;

use super::Repository;
use super::gaps::{self, Gap};
use super::phrases::{self, Labels};
use super::view::{IdentityView, OriginView, ReportView};
use crate::model::Verdict;
use crate::model::text::{self, printable};

/// GitHub shows no more annotations of one level for a step, and cuts off a longer message.
const MOST_OF_A_LEVEL: usize = 10;
const LONGEST_MESSAGE: usize = 4096;
const SEE_SUMMARY: &str = "the step summary has them all";

struct Annotation {
    level: &'static str,
    place: Option<(String, usize)>,
    title: String,
    lines: Vec<String>,
}

pub fn render(report: &ReportView, repository: &Repository) -> String {
    let labels = Labels::new(report);
    let mut all = vec![Annotation::of_run("notice", summary(report, &labels))];
    all.extend(
        report
            .warnings
            .iter()
            .map(|warning| Annotation::of_run("warning", vec![warning.to_string()])),
    );
    for checked in &report.identities {
        for gap in gaps::group(checked.gaps()) {
            all.extend(annotations(
                &gap,
                checked,
                &labels.of(&checked.subject),
                repository,
            ));
        }
    }
    let mut by_level = IndexMap::<_, Vec<Annotation>>::new();
    for annotation in all {
        by_level
            .entry(annotation.level)
            .or_default()
            .push(annotation);
    }
    for (level, own) in by_level
        .iter_mut()
        .filter(|(_, own)| own.len() > MOST_OF_A_LEVEL)
    {
        let more = own.split_off(MOST_OF_A_LEVEL - 1).len();
        own.push(Annotation::of_run(
            level,
            vec![format!("And {more} more; {SEE_SUMMARY}")],
        ));
    }
    by_level
        .values()
        .flatten()
        .map(Annotation::command)
        .collect()
}

fn summary(report: &ReportView, labels: &Labels) -> Vec<String> {
    let headline = phrases::headline(report);
    let mut lines = vec![format!("{}: {}", headline.outcome, headline.counts)];
    lines.extend(
        report
            .fixed
            .iter()
            .map(|fixed| format!("Fixed: {}", labels.fixed(fixed))),
    );
    lines.extend(
        report
            .fixes
            .iter()
            .map(|fix| text::join([&fix.about].into_iter().chain(&fix.command), ": ")),
    );
    lines.extend(
        report
            .unseen_lines()
            .into_iter()
            .map(|line| format!("Not seen: {line}")),
    );
    lines
}

/// One on each line that causes the gap.
fn annotations(
    gap: &Gap<'_>,
    checked: &IdentityView,
    label: &str,
    repository: &Repository,
) -> Vec<Annotation> {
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
    let mut by_origin = IndexMap::<Option<&OriginView>, Vec<String>>::new();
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
        Annotation {
            level,
            place: origin.and_then(|origin| repository.place(origin)),
            title: format!("{label} ({cause})"),
            lines,
        }
    };
    by_origin.into_iter().map(annotate).collect()
}

impl Annotation {
    fn of_run(level: &'static str, lines: Vec<String>) -> Self {
        Self {
            level,
            place: None,
            title: "iamready".to_owned(),
            lines,
        }
    }

    fn command(&self) -> String {
        let property = |text: &str| escaped(text).replace(':', "%3A").replace(',', "%2C");
        let place = self
            .place
            .as_ref()
            .map(|(path, line)| format!("file={},line={line},", property(path)));
        format!(
            "::{} {}title={}::{}\n",
            self.level,
            place.unwrap_or_default(),
            property(&self.title),
            self.message()
        )
    }

    /// As many whole lines as fit, or the start of the first.
    fn message(&self) -> String {
        let whole = text::join(self.lines.iter().map(|line| escaped(line)), "%0A");
        if whole.len() <= LONGEST_MESSAGE {
            return whole;
        }
        let ending = format!("%0AAnd more; {SEE_SUMMARY}");
        let start = whole
            .get(..whole.floor_char_boundary(LONGEST_MESSAGE - ending.len()))
            .unwrap_or_default();
        let start = start
            .rsplit_once("%0A")
            .or(start.rsplit_once(' '))
            .map_or(start, |(before, _)| before);
        format!("{start}{ending}")
    }
}

fn escaped(text: &str) -> String {
    printable(text).replace('%', "%25")
}
