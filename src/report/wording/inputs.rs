//! What became of the files and flags.

use crate::model::reason::Unchecked;
use crate::model::{Bystander, IdleFlag, text};

pub fn unchecked(why: &Unchecked) -> String {
    match why {
        Unchecked::Kind(_) => "It makes cloud resources, and iamready does not know what its kind needs; map the kind in a workload file, or waive it".into(),
        Unchecked::Nested(_) => "It holds an object that makes cloud resources or names a cloud identity; render it, and check the result".into(),
        Unchecked::ServiceAccount(_) => "The ServiceAccount has a cloud identity of a kind that is not checked; waive it".into(),
        Unchecked::Section(_) => "iamready does not know what this section of the config needs; check its spelling, or waive it".into(),
        Unchecked::Hidden(_) => "Its values come from elsewhere, and could call for more; render it and check the result, or waive it".into(),
        Unchecked::Outside(_) => "The Kustomization deploys this too, and it is not among the files; add it with -f, or pipe in `kustomize build`".into(),
        Unchecked::Transformation(_) => "The Kustomization changes its objects with this, which is not among the files or cannot be followed; pipe in `kustomize build`".into(),
        Unchecked::AmbiguousPath(_) => "It changes the objects that it deploys, and it cannot be told which folder this path is; check one repository at a time, pipe in the rendered manifests, or waive it".into(),
        Unchecked::Overlay => "The Kustomization was not applied: it includes itself, or the overlays here come to too many objects; pass fewer of them, or pipe in `kustomize build`".into(),
        Unchecked::TerraformSource(_) => "Terraform's source is not read, and no plan here covers this file; pass the output of `terraform show -json PLAN`, or --exclude it".into(),
        Unchecked::ResourceType(_) => "iamready does not know what this type of resource needs, which may be a custom one, or newer or older than its tables; add it under `types` in a file of --catalog, or waive it".into(),
        Unchecked::NestedStack => "The resources of the stack that it makes are not read; pass its template with -f too, and waive this".into(),
        Unchecked::IncompletePlan => "The plan is incomplete, so applying it will call for another; plan without -target, or waive it".into(),
        Unchecked::Stack => "Whether the deployer may make this stack is not checked; add --live or --principal deployer=WHO, or --exclude it".into(),
        Unchecked::ArmTemplate => "Whether the deployer may deploy this template is not checked; add --live or --principal deployer=WHO, or --exclude it".into(),
        Unchecked::Bicep => "Bicep's source is not read; pass the JSON that `az bicep build --file FILE` writes, and --exclude '*.bicep'".into(),
        Unchecked::LinkedTemplate(_) => "The template that it links to is never fetched; pass that with -f too, and waive this".into(),
        Unchecked::Unresolved(_, awaited) => format!("Too much of it is open to check it: {}", text::join(awaited, "; ")),
        Unchecked::OtherCredentials(_) => "Its provider signs in as another principal than the deployer, which is not checked; waive it".into(),
        Unchecked::Template => "What deploying this template needs is not checked; waive it, or --exclude it".into(),
        Unchecked::Unreadable { cause, cure: Some(cure) } => format!("Not checked: {cause}; {cure}"),
        Unchecked::Unreadable { cause, cure: None } => format!("Not checked: {cause}"),
    }
}

/// What to count it as.
pub fn bystander(why: &Bystander) -> String {
    match why {
        Bystander::Object(kind) => kind,
        Bystander::Policy => "IAM policy",
        Bystander::OtherPlatform => "for another platform",
        Bystander::OtherUse => "for --against or --config",
        Bystander::PlannedSource => "Terraform source",
        Bystander::Kustomized => "merged by Kustomize",
        Bystander::Other => "other",
        Bystander::GitIgnored => "in .gitignore",
        Bystander::Excluded => "by --exclude",
        Bystander::NotAFile => "not a regular file",
        Bystander::Repeated => "reached twice",
    }
    .to_owned()
}

pub fn no_effect(flag: &IdleFlag) -> String {
    match flag {
        IdleFlag::Offline(flag) => {
            format!("{flag} has no effect: it is for a live check, and this one is from files")
        }
        IdleFlag::OtherCloud(flag, cloud) => {
            format!("{flag} has no effect: no workload here is on {cloud}")
        }
        IdleFlag::Variable(name) => format!(
            "the variable `{name}` has no effect with these features; `iamready catalog show` says which use it"
        ),
        IdleFlag::Exclude(glob) => {
            format!("--exclude {glob} has no effect: it matches nothing in the folders of -f")
        }
        IdleFlag::Principal(name) => {
            format!("--principal {name}=… has no effect: that identity was not checked")
        }
        IdleFlag::ResourcePolicy(arn) => format!(
            "the policy of {arn} has no effect: no identity that was checked needs that resource; name it with --var or --resource, and its user with --identity"
        ),
        IdleFlag::PolicyOf { file, holder } => {
            format!("{file} has no effect: it is a policy of {holder}, who was not checked")
        }
    }
}
