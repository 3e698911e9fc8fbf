//! The entries of a `needs` list → rules, following each `use`.

use std::rc::Rc;
use std::sync::Arc;

use super::names::Declarations;
use super::scope::{UseScope, version_index};
use crate::catalog::format::{ContextValue, Entries, Entry, Loaded, Owns, split_version};
use crate::catalog::guard::Tested;
use crate::catalog::{OwnershipRule, Rule, ValueTemplate};
use crate::input::Spanned;
use crate::model::{Certainty, Cloud, Error, OwnedTypes, Result};

const MAX_USE_DEPTH: usize = 16;
const MAX_ENTRIES: usize = 100_000;

/// Finds a shared set by its name.
pub type FindSet<'a> = &'a dyn Fn(&str) -> Result<Rc<Loaded>>;

/// The state of resolving one workload.
pub struct Resolver<'a> {
    pub find_set: FindSet<'a>,
    pub names: Declarations,
    /// Entries visited so far; sets that use sets can multiply.
    pub entries: usize,
}

impl Resolver<'_> {
    pub(super) fn rules(&mut self, entries: &Entries, scope: &UseScope<'_>) -> Result<Vec<Rule>> {
        let (mut rules, mut ownership) = (Vec::new(), Vec::new());
        for entry in entries {
            let placed = |error: Error| error.at(&scope.loaded.at(entry));
            self.entries += 1;
            if scope.depth > MAX_USE_DEPTH || self.entries > MAX_ENTRIES {
                return Err(placed(
                    Error::new("sets use each other in a circle, or too many times")
                        .cure("remove a `use`"),
                ));
            }
            check_shape(entry, scope).map_err(placed)?;
            let Some(scope) = self.narrow(entry, scope)? else {
                continue;
            };
            match (&entry.r#use, &entry.owns) {
                (Some(set), _) => rules.extend(self.follow(set, entry, scope).map_err(placed)?),
                (None, Some(owns)) => ownership.push(Arc::new(self.ownership(owns, entry, scope)?)),
                (None, None) => rules.push(self.rule(entry, scope)?),
            }
        }
        for rule in &mut rules {
            rule.ownership.extend_from_slice(&ownership);
        }
        Ok(rules)
    }

    fn ownership(
        &mut self,
        owns: &Owns,
        entry: &Spanned<Entry>,
        scope: UseScope<'_>,
    ) -> Result<OwnershipRule> {
        Ok(OwnershipRule {
            tag: self.names.template(&owns.tag, owns.tag.line, &scope)?,
            value: self.names.template(&owns.value, owns.value.line, &scope)?,
            of: Arc::new(OwnedTypes {
                made_by: owns.types.clone().into_iter().collect(),
                only: owns.only.clone(),
                except: owns.except.clone(),
            }),
            source: source(entry, scope.loaded)?,
            origin: scope.loaded.at(entry),
            guard: scope.guard,
        })
    }

    /// The scope within an entry, unless the entry never applies.
    fn narrow<'s>(&mut self, entry: &Entry, outer: &UseScope<'s>) -> Result<Option<UseScope<'s>>> {
        let mut scope = outer.clone();
        if !outer.in_versions(entry.since.as_ref(), entry.until.as_ref())? {
            return Ok(None);
        }
        let can_open = self.names.guard(
            &mut scope.guard,
            [&entry.when, &entry.when_any, &entry.unless],
            outer,
        );
        for (tests, wanted) in [(&entry.if_field, true), (&entry.unless_field, false)] {
            if !tests.is_empty() {
                scope.guard.require(
                    Tested::Field,
                    tests.iter().map(|test| test.value.clone()).collect(),
                    wanted,
                );
            }
        }
        if let Some(phases) = &entry.phases {
            scope.phases.retain(|phase| phases.contains(phase));
        }
        Ok((can_open && !scope.phases.is_empty()).then_some(scope))
    }

    fn follow(&mut self, reference: &str, entry: &Entry, outer: UseScope<'_>) -> Result<Vec<Rule>> {
        let mut scope = UseScope {
            depth: outer.depth + 1,
            ..outer.clone()
        };
        for (name, text) in &entry.vars {
            scope
                .variables
                .insert(name.clone(), self.names.template(text, text.line, &outer)?);
        }
        for (names, on) in [(&entry.with, true), (&entry.without, false)] {
            scope
                .features
                .extend(names.iter().map(|name| (name.value.clone(), on)));
        }
        if let Some(entries) = outer.loaded.file.sets.get(reference) {
            return self.rules(entries, &scope);
        }
        let (name, version) = split_version(reference);
        let set = (self.find_set)(name)?;
        if set.file.cloud != outer.loaded.file.cloud {
            return Err(
                Error::new(format!("the set `{name}` is for {}", set.file.cloud))
                    .cure("use a set of this workload's cloud"),
            );
        }
        let version = match version {
            Some(version) => Some(version_index(&set, version)?),
            None => outer
                .version_name()
                .and_then(|same| version_index(&set, same).ok())
                .or(set.file.versions.len().checked_sub(1)),
        };
        if let Some(pin) = entry
            .with
            .iter()
            .chain(&entry.without)
            .find(|pin| !set.file.features.contains_key(pin.as_str()))
        {
            return Err(Error::unknown("feature", pin, set.file.features.keys()));
        }
        if let Some(pin) = entry
            .vars
            .keys()
            .find(|pin| !set.file.variables.contains_key(*pin))
        {
            return Err(Error::unknown("variable", pin, set.file.variables.keys()));
        }
        let scope = UseScope {
            loaded: &set,
            version,
            ..scope
        };
        self.names.declare(&scope)?;
        self.rules(&set.file.needs, &scope)
    }

    fn rule(&mut self, entry: &Spanned<Entry>, scope: UseScope<'_>) -> Result<Rule> {
        let mut template = |text: &str, line| self.names.template(text, line, &scope);
        let resources = entry
            .resources
            .iter()
            .chain(&entry.scope)
            .map(|text| template(text, text.line))
            .collect::<Result<_>>()?;
        let by = entry
            .by
            .as_ref()
            .map(|text| template(text, text.line))
            .transpose()?;
        let context = entry.context.iter().map(|(key, given)| {
            let value = match &given.value {
                ContextValue::Absent => ValueTemplate::Absent,
                ContextValue::One(text) => ValueTemplate::One(template(text, given.line)?),
                ContextValue::Many(texts) => ValueTemplate::Many(
                    texts
                        .iter()
                        .map(|text| template(text, given.line))
                        .collect::<Result<_>>()?,
                ),
            };
            Ok((template(key, given.line)?, value))
        });
        let names =
            |names: &[Spanned<String>]| names.iter().map(|name| name.value.clone()).collect();
        Ok(Rule {
            context: context.collect::<Result<_>>()?,
            by,
            ownership: Vec::new(),
            reason: entry.reason.as_deref().unwrap_or_default().into(),
            actions: names(&entry.actions),
            data_actions: names(&entry.data_actions),
            resources,
            source: source(entry, scope.loaded)?.map(Into::into),
            inferred: entry.inferred,
            certainty: if entry.possible {
                Certainty::Possible
            } else {
                Certainty::Certain
            },
            is_tagged: entry.tagged,
            granted_by_platform: entry.granted_by.is_some(),
            bites: entry.bites,
            verbatim: false,
            origin: Some(scope.loaded.at(entry)),
            guard: scope.guard,
            phases: scope.phases,
        })
    }
}

