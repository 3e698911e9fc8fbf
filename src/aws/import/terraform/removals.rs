//! What a plan takes from the account: all that it deletes, and all that it owns and so declares anew.

use serde_json::Value;

use super::attributes::NOUNS;
use super::sites::{Sites, home_of};
use crate::aws::access::policy_name;
use crate::aws::arn::Home;
use crate::aws::import::links::IdentityKind;
use crate::aws::import::listed::listed;
use crate::aws::import::removals::{Removal, Removals};
use crate::terraform::Plan;

pub fn add(plan: &Plan, sites: &Sites<'_>, removals: &mut Removals) {
    for former in &plan.former {
        let values = former.resource.values();
        let home = home_of(&values["arn"])
            .or_else(|| home_of(&values["policy_arn"]))
            .or_else(|| sites.only_home());
        let mut owned = Owned {
            removals,
            home,
            values: &|key| &values[key],
        };
        owned.grants(&former.resource.kind);
        // The configuration does not show a `dynamic` block, so what it drops shows only here.
        if former.resource.kind == "aws_iam_role" {
            owned.inline_blocks();
        }
        // A membership that stays must keep the group's policies, which the plan may not show.
        let (users, groups) = match former.resource.kind.as_str() {
            "aws_iam_user_group_membership" => ("user", "groups"),
            "aws_iam_group_membership" => ("users", "group"),
            _ => ("", ""),
        };
        for (user, group) in owned.pairs(users, groups) {
            if !stays_in(plan, user, group) {
                owned.removals.add(
                    IdentityKind::User,
                    user,
                    owned.home.clone(),
                    Removal::Group(group.to_owned()),
                );
            }
        }
        if former.is_deleted
            && let Some(kind) = identity_kind(&former.resource.kind)
        {
            owned.take(kind, "name", || Removal::Identity);
        }
    }
    for resource in plan
        .resources
        .iter()
        .filter(|resource| !resource.is_data && resource.kind.starts_with("aws_iam_"))
    {
        let mut owned = Owned {
            removals,
            home: sites.of(resource).home,
            values: &|key| resource.value(key),
        };
        owned.grants(&resource.kind);
        owned.exclusive(&resource.kind);
        if resource.kind == "aws_iam_role" {
            // A list that the code sets is the whole list. One that is read back is declared again as it is.
            if plan.sets(resource, "managed_policy_arns") {
                owned.take(IdentityKind::Role, "name", || Removal::AllManaged);
            }
            if plan.sets(resource, "inline_policy") {
                owned.take(IdentityKind::Role, "name", || {
                    Removal::InlineExcept(Vec::new())
                });
            }
            owned.inline_blocks();
        }
    }
}

fn stays_in(plan: &Plan, user: &str, group: &str) -> bool {
    plan.managed(&["aws_iam_user_group_membership", "aws_iam_group_membership"])
        .any(|resource| {
            let names = |keys: [&str; 2], name: &str| {
                keys.iter()
                    .flat_map(|key| listed(resource.value(key)))
                    .any(|own| own == name)
            };
            names(["user", "users"], user) && names(["group", "groups"], group)
        })
}

fn identity_kind(resource_type: &str) -> Option<IdentityKind> {
    NOUNS
        .into_iter()
        .find(|(_, noun)| resource_type.strip_prefix("aws_iam_") == Some(noun))
        .map(|(kind, _)| kind)
}

/// One resource's claim on what the account has.
struct Owned<'a, 'v> {
    removals: &'a mut Removals,
    home: Option<Home>,
    values: &'a dyn Fn(&str) -> &'v Value,
}

impl<'v> Owned<'_, 'v> {
    fn grants(&mut self, resource_type: &str) {
        let Some(kind) = resource_type.strip_prefix("aws_iam_") else {
            return;
        };
        for (identity, noun) in NOUNS {
            let (holders, is_managed) = match kind.strip_prefix(noun) {
                Some("_policy") => (noun.to_owned(), false),
                Some("_policy_attachment") => (noun.to_owned(), true),
                _ if kind == "policy_attachment" => (format!("{noun}s"), true),
                _ => continue,
            };
            for policy in self.texts(if is_managed { "policy_arn" } else { "name" }) {
                self.take(identity, &holders, || {
                    if is_managed {
                        Removal::Managed(policy_name(policy).to_owned())
                    } else {
                        Removal::Inline(policy.to_owned())
                    }
                });
            }
        }
    }

    /// A role's `inline_policy` blocks.
    fn inline_blocks(&mut self) {
        let blocks = listed((self.values)("inline_policy"));
        for policy in blocks.iter().filter_map(|policy| policy["name"].as_str()) {
            self.take(IdentityKind::Role, "name", || {
                Removal::Inline(policy.to_owned())
            });
        }
    }

    fn exclusive(&mut self, resource_type: &str) {
        for (identity, noun) in NOUNS {
            let kept: Vec<String> = self.texts("policy_names").map(str::to_owned).collect();
            match resource_type
                .strip_prefix("aws_iam_")
                .and_then(|kind| kind.strip_prefix(noun))
            {
                Some("_policy_attachments_exclusive") => {
                    self.take(identity, &format!("{noun}_name"), || Removal::AllManaged)
                }
                Some("_policies_exclusive") => self.take(identity, &format!("{noun}_name"), || {
                    Removal::InlineExcept(kept.clone())
                }),
                _ => {}
            }
        }
    }

    /// From each identity that an attribute names.
    fn take(&mut self, kind: IdentityKind, attribute: &str, removal: impl Fn() -> Removal) {
        for name in self.texts(attribute) {
            self.removals.add(kind, name, self.home.clone(), removal());
        }
    }

    fn pairs(&self, one: &str, other: &str) -> Vec<(&'v str, &'v str)> {
        self.texts(one)
            .flat_map(|first| self.texts(other).map(move |second| (first, second)))
            .collect()
    }

    fn texts(&self, attribute: &str) -> impl Iterator<Item = &'v str> + use<'v> {
        listed((self.values)(attribute))
            .iter()
            .filter_map(Value::as_str)
            .filter(|text| !text.is_empty())
    }
}
