//! Whether a role can be assumed the way that its workload runs. Pure.
//!
//! A trust policy is judged by the ordinary evaluator, with each `Principal` standing as a resource.

mod document;
mod slips;
mod web_identity;

use std::collections::{BTreeMap, BTreeSet};

pub use document::{EC2, PODS, for_role, for_service, for_web_identity};
use serde_json::{Value, json};
pub use web_identity::Pod;

use super::judge::{decider, doubted};
use super::policy::{Decision, Draft, KeyState, Keys, Layer, Layers, Obstacle, Policy, listed};
use crate::input::hole;
use crate::model::{Cause, ContextValue, Judgement, NeedContext, Unread, Verdict, text};

const NAME: &str = "its trust policy";
pub const ASSUME_ROLE: &str = "sts:AssumeRole";

pub struct Trust {
    policy: Policy,
}

/// How a trust policy lets another principal in.
pub enum Admission {
    /// It names the principal, which within one account is all that it takes.
    ByName,
    /// It names the principal's account, so the principal's own policies have to agree.
    ByAccount,
    Not(Judgement),
}

/// The keys of a request to assume a role, in lower case.
#[derive(Clone, Default)]
pub struct Request {
    values: BTreeMap<String, ContextValue>,
    /// Whether keys that are not listed are absent, rather than unknown.
    pub others_absent: bool,
}

impl Trust {
    pub fn new(draft: &Draft) -> Result<Self, Unread> {
        let document = draft.object()?;
        let statements: Vec<Value> = listed(&document["Statement"])
            .iter()
            .map(with_principals_as_resources)
            .collect();
        let document = json!({ "Version": document["Version"], "Statement": statements });
        Ok(Self {
            policy: Draft {
                document,
                is_concealed: draft.is_concealed,
            }
            .policy(None)?,
        })
    }

    /// A service needs every one of `actions`. In China, EC2 goes by two names.
    pub fn admits_service(&self, service: &str, actions: &[&str], keys: &Request) -> Judgement {
        let judge = |action: &&str| {
            let by_name = [service.to_owned(), format!("{service}.cn")]
                .map(|name| self.judge(action, &format!("Service:{name}"), service, keys));
            by_name.into_iter().rev().max_by_key(Judgement::verdict)
        };
        actions
            .iter()
            .filter_map(judge)
            .min_by_key(Judgement::verdict)
            .unwrap_or_else(|| Judgement::allowed(""))
    }

    pub fn admits_principal(&self, arn: &str, keys: &dyn Keys) -> Admission {
        let account = arn.split(':').nth(4).unwrap_or_default();
        let [by_name, by_account] =
            [arn, account].map(|name| self.judge(ASSUME_ROLE, &format!("AWS:{name}"), arn, keys));
        let is_refused = |judgement: &Judgement| {
            judgement.verdict() == Verdict::Denied && judgement.decider.policy.is_some()
        };
        // `"Principal": "*"` covers both spellings, and counts as naming it.
        match (by_name.verdict(), by_account.verdict()) {
            _ if is_refused(&by_name) => Admission::Not(by_name),
            _ if is_refused(&by_account) => Admission::Not(by_account),
            (Verdict::Allowed, _) => Admission::ByName,
            (_, Verdict::Allowed) => Admission::ByAccount,
            (Verdict::Denied, Verdict::Denied) if by_account.detail.contains(" fails") => {
                Admission::Not(by_account)
            }
            (_, Verdict::Unknown) => Admission::Not(by_account),
            _ => Admission::Not(by_name),
        }
    }

