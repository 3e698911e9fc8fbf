//! Assignments, definitions and exemptions. Snapshots store these types.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::azure::Scope;
use crate::model::Fact;

/// By name in lower case. Every scalar in a value is a text.
pub type Parameters = BTreeMap<String, Json>;

/// All that is known of Azure Policy.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Policies {
    /// By subscription or resource group. Each has what is above, at and below its scope.
    pub listings: BTreeMap<Scope, Listing>,
    /// Initiatives too, by id.
    pub definitions: BTreeMap<Scope, Fact<Definition>>,
    #[serde(skip)]
    pub exported_assignments: Vec<PolicyAssignment>,
    #[serde(skip)]
    pub exported_exemptions: Vec<Exemption>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Listing {
    pub assignments: Fact<Vec<PolicyAssignment>>,
    pub exemptions: Fact<Vec<Exemption>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PolicyAssignment {
    pub id: Scope,
    pub title: Option<String>,
    pub scope: Scope,
    pub not_scopes: Vec<Scope>,
    /// In lower case.
    pub enforcement: String,
    pub definition: Scope,
    pub parameters: Parameters,
    pub overrides: Vec<Override>,
    /// A resource has to meet all of one of these, if there are any.
    pub resource_selectors: Vec<Vec<Selector>>,
}

/// Another effect, where all of its selectors hold.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Override {
    pub effect: String,
    pub selectors: Vec<Selector>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selector {
    /// In lower case.
    pub kind: String,
    pub values: Vec<String>,
    pub excludes: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Definition {
    Rule {
        /// In lower case.
        mode: String,
        #[serde(default)]
        defaults: Parameters,
        condition: Json,
        effect: String,
        /// The fields that it sets, if its effect is `modify` or `append`.
        #[serde(default)]
        sets: Vec<String>,
    },
    Initiative {
        defaults: Parameters,
        members: Vec<Member>,
    },
}

/// One definition of an initiative.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Member {
    pub reference: String,
    pub definition: Scope,
    pub parameters: Parameters,
}

/// One that had not expired when it was read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Exemption {
    pub scope: Scope,
    pub assignment: Scope,
    /// The members of an initiative that it is for. Without any, it is for all.
    pub references: Vec<String>,
    pub resource_selectors: Vec<Vec<Selector>>,
}

impl Policies {
    /// Whether no source says which policies are assigned.
    pub fn is_empty(&self) -> bool {
        self.listings.is_empty() && self.exported_assignments.is_empty()
    }

    /// Where both have an answer, the later one counts.
    pub fn absorb(&mut self, later: Self) {
        self.listings.extend(later.listings);
        self.definitions.extend(later.definitions);
        self.exported_assignments.extend(later.exported_assignments);
        self.exported_exemptions.extend(later.exported_exemptions);
    }

    /// The scope of the narrowest listing that covers a scope.
    pub fn listed_at(&self, scope: &Scope) -> Option<&Scope> {
        let whole = scope.subscription().map(|id| Scope::of_subscription(&id));
        let mut candidates = scope.resource_group().into_iter().chain(whole);
        candidates.find_map(|at| Some(self.listings.get_key_value(&at)?.0))
    }
}
