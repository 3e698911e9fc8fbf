//! Whether a subject's pod can sign in as it, and what to change if not.

use std::collections::HashSet;

use super::bind::{AzureBound, client_in_file};
use super::pods::{self, PodCluster};
use crate::azure::access::Access;
use crate::azure::directory::{ClientIdentity, Credential, Credentials};
use crate::azure::federation::{
    Comparison, Token, account_in, closed_if_of_aks, is_nearly, may_be_for_a_pod, nearest,
};
use crate::azure::{Id, Scope};
use crate::engine::focus::Asked;
use crate::engine::provider::{Assessment, Binding};
use crate::engine::subject::Subject;
use crate::model::reason::{FederationReason, OpenPart, Reading};
use crate::model::{
    Advice, Assumption, Cause, Cloud, CredentialFix, Evaluator, Fact, Finding, Judgement, Reason,
    Standing, Unread, Unseen, Verdict, text,
};

/// A judgement, with what would cure it.
struct Outcome {
    judgement: Judgement,
    fix: Option<CredentialFix>,
}

impl From<Judgement> for Outcome {
    fn from(judgement: Judgement) -> Self {
        Self {
            judgement,
            fix: None,
        }
    }
}

/// Whether files or flags say that its pod signs in with a service account's token.
pub fn is_federated(subject: &Subject) -> bool {
    let is_given = |name| subject.target.variable(name).is_some();
    subject.declared_runs_on().is_some()
        && (subject.pod().is_some_and(|pod| pod.is_federated)
            || ["service-account", "namespace", "oidc-issuer"]
                .into_iter()
                .any(is_given))
}

/// The identity that a subject is bound to.
pub fn identity_of<'a>(bound: &AzureBound, access: &'a Access) -> Option<&'a ClientIdentity> {
    let (id, directory) = (bound.principal()?, &access.answers.directory);
    let named = client_in_file(&bound.subject).and_then(|it| directory.identities.get(&it));
    let named = named.filter(|identity| identity.object_id == *id);
    named.or_else(|| Some(directory.with_object_id(id)?.1))
}

/// Adds a finding unless the pod can sign in, and otherwise says what was found or not seen.
pub fn judge(bound: &AzureBound, access: &Access, found: &mut Assessment) {
    let subject = &bound.subject;
    let (Some(selection), Some(_)) = (subject.target.selection(), subject.declared_runs_on())
    else {
        return;
    };
    if subject.asked != Asked::Everything {
        return;
    }
    if !bound.has_access() {
        return explain_binding(bound, access, found);
    }
    let clusters = pods::clusters(selection, access);
    if subject.is_every_association() {
        let is_named = pods::names_clusters(selection);
        for (credential, outcome) in of_every_credential(subject, &clusters, is_named, access) {
            add(subject, outcome, Some(credential), found);
        }
    } else if is_federated(subject) && !is_of_the_nodes(bound, access) {
        let holder = identity_of(bound, access).and_then(|it| it.holder.as_ref());
        let outcome = of_pod(subject, holder, &clusters, access);
        if let ([only], false) = (clusters.as_slice(), pods::names_clusters(selection)) {
            (found.assumptions).push(Assumption::PodsRunIn(only.name.to_owned()));
        }
        add(subject, outcome, None, found);
    } else if !is_of_a_cluster(bound, access) {
        found.unseen.push(Unseen::FederatedCredentials);
    }
}

/// AKS puts its own identities on the nodes, where they need no token.
fn is_of_a_cluster(bound: &AzureBound, access: &Access) -> bool {
    let mut parts = access.clusters().flat_map(|cluster| cluster.identities());
    parts.any(|(_, own)| Some(&own.object_id) == bound.principal())
}

/// The same, where no service account is known to ask for it.
fn is_of_the_nodes(bound: &AzureBound, access: &Access) -> bool {
    let token = token(&bound.subject);
    token.name.or(token.namespace).is_none() && is_of_a_cluster(bound, access)
}

