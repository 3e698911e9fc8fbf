//! Reading an account live: the principals, then their policies and the simulator's answers side by side.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use futures::future::{join_all, try_join_all};

use super::access::{AwsAccess, AwsBound};
use super::bind::{asked_about, bind, elsewhere, principals};
use super::inquiry::Inquiry;
use super::login::AwsLogin;
use super::{future, resources, trust, volume_key};
use crate::aws::access::{Organization, Principal};
use crate::aws::account::{Account, PrincipalRecord};
use crate::aws::arn::PrincipalName;
use crate::aws::beyond::{holder_of, is_under_rcps};
use crate::aws::eks::Associations;
use crate::aws::import::Declared;
use crate::aws::judge::{Judge, Sight};
use crate::aws::live::{Packing, Profile, Session, Wanted};
use crate::aws::simulation::{Answer, Query, Refusal};
use crate::aws::table;
use crate::catalog::RunsOn;
use crate::engine::provider::Purpose;
use crate::engine::roster::Roster;
use crate::engine::subject::Subject;
use crate::model::{Fact, Result, Unread, Verdict};

/// What the subjects that are one principal ask of it.
#[derive(Default)]
struct Demand<'a> {
    inquiries: Vec<&'a Inquiry>,
    is_on_ec2: bool,
}

/// `declare` gives what plans and templates declare in an account. That says who is looked for, and is not yet applied.
pub async fn read(
    roster: &Roster,
    login: &AwsLogin,
    purpose: Purpose,
    declare: &dyn Fn(&Account) -> Result<Declared>,
) -> Result<AwsAccess> {
    let mut access = AwsAccess::unread();
    access.declared = declare(&access.account)?;
    // Binding once without an account finds a malformed name before any call is made.
    bind(roster, &access, purpose)?;
    let (mut session, signed_in) = login.open(roster).await?;
    session.now = roster.choices().now;
    access.signed_in = signed_in;
    access.account = Account {
        region: session.region.clone(),
        caller: Some(session.caller.clone()),
        ..Account::at(Some(session.home.clone()))
    };

    access.declared = declare(&access.account)?;
    access.account.associations = Associations::new(access.declared.associations.clone());

    let subjects: Vec<Subject> = asked_about(roster, false).collect();
    let names: BTreeSet<&str> = subjects.iter().filter_map(trust::cluster_name).collect();
    let wanted = Wanted {
        associations: true,
        access_entries: false,
    };
    let clusters = names
        .into_iter()
        .map(async |name| (name.to_owned(), session.cluster(name, wanted).await));
    access.account.clusters = join_all(clusters).await.into_iter().collect();

    // That a cluster or its provider is not there yet says nothing, where a plan makes it.
    let made = access.declared.made.clone();
    let clusters = &mut access.account.clusters;
    clusters.retain(|name, read| read.present().is_some() || !made.clusters.contains(name));

    let bound = bind(roster, &access, purpose)?;
    read_principals(&session, &bound, &mut access).await?;
    let providers = &mut access.account.providers;
    providers.retain(|_, read| read.present().is_some() || !made.has_oidc_provider);
    let boundaries = future::boundaries_to_read(&bound, &access)?
        .into_iter()
        .chain(newly_attached(&access))
        .map(async |arn| (arn.clone(), session.managed(&arn).await));
    access.account.boundaries = join_all(boundaries).await.into_iter().collect();
    Ok(access)
}

/// The account's own managed policies that plans and templates give to these principals.
fn newly_attached(access: &AwsAccess) -> BTreeSet<String> {
    let arns = RefCell::new(BTreeSet::new());
    let note = |arn: &str| {
        if table::managed_policy(arn).is_none() {
            arns.borrow_mut().insert(arn.to_owned());
        }
        None
    };
    for record in access.account.records.iter() {
        let existing = record.principal.present();
        access.declared.principal(&record.asked_as, existing, &note);
    }
    arns.into_inner()
}

