//! One account, and how calls to it are made.

use std::collections::HashSet;
use std::sync::Arc;

use aws_config::SdkConfig;
use aws_sdk_iam::error::{ProvideErrorMetadata, SdkError};
use indicatif::ProgressBar;

use tokio::time::{Instant, timeout_at};

use super::failure::Failure;
use super::limiter::{Lane, Limiter};
use super::memo::Memo;
use super::sign_in::{Settings, configure, default_region, no_credentials, not_signed_in};
use super::whole::client;
use crate::aws::access::{Attached, Caller, ScpLevel};
use crate::aws::arn::{Home, Place, PrincipalName};
use crate::model::{Error, Fact, Result, Unread};

const MAX_PAGES: usize = 1_000;

/// The organization's id, and its management account.
pub(super) type Described = Fact<(String, String)>;

/// Signed-in clients for one account.
pub struct Session {
    pub caller: Caller,
    pub home: Home,
    /// As given, or as the environment or profile sets it.
    pub region: Option<String>,
    /// The time that the simulator is told.
    pub now: jiff::Timestamp,
    pub(super) iam: aws_sdk_iam::Client,
    pub(super) organizations: aws_sdk_organizations::Client,
    /// For the clients that few runs need.
    pub(super) config: SdkConfig,
    /// Managed policies by ARN, and SCPs by id.
    pub(super) policies: Memo<Attached>,
    /// The unit or root above each unit, and whether it is the root.
    pub(super) parents: Memo<Result<(String, bool), Unread>>,
    pub(super) levels: Memo<Result<ScpLevel, Unread>>,
    /// Reads the organization on this account's behalf, and has described it.
    pub(super) hub: Option<(Arc<Self>, Described)>,
    pub(super) limiter: Limiter,
    progress: ProgressBar,
}

/// Some items, and where the next ones start.
pub(super) struct ListingPage<T> {
    pub items: Vec<T>,
    pub more: bool,
    pub marker: Option<String>,
}

impl<T> ListingPage<T> {
    /// For the services that end a listing by leaving its token out.
    pub fn by_token(items: Option<Vec<T>>, token: Option<String>) -> Self {
        Self {
            items: items.unwrap_or_default(),
            more: token.is_some(),
            marker: token,
        }
    }
}

impl Session {
    pub async fn open(settings: Settings) -> Result<Self> {
        let deadline = Instant::now() + settings.timeout;
        let region = default_region(&settings).await;
        let signing_in =
            timeout_at(deadline, configure(&settings.sign_in, region.as_deref())).await;
        let (config, long_term_keys) = signing_in.map_err(|_| {
            no_credentials(&settings.sign_in, "they did not arrive before --timeout")
        })??;
        let limiter = Limiter::new(settings.concurrency, deadline);
        let sts = client!(aws_sdk_sts, &config);
        let identity = limiter
            .run(Lane::Reads, async || {
                sts.get_caller_identity()
                    .send()
                    .await
                    .map_err(|error| Failure::of(&error))
            })
            .await;
        let who = PrincipalName::parse(
            identity
                .map_err(|failure| not_signed_in(&failure))?
                .arn()
                .unwrap_or_default(),
        )?;
        Self::new(
            config,
            Caller {
                who,
                long_term_keys,
            },
            region,
            limiter,
            settings.progress,
        )
    }

    pub(super) fn new(
        config: SdkConfig,
        caller: Caller,
        region: Option<String>,
        limiter: Limiter,
        progress: ProgressBar,
    ) -> Result<Self> {
        let home = caller.who.home.clone().ok_or_else(|| {
            Error::new("STS did not name the caller's account").cure("check AWS_ENDPOINT_URL")
        })?;
        if region.as_ref().is_some_and(|region| {
            Place::new(None, Some(region.clone()), None).partition != home.partition
        }) {
            return Err(Error::new(format!(
                "the credentials are for the partition {}, and the region is not",
                home.partition
            ))
            .cure("give one of its regions with --region"));
        }
        Ok(Self {
            caller,
            home,
            region,
            now: jiff::Timestamp::UNIX_EPOCH,
            iam: client!(aws_sdk_iam, &config),
            organizations: client!(aws_sdk_organizations, &config),
            config,
            hub: None,
            policies: Memo::new(),
            parents: Memo::new(),
            levels: Memo::new(),
            limiter,
            progress,
        })
    }

    pub(super) async fn call<T, E: ProvideErrorMetadata>(
        &self,
        lane: Lane,
        send: impl AsyncFn() -> Result<T, SdkError<E>>,
    ) -> Result<T, Failure> {
        self.call_for_whole(lane, send, |_| true).await
    }

    /// For an answer that the SDK passes on unparsed, and so would not notice to be cut.
    pub(super) async fn call_for_whole<T, E: ProvideErrorMetadata>(
        &self,
        lane: Lane,
        send: impl AsyncFn() -> Result<T, SdkError<E>>,
        is_whole: fn(&T) -> bool,
    ) -> Result<T, Failure> {
        self.progress.inc_length(1);
        // The SDK's futures are tens of kilobytes, and hundreds wait at once.
        let result = self
            .limiter
            .run(lane, async || match Box::pin(send()).await {
                Ok(answer) if is_whole(&answer) => Ok(answer),
                Ok(_) => Err(Failure::Transient("its answer is cut short")),
                Err(error) => Err(Failure::of(&error)),
            })
            .await;
        self.progress.inc(1);
        result
    }

    /// Every page of a listing, or none of it: part of a list of policies could hide a Deny.
    pub(super) async fn pages<T, E: ProvideErrorMetadata>(
        &self,
        lane: Lane,
        send: impl AsyncFn(Option<String>) -> Result<ListingPage<T>, SdkError<E>>,
    ) -> Result<Vec<T>, Failure> {
        let (mut items, mut marker, mut seen) = (Vec::new(), None, HashSet::new());
        loop {
            let page = self.call(lane, async || send(marker.clone()).await).await?;
            items.extend(page.items);
            if !page.more {
                return Ok(items);
            }
            marker = page
                .marker
                .filter(|marker| seen.len() < MAX_PAGES && seen.insert(marker.clone()));
            if marker.is_none() {
                return Err(Failure::Transient("its pages do not end"));
            }
        }
    }
}
