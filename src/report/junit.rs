//! JUnit XML: a suite for each identity, and a case for each finding.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::words;
use crate::model::text::{self, printable};
use crate::model::{Checked, Finding, Report, Verdict};

pub fn render(report: &Report) -> String {
    let mut suites = quick_junit::Report::new("iamready");
    for (checked, findings) in report.by_identity() {
        suites.add_test_suite(suite(checked, &findings, report));
    }
    // Writing to memory cannot fail.
    suites.to_string().unwrap_or_default()
}

fn suite(checked: &Checked, findings: &[&Finding], report: &Report) -> TestSuite {
    let seat = &checked.seat;
    let parts = [
        seat.check.as_ref(),
        seat.account.as_ref(),
        Some(&seat.workload),
        Some(&seat.identity),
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
        xml(&text::join(&report.unseen, "; ")),
    ));
    for finding in findings {
        // A pipeline tells cases apart by name, and one action may be asked in several contexts.
        let context = (!finding.context.is_empty())
            .then(|| format!(" with {}", serde_json::json!(finding.context)));
        let mut case = TestCase::new(
            xml(&(words::subject(finding) + &context.unwrap_or_default())),
            status(finding),
        );
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite
}

fn status(finding: &Finding) -> TestCaseStatus {
    let mut status = match (finding.verdict(), &finding.excuse) {
        (Verdict::Allowed, _) => return TestCaseStatus::success(),
        (_, Some(_)) => TestCaseStatus::skipped(),
        (Verdict::Denied, None) => TestCaseStatus::non_success(NonSuccessKind::Failure),
        (Verdict::Unknown, None) => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let message = finding
        .excuse
        .as_ref()
        .map_or_else(|| finding.judgement.detail.clone(), ToString::to_string);
    let place = finding
        .origin
        .as_ref()
        .map(|origin| format!(" In {origin}."))
        .unwrap_or_default();
    status
        .set_message(xml(&message))
        .set_description(xml(&(words::sentence(finding) + &place)));
    status.set_type(
        finding
            .judgement
            .cause()
            .map(|cause| cause.to_string())
            .unwrap_or_default(),
    );
    status
}

/// The crate escapes markup. XML has no way to write the two characters that are replaced here.
fn xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
