//! `SimulatePrincipalPolicy`: AWS's checks of the request and its layout of the answer, around a naive matcher.
//!
//! The matcher knows `Action`, `Resource` and `*`. It takes an Allow's condition to hold and a Deny's to fail, so a
//! test about conditions scripts the answer.

use std::collections::BTreeMap;

use serde_json::Value;

use super::iam::{escape, members, no_such_entity, page, tag};
use super::{Call, Fault, Script};
use crate::support::account::{Account, items};

/// Most restrictive first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decision {
    ExplicitDeny,
    ImplicitDeny,
    Allowed,
}

pub struct Pair<'a> {
    pub action: &'a str,
    pub resource: &'a str,
    /// By lower-case key.
    pub context: &'a BTreeMap<String, Vec<&'a str>>,
}

struct Outcome<'a> {
    resource: &'a str,
    decision: Decision,
    /// The ARN is of a type that the action takes.
    fits: bool,
    organization_allows: bool,
    boundary_allows: Option<bool>,
}

pub fn answer(script: &Script, call: &Call) -> Result<String, Fault> {
    let source = &call.params["PolicySourceArn"];
    let kind = ["Role", "User"].into_iter().find(|kind| {
        source.contains(":iam::") && source.contains(&format!(":{}/", kind.to_lowercase()))
    });
    let kind = kind
        .ok_or_else(|| Fault::invalid(format!("Invalid ARN provided in the request: {source}")))?;
    let entity = script
        .account
        .entity(kind, source.rsplit('/').next().unwrap())
        .ok_or_else(no_such_entity)?;
    let (actions, arns, context) = (
        call.list("ActionNames"),
        call.list("ResourceArns"),
        context(call)?,
    );
    if arns.len() > 20
        || (arns.len() > 1 && arns.contains(&"*"))
        || arns
            .iter()
            .any(|arn| *arn != "*" && arn.split(':').count() < 6)
    {
        return Err(Fault::invalid("Invalid resource list."));
    }
    let identity = statements(&script.account, kind, entity);
    let boundary = entity
        .get("PermissionsBoundary")
        .and_then(|boundary| script.account.document(&boundary["PermissionsBoundaryArn"]));
    let results = actions.iter().map(|action| {
        let outcomes = if arns.is_empty() { &["*"][..] } else { &arns }
            .iter()
            .map(|resource| {
                let pair = Pair {
                    action,
                    resource,
                    context: &context,
                };
                let by_organization = (script.organization)(&pair);
                let by_boundary = boundary.map(|boundary| {
                    decide(
                        &items(&boundary["Statement"]).iter().collect::<Vec<_>>(),
                        &pair,
                    )
                });
                let by_identity =
                    (script.identity)(&pair).unwrap_or_else(|| decide(&identity, &pair));
                let fits = fits(action, resource);
                let decision = by_organization
                    .unwrap_or(by_identity.min(by_boundary.unwrap_or(Decision::Allowed)));
                let decision = if fits {
                    decision
                } else {
                    Decision::ImplicitDeny
                };
                Outcome {
                    resource,
                    decision,
                    fits,
                    organization_allows: by_organization.is_none() || !fits,
                    boundary_allows: by_boundary.map(|decision| decision == Decision::Allowed),
                }
            });
        result(script, action, &outcomes.collect::<Vec<_>>())
    });
    Ok(page(script, call, "EvaluationResults", results.collect()))
}

fn context(call: &Call) -> Result<BTreeMap<String, Vec<&str>>, Fault> {
    let mut context = BTreeMap::new();
    for prefix in (1..).map(|index| format!("ContextEntries.member.{index}")) {
        let Some(key) = call.params.get(&format!("{prefix}.ContextKeyName")) else {
            break;
        };
        let values = call.list(&format!("{prefix}.ContextKeyValues"));
        let is_list = call.params[&format!("{prefix}.ContextKeyType")].ends_with("List");
        if values.is_empty()
            || (values.len() > 1 && !is_list)
            || context.insert(key.to_lowercase(), values).is_some()
        {
            return Err(Fault::invalid("Invalid context entry."));
        }
    }
    Ok(context)
}

