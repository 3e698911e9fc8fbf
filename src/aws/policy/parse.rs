//! A document → a [`Policy`], refusing what IAM would refuse.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::condition::Condition;
use super::operator::{self, Comparison, OPERATORS, Operator};
use super::statement::{Actions, Effect, Policy, Resources, Statement};
use super::text::PolicyText;
use crate::input::{Document, Spanned};
use crate::model::{Error, Origin, Result};

const CURRENT_VERSION: &str = "2012-10-17";

/// Where a policy comes from, which decides what is refused in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// A user's file for an identity or a boundary.
    Identity,
    /// A user's SCP: Organizations is laxer about Sids and `Resource`.
    Scp,
    /// Something AWS has already accepted. What we cannot read of a condition is unknown, not an error.
    Stored,
}

type Texts = Vec<Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "PascalCase")]
struct Written {
    version: Option<Spanned<String>>,
    #[serde(rename = "Id")]
    _id: Option<IgnoredAny>,
    statement: Vec<Spanned<WrittenStatement>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "PascalCase")]
struct WrittenStatement {
    sid: Option<Spanned<String>>,
    effect: Effect,
    action: Option<Texts>,
    not_action: Option<Texts>,
    resource: Option<Texts>,
    not_resource: Option<Texts>,
    principal: Option<IgnoredAny>,
    not_principal: Option<IgnoredAny>,
    #[serde(default)]
    condition: IndexMap<String, Spanned<IndexMap<String, Texts>>>,
}

impl Policy {
    pub fn parse(document: &Document, dialect: Dialect) -> Result<Self> {
        let written: Written = document.parse()?;
        let version = written.version.as_ref();
        let parser = Parser {
            file: &document.origin,
            dialect,
            has_variables: version.is_some_and(|version| **version == CURRENT_VERSION),
        };
        if let Some(version) =
            version.filter(|version| !parser.has_variables && ***version != "2008-10-17")
        {
            return Err(parser.refuse(
                version,
                "IAM knows no such `Version`",
                format!("write {CURRENT_VERSION}"),
            ));
        }
        if written.statement.is_empty() && dialect != Dialect::Stored {
            return Err(Error::new("the policy has no statements")
                .cure("add one; IAM refuses an empty policy")
                .at(&document.origin));
        }
        parser.check_sids(&written.statement)?;
        let statements = written
            .statement
            .iter()
            .enumerate()
            .map(|(index, statement)| parser.statement(index, statement));
        Ok(Self {
            statements: statements.collect::<Result<_>>()?,
            json: document.root.to_json(),
        })
    }
}

struct Parser<'a> {
    file: &'a Origin,
    dialect: Dialect,
    has_variables: bool,
}

