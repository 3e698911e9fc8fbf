//! Which credentials and region a live check on AWS uses.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::access::AwsAccess;
use super::bind::{asked_about, bind};
use super::place::place;
use crate::aws::account::Account;
use crate::aws::live::{Choice, EntryRole, Hub, Session, Settings, SignIn};
use crate::discover::{AwsInstaller, Installer};
use crate::engine::provider::{Limits, Purpose};
use crate::engine::roster::Roster;
use crate::engine::runtime::block_on;
use crate::engine::subject::PrincipalRef;
use crate::engine::target::Target;
use crate::model::reason::Basis;
use crate::model::{Error, Result};

/// How to sign in, where no installer's config says.
#[derive(Clone)]
pub struct AwsLogin {
    pub profile: Option<String>,
    /// One account among many, and the session from which to enter it.
    pub member: Option<(String, Arc<Hub>)>,
    pub limits: Limits,
}

impl AwsLogin {
    /// Signs in, and finds the accounts that were chosen.
    pub fn open_hub(
        &self,
        roster: &Roster,
        choices: &BTreeSet<Choice>,
        entry: EntryRole,
    ) -> Result<Hub> {
        // A malformed name is found before any call is made.
        bind(roster, &AwsAccess::unread(), Purpose::Check)?;
        let (settings, _) = self.settings(roster)?;
        block_on(Hub::open(settings, entry, choices))
    }

    /// What targets have to agree on to share a session.
    pub(super) fn session_of(target: &Target) -> (Option<SignIn>, Option<String>) {
        (
            installer(target).map(|installer| installer.sign_in.clone()),
            target.variable("region").map(str::to_owned),
        )
    }

    /// A session, and whose credentials it has.
    pub(super) async fn open(&self, roster: &Roster) -> Result<(Session, Basis)> {
        let (settings, signed_in) = self.settings(roster)?;
        Ok(match &self.member {
            Some((account, hub)) => (hub.enter(account, settings).await?, Basis::EnteredAccount),
            None => (Session::open(settings).await?, signed_in),
        })
    }

    fn settings(&self, roster: &Roster) -> Result<(Settings, Basis)> {
        let (sign_in, signed_in) = self.sign_in(roster)?;
        let mut region = None;
        for subject in asked_about(roster, false) {
            region = region.or(place(&subject.target, None, &Account::at(None))?.region);
        }
        let Limits {
            timeout,
            concurrency,
            progress,
        } = self.limits.clone();
        Ok((
            Settings {
                sign_in,
                region,
                timeout,
                concurrency,
                progress,
            },
            signed_in,
        ))
    }

    fn sign_in(&self, roster: &Roster) -> Result<(SignIn, Basis)> {
        let installer = roster.targets().iter().find_map(|target| installer(target));
        let Some(profile) = &self.profile else {
            return Ok(match installer {
                Some(installer) => (
                    installer.sign_in.clone(),
                    Basis::InstallerConfig(installer.origin.clone()),
                ),
                None => (SignIn::Usual, Basis::Credentials),
            });
        };
        let sign_in = SignIn::Profile(profile.clone());
        if let Some(installer) = installer
            && installer.sign_in != sign_in
            && asked_about(roster, false)
                .any(|subject| matches!(subject.principal, PrincipalRef::Caller))
        {
            let cause = format!(
                "the installer would sign in with the credentials that are named here, not with the profile `{profile}`"
            );
            return Err(Error::new(cause)
                .cure("leave --profile out, or say who to check with --principal")
                .at(&installer.origin));
        }
        Ok((sign_in, Basis::Profile(profile.clone())))
    }
}

fn installer(target: &Target) -> Option<&AwsInstaller> {
    match target.installer.as_ref()? {
        Installer::Aws(installer) => Some(installer),
        Installer::Azure(_) => None,
    }
}
