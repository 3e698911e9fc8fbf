//! JUnit XML: a suite for each identity, and a case for each finding.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::phrases;
use super::view::{FindingView, IdentityView, ReportView};
use crate::model::Verdict;
use crate::model::text::{self, printable};

pub fn render(report: &ReportView) -> String {
    let mut suites = quick_junit::Report::new("iamready");
    for checked in &report.identities {
        suites.add_test_suite(suite(checked, report));
    }
    // Writing to memory cannot fail.
    suites.to_string().unwrap_or_default()
}

fn suite(checked: &IdentityView, report: &ReportView) -> TestSuite {
    let subject = &checked.subject;
    let parts = [
        subject.check.as_ref(),
        subject.account.as_ref(),
        Some(&subject.workload),
        subject.one_of_several.as_ref(),
        Some(&subject.identity),
    ];
    let name = xml(&text::join(parts.into_iter().flatten(), "/"));
    let mut suite = TestSuite::new(&name);
    suite.add_properties(
        checked
            .principal
            .iter()
            .map(|principal| ("principal".to_owned(), xml(principal))),
    );
    suite.add_property((
        "not seen".to_owned(),
        xml(&report.unseen_lines().join("; ")),
    ));
    for finding in &checked.findings {
        // A pipeline tells cases apart by name, and one action may be asked in several contexts.
        let context = (!finding.context.is_empty())
            .then(|| format!(" with {}", serde_json::json!(finding.context)));
        let mut case = TestCase::new(
            xml(&(phrases::topic(finding) + &context.unwrap_or_default())),
            status(finding),
        );
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite
}

fn status(finding: &FindingView) -> TestCaseStatus {
    let mut status = match (finding.verdict, &finding.excuse) {
        (Verdict::Allowed, _) => return TestCaseStatus::success(),
        (_, Some(_)) => TestCaseStatus::skipped(),
        (Verdict::Denied, None) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (Verdict::Unknown, None) => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let message = finding
        .excuse
        .as_ref()
        .map_or_else(|| finding.detail.text.to_string(), ToString::to_string);
    let place = finding
        .origin
        .as_ref()
        .map(|origin| format!(" In {origin}."))
        .unwrap_or_default();
    status
        .set_message(xml(&message))
        .set_description(xml(&(phrases::sentence(finding) + &place)));
    status.set_type(
        finding
            .cause
            .map(|cause| cause.to_string())
            .unwrap_or_default(),
    );
    status
}

/// The crate escapes markup. XML has no way to write the two characters that are replaced here.
fn xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
