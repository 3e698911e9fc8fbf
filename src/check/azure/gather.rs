//! The job → access, from its files or from Resource Manager.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::assess::assess;
use super::bind::{self, Subject};
use super::site::{self, Site};
use crate::azure::access::{Access, Answers};
use crate::azure::live::{Live, Options, SignedIn, Wanted};
use crate::azure::question::Question;
use crate::azure::{Id, Scope};
use crate::check::estate::Member;
use crate::check::{Job, block_on};
use crate::model::{Error, Fact, Result, Verdict, text};

pub fn access(job: &Job) -> Result<Access> {
    if job.evidence.is_some() {
        without_network(job)
    } else {
        block_on(live(job))
    }
}

/// What the files, the flags and the environment say.
pub fn without_network(job: &Job) -> Result<Access> {
    let mut access = job
        .evidence
        .as_ref()
        .map(|evidence| evidence.azure.clone())
        .unwrap_or_default();
    if site::all(job, &access)?
        .iter()
        .any(|site| site.subscription.is_none())
    {
        let ambient = std::env::var("AZURE_SUBSCRIPTION_ID")
            .ok()
            .filter(|id| !id.is_empty());
        let parse = |id: String| {
            Id::subscription(&id).map_err(|error| Error {
                cause: format!("AZURE_SUBSCRIPTION_ID: {}", error.cause),
                ..error
            })
        };
        access.answers.subscription = ambient.map(parse).transpose()?;
    }
    let sites = site::all(job, &access)?;
    let subjects = bind::all(job, &sites, &access)?;
    for flag in &job.spec.azure.member_of {
        let group = group(&flag.who, &access)?;
        let fits = |subject: &&Subject<'_>| {
            let target = subject.target;
            flag.identity.as_ref().map_or(target.is_lead, |name| {
                name.names(&target.selection.workload.name, &target.identity.name)
            })
        };
        for id in subjects.iter().filter(fits).filter_map(Subject::id) {
            access
                .exported
                .groups
                .entry(id.clone())
                .or_default()
                .insert(group.clone());
        }
    }
    Ok(access)
}

/// A group by its object id, or by the name that `az` printed for it.
fn group(text: &str, access: &Access) -> Result<Id> {
    let named = access
        .members()
        .filter(|member| member.may_be_group() && member.name.as_deref() == Some(text));
    let named: BTreeSet<&Id> = named.map(|member| &member.id).collect();
    match named.first().filter(|_| named.len() == 1) {
        Some(only) => Ok((*only).clone()),
        None => Id::object(text).map_err(|error| {
            error.cure("give what `az ad group show --group NAME --query id` prints")
        }),
    }
}

async fn live(job: &Job) -> Result<Access> {
    if !job.spec.azure.member_of.is_empty() {
        return Err(
            Error::new("--member-of is for files; live, Azure resolves groups")
                .cure("leave it out"),
        );
    }
    // This also finds every mistake in the flags before anything is called.
    let mut access = without_network(job)?;
    let sites = site::all(job, &access)?;
    let options = options(job, &sites);
    let signed_in = match &job.member {
        Some(Member::Subscription(_, signed_in)) => signed_in.clone(),
        _ => Arc::new(Live::sign_in(&options).await?),
    };
    let live = Live::connect(&options, &signed_in, &mut access.answers)?;
    job.progress.inc(1);
    for (id, _) in sites.iter().filter_map(|site| site.cluster.as_ref()) {
        live.read_cluster(id, &mut access.answers).await?;
    }
    let sites = site::all(job, &access)?;
    if sites.iter().any(|site| site.subscription.is_none())
        && needs_subscription(&bind::checked(job, &sites, &access)?)
    {
        access.answers.subscription = Some(only_subscription(&live).await?);
    }
    let subnets: Vec<Scope> = sites.iter().flat_map(Site::subnets).collect();
    live.read_subnets(&subnets, &mut access.answers).await?;

    let sites = site::all(job, &access)?;
    let subjects = bind::checked(job, &sites, &access)?;
    let asked = || {
        subjects.iter().flat_map(|subject| {
            subject
                .questions
                .iter()
                .map(move |question| (subject, question))
        })
    };
    let providers = asked().filter(|(_, question)| question.operation.needs_registration());
    let providers = providers.filter_map(|(subject, question)| {
        Some((
            subject.subscription(question)?,
            question.operation.namespace().to_owned(),
        ))
    });
    live.read(&wanted(asked()), &providers.collect(), &mut access.answers)
        .await?;
    job.progress.inc(1);

    let rulings = subjects.iter().flat_map(|subject| {
        assess(subject, &access)
            .into_iter()
            .map(move |ruling| (subject, ruling))
    });
    let gaps = wanted(
        rulings
            .filter(|(_, ruling)| ruling.decision.grant == Verdict::Denied)
            .map(|(subject, ruling)| (subject, ruling.question)),
    );
    live.explain(&gaps, &mut access.answers).await?;
    Ok(access)
}

