//! The credentials from which many accounts are listed and entered.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use aws_credential_types::Credentials;
use aws_credential_types::provider::SharedCredentialsProvider;
use aws_sdk_organizations::types::Account;
use indicatif::ProgressBar;
use tokio::time::{Instant, timeout};

use super::failure::Failure;
use super::limiter::{Lane, Limiter};
use super::session::{Described, ListingPage, Session};
use super::sign_in::Settings;
use super::whole::client;
use crate::aws::access::Caller;
use crate::aws::arn::PrincipalName;
use crate::model::{Error, Result, Unread};

/// The hub serves the whole run. Each account's own `--timeout` bounds what the hub does for it.
const WHOLE_RUN: Duration = Duration::from_secs(24 * 60 * 60);

/// Which of an organization's accounts to check.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    All,
    /// A unit or the root, with all units in it.
    Below(String),
    Account(String),
}

/// How each account is entered.
pub struct EntryRole {
    pub role: String,
    pub external_id: Option<String>,
}

/// The session from which a role is assumed in each chosen account.
pub struct Hub {
    pub chosen: BTreeSet<String>,
    /// Those that were chosen, but are suspended or closed.
    pub skipped: BTreeSet<String>,
    session: Arc<Session>,
    described: Described,
    /// Whether each account that Organizations listed is active.
    listed: BTreeMap<String, bool>,
    entry: EntryRole,
}

impl Hub {
    pub async fn open(
        settings: Settings,
        entry: EntryRole,
        choices: &BTreeSet<Choice>,
    ) -> Result<Self> {
        let patience = settings.timeout;
        let opening = async {
            let session = Session::open(Settings {
                timeout: WHOLE_RUN,
                progress: ProgressBar::hidden(),
                ..settings
            })
            .await?;
            let described = session.describe_organization().await;
            let (chosen, skipped, listed) = Default::default();
            Self {
                chosen,
                skipped,
                session: Arc::new(session),
                described,
                listed,
                entry,
            }
            .choose(choices)
            .await
        };
        let too_slow = |_| {
            Error::new("the accounts were not listed before --timeout")
                .cure("check the network, or allow longer")
        };
        timeout(patience, opening).await.map_err(too_slow)?
    }

    async fn choose(mut self, choices: &BTreeSet<Choice>) -> Result<Self> {
        let unlisted = |why: Unread| {
            Error::new(format!("cannot list the accounts: {why}")).cure(
                "sign in to the management account or a delegated administrator, or give the accounts' ids; \
                 `iamready policy iamready-aws --with organization` prints what it takes",
            )
        };
        let mut named = BTreeSet::new();
        for choice in choices {
            let found = match choice {
                Choice::All => self.session.all_accounts().await.map_err(unlisted)?,
                Choice::Below(unit) => self.session.accounts_below(unit).await.map_err(unlisted)?,
                Choice::Account(id) => {
                    named.insert(id.clone());
                    continue;
                }
            };
            named.extend(found.iter().filter_map(|account| account.id.clone()));
            self.listed.extend(found.iter().filter_map(standing));
        }
        // Accounts that are given by id need no organization, but gain its SCPs where it can be read.
        if named.iter().any(|id| !self.listed.contains_key(id)) {
            self.listed.extend(
                self.session
                    .all_accounts()
                    .await
                    .iter()
                    .flatten()
                    .filter_map(standing),
            );
        }
        (self.skipped, self.chosen) = named
            .into_iter()
            .partition(|id| self.listed.get(id) == Some(&false));
        Ok(self)
    }