    fn decide(&self, action: &str, principal: &str, keys: &dyn Keys) -> Decision<'_> {
        Layers(vec![(Layer::Identity, vec![(NAME, &self.policy)])])
            .rules_for(action)
            .decide(principal, keys)
    }

    /// `who` is the principal in words. Only a Deny is given as the decider of a denial.
    fn judge(&self, action: &str, principal: &str, who: &str, keys: &dyn Keys) -> Judgement {
        let denied = |detail: String| Judgement::denied(Cause::Trust, detail);
        match self.decide(action, principal, keys) {
            Decision::Allowed(_) => Judgement::allowed(format!("trusts {who}")),
            Decision::Unknown { keys, undecided } => {
                doubted(&undecided).unwrap_or_else(|| waiting_on(keys, who))
            }
            Decision::Denied(blocks) => match blocks.first().map(|block| &block.obstacle) {
                Some(Obstacle::Deny(by)) => denied(format!(
                    "Statement {} of {NAME} denies {who} {action}",
                    by.statement.label
                ))
                .decided_by(decider(*by)),
                Some(Obstacle::Condition(by, test)) => denied(format!(
                    "Statement {} of {NAME} would allow {who} {action}, but its {} test of {} fails",
                    by.statement.label, test.operator_name, test.spelled_key
                )),
                _ => denied(format!("Its trust policy does not allow {who} {action}")),
            },
        }
    }
}

fn waiting_on(keys: BTreeSet<String>, who: &str) -> Judgement {
    if keys.is_empty() {
        return Judgement::unknown(
            Cause::Unsupported,
            "Its trust policy has a condition that iamready cannot read",
        );
    }
    let detail = format!(
        "Whether it trusts {who} turns on {}; settle it with --context KEY=VALUE",
        text::join(&keys, " and ")
    );
    Judgement::unknown(Cause::Condition, detail).turning_on(keys)
}

fn with_principals_as_resources(statement: &Value) -> Value {
    let Some(mut fields) = statement.as_object().cloned() else {
        return statement.clone();
    };
    for (from, to) in [("Principal", "Resource"), ("NotPrincipal", "NotResource")] {
        let names: Vec<Value> = match fields.remove(from) {
            None | Some(Value::Null) => continue,
            Some(Value::Object(kinds)) => kinds
                .iter()
                .flat_map(|(kind, names)| listed(names).iter().map(move |name| spelled(kind, name)))
                .collect(),
            Some(anyone) => vec![anyone],
        };
        fields.insert(to.to_owned(), names.into());
    }
    if !fields.contains_key("Resource") && !fields.contains_key("NotResource") {
        fields.insert("Resource".to_owned(), "nobody".into());
    }
    fields.into()
}

/// An account may be written as its id or as its root's ARN.
fn spelled(kind: &str, name: &Value) -> Value {
    let name = name
        .as_str()
        .map_or_else(|| name.to_string(), str::to_owned);
    match (
        kind,
        name.strip_suffix(":root")
            .and_then(|rest| rest.split_once(":iam::")),
    ) {
        ("AWS", _) if name == "*" => name,
        // The stack's own account is known to be an account, whatever its id.
        ("AWS", Some((_, account))) if hole::first(account).is_some() => {
            format!("AWS:{}", "?".repeat(12))
        }
        ("AWS", Some((_, account))) => format!("AWS:{account}"),
        _ => format!("{kind}:{name}"),
    }
    .into()
}

impl Request {
    pub fn set(&mut self, key: &str, value: Option<&str>) {
        self.values
            .extend(value.map(|value| (key.to_lowercase(), ContextValue::One(value.to_owned()))));
    }

    #[must_use]
    pub fn with(mut self, given: &NeedContext) -> Self {
        self.values.extend(
            given
                .iter()
                .map(|(key, value)| (key.to_lowercase(), value.clone())),
        );
        self
    }
}

impl Keys for Request {
    fn get(&self, key: &str) -> KeyState<'_> {
        match self.values.get(key) {
            Some(ContextValue::One(value)) => KeyState::One(value),
            Some(ContextValue::Many(values)) => KeyState::Many(values),
            Some(ContextValue::Unset { .. }) => KeyState::Present,
            Some(ContextValue::Absent) => KeyState::Absent,
            // A token carries its own issuer's claims and no other's.
            None if self.others_absent || web_identity::is_claim(key) => KeyState::Absent,
            None => KeyState::Unknown,
        }
    }

    fn is_list(&self, _: &str) -> bool {
        false
    }
}
