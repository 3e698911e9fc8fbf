//! What the account's default key for EBS adds for whoever makes disks, though no config names it.

use std::collections::{BTreeMap, BTreeSet};

use super::access::AwsBound;
use super::place::{known_variables, place};
use crate::aws::account::{Account, DefaultVolumeKey};
use crate::aws::arn::Place;
use crate::catalog::{Catalog, Selection};
use crate::engine::subject::Subject;
use crate::input::Source;
use crate::model::reason::Reading;
use crate::model::{
    Cause, Certainty, Fact, Finding, Judgement, Need, Phase, Phases, Reason, Result, Unseen,
};

const NEEDS: &str = include_str!("../../../data/default-volume-key.yaml");
/// The calls that end in a new disk, each with the identity of [`NEEDS`] whose needs it brings.
const MAKES_DISKS: [(&str, &str); 7] = [
    ("autoscaling:CreateAutoScalingGroup", SCALER),
    ("ec2:CreateFleet", LAUNCHER),
    ("ec2:CreateVolume", LAUNCHER),
    ("ec2:RequestSpotFleet", SPOT),
    ("ec2:RequestSpotInstances", SPOT),
    ("ec2:RunInstances", LAUNCHER),
    ("eks:CreateNodegroup", SCALER),
];
const LAUNCHER: &str = "launcher";
const SCALER: &str = "scaler";
/// There is no such identity: Spot launches under roles of its own, whose calls are not in the catalog.
const SPOT: &str = "spot";
const CHANGES_THE_KEY: &str = "ec2:ModifyEbsDefaultKmsKeyId";
const USES_A_KEY: &str = "kms:GenerateDataKeyWithoutPlaintext";
/// What workloads call the key of those disks.
const KEY_VARIABLES: [&str; 2] = ["volume-key", "node-key"];

/// What the default keys come to for one subject.
#[derive(Default)]
pub struct OfDefaultKey {
    /// The ARNs of those that it was given needs on.
    pub arns: BTreeSet<String>,
    /// What no need stands for.
    pub findings: Vec<Finding>,
    pub unseen: Option<Unseen>,
}

/// The needs that make disks: by region, and by the identity of [`NEEDS`].
type Makers<'a> = BTreeMap<Option<&'a str>, BTreeMap<&'static str, Vec<&'a Need>>>;

/// Those in which these subjects make disks. None, if one of them is about to change the setting.
pub fn regions(bound: &[AwsBound], account: &Account) -> Result<BTreeSet<String>> {
    let mut regions = BTreeSet::new();
    for bound in bound {
        let place = place(&bound.subject.target, bound.principal(), account)?;
        let needs = bound.subject.unnarrowed_needs(&known_variables(&place))?;
        if needs.iter().any(|it| asks(it, CHANGES_THE_KEY)) {
            return Ok(BTreeSet::new());
        }
        let own = makers(&needs, &place).into_keys().flatten();
        regions.extend(own.map(str::to_owned));
    }
    Ok(regions)
}

/// Adds to a subject's `needs` those that follow from them.
pub fn add_needs(
    needs: &mut Vec<Need>,
    subject: &Subject,
    place: &Place,
    account: &Account,
) -> Result<OfDefaultKey> {
    let (mut outcome, mut more) = (OfDefaultKey::default(), Vec::new());
    let is_here = account.home.as_ref().map(|it| &it.account) == place.account.as_ref();
    for (region, makers) in makers(needs, place) {
        let read = region.filter(|_| is_here);
        match read.and_then(|it| account.default_volume_keys.get(it)) {
            Some(Fact::Absent) => {}
            Some(Fact::Present(key)) if !key.is_enabled => {
                let (cause, why) = (
                    Cause::ResourcePolicy,
                    Reason::DefaultKeyIsOff(key.arn.clone()),
                );
                outcome.findings.push(Finding::of_identity(
                    match key.is_certain && !may_name_keys(needs) {
                        true => Judgement::denied(cause, why),
                        false => Judgement::unknown(cause, why),
                    },
                ));
            }
            Some(Fact::Present(key)) => {
                if makers.contains_key(SPOT) {
                    let why = Reason::DefaultKeyUnchecked(key.arn.clone());
                    let unknown = Judgement::unknown(Cause::ResourcePolicy, why);
                    outcome.findings.push(Finding::of_identity(unknown));
                }
                let place = Place::new(
                    Some(place.partition.clone()),
                    region.map(str::to_owned),
                    place.account.clone(),
                );
                let own = needs_of(key, &makers, needs, &place)?;
                if !own.is_empty() {
                    outcome.arns.insert(key.arn.clone());
                }
                more.extend(own);
            }
            Some(Fact::Unread(why)) if why.is_passing() => {
                let unknown = Judgement::unread(Reading::DefaultVolumeKey, why);
                outcome.findings.push(Finding::of_identity(unknown));
            }
            Some(Fact::Unread(_)) | None => {
                let variable = KEY_VARIABLES.into_iter().find(|name| {
                    let selection = subject.target.selection();
                    selection.is_some_and(|it| it.workload.variables.contains_key(*name))
                });
                outcome.unseen = Some(Unseen::DefaultVolumeKey(variable));
            }
        }
    }
    needs.append(&mut more);
    Ok(outcome)
}

