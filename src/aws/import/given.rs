//! The files of `--resource-policy`, `--rcp` and `--session-policy`.

use super::policy_file::attach_policy_file;
use crate::aws::access::Attached;
use crate::aws::holder::{Holder, HolderKind};
use crate::aws::policy::{Dialect, Policy};
use crate::aws::resources::{Guard, Guards};
use crate::input::Document;
use crate::model::{Error, Fact, Glob, Result};

/// The layers that a user adds to any check, live or from files.
#[derive(Debug, Clone, Default)]
pub struct GivenPolicies {
    pub resources: Guards,
    pub rcps: Vec<Attached>,
    /// They limit the main identities.
    pub session: Vec<Attached>,
}

impl GivenPolicies {
    pub fn add_resource_policy(&mut self, arn: &str, document: &Document) -> Result<()> {
        let holder = Holder::of(arn).ok_or_else(|| {
            Error::new(format!("`{arn}` takes no resource policy that iamready knows"))
                .cure("give the ARN of a key, bucket, queue, topic, repository, secret, role, function, table, stream, event bus or file system")
        })?;
        if holder.arn != arn || arn.contains(['*', '?']) {
            return Err(Error::new(format!("`{arn}` takes no policy of its own"))
                .cure("give the whole ARN of one resource; a bucket's policy covers its objects"));
        }
        if self.resources.find(&holder).is_some() {
            return Err(Error::new(format!("{arn} is given two policies"))
                .cure("a resource has one; keep the one that holds")
                .at(&document.origin));
        }
        let policy = attach_policy_file(document, Dialect::Resource)?;
        if let Ok(parsed) = &policy.document {
            verify(&holder, parsed, document)?;
        }
        self.resources
            .insert(holder, Guard::new(Fact::Present(policy)));
        Ok(())
    }
}

/// The one resource that every statement of a resource policy is about. `None` for any other document.
pub fn own_resource(document: &Document) -> Option<String> {
    let policy = attach_policy_file(document, Dialect::StoredResource)
        .ok()?
        .document
        .ok()?;
    let mut arns = Vec::new();
    for statement in &policy.statements {
        statement
            .principals
            .as_ref()
            .filter(|it| !it.names.is_empty())?;
        let patterns = statement.resources.patterns.iter();
        let holders =
            patterns.filter_map(|pattern| Holder::of(&pattern.to_glob(|_| "*".to_owned())));
        arns.extend(holders.map(|holder| holder.arn));
    }
    arns.dedup();
    let [arn] = <[String; 1]>::try_from(arns).ok()?;
    (!arn.contains(['*', '?'])).then_some(arn)
}

/// What the resource's own service refuses, beyond the grammar.
fn verify(holder: &Holder, policy: &Policy, document: &Document) -> Result<()> {
    let written = match &policy.json["Statement"] {
        serde_json::Value::Array(all) => all.as_slice(),
        one => std::slice::from_ref(one),
    };
    for (statement, written) in policy.statements.iter().zip(written) {
        let refuse = |cause: String, cure: String| {
            Err(Error::new(cause)
                .cure(cure)
                .at(&document.origin.on_line(statement.line)))
        };
        let has_resource = written
            .get("Resource")
            .or(written.get("NotResource"))
            .is_some();
        let needs_resource = matches!(
            holder.kind,
            HolderKind::Key | HolderKind::Alias | HolderKind::Bucket | HolderKind::Secret
        );
        if needs_resource && !has_resource {
            return refuse(
                "a statement has no `Resource`".to_owned(),
                format!("add one that covers {}", holder.arn),
            );
        }
        if holder.kind != HolderKind::Bucket {
            continue;
        }
        for pattern in &statement.resources.patterns {
            let text = pattern.to_glob(|_| "*".to_owned());
            if !Holder::of(&text).is_some_and(|named| Glob::new(&named.arn).matches(&holder.arn))
                && text != "*"
            {
                return refuse(
                    format!("S3 refuses `{text}` in the policy of another bucket"),
                    format!("name {} or its objects", holder.arn),
                );
            }
        }
        let is_foreign =
            |action: &&String| *action != "*" && !action.to_lowercase().starts_with("s3:");
        if let Some(action) = statement.actions.written.iter().find(is_foreign) {
            return refuse(
                format!("S3 refuses `{action}` in a bucket's policy"),
                "list only actions of s3".to_owned(),
            );
        }
    }
    Ok(())
}
