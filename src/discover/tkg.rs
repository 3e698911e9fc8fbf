//! A Tanzu Kubernetes Grid cluster config → its workload, features, region and credentials.
//!
//! The file holds secrets, so no message here quotes a value.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Installer, Selected, tkg_azure};
use crate::aws::arn::check_region;
use crate::aws::live::SignIn;
use crate::input::Document;
use crate::model::{Error, Result};

pub fn select(document: &Document, selected: &mut Selected) -> Result<()> {
    let config = Config(document);
    let provider = config
        .text("INFRASTRUCTURE_PROVIDER")?
        .unwrap_or_default()
        .to_lowercase();
    // It may carry a version, as in `aws:v2.0.2`.
    match provider.split(':').next() {
        Some("aws") => select_aws(&config, selected),
        Some("") if config.text("AWS_REGION")?.is_some() => select_aws(&config, selected),
        Some("azure") => tkg_azure::select(&config, selected),
        Some("") if config.text("AZURE_SUBSCRIPTION_ID")?.is_some() => {
            tkg_azure::select(&config, selected)
        }
        _ => Err(config.refuse(
            "INFRASTRUCTURE_PROVIDER",
            "does not name a cloud that iamready checks",
            "set it to aws or azure",
        )),
    }
}

fn select_aws(config: &Config<'_>, selected: &mut Selected) -> Result<()> {
    let selection = selected.configure("tkg-aws")?;
    let features = [
        ("existing-vpc", Some(config.text("AWS_VPC_ID")?.is_some())),
        ("bastion", config.flag("BASTION_HOST_ENABLED")?),
        (
            "mission-control",
            config
                .flag("DISABLE_TMC_CLOUD_PERMISSIONS")?
                .map(|disabled| !disabled),
        ),
    ];
    selection.features.extend(
        features
            .into_iter()
            .filter_map(|(name, on)| Some((name.to_owned(), on?))),
    );
    if let Some(region) = config.text("AWS_REGION")? {
        check_region(&region).map_err(|_| {
            config.refuse(
                "AWS_REGION",
                "is not an AWS region",
                "write it like eu-west-1",
            )
        })?;
        selection
            .variables
            .insert("region".to_owned(), vec![region]);
    }
    if config.text("AWS_IDENTITY_REF_NAME")?.is_some() {
        selection.workload.unseen.push(
            "the identity that AWS_IDENTITY_REF_NAME refers to, and sts:AssumeRole on it"
                .to_owned(),
        );
    }
    let sign_in = match (
        config.text("AWS_ACCESS_KEY_ID")?,
        config.text("AWS_SECRET_ACCESS_KEY")?,
    ) {
        (Some(id), Some(secret)) => Some(SignIn::Keys {
            id,
            secret,
            token: config.text("AWS_SESSION_TOKEN")?,
        }),
        _ => config.text("AWS_PROFILE")?.map(SignIn::Profile),
    };
    selected.installer = sign_in.map(|sign_in| Installer {
        sign_in,
        origin: crate::model::Origin::file(config.0.origin.file.clone()),
    });
    Ok(())
}

pub(super) struct Config<'a>(pub &'a Document);

impl Config<'_> {
    /// A key's value, unless it is empty. The installer writes secrets as `<encoded:BASE64>`.
    pub fn text(&self, key: &str) -> Result<Option<String>> {
        let Some(node) = self.0.root.get(key) else {
            return Ok(None);
        };
        let text = node
            .text()
            .ok_or_else(|| self.refuse(key, "is not a single value", "write it as KEY: VALUE"))?
            .trim();
        let text = match text
            .strip_prefix("<encoded:")
            .and_then(|rest| rest.strip_suffix('>'))
        {
            None => text.to_owned(),
            Some(encoded) => {
                let decoded = STANDARD
                    .decode(encoded)
                    .ok()
                    .and_then(|bytes| String::from_utf8(bytes).ok());
                decoded.ok_or_else(|| {
                    self.refuse(
                        key,
                        "is not valid base64",
                        "write the plain value, or let the installer encode it again",
                    )
                })?
            }
        };
        Ok(Some(text).filter(|text| !text.is_empty()))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        let parse = |text: String| {
            text.to_lowercase()
                .parse()
                .map_err(|_| self.refuse(key, "is neither true nor false", "write one of them"))
        };
        self.text(key)?.map(parse).transpose()
    }

    pub fn refuse(&self, key: &str, problem: &str, cure: &str) -> Error {
        let origin = self
            .0
            .root
            .get(key)
            .map_or_else(|| self.0.origin.clone(), |node| self.0.origin_of(node));
        Error::new(format!("{key} {problem}"))
            .cure(cure)
            .at(&origin)
    }
}
