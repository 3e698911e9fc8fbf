//! Who each of a plan's AWS providers acts as: the deployer, a role that it assumes, or somebody else.

use std::collections::HashMap;
use std::sync::Arc;

use super::change::{Action, Attributes, Changed, Changes};
use crate::aws::arn::{Arn, is_account_id};
use crate::catalog::{Applied, DEPLOYER, NamedPrincipal};
use crate::input::Node;
use crate::input::placeholder::UNKNOWN;
use crate::model::{Certainty, Origin, Result};
use crate::terraform::{Argument, Plan, ProviderBlock};

/// How the names of a plan's further identities begin.
pub const ASSUMED_ROLE: &str = "assumed-role";
pub const OTHER_CREDENTIALS: &str = "profile";

/// The catalog's type for one `assume_role` block.
const ASSUME_ROLE: &str = "provider.aws";

pub struct Credentials<'a> {
    plan: &'a Plan,
    /// That of the plan's main provider, which is the deployer's.
    pub profile: Option<&'a str>,
    by_provider: HashMap<&'a str, Arc<str>>,
    /// The identity of each role, so that providers which differ only in region share one.
    by_role: HashMap<String, Arc<str>>,
}

impl<'a> Credentials<'a> {
    pub fn new(plan: &'a Plan, main: ProviderBlock<'a>) -> Self {
        Self {
            plan,
            profile: main.text("profile"),
            by_provider: HashMap::new(),
            by_role: HashMap::new(),
        }
    }

    /// The identity that does a provider's work. What it takes to become that one is added to the changes.
    pub fn of(
        &mut self,
        provider: ProviderBlock<'a>,
        changes: &mut Changes<'_>,
    ) -> Result<Applied> {
        let identity = match self.by_provider.get(provider.key) {
            Some(known) => known.clone(),
            None => self.follow(provider, changes)?,
        };
        self.by_provider.insert(provider.key, identity.clone());
        Ok(applied_by(identity))
    }

    fn follow(
        &mut self,
        provider: ProviderBlock<'a>,
        changes: &mut Changes<'_>,
    ) -> Result<Arc<str>> {
        let origin = self
            .plan
            .origin
            .at_address(&format!("provider.{}", provider.key));
        let mut identity: Arc<str> = DEPLOYER.into();
        if let Some(profile) = provider
            .text("profile")
            .filter(|it| Some(*it) != self.profile)
        {
            identity = format!("{OTHER_CREDENTIALS}-{}", plain(profile)).into();
            let about = format!("Whoever the profile {profile} signs in as");
            let who = NamedPrincipal::as_written(None, origin.clone());
            changes.others.insert(identity.to_string(), (about, who));
        }
        let names_a_role =
            |block: &ProviderBlock<'_>| !matches!(block.argument("role_arn"), Argument::Unset);
        let by_token = provider.blocks("assume_role_with_web_identity");
        let steps = Vec::from_iter(
            (by_token.filter(names_a_role).map(|block| (block, false))).chain(
                provider
                    .blocks("assume_role")
                    .filter(names_a_role)
                    .map(|block| (block, true)),
            ),
        );
        for (place, (block, takes_credentials)) in steps.iter().enumerate() {
            let is_last = place + 1 == steps.len();
            let written = block.text("role_arn").filter(|arn| is_role(arn));
            let seen = || self.signed_in_role(provider).filter(|_| is_last);
            let role = written.map(str::to_owned).or_else(seen);
            if *takes_credentials {
                add_assuming(*block, role.as_deref(), identity, &origin, changes)?;
            }
            identity = self.identity_of(
                role,
                provider,
                (!is_last).then_some(place),
                &origin,
                changes,
            );
        }
        Ok(identity)
    }

    fn identity_of(
        &mut self,
        role: Option<String>,
        provider: ProviderBlock<'_>,
        step: Option<usize>,
        origin: &Origin,
        changes: &mut Changes<'_>,
    ) -> Arc<str> {
        if let Some(known) = role.as_ref().and_then(|role| self.by_role.get(role)) {
            return known.clone();
        }
        let alias = provider.key.strip_prefix("aws").unwrap_or(provider.key);
        let mut name = ASSUMED_ROLE.to_owned();
        if !alias.is_empty() {
            name += &format!("-{}", plain(alias.trim_start_matches('.')));
        }
        name.extend(step.map(|step| format!("-step-{}", step + 1)));
        let about = format!("The role that the provider {} assumes", provider.key);
        let who = NamedPrincipal::as_written(role.as_deref(), origin.clone());
        changes.others.insert(name.clone(), (about, who));
        let name: Arc<str> = name.into();
        self.by_role.extend(role.map(|role| (role, name.clone())));
        name
    }

    /// The plan does not show an ARN that is put together, but `aws_caller_identity` tells what came of it.
    fn signed_in_role(&self, provider: ProviderBlock<'_>) -> Option<String> {
        let mut callers = self.plan.of_kinds(&["aws_caller_identity"]);
        let caller = callers.find(|it| self.plan.provider_block(it).key == provider.key)?;
        let session = Arn::parse(caller.text("arn")?)?;
        let name = session
            .resource
            .strip_prefix("assumed-role/")?
            .split('/')
            .next()?;
        let (partition, account) = (session.partition, session.account);
        Some(format!("arn:{partition}:iam::{account}:role/{name}"))
    }
}

fn add_assuming(
    block: ProviderBlock<'_>,
    role: Option<&str>,
    by: Arc<str>,
    origin: &Origin,
    changes: &mut Changes<'_>,
) -> Result<()> {
    let Some(rules) = changes.rules(ASSUME_ROLE, origin)? else {
        return Ok(());
    };
    let mut attributes = Attributes::default();
    for name in &rules.wanted.values {
        let text = match block.argument(name) {
            Argument::Unset => continue,
            _ if name == "role_arn" => role,
            Argument::Value(_) | Argument::Unknown => block.constant(name),
        };
        let value = Node::of_text(0, text.unwrap_or(UNKNOWN));
        attributes.values.insert(name.clone(), value);
    }
    let assuming = Changed {
        kind: ASSUME_ROLE,
        origin: origin.clone(),
        region: None,
        arn: None,
        attributes,
        applied: applied_by(by),
    };
    changes.add(&assuming, &rules, &Action::Keep);
    Ok(())
}

fn applied_by(identity: Arc<str>) -> Applied {
    Applied {
        identity,
        certainty: Certainty::Certain,
        carried: Arc::default(),
    }
}

fn is_role(text: &str) -> bool {
    Arn::parse(text)
        .is_some_and(|arn| is_account_id(arn.account) && arn.resource.starts_with("role/"))
}

/// As an identity's name may have it.
fn plain(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
}
