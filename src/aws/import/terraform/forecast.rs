//! The text that an attribute is going to have, from a saved plan's source: ARNs are built from the names in them.

use super::attributes::{hole, role_named};
use super::sites::home_of;
use crate::aws::arn::Home;
use crate::aws::eks::issuer;
use crate::input::{Hole, PartialText};
use crate::terraform::{Piece, Plan, Reference, Removal, ResourceInstance};

const OIDC_PROVIDER: &str = "aws_iam_openid_connect_provider";
const CLUSTER: &str = "aws_eks_cluster";
const ISSUER: &str = "identity.0.oidc.0.issuer";
/// To try a [`Removal`] on, where the issuer is not known.
const SOME_ISSUER: &str = "oidc.eks.us-east-1.amazonaws.com/id/0123456789ABCDEF0123456789ABCDEF";
/// Names may be made of other names.
const MAX_DEPTH: usize = 4;
const MAX_REFERENCES: usize = 2_000;

/// A type, its service, what stands before its name in its ARN, and the attribute that holds the name.
type ArnForm = (&'static str, &'static str, &'static str, &'static str);

const ARN_FORMS: [ArnForm; 15] = [
    ("aws_cloudwatch_log_group", "logs", "log-group:", "name"),
    ("aws_dynamodb_table", "dynamodb", "table/", "name"),
    ("aws_ecr_repository", "ecr", "repository/", "name"),
    (CLUSTER, "eks", "cluster/", "name"),
    ("aws_iam_group", "iam", "group", "name"),
    (
        "aws_iam_instance_profile",
        "iam",
        "instance-profile",
        "name",
    ),
    ("aws_iam_policy", "iam", "policy", "name"),
    ("aws_iam_role", "iam", "role", "name"),
    ("aws_iam_user", "iam", "user", "name"),
    ("aws_kms_key", "kms", "key/", "key_id"),
    (
        "aws_lambda_function",
        "lambda",
        "function:",
        "function_name",
    ),
    ("aws_route53_zone", "route53", "hostedzone/", "zone_id"),
    ("aws_s3_bucket", "s3", "", "bucket"),
    ("aws_sns_topic", "sns", "", "name"),
    ("aws_sqs_queue", "sqs", "", "name"),
];
/// Types whose `id` is their name.
const NAMED_BY_ID: [&str; 7] = [
    CLUSTER,
    "aws_dynamodb_table",
    "aws_iam_group",
    "aws_iam_instance_profile",
    "aws_iam_role",
    "aws_iam_user",
    "aws_s3_bucket",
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
    let mut forecast = Forecast {
        plan,
        provider: plan.provider_of(resource),
        references: 0,
    };
    let text = forecast.text(resource, path, 0);
    text.unwrap_or_else(|| hole(resource, path).into())
}

struct Forecast<'a> {
    plan: &'a Plan,
    /// That of the resource which is asked about.
    provider: Option<&'a str>,
    references: usize,
}

