//! A resource's attributes as text, with holes for what only applying the plan will tell.

use crate::aws::import::links::IdentityKind;
use crate::input::{Hole, PartialText};
use crate::terraform::{Found, Plan, ResourceInstance};

/// What the provider calls each kind of identity.
pub const NOUNS: [(IdentityKind, &str); 3] = [
    (IdentityKind::Role, "role"),
    (IdentityKind::User, "user"),
    (IdentityKind::Group, "group"),
];

/// The hole that stands for this attribute of this resource alone.
pub fn hole(resource: &ResourceInstance, path: &str) -> Hole {
    Hole::unresolved(&resource.unresolved(path))
}

/// An attribute that is a resource's own, such as its name.
pub fn own(resource: &ResourceInstance, attribute: &str) -> PartialText {
    match resource.text(attribute) {
        Some(text) => text.into(),
        None => hole(resource, attribute).into(),
    }
}

/// A role as `--principal` would name it.
pub fn role_named(plan: &Plan, resource: &ResourceInstance, attribute: &str) -> PartialText {
    if let Found::Later(later) = plan.follow(resource, attribute)
        && let Some(only) = later.only()
        && matches!(only.resource.kind.as_str(), "aws_iam_role" | "aws_iam_user")
    {
        return only.resource.address.as_str().into();
    }
    own(resource, attribute)
}

/// The ARN that something new in IAM is going to have, such as `policy/NAME`.
pub fn arn_in_own_account(resource: &str) -> PartialText {
    let anywhere = Hole::own_place("account", "the account is not known");
    PartialText::from("arn:")
        .then(anywhere.clone())
        .then(":iam::")
        .then(anywhere)
        .then(":")
        .then(resource)
}
