//! The text that an attribute is going to have. ARNs are built from the names in them.

use super::attributes::{hole, role_named};
use super::sites::home_of;
use crate::aws::arn::Home;
use crate::aws::eks::issuer;
use crate::input::{Hole, PartialText};
use crate::terraform::{Found, Piece, Plan, Reference, ResourceInstance};

pub const OIDC_PROVIDER: &str = "aws_iam_openid_connect_provider";
pub const CLUSTER: &str = "aws_eks_cluster";
const ISSUER: &str = "identity.0.oidc.0.issuer";
/// Names may be made of other names.
const MAX_DEPTH: usize = 8;
const MAX_REFERENCES: usize = 2_000;

/// A type, its service, and the end of its ARN with `{attributes}`.
const ARN_FORMS: [(&str, &str, &str); 17] = [
    ("aws_cloudwatch_log_group", "logs", "log-group:{name}"),
    ("aws_dynamodb_table", "dynamodb", "table/{name}"),
    ("aws_ecr_repository", "ecr", "repository/{name}"),
    (CLUSTER, "eks", "cluster/{name}"),
    ("aws_eks_fargate_profile", "eks", FARGATE_PROFILE),
    ("aws_iam_group", "iam", "group{path}{name}"),
    ("aws_iam_instance_profile", "iam", INSTANCE_PROFILE),
    (OIDC_PROVIDER, "iam", "oidc-provider/{url}"),
    ("aws_iam_policy", "iam", "policy{path}{name}"),
    ("aws_iam_role", "iam", "role{path}{name}"),
    ("aws_iam_user", "iam", "user{path}{name}"),
    ("aws_kms_key", "kms", "key/{key_id}"),
    ("aws_lambda_function", "lambda", "function:{function_name}"),
    ("aws_route53_zone", "route53", "hostedzone/{zone_id}"),
    ("aws_s3_bucket", "s3", "{bucket}"),
    ("aws_sns_topic", "sns", "{name}"),
    ("aws_sqs_queue", "sqs", "{name}"),
];
const FARGATE_PROFILE: &str = "fargateprofile/{cluster_name}/{fargate_profile_name}/{id}";
const INSTANCE_PROFILE: &str = "instance-profile{path}{name}";
/// Services whose policies often name what is within a resource, as `"${x.arn}/*"` does.
const WITH_CONTENTS: [&str; 4] = ["dynamodb", "lambda", "logs", "s3"];
/// Types whose `id` is their name, and the attribute that holds it.
const NAMED_BY_ID: [(&str, &str); 7] = [
    (CLUSTER, "name"),
    ("aws_dynamodb_table", "name"),
    ("aws_iam_group", "name"),
    ("aws_iam_instance_profile", "name"),
    ("aws_iam_role", "name"),
    ("aws_iam_user", "name"),
    ("aws_s3_bucket", "bucket"),
];

/// A role as `--principal` would name it, or else as much of its ARN as can be told.
pub fn role_or_arn(plan: &Plan, resource: &ResourceInstance, path: &str) -> PartialText {
    let named = role_named(plan, resource, path);
    match named.known() {
        Ok(_) => named,
        Err(_) => forecast(plan, resource, path),
    }
}

/// The text at a path, with holes for what only applying the plan will tell. Without a saved plan, that is all or none.
pub fn forecast(plan: &Plan, resource: &ResourceInstance, path: &str) -> PartialText {
    let text = Forecast::new(plan, resource).text(resource, path, 0);
    text.unwrap_or_else(|| hole(resource, path).into())
}

/// The same for an entry of a map, whose key may hold dots. `None` where none is seen.
pub fn forecast_entry(
    plan: &Plan,
    resource: &ResourceInstance,
    map: &str,
    key: &str,
) -> Option<PartialText> {
    let pieces = plan.entry_at(resource, map, key)?;
    Some(Forecast::new(plan, resource).joined(resource, map, &pieces, 0))
}

/// What a reference of one resource will give.
pub fn forecast_reference(plan: &Plan, of: &ResourceInstance, to: &Reference<'_>) -> PartialText {
    Forecast::new(plan, of).attribute(to.resource, &to.path(), 1)
}

