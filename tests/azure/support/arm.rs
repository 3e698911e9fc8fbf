//! Resource Manager and the token endpoint on loopback. It lists rows as Azure documents; it judges nothing.

use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

use super::tenant::*;
use crate::support::{Run, Sandbox, repository};

const PAGE_SIZE: usize = 2;
const SIGNATURE: &str = "signature-that-must-never-be-shown";

pub struct FakeArm {
    server: MockServer,
    calls: Arc<Mutex<Vec<String>>>,
    /// Its `az` is signed in as the deployer.
    pub sandbox: Sandbox,
}

pub fn token() -> String {
    token_of(DEPLOYER)
}

fn token_of(id: &str) -> String {
    let claims = json!({"oid": id, "appid": DEPLOYER_CLIENT}).to_string();
    format!(
        "eyJhbGciOiJub25lIn0.{}.{SIGNATURE}",
        BASE64_URL_SAFE_NO_PAD.encode(claims)
    )
}

/// Its message is as changeable and as careless as a real one may be.
pub fn error(status: u16, code: &str) -> ResponseTemplate {
    let message = format!("Request {} with {} failed", fastrand::u64(..), token());
    ResponseTemplate::new(status)
        .set_body_json(json!({"error": {"code": code, "message": message}}))
}

fn ok(body: &Value) -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_json(body)
}

impl FakeArm {
    pub fn serve(tenant: &Tenant) -> Self {
        Self::faulty(tenant, |_| None)
    }

    /// `fault` sees each call as [`Self::calls`] gives it, and may answer in the tenant's place.
    pub fn faulty(
        tenant: &Tenant,
        fault: impl Fn(&str) -> Option<ResponseTemplate> + Send + Sync + 'static,
    ) -> Self {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let (tenant, log) = (tenant.clone(), calls.clone());
        let respond = move |request: &Request| {
            let query: Vec<_> = request
                .url
                .query_pairs()
                .map(|(key, value)| format!("{key}={value}"))
                .collect();
            let call = format!(
                "{} {}?{} {}",
                request.method,
                request.url.path(),
                query.join("&"),
                String::from_utf8_lossy(&request.body)
            );
            log.lock().unwrap().push(call.clone());
            fault(&call).unwrap_or_else(|| answer(&tenant, request))
        };
        let server = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
            .block_on(async {
                let server = MockServer::builder().start().await;
                Mock::given(matchers::any())
                    .respond_with(respond)
                    .mount(&server)
                    .await;
                server
            });
        let printed = json!({"accessToken": token(), "expires_on": 4_000_000_000u64, "tokenType": "Bearer", "subscription": SUBSCRIPTION_ID});
        let sandbox = Sandbox::new()
            .env("PATH", repository("fixtures/azure/bin").to_str().unwrap())
            .env("FAKE_AZ_OUTPUT", &printed.to_string())
            .env("AZURE_AUTHORITY_HOST", &server.uri());
        Self {
            server,
            calls,
            sandbox,
        }
    }

    pub fn env(self, name: &str, value: &str) -> Self {
        Self {
            sandbox: self.sandbox.env(name, value),
            ..self
        }
    }

    pub fn uri(&self) -> String {
        self.server.uri()
    }

    /// No live run may show the token.
    pub fn run(&self, line: &str) -> Run {
        self.sandbox
            .run(&format!("{line} --azure-endpoint {}", self.uri()))
            .never_says(SIGNATURE)
            .never_says("eyJ")
    }

    pub fn report(&self, line: &str) -> Run {
        self.run(&format!("{line} --format json"))
    }

    /// The calls that hold a phrase, each as "METHOD PATH?QUERY BODY".
    pub fn calls(&self, phrase: &str) -> Vec<String> {
        self.calls
            .lock()
            .unwrap()
            .iter()
            .filter(|call| call.contains(phrase))
            .cloned()
            .collect()
    }
}

fn is_within(scope: &str, above: &str) -> bool {
    above == MANAGEMENT_GROUP
        || format!("{scope}/")
            .to_lowercase()
            .starts_with(&format!("{above}/").to_lowercase())
}