fn source(entry: &Entry, loaded: &Loaded) -> Result<Option<String>> {
    let Some(name) = entry.source.as_ref().or(loaded.file.source.as_ref()) else {
        return Ok(None);
    };
    match loaded.file.sources.get(name.as_str()) {
        Some(source) => Ok(Some(source.clone())),
        None if loaded.file.sources.is_empty() || name.contains([' ', '/']) => {
            Ok(Some(name.value.clone()))
        }
        None => {
            Err(Error::unknown("source", name, loaded.file.sources.keys()).at(&loaded.at(name)))
        }
    }
}

/// One struct reads both needs and `use` entries; this refuses the mixtures that it lets through.
fn check_shape(entry: &Entry, scope: &UseScope<'_>) -> Result<()> {
    let refuse = |cause: &str, cure: &str| Err(Error::new(cause).cure(cure));
    let has_actions = !entry.actions.is_empty() || !entry.data_actions.is_empty();
    let has_target = !entry.resources.is_empty()
        || entry.by.is_some()
        || entry.scope.is_some()
        || !entry.context.is_empty();
    let has_pins = !entry.with.is_empty() || !entry.without.is_empty() || !entry.vars.is_empty();
    let azure_keys =
        entry.scope.is_some() || !entry.data_actions.is_empty() || entry.granted_by.is_some();
    match (&entry.r#use, scope.loaded.file.cloud) {
        _ if entry.phases.as_ref().is_some_and(Vec::is_empty) => refuse(
            "`phases` is empty",
            "list a phase, or leave the key out for all",
        ),
        _ if !(scope.in_kind || entry.if_field.is_empty() && entry.unless_field.is_empty()) => {
            refuse(
                "a field is tested outside `kinds`",
                "move the need under a kind",
            )
        }
        (_, Cloud::Azure) if entry.owns.is_some() => refuse("`owns` is for AWS", "leave it out"),
        (set, _) if entry.owns.is_some() => {
            if set.is_some() || has_actions || has_target || has_pins || entry.phases.is_some() {
                return refuse(
                    "an entry has both `owns` and the keys of a need or a `use`",
                    "make it two entries",
                );
            }
            Ok(())
        }
        (Some(_), _) if has_actions || has_target || entry.reason.is_some() || entry.possible => {
            refuse(
                "an entry has both `use` and a need's keys",
                "make it two entries",
            )
        }
        (Some(_), _) => Ok(()),
        _ if entry
            .reason
            .as_ref()
            .is_none_or(|reason| reason.trim().is_empty()) =>
        {
            refuse("the key `reason` is missing", "say what the need is for")
        }
        _ if !has_actions => refuse("the need has no `actions`", "list at least one"),
        _ if has_pins => refuse(
            "`with`, `without` and `vars` go with `use`",
            "on a need, write `when` or `unless`",
        ),
        (_, Cloud::Aws) if azure_keys => refuse(
            "`scope`, `data_actions` and `granted_by` are for Azure",
            "on AWS, write `resources` and `actions`",
        ),
        (_, Cloud::Aws) if entry.bites.is_some() => refuse("`bites` is for Azure", "leave it out"),
        (_, Cloud::Azure) if entry.by.is_some() => {
            refuse("`by` is for AWS", "give the service an identity of its own")
        }
        _ if entry.by.as_ref().is_some_and(|by| {
            entry.resources.is_empty() || !(**by == "self" || by.contains('.'))
        }) =>
        {
            refuse(
                "`by` takes a service principal, the ARN of a service-linked role or self, and `resources`",
                "write it like logs.amazonaws.com, and name the resource whose policy decides",
            )
        }
        (_, Cloud::Azure) if !entry.resources.is_empty() => {
            refuse("`resources` is for AWS", "on Azure, write `scope`")
        }
        _ => Ok(()),
    }
}
