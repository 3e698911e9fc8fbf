//! Where and as whom TKG's installer signs in. No message here quotes a value.

use super::config::TkgConfig;
use crate::aws::arn::check_region;
use crate::aws::live::SignIn;
use crate::azure::Id;
use crate::azure::live::{AzureCloud, ClientSecret};
use crate::discover::deployment::{AwsInstaller, AzureInstaller, Installer};
use crate::model::{Origin, Result};

/// The keys that say who signs in, and those that say where.
pub(super) const CREDENTIALS: [&str; 7] = [
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_PROFILE",
    "AZURE_TENANT_ID",
    "AZURE_CLIENT_ID",
    "AZURE_CLIENT_SECRET",
];
pub(super) const PLACE: [&str; 3] = ["AWS_REGION", "AZURE_SUBSCRIPTION_ID", "AZURE_ENVIRONMENT"];

/// `None` where the file names no credentials.
pub(super) fn on_aws(config: &TkgConfig<'_>, origin: &Origin) -> Result<Option<Installer>> {
    if config
        .text("AWS_REGION")?
        .is_some_and(|region| check_region(&region).is_err())
    {
        return Err(config.refuse(
            "AWS_REGION",
            "is not an AWS region",
            "write it like eu-west-1",
        ));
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
    Ok(sign_in.map(|sign_in| {
        Installer::Aws(AwsInstaller {
            sign_in,
            origin: origin.clone(),
        })
    }))
}

pub(super) fn on_azure(config: &TkgConfig<'_>, origin: &Origin) -> Result<Installer> {
    let guid = |key: &str| {
        let parse = |text: String| {
            Id::guid(&text).ok_or_else(|| {
                config.refuse(
                    key,
                    "is not a GUID",
                    "copy it from `az account show` or `az ad sp show`",
                )
            })
        };
        config.text(key)?.map(parse).transpose()
    };
    guid("AZURE_SUBSCRIPTION_ID")?;
    let client_id = guid("AZURE_CLIENT_ID")?;
    let client_secret = match (
        config.text("AZURE_TENANT_ID")?,
        &client_id,
        config.text("AZURE_CLIENT_SECRET")?,
    ) {
        (Some(tenant), Some(client), Some(secret)) => Some(ClientSecret {
            tenant,
            client: client.to_string(),
            secret,
        }),
        _ => None,
    };
    let named = |name: String| {
        AzureCloud::named(&name).map_err(|_| {
            config.refuse(
                "AZURE_ENVIRONMENT",
                "is not a cloud that iamready knows",
                "write AzurePublicCloud, AzureUSGovernmentCloud or AzureChinaCloud",
            )
        })
    };
    let cloud = config.text("AZURE_ENVIRONMENT")?.map(named).transpose()?;
    Ok(Installer::Azure(AzureInstaller {
        client_id,
        client_secret,
        cloud,
        origin: origin.clone(),
    }))
}
