//! A saved plan's source, which tells what its JSON leaves out (`fixtures/terraform/source`).

use std::io::{Cursor, Read, Write};
use std::time::{Duration, Instant};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::support::{Run, Sandbox, repository};

const JOBS: &str = "arn:aws:sqs:eu-west-1:123456789012:jobs";
const SPARE: &str = "arn:aws:sqs:eu-west-1:123456789012:spare";
const ROOT: &str = "tfconfig/m-/main.tf";

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(repository("fixtures/terraform").join(name)).unwrap()
}

fn beside(saved: &[u8]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_bytes("plan.json", &bytes("source-plan.json"));
    sandbox.write_bytes("tfplan", saved);
    sandbox
}

/// The saved plan with one member changed.
fn edited(member: &str, edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(bytes("source-plan.tfplan"))).unwrap();
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        if file.name() != member {
            copy.raw_copy_file(file).unwrap();
            continue;
        }
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        copy.start_file(member, SimpleFileOptions::default())
            .unwrap();
        copy.write_all(edit(text).as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

fn ask(sandbox: &Sandbox, role: &str, action: &str, on: &str, saved: &str) -> Run {
    sandbox.report(&format!(
        "can {action} --resource {on} --principal role/{role} --against plan.json {saved}"
    ))
}

fn verdict(sandbox: &Sandbox, role: &str, action: &str, on: &str, saved: &str) -> String {
    let gap = ask(sandbox, role, action, on, saved).gaps().pop();
    gap.map_or("allowed".to_owned(), |gap| {
        gap.splitn(3, ' ').last().unwrap().to_owned()
    })
}

#[test]
fn the_source_settles_what_the_json_leaves_unresolved() {
    let sandbox = beside(&bytes("source-plan.tfplan"));
    let (object, other) = ("arn:aws:s3:::logs/public/a", "arn:aws:s3:::logs/in/a");
    for (role, action, on, expected) in [
        ("local", "sqs:SendMessage", JOBS, "allowed"),
        ("local", "sqs:SendMessage", SPARE, "denied no-allow"),
        ("local", "sqs:PurgeQueue", JOBS, "denied explicit-deny"),
        ("dynamic", "sqs:SendMessage", JOBS, "allowed"),
        ("dynamic", "sqs:ReceiveMessage", SPARE, "allowed"),
        ("dynamic", "sqs:ReceiveMessage", JOBS, "denied no-allow"),
        ("dynamic", "s3:GetObject", object, "allowed"),
        ("dynamic", "s3:GetObject", other, "denied no-allow"),
        ("heredoc", "s3:PutObject", other, "allowed"),
        ("heredoc", "s3:PutObject", object, "denied no-allow"),
    ] {
        let found = ["--against tfplan", ""].map(|it| verdict(&sandbox, role, action, on, it));
        assert_eq!(
            found,
            [expected, "unknown unresolved"],
            "{role} {action} {on}"
        );
    }
}

#[test]
fn one_reference_gives_an_arn_without_the_source() {
    let sandbox = beside(b"");
    let direct = |action, on| verdict(&sandbox, "direct", action, on, "");
    assert_eq!(direct("sqs:SendMessage", JOBS), "allowed");
    // The JSON does not show the `/*` after the bucket's ARN.
    assert_eq!(
        direct("s3:GetObject", "arn:aws:s3:::logs/a"),
        "unknown unresolved"
    );
}

#[test]
fn an_unresolved_policy_leaves_alone_what_another_grants_and_the_report_says_so() {
    let sandbox = beside(&bytes("source-plan.tfplan"));
    ask(
        &sandbox,
        "direct",
        "sqs:SendMessage",
        JOBS,
        "--against tfplan",
    )
    .exits(0)
    .says("Nothing is denied by what the plan does not show of aws_iam_role_policy.opaque_whole");
    assert_eq!(
        verdict(
            &sandbox,
            "direct",
            "sqs:SendMessage",
            SPARE,
            "--against tfplan"
        ),
        "unknown unresolved"
    );
}

#[test]
fn what_cannot_be_followed_is_unresolved() {
    let send = |saved: &[u8], role| {
        verdict(
            &beside(saved),
            role,
            "sqs:SendMessage",
            JOBS,
            "--against tfplan",
        )
    };
    assert_eq!(
        send(&bytes("source-plan.tfplan"), "opaque"),
        "unknown unresolved"
    );
    let queue = "var.use_spare ? aws_sqs_queue.spare.arn : aws_sqs_queue.jobs.arn";
    let doubling = (0..60).map(|n| format!("\n  l{} = [local.l{n}, local.l{n}]", n + 1));
    for (what, expression) in [
        ("a syntax error", "(".to_owned()),
        ("a cycle", "local.queue".to_owned()),
        ("deep nesting", "[".repeat(100_000)),
        ("a long chain", "1 + ".repeat(100_000) + "1"),
        ("many signs", "!".repeat(100_000) + "true"),
        (
            "a value that doubles",
            format!(
                "join(\"\", flatten(local.l60))\n  l0 = 1{}",
                String::from_iter(doubling)
            ),
        ),
    ] {
        let saved = edited(ROOT, |text| text.replace(queue, &expression));
        assert_eq!(send(&saved, "local"), "unknown unresolved", "{what}");
    }
}

#[test]
fn a_sensitive_value_in_the_source_is_never_shown() {
    let sandbox = beside(&bytes("source-plan.tfplan"));
    for format in ["text", "json"] {
        sandbox
            .run(&format!(
                "can s3:GetObject --resource arn:aws:s3:::logs/* --principal role/secret \
                 --against plan.json --against tfplan -v --format {format}"
            ))
            .exits(3)
            .never_says("hunter2");
    }
}

#[test]
fn a_saved_plan_is_read_only_beside_its_own_json() {
    let line = "check external-dns --principal role/local -f plan.json -f tfplan";
    beside(&bytes("platform-plan.tfplan")).run(line).refuses(&[
        "plan.json was not made from this saved plan",
        "terraform show -json tfplan",
    ]);
    let saved = bytes("source-plan.tfplan");
    beside(&saved)
        .run("check -f tfplan")
        .refuses(&["read only beside its JSON"]);
    beside(&saved[..saved.len() / 2])
        .run(line)
        .refuses(&["cannot read the saved plan"]);
}

#[test]
fn an_archive_that_unpacks_past_the_limits_is_refused_at_once() {
    let saved = bytes("source-plan.tfplan");
    // The archive's directory comes last, and has a member's size 22 bytes before its name.
    let name = saved
        .windows(ROOT.len())
        .rposition(|it| it == ROOT.as_bytes());
    let size = name.unwrap() - 22;
    for (stated, refusal) in [
        (1_u32 << 30, "unpacks to over 256 MiB"),
        (100 << 20, "source unpacks to over 64 MiB"),
        (10, "cannot read the saved plan"),
    ] {
        let mut changed = saved.clone();
        changed[size..size + 4].copy_from_slice(&stated.to_le_bytes());
        let (sandbox, start) = (beside(&changed), Instant::now());
        sandbox
            .run("check -f plan.json -f tfplan")
            .refuses(&[refusal]);
        assert!(start.elapsed() < Duration::from_secs(5));
    }
}

/// Put together here, so that its source can vary. A resource that the source lacks gets an empty block.
pub(super) fn saved_plan(plan: &serde_json::Value, mut source: String) -> Vec<u8> {
    let mut changes = Vec::new();
    for change in plan["resource_changes"].as_array().unwrap() {
        let address = change["address"].as_str().unwrap();
        let header = format!("resource \"{}\"", address.replace('.', "\" \""));
        if !source.contains(&header) {
            source += &format!("{header} {{}}\n");
        }
        // Field 3 of the plan, with the address as its field 13.
        let length = u8::try_from(address.len()).unwrap();
        changes.extend([3 << 3 | 2, length + 2, 13 << 3 | 2, length]);
        changes.extend(address.bytes());
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("tfplan", changes.as_slice()), (ROOT, source.as_bytes())] {
        let options = SimpleFileOptions::default();
        archive.start_file(name, options).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn azure_with_connector(principal: &str) -> Run {
    let mut plan = super::fixture("aci-connector.json");
    // It has no version or time to agree with.
    (plan.as_object_mut().unwrap())
        .retain(|key, _| key != "terraform_version" && key != "timestamp");
    let assignment = super::expressions(&mut plan, "azurerm_role_assignment.aci");
    assignment["principal_id"]["references"] = serde_json::json!(["local.principal"]);
    let source = format!(
        "locals {{\n principal = try({principal}, null)\n}}\n\
         resource \"azurerm_role_assignment\" \"aci\" {{\n principal_id = local.principal\n scope = azurerm_subnet.aci.id\n}}\n\
         resource \"azurerm_role_assignment\" \"nodes\" {{\n \
         principal_id = azurerm_kubernetes_cluster.main.identity[0].principal_id\n scope = azurerm_subnet.nodes.id\n}}\n\
         resource \"azurerm_kubernetes_cluster\" \"main\" {{\n default_node_pool {{\n vnet_subnet_id = azurerm_subnet.nodes.id\n}}\n}}\n"
    );
    let sandbox = beside(&saved_plan(&plan, source));
    sandbox.write("plan.json", plan);
    sandbox.run("check -f plan.json").exits(3);
    sandbox.report("check -f plan.json -f tfplan")
}

#[test]
fn an_azure_assignment_is_followed_through_a_local() {
    azure_with_connector(
        "azurerm_kubernetes_cluster.main.aci_connector_linux[0].connector_identity[0].object_id",
    )
    .exits(0);
    azure_with_connector("azuread_service_principal.aks.object_id").exits(1);
}
