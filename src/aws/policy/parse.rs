//! A document → a [`Policy`], refusing what IAM would refuse.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::condition::Condition;
use super::operator::{self, Comparison, OPERATORS, Operator};
use super::requester::{Named, PRINCIPAL_KINDS, Principals};
use super::statement::{Actions, Effect, Policy, Resources, Statement};
use super::text::PolicyText;
use crate::aws::arn::{Arn, is_account_id};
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
    /// A user's file for a key, a bucket or the like.
    Resource,
    /// A user's resource control policy.
    Rcp,
    /// One of those two, or a trust policy, that AWS has already accepted.
    StoredResource,
}

impl Dialect {
    fn is_stored(self) -> bool {
        matches!(self, Self::Stored | Self::StoredResource)
    }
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
    principal: Option<Value>,
    not_principal: Option<Value>,
    #[serde(default)]
    condition: IndexMap<String, Spanned<IndexMap<String, Texts>>>,
}

impl Policy {
    pub fn parse(document: &Document, dialect: Dialect) -> Result<Self> {
        /// IAM's largest policy has room for a few hundred.
        const MOST_STATEMENTS: usize = 100_000;
        let listed = document.root.get("Statement");
        if listed.is_some_and(|all| all.items().len() > MOST_STATEMENTS) {
            return Err(
                Error::new(format!("it has over {MOST_STATEMENTS} statements"))
                    .cure("pass the policies that IAM holds")
                    .at(&document.origin),
            );
        }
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
        if written.statement.is_empty() && !dialect.is_stored() {
            return Err(Error::new("the policy has no statements")
                .cure("add one; IAM refuses an empty policy")
                .at(&document.origin));
        }
        let json = document.root.to_json();
        let originals = match &json["Statement"] {
            Value::Array(list) => list.as_slice(),
            Value::Null => &[],
            only => std::slice::from_ref(only),
        };
        let mut statements = Vec::new();
        for (index, statement) in written.statement.iter().enumerate() {
            statements.push(Statement {
                quote: originals.get(index).map(|it| it.to_string().into()),
                ..parser.statement(index, statement)?
            });
        }
        // A resource's policy may have any Sid, so first comes the error that says what kind of policy this is.
        parser.check_sids(&written.statement)?;
        Ok(Self {
            statements,
            json: json.to_string(),
            by_resource: Default::default(),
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
        let principals = self.principals(written)?;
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
            Resources::left_out()
        } else {
            let (resources, negated) = self.one_of(
                written,
                "Resource",
                &written.resource,
                &written.not_resource,
            )?;
            let patterns = resources.iter().map(|resource| self.resource(resource));
            Resources::new(patterns.collect::<Result<_>>()?, negated)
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
            principals,
            actions: Actions::new(actions, not_action),
            resources,
            conditions: conditions.collect::<Result<_>>()?,
            doubt: None,
            is_blank: false,
            is_concealed: false,
            quote: None,
        })
    }

