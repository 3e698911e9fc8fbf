//! What documents' fields set, and how that is laid over a deployment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::field_value::Found;
use super::request_rule::DescribedRequest;
use super::selection::{NamedPrincipal, Selection, Variables};
use super::workload::Identity;
use crate::input::placeholder::{as_pattern, is_final};
use crate::model::reason::Unchecked;
use crate::model::{Cloud, ConfigUnseen, Origin, Pattern, Truth, split_identity};

/// Of one document, or of all that make up a deployment.
#[derive(Clone, Default)]
pub struct FieldSettings {
    /// Unknown where the field is a placeholder, or where documents disagree.
    pub features: BTreeMap<String, Truth>,
    pub(super) variables: BTreeMap<String, BTreeSet<Found>>,
    pub(super) context: BTreeMap<String, BTreeSet<Found>>,
    /// By identity and principal, with where it is first named.
    pub(super) principals: BTreeMap<(String, Found), Origin>,
    pub(super) requests: BTreeSet<DescribedRequest>,
    pub unchecked: Vec<(Unchecked, Origin)>,
    pub(super) unseen: BTreeSet<String>,
    pub assumed: BTreeSet<String>,
}

/// The service accounts that a document names.
#[derive(Clone)]
pub struct AccountNames {
    pub cloud: Cloud,
    pub identity: Option<String>,
    /// `None` for one whose name is not known.
    pub names: Vec<Option<String>>,
    pub namespace: Option<String>,
    pub role: Option<String>,
}

impl FieldSettings {
    /// Adds those of another document of the same deployment.
    pub fn absorb(&mut self, other: Self) {
        for (name, is_on) in other.features {
            let known = self.features.entry(name).or_insert(is_on);
            if *known != is_on {
                *known = Truth::Unknown;
            }
        }
        for (own, others) in [
            (&mut self.variables, other.variables),
            (&mut self.context, other.context),
        ] {
            for (name, values) in others {
                own.entry(name).or_default().extend(values);
            }
        }
        for (named, origin) in other.principals {
            self.principals.entry(named).or_insert(origin);
        }
        self.requests.extend(other.requests);
        self.unchecked.extend(other.unchecked);
        self.unseen.extend(other.unseen);
        self.assumed.extend(other.assumed);
    }

    pub fn names_principal(&self) -> bool {
        !self.principals.is_empty()
    }

    /// Each identity, with its principal as it is written unless that is not known.
    pub fn take_principals(&mut self) -> Vec<(String, Option<String>)> {
        let all = std::mem::take(&mut self.principals).into_keys();
        all.filter(|(_, who)| *who != Found::Absent)
            .map(|(identity, who)| (identity, who.into_text()))
            .collect()
    }

    /// Gives one identity's condition keys to another.
    pub fn move_context(&mut self, from: &str, to: &str) {
        let moved = |(key, found): (String, _)| match split_identity(&key) {
            (Some(identity), own) if identity == from => (format!("{to}/{own}"), found),
            _ => (key, found),
        };
        let all = std::mem::take(&mut self.context).into_iter();
        self.context = all.map(moved).collect();
    }

    /// The variables that have nothing but final values.
    pub fn final_variables(&self) -> Variables {
        let all = self.variables.iter();
        all.filter_map(|(name, found)| Some((name.clone(), final_texts(found)?)))
            .collect()
    }
}

