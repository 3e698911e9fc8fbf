//! One token for the whole run, and whose it is.

use std::ffi::OsStr;
use std::sync::{Arc, OnceLock};
use std::{io, process};

use azure_core::cloud::CustomConfiguration;
use azure_core::credentials::{AccessToken, Secret, TokenCredential};
use azure_core::http::policies::{Policy, PolicyResult};
use azure_core::http::{ClientOptions, Context, Request, Transport, Url};
use azure_identity as identity;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::Value;

use super::endpoints::Endpoints;
use super::log::TokenRequests;
use super::options::{AzureAuth, ClientSecret, Options, variable};
use super::transport::http_client;
use crate::azure::Id;
use crate::azure::access::Caller;
use crate::azure::rbac::PrincipalKind;
use crate::model::{Error, Result};

pub struct SignedIn {
    pub token: AccessToken,
    pub caller: Option<Caller>,
    /// The one that `az` has selected.
    pub subscription: Option<Id>,
}

pub async fn sign_in(options: &Options, endpoints: &Endpoints) -> Result<SignedIn> {
    let client_secret = options.client_secret.clone().or_else(|| {
        Some(ClientSecret {
            tenant: variable("AZURE_TENANT_ID")?,
            client: variable("AZURE_CLIENT_ID")?,
            secret: variable("AZURE_CLIENT_SECRET")?,
        })
    });
    // Falling back from a method that is half set up would check someone else.
    let method = options.auth.unwrap_or(match () {
        () if client_secret.is_some() || variable("AZURE_CLIENT_SECRET").is_some() => {
            AzureAuth::ClientSecret
        }
        () if variable("AZURE_FEDERATED_TOKEN_FILE").is_some() => AzureAuth::WorkloadIdentity,
        () => AzureAuth::Cli,
    });
    let failed = |why: &str| {
        let why = summary(
            why,
            client_secret.as_ref().map(|given| given.secret.as_str()),
        );
        Error::new(format!("could not sign in to Azure: {why}")).cure(method.cure())
    };
    tracing::debug!(?method, "azure: signing in");
    let az = Arc::new(Az::default());
    let client_options = client_options(&endpoints.authority)?;
    let credential: azure_core::Result<Arc<dyn TokenCredential>> =
        match (method, client_secret.clone()) {
            (AzureAuth::ClientSecret, None) => {
                return Err(failed(
                    "a client secret needs three variables, and one is not set",
                ));
            }
            (
                AzureAuth::ClientSecret,
                Some(ClientSecret {
                    tenant,
                    client,
                    secret,
                }),
            ) => {
                let options = identity::ClientSecretCredentialOptions { client_options };
                identity::ClientSecretCredential::new(
                    &tenant,
                    client,
                    Secret::new(secret),
                    Some(options),
                )
                .map(|it| it as _)
            }
            (AzureAuth::WorkloadIdentity, _) => {
                let credential_options =
                    identity::ClientAssertionCredentialOptions { client_options };
                let options = identity::WorkloadIdentityCredentialOptions {
                    credential_options,
                    ..Default::default()
                };
                identity::WorkloadIdentityCredential::new(Some(options)).map(|it| it as _)
            }
            (AzureAuth::Cli, _) => {
                let subscription = options.subscription.as_ref().map(Id::to_string);
                // `az` refuses to be given both.
                let tenant_id = match subscription {
                    Some(_) => None,
                    None => variable("AZURE_TENANT_ID"),
                };
                let options = identity::AzureCliCredentialOptions {
                    subscription,
                    tenant_id,
                    executor: Some(az.clone()),
                };
                identity::AzureCliCredential::new(Some(options)).map(|it| it as _)
            }
            (AzureAuth::ManagedIdentity, _) => {
                let user_assigned_id =
                    variable("AZURE_CLIENT_ID").map(identity::UserAssignedId::ClientId);
                let options = identity::ManagedIdentityCredentialOptions {
                    user_assigned_id,
                    ..Default::default()
                };
                identity::ManagedIdentityCredential::new(Some(options)).map(|it| it as _)
            }
        };
    let scope = if method == AzureAuth::Cli {
        &endpoints.cli_token_scope
    } else {
        &endpoints.token_scope
    };
    let token = tokio::time::timeout(options.timeout, async {
        credential?.get_token(&[scope], None).await
    });
    let token = token
        .await
        .map_err(|_| failed("no answer within --timeout"))?
        .map_err(|error| failed(&error.to_string()))?;
    Ok(SignedIn {
        caller: caller(token.token.secret()),
        token,
        subscription: az.subscription.get().cloned(),
    })
}

