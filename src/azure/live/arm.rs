//! Resource Manager's calls. The authorization SDK is built on an older `azure_core`, and is bridged here.

use std::collections::BTreeMap;
use std::sync::Arc;

use azure_core::http::Url;
use azure_core_legacy as legacy;
use azure_mgmt_authorization::package_2022_05_01_preview::Client;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::transport::{ArmFailure, Transport};
use crate::azure::cluster::{Cluster, Subnet};
use crate::azure::directory::{ClientIdentity, Credential};
use crate::azure::import::{ArmRow, aks, identities, policies, rows};
use crate::azure::policy::{Definition, Exemption, PolicyAssignment};
use crate::azure::rbac::{Assignment, Deny, Lock, Plane, Registration, Role};
use crate::azure::vault_access::VaultMode;
use crate::azure::{Id, Scope};
use crate::input::{Fields, KeyMatch, Source};
use crate::model::{Error, Fact, Result, Unread};

/// A listing this long is going round in a circle.
const MAX_PAGES: usize = 500;
const AUTHORIZATION: &str = "providers/Microsoft.Authorization";
const IDENTITY_VERSION: &str = "2023-01-31";
const VAULT_VERSION: &str = "2023-07-01";
const POLICY_VERSION: &str = "2023-04-01";
const READ_VAULTS: &str = "Microsoft.KeyVault/vaults/read";
const NOT_A_LIST: ArmFailure = ArmFailure::Other("the answer is not a list");

/// The calls to Azure Resource Manager.
pub struct Arm {
    transport: Arc<Transport>,
    sdk: Client,
}

/// What a call needs and where it goes, for when it fails.
struct ArmCall<'a>(&'a str, &'a Scope);

impl Arm {
    pub fn new(transport: Transport) -> Self {
        let transport = Arc::new(transport);
        let options = legacy::ClientOptions::new(legacy::TransportOptions::new(transport.clone()))
            .retry(legacy::RetryOptions::none());
        Self {
            sdk: Client::new(
                transport.origin.clone(),
                transport.clone(),
                Vec::new(),
                options,
            ),
            transport,
        }
    }

    pub async fn assignments(&self, scope: Scope, filter: &str) -> Result<Fact<Vec<Assignment>>> {
        let pages = self
            .sdk
            .role_assignments_client()
            .list_for_scope(relative(&scope))
            .filter(filter)
            .into_stream();
        ArmCall("Microsoft.Authorization/roleAssignments/read", &scope)
            .list(from_sdk(pages), rows::assignment)
            .await
    }

    pub async fn eligible(&self, scope: Scope, filter: &str) -> Result<Fact<Vec<Assignment>>> {
        let client = self.sdk.role_eligibility_schedule_instances_client();
        let pages = from_sdk(
            client
                .list_for_scope(relative(&scope))
                .filter(filter)
                .into_stream(),
        );
        ArmCall(
            "Microsoft.Authorization/roleEligibilityScheduleInstances/read",
            &scope,
        )
        .list(pages, rows::assignment)
        .await
    }

    pub async fn role(&self, scope: Scope, id: &Id) -> Result<Fact<Role>> {
        let answer = async {
            self.sdk
                .role_definitions_client()
                .get(relative(&scope), id.as_str())
                .send()
                .await?
                .into_raw_response()
                .json()
                .await
        };
        ArmCall("Microsoft.Authorization/roleDefinitions/read", &scope)
            .one(answer.await.map_err(failure), |row| Ok(rows::role(row)?.1))
    }

    /// The SDK's version does not tell a deny that only audits from one that blocks, so it is the second choice.
    pub async fn denies(&self, scope: Scope, filter: &str) -> Result<Fact<Vec<Deny>>> {
        let call = ArmCall("Microsoft.Authorization/denyAssignments/read", &scope);
        let mut url = self.url(
            &scope.join(AUTHORIZATION).join("denyAssignments"),
            "2024-07-01-preview",
        );
        url.query_pairs_mut().append_pair("$filter", filter);
        let mut pages = Box::pin(self.pages(url).peekable());
        if let Some(Err(failure)) = pages.as_mut().peek().await
            && (matches!(failure, ArmFailure::Status(400, _)) || lacks_version(failure))
        {
            let stable = self
                .sdk
                .deny_assignments_client()
                .list_for_scope(relative(&scope))
                .filter(filter)
                .into_stream();
            return call.list(from_sdk(stable), rows::deny).await;
        }
        call.list(pages, rows::deny).await
    }

    pub async fn locks(&self, scope: Scope) -> Result<Fact<Vec<Lock>>> {
        let pages = self.pages(self.url(&scope.join(AUTHORIZATION).join("locks"), "2016-09-01"));
        ArmCall("Microsoft.Authorization/locks/read", &scope)
            .list(pages, rows::lock)
            .await
    }

