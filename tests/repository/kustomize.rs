//! Objects are checked as their Kustomizations leave them.

use super::{all_but, repository, service_account, with_pod_role};
use crate::support::Run;
use crate::support::account::{Account, admin, arn};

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
