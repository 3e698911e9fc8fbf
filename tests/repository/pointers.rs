//! Which folder Flux and Argo CD deploy, and what they change on the way.

use serde_json::json;

use super::kustomize::{BUCKET, RENAMING, argo, flux};
use super::{repository, service_account, with_pod_role};
use crate::support::account::{Account, admin, allow, arn, deny, policy};
use crate::support::{Run, Sandbox};

const LISTING: &str = "resources: [b.yaml]";

fn renaming() -> String {
    format!("patches: [{{target: {{kind: Bucket}}, patch: {RENAMING}}}]")
}

/// A Bucket in `apps`, these further files, and a policy that allows all but `prod-data`.
fn with_bucket(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = repository(&[
        ("apps/b.yaml", BUCKET),
        ("apps/kustomization.yaml", LISTING),
    ]);
    for (path, text) in files {
        sandbox.write(&format!("repo/{path}"), text);
    }
    let all_but_prod = policy([allow("*", "*"), deny("s3:*", "arn:aws:s3:::prod-data")]);
    sandbox.write("policy.json", all_but_prod);
    sandbox
}

fn checked(files: &[(&str, &str)]) -> Run {
    with_bucket(files).report("check -f repo --against policy.json")
}

#[test]
fn a_path_starts_at_the_repository_whatever_else_ends_like_it() {
    let pointer = flux(&format!("path: ./apps, {}", renaming()));
    let files = [
        ("clusters/prod/sync.yaml", &*pointer),
        ("clusters/prod/apps/kustomization.yaml", "resources: []"),
    ];
    checked(&files).exits(1);
    let checkout = with_bucket(&files);
    checkout.write("repo/.git/HEAD", "");
    checkout
        .report("check -f repo/apps -f repo/clusters --against policy.json")
        .exits(1);
}

#[test]
fn a_path_is_found_from_within_the_repository() {
    let sandbox = with_bucket(&[]);
    let own = sandbox.path("");
    let own = own.file_name().unwrap().to_str().unwrap();
    let pointer = flux(&format!("path: ./{own}/repo/apps, {}", renaming()));
    sandbox.write("repo/sync.yaml", pointer);
    sandbox
        .report("check -f repo --against policy.json")
        .exits(1);
}

#[test]
fn a_path_that_may_be_several_folders_is_unknown_if_it_would_change_a_cloud() {
    for (path, changes, code) in [
        ("./apps", renaming(), 3),
        ("./apps", renaming().replace("Bucket", "Deployment"), 0),
        ("./apps", "prune: true".to_owned(), 0),
        ("'./${team}'", renaming(), 3),
        ("'./other/${team}'", renaming(), 0),
    ] {
        let sandbox = with_bucket(&[]);
        sandbox.write("fleet/sync.yaml", flux(&format!("path: {path}, {changes}")));
        sandbox.write("second/apps/kustomization.yaml", "resources: []");
        let run = sandbox.report("check -f fleet -f repo -f second --against policy.json");
        let run = run.exits(code);
        if code == 3 {
            run.says("cannot be told which folder");
        }
    }
}

#[test]
fn the_top_of_the_repository_is_a_folder_too() {
    for (source, code) in [
        ("sourceRef: {name: flux-system}", 1),
        ("path: ./, sourceRef: {name: flux-system}", 1),
        ("path: ./, sourceRef: {name: other}", 3),
    ] {
        let pointer = flux(&format!("{source}, {}", renaming()));
        let top = ("kustomization.yaml", "resources: [apps]");
        checked(&[("sync.yaml", &pointer), top]).exits(code);
    }
}

#[test]
fn a_folder_that_is_not_among_the_files_is_named() {
    checked(&[("sync.yaml", &flux("path: ./elsewhere"))])
        .exits(0)
        .says("needs nothing of a cloud: ./elsewhere");
}

#[test]
fn each_source_of_an_application_has_its_own_patches() {
    for (patched, plain, code) in [("apps", "web", 1), ("web", "apps", 0)] {
        let sources = format!(
            "sources: [{{path: {plain}, kustomize: {{}}}}, {{path: {patched}, kustomize: {{{}}}}}]",
            renaming()
        );
        let application = argo("", "prod").replace("source: {}", &sources);
        let web = ("web/kustomization.yaml", "resources: []");
        checked(&[("app.yaml", &application), web]).exits(code);
    }
}

#[test]
fn a_pointer_is_followed_as_its_own_overlay_leaves_it() {
    let patches = json!([{
        "target": { "kind": "Bucket" },
        "patch": RENAMING.trim_matches('\''),
    }]);
    let open = BUCKET.replace("dev-data", "'${stage:=dev}-data'");
    for (spec, field, value) in [
        ("path: ./apps".to_owned(), "patches", patches),
        (
            format!("path: ./none, {}", renaming()),
            "path",
            json!("./apps"),
        ),
        (
            "path: ./apps".to_owned(),
            "postBuild",
            json!({ "substitute": { "stage": "prod" } }),
        ),
    ] {
        let operations = json!([{ "op": "add", "path": format!("/spec/{field}"), "value": value }]);
        let overlay = json!({
            "resources": ["../sync"],
            "patches": [{ "target": { "kind": "Kustomization" }, "patch": operations.to_string() }],
        });
        checked(&[
            ("apps/b.yaml", &open),
            ("sync/kustomization.yaml", "resources: [sync.yaml]"),
            ("sync/sync.yaml", &flux(&spec)),
            ("prod/kustomization.yaml", &overlay.to_string()),
        ])
        .exits(1);
    }
}

#[test]
fn a_default_is_not_taken_where_a_config_map_may_give_the_value() {
    let own = service_account("shop", "web", &arn("role/${role:=web}"));
    let account = with_pod_role(Account::new(), "web", "shop:web", admin());
    let from = "substituteFrom: [{kind: ConfigMap, name: settings}]";
    for (post_build, code) in [
        (from.to_owned(), 3),
        (format!("{from}, substitute: {{role: web}}"), 0),
        ("substitute: {other: x}".to_owned(), 0),
    ] {
        let pointer = flux(&format!("path: ./apps, postBuild: {{{post_build}}}"));
        let sandbox = repository(&[("apps/web.yaml", &own), ("sync.yaml", &pointer)]);
        sandbox.write("account.json", &account);
        sandbox
            .report("check -f repo --against account.json")
            .exits(code);
    }
}
