//! What is granted on Azure, from files or from Resource Manager.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::assess::assess;
use super::bind::{self, AzureBound, installer};
use super::policy::{known_scope, written_type};
use super::read_pods;
use super::site::Site;
use super::spec::{Azure, AzureLogin, AzureSpec};
use crate::azure::access::{Access, ArmAnswers};
use crate::azure::cluster::ClusterDescription;
use crate::azure::live::{AzureCloud, Live, Options, SignedIn, Wanted};
use crate::azure::question::Question;
use crate::azure::unresolved::UnresolvedNames;
use crate::azure::{Id, Scope};
use crate::catalog::Unset;
use crate::engine::provider::Purpose;
use crate::engine::roster::Roster;
use crate::engine::runtime::block_on;
use crate::engine::target::Target;
use crate::input::KeyMatch;
use crate::model::{Error, Fact, Result, Truth, Unread, Verdict, text};

const AMBIENT_SUBSCRIPTION: &str = "AZURE_SUBSCRIPTION_ID";

/// What targets have to agree on to share a sign-in: the client, the cloud and the subscription.
pub fn session_of(target: &Target) -> (Option<Id>, Option<AzureCloud>, Option<String>) {
    let installer = installer(target);
    let of_cluster = target
        .aks_cluster
        .as_ref()
        .and_then(Scope::subscription)
        .map(|id| id.to_string());
    (
        installer.and_then(|installer| installer.client_id.clone()),
        installer.and_then(|installer| installer.cloud),
        of_cluster.or_else(|| target.variable("subscription").map(str::to_lowercase)),
    )
}

/// What the files, the flags and the environment say.
pub fn without_network(azure: &Azure, roster: &Roster) -> Result<Access> {
    let mut access = azure
        .source
        .evidence()
        .or(azure.planned.as_deref())
        .map(|evidence| evidence.azure.clone())
        .unwrap_or_default();
    apply_field_rules(azure, &mut access.answers)?;
    if Site::all(azure, roster, &access)?
        .iter()
        .any(|site| site.subscription.is_none())
    {
        access.answers.subscription = ambient_subscription()?;
    }
    if azure.spec.member_of.is_empty() {
        return Ok(access);
    }
    let all = bind::all(azure, roster, &access)?;
    for flag in &azure.spec.member_of {
        let group = group(&flag.who.to_string(), &access)?;
        for bound in all.iter().filter(|bound| bound.has_access()) {
            let (subject, id) = (&bound.subject, &bound.subject.id);
            if flag.identity.as_ref().map_or(subject.is_lead, |name| {
                name.names(&id.workload, &id.identity)
            }) {
                access.exported.add_group(bound.principal(), group.clone());
            }
        }
    }
    Ok(access)
}

/// A snapshot may serve another workload than it was taken for, so each cluster gets what any workload's rules say.
fn apply_field_rules(azure: &Azure, answers: &mut ArmAnswers) -> Result<()> {
    for cluster in answers.clusters.values_mut() {
        let Fact::Present(cluster) = cluster else {
            continue;
        };
        let Some(ClusterDescription(document)) = cluster.description.take() else {
            continue;
        };
        for rules in azure.cluster_rules.iter() {
            let settings = rules.apply(document.fields(KeyMatch::Arm), Unset::IsDefault)?;
            cluster.learn(settings.final_variables());
            cluster.features.extend(
                settings
                    .features
                    .into_iter()
                    .filter(|(_, is_on)| *is_on == Truth::True)
                    .map(|(name, _)| name),
            );
        }
    }
    Ok(())
}

fn ambient_subscription() -> Result<Option<Id>> {
    let Some(text) = std::env::var(AMBIENT_SUBSCRIPTION)
        .ok()
        .filter(|text| !text.is_empty())
    else {
        return Ok(None);
    };
    Id::subscription(&text).map(Some).map_err(|error| Error {
        cause: format!("{AMBIENT_SUBSCRIPTION}: {}", error.cause),
        ..error
    })
}

