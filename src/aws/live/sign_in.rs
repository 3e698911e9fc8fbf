//! Finding credentials and a region, as the AWS CLI does.

use std::time::Duration;

use aws_config::environment::EnvironmentVariableRegionProvider;
use aws_config::meta::region::RegionProviderChain;
use aws_config::profile::{ProfileFileCredentialsProvider, ProfileFileRegionProvider};
use aws_config::provider_config::ProviderConfig;
use aws_config::{
    BehaviorVersion, ConfigLoader, Region, SdkConfig, retry::RetryConfig, timeout::TimeoutConfig,
};
use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{ProvideCredentials, SharedCredentialsProvider};
use aws_types::os_shim_internal::{Env, Fs};
use indicatif::ProgressBar;

use super::failure::Failure;
use super::tls;
use crate::model::{Error, Result, text};

/// One stalled call must not use up the whole run's time.
const LONGEST_CALL: Duration = Duration::from_secs(20);

/// How to reach AWS.
pub struct Settings {
    pub sign_in: SignIn,
    pub region: Option<String>,
    pub timeout: Duration,
    pub concurrency: usize,
    /// Counts the calls.
    pub progress: ProgressBar,
}

/// Which credentials to use. No `Debug`: it may hold secrets.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum SignIn {
    #[default]
    Usual,
    Profile(String),
    Keys {
        id: String,
        secret: String,
        token: Option<String>,
    },
}

impl SignIn {
    /// The profile that the SDK has to be told of. It reads `AWS_PROFILE` itself, but not the AWS CLI's older name for it.
    fn profile(&self) -> Option<String> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        match self {
            Self::Profile(name) => Some(name.clone()),
            Self::Usual | Self::Keys { .. } => {
                variable("AWS_DEFAULT_PROFILE").filter(|_| variable("AWS_PROFILE").is_none())
            }
        }
    }
}

/// The SDK's own chain would go on to ask the instance metadata service, which takes seconds where there is none.
pub async fn default_region(settings: &Settings) -> Option<String> {
    let profile = match settings.sign_in.profile() {
        Some(name) => ProfileFileRegionProvider::builder()
            .profile_name(name)
            .build(),
        None => ProfileFileRegionProvider::new(),
    };
    let chain = RegionProviderChain::first_try(settings.region.clone().map(Region::new));
    let region = chain
        .or_else(EnvironmentVariableRegionProvider::new())
        .or_else(profile)
        .region()
        .await;
    region
        .map(|region| region.to_string())
        .filter(|region| !region.is_empty())
}

/// Also says whether the keys are long-term ones.
pub async fn configure(sign_in: &SignIn, region: Option<&str>) -> Result<(SdkConfig, bool)> {
    let region = Region::new(region.unwrap_or("us-east-1").to_owned());
    let loader = aws_config::defaults(BehaviorVersion::latest())
        .region(region.clone())
        .retry_config(RetryConfig::disabled())
        .timeout_config(
            TimeoutConfig::builder()
                .operation_attempt_timeout(LONGEST_CALL)
                .build(),
        );
    let profile = sign_in.profile();
    let profiles = aws_config::profile::load(
        &Fs::real(),
        &Env::real(),
        &Default::default(),
        profile.clone().map(Into::into),
    )
    .await
    .ok();
    let setting = |name: &str| profiles.as_ref()?.get(name);
    let http = tls::client(setting("ca_bundle"))?;
    let loader = http
        .clone()
        .into_iter()
        .fold(loader, ConfigLoader::http_client);
    let loader = match sign_in {
        SignIn::Usual => profile.into_iter().fold(loader, ConfigLoader::profile_name),
        // As in the AWS CLI, a profile that is asked for by name beats keys in the environment.
        SignIn::Profile(name) => {
            let settings = ProviderConfig::without_region().with_region(Some(region));
            let settings = http
                .into_iter()
                .fold(settings, ProviderConfig::with_http_client);
            loader.profile_name(name).credentials_provider(
                ProfileFileCredentialsProvider::builder()
                    .configure(&settings)
                    .profile_name(name)
                    .build(),
            )
        }
        SignIn::Keys { id, secret, token } => {
            loader.credentials_provider(Credentials::new(id, secret, token.clone(), None, "file"))
        }
    };
    tracing::debug!("aws: looking for credentials");
    let config = loader.load().await;
    let provider = config
        .credentials_provider()
        .ok_or_else(|| no_credentials(sign_in, "none were found"))?;
    // A provider's own error may quote what a credential process printed.
    let credentials = provider.provide_credentials().await.map_err(|error| {
        if let Some(profiles) = &profiles
            && setting("mfa_serial").is_some()
        {
            return needs_code(profiles.selected_profile());
        }
        no_credentials(
            sign_in,
            if matches!(error, CredentialsError::CredentialsNotLoaded(_)) {
                "none were found"
            } else {
                "they could not be loaded"
            },
        )
    })?;
    let long_term_keys = credentials.session_token().is_none();
    Ok((
        config
            .into_builder()
            .credentials_provider(SharedCredentialsProvider::new(credentials))
            .build(),
        long_term_keys,
    ))
}

fn needs_code(profile: &str) -> Error {
    let export = text::shell_command([
        "aws",
        "configure",
        "export-credentials",
        "--profile",
        profile,
        "--format",
        "env",
    ]);
    Error::new(format!(
        "the profile `{profile}` has an mfa_serial, and iamready cannot ask for a code"
    ))
    .cure(format!(
        "run `eval \"$({export})\"`, and then this check without the profile"
    ))
}

pub fn no_credentials(sign_in: &SignIn, why: &str) -> Error {
    match sign_in {
        SignIn::Profile(name) => {
            Error::new(format!("no AWS credentials for the profile `{name}`: {why}")).cure(format!(
                "check the name, or sign in; `{}` says more",
                text::shell_command(["aws", "sts", "get-caller-identity", "--profile", name])
            ))
        }
        SignIn::Usual | SignIn::Keys { .. } => Error::new(format!("no AWS credentials: {why}"))
            .cure("sign in (`aws configure` or `aws sso login`), pass --profile, or check files with --against"),
    }
}

pub fn not_signed_in(failure: &Failure) -> Error {
    let error = Error::new(format!(
        "cannot find out who is signed in: {}",
        failure.unread("sts:GetCallerIdentity")
    ));
    error.cure(match failure {
        Failure::Credentials(code) if code.starts_with("Expired") => "the session has expired; sign in again",
        Failure::Credentials(_) | Failure::Refused => "check the keys, and for GovCloud or China pass --region",
        _ => "check the network, AWS_ENDPOINT_URL, HTTPS_PROXY and AWS_CA_BUNDLE, or check files with --against",
    })
}
