//! A Terraform plan's changes on AWS.

use super::change::{Action, Changed, Changes};
use super::credentials::Credentials;
use super::plan_values::PlanValues;
use crate::aws::arn::check_region;
use crate::aws::live::SignIn;
use crate::catalog::{Catalog, Tool};
use crate::discover::deployment::{AwsInstaller, Deployment, Installer};
use crate::model::Result;
use crate::model::reason::Unchecked;
use crate::terraform::{Plan, ResourceInstance};

/// How the types of the providers that call AWS begin. No table has those of the second.
const ON_AWS: [&str; 2] = ["aws_", "awscc_"];

struct Reader<'a> {
    plan: &'a Plan,
    values: PlanValues<'a>,
    credentials: Credentials<'a>,
    changes: Changes<'a>,
    with_lifecycle: bool,
}

/// `None` if nothing in it is on AWS.
pub fn of_plan(plan: &Plan, catalog: &Catalog, with_lifecycle: bool) -> Result<Option<Deployment>> {
    let is_on_aws = |it: &&ResourceInstance| ON_AWS.iter().any(|start| it.kind.starts_with(start));
    let former = plan.former.iter().map(|former| &former.resource);
    let providers = (plan.resources.iter().chain(former).filter(is_on_aws))
        .map(|resource| plan.provider_block(resource));
    let Some(main) = providers.min_by_key(|provider| provider.key != "aws") else {
        return Ok(None);
    };
    let mut reader = Reader {
        plan,
        values: PlanValues::new(plan),
        credentials: Credentials::new(plan, main),
        changes: Changes::new(catalog, Tool::Terraform),
        with_lifecycle,
    };
    for (resource, action) in reader.values.actions(|it| is_on_aws(&it)) {
        reader.add(resource, action)?;
    }

    let profile = reader.credentials.profile;
    let mut deployment = reader.changes.into_deployment(&plan.origin)?;
    deployment.installer = profile.map(|profile| {
        Installer::Aws(AwsInstaller {
            sign_in: SignIn::Profile(profile.to_owned()),
            origin: plan.origin.clone(),
        })
    });
    let of_main = |it: &&ResourceInstance| plan.provider_block(it).key == main.key;
    let mut resources = plan.resources.iter().filter(is_on_aws).filter(of_main);
    let region = main.text("region").filter(|it| check_region(it).is_ok());
    if let Some(region) = region.or_else(|| resources.find_map(|it| region_of(plan, it))) {
        deployment.selection.add_value("region", region);
    }
    Ok(Some(deployment))
}

impl<'a> Reader<'a> {
    fn add(&mut self, resource: &'a ResourceInstance, action: Action) -> Result<()> {
        let origin = self.plan.origin.at_address(&resource.address);
        let kind = if resource.is_data {
            format!("data.{}", resource.kind)
        } else {
            resource.kind.clone()
        };
        let Some(rules) = self.changes.rules(&kind, &origin)? else {
            return Ok(());
        };
        if resource.kind == "aws_cloudformation_stack" && !matches!(action, Action::Keep) {
            self.changes
                .unchecked
                .push((Unchecked::NestedStack, origin.clone()));
        }
        let provider = self.plan.provider_block(resource);
        let changed = Changed {
            kind: &kind,
            region: region_of(self.plan, resource),
            arn: resource.text("arn"),
            attributes: self.values.attributes(resource, &rules.wanted),
            applied: self.credentials.of(provider, &mut self.changes)?,
            origin,
        };
        self.changes.add(&changed, &rules, &action);
        if self.with_lifecycle && !resource.is_data && !matches!(action, Action::Delete) {
            let set = self.values.set(resource, &rules.wanted);
            self.changes.add_later(&changed, &rules, set);
        }
        Ok(())
    }
}

fn region_of<'a>(plan: &'a Plan, resource: &'a ResourceInstance) -> Option<&'a str> {
    let regions = [
        resource.text("region"),
        plan.provider_block(resource).text("region"),
    ];
    regions
        .into_iter()
        .flatten()
        .find(|it| check_region(it).is_ok())
}
