//! A diagnosis for a terminal, and as `iamready.diagnosis/v1`: add fields to that, never change them.

use serde::Serialize;
use serde_json::Value;

use super::text::page::{BOLD, DIM, PLAIN, Page, mark};
use super::text::step;
use crate::diagnose::{Diagnosis, Entry, Other, OtherKind};
use crate::model::{Fix, Origin, Report, Verdict, text};

const MOST_RESOURCES: usize = 3;
const INDENT: &str = "          ";

#[derive(Serialize)]
struct Json<'a> {
    schema: &'static str,
    denials: &'a [Entry],
    other: &'a [Other],
    left_out: &'a [String],
    fixes: &'a [Fix],
    /// The reports of `--check`.
    checks: Vec<Value>,
}

pub fn json(diagnosis: &Diagnosis, fixes: &[Fix], checks: &[Report]) -> String {
    super::pretty_json(&Json {
        schema: "iamready.diagnosis/v1",
        denials: &diagnosis.denials,
        other: &diagnosis.other,
        left_out: &diagnosis.left_out,
        fixes,
        checks: checks
            .iter()
            .filter_map(|report| serde_json::from_str(&super::json::render(report)).ok())
            .collect(),
    })
}

pub fn text(diagnosis: &Diagnosis, fixes: &[Fix]) -> String {
    let mut page = Page::default();
    headline(&mut page, diagnosis);
    diagnosis
        .denials
        .iter()
        .for_each(|entry| denial(&mut page, entry));
    diagnosis
        .other
        .iter()
        .for_each(|error| other(&mut page, error, diagnosis.denials.is_empty()));
    page.gap();
    page.list("Left out: ", &diagnosis.left_out, usize::MAX);
    steps(&mut page, "Fix:      ", fixes);
    page.finish()
}

fn headline(page: &mut Page, diagnosis: &Diagnosis) {
    if !diagnosis.denials.is_empty() {
        let found = text::count(diagnosis.denials.len(), "denial");
        return page.line(&[
            mark(Verdict::Denied),
            (BOLD, &format!(" {found} in the log")),
        ]);
    }
    let hidden = diagnosis
        .other
        .iter()
        .any(|other| other.kind == OtherKind::Symptom);
    let rest = match diagnosis.other.len() {
        0 => ". If something failed, try the log of the controller that calls the cloud",
        _ if hidden => ", but one may be hidden",
        _ => ", and no grant fixes what it shows",
    };
    page.line(&[(BOLD, "No denial in the log"), (PLAIN, rest)]);
}

fn seen(count: u64, origin: &Origin) -> String {
    let place = match origin.line {
        Some(line) if &*origin.file == "<stdin>" => format!("line {line}"),
        _ => origin.to_string(),
    };
    if count == 1 {
        format!("  ({place})")
    } else {
        format!("  ({count} times, first at {place})")
    }
}

fn denial(page: &mut Page, entry: &Entry) {
    let denial = &entry.denial;
    let call = denial
        .operation
        .as_ref()
        .map(|operation| operation.name.as_str());
    let (title, caveat) = match (&denial.action, call) {
        (Some(action), Some(call)) if denial.inferred => {
            (action.clone(), format!(", inferred from the call {call}"))
        }
        (Some(action), _) => (
            action.clone(),
            if denial.inferred { ", inferred" } else { "" }.to_owned(),
        ),
        (None, Some(call)) => (format!("The call {call}"), String::new()),
        (None, None) => (
            "A request that the log does not name".to_owned(),
            String::new(),
        ),
    };
    page.gap();
    page.line(&[
        mark(Verdict::Denied),
        (BOLD, &format!(" {title}")),
        (PLAIN, &caveat),
        (DIM, &seen(entry.count, &entry.origin)),
    ]);
    page.list("    who   ", &denial.principal, 1);
    page.list(
        "    on    ",
        entry.resources.iter().take(MOST_RESOURCES),
        MOST_RESOURCES,
    );
    page.list(
        INDENT,
        (entry.resources.len() > MOST_RESOURCES).then_some("and others like them"),
        1,
    );
    page.list("    why   ", [&entry.detail], 1);
    page.list("    in    ", workload(entry), 1);
    page.list("    for   ", &entry.reason, 1);
    if let Some(need) = &entry.need {
        let lacking = match &entry.workload {
            Some(name) => {
                format!(
                    "The catalog lacks this action for {name}. Add it to a copy of that workload, for --catalog:"
                )
            }
            None => {
                "The catalog lacks this action. To check it, add it to a workload file of your own:"
                    .to_owned()
            }
        };
        page.list("    new   ", [lacking], 1);
        need.lines()
            .for_each(|line| page.line(&[(PLAIN, INDENT), (PLAIN, "  "), (PLAIN, line)]));
    }
    steps(page, "    do    ", &entry.advice);
}

fn workload(entry: &Entry) -> Option<String> {
    let likely = if entry.guessed { "perhaps" } else { "likely" };
    let named = format!(
        "{likely} {}, as its identity {}",
        entry.workload.as_ref()?,
        entry.identity.as_ref()?
    );
    Some(if entry.alternatives.is_empty() {
        named
    } else {
        format!(
            "{named}; also needed by {}",
            text::some_of(&entry.alternatives)
        )
    })
}

/// Commands that look for a denial are left out when the log already shows one.
fn other(page: &mut Page, other: &Other, wants_denial: bool) {
    let is_symptom = other.kind == OtherKind::Symptom;
    page.gap();
    page.line(&[
        (mark(Verdict::Unknown).0, if is_symptom { "?" } else { "!" }),
        (BOLD, &format!(" {}", other.about)),
        (DIM, &seen(other.count, &other.origin)),
    ]);
    page.list("    who   ", &other.principal, 1);
    page.list("    what  ", &other.action, 1);
    page.list("    on    ", &other.resource, 1);
    let why = match other.kind {
        OtherKind::Symptom => {
            (!wants_denial).then_some("Probably a result of what is denied above")
        }
        OtherKind::NoGrant => Some("This is not a missing permission, and no grant fixes it"),
    };
    page.list("    why   ", why, 1);
    page.list("    do    ", [&other.advice], 1);
    let commands = other
        .commands
        .iter()
        .filter(|command| wants_denial || !command.ends_with("iamready diagnose"));
    commands.for_each(|command| page.line(&[(PLAIN, INDENT), (PLAIN, "  "), (BOLD, command)]));
}

fn steps(page: &mut Page, label: &str, fixes: &[Fix]) {
    for (index, fix) in fixes.iter().enumerate() {
        step(page, if index == 0 { label } else { INDENT }, fix);
    }
}
