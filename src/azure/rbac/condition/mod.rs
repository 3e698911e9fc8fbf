//! ABAC conditions, on assignments, deny assignments and the blocks of a role.

mod compare;
mod expression;
mod parse;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use self::compare::ConditionOperator;
use self::expression::{Expression, Operand};
use super::{OperationPattern, Plane, Request};
use crate::model::reason::{RbacReason, RbacRow};
use crate::model::{Cause, ContextValue, Judgement, Reason, Truth};

/// The context key that answers `SubOperationMatches`.
const SUB_OPERATION: &str = "@Request[subOperation]";

/// Any text makes a condition: one that does not parse is unknown wherever it is asked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Condition {
    text: String,
    expression: Expression,
}

/// A truth, and while it is unknown, what it waits on.
#[derive(Debug, Clone)]
pub struct ConditionOutcome {
    pub truth: Truth,
    missing: BTreeSet<String>,
    opaque: Option<String>,
}

impl Condition {
    pub fn new(text: &str) -> Self {
        let expression = parse::condition(text).unwrap_or_else(|rest| {
            Expression::Opaque(format!(
                "it does not parse at `{}`",
                rest.chars().take(60).collect::<String>()
            ))
        });
        Self {
            text: text.to_owned(),
            expression,
        }
    }

    /// Stands for a condition on assigning roles that is known to exist, but that a file leaves out.
    pub fn withheld() -> Self {
        let assigns = ["write", "delete"].map(|verb| {
            Expression::ActionMatches(OperationPattern::new(&format!(
                "Microsoft.Authorization/roleAssignments/{verb}"
            )))
        });
        let why = "the file leaves it out; export the role with API version 2022-05-01-preview or a newer `az`";
        let other_action = Expression::Not(Box::new(Expression::Any(assigns.into())));
        Self {
            text: String::new(),
            expression: Expression::Any(vec![other_action, Expression::Opaque(why.to_owned())]),
        }
    }

    pub fn parses(&self) -> bool {
        !matches!(self.expression, Expression::Opaque(_))
    }

    pub fn truth(&self, request: &Request<'_>) -> Truth {
        self.expression.outcome(request).truth
    }
}

impl Expression {
    fn outcome(&self, request: &Request<'_>) -> ConditionOutcome {
        let outcome = |part: &Self| part.outcome(request);
        match self {
            Self::All(parts) => parts
                .iter()
                .map(outcome)
                .fold(true.into(), ConditionOutcome::and),
            Self::Any(parts) => parts
                .iter()
                .map(outcome)
                .fold(false.into(), ConditionOutcome::or),
            Self::Not(inner) => {
                let inner = outcome(inner);
                ConditionOutcome {
                    truth: !inner.truth,
                    ..inner
                }
            }
            Self::ActionMatches(pattern) => pattern.matches(request.operation).into(),
            Self::SubOperationMatches(_) if request.operation.plane == Plane::Control => {
                false.into()
            }
            Self::SubOperationMatches(name) => match values(SUB_OPERATION, request) {
                Some(given) => given
                    .iter()
                    .any(|given| given.eq_ignore_ascii_case(name))
                    .into(),
                None => ConditionOutcome::waiting_on([SUB_OPERATION]),
            },
            Self::Exists(name) => match attribute(name, request) {
                Some(value) => (*value != ContextValue::Absent).into(),
                None => ConditionOutcome::waiting_on([name.as_str()]),
            },
            Self::Compare(left, comparison, right) => compared(left, comparison, right, request),
            Self::Opaque(why) => ConditionOutcome::opaque(why),
        }
    }
}

fn compared(
    left: &Operand,
    comparison: &ConditionOperator,
    right: &Operand,
    request: &Request<'_>,
) -> ConditionOutcome {
    match (left.values(request), right.values(request)) {
        (Ok(left), Ok(right)) => match comparison.holds(left, right) {
            Truth::Unknown => ConditionOutcome::opaque(
                "a value is absent or not of the type that its operator takes",
            ),
            truth => (truth == Truth::True).into(),
        },
        (Err(_), Ok(right)) if comparison.holds_for_any_guid(right) => true.into(),
        (left, right) => ConditionOutcome::waiting_on(left.err().into_iter().chain(right.err())),
    }
}

impl Operand {
    /// The error is the attribute that nobody gave.
    fn values<'a>(&'a self, request: &Request<'a>) -> Result<&'a [String], &'a str> {
        match self {
            Self::Values(values) => Ok(values),
            Self::Attribute(name) => values(name, request).ok_or(name),
        }
    }
}

fn attribute<'a>(name: &str, request: &Request<'a>) -> Option<&'a ContextValue> {
    let same = |key: &str| {
        if name.contains("<$key_case_sensitive$>") {
            key == name
        } else {
            key.eq_ignore_ascii_case(name)
        }
    };
    let given = request
        .context
        .iter()
        .find(|(key, _)| same(key))
        .map(|(_, value)| value);
    given.or(request.others_absent.then_some(&ContextValue::Absent))
}

fn values<'a>(name: &str, request: &Request<'a>) -> Option<&'a [String]> {
    match attribute(name, request)? {
        ContextValue::Absent => Some(&[]),
        ContextValue::One(value) => Some(std::slice::from_ref(value)),
        ContextValue::Many(values) => Some(values),
        ContextValue::Unset { .. } => None,
    }
}

impl ConditionOutcome {
    pub fn of(condition: Option<&Condition>, request: &Request<'_>) -> Self {
        condition.map_or(true.into(), |condition| {
            condition.expression.outcome(request)
        })
    }

    fn waiting_on<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            truth: Truth::Unknown,
            missing: names.into_iter().map(str::to_owned).collect(),
            opaque: None,
        }
    }

    fn opaque(why: &str) -> Self {
        Self {
            opaque: Some(why.to_owned()),
            ..Self::waiting_on([])
        }
    }

    pub fn and(self, other: Self) -> Self {
        let truth = self.truth.min(other.truth);
        self.joined(other, truth)
    }

    pub fn or(self, other: Self) -> Self {
        let truth = self.truth.max(other.truth);
        self.joined(other, truth)
    }

    fn joined(mut self, other: Self, truth: Truth) -> Self {
        if truth != Truth::Unknown {
            return (truth == Truth::True).into();
        }
        self.missing.extend(other.missing);
        Self {
            truth,
            missing: self.missing,
            opaque: self.opaque.or(other.opaque),
        }
    }

    /// The verdict where the condition on this row has an unknown outcome.
    pub fn undecided(self, row: RbacRow) -> Judgement {
        if let Some(why) = self.opaque {
            return Judgement::unknown(
                Cause::Unsupported,
                Reason::Rbac(RbacReason::UnsupportedCondition { row, why }),
            );
        }
        let reason = RbacReason::TurnsOn {
            row,
            attributes: self.missing.clone(),
        };
        Judgement::unknown(Cause::Condition, Reason::Rbac(reason)).turning_on(self.missing)
    }
}

impl From<bool> for ConditionOutcome {
    fn from(holds: bool) -> Self {
        Self {
            truth: holds.into(),
            missing: BTreeSet::new(),
            opaque: None,
        }
    }
}

impl From<String> for Condition {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.text
    }
}
