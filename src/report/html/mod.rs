//! One page with no outside request. The template escapes every value, and its policy lets no other script run.

mod matrix;

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use self::matrix::{Matrix, State};
use super::causes::{self, ANY_ACCOUNT, SharedStep};
use super::phrases::{self, Headline, Labels};
use crate::model::Verdict;
use crate::model::text::{self, printable};
use crate::report::view::ReportView;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");
/// Further causes, and further actions of one, are folded away.
const FEW: usize = 6;
/// Each cell has its own, so the page need not list every one.
const MOST_LISTED: usize = 100;

#[derive(Template)]
#[template(path = "page.html")]
struct HtmlPage<'a> {
    report: &'a ReportView,
    headline: Headline,
    state: State,
    /// How many accounts are in each state; none for a single account.
    tally: Vec<(State, usize)>,
    causes: Vec<CauseCard>,
    causes_left_out: usize,
    steps: Vec<SharedStep>,
    matrix: Matrix,
    fixed: Vec<String>,
    policy: String,
}

struct CauseCard {
    state: State,
    code: String,
    actions: Vec<String>,
    detail: String,
    excuse: Option<String>,
    identities: String,
    reach: String,
    /// As a JSON list, for the script.
    accounts: String,
}

pub fn render(report: &ReportView) -> String {
    let (headline, entries, accounts) = (
        phrases::headline(report),
        causes::group(report),
        &report.accounts,
    );
    let in_state = |verdict| {
        (
            State::of(verdict, None),
            accounts.values().filter(|worst| **worst == verdict).count(),
        )
    };
    let (hash, labels) = (
        |code: &str| BASE64_STANDARD.encode(Sha256::digest(code)),
        Labels::new(report),
    );
    let page = HtmlPage {
        report,
        state: State::of(headline.verdict, None),
        headline,
        tally: match report.survey {
            Some(_) => [Verdict::Denied, Verdict::Unknown, Verdict::Allowed]
                .map(in_state)
                .into(),
            None => Vec::new(),
        },
        causes: entries.iter().take(MOST_LISTED).map(cause).collect(),
        causes_left_out: entries.len().saturating_sub(MOST_LISTED),
        steps: causes::steps(report)
            .into_iter()
            .take(MOST_LISTED)
            .collect(),
        matrix: Matrix::new(report),
        fixed: report
            .fixed
            .iter()
            .take(MOST_LISTED)
            .map(|fixed| labels.fixed(fixed))
            .collect(),
        policy: format!(
            "default-src 'none'; img-src data:; style-src 'sha256-{}'; script-src 'sha256-{}'",
            hash(STYLE),
            hash(SCRIPT)
        ),
    };
    // Writing to memory cannot fail. A direction override in a name would garble what stands beside it.
    text::join(
        page.render().unwrap_or_default().lines().map(printable),
        "\n",
    ) + "\n"
}

fn cause(entry: &causes::SharedGap<'_>) -> CauseCard {
    CauseCard {
        state: State::of(entry.why.verdict, entry.why.excuse),
        code: entry
            .why
            .cause
            .map(|cause| cause.to_string())
            .unwrap_or_default(),
        actions: entry
            .actions
            .iter()
            .map(|action| (*action).to_owned())
            .collect(),
        detail: entry.why.detail.clone(),
        excuse: entry.why.excuse.map(ToString::to_string),
        identities: text::join(&entry.identities, ", "),
        reach: text::count(entry.accounts.len(), "account"),
        accounts: serde_json::json!(entry.accounts).to_string(),
    }
}