    /// With no filter, it has those above, at and below the scope.
    pub async fn policy_assignments(&self, scope: &Scope) -> Result<Fact<Vec<PolicyAssignment>>> {
        let path = scope.join(AUTHORIZATION).join("policyAssignments");
        ArmCall("Microsoft.Authorization/policyAssignments/read", scope)
            .list(
                self.pages(self.url(&path, POLICY_VERSION)),
                policies::assignment,
            )
            .await
    }

    pub async fn policy_exemptions(&self, scope: &Scope) -> Result<Fact<Vec<Exemption>>> {
        let path = scope.join(AUTHORIZATION).join("policyExemptions");
        let (pages, now) = (
            self.pages(self.url(&path, "2022-07-01-preview")),
            Timestamp::now(),
        );
        let listing = ArmCall("Microsoft.Authorization/policyExemptions/read", scope)
            .list(pages, |row| policies::exemption(row, now))
            .await?;
        Ok(listing.map(|rows| rows.into_iter().flatten().collect()))
    }

    /// Or an initiative.
    pub async fn policy_definition(&self, id: &Scope) -> Result<Fact<Definition>> {
        let answer = self.transport.get(&self.url(id, POLICY_VERSION)).await;
        let permission = format!("Microsoft.Authorization/{}/read", definition_kind(id));
        ArmCall(&permission, id).one(answer, |row| Ok(policies::definition(row)?.1))
    }

    /// Those of the same kind as `like` that a subscription has or inherits.
    pub async fn custom_definitions(
        &self,
        subscription: &Id,
        like: &Scope,
    ) -> Result<Fact<BTreeMap<Scope, Definition>>> {
        let (scope, kind) = (Scope::of_subscription(subscription), definition_kind(like));
        let mut url = self.url(&scope.join(AUTHORIZATION).join(kind), POLICY_VERSION);
        url.query_pairs_mut()
            .append_pair("$filter", "policyType eq 'Custom'");
        let permission = format!("Microsoft.Authorization/{kind}/read");
        let listing = ArmCall(&permission, &scope)
            .list(self.pages(url), policies::definition)
            .await?;
        Ok(listing.map(BTreeMap::from_iter))
    }

    pub async fn provider(&self, subscription: &Id, namespace: &str) -> Result<Fact<Registration>> {
        let scope = Scope::of_subscription(subscription);
        let answer = self
            .transport
            .get(&self.url(&scope.join("providers").join(namespace), "2022-09-01"))
            .await;
        ArmCall("Microsoft.Resources/subscriptions/providers/read", &scope)
            .one(answer, rows::registration)
    }

    /// The plane of each of a provider's operations, by lower-case name. One that is on both counts as control.
    pub async fn planes(&self, namespace: &str) -> Result<Fact<BTreeMap<String, Plane>>> {
        let mut url = self.url(
            &Scope::root()
                .join(AUTHORIZATION)
                .join("providerOperations")
                .join(namespace),
            "2022-04-01",
        );
        url.query_pairs_mut()
            .append_pair("$expand", "resourceTypes");
        ArmCall(
            "Microsoft.Authorization/providerOperations/read",
            &Scope::root(),
        )
        .one(self.transport.get(&url).await, |provider| {
            let mut planes = BTreeMap::new();
            for operation in provider
                .list("operations")
                .chain(provider.all_at("resourceTypes.operations"))
            {
                let plane = if operation.is("isDataAction", "true") {
                    Plane::Data
                } else {
                    Plane::Control
                };
                let known = planes
                    .entry(operation.required("name")?.to_ascii_lowercase())
                    .or_insert(plane);
                *known = plane.min(*known);
            }
            Ok(planes)
        })
    }

    pub async fn cluster(&self, id: &Scope) -> Result<Fact<Cluster>> {
        let answer = self.transport.get(&self.url(id, "2024-05-01")).await;
        ArmCall("Microsoft.ContainerService/managedClusters/read", id).one(answer, aks::cluster)
    }

    pub async fn subnet(&self, id: &Scope) -> Result<Fact<Subnet>> {
        let answer = self.transport.get(&self.url(id, "2022-07-01")).await;
        ArmCall("Microsoft.Network/virtualNetworks/subnets/read", id)
            .one(answer, |row| Ok(aks::subnet(row)?.1))
    }

    /// A user-assigned identity, with its client id.
    pub async fn identity(&self, id: &Scope) -> Result<Fact<(Id, ClientIdentity)>> {
        let answer = self.transport.get(&self.url(id, IDENTITY_VERSION)).await;
        ArmCall("Microsoft.ManagedIdentity/userAssignedIdentities/read", id)
            .one(answer, identities::managed_identity)
    }

