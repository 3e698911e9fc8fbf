//! STS, IAM, Organizations, EKS and EC2 on loopback, with the quirks that others have observed of the real ones.
//!
//! It shares no code with iamready: its simulator is a plain matcher of its own, plus what each test scripts.

mod ec2;
mod eks;
mod iam;
mod members;
mod organizations;
mod resources;
mod simulator;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use eks::Cluster;
pub use members::{EXTERNAL_ID, Member};
pub use simulator::{Decision, Pair};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers};

use super::Sandbox;
use super::account::{Account, arn};

type Word = Box<dyn Fn(&Pair<'_>) -> Option<Decision> + Send + Sync>;
type Hook = Box<dyn Fn(&Call) -> Option<Fault> + Send + Sync>;

/// What the endpoint holds, and how it behaves.
pub struct Script {
    pub account: Account,
    /// The ARN that each access key signs in as.
    pub callers: BTreeMap<&'static str, String>,
    /// The most items on a page, whatever `MaxItems` says.
    pub page_size: usize,
    /// The SCPs of the root and of the account, if they may be read.
    pub readable_scps: Option<[Vec<serde_json::Value>; 2]>,
    /// The simulator's word on the organization; `None` lets a pair through.
    pub organization: Word,
    /// Replaces the simulator's word on the identity's policies.
    pub identity: Word,
    /// What the simulator lists as missing keys beside an implicit denial.
    pub missing_keys: Vec<&'static str>,
    /// Answer as before July 2026, with no result for each resource.
    pub old_layout: bool,
    /// The audience of the OIDC provider for each issuer.
    pub providers: BTreeMap<&'static str, &'static str>,
    pub cluster: Option<Cluster>,
    /// The organization's other accounts, each entered through the role `audit`.
    pub members: BTreeMap<String, Member>,
    /// The SCPs of the unit `ou-prod`, besides FullAWSAccess.
    pub unit_scps: Vec<serde_json::Value>,
    /// Resources' policies, by the name or ARN that their service is asked with. Null is none, and an alias has its key's ARN.
    pub resources: BTreeMap<&'static str, serde_json::Value>,
    /// Those of every key.
    pub grants: Vec<serde_json::Value>,
    /// The resource control policy of the root.
    pub rcp: Option<serde_json::Value>,
    /// What EC2 names as the default key for EBS, and whether it encrypts every new disk.
    pub default_volume_key: (&'static str, bool),
    /// Fails a call.
    pub fault: Hook,
    pub delay: Duration,
}

#[derive(Debug, Clone)]
pub struct Call {
    pub action: String,
    pub params: BTreeMap<String, String>,
    pub access_key: String,
    pub signing_region: String,
}

/// An HTTP status, an error code and a message.
pub struct Fault(pub u16, pub &'static str, pub String);

pub struct FakeAws {
    server: MockServer,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl Script {
    /// The user `deployer` is signed in.
    pub fn new(account: Account) -> Self {
        Self {
            account,
            callers: [("AKIADUMMY", arn("user/deployer"))].into(),
            page_size: 1000,
            readable_scps: None,
            organization: Box::new(|_| None),
            identity: Box::new(|_| None),
            missing_keys: Vec::new(),
            old_layout: false,
            providers: BTreeMap::new(),
            cluster: None,
            members: BTreeMap::new(),
            unit_scps: Vec::new(),
            resources: BTreeMap::new(),
            grants: Vec::new(),
            rcp: None,
            default_volume_key: ("alias/aws/ebs", false),
            fault: Box::new(|_| None),
            delay: Duration::ZERO,
        }
    }

    pub fn signed_in_as(self, arn: &str) -> Self {
        Self {
            callers: [("AKIADUMMY", arn.to_owned())].into(),
            ..self
        }
    }

    pub fn failing(self, fault: impl Fn(&Call) -> Option<Fault> + Send + Sync + 'static) -> Self {
        Self {
            fault: Box::new(fault),
            ..self
        }
    }

    /// Refuses the calls whose names start with one of these, for want of permission.
    pub fn refusing(self, starts: &'static [&'static str]) -> Self {
        self.failing(|call| {
            (call.action != "GetCallerIdentity"
                && starts.iter().any(|start| call.action.starts_with(start)))
            .then(Fault::access_denied)
        })
    }

    pub fn start(self) -> FakeAws {
        let calls = Arc::new(Mutex::new(Vec::new()));
        let log = calls.clone();
        let respond = move |request: &Request| {
            let call = Call::of(request);
            log.lock().unwrap().push(call.clone());
            self.respond(
                &call,
                request.headers.contains_key("x-amz-target") || call.params.contains_key("Cluster"),
            )
            .set_delay(self.delay)
        };
        let server = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap()
            .block_on(async {
                let server = MockServer::builder()
                    .disable_request_recording()
                    .start()
                    .await;
                Mock::given(matchers::any())
                    .respond_with(respond)
                    .mount(&server)
                    .await;
                server
            });
        FakeAws { server, calls }
    }

    fn respond(&self, call: &Call, is_json: bool) -> ResponseTemplate {
        let answer = match (self.fault)(call) {
            Some(fault) => Err(fault),
            None if call.entered().is_some() => {
                return self.members[call.entered().unwrap()]
                    .script
                    .respond(&call.as_own(), is_json);
            }
            None if ec2::is_its(call) => Ok(ec2::answer(self, call)),
            None if resources::ACTIONS.contains(&call.action.as_str()) => resources::answer(self, call),
            None if call.params.get("Filter").is_some_and(|it| it == "RESOURCE_CONTROL_POLICY") => {
                let is_attached = self.rcp.is_some() && call.params["TargetId"] == "r-root";
                let listed = Vec::from_iter(is_attached.then(|| serde_json::json!({ "Id": "rcp", "Name": "perimeter" })));
                Ok(serde_json::json!({ "Policies": listed }).to_string())
            }
            None if call.params.get("PolicyId").is_some_and(|it| it == "rcp") => {
                Ok(serde_json::json!({ "Policy": { "Content": self.rcp.as_ref().unwrap().to_string() } }).to_string())
            }
            None if is_json && !self.members.is_empty() => members::organization(self, call),
            None if call.params.contains_key("Cluster") => eks::answer(self, call),
            None if is_json => organizations::answer(self, call),
            None => iam::answer(self, call).map(|result| {
                format!(
                    "<{0}Response><{0}Result>{result}</{0}Result></{0}Response>",
                    call.action
                )
            }),
        };
        match answer {
            Ok(body) => ResponseTemplate::new(200).set_body_string(body),
            Err(Fault(status, code, message)) => {
                // Real errors carry text that changes with every call.
                let id = format!("request-id-{}", fastrand::u64(..));
                let body = if is_json {
                    serde_json::json!({ "__type": code, "Message": message }).to_string()
                } else if ec2::is_its(call) {
                    ec2::error(code, &id)
                } else if call.params.contains_key("Bucket") {
                    format!("<Error><Code>{code}</Code><RequestId>{id}</RequestId></Error>")
                } else {
                    format!(
                        "<ErrorResponse><Error><Code>{code}</Code><Message>{}</Message></Error><RequestId>{id}</RequestId></ErrorResponse>",
                        iam::escape(&message)
                    )
                };
                ResponseTemplate::new(status)
                    .insert_header("x-amzn-requestid", id)
                    .set_body_string(body)
            }
        }
    }
}

impl Fault {
    pub fn access_denied() -> Self {
        Self(
            403,
            "AccessDenied",
            format!(
                "Not authorized; authorization id request-id-{}",
                fastrand::u64(..)
            ),
        )
    }

    pub fn throttling() -> Self {
        Self(400, "Throttling", "Rate exceeded".to_owned())
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self(400, "InvalidInput", message.into())
    }
}

impl Call {
    fn of(request: &Request) -> Self {
        let header = |name: &str| {
            request
                .headers
                .get(name)
                .map(|value| value.to_str().unwrap())
        };
        let (action, params): (String, BTreeMap<String, String>) = match header("x-amz-target") {
            Some(target) => (
                target.rsplit('.').next().unwrap().to_owned(),
                serde_json::from_slice::<BTreeMap<String, serde_json::Value>>(&request.body)
                    .unwrap()
                    .into_iter()
                    .map(|(key, value)| {
                        (
                            key,
                            value
                                .as_str()
                                .map_or_else(|| value.to_string(), str::to_owned),
                        )
                    })
                    .collect(),
            ),
            None if request
                .url
                .query()
                .is_some_and(|query| query.starts_with("policy")) =>
            {
                let bucket = request.url.path().trim_matches('/').to_owned();
                (
                    "GetBucketPolicy".to_owned(),
                    [("Bucket".to_owned(), bucket)].into(),
                )
            }
            None if request.url.path().starts_with("/clusters/") => eks::call(request.url.path()),
            None => {
                let params: BTreeMap<String, String> =
                    form_urlencoded::parse(&request.body).into_owned().collect();
                (params["Action"].clone(), params)
            }
        };
        let scope: Vec<&str> = header("authorization")
            .unwrap()
            .split_once("Credential=")
            .unwrap()
            .1
            .split('/')
            .collect();
        Self {
            action,
            params,
            access_key: scope[0].to_owned(),
            signing_region: scope[2].to_owned(),
        }
    }

    /// The member account whose keys signed it.
    pub fn entered(&self) -> Option<&str> {
        self.access_key.strip_prefix("ASIAIN")
    }

    fn as_own(&self) -> Self {
        Self {
            access_key: "AKIADUMMY".to_owned(),
            ..self.clone()
        }
    }

    pub fn is_simulation(&self) -> bool {
        self.action == "SimulatePrincipalPolicy"
    }

    /// The members of a list parameter.
    pub fn list(&self, name: &str) -> Vec<&str> {
        (1..)
            .map_while(|index| self.params.get(&format!("{name}.member.{index}")))
            .map(String::as_str)
            .collect()
    }
}

impl FakeAws {
    pub fn url(&self) -> String {
        self.server.uri()
    }

    /// A sandbox whose AWS is this endpoint, in eu-west-1.
    pub fn sandbox(&self) -> Sandbox {
        Sandbox::new()
            .env("AWS_ENDPOINT_URL", &self.url())
            .env("AWS_REGION", "eu-west-1")
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    pub fn simulations(&self) -> Vec<Call> {
        self.calls()
            .into_iter()
            .filter(Call::is_simulation)
            .collect()
    }
}
