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
        ("substitute: {role: other}".to_owned(), 1),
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

/// A service account with no namespace in `apps`, whose role trusts `shop:web`, and these further files.
fn with_account(files: &[(&str, &str)]) -> Run {
    let own = service_account("shop", "web", &arn("role/web")).replace("  namespace: shop\n", "");
    let sandbox = repository(&[[("apps/web.yaml", &*own)].as_slice(), files].concat());
    sandbox.write(
        "account.json",
        with_pod_role(Account::new(), "web", "shop:web", admin()),
    );
    sandbox.report("check -f repo --against account.json")
}

fn application_set(rest: &str, namespace: &str) -> String {
    let spec = format!(
        "{{source: {{path: '{{{{folder}}}}'}}, destination: {{namespace: '{namespace}'}}}}"
    );
    format!(
        "{{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {{name: s}}, spec: {{generators: [{{list: {{elements: [{{folder: apps, team: other}}]}}}}], template: {{spec: {spec}}}, {rest}}}}}"
    )
}

#[test]
fn argo_gives_its_namespace_to_what_it_deploys_and_has_none() {
    let application = |source, namespace| argo(source, &format!("prod, namespace: {namespace}"));
    for (deployer, code) in [
        (application("path: apps", "shop"), 0),
        (application("path: apps", "other"), 1),
        (application_set("", "{{team}}"), 1),
        (application_set("", "shop"), 0),
        (
            application_set("templatePatch: '{spec: {syncPolicy: {}}}'", "shop"),
            0,
        ),
        (
            application_set(
                "templatePatch: '{spec: {destination: {namespace: x}}}'",
                "shop",
            ),
            3,
        ),
    ] {
        with_account(&[("app.yaml", &deployer)]).exits(code);
    }
    let inner = service_account("x", "web", &arn("role/web")).replace("  namespace: x\n", "");
    for (source, code) in [
        ("path: team", 0),
        ("path: team, directory: {recurse: true}", 1),
    ] {
        with_account(&[
            ("app.yaml", &application(source, "other")),
            ("team/inner/web.yaml", &inner),
        ])
        .exits(code);
    }
    for (settings, code) in [("images: [web]", 0), ("namespace: other", 3)] {
        with_account(&[(
            "apps/.argocd-source.yaml",
            &format!("kustomize: {{{settings}}}"),
        )])
        .exits(code);
    }
}

#[test]
fn a_folder_is_deployed_without_the_kustomization_above_it() {
    let production = BUCKET.replace("dev-", "prod-");
    let fixing = format!(
        "resources: [inner/b.yaml]\n{}",
        renaming().replace("prod-", "dev-")
    );
    let files = [
        ("team/inner/b.yaml", &*production),
        ("team/kustomization.yaml", &fixing),
    ];
    checked(&files).exits(0);
    checked(&[
        files[0],
        files[1],
        ("sync.yaml", &flux("path: ./team/inner")),
    ])
    .exits(1);
}

#[test]
fn the_end_of_a_longer_path_may_be_another_folder() {
    let fixing = flux(&format!(
        "path: ./data, {}",
        renaming().replace("prod-", "dev-")
    ));
    let production = BUCKET.replace("dev-", "prod-");
    checked(&[
        ("examples/data/b.yaml", &production),
        ("sync.yaml", &fixing),
    ])
    .exits(1);
    checked(&[
        ("examples/data/b.yaml", &production),
        ("examples/sync.yaml", &fixing),
    ])
    .exits(0);
}

#[test]
fn an_object_may_refuse_substitution() {
    let pointer = flux("path: ./apps, postBuild: {substitute: {stage: prod}}");
    let open = BUCKET.replace("dev-data", "'${stage}-data'");
    let refusing = open.replace(
        "tier: data",
        "kustomize.toolkit.fluxcd.io/substitute: disabled",
    );
    checked(&[("apps/b.yaml", &open), ("sync.yaml", &pointer)]).says(":::prod-data");
    checked(&[("apps/b.yaml", &refusing), ("sync.yaml", &pointer)]).says(":::*-data");
}

#[test]
fn a_component_may_be_optional() {
    for (is_optional, code) in [(true, 0), (false, 3)] {
        let spec =
            format!("path: ./apps, components: [extra], ignoreMissingComponents: {is_optional}");
        checked(&[("sync.yaml", &flux(&spec))]).exits(code);
    }
}