    /// Each with its client id.
    pub async fn identities(&self, subscription: &Id) -> Result<Fact<Vec<(Id, ClientIdentity)>>> {
        let scope = Scope::of_subscription(subscription);
        let path = scope.join("providers/Microsoft.ManagedIdentity/userAssignedIdentities");
        let pages = self.pages(self.url(&path, IDENTITY_VERSION));
        ArmCall(
            "Microsoft.ManagedIdentity/userAssignedIdentities/read",
            &scope,
        )
        .list(pages, identities::managed_identity)
        .await
    }

    pub async fn credentials(&self, identity: &Scope) -> Result<Fact<Vec<Credential>>> {
        let path = identity.join("federatedIdentityCredentials");
        let pages = self.pages(self.url(&path, IDENTITY_VERSION));
        ArmCall(
            "Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/read",
            identity,
        )
        .list(pages, |row| Ok(identities::credential(row)?.1))
        .await
    }

    pub async fn vaults(&self, subscription: &Id) -> Result<Fact<Vec<(Scope, Fact<VaultMode>)>>> {
        let scope = Scope::of_subscription(subscription);
        let path = scope.join("providers/Microsoft.KeyVault/vaults");
        let pages = self.pages(self.url(&path, VAULT_VERSION));
        ArmCall(READ_VAULTS, &scope)
            .list(pages, identities::vault)
            .await
    }

    pub async fn vault_mode(&self, id: &Scope) -> Result<Fact<VaultMode>> {
        let answer = self.transport.get(&self.url(id, VAULT_VERSION)).await;
        let vault = ArmCall(READ_VAULTS, id).one(answer, identities::vault)?;
        Ok(vault.and_then(|(_, mode)| mode))
    }

    pub async fn subscriptions(&self) -> Result<Fact<Vec<(Id, bool)>>> {
        let pages = self.pages(self.url(&Scope::new("/subscriptions"), "2022-12-01"));
        let is_enabled =
            |row: Fields<'_>| !matches!(row.node.text_at("state"), Some("Disabled" | "Deleted"));
        let id = |row: Fields<'_>| {
            Ok((
                Id::subscription(row.required("subscriptionId")?)?,
                is_enabled(row),
            ))
        };
        ArmCall("Microsoft.Resources/subscriptions/read", &Scope::root())
            .list(pages, id)
            .await
    }

    fn url(&self, path: &Scope, version: &str) -> Url {
        let mut url = self.transport.origin.clone();
        url.set_path(path.path());
        url.query_pairs_mut().append_pair("api-version", version);
        url
    }

    fn pages(&self, first: Url) -> impl Stream<Item = Result<Value, ArmFailure>> {
        stream::try_unfold(Some(first), move |url| async move {
            let Some(url) = url else { return Ok(None) };
            let page = self.transport.get(&url).await?;
            let next = page
                .get("nextLink")
                .and_then(Value::as_str)
                .filter(|link| !link.is_empty());
            let next = next
                .map(|link| url.join(link))
                .transpose()
                .map_err(|_| ArmFailure::Other("its `nextLink` is not a URL"))?;
            Ok(Some((page, next)))
        })
    }
}

