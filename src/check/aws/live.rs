//! Reading an account live: the principals, then their policies and the simulator's answers side by side.

use std::collections::BTreeSet;

use futures::future::{join_all, try_join_all};

use super::bind::{Cover, Subject, bind, distinct};
use super::inquiry::{Inquiry, place};
use super::{Gathered, trust};
use crate::aws::access::{Organization, Principal};
use crate::aws::account::{Account, Member};
use crate::aws::arn::Who;
use crate::aws::eks::Cluster;
use crate::aws::import::Declared;
use crate::aws::judge::{Judge, Sight};
use crate::aws::live::{Choice, Entry, Hub, Packing, Profile, Session, Settings, SignIn, Wanted};
use crate::aws::simulation::{Answer, Query, Refusal};
use crate::check::target::Naming;
use crate::check::{Job, estate};
use crate::model::{Cloud, Error, Fact, Result, Verdict};

pub async fn gather(job: &Job, cover: Cover) -> Result<Gathered<'_>> {
    // Binding once without an account finds a malformed name before any call is made.
    bind(job, cover, &Account::at(None), &Declared::default(), "")?;
    let (session, signed_in) = open(job).await?;
    let mut account = Account {
        region: session.region.clone(),
        caller: Some(session.caller.clone()),
        ..Account::at(Some(session.home.clone()))
    };
    let targets = job.targets(Cloud::Aws);
    let clusters: BTreeSet<&str> = targets.iter().filter_map(trust::cluster_name).collect();
    let wanted = Wanted {
        associations: true,
        access_entries: false,
    };
    let clusters = clusters
        .into_iter()
        .map(async |name| (name.to_owned(), session.cluster(name, wanted).await));
    account.clusters = join_all(clusters).await.into_iter().collect();
    let subjects = bind(job, cover, &account, &Declared::default(), &signed_in)?;
    read(&session, &subjects, &mut account).await?;
    Ok(Gathered {
        subjects,
        account,
        assumptions: Vec::new(),
    })
}

pub async fn cluster_access(job: &Job, cluster: Option<&str>) -> Result<(Option<Who>, Cluster)> {
    let (session, _) = open(job).await?;
    let cluster = match cluster {
        None => Cluster::default(),
        Some(name) => match session
            .cluster(
                name,
                Wanted {
                    associations: false,
                    access_entries: true,
                },
            )
            .await
        {
            Fact::Present(cluster) => cluster,
            Fact::Absent => {
                return Err(Error::new(format!("there is no EKS cluster `{name}`"))
                    .cure("check its name and --region"));
            }
            Fact::Unread(why) => Cluster {
                access_entries: Fact::Unread(why),
                ..Cluster::default()
            },
        },
    };
    Ok((Some(session.caller.who), cluster))
}

/// Also gives how the report describes the credentials.
async fn open(job: &Job) -> Result<(Session, String)> {
    let (settings, signed_in) = settings(job)?;
    Ok(match &job.member {
        Some(estate::Member::Account(id, hub)) => (
            hub.enter(id, settings).await?,
            "who entered the account".to_owned(),
        ),
        _ => (Session::open(settings).await?, signed_in),
    })
}

/// Signs in, and finds the accounts that `--accounts` means.
pub async fn open_hub(job: &Job, choices: &BTreeSet<Choice>, role: &str) -> Result<Hub> {
    bind(
        job,
        Cover::Checked,
        &Account::at(None),
        &Declared::default(),
        "",
    )?;
    let entry = Entry {
        role: role.to_owned(),
        external_id: job.spec.estate.external_id.clone(),
    };
    Hub::open(settings(job)?.0, entry, choices).await
}

fn settings(job: &Job) -> Result<(Settings, String)> {
    let (sign_in, signed_in) = sign_in(job)?;
    let places = job
        .targets(Cloud::Aws)
        .iter()
        .map(|target| place(target, None, &Account::at(None)))
        .collect::<Result<Vec<_>>>()?;
    let region = places.into_iter().find_map(|place| place.region);
    let (timeout, concurrency) = (job.spec.timeout(), job.spec.concurrency());
    Ok((
        Settings {
            sign_in,
            region,
            timeout,
            concurrency,
            progress: job.progress.clone(),
        },
        signed_in,
    ))
}

/// The credentials to use, and how the report describes them.
fn sign_in(job: &Job) -> Result<(SignIn, String)> {
    let runs_installer = || {
        job.targets(Cloud::Aws).iter().any(
            |target| matches!(target.naming(), Naming::Catalog(name) if name.to_string() == "self"),
        )
    };
    match (&job.spec.profile, &job.installer) {
        (Some(profile), Some(installer))
            if installer.sign_in != SignIn::Profile(profile.clone()) && runs_installer() =>
        {
            let error = Error::new(format!(
                "the installer would sign in with the credentials that this file names, not with the profile `{profile}`"
            ));
            Err(error
                .cure("leave --profile out, or say who to check with --principal")
                .at(&installer.origin))
        }
        (Some(profile), _) => Ok((
            SignIn::Profile(profile.clone()),
            format!("signed in by the profile {profile}"),
        )),
        (None, Some(installer)) => Ok((
            installer.sign_in.clone(),
            format!("signed in as {} says", installer.origin),
        )),
        (None, None) => Ok((SignIn::Usual, "the credentials in use".to_owned())),
    }
}

