//! `IAMREADY_LOG=debug` shows each call, and nothing that was in one.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::azure::support::{self as azure, FakeArm, Tenant};
use crate::support::account::{Account, admin};
use crate::support::fake_aws::Script;
use crate::support::relay::{Relay, Request, response};
use crate::support::{Run, Sandbox};

/// The lines of the log without their times. Each must be one of ours.
fn log(run: &Run, cloud: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in run.stderr.lines() {
        let (_, line) = line.split_once(" DEBUG ").expect(line);
        assert!(line.starts_with(cloud), "{line}");
        lines.push(line.to_owned());
    }
    lines
}

fn sent(log: &[String]) -> usize {
    log.iter().filter(|line| line.ends_with(": sent")).count()
}

#[test]
fn on_aws_it_shows_each_call_its_status_and_its_retries() {
    let aws = Script::new(Account::new().user("deployer", [admin()])).start();
    let (upstream, tries) = (aws.url(), AtomicUsize::new(0));
    let relay = Relay::start(move |mut stream| {
        let request = Request::read(&mut stream)?;
        let error = |code| {
            format!(
                "<ErrorResponse><Error><Code>{code}</Code><Message>in-a-body</Message></Error></ErrorResponse>"
            )
        };
        stream.write_all(&response(match tries.fetch_add(1, Ordering::SeqCst) {
            0 => (503, error("ServiceUnavailable")),
            1 => (400, error("Throttling")),
            _ if request.body.contains("Action=Simulate") => (400, error("InvalidInput")),
            _ => request.forward(&upstream)?,
        }))
    });
    let sandbox = aws
        .sandbox()
        .env("AWS_ENDPOINT_URL", &relay.url())
        .env("AWS_SESSION_TOKEN", "dummy-session")
        .env("RUST_LOG", "trace")
        .env("IAMREADY_LOG", "debug");
    let run = sandbox.run("can ec2:DescribeVpcs");
    let log = log(&run, "aws");
    assert_eq!(
        log[1..7],
        [
            "aws{attempt=1 call=sts:GetCallerIdentity}: sent",
            "aws{attempt=1 call=sts:GetCallerIdentity status=503}: the service answered with a server error",
            "aws{attempt=2 call=sts:GetCallerIdentity}: sent",
            "aws{attempt=2 call=sts:GetCallerIdentity status=400}: throttled",
            "aws{attempt=3 call=sts:GetCallerIdentity}: sent",
            "aws{attempt=3 call=sts:GetCallerIdentity status=200}: ok",
        ]
    );
    let invalid = run.stderr.matches("status=400}: invalid request").count();
    assert!(invalid > 0, "{}", run.stderr);
    assert_eq!(sent(&log), 2 + invalid + aws.calls().len());
    for hidden in ["AKIA", "dummy", "in-a-body", "deployer", "DescribeVpcs"] {
        assert!(!run.stderr.contains(hidden), "{}", run.stderr);
    }
    let quiet = sandbox.env("IAMREADY_LOG", "").run("can ec2:DescribeVpcs");
    assert_eq!((quiet.stdout, quiet.stderr), (run.stdout, String::new()));
}

#[test]
fn on_azure_it_shows_each_call_its_status_and_its_retries() {
    let tenant = Tenant::new().assign(azure::DEPLOYER, azure::OWNER, azure::SUBSCRIPTION);
    let tries = AtomicUsize::new(0);
    let arm = FakeArm::faulty(&tenant, move |call| {
        let is_throttled = call.contains("/locks?") && tries.fetch_add(1, Ordering::SeqCst) == 0;
        is_throttled.then(|| azure::error(429, "TooManyRequests"))
    })
    .env("AZURE_TENANT_ID", "contoso")
    .env("AZURE_CLIENT_ID", azure::DEPLOYER_CLIENT)
    .env("AZURE_CLIENT_SECRET", "dummy-client-secret")
    .env("IAMREADY_LOG", "debug");
    // `run` fails if the token shows, and the error's body holds it.
    let run = arm
        .run(&azure::can(azure::WRITE_SUBNET, azure::VNET))
        .exits(0)
        .never_says("dummy-client-secret")
        .never_says("api-version");
    let log = log(&run, "azure");
    assert_eq!(sent(&log), arm.calls("").len());
    let locks = format!(
        "GET {}/providers/Microsoft.Authorization/locks",
        azure::SUBSCRIPTION
    );
    run.says("azure{attempt=1 call=POST /contoso/oauth2/v2.0/token status=200}: ok")
        .says(&format!(
            "azure{{attempt=1 call={locks} status=429}}: Resource Manager answered 429 TooManyRequests"
        ))
        .says(&format!("azure{{attempt=2 call={locks} status=200}}: ok"));
}

#[test]
fn any_other_level_is_refused() {
    Sandbox::new()
        .env("IAMREADY_LOG", "trace")
        .run("catalog list")
        .refuses(&["IAMREADY_LOG is `trace`", "set it to `debug`"]);
}