fn statements<'a>(account: &'a Account, kind: &str, entity: &'a Value) -> Vec<&'a Value> {
    let inline = items(&entity[format!("{kind}PolicyList")])
        .iter()
        .map(|policy| &policy["PolicyDocument"]);
    let managed = items(&entity["AttachedManagedPolicies"])
        .iter()
        .filter_map(|policy| account.document(&policy["PolicyArn"]));
    let of_groups = items(&entity["GroupList"]).iter().flat_map(|group| {
        statements(
            account,
            "Group",
            account.entity("Group", group.as_str().unwrap()).unwrap(),
        )
    });
    inline
        .chain(managed)
        .flat_map(|document| items(&document["Statement"]))
        .chain(of_groups)
        .collect()
}

fn decide(statements: &[&Value], pair: &Pair<'_>) -> Decision {
    let lists = |patterns: &Value, text: &str| {
        items(patterns).iter().any(|pattern| {
            like(
                &pattern.as_str().unwrap().to_lowercase(),
                &text.to_lowercase(),
            )
        })
    };
    let covering = || {
        statements.iter().filter(|statement| {
            lists(&statement["Action"], pair.action) && lists(&statement["Resource"], pair.resource)
        })
    };
    if covering()
        .any(|statement| statement["Effect"] == "Deny" && statement.get("Condition").is_none())
    {
        Decision::ExplicitDeny
    } else if covering().any(|statement| statement["Effect"] == "Allow") {
        Decision::Allowed
    } else {
        Decision::ImplicitDeny
    }
}

fn like(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len())
                .filter_map(|skip| text.get(skip..))
                .any(|text| like(rest, text))
        }),
    }
}

/// An action takes its own service's ARNs, and one on instances takes only those.
fn fits(action: &str, resource: &str) -> bool {
    let (service, name) = action.split_once(':').unwrap();
    let own_service = resource.split(':').nth(2) == Some(service.trim_end_matches("-auth"))
        || matches!(action, "ssm:UpdateInstanceInformation" | "sts:AssumeRole");
    resource == "*"
        || (own_service && (name != "TerminateInstances" || resource.contains(":instance/")))
}

fn result(script: &Script, action: &str, outcomes: &[Outcome<'_>]) -> String {
    let word = |decision| ["explicitDeny", "implicitDeny", "allowed"][decision as usize];
    let boundary = |allows: Option<bool>| {
        allows
            .map(|allows| {
                tag(
                    "PermissionsBoundaryDecisionDetail",
                    tag("AllowedByPermissionsBoundary", allows.to_string()),
                )
            })
            .unwrap_or_default()
    };
    let fitting = || outcomes.iter().filter(|outcome| outcome.fits);
    let decision = fitting()
        .map(|outcome| outcome.decision)
        .min()
        .unwrap_or(Decision::ImplicitDeny);
    let organization_allows = outcomes.iter().all(|outcome| outcome.organization_allows);
    let missing = script
        .missing_keys
        .iter()
        .filter(|_| decision == Decision::ImplicitDeny && organization_allows);
    let pairs = outcomes
        .iter()
        .filter(|outcome| outcome.resource != "*" && !script.old_layout)
        .map(|outcome| {
            tag("EvalResourceName", escape(outcome.resource))
                + &tag("EvalResourceDecision", word(outcome.decision))
                + &boundary(outcome.boundary_allows)
        });
    [
        tag("EvalActionName", action),
        tag(
            "EvalResourceName",
            if let [only] = outcomes {
                escape(only.resource)
            } else {
                "arn:aws:service:::${Template}".to_owned()
            },
        ),
        tag("EvalDecision", word(decision)),
        tag(
            "OrganizationsDecisionDetail",
            tag("AllowedByOrganizations", organization_allows.to_string()),
        ),
        boundary(
            fitting()
                .filter_map(|outcome| outcome.boundary_allows)
                .min(),
        ),
        members("MissingContextValues", missing.map(|key| (*key).to_owned())),
        members("MatchedStatements", []),
        members("ResourceSpecificResults", pairs),
    ]
    .concat()
}