fn asks(need: &Need, action: &str) -> bool {
    need.actions.iter().any(|it| it == action)
}

fn names_a_key(need: &Need) -> bool {
    asks(need, USES_A_KEY) && need.resources.iter().all(|it| !it.text.contains('*'))
}

/// A disk that names a key, even one that is not known yet, does not get the default one.
fn may_name_keys(needs: &[Need]) -> bool {
    needs.iter().any(|it| asks(it, USES_A_KEY))
}

fn makers<'a>(needs: &'a [Need], place: &'a Place) -> Makers<'a> {
    let mut makers = Makers::new();
    // A machine may have several disks, but a volume is one.
    let naming = needs.iter().filter(|it| names_a_key(it));
    let of_objects = naming.filter_map(|it| it.origin.as_ref());
    let with_keys = BTreeSet::from_iter(of_objects.filter(|it| it.address.is_some()));
    for need in needs.iter().filter(|it| !it.verbatim && it.by.is_none()) {
        for (action, identity) in MAKES_DISKS {
            let has_its_key = || {
                need.origin
                    .as_ref()
                    .is_some_and(|it| with_keys.contains(it))
            };
            if asks(need, action) && !(action == "ec2:CreateVolume" && has_its_key()) {
                let region = need.region.as_deref().or(place.region.as_deref());
                let in_region = makers.entry(region).or_default();
                in_region.entry(identity).or_default().push(need);
            }
        }
    }
    makers
}

fn needs_of(
    key: &DefaultVolumeKey,
    makers: &BTreeMap<&str, Vec<&Need>>,
    all: &[Need],
    place: &Place,
) -> Result<Vec<Need>> {
    let is_on_it = |need: &Need| need.resources.iter().any(|it| it.text == key.arn);
    if all.iter().any(|it| names_a_key(it) && is_on_it(it)) {
        return Ok(Vec::new());
    }
    let selection = selection(key)?;
    let mut needs = Vec::new();
    for identity in selection.identities() {
        let Some(causes) = makers.get(identity.name.as_str()) else {
            continue;
        };
        // Auto Scaling asks its caller for `ec2:RunInstances` too, and launches nothing as it.
        let may_be_a_test = identity.name == LAUNCHER && makers.contains_key(SCALER);
        let of_causes = causes.iter().map(|it| it.certainty).min();
        let certainty = if key.is_certain && !may_name_keys(all) && !may_be_a_test {
            of_causes.unwrap_or_default()
        } else {
            of_causes.unwrap_or_default().max(Certainty::Possible)
        };
        let phases: Phases = causes.iter().flat_map(|it| &it.phases).copied().collect();
        let own = selection.needs(identity, &known_variables(place), &Phase::all())?;
        needs.extend(own.into_iter().map(|need| Need {
            reason: format!("{} (the account's default key for EBS)", need.reason).into(),
            certainty,
            phases: phases.clone(),
            region: place.region.clone(),
            origin: causes.first().and_then(|it| it.origin.clone()),
            ..need
        }));
    }
    Ok(needs)
}

/// [`NEEDS`], on this key.
fn selection(key: &DefaultVolumeKey) -> Result<Selection> {
    let mut catalog = Catalog::default();
    let mut name = String::new();
    for document in Source::new("default-volume-key.yaml", NEEDS).documents()? {
        name = catalog.add(&document)?;
    }
    let mut selection = Selection::new(catalog.workload(&name)?);
    selection
        .features
        .insert("encrypted-volumes".to_owned(), true);
    let variables = KEY_VARIABLES.map(|name| (name.to_owned(), vec![key.arn.clone()]));
    selection.variables.extend(variables);
    Ok(selection)
}
