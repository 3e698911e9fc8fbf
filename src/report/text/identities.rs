//! The report on one account: the outcome, the gaps by identity and cause, and what to run next.

use super::page::{BOLD, DIM, PLAIN, Page, mark};
use super::parts::{MOST_LINES, footer, sign, steps, title};
use crate::model::{Standing, Verdict, text};
use crate::report::gaps::{self, Gap};
use crate::report::phrases::Labels;
use crate::report::view::{ExcuseView, Fix, IdentityView, ReportView};

pub fn render(report: &ReportView, verbose: bool) -> String {
    let mut page = Page::default();
    title(&mut page, report);
    let labels = Labels::new(report);
    let label = |checked: &IdentityView| labels.of(&checked.subject);
    let mut clear = Vec::new();
    for checked in &report.identities {
        let gaps = gaps::group(
            checked
                .findings
                .iter()
                .filter(|finding| verbose || finding.verdict != Verdict::Allowed),
        );
        if gaps.is_empty() {
            clear.push(checked);
            continue;
        }
        page.gap();
        page.line(&[
            (BOLD, &label(checked)),
            (PLAIN, &principal(checked)),
            (DIM, &provenance(checked)),
        ]);
        for gap in &gaps {
            entry(
                &mut page,
                gap,
                if verbose { usize::MAX } else { MOST_LINES },
            );
        }
    }
    page.gap();
    for checked in clear {
        let (sign, state) = if checked.standing == Standing::WillBeCreated {
            ((BOLD, "+"), "will be created".to_owned())
        } else {
            (mark(Verdict::Allowed), checked.summary.allowed.to_string())
        };
        page.line(&[
            sign,
            (
                PLAIN,
                &format!(" {} ({state}){}", label(checked), principal(checked)),
            ),
            (DIM, &provenance(checked)),
        ]);
    }
    page.gap();
    footer(&mut page, report, usize::MAX, verbose);
    steps(
        &mut page,
        report.fixes.iter().map(|fix| (&*fix.about, to_paste(fix))),
        usize::MAX,
    );
    page.finish()
}

fn principal(checked: &IdentityView) -> String {
    checked
        .principal
        .as_ref()
        .map(|principal| format!("  {principal}"))
        .unwrap_or_default()
}

/// Why this principal was checked.
fn provenance(checked: &IdentityView) -> String {
    let future = (checked.standing == Standing::WillBeCreated && checked.gaps().next().is_some())
        .then_some("will be created");
    let facts = text::join(
        checked
            .binding
            .iter()
            .chain(&checked.trust)
            .map(|fact| &**fact)
            .chain(future),
        "; ",
    );
    if facts.is_empty() {
        facts
    } else {
        format!("  ({facts})")
    }
}

fn entry(page: &mut Page, gap: &Gap<'_>, most: usize) {
    let ((style, sign), excuse) = sign(gap.first.verdict, gap.excuse());
    let label = format!("  {sign} ");
    let actions = gap.actions();
    if actions.is_empty() {
        page.hanging((style, &label), PLAIN, &gap.first.detail.text);
        page.list("      on   ", gap.resources(), most);
    } else {
        page.hanging((style, &label), BOLD, &text::join(actions, ", "));
        page.list("      on   ", gap.resources(), most);
        page.list("      for  ", gap.purposes(), most);
        page.list("      why  ", [&gap.first.detail.text], 1);
    }
    // A whole file that was not checked is its own resource.
    let origins = gap.origins();
    if !origins.iter().eq(gap.resources()) {
        page.list("      in   ", origins, most);
    }
    page.list("      but  ", excuse.map(ExcuseView::to_string), 1);
}

/// Its command, or with none its grant.
fn to_paste(fix: &Fix) -> Vec<String> {
    match (&fix.command, &fix.grant) {
        (Some(command), _) => vec![command.to_string()],
        (None, Some(_)) => {
            let mut lines: Vec<String> = fix.notes.iter().map(ToString::to_string).collect();
            for policy in &fix.policies {
                if fix.policies.len() > 1 {
                    lines.push(format!("{}:", policy.caption));
                }
                lines.extend(policy.json.lines().map(str::to_owned));
            }
            lines
        }
        (None, None) => Vec::new(),
    }
}
