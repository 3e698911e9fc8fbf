//! What a Kustomization makes itself, and what is done to a chart after Helm.

use serde_json::{Value, json};

use super::kustomize::{argo, overlaid};
use super::{all_but, repository, with_pod_role};
use crate::support::Run;
use crate::support::account::{Account, admin, arn};

fn values() -> Value {
    json!({ "serviceAccount": { "name": "dns", "annotations": { "eks.amazonaws.com/role-arn": arn("role/dns") } } })
}

/// For an account whose role `dns` has this policy and trusts `edge:dns`.
fn run(files: &[(&str, &str)], grants: Value) -> Run {
    let account = with_pod_role(Account::new(), "dns", "edge:dns", grants);
    let sandbox = repository(files);
    sandbox.write("account.json", &account);
    sandbox.report("check -f repo --against account.json")
}

#[test]
fn a_chart_that_kustomize_inflates_is_checked_in_its_overlays_namespace() {
    let generator = json!({
        "apiVersion": "builtin", "kind": "HelmChartInflationGenerator", "metadata": { "name": "g" },
        "name": "external-dns", "valuesFile": "values.yaml",
    });
    for base in [
        json!({ "helmCharts": [{ "name": "external-dns", "valuesInline": values() }] }),
        json!({ "helmCharts": [{ "name": "external-dns", "valuesFile": "values.yaml" }] }),
        json!({ "helmCharts": [{ "name": "external-dns", "additionalValuesFiles": ["values.yaml"] }] }),
        json!({ "generators": ["chart.yaml"] }),
    ] {
        let (base, values, generator) = (
            base.to_string(),
            values().to_string(),
            generator.to_string(),
        );
        let checked = |namespace: &str, grants| {
            let overlay = format!("{{resources: [../base], namespace: {namespace}}}");
            let mut files = vec![
                ("base/kustomization.yaml", &*base),
                ("prod/kustomization.yaml", &overlay),
            ];
            files.extend(
                base.contains(".yaml")
                    .then_some(("base/values.yaml", &*values)),
            );
            files.extend(
                base.contains("chart.yaml")
                    .then_some(("base/chart.yaml", &*generator)),
            );
            run(&files, grants)
        };
        checked("edge", admin()).exits(0);
        checked("other", admin())
            .exits(1)
            .says("serviceaccount:other:dns");
        checked("edge", all_but("route53:ChangeResourceRecordSets")).exits(1);
    }
}

#[test]
fn an_inflated_chart_is_unknown_if_its_values_or_names_come_from_elsewhere() {
    let chart = json!({ "name": "external-dns", "namespace": "edge", "valuesInline": values() });
    let mut remote = chart.clone();
    remote["valuesFile"] = json!("https://example.com/values.yaml");
    for (kustomization, code) in [
        (json!({ "helmCharts": [chart] }), 0),
        (json!({ "helmCharts": [remote] }), 3),
        (json!({ "helmCharts": [chart], "namePrefix": "prod-" }), 3),
    ] {
        run(
            &[("kustomization.yaml", &kustomization.to_string())],
            admin(),
        )
        .exits(code);
    }
}

#[test]
fn a_release_whose_service_account_is_patched_after_helm_is_unknown() {
    for (kind, code) in [("Deployment", 0), ("ServiceAccount", 3)] {
        let patch = json!({ "target": { "kind": kind }, "patch": "[{op: replace, path: /metadata/name, value: x}]" });
        let release = json!({
            "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease",
            "metadata": { "name": "dns", "namespace": "edge" },
            "spec": {
                "chart": { "spec": { "chart": "external-dns" } },
                "values": values(),
                "postRenderers": [{ "kustomize": { "patches": [patch] } }],
            },
        });
        run(&[("release.yaml", &release.to_string())], admin()).exits(code);
    }
}

#[test]
fn what_other_generators_make_is_owned_up_to() {
    overlaid(
        "",
        "generators: [other.yaml]",
        "{apiVersion: viaduct.ai/v1, kind: ksops}",
    )
    .exits(0)
    .says("needs nothing of a cloud: repo/prod/other.yaml");
    overlaid("", "configMapGenerator: [{name: settings}]", "{}").exits(0);
    overlaid(
        "",
        "configMapGenerator: [{name: aws-auth, files: [mapRoles]}]",
        "{}",
    )
    .exits(3)
    .says("aws-auth");
}

#[test]
fn a_component_that_is_not_among_the_files_is_unknown() {
    for component in [
        "https://ci:hunter2@example.com/org/repo//part",
        "part",
        "../../part",
    ] {
        let run = overlaid("", &format!("components: ['{component}']"), "{}");
        assert_eq!(run.gaps().len(), 1, "{component}");
        run.exits(3).never_says("hunter2");
    }
}

#[test]
fn a_patch_that_may_be_for_a_charts_service_account_leaves_its_role_unknown() {
    let chart = json!({ "name": "external-dns", "namespace": "edge", "valuesInline": values() });
    for (path, code) in [
        ("/metadata/name", 3),
        ("/metadata/annotations", 3),
        ("/imagePullSecrets", 1),
    ] {
        let operations = json!([{ "op": "add", "path": path, "value": "x" }]).to_string();
        let patch = json!({ "target": { "kind": "ServiceAccount" }, "patch": operations });
        let kustomization = json!({ "helmCharts": [chart], "patches": [patch] }).to_string();
        run(
            &[("kustomization.yaml", &kustomization)],
            all_but("route53:*"),
        )
        .exits(code);
    }
}

#[test]
fn values_that_a_chart_overrides_are_still_checked_for_argo() {
    let chart = json!({ "name": "external-dns", "namespace": "edge", "valuesFile": "values.yaml", "valuesInline": values() });
    let kustomization = json!({ "helmCharts": [chart] }).to_string();
    let stale = values().to_string().replace("role/dns", "role/gone");
    let application = argo(
        "chart: web, helm: {valueFiles: [$values/values.yaml]}",
        "prod",
    );
    let mut files = vec![
        ("kustomization.yaml", &*kustomization),
        ("values.yaml", &stale),
    ];
    run(&files, admin()).exits(0);
    files.push(("app.yaml", &application));
    run(&files, admin()).exits(1);
}

#[test]
fn a_placeholder_for_the_cloud_of_a_chart_is_unknown() {
    for (provider, code) in [("aws", 1), ("${PROVIDER}", 3), ("cloudflare", 0)] {
        let mut values = values();
        values["provider"] = json!({ "name": provider });
        let chart = json!({ "name": "external-dns", "namespace": "edge", "valuesInline": values });
        let kustomization = json!({ "helmCharts": [chart] }).to_string();
        run(
            &[("kustomization.yaml", &kustomization)],
            all_but("route53:*"),
        )
        .exits(code);
    }
}

#[test]
fn a_store_that_names_its_charts_account_is_all_that_the_account_needs() {
    let chart =
        json!({ "name": "external-secrets", "namespace": "edge", "valuesInline": values() });
    let kustomization = json!({ "helmCharts": [chart], "resources": ["store.yaml"] }).to_string();
    let store = "{apiVersion: external-secrets.io/v1, kind: ClusterSecretStore, metadata: {name: ssm}, spec: {provider: {aws: {service: ParameterStore, region: us-east-1, auth: {jwt: {serviceAccountRef: {name: dns, namespace: edge}}}}}}}";
    let files = [
        ("kustomization.yaml", &*kustomization),
        ("store.yaml", store),
    ];
    run(&files, all_but("secretsmanager:*")).exits(0);
    run(&files, all_but("ssm:*")).exits(1);
}