/// The ARN that a resource has, or is going to have.
pub fn arn_of(plan: &Plan, resource: &ResourceInstance) -> PartialText {
    Forecast::new(plan, resource).attribute(resource, "arn", 1)
}

/// A cluster's issuer as IAM spells it. That of a new cluster is a stand-in, the same wherever the plan refers to it.
pub fn issuer_of(plan: &Plan, cluster: &ResourceInstance) -> Option<String> {
    let url = Forecast::new(plan, cluster).attribute(cluster, ISSUER, 1);
    url.known().ok().map(issuer)
}

/// Without a saved plan: what `count` unknown items stand for, if their list refers to just as many ARNs.
pub fn referred_arns(
    plan: &Plan,
    resource: &ResourceInstance,
    item: &str,
    count: usize,
) -> Option<Vec<PartialText>> {
    let Found::Later(later) = plan.follow(resource, item) else {
        return None;
    };
    if later.is_opaque || later.references.len() != count {
        return None;
    }
    let mut forecast = Forecast::new(plan, resource);
    let arn = |reference: &Reference<'_>| {
        let (service, _) = arn_form(reference.resource).filter(|_| reference.attribute == "arn")?;
        let arn = forecast.attribute(reference.resource, "arn", 1);
        // The plan does not show text around a reference.
        Some(if WITH_CONTENTS.contains(&service) {
            arn.then(hole(resource, item))
        } else {
            arn
        })
    };
    later.references.iter().map(arn).collect()
}

struct Forecast<'a> {
    plan: &'a Plan,
    /// That of the resource which is asked about.
    provider: Option<&'a str>,
    references: usize,
}

impl<'a> Forecast<'a> {
    fn new(plan: &'a Plan, asked: &ResourceInstance) -> Self {
        Self {
            plan,
            provider: plan.provider_of(asked),
            references: 0,
        }
    }

    /// What is written at a path, if anything is.
    fn text(&mut self, owner: &ResourceInstance, path: &str, depth: usize) -> Option<PartialText> {
        // The plan's marks tell a report to hide the owner's own value, but not the values that it ends up in.
        if depth > 0 && owner.is_sensitive(path) {
            return None;
        }
        let pieces = self.plan.text_at(owner, path)?;
        Some(self.joined(owner, path, &pieces, depth))
    }