fn add(subject: &Subject, outcome: Outcome, credential: Option<String>, found: &mut Assessment) {
    let (Outcome { judgement, fix }, checked) = (outcome, &mut found.checked);
    found.unseen.push(Unseen::WorkloadIdentityWebhook);
    if judgement.was_refused_a_read() {
        found.advice.push(Advice::AllowReading(Cloud::Azure));
    }
    if let Some(fix) = fix {
        let to = subject.name.clone();
        found.advice.insert(0, Advice::Federate { to, fix });
    }
    if judgement.verdict() != Verdict::Unknown && checked.standing == Standing::Unreadable {
        checked.standing = Standing::Checked;
        checked.judged_by.push(Evaluator::Local);
    }
    if judgement.verdict() == Verdict::Allowed && !subject.is_only_assumed() {
        checked.trust = judgement.reasons;
    } else {
        checked.findings.push(Finding {
            resource: credential,
            ..Finding::of_identity(judgement)
        });
    }
}

/// Adds why a pod's client id came to nobody, where more is known than the binding says.
fn explain_binding(bound: &AzureBound, access: &Access, found: &mut Assessment) {
    let directory = &access.answers.directory;
    let client = client_in_file(&bound.subject);
    let (Some(client), Some(finding)) = (client, found.checked.findings.first_mut()) else {
        return;
    };
    let reasons = &mut finding.judgement.reasons;
    match (&bound.binding, &directory.unlisted) {
        (Binding::Malformed(..), _) if directory.planned.deleted_clients.contains(&client) => {
            *reasons = vec![Reason::Federation(FederationReason::IdentityDeleted)];
        }
        (Binding::Malformed(..), _) => {
            let meant = directory.with_object_id(&client);
            let meant = meant.map(|(own, _)| FederationReason::ObjectIdOf(own.to_string()));
            reasons.extend(meant.map(Reason::Federation));
        }
        (_, Some(why)) => {
            finding.judgement = Judgement::unread(Reading::ManagedIdentities, why);
            if finding.judgement.was_refused_a_read() {
                found.advice.push(Advice::AllowReading(Cloud::Azure));
            }
        }
        (_, None) => {}
    }
}

fn token(subject: &Subject) -> Token<'_> {
    Token {
        issuer: None,
        namespace: subject.variable("namespace"),
        name: subject.variable("service-account"),
        audience: subject.variable("audience"),
    }
}

fn unknown(cause: Cause, reason: FederationReason) -> Judgement {
    Judgement::unknown(cause, Reason::Federation(reason))
}

/// With several clusters to choose from, a verdict has to hold in each.
fn of_pod(
    subject: &Subject,
    holder: Option<&Scope>,
    clusters: &[PodCluster<'_>],
    access: &Access,
) -> Outcome {
    let token = token(subject);
    if token.name.or(token.namespace).is_none() {
        return unknown(Cause::Unbound, FederationReason::WhichAccount).into();
    }
    let judge = |token: Token<'_>, reference| against_all(token, reference, holder, access);
    let mut all = clusters.iter().map(|it| in_cluster(it, token, judge));
    let Some(first) = all.next() else {
        return judge(token, None);
    };
    let verdict = first.judgement.verdict();
    if all.any(|other| other.judgement.verdict() != verdict) {
        let names = clusters.iter().map(|it| it.name.to_owned()).collect();
        return unknown(Cause::Unbound, FederationReason::WhichCluster(names)).into();
    }
    first
}

/// `judge` is given the token that the cluster issues, and how a plan refers to its issuer.
fn in_cluster<'a>(
    cluster: &PodCluster<'a>,
    token: Token<'a>,
    judge: impl Fn(Token<'a>, Option<&'a str>) -> Outcome,
) -> Outcome {
    let issuer = cluster.issuer.present().copied();
    let outcome = judge(Token { issuer, ..token }, cluster.reference);
    match &cluster.issuer {
        Fact::Absent => {
            let reason = FederationReason::NoIssuer(cluster.name.to_owned());
            Judgement::denied(Cause::Trust, Reason::Federation(reason)).into()
        }
        Fact::Unread(why)
            if *why != Unread::NotCovered && outcome.judgement.verdict() == Verdict::Unknown =>
        {
            Judgement::unread(Reading::Cluster, why).into()
        }
        Fact::Present(_) | Fact::Unread(_) => outcome,
    }
}

