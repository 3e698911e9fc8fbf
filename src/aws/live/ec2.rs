//! The account's default key for EBS.
//!
//! EC2's own crate is larger than all the others together, so its two calls are made with the SDK's runtime and signer.

use std::time::SystemTime;

use aws_config::{BehaviorVersion, SdkConfig};
use aws_credential_types::provider::ProvideCredentials;
use aws_sdk_iam::error::{BoxError, ErrorMetadata, SdkError};
use aws_sdk_kms::types::{KeyManagerType, KeyState};
use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use aws_smithy_runtime::client::orchestrator::operation::{Operation, OperationBuilder};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse, OrchestratorError};
use aws_types::service_config::ServiceConfigKey;

use super::failure::Failure;
use super::limiter::Lane;
use super::log::RecordCall;
use super::session::Session;
use super::whole::{RequireWhole, client};
use crate::aws::account::DefaultVolumeKey;
use crate::aws::arn::Place;
use crate::model::{Fact, Unread};

const VERSION: &str = "2016-11-15";
const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");
const KEY_OF_AWS: &str = "alias/aws/ebs";

impl Session {
    /// `Absent` where it is the key that AWS manages.
    pub async fn default_volume_key(&self, region: &str) -> Fact<DefaultVolumeKey> {
        let Some(config) = self.config_in(region) else {
            return Fact::NOT_COVERED;
        };
        let ask = async |action, field| {
            let answer = self.call(Lane::Ec2, async || setting(&config, action, field).await);
            (answer.await).map_err(|failure| failure.unread(&format!("ec2:{action}")))
        };
        let (key, by_default) = futures::join!(
            ask("GetEbsDefaultKmsKeyId", "kmsKeyId"),
            ask("GetEbsEncryptionByDefault", "ebsEncryptionByDefault")
        );
        match (key, by_default) {
            (Ok(key), _) if key.ends_with(KEY_OF_AWS) => Fact::Absent,
            (Err(why), _) => Fact::Unread(why),
            (_, Err(why)) if why.is_passing() => Fact::Unread(why),
            (Ok(key), by_default) => {
                let is_always_used = by_default.is_ok_and(|it| it == "true");
                let own = self.own_key(key, is_always_used, &config).await;
                own.unwrap_or_else(Fact::Unread)
            }
        }
    }

    /// EC2 may name AWS's key by its ARN too.
    async fn own_key(
        &self,
        key: String,
        is_always_used: bool,
        config: &SdkConfig,
    ) -> Result<Fact<DefaultVolumeKey>, Unread> {
        let kms = client!(aws_sdk_kms, config);
        let described = self.call(Lane::Reads, async || {
            kms.describe_key().key_id(&key).send().await
        });
        let metadata = match described.await {
            Ok(answer) => answer.key_metadata,
            // AWS's keys let the whole account describe them, but a policy of the caller's may not.
            Err(Failure::Refused) => None,
            Err(Failure::Missing) => {
                return Ok(Fact::Present(DefaultVolumeKey {
                    arn: key,
                    is_certain: is_always_used,
                    is_enabled: false,
                }));
            }
            Err(failure) => return Err(failure.unread("kms:DescribeKey")),
        };
        Ok(match metadata {
            Some(it) if it.key_manager() == Some(&KeyManagerType::Aws) => Fact::Absent,
            _ => Fact::Present(DefaultVolumeKey {
                is_certain: is_always_used && metadata.is_some(),
                is_enabled: (metadata.as_ref().and_then(|it| it.key_state()))
                    .is_none_or(|state| matches!(state, KeyState::Enabled | KeyState::Updating)),
                arn: metadata.and_then(|it| it.arn).unwrap_or(key),
            }),
        })
    }
}

