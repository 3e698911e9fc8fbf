//! All that a check learned about one account. Live reads, exports and snapshots each end in this, so that one pure
//! step judges them all.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::access::{Attached, Caller, Organization, Principal};
use super::arn::{Home, PrincipalName};
use super::eks::{Associations, Cluster};
use super::resources::ResourcePolicies;
use super::simulation::Answers;
use crate::model::Fact;

/// An AWS account, as far as it was read.
#[derive(Debug, Clone)]
pub struct Account {
    pub home: Option<Home>,
    /// The region that the credentials default to.
    pub region: Option<String>,
    pub caller: Option<Caller>,
    pub organization: Organization,
    pub records: PrincipalRecords,
    /// EKS clusters, by name.
    pub clusters: BTreeMap<String, Fact<Cluster>>,
    /// The Pod Identity associations that a plan or a template makes.
    pub associations: Associations,
    /// The audiences of IAM's OIDC providers, by issuer.
    pub providers: BTreeMap<String, Fact<Vec<String>>>,
    /// The boundaries that roles will be created with, by ARN.
    pub boundaries: BTreeMap<String, Attached>,
    pub resources: ResourcePolicies,
    /// By region. `Absent` where it is the key that AWS manages.
    pub default_volume_keys: BTreeMap<String, Fact<DefaultVolumeKey>>,
}

/// The key of the new disks that name none. Snapshots store this type, so its serialized form is a released format.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DefaultVolumeKey {
    pub arn: String,
    /// It is known to be the account's own, and every new disk is encrypted.
    pub is_certain: bool,
    /// False also where it no longer exists.
    pub is_enabled: bool,
}

/// A principal that was looked for.
#[derive(Debug, Clone)]
pub struct PrincipalRecord {
    pub asked_as: PrincipalName,
    pub principal: Fact<Principal>,
    pub answers: Answers,
    /// Files have changed its policies since the simulator answered.
    pub is_changed: bool,
}

/// The principals that were looked for, in order and by name.
#[derive(Debug, Clone, Default)]
pub struct PrincipalRecords {
    records: Vec<PrincipalRecord>,
    /// By the lower-case name that each was looked for by, and the one that it was found under.
    positions: HashMap<String, Vec<usize>>,
}

impl Account {
    /// One of which nothing is known yet.
    pub fn at(home: Option<Home>) -> Self {
        Self {
            home,
            region: None,
            caller: None,
            organization: Organization::NOT_COVERED,
            records: PrincipalRecords::default(),
            clusters: BTreeMap::new(),
            associations: Associations::default(),
            providers: BTreeMap::new(),
            boundaries: BTreeMap::new(),
            resources: ResourcePolicies::default(),
            default_volume_keys: BTreeMap::new(),
        }
    }

    /// A copy of all but its principals, which may be thousands.
    #[must_use]
    pub fn without_records(&self) -> Self {
        Self {
            home: self.home.clone(),
            region: self.region.clone(),
            caller: self.caller.clone(),
            organization: self.organization.clone(),
            records: PrincipalRecords::default(),
            clusters: self.clusters.clone(),
            associations: self.associations.clone(),
            providers: self.providers.clone(),
            boundaries: self.boundaries.clone(),
            resources: self.resources.clone(),
            default_volume_keys: self.default_volume_keys.clone(),
        }
    }

    /// What came of looking for a principal by just this name.
    pub fn record(&self, asked_as: &PrincipalName) -> Option<&PrincipalRecord> {
        self.records
            .named(&asked_as.name)
            .find(|record| record.asked_as == *asked_as)
    }

    pub fn signs_with_long_term_keys(&self, who: &PrincipalName) -> bool {
        self.caller
            .as_ref()
            .is_some_and(|caller| caller.long_term_keys && caller.who.could_be(who))
    }
}

impl PrincipalRecord {
    pub fn new(asked_as: PrincipalName, principal: Fact<Principal>) -> Self {
        Self {
            asked_as,
            principal,
            answers: Answers::new(),
            is_changed: false,
        }
    }

    /// Its exact name where it was found, else the one it was looked for by.
    pub fn who(&self) -> &PrincipalName {
        self.principal
            .present()
            .map_or(&self.asked_as, |principal| &principal.who)
    }
}

impl PrincipalRecords {
    pub fn iter(&self) -> std::slice::Iter<'_, PrincipalRecord> {
        self.records.iter()
    }

    /// For adding what is learned later. A record must keep its names.
    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, PrincipalRecord> {
        self.records.iter_mut()
    }

    /// Those that may be this principal, however they were asked for.
    pub fn that_could_be(&self, who: &PrincipalName) -> impl Iterator<Item = &PrincipalRecord> {
        self.named(&who.name)
            .filter(|record| record.who().could_be(who))
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &PrincipalRecord> + use<'_> {
        let positions = self.positions.get(&name.to_ascii_lowercase());
        positions
            .into_iter()
            .flatten()
            .filter_map(|position| self.records.get(*position))
    }
}

impl Extend<PrincipalRecord> for PrincipalRecords {
    fn extend<I: IntoIterator<Item = PrincipalRecord>>(&mut self, records: I) {
        for record in records {
            let position = self.records.len();
            for who in [&record.asked_as, record.who()] {
                let positions = self
                    .positions
                    .entry(who.name.to_ascii_lowercase())
                    .or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
            self.records.push(record);
        }
    }
}

impl FromIterator<PrincipalRecord> for PrincipalRecords {
    fn from_iter<I: IntoIterator<Item = PrincipalRecord>>(records: I) -> Self {
        let mut all = Self::default();
        all.extend(records);
        all
    }
}

impl IntoIterator for PrincipalRecords {
    type Item = PrincipalRecord;
    type IntoIter = std::vec::IntoIter<PrincipalRecord>;

    fn into_iter(self) -> Self::IntoIter {
        self.records.into_iter()
    }
}