/// One token against all that an identity has.
fn against_all(
    token: Token<'_>,
    reference: Option<&str>,
    holder: Option<&Scope>,
    access: &Access,
) -> Outcome {
    let (directory, untold) = (&access.answers.directory, Credentials::default());
    let own = holder.and_then(|it| directory.credentials.get(it));
    let own = own.unwrap_or(&untold);
    let near = nearest(&own.known, token);
    if let Some(fitting) = near.as_ref().filter(|it| it.verdict() != Verdict::Denied) {
        return fitting.judgement().into();
    }
    let of_anyone = directory.credentials.get(&Scope::root());
    let of_anyone = of_anyone.and_then(|it| nearest(&it.known, token));
    if let Some(fitting) = of_anyone.filter(|it| it.verdict() != Verdict::Denied) {
        let reason = FederationReason::Open {
            credential: fitting.credential.label().to_owned(),
            what: OpenPart::Field("identity"),
        };
        return unknown(Cause::Unresolved, reason).into();
    }
    let judgement = match (&own.unread, holder, &directory.unlisted) {
        (None, ..) => {
            let subject = token.name.and(token.namespace).map(|_| token.subject());
            let reason = Reason::Federation(FederationReason::NoCredential(subject));
            Judgement::denied(Cause::Trust, reason)
        }
        (_, None, Some(why)) => Judgement::unread(Reading::ManagedIdentities, why),
        (Some(Unread::NotCovered), ..) => {
            let command = holder.and_then(|it| command("list", it, &[]));
            unknown(
                Cause::Unreadable,
                FederationReason::CredentialsUntold(command),
            )
        }
        (Some(why), ..) => Judgement::unread(Reading::FederatedCredentials, why),
    };
    let to_change = near.as_ref().filter(|it| !it.may_serve_another());
    let to_change = to_change.map(|it| it.credential);
    let holder = holder.filter(|_| judgement.verdict() == Verdict::Denied);
    Outcome {
        fix: holder.map(|holder| fix(token, reference, holder, to_change, access)),
        judgement: judgement.and(near.into_iter().flat_map(|it| it.judgement().reasons)),
    }
}

/// Each credential for a pod, against the pod that it names: a plan's, or with no plan all that are listed.
fn of_every_credential(
    subject: &Subject,
    clusters: &[PodCluster<'_>],
    is_named: bool,
    access: &Access,
) -> Vec<(String, Outcome)> {
    let directory = &access.answers.directory;
    let cluster_of = |credential: &Credential| {
        let written = credential.issuer.as_deref()?;
        clusters.iter().find(|cluster| {
            cluster.reference == Some(written)
                || (cluster.issuer.present()).is_some_and(|own| is_nearly(own, written))
        })
    };
    let mut all = Vec::from_iter(access.credentials_of_pods());
    if all.iter().any(|(_, it)| it.address.is_some()) {
        all.retain(|(_, it)| it.address.is_some());
    }
    let is_for_given = |(_, it): &(_, &Credential)| {
        cluster_of(it).is_some() && !may_be_for_a_pod(it, |url| access.is_an_issuer(url))
    };
    all.extend(directory.all_credentials().filter(is_for_given));
    let served: HashSet<_> = (all.iter())
        .filter(|(_, it)| cluster_of(it).is_some())
        .map(|(holder, it)| (holder.path(), &it.subject))
        .collect();
    let mut outcomes = Vec::new();
    for &(holder, credential) in &all {
        let mut cluster = cluster_of(credential);
        if let (None, true, Some(issuer)) = (cluster, is_named, &credential.issuer) {
            // An identity may serve other clusters too.
            if credential.address.is_none()
                || access.is_an_issuer(issuer)
                || served.contains(&(holder.path(), &credential.subject))
            {
                continue;
            }
            cluster = clusters.first();
        }
        let account = credential.subject.as_deref().and_then(account_in);
        let token = Token {
            namespace: account.map(|it| it.0),
            name: account.map(|it| it.1),
            ..token(subject)
        };
        let judge = |token: Token<'_>, reference| {
            let comparison = Comparison::new(credential, token);
            Outcome {
                fix: (comparison.verdict() == Verdict::Denied)
                    .then(|| fix(token, reference, holder, Some(credential), access)),
                judgement: comparison.judgement(),
            }
        };
        let outcome = cluster.map_or_else(|| judge(token, None), |it| in_cluster(it, token, judge));
        let listed = || format!("{}/{}", holder.name(), credential.name);
        outcomes.push((credential.address.clone().unwrap_or_else(listed), outcome));
    }
    let mut unread = directory.credentials.iter().filter_map(|(holder, own)| {
        let why = own
            .unread
            .as_ref()
            .filter(|it| **it != Unread::NotCovered)?;
        Some((holder.name(), Reading::FederatedCredentials, why))
    });
    let unlisted = directory.unlisted.as_ref();
    let unlisted = unlisted.map(|why| ("subscription", Reading::ManagedIdentities, why));
    if let Some((name, what, why)) = unlisted.or_else(|| unread.next()) {
        outcomes.push((name.to_owned(), Judgement::unread(what, why).into()));
    }
    outcomes
}