/// A group by its object id, or by the name that `az` printed for it.
fn group(text: &str, access: &Access) -> Result<Id> {
    let rows = access.listed_assignments().chain(
        access
            .exported
            .assignments
            .iter()
            .flat_map(|rows| rows.iter()),
    );
    let of_denies = access
        .exported
        .denies
        .iter()
        .flatten()
        .flat_map(|deny| deny.principals.iter().chain(&deny.excluded));
    let principals = rows
        .filter_map(|row| row.holder.principal())
        .chain(of_denies);
    let named = principals
        .filter(|principal| principal.may_be_group() && principal.name.as_deref() == Some(text));
    let ids: BTreeSet<&Id> = named.map(|group| &group.id).collect();
    match ids.first() {
        Some(&only) if ids.len() == 1 => Ok(only.clone()),
        _ => Id::object(text).map_err(|error| {
            error.cure("give what `az ad group show --group NAME --query id` prints")
        }),
    }
}

/// Each read can change who and what is asked about: the clusters, then their subnets, then the grants.
pub async fn live(azure: &Azure, login: &AzureLogin, roster: &Roster) -> Result<Access> {
    if !azure.spec.member_of.is_empty() {
        return Err(
            Error::new("--member-of is for files; live, Azure resolves groups")
                .cure("leave it out"),
        );
    }
    let checked = |access: &Access| {
        bind::bind(azure, roster, access, Purpose::Check).map(|bindings| bindings.bound)
    };
    // What is read stays apart from what the files declare, since a snapshot holds only the first.
    let declared = without_network(azure, roster)?;
    let (mut read, names) = (ArmAnswers::default(), &declared.planned.unresolved_names);
    // Binding once with nothing read finds a mistake in the flags before any call is made.
    checked(&declared)?;

    let sites = Site::all(azure, roster, &declared)?;
    let is_unnamed = |site: &Site| site.subscription.as_ref().is_some_and(Id::is_zero);
    if sites.iter().any(|site| site.is_planned && is_unnamed(site)) {
        return Err(
            Error::new("the files do not say which subscription they are for")
                .cure("pass --subscription ID"),
        );
    }
    let mut named = sites.iter().filter(|site| !is_unnamed(site));
    let subscription = named.find_map(|site| site.subscription.clone());
    let options = login.options(&azure.spec, roster, subscription);
    let signed_in = match &login.shared {
        Some(signed_in) => signed_in.clone(),
        None => Arc::new(Live::sign_in(&options).await?),
    };
    let live = Live::connect(&options, &signed_in, &mut read)?;
    login.limits.progress.inc(1);
    for (id, _) in sites.iter().filter_map(|site| site.cluster.as_ref()) {
        if !declared.answers.clusters.contains_key(id) {
            live.read_cluster(id, &mut read).await?;
        }
    }
    apply_field_rules(azure, &mut read)?;
    let brought = Vec::from_iter(declared.planned.brought.values().flatten());
    live.read_each_identity(&brought, &mut read).await?;

    let access = declared.over(&read);
    let sites = Site::all(azure, roster, &access)?;
    if sites.iter().any(|site| site.subscription.is_none())
        && needs_subscription(&checked(&access)?)
    {
        read.subscription = Some(only_subscription(&live).await?);
    }
    let mut subnets: Vec<Scope> = sites.iter().flat_map(Site::subnets).collect();
    subnets.retain(|id| !declared.answers.subnets.contains_key(id) && names.known_part(id) == *id);
    live.read_subnets(&subnets, &mut read).await?;

    read_pods::read(&live, checked, &declared, &mut read).await?;
    apply_field_rules(azure, &mut read)?;

    let asking = checked(&declared.over(&read))?;
    let questions = asking
        .iter()
        .filter(|bound| bound.subject.target.is_question())
        .flat_map(|bound| &bound.details.questions);
    live.read_planes(
        &Vec::from_iter(questions.map(|question| &question.operation)),
        &mut read,
    )
    .await;

    let subjects = checked(&declared.over(&read))?;
    let (mut wanted, mut providers) = (Wanted::new(), BTreeSet::new());
    let mut written = BTreeSet::new();
    for bound in &subjects {
        for question in &bound.details.questions {
            let scope = written_type(question).and_then(|_| known_scope(bound, question));
            written.extend(scope.map(|it| names.known_part(&it)));
            want(&mut wanted, bound, question, names);
            if question.operation.needs_registration()
                && let Some(subscription) = bound.subscription(question)
            {
                providers.insert((subscription, question.operation.namespace().to_owned()));
            }
        }
    }
    live.read(&wanted, &providers, &mut read).await?;
    let live = match read_as_user(&options, (&wanted, &providers), &mut read).await {
        Some(as_user) => as_user,
        None => live,
    };
    live.read_policies(&written, &mut read).await?;
    login.limits.progress.inc(1);

    let (mut gaps, access) = (Wanted::new(), declared.over(&read));
    for bound in &subjects {
        for decided in assess(bound, &access) {
            if decided.decision.grant == Verdict::Denied {
                want(&mut gaps, bound, decided.question, names);
            }
        }
    }
    live.explain(&gaps, &mut read).await?;
    let access = declared.over(&read);
    Ok(Access {
        as_read: Some(read),
        ..access
    })
}

