//! Objects are checked as their Kustomizations leave them.

use serde_json::{Value, json};

use super::{all_but, repository, service_account, with_pod_role};
use crate::support::account::{Account, admin, allow, arn, deny, policy};
use crate::support::{Run, Sandbox};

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

pub const BUCKET: &str = "apiVersion: s3.services.k8s.aws/v1alpha1\nkind: Bucket\nmetadata: {name: b, labels: {tier: data}}\nspec: {name: dev-data}\n";
pub const RENAMING: &str = "'[{op: replace, path: /spec/name, value: prod-data}]'";

/// A base with one Bucket and an overlay, checked for a role that may do all but use `prod-data`.
pub fn overlaid(base: &str, overlay: &str, other_file: &str) -> Run {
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
        ("", "name: .", true),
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
            "labels: [{pairs: {a: b}, fields: [{path: spec/name}]}]",
            "{}",
        ),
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
    for file in [
        "nameReference: []",
        "namespace: [{kind: Ingress, path: spec/x}]",
        "commonLabels: [{path: spec/selector}]",
    ] {
        overlaid("", "configurations: [other.yaml]", file).exits(0);
    }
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

/// Two clusters, each with a bucket and a controller that may create only its own, and these further files.
fn fleet(files: &[(&str, &str)]) -> Sandbox {
    let (sandbox, mut account) = (repository(files), Account::new());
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
    sandbox.write("account.json", &account);
    sandbox
}

/// Each role that is refused a bucket, with that bucket.
fn refusals(fleet: &Sandbox) -> String {
    let findings = fleet
        .report("check -f repo --against account.json")
        .findings();
    let gaps = findings.iter().filter(|it| it["verdict"] != "allowed");
    let name = |text: &Value| {
        text.as_str()
            .unwrap()
            .rsplit([':', '/'])
            .next()
            .unwrap()
            .to_owned()
    };
    Vec::from_iter(gaps.map(|it| format!("{} {}", name(&it["principal"]), name(&it["resource"]))))
        .join(", ")
}

pub fn flux(spec: &str) -> String {
    format!(
        "{{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {{name: k}}, spec: {{{spec}}}}}"
    )
}

pub fn argo(source: &str, cluster: &str) -> String {
    format!(
        "{{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {{name: a}}, spec: {{source: {{{source}}}, destination: {{name: {cluster}}}}}}}"
    )
}

#[test]
fn a_manifest_in_a_clusters_folder_is_for_that_cluster_unless_another_deploys_it() {
    fleet(&[])
        .report("check -f repo --against account.json")
        .exits(0)
        .says("goes to no other cluster");
    for (path, text, expected) in [
        (
            "shared/b.yaml",
            BUCKET.replace("dev-data", "dev-shared"),
            "prod dev-shared",
        ),
        (
            "prod/kustomization.yaml",
            "resources: [../dev/apps/b.yaml]".to_owned(),
            "prod dev-data",
        ),
        ("dev/sync.yaml", flux("path: ./dev/apps"), ""),
        ("prod/sync.yaml", flux("path: ./dev/apps"), "prod dev-data"),
        (
            "prod/sync.yaml",
            flux("path: 'dev/${part}'"),
            "prod dev-data",
        ),
        (
            "dev/sync.yaml",
            flux("path: dev/apps, kubeConfig: {secretRef: {name: s}}"),
            "prod dev-data",
        ),
        ("dev/app.yaml", argo("path: dev/apps", "in-cluster"), ""),
        (
            "dev/app.yaml",
            argo("path: dev/apps", "prod"),
            "prod dev-data",
        ),
        (
            "prod/app.yaml",
            argo("path: dev", "in-cluster"),
            "prod dev-data",
        ),
    ] {
        assert_eq!(
            refusals(&fleet(&[(path, &text)])),
            expected,
            "{path}: {text}"
        );
    }
}

#[cfg(unix)]
#[test]
fn folders_that_are_linked_or_laid_out_differently_say_nothing_of_clusters() {
    let linked = fleet(&[]);
    std::os::unix::fs::symlink("../dev/apps", linked.path("repo/prod/shared")).unwrap();
    let uneven = fleet(&[]);
    std::fs::rename(
        uneven.path("repo/prod/ack"),
        uneven.path("repo/prod/system"),
    )
    .unwrap();
    for sandbox in [linked, uneven] {
        assert_eq!(refusals(&sandbox), "dev prod-data, prod dev-data");
    }
}