impl ArmCall<'_> {
    /// A listing counts only when every page of it was read.
    async fn list<T>(
        &self,
        pages: impl Stream<Item = Result<Value, ArmFailure>>,
        read: impl Fn(Fields<'_>) -> Result<T>,
    ) -> Result<Fact<Vec<T>>> {
        let mut pages = std::pin::pin!(pages);
        let mut all = Vec::new();
        for number in 0..MAX_PAGES {
            let Some(page) = pages.next().await else {
                return Ok(Fact::Present(all));
            };
            let page = page.and_then(|page| {
                if is_list(&page) {
                    Ok(page)
                } else {
                    Err(NOT_A_LIST)
                }
            });
            match self.one(page, |page| {
                page.list("value").map(&read).collect::<Result<Vec<T>>>()
            })? {
                Fact::Present(rows) => all.extend(rows),
                Fact::Absent if number == 0 => return Ok(Fact::Absent),
                Fact::Absent => {
                    return Ok(Fact::Unread(Unread::Failed(
                        "a page of the listing was gone".to_owned(),
                    )));
                }
                Fact::Unread(why) => return Ok(Fact::Unread(why)),
            }
        }
        Ok(Fact::Unread(Unread::Failed(format!(
            "the listing has more than {MAX_PAGES} pages"
        ))))
    }

    fn one<T>(
        &self,
        answer: Result<Value, ArmFailure>,
        read: impl Fn(Fields<'_>) -> Result<T>,
    ) -> Result<Fact<T>> {
        let body = match answer {
            Ok(body) => body,
            Err(failure) => return self.failed(&failure),
        };
        let read = Source::new("Resource Manager", body.to_string())
            .documents()
            .and_then(|documents| {
                let document = documents.first().ok_or_else(|| Error::new("it is empty"))?;
                read(document.fields(KeyMatch::Arm))
            });
        Ok(read
            .map_err(|error| {
                Unread::Failed(format!("the answer was not understood: {}", error.cause))
            })
            .into())
    }

    fn failed<T>(&self, failure: &ArmFailure) -> Result<Fact<T>> {
        let Self(permission, scope) = *self;
        let subscription = scope
            .subscription()
            .map(|id| format!(" {id}"))
            .unwrap_or_default();
        match failure {
            ArmFailure::Status(_, code)
                if ["SubscriptionNotFound", "InvalidSubscriptionId", "InvalidAuthenticationTokenTenant"]
                    .contains(&code.as_str()) =>
            {
                Err(Error::new(format!(
                    "the subscription{subscription} is not in the tenant that you are signed in to ({code})"
                ))
                .cure("compare it with `az account list`, and check the tenant and --azure-cloud"))
            }
            ArmFailure::Status(401, code) => Err(Error::new(format!("Azure refused the sign-in ({code})"))
                .cure("sign in again, with `az login` or new credentials, and check --azure-cloud")),
            ArmFailure::Status(403, _) => Ok(Fact::Unread(Unread::Refused(permission.to_owned()))),
            ArmFailure::Status(404, _) if !lacks_version(failure) => Ok(Fact::Absent),
            ArmFailure::Status(429, _) => Ok(Fact::Unread(Unread::Throttled(permission.to_owned()))),
            other => Ok(Fact::Unread(Unread::Failed(other.to_string()))),
        }
    }
}

/// Resource Manager answers an api-version that it does not have with a 404, which says nothing of the scope.
fn lacks_version(failure: &ArmFailure) -> bool {
    matches!(failure, ArmFailure::Status(404, code) if code == "InvalidResourceType")
}

fn definition_kind(id: &Scope) -> &'static str {
    if id.is_a("policySetDefinitions") {
        "policySetDefinitions"
    } else {
        "policyDefinitions"
    }
}

fn is_list(page: &Value) -> bool {
    page.get("value").is_some_and(Value::is_array)
}

/// The SDK puts its own slash before a scope.
fn relative(scope: &Scope) -> &str {
    scope.path().trim_start_matches('/')
}

/// The SDK's pages as JSON again, so that one reader serves files and live answers.
fn from_sdk<Page: Serialize>(
    pages: impl Stream<Item = legacy::Result<Page>>,
) -> impl Stream<Item = Result<Value, ArmFailure>> {
    pages.map_err(failure).map(|page| {
        let mut page = serde_json::to_value(page?).map_err(|_| NOT_A_LIST)?;
        page.as_object_mut()
            .ok_or(NOT_A_LIST)?
            .entry("value")
            .or_insert(Value::Array(Vec::new()));
        Ok(page)
    })
}

fn failure(error: legacy::Error) -> ArmFailure {
    error
        .downcast_ref()
        .cloned()
        .unwrap_or(ArmFailure::Other("the answer was not understood"))
}

#[async_trait::async_trait]
impl legacy::HttpClient for Transport {
    async fn execute_request(&self, request: &legacy::Request) -> legacy::Result<legacy::Response> {
        // The SDK would take any object for an empty listing.
        let is_one_role = request.url().path().contains("/roleDefinitions/");
        let body = self.get(request.url()).await.and_then(|body| {
            if is_one_role || is_list(&body) {
                Ok(body)
            } else {
                Err(NOT_A_LIST)
            }
        });
        let body =
            body.map_err(|failure| legacy::Error::new(legacy::error::ErrorKind::Other, failure))?;
        let body = Box::pin(stream::iter([Ok(body.to_string().into())]));
        Ok(legacy::Response::new(
            legacy::StatusCode::Ok,
            legacy::headers::Headers::new(),
            body,
        ))
    }
}

#[async_trait::async_trait]
impl legacy::auth::TokenCredential for Transport {
    async fn get_token(&self, _: &[&str]) -> legacy::Result<legacy::auth::AccessToken> {
        Ok(legacy::auth::AccessToken::new(
            self.token.token.secret().to_owned(),
            self.token.expires_on,
        ))
    }

    async fn clear_cache(&self) -> legacy::Result<()> {
        Ok(())
    }
}