/// A role that is just enough for an installer may not list assignments. Whoever runs the check often may.
async fn read_as_user(
    of_installer: &Options,
    (wanted, providers): (&Wanted, &BTreeSet<(Id, String)>),
    answers: &mut ArmAnswers,
) -> Option<Live> {
    let was_refused = |answers: &ArmAnswers| {
        answers
            .scopes
            .values()
            .flat_map(|at| at.principals.values())
            .any(|own| matches!(own.assignments, Fact::Unread(Unread::Refused(_))))
    };
    if of_installer.client_secret.is_none() || of_installer.auth.is_some() || !was_refused(answers)
    {
        return None;
    }
    let options = Options {
        client_secret: None,
        ..of_installer.clone()
    };
    let signed_in = Live::sign_in(&options)
        .await
        .ok()
        .filter(|user| user.caller != answers.caller)?;
    let live = Live::connect(&options, &signed_in, &mut ArmAnswers::default()).ok()?;
    let mut again = ArmAnswers {
        were_read_by_another: true,
        ..answers.clone()
    };
    live.read(wanted, providers, &mut again)
        .await
        .ok()
        .filter(|()| !was_refused(&again))?;
    *answers = again;
    Some(live)
}

impl AzureLogin {
    /// Signs in, and gives these subscriptions, or all that can be seen, each with whether it is enabled.
    pub fn list_subscriptions(
        &self,
        spec: &AzureSpec,
        roster: &Roster,
        named: Vec<Id>,
        wants_all: bool,
    ) -> Result<(Arc<SignedIn>, BTreeMap<Id, bool>)> {
        let options = self.options(spec, roster, None);
        block_on(async {
            let signed_in = Live::sign_in(&options).await?;
            let mut chosen: BTreeMap<Id, bool> = named.into_iter().map(|id| (id, true)).collect();
            if wants_all {
                match Live::connect(&options, &signed_in, &mut ArmAnswers::default())?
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
        })
    }

    fn options(&self, spec: &AzureSpec, roster: &Roster, subscription: Option<Id>) -> Options {
        let installer = roster.targets().iter().find_map(|target| installer(target));
        Options {
            cloud: spec
                .azure_cloud
                .or(installer.and_then(|installer| installer.cloud)),
            endpoint: spec.azure_endpoint.clone(),
            is_endpoint_from_project: spec.is_endpoint_from_project,
            auth: spec.azure_auth,
            client_secret: installer.and_then(|installer| installer.client_secret.clone()),
            subscription,
            timeout: self.limits.timeout,
            concurrency: self.limits.concurrency,
        }
    }
}

/// Notes that a subject's assignments are to be read at a question's scope. One that does not exist yet has none, but
/// deny assignments and locks still bear on it.
fn want(wanted: &mut Wanted, bound: &AzureBound, question: &Question, names: &UnresolvedNames) {
    if let (Some(id), Some(scope)) = (bound.principal(), question.scope.known())
        && !bound.assumes(question)
    {
        let principals = wanted.entry(names.known_part(scope)).or_default();
        principals.extend(id.is_guid().then(|| id.clone()));
    }
}

fn needs_subscription(subjects: &[AzureBound]) -> bool {
    let mut questions = subjects.iter().flat_map(|bound| &bound.details.questions);
    questions.any(|question| question.scope.to_string().starts_with("/subscriptions/*"))
        || (subjects.iter())
            .any(|it| read_pods::needs_listing(it) && it.details.site.subscription.is_none())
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
