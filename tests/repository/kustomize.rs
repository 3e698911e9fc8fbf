//! Objects are checked as their Kustomizations leave them.

use serde_json::json;

use super::{all_but, repository, service_account, with_pod_role};
use crate::support::Run;
use crate::support::account::{Account, admin, allow, arn, deny, policy};

const BASE: (&str, &str) = ("base/kustomization.yaml", "resources: [account.yaml]\n");
const BARE: &str = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web\n  annotations: {eks.amazonaws.com/role-arn: FILLED_IN_BY_OVERLAYS}\n";

fn run(files: &[(&str, &str)], folder: &str, account: &Account) -> Run {
    let sandbox = repository(files);
    sandbox.write("account.json", account);
    sandbox.report(&format!("check -f {folder} --against account.json"))
}

fn trusting(pod: &str) -> Account {
    with_pod_role(Account::new(), "web", pod, admin())
}

#[test]
fn each_kind_of_patch_gives_the_base_its_role_and_the_overlay_its_namespace() {
    let role = arn("role/web");
    let merge = format!(
        "{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: web, annotations: {{eks.amazonaws.com/role-arn: '{role}'}}}}}}"
    );
    let operations = format!(
        "[{{op: replace, path: /metadata/annotations/eks.amazonaws.com~1role-arn, value: '{role}'}}]"
    );
    let target = "target: {kind: ServiceAccount, name: w.*}";
    for (listed, file) in [
        ("patchesStrategicMerge: [patch.yaml]".to_owned(), &*merge),
        ("patches: [{path: patch.yaml}]".to_owned(), &merge),
        (format!("patches: [{{patch: \"{merge}\"}}]"), "{}"),
        (
            format!("patches: [{{path: patch.yaml, {target}}}]"),
            &operations,
        ),
        (
            format!("patchesJson6902: [{{patch: \"{operations}\", {target}}}]"),
            "{}",
        ),
    ] {
        let overlay = format!("namespace: shop\nresources: [../base]\n{listed}\n");
        let files = [
            BASE,
            ("base/account.yaml", BARE),
            ("prod/kustomization.yaml", &overlay),
            ("prod/patch.yaml", file),
        ];
        run(&files, "repo", &trusting("shop:web")).exits(0);
        let gaps = run(&files, "repo", &trusting("default:web")).gaps();
        assert_eq!(gaps, ["pod - denied trust"], "{listed}");
    }
}

#[test]
fn a_prefix_is_part_of_the_name_that_the_role_has_to_trust() {
    let account = service_account("shop", "web", &arn("role/web"));
    let files = [
        BASE,
        ("base/account.yaml", &account),
        (
            "prod/kustomization.yaml",
            "namePrefix: prod-\nresources: [../base]\n",
        ),
    ];
    run(&files, "repo", &trusting("shop:prod-web")).exits(0);
    run(&files, "repo", &trusting("shop:web")).exits(1);
}

#[test]
fn a_base_that_flux_deploys_as_it_is_is_checked_too() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: dev}\nspec: {path: ./base, targetNamespace: dev}\n";
    let account = service_account("shop", "web", &arn("role/web"));
    let mut files = vec![
        BASE,
        ("base/account.yaml", &account),
        ("prod/kustomization.yaml", "resources: [../base]\n"),
    ];
    run(&files, "repo", &trusting("shop:web")).exits(0);
    files.push(("clusters/dev.yaml", flux));
    run(&files, "repo", &trusting("shop:web"))
        .exits(1)
        .says("dev/web");
}

#[test]
fn a_partial_patch_keeps_the_rest_of_its_base() {
    let bucket = |spec: &str| {
        format!(
            "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nmetadata: {{name: logs}}\nspec: {spec}\n"
        )
    };
    let (base, patch) = (
        bucket("{name: otter-logs}"),
        bucket("{versioning: {status: Enabled}}"),
    );
    let sandbox = repository(&[
        BASE,
        ("base/account.yaml", &base),
        (
            "prod/kustomization.yaml",
            "resources: [../base]\npatches: [{path: patch.yaml}]\n",
        ),
        ("prod/patch.yaml", &patch),
    ]);
    sandbox.write("policy.json", all_but("s3:PutBucketVersioning"));
    let run = sandbox
        .report("check -f repo --against policy.json")
        .exits(1);
    let denied = run
        .findings()
        .into_iter()
        .filter(|it| it["verdict"] == "denied");
    let resources: Vec<_> = denied.map(|it| it["resource"].clone()).collect();
    assert_eq!(resources, ["arn:aws:s3:::otter-logs"]);
}

