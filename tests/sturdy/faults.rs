//! Seeded faults on both live paths. `IAMREADY_FAULT_RUNS` sets how many runs each gets (`make faults`).

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::azure::support as azure;

use crate::support::account::{Account, admin, allow, deny, policy, with};
use crate::support::fake_aws::{Decision, Script};
use crate::support::relay::{Relay, Request, response};
use crate::support::{Run, Sandbox};

const TIMEOUT: Duration = Duration::from_secs(3);
/// Only tells a run that never ends from one on a busy machine.
const HANG: Duration = Duration::from_secs(60);
const ENDLESS: &str = "endless";

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    Throttle,
    ServerError,
    Reset,
    Stall,
    CutBody,
    EndlessPages,
    Expiry,
}

/// What becomes of a call that has failed before.
#[derive(Clone, Copy, PartialEq)]
enum Retry {
    Fails,
    MayFail,
    Passes,
}

/// What goes wrong in one run, and how often.
struct Weather {
    rng: Rng,
    kinds: Vec<Fault>,
    chance: f64,
    retry: Retry,
    failed: HashMap<String, Fault>,
    has_expired: bool,
    pages: usize,
}

impl Weather {
    fn new(seed: u64) -> Self {
        use Fault::*;
        let mut rng = Rng::with_seed(seed);
        let kinds = (0..rng.usize(1..4))
            .map(|_| {
                rng.choice([
                    Throttle,
                    ServerError,
                    Reset,
                    Stall,
                    CutBody,
                    EndlessPages,
                    Expiry,
                ])
                .unwrap()
            })
            .collect();
        let chance = rng.choice([0.03, 0.1, 0.3]).unwrap();
        let retry = if rng.bool() {
            Retry::Fails
        } else {
            Retry::MayFail
        };
        Self {
            rng,
            kinds,
            chance,
            retry,
            failed: HashMap::new(),
            has_expired: false,
            pages: 0,
        }
    }

    /// Every call fails once, in a way that a retry mends.
    fn passing() -> Self {
        Self {
            kinds: vec![Fault::ServerError, Fault::Reset, Fault::CutBody],
            chance: 1.0,
            retry: Retry::Passes,
            ..Self::new(0)
        }
    }

    fn strikes(&mut self, request: &Request) -> Option<Fault> {
        let call = format!(
            "{} {:?} {}",
            request.line,
            request.header("x-amz-target"),
            request.body
        );
        if call.contains(ENDLESS) {
            return Some(Fault::EndlessPages);
        }
        let again = match (self.failed.get(&call), self.retry) {
            (Some(_), Retry::Passes) => return None,
            (Some(fault), Retry::Fails) => Some(*fault),
            _ => self.has_expired.then_some(Fault::Expiry),
        };
        let fault = again.or_else(|| {
            self.rng
                .choice(&self.kinds)
                .copied()
                .filter(|_| self.rng.f64() < self.chance)
        })?;
        self.has_expired |= fault == Fault::Expiry;
        self.failed.insert(call, fault);
        Some(fault)
    }
}

fn error(request: &Request, aws: (u16, &str), azure: (u16, &str)) -> (u16, String) {
    match (
        request.line.starts_with("GET"),
        request.header("x-amz-target"),
    ) {
        (true, _) if request.line.contains("?policy") => {
            (aws.0, format!("<Error><Code>{}</Code></Error>", aws.1))
        }
        (true, _) => (azure.0, json!({ "error": { "code": azure.1 } }).to_string()),
        (false, Some(_)) => (aws.0, json!({ "__type": aws.1 }).to_string()),
        (false, None) => (
            aws.0,
            format!(
                "<ErrorResponse><Error><Code>{}</Code></Error></ErrorResponse>",
                aws.1
            ),
        ),
    }
}

/// A page with nothing on it but the way to one more.
fn endless(request: &Request, number: usize) -> Option<String> {
    let marker = format!("{ENDLESS}{number}");
    let action = request
        .body
        .strip_prefix("Action=")
        .and_then(|rest| rest.split('&').next());
    match (action, request.header("x-amz-target"), request.line.split([' ', '?']).nth(1)?) {
        (Some(action), ..) if action.starts_with("List") || action.starts_with("Simulate") => Some(format!(
            "<{action}Response><{action}Result><IsTruncated>true</IsTruncated><Marker>{marker}</Marker></{action}Result></{action}Response>"
        )),
        (_, Some(target), _) if target.ends_with("ForTarget") => {
            Some(json!({ "Policies": [], "NextToken": marker }).to_string())
        }
        (.., path) if ["Assignments", "Exemptions", "locks"].iter().any(|end| path.ends_with(end)) => Some(
            json!({ "value": [], "nextLink": format!("http://{}{path}?{marker}", request.header("host")?) })
                .to_string(),
        ),
        _ => None,
    }
}