impl Selection {
    /// Adds to what earlier documents have set.
    pub fn learn(&mut self, settings: FieldSettings) {
        for (name, is_on) in settings.features {
            let earlier = self.features.remove(&name).map(Truth::from);
            let agrees = earlier.is_none_or(|earlier| earlier == is_on);
            if agrees && is_on != Truth::Unknown && !self.undecided.contains(&name) {
                self.features.insert(name, is_on == Truth::True);
            } else {
                self.undecided.insert(name);
            }
        }
        for (name, mut found) in settings.variables {
            let earlier = self.variables.remove(&name).into_iter().flatten();
            found.extend(earlier.map(Found::Text));
            found.remove(&Found::Absent);
            match final_texts(&found).filter(|_| !self.patterns.contains_key(&name)) {
                Some(texts) if texts.is_empty() => {}
                Some(texts) => drop(self.variables.insert(name, texts)),
                None => self.add_patterns(&name, &found),
            }
        }
        for (key, found) in settings.context {
            self.context
                .extend(final_texts(&found).map(|texts| (key, texts)));
        }
        for ((identity, who), by) in settings.principals {
            if who != Found::Absent {
                let who = who.into_text();
                let named = NamedPrincipal::as_written(who.as_deref(), by);
                self.add_principal(&identity, named, None);
            }
        }
        self.requests.extend(settings.requests);
        self.unchecked.extend(settings.unchecked);
        self.unseen
            .extend(settings.unseen.into_iter().map(ConfigUnseen::Stated));
    }

    /// Learns only the features and variables that nothing has set.
    pub fn fill_in(&mut self, mut settings: FieldSettings) {
        let (features, variables) = (&mut settings.features, &mut settings.variables);
        features.retain(|it, _| !self.features.contains_key(it) && !self.undecided.contains(it));
        variables.retain(|it, _| !self.variables.contains_key(it));
        self.patterns.retain(|it, _| !variables.contains_key(it));
        self.learn(settings);
    }

    /// Adds one value, as it is written, after a variable's others.
    pub fn add_value(&mut self, variable: &str, value: &str) {
        if is_final(value) && !self.patterns.contains_key(variable) {
            let values = self.variables.entry(variable.to_owned()).or_default();
            if !values.iter().any(|known| known == value) {
                values.push(value.to_owned());
            }
            return;
        }
        let earlier = self.variables.remove(variable).into_iter().flatten();
        let all = earlier.chain([value.to_owned()]).map(Found::Text);
        self.add_patterns(variable, &all.collect());
    }

    fn add_patterns(&mut self, variable: &str, found: &BTreeSet<Found>) {
        let patterns = self.patterns.entry(variable.to_owned()).or_default();
        patterns.extend(found.iter().map(|found| pattern(variable, found)));
    }

    /// Gives the identity that it is. A second principal becomes one of its own, named after both or after `label`.
    pub fn add_principal(
        &mut self,
        identity: &str,
        named: NamedPrincipal,
        label: Option<&str>,
    ) -> String {
        let mut known = self.principals.iter();
        if let Some((name, _)) =
            known.find(|(name, known)| name.starts_with(identity) && known.who == named.who)
        {
            return name.clone();
        }
        let own = named.who.as_ref().and_then(|who| who.rsplit('/').next());
        let own = label.or(own).unwrap_or("unnamed");
        let further = format!("{identity}-{}", own.replace(['@', '=', ','], "-"));
        let numbered = (2..).map(|number| format!("{further}-{number}"));
        let mut names = [identity.to_owned(), further.clone()]
            .into_iter()
            .chain(numbered);
        let name = (names.find(|name| !self.principals.contains_key(name))).unwrap_or_default();
        self.principals.insert(name.clone(), named);
        if name != identity {
            let identities = &mut Arc::make_mut(&mut self.workload).identities;
            let first = identities.iter().find(|own| own.name == identity).cloned();
            let name = name.clone();
            identities.extend(first.map(|first| Identity { name, ..first }));
        }
        name
    }
}

fn final_texts(found: &BTreeSet<Found>) -> Option<Vec<String>> {
    let texts = found.iter().map(|found| found.clone().into_text());
    texts
        .map(|text| text.filter(|text| is_final(text)))
        .collect()
}

/// A wildcard for what is not known of a variable's value.
fn pattern(variable: &str, found: &Found) -> Pattern {
    match found {
        Found::Text(text) if is_final(text) => return text.as_str().into(),
        Found::Text(text) => Some(as_pattern(variable, text)),
        Found::Absent | Found::Unknown => None,
    }
    .filter(|pattern| is_final(&pattern.text))
    .unwrap_or_else(|| Pattern {
        text: "*".to_owned(),
        unset: [variable.to_owned()].into(),
    })
}