fn answer(tenant: &Tenant, request: &Request) -> ResponseTemplate {
    let path = request.url.path();
    if path.ends_with("/oauth2/v2.0/token") {
        return ok(
            &json!({"token_type": "Bearer", "expires_in": 3600, "access_token": token_of(tenant.blind_client.unwrap_or(DEPLOYER))}),
        );
    }
    assert_eq!(request.method, "GET");
    let is_by = |id| {
        request
            .headers
            .get("authorization")
            .is_some_and(|header| *header == format!("Bearer {}", token_of(id)))
    };
    let is_blind = tenant.blind_client.is_some_and(is_by);
    if is_blind && path.contains("/Microsoft.Authorization/") {
        return error(403, "AuthorizationFailed");
    }
    if !is_blind && !is_by(DEPLOYER) {
        return error(401, "AuthenticationFailed");
    }
    if path == "/subscriptions" {
        return ok(&json!({"value": [{"subscriptionId": SUBSCRIPTION_ID}]}));
    }
    if path.contains("/providerOperations/") {
        return error(404, "ProviderNotFound");
    }
    if path.contains("/policyDefinitions/") || path.contains("/policySetDefinitions/") {
        let found = tenant.policies.iter().find(|row| row["id"] == path);
        return found.map_or_else(|| error(404, "PolicyDefinitionNotFound"), ok);
    }
    if !is_within(path, SUBSCRIPTION) {
        return error(404, "SubscriptionNotFound");
    }
    if tenant.missing.iter().any(|scope| is_within(path, scope)) {
        return error(404, "ResourceGroupNotFound");
    }
    let found = |rows: &[Value], fits: &dyn Fn(&Value) -> bool| {
        rows.iter()
            .find(|row| fits(row))
            .map_or_else(|| error(404, "ResourceNotFound"), ok)
    };
    let kinds = [
        "/userAssignedIdentities",
        "/federatedIdentityCredentials",
        "/vaults",
    ];
    if let Some(kind) = kinds.into_iter().find(|kind| path.ends_with(kind)) {
        let is_listed = |row: &&Value| {
            let (list, _) = row["id"]
                .as_str()
                .unwrap()
                .rsplit_once('/')
                .unwrap_or_default();
            list == path || (list.ends_with(kind) && !path.contains("/resourceGroups/"))
        };
        return page(
            tenant.resources.iter().filter(is_listed).cloned().collect(),
            request,
        );
    }
    match path.split_once("/providers/Microsoft.Authorization/") {
        Some((_, rest)) if rest.starts_with("roleDefinitions/") => found(&tenant.roles, &|role| {
            rest.ends_with(role["name"].as_str().unwrap())
        }),
        Some((scope, kind)) => page(
            listing(tenant, scope, kind, &parameter(request, "$filter")),
            request,
        ),
        None => match path.strip_prefix(&format!("{SUBSCRIPTION}/providers/")) {
            Some(name) => ok(
                &json!({"namespace": name, "registrationState": if tenant.unregistered.contains(&name) { "NotRegistered" } else { "Registered" }}),
            ),
            None => found(&tenant.resources, &|resource| {
                resource["id"].as_str().unwrap().eq_ignore_ascii_case(path)
            }),
        },
    }
}

fn listing(tenant: &Tenant, scope: &str, kind: &str, filter: &str) -> Vec<Value> {
    let rows = match kind {
        "roleAssignments" => &tenant.assignments,
        "roleEligibilityScheduleInstances" => &tenant.eligible,
        "denyAssignments" => &tenant.denies,
        "locks" => &tenant.locks,
        _ => &tenant.policies,
    };
    let asked = filter
        .split('\'')
        .nth(1)
        .or((filter == "asTarget()").then_some(DEPLOYER));
    let fits = |row: &&Value| {
        let own = row["id"]
            .as_str()
            .unwrap()
            .split("/providers/Microsoft.Authorization/")
            .next()
            .unwrap();
        let holder = row["properties"]["principalId"]
            .as_str()
            .or(row["properties"]["principals"][0]["id"].as_str());
        let is_for = |asked| {
            holder == Some(asked) || (holder == Some(GROUP) && tenant.members.contains(&asked))
        };
        (is_within(scope, own) || (!filter.contains("atScope()") && is_within(own, scope)))
            && if kind.starts_with("policy") {
                row["type"] == format!("Microsoft.Authorization/{kind}")
            } else {
                asked.is_none_or(is_for)
            }
    };
    rows.iter().filter(fits).cloned().collect()
}

fn page(rows: Vec<Value>, request: &Request) -> ResponseTemplate {
    let skipped = parameter(request, "$skipToken").parse().unwrap_or(0);
    let end = rows.len().min(skipped + PAGE_SIZE);
    let mut query = form_urlencoded::Serializer::new(String::new());
    query
        .extend_pairs(
            request
                .url
                .query_pairs()
                .filter(|(key, _)| key != "$skipToken"),
        )
        .append_pair("$skipToken", &end.to_string());
    let next = format!(
        "http://{}{}?{}",
        request.headers["host"].to_str().unwrap(),
        request.url.path(),
        query.finish()
    );
    ok(&json!({"value": rows[skipped..end], "nextLink": (end < rows.len()).then_some(next)}))
}

fn parameter(request: &Request, name: &str) -> String {
    request
        .url
        .query_pairs()
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
        .unwrap_or_default()
}