impl Forecast<'_> {
    fn text(&mut self, owner: &ResourceInstance, path: &str, depth: usize) -> Option<PartialText> {
        // The plan's marks tell a report to hide the owner's own value, but not the values that it ends up in.
        if depth > 0 && owner.is_sensitive(path) {
            return None;
        }
        let mut text = PartialText::default();
        for piece in self.plan.text_at(owner, path)? {
            let told = match &piece {
                Piece::Known(known) => Some(known.as_str().into()),
                Piece::Reference(reference) => Some(self.referred(reference, depth + 1)),
                Piece::Shortened(reference, cut) => self.shortened(reference, cut, depth + 1),
                Piece::Opaque => None,
            };
            text.push(told.unwrap_or_else(|| hole(owner, path).into()));
        }
        Some(text)
    }

    fn referred(&mut self, reference: &Reference<'_>, depth: usize) -> PartialText {
        let (resource, path) = (reference.resource, reference.path());
        self.references += 1;
        let told = match (resource.kind.as_str(), path.as_str()) {
            _ if depth > MAX_DEPTH || self.references > MAX_REFERENCES => None,
            (CLUSTER, ISSUER) => Some(PartialText::from("https://").then(hole(resource, ISSUER))),
            // IAM gives it back without its scheme.
            (OIDC_PROVIDER, "url") => Some(self.issuer(resource, depth)),
            (OIDC_PROVIDER, "arn" | "id") => {
                let start = self.arn_start(resource, "iam").then("oidc-provider/");
                Some(start.then(self.issuer(resource, depth)))
            }
            (_, "arn") => self.arn(resource, depth),
            (kind, "id") if NAMED_BY_ID.contains(&kind) => self.name(resource, depth),
            _ => None,
        };
        told.unwrap_or_else(|| hole(resource, &path).into())
    }

    /// Modules cut an issuer out of its URL or its provider's ARN. Only that is followed where some text is not known.
    fn shortened(
        &mut self,
        reference: &Reference<'_>,
        cut: &Removal,
        depth: usize,
    ) -> Option<PartialText> {
        let whole = self.referred(reference, depth);
        if let Ok(known) = whole.known() {
            return cut.apply(known).map(PartialText::from);
        }
        let (start, issuer) = match (reference.resource.kind.as_str(), &*reference.path()) {
            (CLUSTER, ISSUER) => ("https://", whole.after("https://")?),
            (OIDC_PROVIDER, "url") => ("", whole),
            (OIDC_PROVIDER, "arn" | "id") => (
                "arn:aws:iam::123456789012:oidc-provider/",
                whole.after(":oidc-provider/")?,
            ),
            _ => return None,
        };
        let sample = issuer.known().unwrap_or(SOME_ISSUER);
        (cut.apply(&format!("{start}{sample}"))? == sample).then_some(issuer)
    }

    /// A provider's issuer, without its scheme.
    fn issuer(&mut self, provider: &ResourceInstance, depth: usize) -> PartialText {
        let told = self.text(provider, "url", depth);
        let bare = told.and_then(|url| match url.known() {
            Ok(known) => Some(issuer(known).into()),
            Err(_) => url.after("https://"),
        });
        bare.unwrap_or_else(|| hole(provider, "url").into())
    }

    fn arn(&mut self, resource: &ResourceInstance, depth: usize) -> Option<PartialText> {
        let (_, service, before, _) = arn_form(resource)?;
        let mut arn = self.arn_start(resource, service).then(before);
        if service == "iam" {
            arn.push(self.text(resource, "path", depth)?);
        }
        Some(arn.then(self.name(resource, depth)?))
    }

    /// A generated name starts with its prefix.
    fn name(&mut self, resource: &ResourceInstance, depth: usize) -> Option<PartialText> {
        let (.., attribute) = arn_form(resource)?;
        self.text(resource, attribute, depth).or_else(|| {
            let prefix = self.text(resource, &format!("{attribute}_prefix"), depth);
            Some(prefix.unwrap_or_default().then(hole(resource, attribute)))
        })
    }

    /// Up to the last colon before the resource's own part.
    fn arn_start(&self, resource: &ResourceInstance, service: &str) -> PartialText {
        let provider = self.plan.provider_of(resource);
        // What another provider makes may be anywhere.
        let not_known = |why: &str| -> PartialText {
            if provider == self.provider {
                Hole::own_place(why).into()
            } else {
                hole(resource, "arn").into()
            }
        };
        let (partition, account): (PartialText, PartialText) = match self.home(provider) {
            Some(home) => (home.partition.into(), home.account.into()),
            None => {
                let why = "the account is not known";
                (Hole::own_place(why).into(), not_known(why))
            }
        };
        let region = (resource.text("region"))
            .or_else(|| self.plan.provider_setting(provider?, "region"))
            .map_or_else(|| not_known("the region is not known"), PartialText::from);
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
fn arn_form(resource: &ResourceInstance) -> Option<ArnForm> {
    let mut forms = ARN_FORMS.into_iter();
    forms.find(|(kind, ..)| *kind == resource.kind && !resource.is_data)
}
