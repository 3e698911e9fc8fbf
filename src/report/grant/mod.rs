//! A grant, as `iamready policy` prints it.

mod cloudformation;
mod hcl;
mod terraform;

use crate::aws::fix::PolicyDocument;
use crate::engine::{Grant, GrantFormat};
use crate::model::Result;

/// IAM's limit for a policy's name, less room for a prefix and a part's number.
const LONGEST_NAME: usize = 110;

pub fn render(grant: &Grant, format: GrantFormat) -> Result<String> {
    Ok(match (grant, format) {
        (
            Grant::Policy {
                name,
                document,
                holder,
            },
            GrantFormat::Terraform,
        ) => terraform::aws(&parts(name, document)?, holder.as_ref()),
        (
            Grant::Policy {
                name,
                document,
                holder,
            },
            GrantFormat::Cloudformation,
        ) => cloudformation::template(&parts(name, document)?, holder.as_ref())?,
        (Grant::Policy { document, .. }, _) => document.to_json(),
        (
            Grant::Role {
                role,
                scopes,
                holder,
            },
            GrantFormat::Terraform,
        ) => terraform::azure(role, scopes, holder.as_ref()),
        (Grant::Role { role, .. }, _) => super::pretty_json(role),
        (Grant::Trust(document), _) => super::pretty_json(document),
        (Grant::Commands(commands), _) => commands
            .iter()
            .map(|command| format!("{command}\n"))
            .collect(),
    })
}

/// What `--out` writes, each as a file's content. Only bare policies need more than one file.
pub fn files(grant: &Grant, format: GrantFormat) -> Result<Vec<String>> {
    match (grant, format) {
        (Grant::Policy { document, .. }, GrantFormat::Json) => Ok(document
            .clone()
            .split()?
            .iter()
            .map(PolicyDocument::to_json)
            .collect()),
        _ => Ok(vec![render(grant, format)?]),
    }
}

pub fn file_ending(format: GrantFormat) -> &'static str {
    match format {
        GrantFormat::Json | GrantFormat::Cloudformation => "json",
        GrantFormat::Az => "sh",
        GrantFormat::Terraform => "tf",
    }
}

/// Policies within IAM's size limit, each with a name that IAM takes.
fn parts(name: &str, document: &PolicyDocument) -> Result<Vec<(String, PolicyDocument)>> {
    let name: String = name
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .take(LONGEST_NAME)
        .collect();
    let parts = document.clone().split()?;
    let is_alone = parts.len() == 1;
    let numbered = parts
        .into_iter()
        .zip(1..)
        .map(|(part, number): (_, usize)| {
            (
                if is_alone {
                    format!("iamready-{name}")
                } else {
                    format!("iamready-{name}-{number}")
                },
                part,
            )
        });
    Ok(numbered.collect())
}
