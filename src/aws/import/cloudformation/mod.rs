//! A CloudFormation template's IAM resources.

mod functions;
mod guards;
mod properties;

pub use self::functions::{Parameters, StackTemplate, TemplateEvaluator};
pub use self::properties::referred_ids;
use super::declared::{Declared, DeclaredAssociation, DeclaredEntity};
use super::declared_policies::DeclaredPolicy;
use super::links::{IdentityKind, Link, Linked, Site};
use super::removals::Removal;
use crate::aws::access::policy_name;
use crate::aws::arn::Place;
use crate::aws::policy::Draft;
use crate::input::{PartialJson, PartialText};
use crate::model::{Fact, Unread};

const NOUNS: [(IdentityKind, &str); 3] = [
    (IdentityKind::Role, "Role"),
    (IdentityKind::User, "User"),
    (IdentityKind::Group, "Group"),
];

impl Declared {
    /// Takes in a template as it would be deployed with these parameters in this place.
    pub fn add_template(
        &mut self,
        template: &StackTemplate,
        parameters: &Parameters,
        place: &Place,
    ) {
        let evaluator = TemplateEvaluator::new(template, parameters, place);
        guards::add(template, &evaluator, place, &mut self.guards);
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
                Err(hole) => Some(hole.why()),
            };
            let properties = evaluator.value(&resource["Properties"]);
            TemplateResource {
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

/// One resource of a template, on its way into `declared`.
struct TemplateResource<'a> {
    declared: &'a mut Declared,
    id: &'a str,
    /// What `Ref` gives for it: a name, or a managed policy's ARN.
    own: PartialText,
    properties: &'a PartialJson,
    /// Why the resource may not be created.
    doubt: Option<Unread>,
}

impl TemplateResource<'_> {
    fn read(mut self, kind: &str) {
        let (properties, kind) = (
            self.properties,
            kind.rsplit("::").next().unwrap_or_default(),
        );
        let draft = || Draft::new(properties["PolicyDocument"].clone());
        let inline = |id: &str| Linked::InlinePolicy(id.to_owned(), draft());
        match kind {
            "ManagedPolicy" => {
                self.declared.policies.add(DeclaredPolicy {
                    address: self.id.to_owned(),
                    arn: self.own.clone(),
                    draft: draft(),
                    home: None,
                });
                self.give_to_listed(&Linked::ManagedPolicy(self.own.clone()));
            }
            "Policy" => self.give_to_listed(&inline(self.id)),
            "InstanceProfile" => self.give_to_listed(&Linked::InstanceProfile),
            "UserToGroupAddition" => {
                self.give_to_listed(&Linked::Group(text(&properties["GroupName"])))
            }
            "PodIdentityAssociation" => self.association(),
            _ => {
                for (identity, noun) in NOUNS {
                    if kind == noun {
                        self.entity(identity);
                    } else if kind.strip_suffix("Policy") == Some(noun) {
                        self.give(
                            identity,
                            text(&properties[&*format!("{noun}Name")]),
                            inline(self.id),
                        );
                    }
                }
            }
        }
    }

    fn entity(&mut self, kind: IdentityKind) {
        let properties = self.properties;
        for arn in properties["ManagedPolicyArns"].items() {
            self.give(kind, self.own.clone(), Linked::ManagedPolicy(text(arn)));
        }
        for group in properties["Groups"].items() {
            self.give(kind, self.own.clone(), Linked::Group(text(group)));
        }
        for policy in properties["Policies"].items() {
            let name = text(&policy["PolicyName"]).widened();
            let name = format!("{name} (inline in {})", self.id);
            let draft = Draft::new(policy.get("PolicyDocument").unwrap_or(policy).clone());
            self.replace(
                kind,
                &self.own.clone(),
                &text(&policy["PolicyName"]),
                Removal::Inline,
            );
            self.give(kind, self.own.clone(), Linked::InlinePolicy(name, draft));
        }
        if kind == IdentityKind::Group {
            return;
        }
        let tags = match properties["Tags"].first_hole() {
            Some(hole) => Fact::Unread(hole.why()),
            None => {
                let pair = |tag: &PartialJson| {
                    (text(&tag["Key"]).widened(), text(&tag["Value"]).widened())
                };
                Fact::Present(properties["Tags"].items().iter().map(pair).collect())
            }
        };
        let given = |key: &str| Some(&properties[key]).filter(|value| !value.is_null());
        self.declared.add_entity(DeclaredEntity {
            kind,
            site: Site::default(),
            is_of_template: true,
            address: self.id.to_owned(),
            name: self.own.clone(),
            path: given("Path").map_or("/".into(), text),
            boundary: given("PermissionsBoundary")
                .map(text)
                .filter(|arn| arn != ""),
            tags,
            trust: given("AssumeRolePolicyDocument").map_or(Fact::NOT_COVERED, |trust| {
                Fact::Present(Draft::new(trust.clone()))
            }),
        });
    }

    fn association(&mut self) {
        let given = |key: &str| Some(&self.properties[key]).filter(|value| !value.is_null());
        let [namespace, service_account, role] =
            ["Namespace", "ServiceAccount", "RoleArn"].map(|key| text(&self.properties[key]));
        self.declared
            .unsettled_associations
            .push(DeclaredAssociation {
                cluster: None,
                namespace,
                service_account,
                role,
                target_role: given("TargetRoleArn").map(text),
                policy: given("Policy")
                    .map(|policy| text(policy).known().unwrap_or_default().to_owned()),
                disables_session_tags: text(&self.properties["DisableSessionTags"]) == *"true",
            });
    }

    fn give_to_listed(&mut self, linked: &Linked) {
        let properties = self.properties;
        for (kind, noun) in NOUNS {
            for name in properties[&*format!("{noun}s")].items() {
                self.give(kind, text(name), linked.clone());
            }
        }
    }

    /// The template's own version of a policy takes the place of the account's.
    fn replace(
        &mut self,
        kind: IdentityKind,
        holder: &PartialText,
        policy: &PartialText,
        removal: fn(String) -> Removal,
    ) {
        if let (Ok(holder), None) = (holder.known(), &self.doubt) {
            self.declared.removals.add(
                kind,
                holder,
                None,
                removal(policy_name(&policy.widened()).to_owned()),
            );
        }
    }

    fn give(&mut self, kind: IdentityKind, name: PartialText, to: Linked) {
        match &to {
            Linked::ManagedPolicy(arn) => self.replace(kind, &name, arn, Removal::Managed),
            Linked::InlinePolicy(..) => self.replace(
                kind,
                &name,
                &text(&self.properties["PolicyName"]),
                Removal::Inline,
            ),
            Linked::Doubtful(_) | Linked::Group(_) | Linked::InstanceProfile => {}
        }
        self.declared.links.add(Link {
            kind,
            name: Some(name),
            to,
            doubt: self.doubt.clone(),
            site: Site::default(),
        });
    }
}

fn text(value: &PartialJson) -> PartialText {
    value.as_text().cloned().unwrap_or_default()
}