fn serve(weather: &Mutex<Weather>, upstream: &str, mut stream: TcpStream) -> io::Result<()> {
    let request = Request::read(&mut stream)?;
    let (fault, page) = {
        let mut weather = weather.lock().unwrap();
        weather.pages += 1;
        (weather.strikes(&request), weather.pages)
    };
    let answer = match fault {
        Some(Fault::Throttle) => error(&request, (400, "Throttling"), (429, "TooManyRequests")),
        Some(Fault::ServerError) => error(
            &request,
            (503, "ServiceUnavailable"),
            (500, "InternalServerError"),
        ),
        Some(Fault::Expiry) => error(
            &request,
            (403, "ExpiredToken"),
            (401, "ExpiredAuthenticationToken"),
        ),
        Some(Fault::Reset) => {
            return tokio::net::TcpSocket::from_std_stream(stream).set_zero_linger();
        }
        Some(Fault::Stall) => return stream.read(&mut [0]).map(drop),
        Some(Fault::EndlessPages) => endless(&request, page)
            .map_or_else(|| request.forward(upstream), |body| Ok((200, body)))?,
        Some(Fault::CutBody) | None => request.forward(upstream)?,
    };
    let whole = response(answer.clone());
    stream.write_all(&match fault {
        // Either the connection ends early, or something in between has shortened the body and its length alike.
        Some(Fault::CutBody) if page % 2 == 0 => whole[..whole.len() - answer.1.len() / 2].to_vec(),
        Some(Fault::CutBody) => {
            response((answer.0, answer.1[..page * 37 % answer.1.len()].to_owned()))
        }
        _ => whole,
    })
}

fn verdicts(run: &Run) -> BTreeMap<String, Value> {
    let topic = |finding: &Value| {
        format!(
            "{} {} {}",
            finding["identity"], finding["action"], finding["resource"]
        )
    };
    run.findings()
        .iter()
        .map(|finding| (topic(finding), finding["verdict"].clone()))
        .collect()
}

/// `command` is the check, against the endpoint that it is given.
fn withstands(cloud: &str, upstream: &str, command: impl Fn(&str) -> assert_cmd::Command + Sync) {
    let runs: u64 = std::env::var("IAMREADY_FAULT_RUNS").map_or(16, |runs| runs.parse().unwrap());
    let calm = verdicts(&Run::of(command(upstream).args(["--format", "json"])).exits(1));
    assert!(
        calm.values().any(|verdict| verdict == "allowed")
            && calm.values().all(|verdict| verdict != "unknown"),
        "{calm:#?}"
    );
    let relay = |weather: Weather| {
        let (weather, upstream) = (Mutex::new(weather), upstream.to_owned());
        Relay::start(move |stream| serve(&weather, &upstream, stream))
    };
    let passing = relay(Weather::passing());
    let recovered = Run::of(command(&passing.url()).arg("--format=json")).exits(1);
    assert_eq!(verdicts(&recovered), calm);
    let one = |seed: u64| {
        let (relay, start) = (relay(Weather::new(seed)), Instant::now());
        let run = Run::of(
            command(&relay.url())
                .args(["--format=json", &format!("--timeout={}", TIMEOUT.as_secs())])
                .timeout(HANG),
        );
        let took = start.elapsed();
        assert_ne!(run.code, 0, "seed {seed}");
        if run.code == 2 {
            return ("could not run", took);
        }
        let found = verdicts(&run);
        let is_open = |identity: &str| {
            found
                .get(&format!("{identity} null null"))
                .is_some_and(|verdict| verdict == "unknown")
        };
        for (topic, verdict) in &found {
            assert!(
                verdict == "unknown" || calm.get(topic) == Some(verdict),
                "seed {seed}: {topic} is {verdict}\n{}",
                run.stdout
            );
        }
        for topic in calm.keys().filter(|topic| !found.contains_key(*topic)) {
            assert!(
                is_open(topic.split(' ').next().unwrap()),
                "seed {seed}: {topic} is gone\n{}",
                run.stdout
            );
        }
        (
            if found == calm {
                "the same"
            } else {
                "some unknown"
            },
            took,
        )
    };
    let one = &one;
    let results: Vec<_> = std::thread::scope(|scope| {
        let lanes: Vec<_> = (0..4)
            .map(|lane| scope.spawn(move || (lane..runs).step_by(4).map(one).collect::<Vec<_>>()))
            .collect();
        lanes
            .into_iter()
            .flat_map(|lane| lane.join().unwrap())
            .collect()
    });
    let mut tally = BTreeMap::<&str, usize>::new();
    results
        .iter()
        .for_each(|(outcome, _)| *tally.entry(outcome).or_default() += 1);
    let longest = results.iter().map(|(_, took)| took).max().unwrap();
    println!(
        "{cloud}: {runs} runs, {tally:?}; the longest took {longest:.2?} with a timeout of {TIMEOUT:?}"
    );
    assert!(
        tally.contains_key("the same"),
        "no run reached the fault-free verdicts"
    );
    assert!(tally.len() > 1, "the faults changed nothing");
}

