//! One entry of a file's `types`.

use super::entry::{FindSet, Resolver};
use super::names::Declarations;
use super::scope::UseScope;
use crate::catalog::format::Loaded;
use crate::catalog::{RequestRule, Rule, Template, Workload};
use crate::model::{Cloud, Result};

/// What the catalog says of a resource type. See `format::TypeNeeds` for the fields.
#[derive(Default)]
pub struct Overlay {
    pub name_from: Option<String>,
    pub arm_type: Option<String>,
    pub resources: Vec<Template>,
    pub certain: Vec<String>,
    pub tolerated: Vec<String>,
    pub never: Vec<String>,
    pub requests: Vec<RequestRule>,
    pub rules: Vec<Rule>,
}

impl Overlay {
    /// A later file's ARNs take the place of an earlier one's, and all else adds up.
    pub fn add(&mut self, later: Self) {
        self.name_from = later.name_from.or(self.name_from.take());
        self.arm_type = later.arm_type.or(self.arm_type.take());
        if !later.resources.is_empty() {
            self.resources = later.resources;
        }
        self.certain.extend(later.certain);
        self.tolerated.extend(later.tolerated);
        self.never.extend(later.never);
        self.requests.extend(later.requests);
        self.rules.extend(later.rules);
    }
}

pub fn overlay(find_set: FindSet<'_>, loaded: &Loaded, kind: &str) -> Result<Overlay> {
    let Some(written) = loaded.needs_of_type(kind) else {
        return Ok(Overlay::default());
    };
    let scope = UseScope::new(loaded, None).within_kind();
    let mut resolver = Resolver {
        find_set,
        names: Declarations::default(),
        entries: 0,
    };
    let mut resources = Vec::new();
    for text in &written.resources {
        let is_own = resources.is_empty() && !written.borrowed;
        let whole = if is_own {
            let real = match loaded.file.cloud {
                Cloud::Aws => "arn",
                Cloud::Azure => "id",
            };
            format!("${{self.{real}|{}}}", text.value)
        } else {
            text.value.clone()
        };
        resources.push(resolver.names.template(&whole, text.line, &scope)?);
    }
    let mut rules = resolver.rules(&written.needs, &scope)?;
    for rule in rules.iter_mut().filter(|rule| rule.resources.is_empty()) {
        rule.resources.clone_from(&resources);
    }
    for rule in &written.requests {
        rule.verify().map_err(|error| error.at(&loaded.at(rule)))?;
    }
    // A type has no features or variables of its own.
    let (name, cloud) = (&loaded.file.name, loaded.file.cloud);
    let mut bare = Workload::new(name, cloud, Vec::new(), loaded.origin.clone());
    resolver.names.settle(&mut bare)?;
    Ok(Overlay {
        name_from: written.name_from.clone(),
        arm_type: written.arm_type.clone(),
        certain: written.certain.clone(),
        tolerated: written.tolerated.clone(),
        never: written.never.clone(),
        requests: written.requests.iter().map(|it| it.value.clone()).collect(),
        resources,
        rules,
    })
}
