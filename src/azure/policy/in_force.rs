//! Assignments → their rules, each with its parameters and effect.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::condition::Evaluation;
use super::facts;
use super::rows::{Definition, Exemption, Parameters, Policies, PolicyAssignment};
use crate::azure::Scope;
use crate::model::{Fact, Unread};

const DO_NOT_ENFORCE: &str = "donotenforce";
/// The effects that neither refuse a write nor change it.
const HARMLESS: [&str; 6] = [
    "audit",
    "auditifnotexists",
    "denyaction",
    "deployifnotexists",
    "disabled",
    "manual",
];

/// What one listing and the files say.
pub struct InForce<'a> {
    pub(super) rules: Vec<Rule<'a>>,
    pub(super) exemptions: Vec<&'a Exemption>,
    pub(super) assignments_unread: Option<Unread>,
    pub(super) exemptions_unread: Option<Unread>,
    /// The management groups that the listing shows to be above it.
    pub(super) above: BTreeSet<&'a Scope>,
}

/// One definition, as one assignment applies it.
pub(super) struct Rule<'a> {
    pub assignment: &'a PolicyAssignment,
    /// Its name in its initiative.
    pub reference: Option<&'a str>,
    pub definition: &'a Scope,
    pub body: Result<Body<'a>, Unread>,
}

pub(super) struct Body<'a> {
    pub mode: &'a str,
    pub parameters: Parameters,
    pub condition: &'a Json,
    /// In lower case, before any override. `None` if it cannot be told.
    pub effect: Option<String>,
    pub sets: &'a [String],
}

impl<'a> InForce<'a> {
    /// `listed_at` is the scope of one of the listings.
    pub fn new(policies: &'a Policies, listed_at: Option<&Scope>) -> Self {
        let listing = listed_at.and_then(|scope| policies.listings.get(scope));
        let (assignments, exemptions) = listing.map(|it| (&it.assignments, &it.exemptions)).unzip();
        let listed = assignments.and_then(Fact::present).into_iter().flatten();
        let exempt = exemptions.and_then(Fact::present).into_iter().flatten();
        let scopes = listed.clone().map(|it| &it.scope);
        let scopes = scopes.chain(exempt.clone().map(|it| &it.scope));
        let enforced = (listed.chain(&policies.exported_assignments))
            .filter(|it| it.enforcement != DO_NOT_ENFORCE);
        Self {
            rules: enforced.flat_map(|it| rules(policies, it)).collect(),
            exemptions: exempt.chain(&policies.exported_exemptions).collect(),
            assignments_unread: unread(assignments, &policies.exported_assignments),
            exemptions_unread: unread(exemptions, &policies.exported_exemptions),
            above: scopes.filter(|it| it.is_management_group()).collect(),
        }
    }

    /// The ids of the definitions that matter and have not been asked for.
    pub fn lacking(&self) -> impl Iterator<Item = &'a Scope> {
        let lacking = (self.rules.iter()).filter(|it| matches!(it.body, Err(Unread::NotCovered)));
        lacking.map(|it| it.definition)
    }

    /// Whether an exemption could matter.
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }
}

fn unread<T>(listed: Option<&Fact<Vec<T>>>, exported: &[T]) -> Option<Unread> {
    match listed {
        Some(Fact::Present(_)) => None,
        Some(Fact::Unread(why)) => Some(why.clone()),
        Some(Fact::Absent) | None => exported.is_empty().then_some(Unread::NotCovered),
    }
}

/// Azure's own or the user's comes before this release's.
fn definition<'a>(policies: &'a Policies, id: &Scope) -> Result<&'a Definition, Unread> {
    let read = policies.definitions.get(id);
    let known = read.and_then(Fact::present).or(facts::built_in(id));
    known.ok_or_else(|| (read.and_then(Fact::unread).cloned()).unwrap_or(Unread::NotCovered))
}

fn with_defaults(defaults: &Parameters, given: Parameters) -> Parameters {
    defaults.clone().into_iter().chain(given).collect()
}

fn rules<'a>(policies: &'a Policies, assignment: &'a PolicyAssignment) -> Vec<Rule<'a>> {
    let (id, given) = (&assignment.definition, assignment.parameters.clone());
    let Ok(Definition::Initiative { defaults, members }) = definition(policies, id) else {
        return Vec::from_iter(rule(policies, assignment, (None, id), Ok(given)));
    };
    let outer = with_defaults(defaults, given);
    let rules = members.iter().filter_map(|member| {
        let passed = member.parameters.iter().map(|(name, written)| {
            let value = Evaluation::new(&outer, None).resolved(written);
            value.map(|it| (name.clone(), it)).ok_or_else(|| {
                Unread::Unsupported(format!("its initiative's value for {name} cannot be told"))
            })
        });
        let named = (Some(&*member.reference), &member.definition);
        rule(policies, assignment, named, passed.collect())
    });
    rules.collect()
}

/// `None` for one that can neither refuse a write nor change it.
fn rule<'a>(
    policies: &'a Policies,
    assignment: &'a PolicyAssignment,
    (reference, id): (Option<&'a str>, &'a Scope),
    given: Result<Parameters, Unread>,
) -> Option<Rule<'a>> {
    let lower = |value: &Json| value.as_str().map(str::to_lowercase);
    // Initiatives have hundreds of members that only audit. A parameter of this name spares reading them.
    let passed = (given.as_ref().ok()).and_then(|given| lower(given.get("effect")?));
    let body = given.and_then(|given| match definition(policies, id)? {
        Definition::Rule {
            mode,
            defaults,
            condition,
            effect,
            sets,
        } => {
            let parameters = with_defaults(defaults, given);
            let effect = Evaluation::new(&parameters, None).resolved(&effect.as_str().into());
            Ok(Body {
                mode,
                condition,
                effect: effect.as_ref().and_then(lower),
                parameters,
                sets,
            })
        }
        Definition::Initiative { .. } => Err(Unread::Unsupported(
            "it has an initiative within an initiative".to_owned(),
        )),
    });
    let effect = match &body {
        Ok(body) => body.effect.as_deref(),
        Err(_) => passed
            .as_deref()
            .filter(|_| !id.is_a("policySetDefinitions")),
    };
    let is_harmless = effect.is_some_and(|it| HARMLESS.contains(&it))
        && (assignment.overrides.iter()).all(|it| HARMLESS.contains(&it.effect.as_str()));
    (!is_harmless).then_some(Rule {
        assignment,
        reference,
        definition: id,
        body,
    })
}