/// One action for each layer that can block it, so that losing any one answer would show as a false "allowed".
#[test]
fn on_aws_a_verdict_is_the_calm_one_or_unknown() {
    on_aws(
        "AWS",
        Some([vec![admin(), policy([deny("sqs:*", "*")])], vec![admin()]]),
    );
}

#[test]
fn so_it_is_with_an_scp_that_only_the_simulator_sees() {
    on_aws("AWS, with the SCPs unreadable", None);
}

#[test]
fn so_it_is_with_the_policies_of_resources_and_an_rcp() {
    const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/1";
    const SECRET: &str = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf";
    let to_all = |statement| with(statement, "Principal", "*");
    let guard = policy([
        to_all(allow("*", "*")),
        to_all(deny(
            "kms:Decrypt s3:GetObject sqs:SendMessage ecr:PutImage secretsmanager:GetSecretValue",
            "*",
        )),
    ]);
    let aws = Script {
        readable_scps: Some([vec![admin()], vec![admin()]]),
        resources: [KEY, SECRET, "logs", "jobs", "app"]
            .map(|name| (name, guard.clone()))
            .into(),
        rcp: Some(policy([to_all(deny("s3:DeleteObject", "*"))])),
        ..Script::new(Account::new().user("deployer", [admin()]))
    };
    let needs = [
        (KEY, "kms:Decrypt kms:Encrypt"),
        (SECRET, "secretsmanager:GetSecretValue"),
        (
            "arn:aws:s3:::logs/a",
            "s3:DeleteObject s3:GetObject s3:PutObject",
        ),
        ("arn:aws:sqs:eu-west-1:111122223333:jobs", "sqs:SendMessage"),
        (
            "arn:aws:ecr:eu-west-1:111122223333:repository/app",
            "ecr:PutImage",
        ),
    ];
    let (aws, sandbox) = (aws.start(), Sandbox::new());
    sandbox.write(
        "needs.json",
        policy(needs.map(|(resource, actions)| allow(actions, resource))),
    );
    withstands("AWS, with resources' policies", &aws.url(), |url| {
        let mut command = sandbox.program(env!("CARGO_BIN_EXE_iamready"));
        command.env("AWS_ENDPOINT_URL", url).args([
            "check",
            "-f",
            "needs.json",
            "--region",
            "eu-west-1",
        ]);
        command
    });
}

#[test]
fn so_it_is_with_the_default_key_for_ebs() {
    const KEY: &str = "arn:aws:kms:eu-west-1:111122223333:key/1";
    let without_kms = policy([allow("*", "*"), deny("kms:*", "*")]);
    let aws = Script {
        readable_scps: Some([vec![admin()], vec![admin()]]),
        default_volume_key: (KEY, true),
        resources: [(KEY, policy([with(allow("*", "*"), "Principal", "*")]))].into(),
        ..Script::new(Account::new().user("deployer", [without_kms]))
    };
    let (aws, sandbox) = (aws.start(), Sandbox::new());
    withstands("AWS, with a default key", &aws.url(), |url| {
        let mut command = sandbox.program(env!("CARGO_BIN_EXE_iamready"));
        let arguments = "check ebs-csi --principal self --region eu-west-1".split(' ');
        command.env("AWS_ENDPOINT_URL", url).args(arguments);
        command
    });
}

