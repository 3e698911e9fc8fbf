//! A private certificate authority, named as for the AWS CLI. The SDK itself reads the proxy variables, but not this.

use aws_sdk_iam::config::SharedHttpClient;
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_http_client::tls::rustls_provider::CryptoMode;
use aws_smithy_http_client::tls::{Provider, TlsContext, TrustStore};
use aws_smithy_http_client::{Builder, Connector};

use crate::input::ca_bundle;
use crate::model::{Error, Result};

const VARIABLE: &str = "AWS_CA_BUNDLE";

/// `None` when the SDK's own client will do.
pub fn client(of_profile: Option<&str>) -> Result<Option<SharedHttpClient>> {
    let pem = match (
        std::env::var(VARIABLE).ok().filter(|path| !path.is_empty()),
        of_profile,
    ) {
        (Some(path), _) => ca_bundle(&path, VARIABLE)?,
        (None, Some(path)) => ca_bundle(path, "the profile's ca_bundle")?,
        (None, None) => return Ok(None),
    };
    let context = TlsContext::builder()
        .with_trust_store(TrustStore::empty().with_pem_certificate(pem))
        .build();
    let context = context.map_err(|_| {
        Error::new("cannot use the bundle of certificates").cure(format!("check {VARIABLE}"))
    })?;
    Ok(Some(Builder::new().build_with_connector_fn(
        move |settings, components| {
            let mut builder = Connector::builder().proxy_config(ProxyConfig::from_env());
            builder
                .set_connector_settings(settings.cloned())
                .set_sleep_impl(components.and_then(|it| it.sleep_impl()));
            builder
                .tls_provider(Provider::Rustls(CryptoMode::AwsLc))
                .tls_context(context.clone())
                .build()
        },
    )))
}
