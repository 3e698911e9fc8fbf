use serde_json::{Value, json};

use super::*;

fn with_parameter(kind: &str, resource: Value) -> Value {
    let mut template = template(json!([resource]));
    template["parameters"] = json!({ "it": { "type": kind } });
    template
}

fn in_shop(template: &Value, flags: &str) -> Run {
    let rows = [holds(CONTRIBUTOR, &group("shop"))];
    check(
        template,
        &rows,
        &format!("--var resource-group=shop {flags}"),
    )
}

#[test]
fn a_missing_parameter_is_unresolved_for_what_it_decides() {
    let named = json!({ "type": "A.B/c", "name": "[parameters('it')]" });
    in_shop(&with_parameter("string", named), "").exits(0);

    let assigned = json!({ "type": "Microsoft.Authorization/roleAssignments", "name": "r", "condition": "[parameters('it')]" });
    let linked = json!({ "type": "Microsoft.Network/privateEndpoints", "name": "e", "properties": { "subnet": { "id": "[parameters('it')]" } } });
    let moved = json!({ "type": "Microsoft.Resources/deployments", "name": "d", "resourceGroup": "[parameters('it')]", "properties": { "template": template(json!([])) } });
    let cluster = json!({ "type": "Microsoft.ContainerService/managedClusters", "name": "k", "properties": { "addonProfiles": "[parameters('it')]" } });
    for resource in [assigned.clone(), linked, moved, cluster] {
        let run = in_shop(&with_parameter("string", resource), "")
            .exits(3)
            .says("--var it=");
        assert!(
            run.gaps()
                .iter()
                .all(|gap| gap.ends_with("unknown unresolved")),
            "{:?}",
            run.gaps()
        );
    }
    let assigned = with_parameter("bool", assigned);
    in_shop(&assigned, "--var it=true").exits(1);
    in_shop(&assigned, "--var it=false").exits(0);
    in_shop(&assigned, "--var it=perhaps").refuses(&["`it` is of the type bool"]);
    check(
        &template(json!([])),
        &[holds(CONTRIBUTOR, &group("shop"))],
        "",
    )
    .exits(3)
    .says("--var resource-group=");
}

#[test]
fn a_linked_template_is_unchecked() {
    let linked = json!({ "type": "Microsoft.Resources/deployments", "name": "more", "properties": { "templateLink": { "relativePath": "more.json" } } });
    in_shop(&template(json!([linked])), "")
        .exits(3)
        .says("never fetched");
}

#[test]
fn a_secure_parameter_is_never_printed() {
    let named =
        json!({ "type": "Microsoft.Authorization/locks", "name": "[toUpper(parameters('it'))]" });
    let mut template = with_parameter("secureString", named);
    template["parameters"]["it"]["defaultValue"] = "hunter-default".into();
    let sandbox = Sandbox::new();
    sandbox
        .write("main.json", template)
        .write("role.json", json!({ "Name": "r", "Actions": ["*/read"] }));
    for flags in [
        "",
        "--var it=hunter-flag",
        "--var it=hunter-flag --format json",
        "--var it=hunter-flag --format markdown",
    ] {
        let run = sandbox.run(&format!("check -f main.json --against role.json {flags}"));
        run.exits(1)
            .says("locks/write")
            .never_says("hunter")
            .never_says("HUNTER");
    }
}

#[test]
fn loops_nesting_and_growth_have_limits() {
    let looped = |count: u32, mut resource: Value| {
        resource["copy"] = json!({ "name": "all", "count": count });
        resource
    };
    let around = |inner: Value| json!({ "type": "Microsoft.Resources/deployments", "name": "d", "properties": { "template": template(json!([inner])) } });
    let plain = || json!({ "type": "A.B/c", "name": "n" });
    for (resource, phrase) in [
        (looped(801, plain()), "from 0 to 800"),
        (
            looped(800, around(looped(800, plain()))),
            "over 20000 resources",
        ),
        (
            (0..13).fold(plain(), |inner, _| around(inner)),
            "nested over 12 deep",
        ),
    ] {
        in_shop(&template(json!([resource])), "").refuses(&[phrase, "main.json:1"]);
    }
    let chained = |length: usize, step: &dyn Fn(String) -> String| {
        let mut template =
            template(json!([{ "type": "A.B/c", "name": format!("[variables('v{length}')]") }]));
        template["variables"]["v0"] = "text".into();
        for at in 1..=length {
            template["variables"][format!("v{at}")] =
                step(format!("variables('v{}')", at - 1)).into();
        }
        in_shop(&template, "")
    };
    chained(60, &|last| format!("[concat({last}, {last})]")).refuses(&["over 512 MiB"]);
    chained(5000, &|last| format!("[{last}]")).refuses(&["nested too deep"]);
    chained(1, &|_| "[variables('v1')]".to_owned()).refuses(&["refers to itself"]);
}

#[test]
fn mistakes_name_their_cause_and_cure() {
    for (name, phrase) in [
        ("[concat('a']", "cannot be read at its byte"),
        ("[parameters('nope')]", "unknown parameter `nope`"),
        ("a/b", "does not fit its type"),
    ] {
        in_shop(&template(json!([{ "type": "A.B/c", "name": name }])), "").refuses(&[phrase]);
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("infra/main.bicep", "resource a 'A.B/c@1' = {}")
        .write("infra/other.json", template(json!([])));
    sandbox
        .run("check -f infra/main.bicep")
        .refuses(&["az bicep build --file infra/main.bicep"]);
    sandbox.write("rows.json", json!([holds(OWNER, SUBSCRIPTION)]));
    sandbox
        .run("check -f infra --against rows.json")
        .says("az bicep build")
        .says("--principal deployer=WHO");
}