impl AzureAuth {
    fn cure(self) -> &'static str {
        match self {
            Self::ClientSecret => "check AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET",
            Self::WorkloadIdentity => {
                "check AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_FEDERATED_TOKEN_FILE"
            }
            Self::Cli => {
                "run `az login` and see that `az account list` has the subscription, or set AZURE_TENANT_ID, \
                 AZURE_CLIENT_ID and AZURE_CLIENT_SECRET, or check offline with --against"
            }
            Self::ManagedIdentity => {
                "run on Azure with an identity attached; AZURE_CLIENT_ID picks a user-assigned one"
            }
        }
    }
}

/// The first line of someone else's error, without trace ids, tokens or the secret.
fn summary(message: &str, secret: Option<&str>) -> String {
    let message = message
        .split_once("authentication failed.")
        .map_or(message, |(_, rest)| rest);
    let message = secret.map_or(message.to_owned(), |secret| message.replace(secret, "…"));
    let line = message
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with("WARNING"))
        .unwrap_or_default();
    let words = line
        .split("Trace ID")
        .next()
        .unwrap_or_default()
        .split_whitespace();
    words
        .map(|word| if word.contains("eyJ") { "…" } else { word })
        .collect::<Vec<_>>()
        .join(" ")
}

/// The token's own claims. Azure checks its signature; here it only says who is asking.
fn caller(token: &str) -> Option<Caller> {
    let payload = BASE64_URL_SAFE_NO_PAD
        .decode(token.split('.').nth(1)?.trim_end_matches('='))
        .ok()?;
    let claims: Value = serde_json::from_slice(&payload).ok()?;
    let claim = |name: &str| claims.get(name)?.as_str();
    let kind = match claim("idtyp") {
        Some("app") => Some(PrincipalKind::ServicePrincipal),
        Some("user") => Some(PrincipalKind::User),
        _ => None,
    };
    Some(Caller {
        id: Id::guid(claim("oid")?)?,
        client_id: claim("appid").or(claim("azp")).and_then(Id::guid),
        kind,
    })
}

fn client_options(authority: &Url) -> Result<ClientOptions> {
    let mut cloud = CustomConfiguration::default();
    cloud.authority_host = authority.as_str().replacen("http:", "https:", 1);
    let mut options = ClientOptions {
        cloud: Some(Arc::new(cloud.into())),
        transport: Some(Transport::new(http_client()?)),
        per_try_policies: vec![Arc::new(TokenRequests::default())],
        ..Default::default()
    };
    if authority.scheme() == "http" {
        options.per_call_policies.push(Arc::new(Loopback));
    }
    Ok(options)
}

/// The SDK takes only an https authority. This turns a loopback one back into what it was.
#[derive(Debug)]
struct Loopback;

#[async_trait::async_trait]
impl Policy for Loopback {
    async fn send(
        &self,
        context: &Context,
        request: &mut Request,
        next: &[Arc<dyn Policy>],
    ) -> PolicyResult {
        match (request.url_mut().set_scheme("http"), next.split_first()) {
            (Ok(()), Some((first, rest))) => first.send(context, request, rest).await,
            _ => Err(azure_core::error::ErrorKind::Other.into()),
        }
    }
}

/// Runs `az` for the SDK, and notes the subscription that it prints beside the token, to spare a second run.
#[derive(Debug, Default)]
struct Az {
    subscription: OnceLock<Id>,
}

#[async_trait::async_trait]
impl identity::Executor for Az {
    async fn run(&self, program: &OsStr, arguments: &[&OsStr]) -> io::Result<process::Output> {
        let mut command = tokio::process::Command::new(program);
        let output = command
            .args(arguments)
            .stdin(process::Stdio::null())
            .kill_on_drop(true)
            .output()
            .await?;
        tracing::debug!(status = output.status.code(), "azure: `az` ended");
        let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        if let Some(id) = printed
            .get("subscription")
            .and_then(Value::as_str)
            .and_then(Id::guid)
        {
            self.subscription.get_or_init(|| id);
        }
        Ok(output)
    }
}
