//! The policies and grants that plans and templates give to keys, buckets, queues, topics, repositories and secrets.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::aws::access::Attached;
use crate::aws::holder::{Holder, HolderKind};
use crate::aws::policy::Draft;
use crate::aws::resources::{Guard, Guards};
use crate::input::{PartialJson, PartialText};
use crate::model::{Fact, Unread};

/// What KMS gives a key that is made without a policy. The wildcards stand for the key's own account.
const DEFAULT_KEY_POLICY: &str = r#"{"Statement": {"Effect": "Allow", "Principal": {"AWS": "????????????"}, "Action": "kms:*", "Resource": "*"}}"#;

#[derive(Default)]
pub struct DeclaredGuards {
    /// By address, for the resources that are declared, and by ARN for those that are only given a policy or a grant.
    resources: BTreeMap<String, DeclaredGuard>,
    /// Something gives a resource of these kinds a policy or a grant, and it cannot be told which.
    in_doubt: BTreeSet<HolderKind>,
}

struct DeclaredGuard {
    holder: Holder,
    guard: Guard,
    /// Nothing gives it a policy, so far.
    is_bare: bool,
}

impl DeclaredGuards {
    /// A resource that is declared. With no `policy`, it has its kind's default if `has_default`, and is otherwise unread.
    pub(super) fn add(
        &mut self,
        address: &str,
        arn: &str,
        policy: Option<Attached>,
        has_default: bool,
    ) {
        let Some(holder) = Holder::of(arn) else {
            return;
        };
        let is_bare = policy.is_none();
        let policy = match (policy, holder.kind) {
            (Some(policy), _) => Fact::Present(policy),
            (None, HolderKind::Key) if has_default => {
                let json = DEFAULT_KEY_POLICY.replace(
                    "????????????",
                    holder.account.as_deref().unwrap_or("????????????"),
                );
                Fact::Present(Attached::stored_on_resource(
                    format!("the default policy of {address}"),
                    &json,
                ))
            }
            (None, _) if has_default => Fact::Absent,
            (None, _) => Fact::NOT_COVERED,
        };
        let guard = Guard::new(policy);
        self.resources.insert(
            address.to_owned(),
            DeclaredGuard {
                holder,
                guard,
                is_bare,
            },
        );
    }

    /// `target` is an address or an ARN, where the resource can be told.
    pub(super) fn set_policy(&mut self, kind: HolderKind, target: Option<&str>, policy: Attached) {
        if let Some(declared) = self.target(kind, target) {
            (declared.guard.policy, declared.is_bare) = (Fact::Present(policy), false);
        }
    }

    pub(super) fn add_grant(&mut self, target: Option<&str>, grant: Attached) {
        if let Some(declared) = self.target(HolderKind::Key, target) {
            declared.guard.grants.push(grant);
        }
    }

    fn target(&mut self, kind: HolderKind, target: Option<&str>) -> Option<&mut DeclaredGuard> {
        let of_url = target.and_then(queue_arn);
        let target = of_url.as_deref().or(target);
        if let Some(arn) = target.filter(|it| !self.resources.contains_key(*it))
            && Holder::of(arn).is_some_and(|it| it.is_named())
        {
            self.add(arn, arn, None, false);
        }
        let found = target.and_then(|it| self.resources.get_mut(it));
        if found.is_none() {
            self.in_doubt.insert(kind);
        }
        found
    }

    /// Each under its ARN, if that is known, and under `(ADDRESS)`.
    pub fn settled(&self) -> Guards {
        let mut guards = Guards::default();
        // A policy that names a resource outright comes before that resource's own lack of one.
        let (bare, given): (Vec<_>, Vec<_>) = self.resources.iter().partition(|(_, it)| it.is_bare);
        for (
            address,
            DeclaredGuard {
                holder,
                guard,
                is_bare,
            },
        ) in given.into_iter().chain(bare)
        {
            let mut guard = guard.clone();
            if *is_bare && self.in_doubt.contains(&holder.kind) {
                guard.policy = Fact::NOT_COVERED;
            }
            if let Some((_, given)) = guards.find(holder).filter(|_| *is_bare) {
                guard.policy = given.policy.clone();
            }
            if holder.is_named() {
                guards.insert(holder.clone(), guard.clone());
            }
            // A module's needs may be filled in with another region than its own.
            let stand_in = Holder {
                name: format!("({address})"),
                arn: address.clone(),
                region: None,
                ..holder.clone()
            };
            guards.insert(stand_in, guard);
        }
        guards
    }
}

/// The ARN of the queue at a URL.
fn queue_arn(url: &str) -> Option<String> {
    let (host, path) = url.strip_prefix("https://sqs.")?.split_once('/')?;
    let ((region, _), (account, name)) = (host.split_once('.')?, path.split_once('/')?);
    Some(format!("arn:*:sqs:{region}:{account}:{name}"))
}

/// With `doubt`, it is not certain to be made at all.
pub(super) fn resource_policy(address: &str, draft: &Draft, doubt: Option<&Unread>) -> Attached {
    Attached {
        name: format!("the policy in {address}"),
        document: draft.resource_policy(doubt).map(Arc::new),
        built_in: false,
    }
}

/// A KMS grant as the policy that would allow the same. `context` is what the encryption context has to hold.
pub fn grant_policy(
    name: String,
    grantee: PartialText,
    operations: Vec<PartialText>,
    context: Vec<(String, PartialJson)>,
) -> Attached {
    let is_service = grantee
        .known()
        .is_ok_and(|it| !it.starts_with("arn:") && it.contains('.'));
    let actions = operations
        .into_iter()
        .map(|it| PartialJson::from(PartialText::from("kms:").then(it)));
    let tests = context.into_iter().map(|(key, value)| {
        (
            PartialText::from(format!("kms:EncryptionContext:{key}")),
            value,
        )
    });
    let statement = PartialJson::object([
        ("Effect", "Allow".into()),
        (
            "Principal",
            PartialJson::object([(if is_service { "Service" } else { "AWS" }, grantee.into())]),
        ),
        ("Action", actions.collect()),
        ("Resource", "*".into()),
        (
            "Condition",
            PartialJson::object([("StringEquals", PartialJson::Object(tests.collect()))]),
        ),
    ]);
    let draft = Draft::new(PartialJson::object([("Statement", statement)]));
    Attached {
        name,
        ..resource_policy("", &draft, None)
    }
}
