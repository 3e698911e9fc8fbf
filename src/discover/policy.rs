//! An IAM policy → needs: whatever it allows is what is needed.

use std::cmp::Ordering;

use crate::aws::import::policy_file;
use crate::aws::policy::{
    Comparison, Condition, Dialect, Effect, Policy, PolicyText, Quantifier, Statement,
};
use crate::aws::question::takes;
use crate::aws::table;
use crate::catalog::{
    DefaultPrincipal, Identity, Rule, Selection, Template, ValueTemplate, Workload,
};
use crate::input::Document;
use crate::model::{Cloud, Error, Origin, Result};

/// A condition with several values is one need for each, and several such conditions multiply.
const MAX_CONTEXTS: usize = 1_000;

type Context = Vec<(Template, ValueTemplate)>;

/// False for a trust or resource policy, one that only denies, and what merely has a policy's keys.
pub(super) fn lists_needs(document: &Document) -> bool {
    match policy_file(document, Dialect::Identity) {
        Ok(policy) => policy
            .statements
            .iter()
            .any(|statement| statement.effect == Effect::Allow),
        Err(_) => document.root.get("Statement").is_some_and(|all| {
            let statements = || all.items().iter();
            statements().all(|one| one.get("Principal").or(one.get("NotPrincipal")).is_none())
                && !statements().all(|one| one.text_at("Effect") == Some("Deny"))
        }),
    }
}

pub(super) fn selection(document: &Document) -> Result<Selection> {
    let identity = Identity {
        name: "caller".to_owned(),
        about: "Whoever should hold this policy".to_owned(),
        principal: Some(DefaultPrincipal::Caller),
        rules: rules(
            &policy_file(document, Dialect::Identity)?,
            &document.origin,
            "the policy",
        )?,
        ..Identity::default()
    };
    if identity.rules.is_empty() {
        return Err(Error::new("the policy allows nothing, so it needs nothing")
            .cure("to apply it, pass it with --against or --scp"));
    }
    // `/` and `=` would be read as part of `--principal WORKLOAD/IDENTITY=WHO`.
    let name = document
        .origin
        .file
        .trim_start_matches("./")
        .replace(['/', '\\', '=', ','], "-");
    Ok(Selection::new(Workload::new(
        &name,
        Cloud::Aws,
        vec![identity],
        document.origin.clone(),
    )))
}

/// One rule for each Allow and each context that its conditions describe. Reasons name the policy as `called`.
pub(super) fn rules(policy: &Policy, file: &Origin, called: &str) -> Result<Vec<Rule>> {
    let (allows, denies): (Vec<_>, Vec<_>) = policy
        .statements
        .iter()
        .partition(|statement| statement.effect == Effect::Allow);
    let mut rules = Vec::new();
    for statement in allows {
        let origin = file.on_line(statement.line);
        let placed = |error: Error| error.at(&origin);
        let mut actions = actions(statement);
        actions.retain(|action| !denies.iter().any(|deny| always_denies(deny, action)));
        let rule = Rule::verbatim(
            format!("Statement {} of {called}", statement.label),
            actions,
            resources(statement).map_err(placed)?,
        );
        let contexts = contexts(statement).map_err(placed)?;
        if rule.actions.is_empty() {
            continue;
        }
        for context in contexts {
            rules.push(Rule {
                context,
                origin: Some(origin.clone()),
                ..rule.clone()
            });
        }
    }
    Ok(rules)
}

/// A name or wildcard that matches no action is kept, to be reported as unknown.
fn actions(statement: &Statement) -> Vec<String> {
    let resources: Vec<String> = statement
        .resources
        .patterns
        .iter()
        .map(|pattern| pattern.to_glob(|_| "*".to_owned()))
        .collect();
    let fits = |action: &&table::Action| {
        resources
            .iter()
            .any(|resource| resource == "*" || takes(action, resource))
    };
    // A wildcard means those of its actions that can act on these resources, if any can.
    let names = |pattern: &str| {
        let mut matching = table::actions_matching(pattern);
        if matching.iter().any(fits) {
            matching.retain(fits);
        }
        matching.into_iter().map(|action| action.name.clone())
    };
    if statement.actions.negated {
        return names("*")
            .filter(|name| statement.actions.cover(&name.to_lowercase()))
            .collect();
    }
    let expanded = statement.actions.written.iter().flat_map(|pattern| {
        let found: Vec<String> = names(pattern).collect();
        if found.is_empty() {
            vec![pattern.clone()]
        } else {
            found
        }
    });
    expanded.collect()
}