    fn joined(
        &mut self,
        owner: &ResourceInstance,
        path: &str,
        pieces: &[Piece<'_>],
        depth: usize,
    ) -> PartialText {
        let mut text = PartialText::default();
        for piece in pieces {
            let mut referred =
                |to: &Reference<'_>| self.attribute(to.resource, &to.path(), depth + 1);
            let told = match piece {
                Piece::Known(known) => Some(known.as_str().into()),
                Piece::Reference(reference) => Some(referred(reference)),
                // An ARN's account may be open, and be among what is cut off.
                Piece::Shortened(reference, cut) => Some(referred(reference))
                    .filter(|whole| whole.first_foreign_hole().is_none())
                    .and_then(|whole| cut.apply(&whole.widened()))
                    .filter(|rest| !rest.contains('*'))
                    .map(PartialText::from),
                Piece::Opaque => None,
            };
            text.push(told.unwrap_or_else(|| hole(owner, path).into()));
        }
        text
    }

    /// What a reference to it will give.
    fn attribute(&mut self, resource: &ResourceInstance, path: &str, depth: usize) -> PartialText {
        self.references += 1;
        let kind = resource.kind.as_str();
        let name = NAMED_BY_ID.iter().find(|(own, _)| *own == kind);
        let told = match (kind, path, name) {
            _ if depth > MAX_DEPTH || self.references > MAX_REFERENCES => None,
            (OIDC_PROVIDER, "url", _) => self.provider_issuer(resource, depth),
            _ if !resource.is_unknown(path) => self.text(resource, path, depth),
            (CLUSTER, ISSUER, _) => self.stand_in_issuer(resource, depth),
            (_, "arn", _) | (OIDC_PROVIDER, "id", _) => self.arn(resource, depth),
            (_, "id", Some((_, name))) => Some(self.attribute(resource, name, depth + 1)),
            (_, "name" | "bucket" | "cluster_name" | "url", _) => self.name(resource, path, depth),
            _ => None,
        };
        told.unwrap_or_else(|| hole(resource, path).into())
    }

    /// No issuer has brackets, so it equals nothing that is written out.
    fn stand_in_issuer(&mut self, cluster: &ResourceInstance, depth: usize) -> Option<PartialText> {
        let name = self.attribute(cluster, "name", depth + 1);
        let (region, name) = (self.plan.region_of(cluster)?, name.known().ok()?);
        Some(format!("https://oidc.eks.{region}.amazonaws.com/id/({name})").into())
    }

    /// IAM gives it back without its scheme.
    fn provider_issuer(
        &mut self,
        provider: &ResourceInstance,
        depth: usize,
    ) -> Option<PartialText> {
        let url = self.text(provider, "url", depth).or_else(|| {
            let Found::Later(later) = self.plan.follow(provider, "url") else {
                return None;
            };
            let only = later.only().filter(|only| only.path() == ISSUER)?;
            Some(self.attribute(only.resource, ISSUER, depth + 1))
        })?;
        Some(issuer(url.known().ok()?).into())
    }

    /// A generated name starts with its prefix.
    fn name(
        &mut self,
        resource: &ResourceInstance,
        attribute: &str,
        depth: usize,
    ) -> Option<PartialText> {
        self.text(resource, attribute, depth).or_else(|| {
            let prefix = self.text(resource, &format!("{attribute}_prefix"), depth)?;
            Some(prefix.then(hole(resource, attribute)))
        })
    }

    fn arn(&mut self, resource: &ResourceInstance, depth: usize) -> Option<PartialText> {
        let (service, form) = arn_form(resource)?;
        let mut arn = self.arn_start(resource, service);
        for (place, stretch) in form.split(['{', '}']).enumerate() {
            if place % 2 == 0 {
                arn.push(stretch);
            } else {
                arn.push(self.attribute(resource, stretch, depth + 1));
            }
        }
        Some(arn)
    }

    /// Up to the last colon before the resource's own part.
    fn arn_start(&self, resource: &ResourceInstance, service: &str) -> PartialText {
        let provider = self.plan.provider_of(resource);
        // What another provider makes may be anywhere.
        let not_known = |variable, why: &str| -> PartialText {
            if provider == self.provider {
                Hole::own_place(variable, why).into()
            } else {
                hole(resource, "arn").into()
            }
        };
        let (partition, account): (PartialText, PartialText) = match self.home(provider) {
            Some(home) => (home.partition.into(), home.account.into()),
            None => {
                let why = "the account is not known";
                (
                    Hole::own_place("partition", why).into(),
                    not_known("account", why),
                )
            }
        };
        let region = (self.plan.region_of(resource)).map_or_else(
            || not_known("region", "the region is not known"),
            PartialText::from,
        );
        let start = PartialText::from("arn:").then(partition);
        let start = start.then(format!(":{service}:"));
        match service {
            "s3" | "route53" => start.then("::"),
            "iam" => start.then(":").then(account).then(":"),
            _ => start.then(region).then(":").then(account).then(":"),
        }
    }

    fn home(&self, provider: Option<&str>) -> Option<Home> {
        let mut callers = self.plan.of_kinds(&["aws_caller_identity"]);
        let of_caller = callers.find_map(|caller| {
            home_of(caller.value("arn")).filter(|_| self.plan.provider_of(caller) == provider)
        });
        of_caller.or_else(|| home_of(&self.plan.assumed_role(provider?)?.into()))
    }
}

/// A data source may find something that is another account's.
fn arn_form(resource: &ResourceInstance) -> Option<(&'static str, &'static str)> {
    let mut forms = ARN_FORMS.into_iter();
    let (_, service, form) =
        forms.find(|(kind, ..)| *kind == resource.kind && !resource.is_data)?;
    Some((service, form))
}