async fn read_principals(
    session: &Session,
    bound: &[AwsBound],
    access: &mut AwsAccess,
) -> Result<()> {
    let found = principals(bound)
        .into_iter()
        .map(|(who, is_chosen)| find(session, who, is_chosen, access));
    let keys = volume_key::regions(bound, &access.account)?
        .into_iter()
        .map(async |region| (region.clone(), session.default_volume_key(&region).await));
    let (found, organization, keys) =
        futures::join!(try_join_all(found), session.organization(), join_all(keys));
    access.account.default_volume_keys = keys.into_iter().collect();
    let profiles: Vec<Option<Profile>>;
    (access.account.records, profiles) = found?.into_iter().unzip();
    access.account.organization = organization;

    let inquiries = Inquiry::all(bound, access)?;
    let mut demands = BTreeMap::<&PrincipalName, Demand<'_>>::new();
    for (bound, inquiry) in bound.iter().zip(&inquiries) {
        if let Some(who) = bound.principal() {
            let demand = demands.entry(who).or_default();
            demand.inquiries.push(inquiry);
            demand.is_on_ec2 |= bound.subject.declared_runs_on() == Some(&RunsOn::Ec2);
        }
    }

    let account = &mut access.account;
    let issuers: BTreeSet<String> = bound
        .iter()
        .filter_map(|bound| trust::pod(&bound.subject, account).issuer)
        .collect();
    let providers = join_all(
        issuers
            .into_iter()
            .map(async |issuer| (issuer.clone(), session.oidc_provider(&issuer).await)),
    );
    let records = account
        .records
        .iter_mut()
        .zip(&profiles)
        .filter_map(|(record, profile)| {
            Some(read_record(
                session,
                demands.get(&record.asked_as)?,
                profile.as_ref()?,
                record,
            ))
        });
    let (_, organization, providers) = futures::join!(
        join_all(records),
        session.with_scps(&account.organization),
        providers
    );
    account.organization = organization;
    account.providers = providers.into_iter().collect();

    let organization = &account.organization;
    let records = account.records.iter_mut();
    join_all(records.filter_map(|record| {
        Some(ask_again(
            session,
            demands.get(&record.asked_as)?,
            organization,
            record,
        ))
    }))
    .await;

    let holders = resources::holders(&inquiries);
    let guards = join_all(
        holders
            .into_iter()
            .map(async |holder| Some((session.guard(&holder).await?, holder))),
    );
    let rcps = async {
        // A check that names no such resource is spared the calls.
        let questions = inquiries
            .iter()
            .flat_map(|it| it.questions.asked.iter().chain(&it.questions.of_resources));
        let mut bound = questions
            .filter(|it| is_under_rcps(it))
            .filter_map(holder_of);
        if bound.any(|holder| holder.is_named()) {
            session.rcps(&account.organization).await
        } else {
            account.organization.rcps.clone()
        }
    };
    let (guards, rcps) = futures::join!(guards, rcps);
    account.organization.rcps = rcps;
    for (guard, holder) in guards.into_iter().flatten() {
        account.resources.read.insert(holder, guard);
    }

    let others = trust::counterparts(&inquiries, bound, account);
    account
        .records
        .extend(join_all(others.into_iter().map(|who| counterpart(session, who))).await);
    Ok(())
}

/// A role on the other side of an `sts:AssumeRole`, which is read and not simulated.
async fn counterpart(session: &Session, who: PrincipalName) -> PrincipalRecord {
    let principal = match session.profile(&who).await {
        Ok(Fact::Present(profile)) => Fact::Present(session.with_policies(&profile).await),
        Ok(other) => other.map(|profile| profile.principal),
        Err(error) => Fact::Unread(Unread::Failed(error.cause)),
    };
    PrincipalRecord::new(who, principal)
}

/// The profile is there for a user or role, whose policies are still to be read.
async fn find(
    session: &Session,
    who: &PrincipalName,
    is_chosen: bool,
    access: &AwsAccess,
) -> Result<(PrincipalRecord, Option<Profile>)> {
    // One that goes by its address has no name yet.
    let is_unnamed = access
        .declared
        .at_address(&who.name)
        .is_some_and(|it| it.name == who.name && it.arn.is_none());
    if let Some(principal) = elsewhere(who, is_chosen, &access.account)?
        .map(Fact::Unread)
        .or(is_unnamed.then_some(Fact::Absent))
        .or_else(|| Principal::outside_iam(who))
    {
        return Ok((PrincipalRecord::new(who.clone(), principal), None));
    }
    let profile = session.profile(who).await?;
    let record = PrincipalRecord::new(
        who.clone(),
        profile.as_ref().map(|profile| profile.principal.clone()),
    );
    Ok(match profile {
        Fact::Present(profile) => (record, Some(profile)),
        Fact::Absent | Fact::Unread(_) => (record, None),
    })
}

async fn read_record(
    session: &Session,
    demand: &Demand<'_>,
    profile: &Profile,
    record: &mut PrincipalRecord,
) {
    let requests = demand.inquiries.iter().flat_map(|inquiry| inquiry.each());
    let queries = requests
        .map(|(question, keys)| Query::new(question, &keys))
        .collect();
    let is_role = profile.principal.trust.present().is_some();
    let instance_profile = async {
        if demand.is_on_ec2 && is_role {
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
    record.principal = match answers {
        Some(_) => Fact::Present(Principal {
            instance_profile,
            ..principal
        }),
        None => Fact::Absent,
    };
    record.answers = answers.unwrap_or_default();
}

/// The simulator says that the organization refuses an action, not on which ARN. Where the policies that were read
/// do not tell either, the pair is asked alone.
async fn ask_again(
    session: &Session,
    demand: &Demand<'_>,
    organization: &Organization,
    record: &mut PrincipalRecord,
) {
    let is_vague =
        |answer: &Answer| answer.organization_refuses() && answer.organization == Refusal::Perhaps;
    let Some(principal) = record.principal.present() else {
        return;
    };
    if !record.answers.values().flatten().any(is_vague) {
        return;
    }
    let judge = Judge::new(principal, organization);
    let mut unclear = BTreeSet::new();
    for (question, keys) in demand.inquiries.iter().flat_map(|inquiry| inquiry.each()) {
        let query = Query::new(question, &keys);
        if record
            .answers
            .get(&query)
            .is_some_and(|answer| answer.as_ref().is_ok_and(is_vague))
        {
            let local = judge.judge(question, &keys);
            let tells = matches!(local.sight, Sight::Enough)
                && (organization.scps_known() || local.judgement.verdict() == Verdict::Allowed);
            if !tells {
                unclear.insert(query);
            }
        }
    }
    let again = session
        .simulate(&principal.who, &unclear, Packing::OneResource)
        .await;
    record.answers.extend(
        again
            .into_iter()
            .flatten()
            .filter(|(_, answer)| answer.is_ok()),
    );
}