fn always_denies(deny: &Statement, action: &str) -> bool {
    let everywhere = !deny.resources.negated
        && deny
            .resources
            .patterns
            .iter()
            .any(|pattern| pattern.plain() == Some("*"));
    everywhere && deny.conditions.is_empty() && deny.actions.cover(&action.to_lowercase())
}

fn resources(statement: &Statement) -> Result<Vec<Template>> {
    if statement.resources.negated {
        return Err(
            Error::new("an Allow with `NotResource` does not say what is needed")
                .cure("list the resources under `Resource`"),
        );
    }
    statement.resources.patterns.iter().map(template).collect()
}

/// The account is the one policy variable that is known before a request is made.
fn template(text: &PolicyText) -> Result<Template> {
    Template::parse(&text.to_glob(|key| {
        if key == "aws:principalaccount" {
            "${account}"
        } else {
            "*"
        }
        .to_owned()
    }))
}

fn contexts(statement: &Statement) -> Result<Vec<Context>> {
    let mut contexts = vec![Context::new()];
    // A `Null` test says less of a key than any other, so it goes first and may be overwritten.
    let mut conditions: Vec<&Condition> = statement.conditions.iter().collect();
    conditions.sort_by_key(|condition| {
        condition
            .operator
            .is_none_or(|operator| operator.comparison != Comparison::Null)
    });
    for condition in conditions {
        let values = values(condition)?;
        if contexts.len() * values.len() > MAX_CONTEXTS {
            return Err(Error::new(format!(
                "the statement's conditions make more than {MAX_CONTEXTS} combinations"
            ))
            .cure("split the statement"));
        }
        let with = |context: &Context, value: &ValueTemplate| {
            [
                context.clone(),
                vec![(Template::literal(&condition.spelled_key), value.clone())],
            ]
            .concat()
        };
        if !values.is_empty() {
            contexts = contexts
                .iter()
                .flat_map(|context| values.iter().map(|value| with(context, value)))
                .collect();
        }
    }
    Ok(contexts)
}

/// The values that a request meeting the condition may carry. None where it does not say, as a negated one does not.
fn values(condition: &Condition) -> Result<Vec<ValueTemplate>> {
    let Some(operator) = condition.operator.filter(|operator| !operator.negated) else {
        return Ok(Vec::new());
    };
    let plain = || condition.plain_values();
    let texts: Vec<Template> = match operator.comparison {
        Comparison::Null => {
            return Ok(plain()
                .map(|absent| {
                    if absent.eq_ignore_ascii_case("true") {
                        ValueTemplate::Absent
                    } else {
                        ValueTemplate::Present
                    }
                })
                .collect());
        }
        Comparison::Like if plain().any(|value| value == "*") => {
            return Ok(vec![ValueTemplate::Present]);
        }
        Comparison::Number(orders) | Comparison::Date(orders)
            if !orders.contains(&Ordering::Equal) =>
        {
            Vec::new()
        }
        Comparison::Ip => plain()
            .filter_map(|range| range.split('/').next())
            .map(Template::literal)
            .collect(),
        _ => condition
            .values
            .iter()
            .map(template)
            .collect::<Result<_>>()?,
    };
    Ok(match operator.quantifier {
        Quantifier::Single => texts.into_iter().map(ValueTemplate::One).collect(),
        Quantifier::ForAnyValue => texts
            .into_iter()
            .map(|text| ValueTemplate::Many(vec![text]))
            .collect(),
        Quantifier::ForAllValues => vec![ValueTemplate::Many(texts)],
    })
}
