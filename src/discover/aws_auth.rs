//! The aws-auth ConfigMap as a manifest.

use super::resource::Resource;
use crate::aws::eks::aws_auth::{AwsAuth, LISTS};
use crate::input::Document;
use crate::input::placeholder::has_placeholder;
use crate::model::{Error, Result, Unread};

pub const NAME: &str = "aws-auth";

pub fn is_aws_auth(resource: &Resource) -> bool {
    resource.kind() == Some("ConfigMap") && resource.name() == Some(NAME)
}

pub fn read(document: &Document) -> Result<AwsAuth> {
    if let Some(namespace) = document
        .root
        .at("metadata.namespace")
        .filter(|namespace| namespace.text() != Some("kube-system"))
    {
        return Err(Error::new("EKS reads aws-auth only in kube-system")
            .cure("move it there")
            .at(&document.origin_of(namespace)));
    }
    let mut aws_auth = AwsAuth::default();
    for (list, node) in document
        .root
        .at("data")
        .iter()
        .flat_map(|data| data.entries())
        .filter(|(_, node)| !node.is_null())
    {
        let origin = document.origin_of(node);
        if !LISTS.contains(&list.as_str()) {
            return Err(Error::unknown("key", list, LISTS).at(&origin));
        }
        let not_text = || {
            Error::new(format!("`{list}` is not a string"))
                .cure(format!("write `{list}: |`"))
                .at(&origin)
        };
        aws_auth.add(list, node.text().ok_or_else(not_text)?, &origin)?;
    }
    for mapping in aws_auth
        .mappings
        .extract_if(.., |mapping| has_placeholder(&mapping.arn))
    {
        let why = format!(
            "the ARN at {} has a placeholder; check the rendered file",
            mapping.origin
        );
        aws_auth.open.push(Unread::Unsupported(why));
    }
    Ok(aws_auth)
}
