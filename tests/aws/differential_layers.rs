//! How the layers combine, against iam-simulate, on generated cases (`make differential`).

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::request::{Answer, ask_as, layers, with_further};
use crate::support::account::{items, policy};
use crate::support::peer::iam_simulate;

const CASES: usize = 10_000;
const OWN: &str = "111122223333";
const USER: &str = "arn:aws:iam::111122223333:user/wren";
const ROLE: &str = "arn:aws:iam::111122223333:role/heron";
const SESSION: &str = "arn:aws:sts::111122223333:assumed-role/heron/ci";
const NAMES: [&str; 8] = [
    "*",
    OWN,
    "arn:aws:iam::111122223333:root",
    "arn:aws:iam::444455556666:root",
    "arn:aws:iam::111122223333:role/otter",
    USER,
    ROLE,
    SESSION,
];

fn statement(rng: &mut Rng, action: &str) -> Value {
    let effect = if rng.u8(..8) == 0 { "Deny" } else { "Allow" };
    let action = if rng.u8(..3) == 0 {
        "s3:PutObject"
    } else {
        action
    };
    json!({ "Effect": effect, "Action": action, "Resource": "*" })
}

fn generated(rng: &mut Rng) -> Value {
    let owner = rng.choice([OWN, OWN, "444455556666"]).unwrap();
    let (action, resource) = rng
        .choice([
            ("s3:GetObject", "arn:aws:s3:::logs/a".to_owned()),
            (
                "sqs:SendMessage",
                format!("arn:aws:sqs:eu-west-1:{owner}:jobs"),
            ),
            (
                "kms:Decrypt",
                format!("arn:aws:kms:eu-west-1:{owner}:key/1"),
            ),
        ])
        .unwrap();
    let principal = rng.choice([USER, SESSION]).unwrap();
    let mut some = |in_four: u8| {
        Vec::from_iter((rng.u8(..4) < in_four).then(|| policy([statement(rng, action)])))
    };
    let (identity, boundary, level) = (some(3), some(1), some(1));
    let session = some(u8::from(principal == SESSION)).pop();
    let mut rcps = some(1);
    rcps.retain(|rcp| rcp["Statement"][0]["Effect"] == "Deny");
    rcps.iter_mut()
        .for_each(|rcp| rcp["Statement"][0]["Principal"] = "*".into());
    let named = (0..rng.usize(0..3)).map(|_| {
        let mut statement = statement(rng, action);
        statement["Principal"] = json!({ "AWS": rng.choice(NAMES).unwrap() });
        statement
    });
    let named: Vec<Value> = named.collect();
    json!({
        "principal": principal, "owner": owner, "action": action, "resource": resource, "context": {},
        "identity": identity, "boundary": boundary, "scps": Vec::from_iter((!level.is_empty()).then_some(level)),
        "session": session, "rcps": rcps, "resource_policy": (!named.is_empty()).then(|| policy(named)),
    })
}

fn ours(case: &Value) -> &'static str {
    let list = |key: &str| items(&case[key]).to_vec();
    let scps = list("scps")
        .iter()
        .map(|level| items(level).to_vec())
        .collect();
    let own = layers(list("identity"), list("boundary"), scps);
    let all = with_further(
        own,
        &case["session"],
        list("rcps"),
        &case["resource_policy"],
    );
    let text = |key: &str| case[key].as_str().unwrap();
    match ask_as(
        text("principal"),
        text("owner"),
        &all,
        text("action"),
        text("resource"),
        &case["context"],
    ) {
        Answer::Allowed => "Allowed",
        Answer::ExplicitDeny => "ExplicitlyDenied",
        Answer::ImplicitDeny => "ImplicitlyDenied",
        Answer::Unknown => "Unknown",
    }
}

/// The rule in AWS's manual by which a case comes out as it does here.
fn precedent(case: &Value, ours: &str, theirs: &str) -> Option<&'static str> {
    let names = |name: &str| {
        items(&case["resource_policy"]["Statement"])
            .iter()
            .any(|it| it["Principal"]["AWS"] == name)
    };
    let is_to_session =
        case["owner"] == OWN && !case["session"].is_null() && (names(SESSION) || names("*"));
    (is_to_session && (ours, theirs) == ("Allowed", "ImplicitlyDenied"))
        .then_some("a session policy does not limit what a resource grants to the session itself")
}

#[test]
#[ignore = "needs iam-simulate"]
fn layers_combine_as_they_do_there_or_as_aws_documents() {
    let mut rng = Rng::with_seed(1);
    let cases: Vec<Value> = (0..CASES).map(|_| generated(&mut rng)).collect();
    let (mut tally, mut open) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for (case, theirs) in cases.iter().zip(iam_simulate(&cases).0) {
        let ours = ours(case);
        match precedent(case, ours, &theirs).or((ours == theirs).then_some(ours)) {
            Some(outcome) => *tally.entry(outcome).or_default() += 1,
            None => open.push(format!("ours {ours}, theirs {theirs}: {case}")),
        }
    }
    println!("{CASES} cases over all layers: {tally:#?}");
    assert!(
        open.is_empty(),
        "{} are open:\n{}",
        open.len(),
        open.join("\n")
    );
}