impl Parser<'_> {
    fn refuse<T>(
        &self,
        at: &Spanned<T>,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Error {
        Error::new(cause).cure(cure).at(&self.file.on_line(at.line))
    }

    fn check_sids(&self, statements: &[Spanned<WrittenStatement>]) -> Result<()> {
        let mut seen = HashSet::new();
        let sids = statements
            .iter()
            .filter_map(|statement| statement.sid.as_ref());
        for sid in sids.filter(|sid| self.dialect == Dialect::Identity && !sid.is_empty()) {
            if !sid.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                return Err(self.refuse(
                    sid,
                    format!("IAM refuses the Sid `{}`", **sid),
                    "use only letters and digits",
                ));
            } else if !seen.insert(sid.as_str()) {
                return Err(self.refuse(
                    sid,
                    format!("the Sid `{}` stands twice", **sid),
                    "give each statement its own",
                ));
            }
        }
        Ok(())
    }

    fn statement(&self, index: usize, written: &Spanned<WrittenStatement>) -> Result<Statement> {
        if written.principal.is_some() || written.not_principal.is_some() {
            return Err(self.refuse(
                written,
                "a statement has a `Principal`, so this is a trust or resource policy",
                "pass the policy that is attached to the user or role",
            ));
        }
        let (actions, not_action) =
            self.one_of(written, "Action", &written.action, &written.not_action)?;
        let actions = actions
            .iter()
            .map(|action| self.action(action))
            .collect::<Result<_>>()?;
        let resources = if self.dialect != Dialect::Identity
            && written.resource.is_none()
            && written.not_resource.is_none()
        {
            Resources {
                negated: false,
                patterns: vec![PolicyText::new("*", false)],
            }
        } else {
            let (resources, negated) = self.one_of(
                written,
                "Resource",
                &written.resource,
                &written.not_resource,
            )?;
            Resources {
                negated,
                patterns: resources
                    .iter()
                    .map(|resource| self.resource(resource))
                    .collect::<Result<_>>()?,
            }
        };
        let conditions = written.condition.iter().flat_map(|(name, tests)| {
            tests
                .iter()
                .map(move |(key, values)| self.condition(name, tests, key, values))
        });
        Ok(Statement {
            label: written
                .sid
                .as_ref()
                .filter(|sid| !sid.is_empty())
                .map_or_else(|| format!("#{}", index + 1), |sid| sid.value.clone()),
            line: written.line,
            effect: written.effect,
            actions: Actions::new(actions, not_action),
            resources,
            conditions: conditions.collect::<Result<_>>()?,
            doubt: None,
            is_concealed: false,
        })
    }

    fn one_of<'t>(
        &self,
        at: &Spanned<WrittenStatement>,
        key: &str,
        plain: &'t Option<Texts>,
        not: &'t Option<Texts>,
    ) -> Result<(&'t Texts, bool)> {
        match (plain, not) {
            (Some(texts), None) | (None, Some(texts)) if !texts.is_empty() => {
                Ok((texts, not.is_some()))
            }
            (Some(_), Some(_)) => Err(self.refuse(
                at,
                format!("a statement has both `{key}` and `Not{key}`"),
                "keep one",
            )),
            _ => Err(self.refuse(
                at,
                format!("a statement has no `{key}`"),
                format!("add `{key}` or `Not{key}`, with at least one value"),
            )),
        }
    }

    fn action(&self, action: &Spanned<String>) -> Result<String> {
        let is_service = |prefix: &str| {
            !prefix.is_empty()
                && prefix
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        };
        let well_formed = action.split_once(':').is_some_and(|(prefix, name)| {
            (is_service(prefix) || prefix == "*") && !name.contains(':')
        });
        if well_formed || **action == "*" || self.dialect == Dialect::Stored {
            return Ok(action.value.clone());
        }
        Err(self.refuse(
            action,
            format!("IAM refuses the action `{}`", **action),
            "write it as service:Action, such as ec2:RunInstances",
        ))
    }

    /// IAM fills the fields that a short ARN leaves out with `*`.
    fn resource(&self, resource: &Spanned<String>) -> Result<PolicyText> {
        let text = PolicyText::new(resource, self.has_variables);
        if resource.starts_with("arn:") {
            let missing =
                5usize.saturating_sub(text.to_glob(|_| String::new()).matches(':').count());
            let open_end = if missing > 0 && resource.ends_with(':') {
                "*"
            } else {
                ""
            };
            Ok(if missing == 0 {
                text
            } else {
                PolicyText::new(
                    &format!("{}{open_end}{}", **resource, ":*".repeat(missing)),
                    self.has_variables,
                )
            })
        } else if **resource == "*"
            || self.dialect == Dialect::Stored
            || (self.has_variables && resource.starts_with("${"))
        {
            Ok(text)
        } else {
            Err(self.refuse(
                resource,
                format!("IAM refuses the resource `{}`", **resource),
                "write an ARN, or *",
            ))
        }
    }

    fn condition<T>(
        &self,
        name: &str,
        at: &Spanned<T>,
        key: &str,
        values: &Texts,
    ) -> Result<Condition> {
        let operator = Operator::parse(name).ok_or_else(|| {
            let base = name.rsplit(':').next().unwrap_or(name);
            let known = OPERATORS.iter().map(|(known, ..)| *known);
            self.refuse(
                at,
                format!("unknown condition operator `{name}`"),
                crate::model::text::suggestion(base, known),
            )
        });
        let operator = operator.and_then(|operator| {
            values
                .iter()
                .try_for_each(|value| self.check_value(name, operator, value))
                .map(|()| operator)
        });
        let operator = if self.dialect == Dialect::Stored {
            operator.ok()
        } else {
            Some(operator?)
        };
        let substitutes = self.has_variables
            && operator.is_some_and(|operator| {
                !matches!(operator.comparison, Comparison::Bool | Comparison::Null)
            });
        let values = values
            .iter()
            .map(|value| PolicyText::new(value, substitutes))
            .collect();
        Ok(Condition {
            operator_name: name.to_owned(),
            operator,
            spelled_key: key.to_owned(),
            key: key.to_lowercase(),
            values,
        })
    }

    fn check_value(&self, name: &str, operator: Operator, value: &Spanned<String>) -> Result<()> {
        let wanted = match operator.comparison {
            Comparison::Number(_) if operator::number(value).is_none() => "a number",
            Comparison::Date(_) if operator::date(value).is_none() => {
                "a date such as 2030-01-31T00:00:00Z"
            }
            Comparison::Ip if operator::network(value).is_none() => "an address or a CIDR range",
            Comparison::Arn
                if **value != "*" && !value.contains("${") && value.matches(':').count() < 5 =>
            {
                "an ARN with all six fields"
            }
            _ => return Ok(()),
        };
        Err(self.refuse(
            value,
            format!("`{name}` cannot take this value"),
            format!("write {wanted}"),
        ))
    }
}