    /// A session in one account, with a limiter and a deadline of its own.
    pub async fn enter(&self, id: &str, settings: Settings) -> Result<Session> {
        let (own, limiter) = (
            &self.session,
            Limiter::new(settings.concurrency, Instant::now() + settings.timeout),
        );
        let role = format!(
            "arn:{}:iam::{id}:role/{}",
            own.home.partition,
            self.entry.role.trim_start_matches("role/")
        );
        let (config, caller) = match self.assume(&role, &limiter).await {
            Ok((credentials, who)) => {
                let config = own
                    .config
                    .to_builder()
                    .credentials_provider(SharedCredentialsProvider::new(credentials));
                (
                    config.build(),
                    Caller {
                        who,
                        long_term_keys: false,
                    },
                )
            }
            // Organizations makes its role in every account but the one that manages it.
            Err(Failure::Refused) if id == own.home.account => {
                (own.config.clone(), own.caller.clone())
            }
            Err(Failure::Refused) => {
                return Err(Error::new(format!("cannot assume {role}")).cure(
                    "see that it exists and trusts these credentials, and check --external-id",
                ));
            }
            Err(failure) => {
                return Err(Error::new(format!(
                    "cannot assume {role}: {}",
                    failure.unread("sts:AssumeRole")
                )));
            }
        };
        let mut session = Session::new(
            config,
            caller,
            own.region.clone(),
            limiter,
            settings.progress,
        )?;
        if session.home.account != id {
            return Err(
                Error::new(format!("assuming {role} led to another account"))
                    .cure("check AWS_ENDPOINT_URL"),
            );
        }
        if self.listed.contains_key(id) {
            session.hub = Some((self.session.clone(), self.described.clone()));
        }
        Ok(session)
    }

    async fn assume(
        &self,
        role: &str,
        limiter: &Limiter,
    ) -> Result<(Credentials, PrincipalName), Failure> {
        let request = client!(aws_sdk_sts, &self.session.config)
            .assume_role()
            .role_arn(role)
            .role_session_name("iamready")
            .set_external_id(self.entry.external_id.clone());
        let answer = limiter
            .run(Lane::Reads, async || {
                request
                    .clone()
                    .send()
                    .await
                    .map_err(|error| Failure::of(&error))
            })
            .await?;
        let who = answer
            .assumed_role_user
            .and_then(|user| PrincipalName::parse(&user.arn).ok());
        let (keys, who) = answer
            .credentials
            .zip(who)
            .ok_or(Failure::Transient("the answer could not be read"))?;
        Ok((
            Credentials::new(
                keys.access_key_id,
                keys.secret_access_key,
                Some(keys.session_token),
                None,
                "assumed",
            ),
            who,
        ))
    }
}

/// Its id, and whether it is active. `State` succeeds `Status`, and an answer may have either.
fn standing(account: &Account) -> Option<(String, bool)> {
    let state = account
        .state()
        .map(|state| state.as_str())
        .or(account.status().map(|status| status.as_str()));
    Some((
        account.id.clone()?,
        !matches!(state, Some("SUSPENDED" | "CLOSED")),
    ))
}

impl Session {
    async fn all_accounts(&self) -> Result<Vec<Account>, Unread> {
        let listing = self.pages(Lane::Reads, async |token| {
            let answer = self
                .organizations
                .list_accounts()
                .set_next_token(token)
                .send()
                .await;
            answer.map(|answer| ListingPage::by_token(answer.accounts, answer.next_token))
        });
        listing
            .await
            .map_err(|failure| failure.unread("organizations:ListAccounts"))
    }

    async fn accounts_below(&self, top: &str) -> Result<Vec<Account>, Unread> {
        let (mut accounts, mut waiting, mut seen) =
            (Vec::new(), vec![top.to_owned()], BTreeSet::new());
        while let Some(unit) = waiting.pop() {
            let own = self.pages(Lane::Reads, async |token| {
                let answer = self
                    .organizations
                    .list_accounts_for_parent()
                    .parent_id(&unit)
                    .set_next_token(token)
                    .send()
                    .await;
                answer.map(|answer| ListingPage::by_token(answer.accounts, answer.next_token))
            });
            let units = self.pages(Lane::Reads, async |token| {
                let request = self
                    .organizations
                    .list_organizational_units_for_parent()
                    .parent_id(&unit);
                let answer = request.set_next_token(token).send().await;
                answer.map(|answer| {
                    ListingPage::by_token(answer.organizational_units, answer.next_token)
                })
            });
            let (own, units) = futures::join!(own, units);
            accounts.extend(
                own.map_err(|failure| failure.unread("organizations:ListAccountsForParent"))?,
            );
            let units = units.map_err(|failure| {
                failure.unread("organizations:ListOrganizationalUnitsForParent")
            })?;
            waiting.extend(
                units
                    .into_iter()
                    .filter_map(|unit| unit.id)
                    .filter(|id| seen.insert(id.clone())),
            );
        }
        Ok(accounts)
    }
}
