//! The roles, policies and Pod Identity associations that ACK's manifests declare.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::declared::{Declared, DeclaredAssociation, DeclaredEntity};
use super::declared_policies::DeclaredPolicy;
use super::links::{IdentityKind, Link, Linked, Site};
use super::removals::Removal;
use crate::aws::policy::Draft;
use crate::input::placeholder::{OWN_PLACE, Piece, pieces};
use crate::input::{Document, Hole, Node, PartialJson, PartialText};
use crate::model::Fact;

const IAM: &str = "iam.services.k8s.aws/";
const EKS: &str = "eks.services.k8s.aws/";

/// The kinds of ACK that say what is granted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AckGrant {
    Role,
    Policy,
    Association,
}

impl AckGrant {
    pub fn of(document: &Document) -> Option<Self> {
        let version = document.root.text_at("apiVersion")?;
        match document.root.text_at("kind")? {
            "Role" if version.starts_with(IAM) => Some(Self::Role),
            "Policy" if version.starts_with(IAM) => Some(Self::Policy),
            "PodIdentityAssociation" if version.starts_with(EKS) => Some(Self::Association),
            _ => None,
        }
    }
}

/// The ARN of each object, by its kind and name, for the references of others.
struct Arns<'a>(HashMap<(&'a str, &'a str), PartialText>);

impl Declared {
    pub fn add_manifests(&mut self, manifests: &[Document]) {
        let by_object = manifests.iter().filter_map(|Document { root, .. }| {
            let kind = root.text_at("kind")?;
            Some((
                (kind, root.text_at("metadata.name")?),
                self.arn_of(kind, root),
            ))
        });
        let arns = Arns(by_object.collect());
        let (manifests, in_dispute) = distinct(manifests);
        for document in manifests {
            let root = &document.root;
            let Some((kind, spec)) = AckGrant::of(document).zip(root.get("spec")) else {
                continue;
            };
            let name = root.text_at("metadata.name").unwrap_or_default();
            let own = spec.text_at("name").unwrap_or_default();
            let doubt = in_dispute
                .contains(&(kind, own))
                .then(|| Hole::unresolved(&format!("the files define {own} in several ways")));
            match kind {
                AckGrant::Role => self.add_role(format!("Role.{name}"), spec, &arns, doubt),
                AckGrant::Policy => self.policies.add(DeclaredPolicy {
                    address: format!("Policy.{name}"),
                    arn: self.arn_of("Policy", root),
                    draft: doubt.map_or_else(|| draft(spec.get("policyDocument")), undecided),
                    home: None,
                }),
                AckGrant::Association => self.add_association(spec, &arns),
            }
        }
    }

    /// The controller takes every policy off the role that its manifest does not list.
    fn add_role(&mut self, address: String, spec: &Node, arns: &Arns<'_>, doubt: Option<Hole>) {
        let (kind, name) = (IdentityKind::Role, text(spec.get("name")));
        if let Ok(known) = name.known() {
            for removal in [Removal::AllManaged, Removal::InlineExcept(Vec::new())] {
                self.removals.add(kind, known, None, removal);
            }
        }
        let written = spec.all_at("policies").into_iter().map(Some).map(text);
        let referred = spec.all_at("policyRefs").into_iter();
        let managed = written.chain(referred.map(|reference| arns.referred("Policy", reference)));
        let inline = spec
            .get("inlinePolicies")
            .into_iter()
            .flat_map(Node::entries);
        let inline = inline.map(|(own, document)| {
            Linked::InlinePolicy(
                format!("{own} (inline in {address})"),
                draft(Some(document)),
            )
        });
        for to in managed.map(Linked::ManagedPolicy).chain(inline) {
            self.links.add(Link {
                kind,
                name: Some(name.clone()),
                to,
                doubt: doubt.as_ref().map(Hole::why),
                site: Site::default(),
            });
        }
        let tag = |tag: &Node| {
            (
                text(tag.get("key")).widened(),
                text(tag.get("value")).widened(),
            )
        };
        let tags: BTreeMap<_, _> = spec.all_at("tags").into_iter().map(tag).collect();
        let trust = spec.get("assumeRolePolicyDocument");
        self.add_entity(DeclaredEntity {
            kind,
            address,
            name,
            path: path_of(spec),
            boundary: arns.given(
                spec,
                "permissionsBoundary",
                ("Policy", "permissionsBoundaryRef"),
            ),
            tags: Fact::Present(tags),
            trust: trust.map_or(Fact::NOT_COVERED, |_| {
                Fact::Present(doubt.map_or_else(|| draft(trust), undecided))
            }),
            site: Site::default(),
            is_of_template: false,
        });
    }

