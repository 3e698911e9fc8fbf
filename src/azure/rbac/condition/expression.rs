//! A condition as it was parsed.

use super::compare::ConditionOperator;
use crate::azure::rbac::OperationPattern;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expression {
    All(Vec<Expression>),
    Any(Vec<Expression>),
    Not(Box<Expression>),
    ActionMatches(OperationPattern),
    SubOperationMatches(String),
    Exists(String),
    Compare(Operand, ConditionOperator, Operand),
    /// Holds why it cannot be judged.
    Opaque(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operand {
    Attribute(String),
    Values(Vec<String>),
}