async fn read(session: &Session, subjects: &[Subject<'_>], account: &mut Account) -> Result<()> {
    let wanted = distinct(subjects);
    let found = try_join_all(
        wanted
            .iter()
            .map(|(who, subject)| find(session, who, subject, account)),
    );
    let (found, organization) = futures::join!(found, session.organization());
    let profiles: Vec<Option<Profile>>;
    (account.members, profiles) = found?.into_iter().unzip();
    account.organization = organization;

    let inquiries = subjects
        .iter()
        .map(|subject| Ok((subject.who(), Inquiry::new(subject, account)?)))
        .collect::<Result<Vec<_>>>()?;
    let inquiries_of = |member: &Member| {
        inquiries
            .iter()
            .filter(|(who, _)| *who == Some(&member.asked_as))
            .map(|(_, inquiry)| inquiry)
            .collect::<Vec<_>>()
    };
    let issuers: BTreeSet<String> = subjects
        .iter()
        .filter_map(|subject| trust::pod(&subject.target, account).issuer)
        .collect();
    let on_ec2 = |who: &Who| {
        subjects
            .iter()
            .any(|subject| subject.who() == Some(who) && trust::is_on_ec2(&subject.target))
    };
    let members = account
        .members
        .iter_mut()
        .zip(&profiles)
        .filter_map(|(member, profile)| Some((inquiries_of(member), member, profile.as_ref()?)));
    let reading = join_all(members.map(|(inquiries, member, profile)| {
        read_member(
            session,
            on_ec2(&member.asked_as),
            member,
            profile,
            inquiries,
        )
    }));
    let providers = join_all(
        issuers
            .into_iter()
            .map(async |issuer| (issuer.clone(), session.oidc_provider(&issuer).await)),
    );
    let providers = async { providers.await.into_iter().collect() };
    (_, account.organization, account.providers) =
        futures::join!(reading, session.with_scps(&account.organization), providers);

    let organization = &account.organization;
    join_all(
        account
            .members
            .iter_mut()
            .map(|member| ask_again(session, inquiries_of(member), member, organization)),
    )
    .await;

    let others = trust::counterparts(
        inquiries.iter().map(|(_, inquiry)| inquiry),
        subjects,
        account,
    );
    account
        .members
        .extend(join_all(others.into_iter().map(|who| counterpart(session, who))).await);
    Ok(())
}

/// A role on the other side of an `sts:AssumeRole`, which is read and not simulated.
async fn counterpart(session: &Session, who: Who) -> Member {
    let principal = match session.profile(&who).await {
        Ok(Fact::Present(profile)) => Fact::Present(session.with_policies(&profile).await),
        Ok(other) => other.map(|profile| profile.principal),
        Err(error) => Fact::Unread(crate::model::Unread::Failed(error.cause)),
    };
    Member::new(who, principal)
}

/// The profile is there for a user or role, whose policies are still to be read.
async fn find(
    session: &Session,
    who: &Who,
    subject: &Subject<'_>,
    account: &Account,
) -> Result<(Member, Option<Profile>)> {
    if let Some(principal) = subject
        .elsewhere(account)?
        .or_else(|| Principal::outside_iam(who))
    {
        return Ok((Member::new(who.clone(), principal), None));
    }
    let profile = session.profile(who).await?;
    let member = Member::new(
        who.clone(),
        profile.as_ref().map(|profile| profile.principal.clone()),
    );
    Ok((
        member,
        if let Fact::Present(profile) = profile {
            Some(profile)
        } else {
            None
        },
    ))
}

async fn read_member(
    session: &Session,
    on_ec2: bool,
    member: &mut Member,
    profile: &Profile,
    inquiries: Vec<&Inquiry>,
) {
    let queries = inquiries
        .iter()
        .flat_map(|inquiry| inquiry.each())
        .map(|(question, keys)| Query::new(question, &keys))
        .collect();
    let is_role = profile.principal.trust.present().is_some();
    let instance_profile = async {
        if on_ec2 && is_role {
            session.instance_profile(&profile.principal.who.name).await
        } else {
            Fact::NOT_COVERED
        }
    };
    let (principal, answers, instance_profile) = futures::join!(
        session.with_policies(profile),
        session.simulate(&profile.principal.who, &queries, Packing::Full),
        instance_profile
    );
    let principal = Principal {
        instance_profile,
        ..principal
    };
    member.principal = if answers.is_some() {
        Fact::Present(principal)
    } else {
        Fact::Absent
    };
    member.answers = answers.unwrap_or_default();
}

/// The simulator says that the organization refuses an action, not on which ARN. Where the policies that were read
/// do not tell either, the pair is asked alone.
async fn ask_again(
    session: &Session,
    inquiries: Vec<&Inquiry>,
    member: &mut Member,
    organization: &Organization,
) {
    let is_vague =
        |answer: &Answer| answer.organization_refuses() && answer.organization == Refusal::Perhaps;
    let Some(principal) = member
        .principal
        .present()
        .filter(|_| member.answers.values().flatten().any(is_vague))
    else {
        return;
    };
    let judge = Judge::new(principal, organization);
    let mut unclear = BTreeSet::new();
    for (question, keys) in inquiries.iter().flat_map(|inquiry| inquiry.each()) {
        let query = Query::new(question, &keys);
        if member
            .answers
            .get(&query)
            .is_some_and(|answer| answer.as_ref().is_ok_and(is_vague))
        {
            let local = judge.judge(question, &keys);
            let tells = matches!(local.sight, Sight::Enough)
                && (organization.scps_known() || local.judgement.verdict() == Verdict::Allowed);
            unclear.extend((!tells).then_some(query));
        }
    }
    let again = session
        .simulate(&principal.who, &unclear, Packing::OneResource)
        .await;
    member.answers.extend(
        again
            .into_iter()
            .flatten()
            .filter(|(_, answer)| answer.is_ok()),
    );
}