/// One field of the answer to an action that takes no parameters.
async fn setting(
    config: &SdkConfig,
    action: &'static str,
    field: &'static str,
) -> Result<String, SdkError<ErrorMetadata>> {
    let url = endpoint(config).map_err(SdkError::construction_failure)?;
    let request = signed(config, &url, action).await;
    let request = request.map_err(SdkError::construction_failure)?;
    let builder = config.http_client().into_iter();
    let builder = builder.fold(Operation::builder(), OperationBuilder::http_client);
    let timeouts = config.timeout_config().cloned().into_iter();
    let operation = (timeouts.fold(builder, OperationBuilder::timeout_config))
        .service_name("ec2")
        .operation_name(action)
        .behavior_version(BehaviorVersion::latest())
        .endpoint_url(&url)
        .no_auth()
        .no_retry()
        .interceptor(RequireWhole)
        .interceptor(RecordCall)
        .serializer(|request: HttpRequest| Ok(request))
        .deserializer(move |response| read(response, field))
        .build();
    operation.invoke(request).await
}

/// The settings count in the order that they do for the SDK's clients.
fn endpoint(config: &SdkConfig) -> Result<String, BoxError> {
    let key = ServiceConfigKey::builder().service_id("EC2");
    let key = (key.env("AWS_ENDPOINT_URL").profile("endpoint_url")).build()?;
    let own = config.service_config().and_then(|all| all.load_config(key));
    if let Some(url) = own.as_deref().or(config.endpoint_url()) {
        return Ok(url.trim_end_matches('/').to_owned());
    }
    let region = config.region().ok_or("there is no region")?.as_ref();
    let place = Place::new(None, Some(region.to_owned()), None);
    // GovCloud's usual endpoints are its FIPS endpoints.
    let is_fips = config.use_fips() == Some(true) && place.partition != "aws-us-gov";
    let service = if is_fips { "ec2-fips" } else { "ec2" };
    Ok(format!("https://{service}.{region}.{}", place.dns_suffix()))
}

async fn signed(config: &SdkConfig, url: &str, action: &str) -> Result<HttpRequest, BoxError> {
    let provider = config.credentials_provider().ok_or("there are no keys")?;
    let identity = provider.provide_credentials().await?.into();
    let params = SigningParams::builder()
        .identity(&identity)
        .region(config.region().ok_or("there is no region")?.as_ref())
        .name("ec2")
        .time(SystemTime::now())
        .settings(SigningSettings::default())
        .build()?;
    let body = format!("Action={action}&Version={VERSION}");
    let bytes = SignableBody::Bytes(body.as_bytes());
    let signable = SignableRequest::new("POST", format!("{url}/"), [FORM].into_iter(), bytes)?;
    let signature = sign(signable, &params.into())?;
    let mut request = HttpRequest::new(body.into());
    request.set_method("POST")?;
    for (name, value) in signature.output().headers().chain([FORM]) {
        request
            .headers_mut()
            .try_insert(name.to_owned(), value.to_owned())?;
    }
    Ok(request)
}

fn read(response: &HttpResponse, field: &str) -> Result<String, OrchestratorError<ErrorMetadata>> {
    let body = String::from_utf8_lossy(response.body().bytes().unwrap_or_default());
    // Neither an ARN, a boolean nor an error's code holds anything that XML escapes.
    let element = |name: &str| {
        let (text, _) = body.split_once(&format!("<{name}>"))?.1.split_once('<')?;
        Some(text.trim().to_owned())
    };
    let value = element(field).filter(|_| response.status().is_success());
    value.ok_or_else(|| {
        let error = ErrorMetadata::builder().code(element("Code").unwrap_or_default());
        OrchestratorError::operation(error.build())
    })
}

#[cfg(test)]
mod tests {
    use aws_config::Region;

    use super::*;

    /// The answers are those of botocore's rules.
    #[test]
    fn each_partition_has_its_endpoint() {
        for (region, is_fips, host) in [
            ("us-east-1", false, "ec2.us-east-1.amazonaws.com"),
            ("us-east-1", true, "ec2-fips.us-east-1.amazonaws.com"),
            ("us-gov-west-1", true, "ec2.us-gov-west-1.amazonaws.com"),
            ("cn-north-1", false, "ec2.cn-north-1.amazonaws.com.cn"),
            ("eusc-de-east-1", false, "ec2.eusc-de-east-1.amazonaws.eu"),
        ] {
            let config = SdkConfig::builder().region(Region::new(region));
            let url = endpoint(&config.use_fips(is_fips).build()).unwrap();
            assert_eq!(url, format!("https://{host}"));
        }
    }
}
