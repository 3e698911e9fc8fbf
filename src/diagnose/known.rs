//! Errors that are not denials: symptoms that hide one, and failures that no grant fixes. Both are data.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::data::{built_in, phrase_finder};
use super::secrets;
use super::text::{Cursor, PhraseMatch, Window};
use crate::model::{Cloud, Origin, Result};

/// How far from its phrase the other words of an error may be.
const NEAR: usize = 400;
const BESIDE: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum KnownErrorKind {
    /// It often hides a denial.
    Symptom,
    /// It looks like a denial, and no grant fixes it.
    NoGrant,
}

/// An entry of `symptoms.yaml` or `no-grant.yaml`; the first of those describes the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ErrorRule {
    id: String,
    cloud: Option<Cloud>,
    phrases: Vec<String>,
    #[serde(default)]
    near: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    principal_after: Option<String>,
    action_after: Option<String>,
    resource_after: Option<String>,
    about: String,
    advice: String,
    #[serde(default)]
    log_commands: Vec<String>,
    #[serde(default)]
    commands: Vec<String>,
}

/// A known error that a log holds.
#[derive(Debug, Clone)]
pub struct KnownError {
    pub id: String,
    pub kind: KnownErrorKind,
    pub cloud: Option<Cloud>,
    pub principal: Option<String>,
    pub action: Option<String>,
    pub resource: Option<String>,
    pub count: u64,
    pub origin: Origin,
    pub about: String,
    pub advice: String,
    /// Commands that print a log in which the denial may stand.
    pub log_commands: Vec<String>,
    pub commands: Vec<String>,
}

struct Rulebook {
    rules: Vec<(KnownErrorKind, ErrorRule)>,
    phrases: AhoCorasick,
    /// The rule of each phrase.
    owners: Vec<usize>,
}

static RULEBOOK: LazyLock<Result<Rulebook>> = LazyLock::new(Rulebook::load);

pub struct KnownErrorFinder {
    book: &'static Rulebook,
    /// By rule, with the line and position at which it was last counted.
    found: IndexMap<usize, (KnownError, (usize, usize))>,
}

impl Rulebook {
    fn load() -> Result<Self> {
        let symptoms: Vec<ErrorRule> = built_in(
            "symptoms.yaml",
            include_str!("../../data/diagnose/symptoms.yaml"),
        )?;
        let no_grant: Vec<ErrorRule> = built_in(
            "no-grant.yaml",
            include_str!("../../data/diagnose/no-grant.yaml"),
        )?;
        let symptoms = symptoms
            .into_iter()
            .map(|rule| (KnownErrorKind::Symptom, rule));
        let rules: Vec<_> = symptoms
            .chain(
                no_grant
                    .into_iter()
                    .map(|rule| (KnownErrorKind::NoGrant, rule)),
            )
            .collect();
        let owned = rules.iter().enumerate().flat_map(|(owner, (_, rule))| {
            rule.phrases
                .iter()
                .map(move |phrase| (owner, phrase.as_str()))
        });
        let (owners, phrases): (Vec<usize>, Vec<&str>) = owned.unzip();
        let phrases = phrase_finder(phrases)?;
        Ok(Self {
            rules,
            phrases,
            owners,
        })
    }
}

impl KnownErrorFinder {
    pub fn new() -> Result<Self> {
        Ok(Self {
            book: RULEBOOK.as_ref().map_err(Clone::clone)?,
            found: IndexMap::new(),
        })
    }

    pub fn start_log(&mut self) {
        for (_, last) in self.found.values_mut() {
            *last = (0, 0);
        }
    }

    pub fn search(&mut self, window: &Window, mut range: Range<usize>, file: &Origin) {
        while let Some((phrase, matched)) = window.find(&self.book.phrases, range.clone()) {
            range.start = matched.end();
            let Some(&owner) = self.book.owners.get(phrase) else {
                continue;
            };
            let Some((kind, rule)) = self
                .book
                .rules
                .get(owner)
                .filter(|(_, rule)| rule.fits(&matched))
            else {
                continue;
            };
            let line = window.line_at(matched.start());
            let (error, last) = self
                .found
                .entry(owner)
                .or_insert_with(|| (rule.describe(*kind, &matched, file.on_line(line)), (0, 0)));
            // `Throttling: Rate exceeded` is one error with two phrases.
            if last.0 != line || last.1 + NEAR < matched.start() {
                error.count += 1;
                *last = (line, matched.start());
            }
        }
    }

    pub fn into_found(self) -> Vec<KnownError> {
        self.found.into_values().map(|(error, _)| error).collect()
    }
}

impl ErrorRule {
    fn fits(&self, matched: &PhraseMatch<'_>) -> bool {
        let any_within = |words: &[String], reach| {
            words
                .iter()
                .any(|word| matched.around(reach, reach).contains(word))
        };
        matched.stands_alone()
            && (self.near.is_empty() || any_within(&self.near, NEAR))
            && !any_within(&self.unless, BESIDE)
    }

    fn describe(
        &self,
        kind: KnownErrorKind,
        matched: &PhraseMatch<'_>,
        origin: Origin,
    ) -> KnownError {
        let name_after = |label: &Option<String>| {
            let label = label.as_deref()?;
            let lead = matched.around(NEAR, 0);
            let past = Cursor::past_last(lead, label)?.0.len();
            let mut name = Cursor(matched.around(NEAR, NEAR).get(lead.len() - past..)?)
                .name()?
                .to_owned();
            secrets::mask(&mut name);
            Some(name)
        };
        KnownError {
            id: self.id.clone(),
            kind,
            cloud: self.cloud,
            principal: name_after(&self.principal_after),
            action: name_after(&self.action_after),
            resource: name_after(&self.resource_after),
            count: 0,
            origin,
            about: self.about.clone(),
            advice: self.advice.clone(),
            log_commands: self.log_commands.clone(),
            commands: self.commands.clone(),
        }
    }
}
