//! Laying a check's plans and ARM templates over what its other files say of Azure.

use std::sync::Arc;

use super::spec::CheckSpec;
use crate::azure::Id;
use crate::azure::import::Importer;
use crate::azure::live::AzureCloud;
use crate::azure::open::NO_SUBSCRIPTION;
use crate::azure::template::{Expansion, Settings, Template, expand};
use crate::discover::ArmTemplate;
use crate::discover::deployer::azure::holds_azure;
use crate::engine::Evidence;
use crate::input::Document;
use crate::model::{InputRecord, InputState, Result};

/// The plans and templates that are not yet part of what is granted.
pub struct Layers {
    /// How many of the plans, which come first, are those of `-f`.
    pub deployed_plans: usize,
    pub deployed: Vec<ArmTemplate>,
    pub granting: Vec<Document>,
}

pub fn lay_over(
    spec: &CheckSpec,
    mut azure: Importer,
    layers: Layers,
    evidence: &mut Evidence,
    records: &mut Vec<InputRecord>,
) -> Result<()> {
    let named = spec.azure.subscription.as_ref();
    // Live, the provider goes by the same variables as when it planned.
    let ambient = ["ARM_SUBSCRIPTION_ID", "AZURE_SUBSCRIPTION_ID"]
        .into_iter()
        .find_map(|name| Id::guid(&std::env::var(name).ok()?))
        .filter(|_| spec.is_live);
    let variable = spec
        .variables
        .get("subscription")
        .and_then(|it| Id::guid(it.first()?));
    let subscription = named
        .cloned()
        .or(variable)
        .or(azure.only_subscription().cloned());
    let settings = Settings {
        variables: &spec.variables,
        is_in_public_cloud: match spec.azure.azure_cloud {
            Some(cloud) => cloud == AzureCloud::Public,
            None => std::env::var_os("AZURE_ENVIRONMENT").is_none(),
        },
        subscription: subscription
            .or(ambient.clone())
            .unwrap_or(Id::new(NO_SUBSCRIPTION)),
    };
    for document in layers.granting {
        let template = Template {
            document,
            parameter_files: Vec::new(),
            variant: None,
        };
        evidence
            .granting_arm_templates
            .push(expand(&template, &settings)?);
    }
    for ArmTemplate { template, is_found } in layers.deployed {
        match expand(&template, &settings) {
            Ok(expansion) => evidence.arm_templates.push((expansion, is_found)),
            Err(error) if is_found => {
                records.push(InputRecord::unreadable(error, &template.document.origin));
            }
            Err(error) => return Err(error),
        }
    }

    let (deployed, granting) = evidence
        .plans
        .split_at(layers.deployed_plans.min(evidence.plans.len()));
    let mut before = None;
    if deployed.iter().any(holds_azure) || !evidence.arm_templates.is_empty() {
        let mut azure = azure.clone();
        granting
            .iter()
            .try_for_each(|plan| azure.add_plan(plan, named, ambient.as_ref()))?;
        for template in &evidence.granting_arm_templates {
            azure.add_template(template)?;
        }
        // A list of roles that nobody holds is of use beside a plan, but says nothing of its deployer.
        before = Some(Arc::new(azure.finish().unwrap_or_default()));
    }
    for plan in &evidence.plans {
        azure.add_plan(plan, named, ambient.as_ref())?;
    }
    let deployed = evidence.arm_templates.iter().map(|(template, _)| template);
    for template in evidence.granting_arm_templates.iter().chain(deployed) {
        add_template(template, &mut azure, records)?;
    }
    evidence.azure = azure.finish()?;
    evidence.azure.planned.before = before;
    Ok(())
}

fn add_template(
    template: &Expansion,
    azure: &mut Importer,
    records: &mut Vec<InputRecord>,
) -> Result<()> {
    let unchecked = azure.add_template(template)?.into_iter();
    for (why, origin) in unchecked.chain(template.unchecked.iter().cloned()) {
        let state = InputState::Unchecked(why);
        records.push(InputRecord { origin, state });
    }
    Ok(())
}