#[test]
fn what_cannot_be_followed_is_unknown() {
    let own = service_account("shop", "web", &arn("role/web"));
    let operations = format!(
        "[{{op: add, path: /spec/role, value: '{}'}}]",
        arn("role/other")
    );
    let replaced = "resources: [../base]\nreplacements:\n- targets:\n  - select: {kind: ServiceAccount}\n    fieldPaths: ['metadata.annotations.[eks.amazonaws.com/role-arn]']\n";
    for (folder, kustomization, patch, cause) in [
        (
            "repo/prod",
            "resources: [../base, own.yaml]",
            "{}",
            "unsupported",
        ),
        (
            "repo/prod",
            "patches: [{path: patch.yaml, target: {kind: Remote}}]",
            &operations,
            "unsupported",
        ),
        ("repo", replaced, "{}", "unbound"),
    ] {
        let files = [
            BASE,
            ("base/account.yaml", BARE),
            ("prod/kustomization.yaml", kustomization),
            ("prod/own.yaml", &own),
            ("prod/patch.yaml", patch),
        ];
        let gaps = run(&files, folder, &trusting("shop:web")).exits(3).gaps();
        assert!(gaps.len() == 1 && gaps[0].ends_with(cause), "{gaps:?}");
    }
}

#[test]
fn kustomizations_that_include_each_other_are_read_as_they_are_written() {
    let account = service_account("shop", "web", &arn("role/web"));
    let files = [
        (
            "a/kustomization.yaml",
            "resources: [../b, account.yaml]\ncomponents: [../b]\n",
        ),
        ("a/account.yaml", &account),
        (
            "b/kustomization.yaml",
            "resources: [../a]\ncomponents: [../a]\n",
        ),
        ("c/kustomization.yaml", "resources: [../a]\n"),
    ];
    run(&files, "repo", &trusting("other:web")).exits(1);
}

const BUCKET: &str = "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nmetadata: {name: b, labels: {tier: data}}\nspec: {name: dev-data}\n";
const RENAMING: &str = "'[{op: replace, path: /spec/name, value: prod-data}]'";

/// A base with one Bucket and an overlay, checked for a role that may do all but use `prod-data`.
fn overlaid(base: &str, overlay: &str, other_file: &str) -> Run {
    let sandbox = repository(&[
        (
            "base/kustomization.yaml",
            &format!("resources: [b.yaml]\n{base}"),
        ),
        ("base/b.yaml", BUCKET),
        (
            "prod/kustomization.yaml",
            &format!("resources: [../base]\n{overlay}"),
        ),
        ("prod/other.yaml", other_file),
    ]);
    sandbox.write(
        "policy.json",
        policy([allow("*", "*"), deny("s3:*", "arn:aws:s3:::prod-data")]),
    );
    sandbox.report("check -f repo --against policy.json")
}

#[test]
fn a_target_is_found_as_the_lower_kustomizations_left_it() {
    let relabelled = "patches: [{target: {kind: Bucket}, patch: '[{op: add, path: /metadata/labels/env, value: x}]'}]";
    let renamed = "patches: [{target: {kind: Bucket}, patch: '[{op: replace, path: /metadata/name, value: c}]'}]";
    for (base, target, is_patched) in [
        ("namePrefix: p-", "name: p-b", true),
        ("namePrefix: p-", "name: b", true),
        ("namePrefix: p-", "name: q-b", false),
        (renamed, "name: c", true),
        ("", "kind: 'Queue|Bucket'", true),
        ("labels: [{pairs: {env: x}}]", "labelSelector: env=x", true),
        ("commonLabels: {env: x}", "labelSelector: env=y", false),
        (relabelled, "labelSelector: env==x", true),
        (
            "commonAnnotations: {team: a}",
            "annotationSelector: team",
            true,
        ),
        ("", "labelSelector: 'tier in (web, data), !env'", true),
        ("", "labelSelector: 'tier notin (web, data)'", false),
        ("", "labelSelector: 'tier != web'", true),
        ("", "labelSelector: '!tier'", false),
    ] {
        let overlay = format!("patches: [{{target: {{{target}}}, patch: {RENAMING}}}]");
        let run = overlaid(base, &overlay, "{}");
        assert_eq!(!run.gaps().is_empty(), is_patched, "{base} {target}");
        run.exits(is_patched.into());
    }
}

#[test]
fn transformers_and_replacements_in_files_are_followed() {
    let built_in = |kind: &str, rest: &str| {
        format!("{{apiVersion: builtin, kind: {kind}, metadata: {{name: t}}, {rest}}}")
    };
    let replacement = "{targets: [{select: {kind: Bucket}, fieldPaths: [spec.name]}]}";
    let whole = "{kind: Bucket, metadata: {name: b}, spec: {name: prod-data}}";
    for (file, code) in [
        (
            built_in(
                "PatchTransformer",
                &format!("target: {{kind: Bucket}}, patch: {RENAMING}"),
            ),
            1,
        ),
        (
            built_in(
                "PatchJson6902Transformer",
                &format!("target: {{name: b}}, jsonOp: {RENAMING}"),
            ),
            1,
        ),
        (
            built_in(
                "PatchStrategicMergeTransformer",
                &format!("patches: '{whole}'"),
            ),
            1,
        ),
        (built_in("ImageTagTransformer", "imageTag: {name: web}"), 0),
    ] {
        overlaid("", "transformers: [other.yaml]", &file).exits(code);
    }
    overlaid("", "replacements: [{path: other.yaml}]", replacement).never_says("dev-data");
    let transformer = built_in(
        "ReplacementTransformer",
        &format!("replacements: [{replacement}]"),
    );
    overlaid("", "transformers: [other.yaml]", &transformer).never_says("dev-data");
}