    fn principals(&self, written: &Spanned<WrittenStatement>) -> Result<Option<Principals>> {
        let refuse = |cause: &str, cure: &str| Err(self.refuse(written, cause, cure));
        let (value, negated) = match (self.dialect, &written.principal, &written.not_principal) {
            (Dialect::Identity | Dialect::Scp | Dialect::Stored, None, None) => return Ok(None),
            (Dialect::Identity | Dialect::Scp | Dialect::Stored, ..) => {
                return refuse(
                    "a statement has a `Principal`, so this is a trust or resource policy",
                    "pass the policy that is attached to the user or role, and this one with --resource-policy ARN=FILE",
                );
            }
            (Dialect::StoredResource, None, None) => return Ok(Some(Principals::default())),
            (_, None, None) => {
                return refuse(
                    "a statement has no `Principal`",
                    "say whom it is about; AWS refuses it otherwise",
                );
            }
            (_, Some(_), Some(_)) => {
                return refuse(
                    "a statement has both `Principal` and `NotPrincipal`",
                    "keep one",
                );
            }
            (_, Some(value), None) => (value, false),
            (_, None, Some(value)) => (value, true),
        };
        let pairs = match principal_pairs(value) {
            Some(pairs) if self.dialect.is_stored() => pairs,
            Some(pairs) if !pairs.is_empty() && (value.is_object() || value == "*") => pairs,
            _ => {
                return refuse(
                    "AWS refuses this `Principal`",
                    r#"write "*", or a map such as {"AWS": "ARN"}"#,
                );
            }
        };
        let mut names = Vec::new();
        for (kind, name) in pairs {
            let named = Named::new(kind, name);
            let is_well_formed = PRINCIPAL_KINDS.contains(&kind) && is_valid(&named);
            if !(self.dialect.is_stored() || is_well_formed) {
                return refuse(
                    &format!("AWS refuses the principal `{kind}: {name}`"),
                    "under AWS, write an account, the whole ARN of a user, role or session, or *; under Service, a name such as logs.amazonaws.com",
                );
            }
            names.push(named);
        }
        if self.dialect == Dialect::Rcp {
            if negated || !matches!(*names, [Named::Anyone]) {
                return refuse(
                    "a resource control policy names a principal",
                    r#"write "Principal": "*", and narrow it with a condition"#,
                );
            }
            let is_full_access = written.condition.is_empty()
                && written
                    .action
                    .iter()
                    .flatten()
                    .any(|action| **action == "*");
            if written.effect == Effect::Allow && !is_full_access {
                return refuse(
                    "a resource control policy has an Allow",
                    "use Deny; only AWS's RCPFullAWSAccess allows",
                );
            }
        }
        Ok(Some(Principals { negated, names }))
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
        if well_formed || **action == "*" || self.dialect.is_stored() {
            return Ok(action.value.clone());
        }
        Err(self.refuse(
            action,
            format!("IAM refuses the action `{}`", **action),
            "write it as service:Action, such as ec2:RunInstances",
        ))
    }

    /// IAM fills the fields that a short ARN leaves out with `*`, but not in a resource's policy.
    fn resource(&self, resource: &Spanned<String>) -> Result<PolicyText> {
        let text = PolicyText::new(resource, self.has_variables);
        if resource.starts_with("arn:")
            && matches!(self.dialect, Dialect::Resource | Dialect::StoredResource)
        {
            Ok(text)
        } else if resource.starts_with("arn:") {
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
            || self.dialect.is_stored()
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
        let operator = if self.dialect.is_stored() {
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

/// Each kind and name in a `Principal`. A draft has them as one list of `KIND:NAME`.
fn principal_pairs(value: &Value) -> Option<Vec<(&str, &str)>> {
    fn texts(value: &Value) -> Option<Vec<&str>> {
        match value {
            Value::Array(items) => items.iter().map(Value::as_str).collect(),
            one => Some(vec![one.as_str()?]),
        }
    }
    let mut pairs = Vec::new();
    match value {
        Value::Object(kinds) => {
            for (kind, names) in kinds {
                pairs.extend(texts(names)?.into_iter().map(|name| (kind.as_str(), name)));
            }
        }
        list => {
            for text in texts(list)? {
                let pair = text
                    .split_once(':')
                    .filter(|(kind, _)| PRINCIPAL_KINDS.contains(kind));
                pairs.push(pair.unwrap_or(("AWS", text)));
            }
        }
    }
    Some(pairs)
}

fn is_valid(named: &Named) -> bool {
    const ENTITIES: [&str; 4] = ["role/", "user/", "assumed-role/", "federated-user/"];
    match named {
        Named::Anyone | Named::Canonical | Named::UniqueId(_) => true,
        Named::Account(id) => is_account_id(id),
        Named::Service(name) | Named::Federated(name) => {
            name.contains('.') && !name.contains('*') || name.contains(":saml-provider/")
        }
        Named::Entity(text) => Arn::parse(text).is_some_and(|arn| {
            (is_account_id(arn.account) || arn.account == "cloudfront")
                && !text.contains(['*', '?'])
                && ENTITIES.iter().any(|start| arn.resource.starts_with(start))
        }),
    }
}
