//! The policies of keys, buckets, repositories, secrets and queues.

use aws_config::{Region, SdkConfig};
use aws_sdk_kms::types::{GrantListEntry, KeyManagerType};
use aws_sdk_sqs::types::QueueAttributeName;

use super::failure::Failure;
use super::limiter::Lane;
use super::session::{ListingPage, Session};
use super::whole::client;
use crate::aws::access::Attached;
use crate::aws::arn::{Place, check_region};
use crate::aws::holder::{Holder, HolderKind};
use crate::aws::import::grant_policy;
use crate::aws::resources::Guard;
use crate::model::{Fact, Unread};

/// What S3 answers for a bucket, or where to ask instead.
enum BucketAnswer {
    Policy(Option<String>),
    InRegion(String),
}

impl Session {
    /// `None` for what is not read live.
    pub async fn guard(&self, holder: &Holder) -> Option<Guard> {
        let region = match holder.kind {
            _ if holder.address().is_some() => return None,
            HolderKind::Bucket => self.config.region()?.as_ref(),
            _ => holder
                .region
                .as_deref()
                .filter(|_| holder.account.is_some())?,
        };
        let config = self.config_in(region)?;
        let (action, read) = match holder.kind {
            HolderKind::Key | HolderKind::Alias => return Some(self.key(holder, &config).await),
            HolderKind::Bucket => ("s3:GetBucketPolicy", self.bucket(holder, &config).await),
            HolderKind::Repository => (
                "ecr:GetRepositoryPolicy",
                self.repository(holder, &config).await,
            ),
            HolderKind::Secret => (
                "secretsmanager:GetResourcePolicy",
                self.secret(holder, &config).await,
            ),
            HolderKind::Queue => ("sqs:GetQueueAttributes", self.queue(holder, &config).await),
            _ => return None,
        };
        Some(Guard::new(policy(&holder.arn, action, read)))
    }

    /// The region becomes part of a host name, so it has to be one, and of this partition.
    pub(super) fn config_in(&self, region: &str) -> Option<SdkConfig> {
        check_region(region).ok()?;
        let is_here =
            Place::new(None, Some(region.to_owned()), None).partition == self.home.partition;
        is_here.then(|| {
            self.config
                .to_builder()
                .region(Region::new(region.to_owned()))
                .build()
        })
    }

    async fn key(&self, holder: &Holder, config: &SdkConfig) -> Guard {
        let kms = client!(aws_sdk_kms, config);
        let described = self
            .call(Lane::Reads, async || {
                kms.describe_key().key_id(&holder.arn).send().await
            })
            .await;
        let metadata = match described {
            Ok(answer) => answer.key_metadata,
            // The policy may be readable all the same.
            Err(Failure::Refused) if holder.kind == HolderKind::Key => None,
            Err(failure) => return Guard::new(Fact::Unread(failure.unread("kms:DescribeKey"))),
        };
        if metadata.as_ref().and_then(|it| it.key_manager()) == Some(&KeyManagerType::Aws) {
            return Guard {
                is_aws_managed: true,
                ..Guard::new(Fact::NOT_COVERED)
            };
        }
        let arn = metadata
            .and_then(|it| it.arn)
            .unwrap_or_else(|| holder.arn.clone());
        let read = self.call(Lane::Reads, async || {
            kms.get_key_policy()
                .key_id(&arn)
                .policy_name("default")
                .send()
                .await
        });
        let grants = self.pages(Lane::Reads, async |marker| {
            let answer = kms
                .list_grants()
                .key_id(&arn)
                .set_marker(marker)
                .send()
                .await;
            answer.map(|it| ListingPage {
                items: it.grants.unwrap_or_default(),
                more: it.truncated,
                marker: it.next_marker,
            })
        });
        let (read, grants) = futures::join!(read, grants);
        // A key always has a policy.
        let read = read.and_then(|it| {
            it.policy
                .map(Some)
                .ok_or(Failure::Transient("the answer holds no policy"))
        });
        let mut guard = Guard::new(policy(&arn, "kms:GetKeyPolicy", read));
        match grants.map_err(|failure| failure.unread("kms:ListGrants")) {
            Ok(grants) => {
                guard.grants = Attached::in_order(grants.iter().filter_map(grant).collect())
            }
            Err(why) if why.is_passing() => guard.policy = Fact::Unread(why),
            Err(_) => {}
        }
        guard.target = (holder.kind == HolderKind::Alias).then_some(arn);
        guard
    }

