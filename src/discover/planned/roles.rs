//! The roles of a plan: which one an attribute means, and what each will trust and be granted.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::aws::access::Principal;
use crate::aws::import::Declared;
use crate::aws::import::terraform::{arn_of, forecast, trust_draft};
use crate::aws::trust::{ASSUME_ROLE, EC2, PODS, Trust, TrustKeys};
use crate::input::PartialText;
use crate::input::placeholder::is_final;
use crate::model::Verdict;
use crate::terraform::{Found, Plan, ResourceInstance};

pub const ROLE: &str = "aws_iam_role";

/// A type, the end of the path of an attribute that takes a role, and the service that will assume the role.
const ASSUMED_BY: [(&str, &str, &str); 6] = [
    ("aws_eks_access_entry", "principal_arn", EC2),
    ("aws_eks_cluster", "node_role_arn", EC2),
    ("aws_eks_cluster", "role_arn", "eks.amazonaws.com"),
    ("aws_eks_fargate_profile", "role_arn", FARGATE),
    ("aws_eks_node_group", "node_role_arn", EC2),
    ("aws_eks_pod_identity_association", "role_arn", PODS),
];
const FARGATE: &str = "eks-fargate-pods.amazonaws.com";

pub struct Roles<'a> {
    plan: &'a Plan,
    /// By ARN, as [`with_placeholders`] writes it.
    by_arn: HashMap<String, &'a ResourceInstance>,
    declared: OnceCell<Declared>,
    /// Another plan of the run may have the same addresses.
    has_other_plans: bool,
}

/// The role that an attribute is taken to mean.
pub struct Meant {
    pub arn: String,
    /// The address of a role that no reference leads to for certain.
    pub guess: Option<String>,
}

impl<'a> Roles<'a> {
    pub fn new(plan: &'a Plan, has_other_plans: bool) -> Self {
        let by_arn = |role| (with_placeholders(&arn_of(plan, role)), role);
        Self {
            plan,
            by_arn: plan.managed(&[ROLE]).map(by_arn).collect(),
            declared: OnceCell::new(),
            has_other_plans,
        }
    }

    pub fn with_arn(&self, arn: &str) -> Option<&'a ResourceInstance> {
        self.by_arn.get(arn).copied()
    }

    pub fn arn(&self, role: &ResourceInstance) -> String {
        with_placeholders(&arn_of(self.plan, role))
    }

    /// The role with this ARN as `--principal` would name it, if it is known.
    pub fn who(&self, arn: &str) -> Option<String> {
        let Some(role) = self.with_arn(arn) else {
            return is_final(arn).then(|| arn.to_owned());
        };
        let name = role.text("name").filter(|_| self.has_other_plans);
        Some(name.map_or_else(|| role.address.clone(), |name| format!("role/{name}")))
    }

    /// For an attribute that takes a role's ARN.
    pub fn at(&self, resource: &ResourceInstance, path: &str) -> Meant {
        let written = || Meant {
            arn: with_placeholders(&forecast(self.plan, resource, path)),
            guess: None,
        };
        if !resource.is_unknown(path) || self.plan.written_at(resource, path).is_some() {
            return written();
        }
        let later = match self.plan.follow(resource, path) {
            Found::Later(later) => later,
            _ => Default::default(),
        };
        if let Some(only) = later.only().filter(|only| only.resource.kind == ROLE) {
            let arn = self.arn(only.resource);
            return Meant { arn, guess: None };
        }
        let is_referred = |role: &ResourceInstance| {
            let mut references = later.references.iter();
            references.any(|reference| reference.resource.address == role.address)
        };
        // A module makes the role beside what takes it, and hands it over in a local or a conditional.
        let mut fitting = self.plan.managed(&[ROLE]).filter(|role| {
            role.is_beside(resource)
                && role.is_unknown("arn")
                && (resource.is_in_module() || is_referred(role))
                && self.suits(role, resource, path)
        });
        match (fitting.next(), fitting.next()) {
            (Some(role), None) => Meant {
                arn: self.arn(role),
                guess: Some(role.address.clone()),
            },
            _ => written(),
        }
    }

    /// As the plan alone leaves it.
    pub fn principal(&self, role: &ResourceInstance) -> Option<Principal> {
        let declared = self.declared.get_or_init(|| {
            let mut declared = Declared::default();
            declared.add_plan(self.plan);
            declared.settle();
            declared
        });
        let who = declared.at_address(&role.address)?;
        declared
            .principal(&who, None, &|_| None)?
            .present()
            .cloned()
    }

    pub fn trust(&self, role: &ResourceInstance) -> Option<Trust> {
        Trust::new(&trust_draft(self.plan, role)).ok()
    }

    fn suits(&self, role: &ResourceInstance, resource: &ResourceInstance, path: &str) -> bool {
        let mut ways = ASSUMED_BY.iter();
        let way = ways.find(|(kind, end, _)| *kind == resource.kind && path.ends_with(end));
        way.zip(self.trust(role))
            .is_some_and(|((.., service), trust)| {
                let judgement =
                    trust.admits_service(service, &[ASSUME_ROLE], &TrustKeys::default());
                judgement.verdict() != Verdict::Denied
            })
    }
}

/// A short name for a role in reports.
pub fn label(role: &ResourceInstance) -> &str {
    let mut names = ["name", "name_prefix"].into_iter();
    let name = names.find_map(|key| role.text(key).filter(|_| !role.is_sensitive(key)));
    name.map_or(&role.address, |name| name.trim_end_matches('-'))
}

/// The text as field rules read it. Equal holes give equal placeholders, which can stand anywhere in YAML.
pub fn with_placeholders(text: &PartialText) -> String {
    let mut written = String::new();
    for (hole, known) in text.pieces() {
        if let Some(hole) = hole {
            let mut hasher = DefaultHasher::new();
            hole.hash(&mut hasher);
            written.push_str(&format!("$(later{})", hasher.finish()));
        }
        written.push_str(known);
    }
    written
}
