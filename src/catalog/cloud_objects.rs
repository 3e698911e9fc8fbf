//! Which objects and files concern a cloud, whether or not a workload maps them: `data/cloud-objects.yaml`.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer};

use super::field_test::FieldTest;
use crate::input::{Fields, KeyMatch, Node, Source};
use crate::model::{Glob, Origin, Result};

const FILE: &str = "data/cloud-objects.yaml";
/// What the API groups of ACK end in.
const ACK: &str = "services.k8s.aws";

/// The table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CloudObjects {
    objects: Vec<ObjectPattern>,
    inert: Vec<String>,
    annotations: Vec<String>,
    /// The charts that make such objects.
    pub charts: Vec<String>,
    pub accounts: Vec<AccountFields>,
    /// By `GROUP/Kind`, the fields that name an IAM role that the object makes.
    pub roles: HashMap<String, Vec<String>>,
    groups: Vec<String>,
    signs: Vec<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectPattern {
    /// In lower case.
    #[serde(deserialize_with = "globs")]
    kinds: Vec<Glob>,
    #[serde(default)]
    if_field: Vec<String>,
}

/// Where a kind gives service accounts their roles. Paths start at the items of `each`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AccountFields {
    pub kind: String,
    pub each: String,
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub role: String,
    /// The name of the object that makes the role.
    pub role_object: Option<String>,
    pub target_role: Option<String>,
    #[serde(default)]
    pub is_association: bool,
}

fn globs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Glob>, D::Error> {
    let written = Vec::<String>::deserialize(deserializer)?;
    let glob = |text: &String| Glob::new(&text.to_lowercase());
    Ok(written.iter().map(glob).collect())
}

impl CloudObjects {
    pub fn load() -> Result<Self> {
        Source::new(FILE, include_str!("../../data/cloud-objects.yaml")).parse()
    }

    /// Whether an object of this `GROUP/Kind` makes cloud resources. So may one whose group is a slip for ACK's.
    pub fn includes(&self, kind: &str, object: &Node) -> bool {
        if self.inert.iter().any(|inert| inert == kind) {
            return false;
        }
        let origin = Origin::file(FILE);
        let lower = kind.to_lowercase();
        let fits = |pattern: &ObjectPattern| {
            let holds = |test: &String| {
                FieldTest::new(test).holds(Fields::new(object, &origin, KeyMatch::Exact))
            };
            pattern.kinds.iter().any(|glob| glob.matches(&lower))
                && (pattern.if_field.is_empty() || pattern.if_field.iter().any(holds))
        };
        let after_service = lower
            .split_once('/')
            .and_then(|(group, _)| group.split_once('.'));
        self.objects.iter().any(fits)
            || after_service.is_some_and(|(_, rest)| {
                rest.len() < 2 * ACK.len() && strsim::damerau_levenshtein(rest, ACK) <= 2
            })
    }

    /// Whether a map of annotations names a cloud identity.
    pub fn has_identity(&self, annotations: &Node, except: &[&str]) -> bool {
        let names = self.annotations.iter();
        names
            .filter(|name| !except.contains(&name.as_str()))
            .any(|name| {
                annotations
                    .get(name)
                    .and_then(Node::text)
                    .is_some_and(|value| !value.is_empty())
            })
    }

    /// Whether text that cannot be parsed looks as if it would have been checked.
    pub fn has_sign(&self, text: &str) -> bool {
        let lines = || {
            text.lines()
                .filter(|line| !line.trim_start().starts_with(['#', '/']))
        };
        let holds = |sign: &String| text.contains(sign) && lines().any(|line| line.contains(sign));
        // A ClusterRole names groups too.
        let mut versions = lines().filter(|line| line.contains("apiVersion"));
        versions.any(|line| self.groups.iter().any(|group| line.contains(group)))
            || self.annotations.iter().any(holds)
            || self.signs.iter().any(|all| all.iter().all(holds))
    }
}
