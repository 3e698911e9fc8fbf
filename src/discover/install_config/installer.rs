//! As whom OpenShift's installer signs in to Azure. Source: openshift/installer, `azure/session.go`.

use crate::azure::Id;
use crate::azure::live::{AzureCloud, ClientSecret};
use crate::discover::deployment::{AzureInstaller, Deployment, Installer};
use crate::discover::surroundings::Surroundings;
use crate::input::{Document, KeyMatch};
use crate::model::{Error, Origin, Result};

const CLOUD: &str = "platform.azure.cloudName";

/// Without a file of credentials the installer would ask for them, and the usual ones stand in.
pub fn add(
    config: &Document,
    surroundings: &Surroundings,
    deployment: &mut Deployment,
) -> Result<()> {
    let fields = config.fields(KeyMatch::Loose);
    let cloud = match fields.at(CLOUD) {
        // Azure Stack has an endpoint of its own, which --azure-endpoint gives.
        Some(name) if surroundings.is_live && !fields.is(CLOUD, "AzureStackCloud") => {
            Some(AzureCloud::named(name.scalar(CLOUD)?).map_err(|error| error.at(&name.origin()))?)
        }
        _ => None,
    };
    let mut installer = AzureInstaller {
        client_id: None,
        client_secret: None,
        cloud,
        origin: Origin::file(config.origin.file.clone()),
    };
    if let Some(file) = surroundings.file(
        Some("AZURE_AUTH_LOCATION"),
        ".azure/osServicePrincipal.json",
    )? {
        let fields = file.fields(KeyMatch::Loose);
        let guid = |key: &str| {
            let parse = |text| {
                Id::guid(text).ok_or_else(|| {
                    Error::new(format!("{key} is not a GUID"))
                        .cure("correct it")
                        .at(&file.origin)
                })
            };
            fields.text(key).map(parse).transpose()
        };
        installer.origin = Origin::file(file.origin.file.clone());
        installer.client_id = guid("clientId")?;
        if let (Some(tenant), Some(client), Some(secret)) = (
            fields.text("tenantId"),
            &installer.client_id,
            fields.text("clientSecret"),
        ) {
            installer.client_secret = Some(ClientSecret {
                tenant: tenant.to_owned(),
                client: client.to_string(),
                secret: secret.to_owned(),
            });
        }
        if let Some(id) = guid("subscriptionId")? {
            deployment
                .selection
                .variables
                .insert("subscription".to_owned(), vec![id.to_string()]);
        }
    }
    deployment.installer = Some(Installer::Azure(installer));
    Ok(())
}