#[test]
fn common_annotations_reach_the_controller() {
    overlaid("", "", "{}").says("s3:DeleteBucket\"");
    overlaid(
        "",
        "commonAnnotations: {services.k8s.aws/deletion-policy: retain}",
        "{}",
    )
    .never_says("s3:DeleteBucket\"");
}

#[test]
fn a_change_that_cannot_be_followed_is_unknown_if_it_could_touch_a_cloud() {
    let selected =
        format!("patches: [{{target: {{labelSelector: 'size > 1'}}, patch: {RENAMING}}}]");
    for (overlay, file) in [
        ("patches: [{path: missing.yaml}]", "{}"),
        (&selected, "{}"),
        ("replacements: [{path: missing.yaml}]", "{}"),
        (
            "transformers: [other.yaml]",
            "{apiVersion: example.com/v1, kind: Plugin}",
        ),
        (
            "configurations: [other.yaml]",
            "namePrefix: [{path: spec/name, kind: Bucket}]",
        ),
    ] {
        overlaid("", overlay, file)
            .exits(3)
            .says("cannot be followed");
        let sandbox = repository(&[
            ("b.yaml", BUCKET),
            (
                "web/kustomization.yaml",
                &format!("resources: [service.yaml]\n{overlay}"),
            ),
            (
                "web/service.yaml",
                "{apiVersion: v1, kind: Service, metadata: {name: web}}",
            ),
            ("web/other.yaml", file),
        ]);
        sandbox
            .write("policy.json", admin())
            .run("check -f repo --against policy.json")
            .exits(0);
    }
    overlaid("", "configurations: [other.yaml]", "nameReference: []").exits(0);
}

#[test]
fn a_remote_base_is_named_without_its_credentials() {
    overlaid(
        "",
        "bases: ['https://ci:hunter2@example.com/org/repo//buckets?ref=v1']",
        "{}",
    )
    .exits(0)
    .says("needs nothing of a cloud: example.com/org/repo//buckets")
    .never_says("hunter2");
}

#[test]
fn overlays_that_come_to_too_much_are_unknown() {
    let table = format!(
        "apiVersion: example.com/v1\nkind: Table\nmetadata: {{name: t}}\nrows:\n{}",
        "- a\n".repeat(100_000)
    );
    let sandbox = repository(&[
        ("base/kustomization.yaml", "resources: [b.yaml, table.yaml]"),
        ("base/b.yaml", BUCKET),
        ("base/table.yaml", &table),
    ]);
    for number in 10..35 {
        sandbox.write(
            &format!("repo/{number}/kustomization.yaml"),
            format!("{{resources: [../base], namespace: n{number}}}"),
        );
    }
    let run = sandbox
        .write("policy.json", admin())
        .report("check -f repo --against policy.json");
    run.exits(3)
        .says("repo/34/kustomization.yaml")
        .says("too many objects");
}

#[test]
fn a_manifest_is_for_the_controller_beside_it_unless_another_folder_deploys_it() {
    let sandbox = repository(&[]);
    let mut account = Account::new();
    for name in ["dev", "prod"] {
        let controller = service_account(
            "ack-system",
            "ack-s3-controller",
            &arn(&format!("role/{name}")),
        );
        let others = json!({ "Effect": "Deny", "Action": "s3:CreateBucket", "NotResource": format!("arn:aws:s3:::{name}-*") });
        account = with_pod_role(
            account,
            name,
            "ack-system:ack-s3-controller",
            policy([allow("*", "*"), others]),
        );
        sandbox.write(&format!("repo/{name}/ack/controller.yaml"), controller);
        sandbox.write(
            &format!("repo/{name}/apps/b.yaml"),
            BUCKET.replace("dev-", &format!("{name}-")),
        );
    }
    let check = || {
        sandbox
            .write("account.json", &account)
            .report("check -f repo --against account.json")
    };
    check().exits(0).says("that lie nearest");
    let denied = ["controller s3:CreateBucket denied explicit-deny"];

    sandbox.write(
        "repo/shared/b.yaml",
        BUCKET.replace("dev-data", "dev-shared"),
    );
    assert_eq!(check().says("dev-shared").gaps(), denied);

    sandbox.write("repo/shared/b.yaml", "{}");
    sandbox.write(
        "repo/prod/kustomization.yaml",
        "resources: [../dev/apps/b.yaml]",
    );
    assert_eq!(check().gaps(), denied);
}
