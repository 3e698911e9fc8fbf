//! Flux's and Argo CD's releases of charts.

use super::{all_but, check, repository, with_pod_role};
use crate::support::Sandbox;
use crate::support::account::{Account, admin, arn};

const CHANGE: &str = "route53:ChangeResourceRecordSets";

fn release(chart: &str, rest: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: edge, namespace: dns}}\nspec:\n  chart: {{spec: {{chart: {chart}}}}}\n{rest}"
    )
}

fn values(role: &str) -> String {
    format!(
        "{{serviceAccount: {{annotations: {{eks.amazonaws.com/role-arn: '{}'}}}}}}",
        arn(&format!("role/{role}"))
    )
}

fn dns(grants: serde_json::Value) -> Account {
    with_pod_role(Account::new(), "dns", "dns:edge-external-dns", grants)
}

#[test]
fn a_chart_names_its_workload_and_its_values_the_role_in_each_way_of_writing_them() {
    let application = |helm: &str| {
        format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: edge}}\nspec:\n  destination: {{namespace: dns}}\n  source:\n    chart: external-dns\n    helm:\n      {helm}\n"
        )
    };
    for text in [
        release("external-dns", &format!("  values: {}\n", values("dns"))),
        application(&format!("valuesObject: {}", values("dns"))),
        application(&format!("values: |\n        {}", values("dns"))),
        application(&format!(
            r"parameters: [{{name: 'serviceAccount.annotations.eks\.amazonaws\.com/role-arn', value: '{}'}}]",
            arn("role/dns")
        )),
    ] {
        check(&text, &dns(admin())).exits(0);
        let gaps = check(&text, &dns(all_but(CHANGE))).gaps();
        assert_eq!(
            gaps,
            [format!("controller {CHANGE} denied explicit-deny")],
            "{text}"
        );
        let elsewhere = with_pod_role(Account::new(), "dns", "dns:external-dns", admin());
        assert_eq!(
            check(&text, &elsewhere).gaps(),
            ["controller - denied trust"]
        );
    }
}

#[test]
fn values_from_elsewhere_are_unknown_and_never_shown() {
    let secret = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: more, namespace: dns}\nstringData: {values.yaml: 'token: hunter2'}\n";
    let rest = format!(
        "  valuesFrom: [{{kind: Secret, name: more}}]\n  values: {}\n{secret}",
        values("dns")
    );
    let run = check(&release("external-dns", &rest), &dns(admin()));
    let run = run.says("spec.valuesFrom").never_says("hunter2");
    assert_eq!(run.gaps(), ["controller - unknown unsupported"]);
}

#[test]
fn another_chart_has_its_role_checked_and_is_unchecked_only_if_it_makes_cloud_objects() {
    let with_role = |role| release("shop", &format!("  values: {}\n", values(role)));
    check(&with_role("dns"), &dns(admin())).exits(0);
    assert_eq!(
        check(&with_role("gone"), &dns(admin())).gaps(),
        ["pod - denied identity-missing"]
    );
    let beside = |other: String| check(&format!("{}---\n{other}", with_role("dns")), &dns(admin()));
    beside(release("podinfo", "  values: {replicas: 2}\n")).exits(0);
    beside(release(
        "external-dns",
        "  values: {provider: {name: cloudflare}}\n",
    ))
    .exits(0);
    beside(release("cluster-aws", "")).exits(3);
    let nested = "  values: {extra: [{apiVersion: s3.services.k8s.aws/v1alpha1, kind: Bucket, spec: {name: x}}]}\n";
    beside(release("podinfo", nested)).exits(3);
}

#[test]
fn each_overlay_of_a_release_is_checked_with_its_own_role() {
    let patch = |role| {
        format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: edge, namespace: dns}}\nspec: {{values: {}}}\n",
            values(role)
        )
    };
    let sandbox = repository(&[
        ("base/dns.yaml", &release("external-dns", "")),
        ("prod/dns.yaml", &patch("dns")),
        ("test/dns.yaml", &patch("weak")),
    ]);
    sandbox.write(
        "account.json",
        with_pod_role(
            dns(admin()),
            "weak",
            "dns:edge-external-dns",
            all_but(CHANGE),
        ),
    );
    let run = sandbox
        .report("check -f repo --against account.json")
        .exits(1);
    assert_eq!(
        run.gaps(),
        [format!("controller {CHANGE} denied explicit-deny")]
    );
    assert_eq!(run.json()["identities"].as_array().unwrap().len(), 2);
}

#[test]
fn the_sample_repository_lacks_one_permission() {
    let run = Sandbox::with_fixtures()
        .report("check -f fixtures/repository/gitops --against fixtures/repository/account.json");
    assert_eq!(run.gaps(), [format!("controller {CHANGE} denied no-allow")]);
}

#[test]
fn an_umbrella_chart_is_checked_with_each_file_of_values() {
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: edge}\nspec: {destination: {namespace: dns}, source: {path: charts/edge}}\n";
    let sandbox = repository(&[
        ("apps/edge.yaml", application),
        (
            "charts/edge/Chart.yaml",
            "apiVersion: v2\nname: edge\ndependencies: [{name: external-dns}]\n",
        ),
        ("charts/edge/values.yaml", "external-dns: {provider: aws}\n"),
        (
            "charts/edge/values-prod.yaml",
            &format!("external-dns: {}\n", values("dns")),
        ),
    ]);
    let check = |account: Account| {
        sandbox.write("account.json", account);
        sandbox.report("check -f repo --against account.json")
    };
    check(dns(admin())).exits(0);
    check(dns(all_but(CHANGE))).exits(1).says(CHANGE);
}

#[test]
fn each_element_of_a_list_generator_is_a_release() {
    let set = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {{name: all}}\nspec:\n  generators: [{{list: {{elements: [{{chart: podinfo, role: ''}}, {{chart: external-dns, role: '{}'}}]}}}}]\n  template:\n    metadata: {{name: edge}}\n    spec:\n      destination: {{namespace: dns}}\n      source:\n        chart: '{{{{ .chart }}}}'\n        helm: {{valuesObject: {{serviceAccount: {{annotations: {{eks.amazonaws.com/role-arn: '{{{{role}}}}'}}}}}}}}\n",
        arn("role/dns")
    );
    check(&set, &dns(admin())).exits(0);
    check(&set, &dns(all_but(CHANGE))).exits(1).says(CHANGE);
}

#[test]
fn a_role_that_nothing_reads_is_unchecked() {
    let role = arn("role/scaler");
    for text in [
        release(
            "podinfo",
            &format!("  values: {{extraArgs: ['--role={role}']}}\n"),
        ),
        format!(
            "apiVersion: keda.sh/v1alpha1\nkind: TriggerAuthentication\nmetadata: {{name: a}}\nspec: {{podIdentity: {{roleArn: '{role}'}}}}\n"
        ),
    ] {
        check(&text, &dns(admin())).exits(3).says("unsupported");
    }
}
