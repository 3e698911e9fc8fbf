//! JUnit XML: a suite for each identity, and a case for each finding.
//!
//! It is written a case at a time, since a tree of them all takes twice the memory of the report.

use super::phrases;
use super::view::{FindingView, IdentityView, ReportView};
use crate::model::Verdict;
use crate::model::text::{self, printable};

/// The elements of a case that did not pass.
const SKIPPED: &str = "skipped";
const FAILURE: &str = "failure";
const ERROR: &str = "error";

pub fn render_in_pieces(report: &ReportView, take: &mut dyn FnMut(&str)) {
    let [tests, skipped, failures, errors] = counts(report.findings());
    take(&format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"iamready\" tests=\"{tests}\" skipped=\"{skipped}\" failures=\"{failures}\" errors=\"{errors}\">\n"
    ));
    let unseen = xml(&report.unseen_lines().join("; "));
    for checked in &report.identities {
        suite(checked, &unseen, take);
    }
    take("</testsuites>\n");
}

fn suite(checked: &IdentityView, unseen: &str, take: &mut dyn FnMut(&str)) {
    const CASES_IN_A_PIECE: usize = 256;
    let subject = &checked.subject;
    let parts = [
        subject.check.as_ref(),
        subject.account.as_ref(),
        Some(&subject.workload),
        subject.one_of_several.as_ref(),
        Some(&subject.identity),
    ];
    let name = xml(&text::join(parts.into_iter().flatten(), "/"));
    let [tests, skipped, failures, errors] = counts(checked.findings.iter());
    let property =
        |name, value: &str| format!("            <property name=\"{name}\" value=\"{value}\"/>\n");
    let principal = checked
        .principal
        .as_ref()
        .map(|it| property("principal", &xml(it)));
    take(&format!(
        "    <testsuite name=\"{name}\" tests=\"{tests}\" skipped=\"{skipped}\" errors=\"{errors}\" failures=\"{failures}\">\n        <properties>\n{}{}        </properties>\n",
        principal.unwrap_or_default(),
        property("not seen", unseen),
    ));
    for findings in checked.findings.chunks(CASES_IN_A_PIECE) {
        take(&String::from_iter(
            findings.iter().map(|it| case(it, &name)),
        ));
    }
    take("    </testsuite>\n");
}

fn case(finding: &FindingView, suite: &str) -> String {
    // A pipeline tells cases apart by name, and one action may be asked in several contexts.
    let context = (!finding.context.is_empty())
        .then(|| format!(" with {}", serde_json::json!(finding.context)));
    let name = xml(&(phrases::topic(finding) + &context.unwrap_or_default()));
    let start = format!("        <testcase name=\"{name}\" classname=\"{suite}\"");
    let Some(element) = element(finding) else {
        return start + "/>\n";
    };
    let message = match &finding.excuse {
        Some(excuse) => xml(&excuse.to_string()),
        None => xml(&finding.detail.text),
    };
    let cause = text::join(finding.cause, "");
    let place = finding
        .origin
        .as_ref()
        .map(|origin| format!(" In {origin}."));
    let description = xml(&(phrases::sentence(finding) + &place.unwrap_or_default()));
    format!(
        "{start}>\n            <{element} message=\"{message}\" type=\"{cause}\">{description}</{element}>\n        </testcase>\n"
    )
}

fn element(finding: &FindingView) -> Option<&'static str> {
    match (finding.verdict, &finding.excuse) {
        (Verdict::Allowed, _) => None,
        (_, Some(_)) => Some(SKIPPED),
        (Verdict::Denied, None) => Some(FAILURE),
        (Verdict::Unknown, None) => Some(ERROR),
    }
}

/// All cases, and those that are skipped, failures and errors.
fn counts<'a>(findings: impl Iterator<Item = &'a FindingView>) -> [usize; 4] {
    let elements = Vec::from_iter(findings.map(element));
    let count = |wanted| elements.iter().filter(|it| **it == Some(wanted)).count();
    [elements.len(), count(SKIPPED), count(FAILURE), count(ERROR)]
}

/// XML has no way to write the two characters that are replaced here.
fn xml(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
