//! Policy files: a bare document, or one as the AWS CLI wraps it.

use crate::aws::access::{Attached, ScpLevel, decoded};
use crate::aws::arn::{EntityKind, PrincipalName};
use crate::aws::policy::{Dialect, Effect, Policy, Statement};
use crate::input::{Document, Source};
use crate::model::{Error, Result};

/// Where `get-policy-version`, `get-role-policy` `organizations describe-policy` and the calls for resources' policies put the document.
const WRAPPERS: [&str; 9] = [
    "PolicyVersion.Document",
    "PolicyDocument",
    "Document",
    "Policy.Content",
    "Policy",
    "policyText",
    "ResourcePolicy",
    "Attributes.Policy",
    "Role.AssumeRolePolicyDocument",
];

/// The policy in a file, taken out of any wrapper.
pub fn policy_file(document: &Document, dialect: Dialect) -> Result<Policy> {
    let Some(inner) = WRAPPERS.into_iter().find_map(|path| document.root.at(path)) else {
        return Policy::parse(document, dialect);
    };
    let Some(text) = inner.text() else {
        return Policy::parse(&document.part(inner), dialect);
    };
    // Lines within the string mean nothing to the user, so errors point at the string.
    let at_string = |error: Error| Error {
        origin: Some(document.origin_of(inner)),
        ..error
    };
    let documents = Source::new(&document.origin.file, decoded(text))
        .documents()
        .map_err(at_string)?;
    let empty = || Error::new("the policy document is empty").cure("save the policy again");
    documents
        .first()
        .ok_or_else(empty)
        .and_then(|document| Policy::parse(document, dialect))
        .map_err(at_string)
}

/// A policy file under its own name.
pub fn attach_policy_file(document: &Document, dialect: Dialect) -> Result<Attached> {
    Ok(Attached::new(
        &*document.origin.file,
        policy_file(document, dialect)?,
    ))
}

/// The level that `--scp` files form, and whether FullAWSAccess had to be assumed.
pub fn scp_level(documents: &[Document]) -> Result<(ScpLevel, bool)> {
    let mut policies = documents
        .iter()
        .map(|document| attach_policy_file(document, Dialect::Scp))
        .collect::<Result<Vec<_>>>()?;
    let mut statements = policies
        .iter()
        .flat_map(|policy| &policy.document)
        .flat_map(|policy| &policy.statements);
    let only_denies = statements.all(|statement| statement.effect == Effect::Deny);
    if only_denies {
        policies.push(Attached::allow_all("FullAWSAccess"));
    }
    Ok((
        ScpLevel {
            target: "the --scp files".to_owned(),
            policies,
        },
        only_denies,
    ))
}

/// The role or user that `get-role-policy` or `get-user-policy` printed it for, and its name there.
pub fn policy_owner(document: &Document) -> Option<(PrincipalName, &str)> {
    let kinds = [
        ("RoleName", EntityKind::Role),
        ("UserName", EntityKind::User),
    ];
    let owner = kinds.into_iter().find_map(|(key, kind)| {
        Some(PrincipalName {
            kind: Some(kind),
            ..PrincipalName::bare(document.root.text_at(key)?)
        })
    })?;
    Some((
        owner,
        document.root.text_at("PolicyName").unwrap_or_default(),
    ))
}

/// Whether an SCP limits nothing, as FullAWSAccess does.
pub fn allows_everything(document: &Document) -> Result<bool> {
    let is_total = |statement: &Statement| {
        statement.effect == Effect::Allow
            && statement.conditions.is_empty()
            && !statement.actions.negated
            && statement.actions.written == ["*"]
    };
    Ok(policy_file(document, Dialect::Scp)?
        .statements
        .iter()
        .all(is_total))
}