/// The credential that the token calls for, in place of `to_change` or beside the holder's others.
fn fix(
    token: Token<'_>,
    reference: Option<&str>,
    holder: &Scope,
    to_change: Option<&Credential>,
    access: &Access,
) -> CredentialFix {
    let (subject, audience) = (token.subject(), token.audience().to_owned());
    let written = to_change
        .and_then(|it| it.issuer.as_deref())
        .map(closed_if_of_aks);
    let issuer = token.issuer.or(written.as_deref()).unwrap_or("ISSUER_URL");
    let name = to_change.map_or_else(|| free_name(token, holder, access), |it| it.name.clone());
    let flags = [
        ("--name", &*name),
        ("--issuer", issuer),
        ("--subject", &subject),
        ("--audiences", &audience),
    ];
    let is_in_code = to_change.map_or_else(
        || access.planned.scope_references.contains_key(holder),
        |it| it.address.is_some(),
    );
    let verb = to_change.map_or("create", |_| "update");
    match command(verb, holder, &flags).filter(|_| !is_in_code) {
        Some(command) => CredentialFix::Command(command),
        None => CredentialFix::InTerraform {
            address: to_change.and_then(|it| it.address.clone()),
            issuer: reference.map_or_else(|| format!("\"{issuer}\""), str::to_owned),
            subject,
            audience,
        },
    }
}

/// Creating a credential replaces one of the same name.
fn free_name(token: Token<'_>, holder: &Scope, access: &Access) -> String {
    let own = access.answers.directory.credentials.get(holder);
    let is_free = |name: &String| {
        let mut known = own.iter().flat_map(|it| &it.known);
        known.all(|it| !it.name.eq_ignore_ascii_case(name))
    };
    let stem = text::join([token.namespace, token.name].into_iter().flatten(), "-");
    let stem = stem.replace('.', "-");
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|it| format!("{stem}-{it}")));
    names.find(is_free).unwrap_or_default()
}

/// `None` unless the holder is a managed identity.
fn command(verb: &str, holder: &Scope, flags: &[(&str, &str)]) -> Option<String> {
    let (group, subscription): (Scope, Id) = holder.resource_group().zip(holder.subscription())?;
    let place = [
        ("--identity-name", holder.name()),
        ("--resource-group", group.name()),
        ("--subscription", subscription.as_str()),
    ];
    let flags = place.iter().chain(flags);
    let words = ["az", "identity", "federated-credential", verb].into_iter();
    Some(text::shell_command(
        words.chain(flags.flat_map(|(flag, value)| [*flag, *value])),
    ))
}