    fn add_association(&mut self, spec: &Node, arns: &Arns<'_>) {
        self.unsettled_associations.push(DeclaredAssociation {
            cluster: None,
            namespace: text(spec.get("namespace")),
            service_account: text(spec.get("serviceAccount")),
            role: arns
                .given(spec, "roleARN", ("Role", "roleRef"))
                .unwrap_or_default(),
            target_role: arns.given(spec, "targetRoleARN", ("Role", "targetRoleRef")),
            policy: spec.text_at("policy").map(str::to_owned),
            disables_session_tags: spec.text_at("disableSessionTags") == Some("true"),
        });
    }

    fn arn_of(&self, kind: &str, object: &Node) -> PartialText {
        let spec = object.get("spec").unwrap_or(object);
        let own = |variable| {
            PartialText::from(Hole::own_place(
                variable,
                &format!("the {variable} is not known"),
            ))
        };
        let (partition, account) = match &self.home {
            Some(home) => (home.partition.as_str().into(), home.account.as_str().into()),
            None => (own("partition"), own("account")),
        };
        PartialText::from("arn:")
            .then(partition)
            .then(":iam::")
            .then(account)
            .then(format!(":{}", kind.to_lowercase()))
            .then(path_of(spec))
            .then(text(spec.get("name")))
    }
}

impl Arns<'_> {
    /// From the field that holds an ARN, or its twin that refers to an object.
    fn given(&self, spec: &Node, field: &str, (kind, twin): (&str, &str)) -> Option<PartialText> {
        let written = spec.text_at(field).map(|_| text(spec.get(field)));
        written.or_else(|| Some(self.referred(kind, spec.get(twin)?)))
    }

    fn referred(&self, kind: &str, reference: &Node) -> PartialText {
        let name = reference.text_at("from.name").unwrap_or_default();
        let missing = || Hole::unresolved(&format!("the {kind} {name} is not among the files"));
        self.0
            .get(&(kind, name))
            .cloned()
            .unwrap_or_else(|| missing().into())
    }
}

/// Overlays repeat a role or policy. Where they disagree, nothing says which is this account's.
fn distinct(manifests: &[Document]) -> (Vec<&Document>, HashSet<(AckGrant, &str)>) {
    let (mut distinct, mut in_dispute, mut specs) = (Vec::new(), HashSet::new(), HashMap::new());
    for document in manifests {
        let named = AckGrant::of(document).zip(document.root.text_at("spec.name"));
        let spec = document.root.get("spec").map(Node::to_json);
        match named.map(|named| (named, specs.insert(named, spec.clone()))) {
            Some((_, Some(earlier))) if earlier == spec => continue,
            Some((named, Some(_))) => drop(in_dispute.insert(named)),
            Some((_, None)) | None => {}
        }
        distinct.push(document);
    }
    (distinct, in_dispute)
}

fn undecided(why: Hole) -> Draft {
    Draft::new(PartialJson::from(PartialText::from(why)))
}

fn path_of(spec: &Node) -> PartialText {
    spec.text_at("path")
        .map_or("/".into(), |_| text(spec.get("path")))
}

fn draft(document: Option<&Node>) -> Draft {
    Draft::new(PartialJson::from(text(document)))
}

/// With a hole for each placeholder. IAM's own variables, such as `${aws:username}`, stay.
fn text(node: Option<&Node>) -> PartialText {
    let mut text = PartialText::default();
    for piece in pieces(node.and_then(Node::text).unwrap_or_default()) {
        match piece {
            Piece::Letter(letter) => text.push(&*letter.encode_utf8(&mut [0; 4])),
            Piece::Placeholder(name) if is_iams(name) => text.push(name),
            Piece::Placeholder(name) => {
                let why = format!("{name} is a placeholder");
                let lower = name.to_lowercase();
                text.push(match OWN_PLACE.iter().find(|(it, _)| lower.contains(it)) {
                    Some((variable, _)) => Hole::own_place(variable, &why),
                    None => Hole::unresolved(&why),
                });
            }
        }
    }
    text
}

fn is_iams(placeholder: &str) -> bool {
    let name = placeholder.strip_prefix("${").unwrap_or_default();
    name.starts_with(['*', '?', '$'])
        || name
            .split_once(':')
            .is_some_and(|(_, key)| key.starts_with(|c: char| c.is_ascii_alphabetic()))
}
