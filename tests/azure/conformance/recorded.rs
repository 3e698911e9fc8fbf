//! Each recorded answer, through the path that would meet it: served live, and passed as a file.

use iamready::azure::Scope;
use serde_json::{Value, json};
use wiremock::ResponseTemplate;

use super::{list, reference, text};
use crate::azure::support::*;
use crate::support::shared::{files, shared};
use crate::support::{Run, Sandbox};

const OTHERS: [&str; 3] = ["terraform", "permissions", "provider-operations"];
const ZERO: &str = "00000000-0000-0000-0000-000000000000";

#[test]
#[ignore = "reads ../shared"]
fn every_recording_is_read() {
    let root = shared("reference/azure/recorded");
    let mut read = 0;
    for path in files(&root)
        .iter()
        .filter(|path| path.extension().unwrap() == "json")
    {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        let (folder, file) = name.split_once('/').unwrap();
        if OTHERS.contains(&folder) {
            continue;
        }
        eprintln!("{name}");
        let recording = reference(&format!("recorded/{name}"));
        let body = recording
            .get("body")
            .or(recording.pointer("/responses/200/body"))
            .unwrap_or(&recording);
        // The recorder blanks subscriptions; these become the fake's.
        let body: Value = serde_json::from_str(
            &body
                .to_string()
                .replace(&format!("/subscriptions/{ZERO}"), SUBSCRIPTION)
                .replace("/subscriptions/subId", SUBSCRIPTION),
        )
        .unwrap();
        match (folder, file) {
            ("errors", _) => failure(&recording, file),
            ("providers", _) => provider(&body),
            ("locks", _) => lock(&body),
            ("aks", _) | (_, "aks-show-agic.json" | "aks-show-virtual-node.json") => aks(&body),
            ("role-assignments", _) | (_, "role-assignment-list.json") => assignments(&body),
            ("role-definitions", _) | (_, "role-definition-list.json") => definitions(&body, file),
            ("deny-assignments", _)
            | (_, "role-deny-assignment-list.json" | "GetAllDenyAssignments.json") => denies(&body),
            (_, "GetRoleEligibilityScheduleInstancesByScope.json") => eligibility(&body),
            _ => panic!("no test reads {name}"),
        }
        read += 1;
    }
    assert_eq!(read, 35);
}

fn owner() -> Tenant {
    Tenant::new()
        .assign(DEPLOYER, OWNER, "/")
        .assign(DEPLOYER, OWNER, SUBSCRIPTION)
}

fn rows(body: &Value) -> &[Value] {
    list(body.get("value").unwrap_or(body))
}

fn field<'a>(row: &'a Value, name: &str) -> &'a Value {
    &row.get("properties").unwrap_or(row)[name]
}

/// Runs with the body as a file, and unless it is `az`'s, as the answer to the calls that hold `phrase`.
fn both(tenant: &Tenant, body: &Value, phrase: &'static str, line: &str) -> Vec<Run> {
    let offline = tenant
        .files()
        .write("azure/z.json", body)
        .report(&format!("{line} --against azure"));
    let answer = ResponseTemplate::new(200).set_body_json(body);
    let (empty, rows) = (
        ResponseTemplate::new(200).set_body_json(json!({"value": []})),
        json!({"value": tenant.assignments}),
    );
    let fault = move |call: &str| match () {
        () if call.contains(phrase) => Some(answer.clone()),
        // Some recordings are of another subscription.
        () if call.contains(SUBSCRIPTION) => None,
        () if call.contains("/roleAssignments?") => {
            Some(ResponseTemplate::new(200).set_body_json(&rows))
        }
        () => Some(empty.clone()),
    };
    let live = (!body.is_array()).then(|| FakeArm::faulty(tenant, fault).report(line));
    [offline].into_iter().chain(live).collect()
}

fn failure(recording: &Value, file: &str) {
    let status = recording["status"].as_u64().unwrap_or(403);
    let body = recording.get("body").unwrap_or(recording);
    let answer = ResponseTemplate::new(u16::try_from(status).unwrap())
        .set_body_json(body)
        .insert_header("Retry-After", "3600");
    let arm = FakeArm::faulty(&owner(), move |call| {
        call.contains("/hub/providers/Microsoft.Authorization/deny")
            .then(|| answer.clone())
    });
    let run = arm.report(&can(READ_SUBNET, VNET));
    match (status, file) {
        (401, _) => run.refuses(&["ExpiredAuthenticationToken"]),
        (404, _) => run.exits(0).says("does not exist yet"),
        (429, _) => run.exits(3).says("stayed throttled"),
        (403, _) => run.exits(3).says("denyAssignments/read"),
        _ => run
            .exits(3)
            .says(file.trim_end_matches(".json").split('-').next().unwrap()),
    };
}

fn provider(body: &Value) {
    let code = if body["registrationState"] == "Registering" {
        3
    } else {
        1
    };
    for run in both(
        &owner(),
        body,
        "/Microsoft.RecoveryServices?",
        &can("Microsoft.RecoveryServices/vaults/write", SUBSCRIPTION),
    ) {
        run.exits(code).says("provider-not-registered");
    }
}