fn on_aws(name: &str, readable_scps: Option<[Vec<Value>; 2]>) {
    let trust = policy([
        json!({ "Effect": "Allow", "Principal": { "Service": "ec2.amazonaws.com" }, "Action": "sts:AssumeRole" }),
    ]);
    let account = Account::new()
        .role(
            "app",
            [
                policy([allow("ec2:* iam:* sqs:*", "*")]),
                policy([deny("ec2:DescribeSubnets", "*")]),
            ],
        )
        .managed("guard", policy([deny("ec2:DescribeImages", "*")]))
        .attach("app", "guard")
        .boundary("app", policy([allow("ec2:* sqs:* sns:*", "*")]))
        .set("app", "AssumeRolePolicyDocument", trust);
    let aws = Script {
        page_size: 1,
        readable_scps,
        organization: Box::new(|pair| {
            pair.action
                .starts_with("sqs:")
                .then_some(Decision::ExplicitDeny)
        }),
        ..Script::new(account)
    };
    let actions = [
        "ec2:DescribeVpcs",
        "ec2:DescribeSubnets",
        "ec2:DescribeImages",
        "iam:ListRoles",
        "sqs:ListQueues",
        "sns:ListTopics",
    ];
    let identity = json!({ "principal": "role/app", "runs_on": "ec2", "needs": [{ "reason": "r", "actions": actions }] });
    let (aws, sandbox) = (aws.start(), Sandbox::new());
    sandbox.write(
        "w.json",
        json!({ "schema": "iamready.workload/v1", "name": "w", "cloud": "aws", "identities": { "app": identity } }),
    );
    withstands(name, &aws.url(), |url| {
        let mut command = sandbox.program(env!("CARGO_BIN_EXE_iamready"));
        command.env("AWS_ENDPOINT_URL", url).args([
            "check",
            "-f",
            "w.json",
            "--region",
            "eu-west-1",
            "--missing-context=absent",
        ]);
        command
    });
}

#[test]
fn on_azure_a_verdict_is_the_calm_one_or_unknown() {
    use azure::*;
    let mut tenant = Tenant::new()
        .assign(DEPLOYER, READER, SUBSCRIPTION)
        .assign(DEPLOYER, READER, NETWORK_GROUP)
        .assign(DEPLOYER, CONTRIBUTOR, VNET);
    tenant = tenant
        .deny(
            EVERYONE,
            VNET,
            json!({ "permissions": [{ "actions": [JOIN_SUBNET] }] }),
        )
        .lock("CanNotDelete", VNET);
    tenant.unregistered.push("Microsoft.ContainerInstance");
    // Losing an assignment or a definition would allow the first, and losing the exemption would deny the second.
    let peerings = "Microsoft.Network/virtualNetworks/virtualNetworkPeerings";
    let of_type = |kind: &str| json!({ "field": "type", "equals": kind });
    let exempt = json!({ "policyAssignmentId": format!("{SUBSCRIPTION}/providers/Microsoft.Authorization/policyAssignments/subnets") });
    tenant = tenant
        .forbid("peerings", of_type(peerings), json!({}))
        .forbid(
            "subnets",
            of_type("Microsoft.Network/virtualNetworks/subnets"),
            json!({}),
        )
        .policy("policyExemptions", "hub", VNET, exempt);
    let others = format!(
        "{peerings}/write Microsoft.Network/virtualNetworks/delete Microsoft.ContainerInstance/containerGroups/write"
    );
    let (arm, line) = (
        FakeArm::serve(&tenant),
        can(
            &format!("{READ_SUBNET} {WRITE_SUBNET} {JOIN_SUBNET} {ASSIGN_ROLE} {others}"),
            VNET,
        ),
    );
    withstands("Azure", &arm.uri(), |url| {
        let mut command = arm.sandbox.program(env!("CARGO_BIN_EXE_iamready"));
        command
            .args(line.split(' '))
            .args(["--azure-endpoint", url]);
        command
    });
}

#[test]
fn a_listing_that_stops_short_never_passes_for_a_shorter_one() {
    let account = Account::new().user("deployer", [admin(), policy([deny("ec2:*", "*")])]);
    let aws = Script::new(account).refusing(&["Simulate"]).start();
    for end in ["<member>inline1", "<ListUserPoliciesResponse>"] {
        let upstream = aws.url();
        let relay = Relay::start(move |mut stream| {
            let (status, body) = Request::read(&mut stream)?.forward(&upstream)?;
            stream.write_all(&response((
                status,
                body.split(end).next().unwrap().to_owned(),
            )))
        });
        aws.sandbox()
            .env("AWS_ENDPOINT_URL", &relay.url())
            .run("can ec2:DescribeVpcs")
            .refuses(&["could not be read"]);
    }
}
