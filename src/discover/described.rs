//! A document → a deployment of each workload whose field rules select it.

use std::collections::HashMap;
use std::rc::Rc;

use super::chosen::ChosenWorkloads;
use super::deployment::Deployment;
use crate::catalog::{Catalog, FieldRules};
use crate::input::Fields;
use crate::model::reason::Unchecked;
use crate::model::{ConfigAssumption, ConfigUnseen, DeploymentId, Origin, Result};

/// Applies the catalog's field rules.
pub struct Describer<'a> {
    catalog: &'a Catalog,
    by_kind: HashMap<String, Rc<[(String, FieldRules)]>>,
}

impl<'a> Describer<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            by_kind: HashMap::new(),
        }
    }

    /// The rules for a kind of document, by workload.
    pub fn rules(&mut self, kind: &str) -> Result<Rc<[(String, FieldRules)]>> {
        if let Some(known) = self.by_kind.get(kind) {
            return Ok(known.clone());
        }
        let rules: Rc<[_]> = self.catalog.field_rules(kind)?.into();
        self.by_kind.insert(kind.to_owned(), rules.clone());
        Ok(rules)
    }

    /// Adds the document's deployments, and says whether there are any. `finish` adds to each what takes logic.
    pub fn deploy(
        &mut self,
        kind: &str,
        (document, origin): (Fields<'_>, &Origin),
        chosen: &mut ChosenWorkloads,
        finish: impl Fn(&mut Deployment) -> Result<()>,
    ) -> Result<bool> {
        let mut is_selected = false;
        for (name, rules) in self.rules(kind)?.iter() {
            if rules.selects(document)? {
                let mut deployment = chosen.blank_deployment(name, self.catalog, origin)?;
                describe(&mut deployment, rules, document)?;
                finish(&mut deployment)?;
                chosen
                    .choose(name, self.catalog)?
                    .deployments
                    .push(deployment);
                is_selected = true;
            }
        }
        Ok(is_selected)
    }
}

fn describe(deployment: &mut Deployment, rules: &FieldRules, document: Fields<'_>) -> Result<()> {
    deployment.id = match &rules.id {
        Some(path) => document
            .text(path)
            .filter(|name| is_final(name))
            .map(DeploymentId::new),
        None => document
            .text("metadata.name")
            .filter(|name| is_final(name))
            .map(|name| DeploymentId::namespaced(document.text("metadata.namespace"), name)),
    };
    let mut settings = rules.apply(document)?;
    for by_name in [&mut settings.variables, &mut settings.context] {
        by_name.retain(|_, values| values.iter().all(|value| is_final(value)));
    }
    let selection = &mut deployment.selection;
    if let Some(covered) = &rules.sections {
        for (section, value) in document.entries() {
            if !value.node.is_null() && !covered.iter().any(|name| name == section) {
                selection
                    .unchecked
                    .push((Unchecked::Section(section.to_owned()), value.origin()));
            }
        }
    }
    selection.features.extend(settings.features);
    selection.variables.extend(settings.variables);
    selection.context.extend(settings.context);
    selection
        .unseen
        .extend(settings.unseen.into_iter().map(ConfigUnseen::Stated));
    deployment
        .assumptions
        .extend(settings.assumed.into_iter().map(ConfigAssumption::Stated));
    Ok(())
}

/// Whether a value is final, and not a placeholder that a later tool fills in.
pub fn is_final(value: &str) -> bool {
    !value.contains(['$', '<', '{'])
}