/// Signs in, and gives the subscriptions that were chosen, each with whether it is enabled. `None` chooses all.
pub async fn list_subscriptions(
    job: &Job,
    choices: &BTreeSet<Option<Id>>,
) -> Result<(Arc<SignedIn>, BTreeMap<Id, bool>)> {
    let options = options(job, &[]);
    let signed_in = Live::sign_in(&options).await?;
    let mut chosen: BTreeMap<Id, bool> = choices
        .iter()
        .flatten()
        .map(|id| (id.clone(), true))
        .collect();
    if choices.contains(&None) {
        match Live::connect(&options, &signed_in, &mut Answers::default())?
            .subscriptions()
            .await?
        {
            Fact::Present(listed) => chosen.extend(listed),
            Fact::Absent => {}
            Fact::Unread(why) => {
                return Err(Error::new(format!("cannot list the subscriptions: {why}"))
                    .cure("give their ids"));
            }
        }
    }
    Ok((Arc::new(signed_in), chosen))
}

fn options(job: &Job, sites: &[Site]) -> Options {
    let (flags, installer) = (&job.spec.azure, job.azure_installer.as_ref());
    Options {
        cloud: flags
            .azure_cloud
            .or(installer.and_then(|installer| installer.cloud)),
        endpoint: flags.azure_endpoint.clone(),
        auth: flags.azure_auth,
        client_secret: installer.and_then(|installer| installer.client_secret.clone()),
        subscription: sites.iter().find_map(|site| site.subscription.clone()),
        timeout: job.spec.timeout(),
        concurrency: job.spec.concurrency(),
    }
}

fn wanted<'a>(asked: impl Iterator<Item = (&'a Subject<'a>, &'a Question)>) -> Wanted {
    let mut wanted = Wanted::new();
    for (subject, question) in asked.filter(|(subject, question)| !subject.assumes(question)) {
        if let Some((id, scope)) = subject.id().zip(question.place.scope()) {
            wanted.entry(scope.clone()).or_default().insert(id.clone());
        }
    }
    wanted
}

fn needs_subscription(subjects: &[Subject<'_>]) -> bool {
    let mut patterns = subjects
        .iter()
        .flat_map(|subject| &subject.questions)
        .map(|question| question.place.to_string());
    patterns.any(|pattern| pattern.starts_with("/subscriptions/*"))
}

async fn only_subscription(live: &Live) -> Result<Id> {
    let why = match live.subscriptions().await? {
        Fact::Present(mut ids) if ids.len() == 1 => return Ok(ids.remove(0).0),
        Fact::Present(ids) => format!(
            "these credentials see {}",
            text::count(ids.len(), "subscription")
        ),
        Fact::Absent => "Resource Manager lists none".to_owned(),
        Fact::Unread(why) => why.to_string(),
    };
    Err(Error::new(format!("no subscription is named, and {why}"))
        .cure("pass --subscription ID, or set AZURE_SUBSCRIPTION_ID"))
}