fn lock(body: &Value) {
    let scope = Scope::owning(text(&rows(body)[0]["id"])).unwrap();
    for run in both(&owner(), body, "/locks?", &can(WRITE_SUBNET, scope.path())) {
        run.exits(1).says("The ReadOnly lock");
    }
}

fn aks(body: &Value) {
    let line = format!(
        "check aks aks-aci-connector --var cluster={} --principal deployer={DEPLOYER}",
        text(&body["id"])
    );
    for run in both(&owner(), body, "/managedClusters/", &line) {
        let findings = run.findings();
        let of = |identity: &str| {
            findings
                .iter()
                .find(|finding| finding["identity"] == identity)
        };
        if body["identity"].is_object() {
            assert_eq!(
                of("cluster").unwrap()["principal"],
                "00000000-0000-0000-0000-000000000001"
            );
            assert!(
                text(&of("cluster").unwrap()["resource"])
                    .ends_with(text(field(body, "nodeResourceGroup")))
            );
        } else {
            assert!(text(&of("cluster").unwrap()["detail"]).contains("az ad sp show"));
        }
        let has_gateway = field(body, "addonProfiles")["ingressApplicationGateway"].is_object();
        assert_eq!(
            of("ingress").is_some_and(|finding| finding["principal"].is_string()),
            has_gateway
        );
    }
    if field(body, "addonProfiles")["aciConnectorLinux"]["enabled"] == true {
        let line = format!(
            "check aks-aci-connector --var cluster={} --principal {DEPLOYER}",
            text(&body["id"])
        );
        both(&owner(), body, "/managedClusters/", &line)
            .into_iter()
            .for_each(|run| _ = run.exits(0).says("vn000002/subnets/default"));
    }
}

fn assignments(body: &Value) {
    let reads = |row: &&Value| {
        [OWNER, CONTRIBUTOR, READER]
            .iter()
            .any(|role| text(field(row, "roleDefinitionId")).ends_with(role))
    };
    let row = rows(body)
        .iter()
        .filter(reads)
        .find(|row| text(field(row, "scope")).starts_with(SUBSCRIPTION))
        .unwrap();
    let line = format!(
        "can {READ_SUBNET} --resource {} --principal {}",
        text(field(row, "scope")),
        text(field(row, "principalId"))
    );
    both(&Tenant::new(), body, "/roleAssignments?", &line)
        .into_iter()
        .for_each(|run| _ = run.exits(0));
}

fn definitions(body: &Value, file: &str) {
    let role = rows(body)
        .iter()
        .find(|role| field(role, "permissions")[0]["actions"][0].is_string())
        .unwrap();
    let operation = text(&field(role, "permissions")[0]["actions"][0])
        .replace("/*/", "/x/")
        .replace('*', "A.B/read");
    let tenant = Tenant::default().assign(DEPLOYER, text(&role["name"]), SUBSCRIPTION);
    let (line, code) = (
        can(&operation, SUBSCRIPTION),
        if file == "stable-api-omits-condition.json" {
            3
        } else {
            0
        },
    );
    Sandbox::new()
        .write("a/roles.json", body)
        .write("a/held.json", json!(tenant.assignments))
        .report(&format!("{line} --against a"))
        .exits(code)
        .never_says("as this release");
    Tenant {
        roles: vec![role.clone()],
        ..tenant
    }
    .live(&line)
    .exits(code)
    .never_says("as this release");
}

fn denies(body: &Value) {
    // The recorded denies name made-up operations, which become one that exists.
    let body: Value = serde_json::from_str(
        &body
            .to_string()
            .replace("foo/", "A.B/")
            .replace("\"action\"", "\"A.B/*\"")
            .replace("principalId1", DEPLOYER)
            .replace("principalType2", "User"),
    )
    .unwrap();
    let row = rows(&body)
        .iter()
        .find(|row| field(row, "principals")[0]["type"] != "Group")
        .unwrap();
    let (scope, principal) = (
        text(field(row, "scope")),
        text(&field(row, "principals")[0]["id"]).replace(EVERYONE, DEPLOYER),
    );
    let line = format!("can A.B/c/delete --resource {scope} --principal {principal}");
    for run in both(
        &Tenant::new().assign(&principal, OWNER, scope),
        &body,
        "/denyAssignments?",
        &line,
    ) {
        assert_eq!(run.gaps(), ["caller A.B/c/delete denied deny-assignment"]);
    }
}

fn eligibility(body: &Value) {
    let row = &rows(body)[0];
    let (scope, principal) = (
        Scope::new(text(field(row, "scope"))),
        text(field(row, "principalId")),
    );
    let tenant = Tenant::new().add(with(
        assignment(principal, READER, scope.path()),
        json!({"principalType": "User"}),
    ));
    let line = format!("can A.B/c/delete --resource {scope} --principal {principal}");
    let runs = |body| both(&tenant, body, "/roleEligibilityScheduleInstances?", &line);
    // The example's eligibility ended in 2021. A saved file outlives it, while the API lists what is current.
    runs(body).remove(0).exits(1).never_says("activate it");
    let renewed =
        serde_json::from_str(&body.to_string().replace("2021-09-10", "2121-09-10")).unwrap();
    for run in runs(&renewed) {
        run.exits(1).says("activate it");
    }
}
