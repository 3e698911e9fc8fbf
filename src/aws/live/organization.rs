//! Service and resource control policies, where Organizations lets the caller read them.

use aws_sdk_organizations::types::{ParentType, PolicySummary, PolicyType};
use futures::future::try_join_all;
use tokio::time::timeout_at;

use super::limiter::Lane;
use super::session::{Described, ListingPage, Session};
use crate::aws::access::{Attached, Organization, ScpLevel};
use crate::aws::policy::Dialect;
use crate::model::{Fact, Unread};

/// The account, five units and the root.
const MAX_LEVELS: usize = 7;

impl Session {
    /// The organization's id. Its SCPs are absent where that shows that none apply, and otherwise still to be read.
    pub async fn organization(&self) -> Organization {
        let described = match &self.hub {
            Some((_, described @ Fact::Present(_))) => described.clone(),
            _ => self.describe_organization().await,
        };
        match described {
            Fact::Present((id, manager)) if manager == self.home.account => {
                unbound(Fact::Present(id))
            }
            Fact::Present((id, _)) => Organization::new(Fact::Present(id), Fact::NOT_COVERED),
            Fact::Absent => unbound(Fact::Absent),
            // It may be the management account, to which no SCP applies.
            Fact::Unread(why) if why.is_passing() => {
                Organization::new(Fact::NOT_COVERED, Fact::Unread(why))
            }
            Fact::Unread(_) => Organization::NOT_COVERED,
        }
    }

    pub(super) async fn describe_organization(&self) -> Described {
        match self
            .call(Lane::Reads, async || {
                self.organizations.describe_organization().send().await
            })
            .await
        {
            Ok(answer) => answer
                .organization
                .and_then(|it| it.id.zip(it.master_account_id))
                .map_or(Fact::NOT_COVERED, Fact::Present),
            Err(failure) => failure.fact("organizations:DescribeOrganization"),
        }
    }

    pub async fn with_scps(&self, organization: &Organization) -> Organization {
        if organization.scps.unread() != Some(&Unread::NotCovered) {
            return organization.clone();
        }
        let reader = self.hub.as_ref().map_or(self, |(hub, _)| hub);
        let levels = timeout_at(
            self.limiter.deadline,
            reader.levels(&self.home.account, &PolicyType::ServiceControlPolicy),
        )
        .await;
        let scps = match levels.unwrap_or_else(|_| {
            Err(Unread::Faulted(
                "they were not read before --timeout".to_owned(),
            ))
        }) {
            // Each level has a policy for as long as SCPs are switched on.
            Ok(levels) if levels.iter().all(|level| level.policies.is_empty()) => Fact::Absent,
            read => read.into(),
        };
        Organization {
            scps,
            ..organization.clone()
        }
    }

    /// They take the same permissions as the SCPs, so they are asked for only where those could be read.
    pub async fn rcps(&self, organization: &Organization) -> Fact<Vec<Attached>> {
        match (&organization.rcps, organization.scps.unread()) {
            (Fact::Unread(_), None) => {}
            (Fact::Unread(_), Some(why)) => return Fact::Unread(why.clone()),
            (known, _) => return known.clone(),
        }
        let reader = self.hub.as_ref().map_or(self, |(hub, _)| hub);
        let levels = reader.levels(&self.home.account, &PolicyType::ResourceControlPolicy);
        let late = |_| {
            Err(Unread::Faulted(
                "they were not read before --timeout".to_owned(),
            ))
        };
        let levels = timeout_at(self.limiter.deadline, levels)
            .await
            .unwrap_or_else(late);
        levels
            .map(|all| all.into_iter().flat_map(|level| level.policies).collect())
            .into()
    }

    async fn levels(&self, account: &str, kind: &PolicyType) -> Result<Vec<ScpLevel>, Unread> {
        let mut targets = vec![account.to_owned()];
        while targets.len() < MAX_LEVELS
            && let Some(child) = targets.first()
        {
            let (parent, is_root) = self.parents.once(child, self.parent(child)).await?;
            targets.insert(0, parent);
            if is_root {
                return try_join_all(targets.iter().map(async |target| {
                    self.levels
                        .once(
                            &format!("{kind} {target}"),
                            self.level(target.clone(), kind),
                        )
                        .await
                }))
                .await;
            }
        }
        Err(no_root())
    }

    async fn parent(&self, child: &str) -> Result<(String, bool), Unread> {
        let answer = self
            .call(Lane::Reads, async || {
                self.organizations
                    .list_parents()
                    .child_id(child)
                    .send()
                    .await
            })
            .await;
        let answer = answer.map_err(|failure| failure.unread("organizations:ListParents"))?;
        let parent = answer.parents().first().ok_or_else(no_root)?;
        Ok((
            parent.id.clone().ok_or_else(no_root)?,
            parent.r#type() == Some(&ParentType::Root),
        ))
    }

    async fn level(&self, target: String, kind: &PolicyType) -> Result<ScpLevel, Unread> {
        let listing = self.pages(Lane::Reads, async |marker| {
            let request = self
                .organizations
                .list_policies_for_target()
                .target_id(&target)
                .filter(kind.clone());
            let answer = request.set_next_token(marker).send().await;
            answer.map(|answer| ListingPage::by_token(answer.policies, answer.next_token))
        });
        let listed = listing
            .await
            .map_err(|failure| failure.unread("organizations:ListPoliciesForTarget"))?;
        let policies = try_join_all(
            listed
                .iter()
                .map(|summary| self.control_policy(summary, kind)),
        )
        .await?;
        Ok(ScpLevel {
            target,
            policies: Attached::in_order(policies),
        })
    }

    async fn control_policy(
        &self,
        summary: &PolicySummary,
        kind: &PolicyType,
    ) -> Result<Attached, Unread> {
        let dialect = if *kind == PolicyType::ResourceControlPolicy {
            Dialect::StoredResource
        } else {
            Dialect::Stored
        };
        let id = summary.id().unwrap_or_default();
        let name = summary.name().unwrap_or(id);
        let fetch = async {
            match self
                .call(Lane::Reads, async || {
                    self.organizations
                        .describe_policy()
                        .policy_id(id)
                        .send()
                        .await
                })
                .await
            {
                Ok(answer) => Attached::stored_as(
                    name,
                    answer
                        .policy()
                        .and_then(|policy| policy.content())
                        .unwrap_or_default(),
                    dialect,
                ),
                Err(failure) => {
                    Attached::unread(name, failure.unread("organizations:DescribePolicy"))
                }
            }
        };
        let policy = self.policies.once(id, fetch).await;
        policy.document.clone().map(|_| policy)
    }
}

/// For an account to which no policy of an organization applies.
fn unbound(id: Fact<String>) -> Organization {
    Organization {
        rcps: Fact::Absent,
        ..Organization::new(id, Fact::Absent)
    }
}

fn no_root() -> Unread {
    Unread::Failed("organizations:ListParents did not lead to a root".to_owned())
}
