//! An EKS cluster, and the OIDC provider through which IAM believes its pods.

use aws_sdk_eks::Client;
use futures::future::try_join_all;

use super::limiter::Lane;
use super::session::{ListingPage, Session};
use super::whole::client;
use crate::aws::eks::{Association, Cluster, issuer};
use crate::model::{Fact, Unread};

/// Which of a cluster's lists to read.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub associations: bool,
    pub access_entries: bool,
}

impl Session {
    pub async fn cluster(&self, name: &str, wanted: Wanted) -> Fact<Cluster> {
        let eks = client!(aws_sdk_eks, &self.config);
        let described = match self
            .call(Lane::Reads, async || {
                eks.describe_cluster().name(name).send().await
            })
            .await
        {
            Ok(answer) => answer.cluster,
            Err(failure) => return failure.fact("eks:DescribeCluster"),
        };
        let described = described.as_ref();
        let mode = described.and_then(|cluster| {
            cluster
                .access_config()?
                .authentication_mode()?
                .as_str()
                .parse()
                .ok()
        });
        let associations = async {
            if wanted.associations {
                self.associations(&eks, name).await.into()
            } else {
                Fact::NOT_COVERED
            }
        };
        let entries = async {
            if wanted.access_entries {
                self.access_entries(&eks, name).await.into()
            } else {
                Fact::NOT_COVERED
            }
        };
        let (associations, access_entries) = futures::join!(associations, entries);
        Fact::Present(Cluster {
            issuer: described
                .and_then(|cluster| cluster.identity()?.oidc()?.issuer())
                .map(issuer),
            mode,
            associations,
            access_entries,
        })
    }

    /// The audiences that the provider for an issuer takes.
    pub async fn oidc_provider(&self, issuer: &str) -> Fact<Vec<String>> {
        let arn = format!(
            "arn:{}:iam::{}:oidc-provider/{issuer}",
            self.home.partition, self.home.account
        );
        let request = self
            .iam
            .get_open_id_connect_provider()
            .open_id_connect_provider_arn(arn);
        match self
            .call(Lane::Reads, async || request.clone().send().await)
            .await
        {
            Ok(answer) => Fact::Present(answer.client_id_list.unwrap_or_default()),
            Err(failure) => failure.fact("iam:GetOpenIDConnectProvider"),
        }
    }

    async fn associations(&self, eks: &Client, cluster: &str) -> Result<Vec<Association>, Unread> {
        let listing = self.pages(Lane::Reads, async |token| {
            let answer = eks
                .list_pod_identity_associations()
                .cluster_name(cluster)
                .set_next_token(token)
                .send()
                .await;
            answer.map(|answer| ListingPage::by_token(answer.associations, answer.next_token))
        });
        let listed = listing
            .await
            .map_err(|failure| failure.unread("eks:ListPodIdentityAssociations"))?;
        let described = listed.into_iter().map(async |summary| {
            let request = eks
                .describe_pod_identity_association()
                .cluster_name(cluster)
                .set_association_id(summary.association_id);
            let answer = self
                .call(Lane::Reads, async || request.clone().send().await)
                .await;
            let answer =
                answer.map_err(|failure| failure.unread("eks:DescribePodIdentityAssociation"))?;
            let described = answer.association.as_ref();
            let text = |text: Option<&str>| text.filter(|text| !text.is_empty()).map(str::to_owned);
            Ok(Association {
                cluster: None,
                namespace: summary.namespace.unwrap_or_default(),
                service_account: summary.service_account.unwrap_or_default(),
                role: described
                    .and_then(|it| text(it.role_arn()))
                    .unwrap_or_default(),
                target_role: described.and_then(|it| text(it.target_role_arn())),
                policy: described.and_then(|it| text(it.policy())),
                disables_session_tags: described.and_then(|it| it.disable_session_tags())
                    == Some(true),
            })
        });
        let mut associations: Vec<Association> = try_join_all(described).await?;
        associations.sort();
        Ok(associations)
    }

    async fn access_entries(&self, eks: &Client, cluster: &str) -> Result<Vec<String>, Unread> {
        let listing = self.pages(Lane::Reads, async |token| {
            let answer = eks
                .list_access_entries()
                .cluster_name(cluster)
                .set_next_token(token)
                .send()
                .await;
            answer.map(|answer| ListingPage::by_token(answer.access_entries, answer.next_token))
        });
        listing
            .await
            .map_err(|failure| failure.unread("eks:ListAccessEntries"))
    }
}
