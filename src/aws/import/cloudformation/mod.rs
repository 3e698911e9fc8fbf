//! A CloudFormation template's IAM resources.

mod functions;

use serde_json::Value;

use self::functions::Evaluator;
pub use self::functions::{Parameters, Template};
use super::declared::{Declared, Entity, Has, Link, Managed, Owner};
use crate::aws::arn::Place;
use crate::aws::eks::Association;
use crate::aws::policy::{Draft, listed};
use crate::input::hole;
use crate::model::{Fact, Unread};

const OWNERS: [(Owner, &str); 3] = [
    (Owner::Role, "Role"),
    (Owner::User, "User"),
    (Owner::Group, "Group"),
];

impl Declared {
    pub fn add_template(&mut self, template: &Template, parameters: &Parameters, place: &Place) {
        let evaluator = Evaluator::new(template, parameters, place);
        for (id, resource) in template.resources() {
            let kind = resource["Type"].as_str().unwrap_or_default();
            if !kind.starts_with("AWS::IAM::") && kind != "AWS::EKS::PodIdentityAssociation" {
                continue;
            }
            let doubt = match resource["Condition"]
                .as_str()
                .map_or(Ok(true), |name| evaluator.condition(name))
            {
                Ok(false) => continue,
                Ok(true) => None,
                Err(hole) => hole::first(&hole),
            };
            let properties = evaluator.value(&resource["Properties"]);
            Reader {
                declared: self,
                id,
                own: text(&evaluator.reference(id)),
                properties: &properties,
                doubt,
            }
            .read(kind);
        }
    }
}

struct Reader<'a> {
    declared: &'a mut Declared,
    id: &'a str,
    /// What `Ref` gives for it: a name, or a managed policy's ARN.
    own: String,
    properties: &'a Value,
    /// Why the resource may not be created.
    doubt: Option<Unread>,
}

impl Reader<'_> {
    fn read(mut self, kind: &str) {
        let (properties, kind) = (
            self.properties,
            kind.rsplit("::").next().unwrap_or_default(),
        );
        let draft = || Draft::new(properties["PolicyDocument"].clone());
        let inline = |id: &str| Has::Inline(id.to_owned(), draft());
        match kind {
            "ManagedPolicy" => {
                self.declared.policies.push(Managed {
                    address: self.id.to_owned(),
                    arn: self.own.clone(),
                    draft: draft(),
                });
                self.give_to_listed(&Has::Policy(self.own.clone()));
            }
            "Policy" => self.give_to_listed(&inline(self.id)),
            "InstanceProfile" => self.give_to_listed(&Has::InstanceProfile),
            "UserToGroupAddition" => {
                self.give_to_listed(&Has::Group(text(&properties["GroupName"])))
            }
            "PodIdentityAssociation" => self.association(),
            _ => {
                for (owner, noun) in OWNERS {
                    if kind == noun {
                        self.entity(owner);
                    } else if kind.strip_suffix("Policy") == Some(noun) {
                        self.give(
                            owner,
                            &text(&properties[format!("{noun}Name")]),
                            inline(self.id),
                        );
                    }
                }
            }
        }
    }

    fn entity(&mut self, owner: Owner) {
        let properties = self.properties;
        let managed = listed(&properties["ManagedPolicyArns"])
            .iter()
            .map(|arn| Has::Policy(text(arn)));
        let groups = listed(&properties["Groups"])
            .iter()
            .map(|group| Has::Group(text(group)));
        let inline = listed(&properties["Policies"]).iter().map(|policy| {
            let name = format!(
                "{} (inline in {})",
                hole::widened(&text(&policy["PolicyName"])),
                self.id
            );
            Has::Inline(
                name,
                Draft::new(policy.get("PolicyDocument").unwrap_or(policy).clone()),
            )
        });
        let link = |has| Link {
            owner,
            name: Some(self.own.clone()),
            has,
            doubt: self.doubt.clone(),
        };
        self.declared.links.extend(
            managed
                .chain(groups)
                .chain(inline)
                .map(link)
                .collect::<Vec<_>>(),
        );
        if owner == Owner::Group {
            return;
        }
        let tags = listed(&properties["Tags"])
            .iter()
            .map(|tag| (text(&tag["Key"]), text(&tag["Value"])))
            .collect();
        let given = |key: &str| Some(&properties[key]).filter(|value| !value.is_null());
        self.declared.entities.push(Entity {
            owner,
            address: self.id.to_owned(),
            name: self.own.clone(),
            path: given("Path").map_or("/".to_owned(), text),
            boundary: given("PermissionsBoundary")
                .map(text)
                .filter(|arn| !arn.is_empty()),
            tags: hole::first(&properties["Tags"].to_string())
                .map_or(Fact::Present(tags), Fact::Unread),
            trust: given("AssumeRolePolicyDocument").map_or(Fact::NOT_COVERED, |trust| {
                Fact::Present(Draft::new(trust.clone()))
            }),
        });
    }

    fn association(&mut self) {
        let [namespace, service_account, role] =
            ["Namespace", "ServiceAccount", "RoleArn"].map(|key| text(&self.properties[key]));
        self.declared.associations.push(Association {
            namespace,
            service_account,
            role,
        });
    }

    fn give_to_listed(&mut self, has: &Has) {
        let properties = self.properties;
        for (owner, noun) in OWNERS {
            listed(&properties[format!("{noun}s")])
                .iter()
                .for_each(|name| self.give(owner, &text(name), has.clone()));
        }
    }

    fn give(&mut self, owner: Owner, name: &str, has: Has) {
        self.declared.links.push(Link {
            owner,
            name: Some(name.to_owned()),
            has,
            doubt: self.doubt.clone(),
        });
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