    async fn bucket(&self, holder: &Holder, config: &SdkConfig) -> Result<Option<String>, Failure> {
        let lost = || Failure::Other("the bucket's region could not be found".to_owned());
        let region = match self.bucket_in(holder, config).await? {
            BucketAnswer::Policy(policy) => return Ok(policy),
            BucketAnswer::InRegion(region) => region,
        };
        match self
            .bucket_in(holder, &self.config_in(&region).ok_or_else(lost)?)
            .await?
        {
            BucketAnswer::Policy(policy) => Ok(policy),
            BucketAnswer::InRegion(_) => Err(lost()),
        }
    }

    async fn bucket_in(
        &self,
        holder: &Holder,
        config: &SdkConfig,
    ) -> Result<BucketAnswer, Failure> {
        // An endpoint of the user's own has no host for each bucket.
        let settings = client!(aws_sdk_s3, config)
            .config()
            .to_builder()
            .force_path_style(config.endpoint_url().is_some());
        let s3 = aws_sdk_s3::Client::from_conf(settings.build());
        let is_whole = |answer: &BucketAnswer| match answer {
            BucketAnswer::Policy(text) => text
                .as_deref()
                .is_some_and(|it| serde_json::from_str::<serde::de::IgnoredAny>(it).is_ok()),
            BucketAnswer::InRegion(_) => true,
        };
        let send = async || match s3.get_bucket_policy().bucket(&holder.name).send().await {
            Ok(answer) => Ok(BucketAnswer::Policy(answer.policy)),
            Err(error) => {
                let moved = error
                    .raw_response()
                    .filter(|it| matches!(it.status().as_u16(), 301 | 307 | 400));
                let region = moved
                    .and_then(|it| it.headers().get("x-amz-bucket-region"))
                    .map(str::to_owned);
                region.map(BucketAnswer::InRegion).ok_or(error)
            }
        };
        self.call_for_whole(Lane::Reads, send, is_whole).await
    }

    async fn repository(
        &self,
        holder: &Holder,
        config: &SdkConfig,
    ) -> Result<Option<String>, Failure> {
        let ecr = client!(aws_sdk_ecr, config);
        let request = || {
            ecr.get_repository_policy()
                .set_registry_id(holder.account.clone())
                .repository_name(&holder.name)
        };
        Ok(self
            .call(Lane::Reads, async || request().send().await)
            .await?
            .policy_text)
    }

    async fn secret(&self, holder: &Holder, config: &SdkConfig) -> Result<Option<String>, Failure> {
        let secrets = client!(aws_sdk_secretsmanager, config);
        let request = || secrets.get_resource_policy().secret_id(&holder.arn);
        Ok(self
            .call(Lane::Reads, async || request().send().await)
            .await?
            .resource_policy)
    }

    async fn queue(&self, holder: &Holder, config: &SdkConfig) -> Result<Option<String>, Failure> {
        let sqs = client!(aws_sdk_sqs, config);
        let request = || {
            sqs.get_queue_url()
                .queue_name(&holder.name)
                .set_queue_owner_aws_account_id(holder.account.clone())
        };
        let url = self
            .call(Lane::Reads, async || request().send().await)
            .await?
            .queue_url;
        let request = || {
            sqs.get_queue_attributes()
                .set_queue_url(url.clone())
                .attribute_names(QueueAttributeName::Policy)
        };
        let attributes = self
            .call(Lane::Reads, async || request().send().await)
            .await?
            .attributes;
        Ok(attributes.and_then(|mut all| all.remove(&QueueAttributeName::Policy)))
    }
}

/// A resource that is not there may yet be made with any policy, so that is not the same as having none.
fn policy(arn: &str, action: &str, read: Result<Option<String>, Failure>) -> Fact<Attached> {
    match read {
        Ok(Some(json)) if serde_json::from_str::<serde::de::IgnoredAny>(&json).is_err() => {
            Fact::Unread(Unread::Faulted(format!(
                "{action} failed: the answer could not be read"
            )))
        }
        Ok(Some(json)) => Fact::Present(Attached::stored_on_resource(
            format!("the policy of {arn}"),
            &json,
        )),
        Ok(None) | Err(Failure::NoPolicy) => Fact::Absent,
        Err(failure) => Fact::Unread(failure.unread(action)),
    }
}

/// Services make one for each disk or table, bound to its encryption context. Those serve no other call.
fn grant(entry: &GrantListEntry) -> Option<Attached> {
    let constraints = entry.constraints().into_iter();
    let mut contexts = constraints
        .flat_map(|it| {
            [
                it.encryption_context_equals(),
                it.encryption_context_subset(),
            ]
        })
        .flatten();
    if contexts.any(|context| !context.is_empty()) {
        return None;
    }
    let name = format!("the grant {}", entry.grant_id()?);
    let operations = entry
        .operations()
        .iter()
        .map(|it| it.as_str().into())
        .collect();
    Some(grant_policy(
        name,
        entry.grantee_principal()?.into(),
        operations,
        Vec::new(),
    ))
}