#[test]
fn a_manifest_that_is_built_with_a_controller_is_for_that_one() {
    let overlay =
        |name| format!("resources: [../../{name}/ack/controller.yaml, ../../{name}/apps/b.yaml]");
    let sandbox = fleet(&[
        ("overlays/a/kustomization.yaml", &overlay("dev")),
        ("overlays/b/kustomization.yaml", &overlay("prod")),
    ]);
    assert_eq!(refusals(&sandbox), "");
    sandbox.write(
        "repo/overlays/c/kustomization.yaml",
        "resources: [../../dev/apps/b.yaml]",
    );
    assert_eq!(refusals(&sandbox), "prod dev-data");
}

#[test]
fn overlays_that_patch_one_controller_and_one_bucket_keep_to_their_own() {
    let controller = service_account("ack-system", "ack-s3-controller", "NONE");
    let sandbox = fleet(&[
        ("base/kustomization.yaml", "resources: [a.yaml, b.yaml]"),
        ("base/a.yaml", &controller),
        ("base/b.yaml", BUCKET),
    ]);
    for name in ["dev", "prod"] {
        std::fs::remove_dir_all(sandbox.path(&format!("repo/{name}"))).unwrap();
        let patch = |kind, path, value: String| json!({ "target": { "kind": kind }, "patch": json!([{ "op": "replace", "path": path, "value": value }]).to_string() });
        let patches = [
            patch(
                "ServiceAccount",
                "/metadata/annotations/eks.amazonaws.com~1role-arn",
                arn(&format!("role/{name}")),
            ),
            patch("Bucket", "/spec/name", format!("{name}-data")),
        ];
        sandbox.write(
            &format!("repo/{name}/kustomization.yaml"),
            json!({ "resources": ["../base"], "patches": patches }),
        );
    }
    sandbox
        .report("check -f repo --against account.json")
        .exits(0)
        .says(":::dev-data")
        .says(":::prod-data");
}

#[test]
fn what_flux_and_argo_change_on_the_way_is_applied() {
    let patches = format!("patches: [{{target: {{kind: Bucket}}, patch: {RENAMING}}}]");
    let open = BUCKET.replace("dev-data", "'${stage:=dev}-data'");
    for (deployer, bucket, has_kustomization) in [
        (flux(&format!("path: ./apps, {patches}")), BUCKET, false),
        (
            flux("path: ./apps, postBuild: {substitute: {stage: prod}}"),
            &open,
            false,
        ),
        (
            flux("path: ./apps, postBuild: {substitute: {stage: prod}}"),
            &open,
            true,
        ),
        (
            argo(&format!("path: apps, kustomize: {{{patches}}}"), "prod"),
            BUCKET,
            true,
        ),
    ] {
        let sandbox = repository(&[("sync.yaml", &deployer), ("apps/data/b.yaml", bucket)]);
        if has_kustomization {
            sandbox.write("repo/apps/Kustomization", "resources: [data/b.yaml]");
        }
        let run = sandbox.report("check -f repo --against admin.json");
        run.exits(0).says(":::prod-data").never_says(":::dev-data");
    }
}

#[test]
fn a_patch_may_copy_move_and_rename() {
    for operation in ["copy", "move"] {
        let operations = format!(
            "[{{op: add, path: /spec/x, value: prod-data}}, {{op: {operation}, from: /spec/x, path: /spec/name}}]"
        );
        overlaid(
            "",
            &format!("patches: [{{target: {{kind: Bucket}}, patch: '{operations}'}}]"),
            "{}",
        )
        .exits(1);
    }
    let own = service_account("shop", "web", &arn("role/web"));
    let target = "target: {kind: ServiceAccount}";
    for (overlay, pod) in [
        (
            format!(
                "patches: [{{{target}, options: {{allowNameChange: true}}, patch: '{{kind: ServiceAccount, metadata: {{name: api}}}}'}}]"
            ),
            "shop:api",
        ),
        (
            format!(
                "namespace: a\npatchesJson6902: [{{{target}, patch: '[{{op: replace, path: /metadata/namespace, value: b}}]'}}]"
            ),
            "b:web",
        ),
    ] {
        let overlay = format!("resources: [../base]\n{overlay}");
        let files = [
            BASE,
            ("base/account.yaml", &own),
            ("prod/kustomization.yaml", &overlay),
        ];
        run(&files, "repo", &trusting(pod)).exits(0);
        run(&files, "repo", &trusting("shop:web")).exits(1);
    }
}
