//! The Azure keys of a Tanzu Kubernetes Grid cluster config. No message here quotes a value.

use super::Selected;
use super::tkg::Config;
use crate::azure::Id;
use crate::azure::live::{AzureCloud, ClientSecret};
use crate::model::{Origin, Result};

/// Who an installer would sign in to Azure as, going by its config file.
#[derive(Clone)]
pub struct AzureInstaller {
    pub client_id: Option<Id>,
    pub client_secret: Option<ClientSecret>,
    pub cloud: Option<AzureCloud>,
    pub origin: Origin,
}

pub(super) fn select(config: &Config<'_>, selected: &mut Selected) -> Result<()> {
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
    let selection = selected.configure("tkg-azure")?;
    let variables = [
        (
            "subscription",
            guid("AZURE_SUBSCRIPTION_ID")?.map(|id| id.to_string()),
        ),
        (
            "resource-group",
            config
                .text("AZURE_RESOURCE_GROUP")?
                .or(config.text("CLUSTER_NAME")?),
        ),
        (
            "vnet-resource-group",
            config.text("AZURE_VNET_RESOURCE_GROUP")?,
        ),
    ];
    selection.variables.extend(
        variables
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), vec![value?]))),
    );
    selection.features.extend(
        config
            .flag("AZURE_ENABLE_PRIVATE_CLUSTER")?
            .map(|on| ("private-cluster".to_owned(), on)),
    );
    if config.text("AZURE_IDENTITY_NAME")?.is_some() {
        selection
            .workload
            .unseen
            .push("the identity that AZURE_IDENTITY_NAME refers to".to_owned());
    }
    // The installer creates a named network too, if it is not there.
    if config.text("AZURE_VNET_NAME")?.is_some() {
        selected.assumptions.insert(
            "The installer creates AZURE_VNET_NAME, unless you pass --with existing-vnet"
                .to_owned(),
        );
    }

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
    selected.azure_installer = Some(AzureInstaller {
        client_id,
        client_secret,
        cloud,
        origin: Origin::file(config.0.origin.file.clone()),
    });
    Ok(())
}
