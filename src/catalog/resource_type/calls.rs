//! The generated table's rows → rules.

use indexmap::IndexMap;

use super::arns::Arns;
use crate::aws::table::{self, Call, Operation};
use crate::catalog::guard::{Guard, Tested};
use crate::catalog::resolve::Overlay;
use crate::catalog::{Rule, Template, Tool};
use crate::model::{Certainty, Phase, Result};

const PASS_ROLE: &str = "iam:PassRole";
const NAMED_ROLES: &str = "arn:${partition}:iam::${account}:role/${self.roles}";

pub struct Calls<'a> {
    tool: Tool,
    kind: &'a str,
    overlay: &'a Overlay,
}

/// What the actions of one rule have in common.
#[derive(PartialEq, Eq, Hash)]
struct Group<'a> {
    operation: Operation,
    certainty: Certainty,
    when: &'a [String],
    unless: &'a [String],
    resources: Vec<String>,
}

impl<'a> Calls<'a> {
    pub fn new(tool: Tool, kind: &'a str, overlay: &'a Overlay) -> Self {
        Self {
            tool,
            kind,
            overlay,
        }
    }

    pub fn rules(&self, calls: &[Call]) -> Result<Vec<Rule>> {
        let arns = Arns::new(self.tool, self.kind, &self.overlay.resources)?;
        let names_a_role = ["self.roles".to_owned()];
        let mut groups = IndexMap::<Group<'_>, Vec<String>>::new();
        for call in calls.iter().filter(|call| self.stands(call, calls)) {
            let Some(action) = table::action(&call.action) else {
                continue;
            };
            let (mut resources, certainty) = (arns.of(action), self.certainty(call));
            if call.action == PASS_ROLE {
                resources = vec![NAMED_ROLES.to_owned()];
                let is_given = call.phase == Operation::Create;
                let group = Group {
                    operation: call.phase,
                    certainty: if is_given {
                        Certainty::Certain
                    } else {
                        certainty
                    },
                    when: &names_a_role,
                    unless: &[],
                    resources: resources.clone(),
                };
                // A handler lists it for any property that could hold a role. The provider's rows say for which.
                if is_given || call.when.is_empty() {
                    groups.entry(group).or_default().push(call.action.clone());
                }
                if self.tool == Tool::CloudFormation && call.when.is_empty() {
                    continue;
                }
            }
            let mut ways = vec![(certainty, call.unless.as_slice())];
            if !call.unless.is_empty() {
                ways.push((certainty.max(Certainty::Possible), &[]));
            }
            let always = call.when.is_empty().then_some(&[][..]);
            for when in call.when.iter().map(Vec::as_slice).chain(always) {
                for (certainty, unless) in ways.iter().copied() {
                    let is_the_only_way =
                        certainty == Certainty::Possible && is_the_only_way(call, when, calls);
                    let group = Group {
                        operation: call.phase,
                        resources: resources.clone(),
                        certainty: if is_the_only_way {
                            Certainty::Certain
                        } else {
                            certainty
                        },
                        when,
                        unless,
                    };
                    groups.entry(group).or_default().push(call.action.clone());
                }
            }
        }
        let groups = groups.into_iter();
        groups.map(|(group, all)| self.rule(&group, all)).collect()
    }

    /// Whether it adds to the overlay's needs, and to the reads that go with every operation.
    fn stands(&self, call: &Call, all: &[Call]) -> bool {
        let replaces = |rule: &Rule| {
            rule.by.is_none()
                && rule.actions.contains(&call.action)
                && rule.phases.contains(&phase_of(call.phase))
        };
        let is_read_anyway = |read: &Call| {
            (read.phase == Operation::Read && call.phase != Operation::Read)
                && (read.action == call.action && read.when.is_empty())
                && read.certain >= call.certain
        };
        !(self.overlay.never.contains(&call.action)
            || self.overlay.rules.iter().any(replaces)
            || all.iter().any(is_read_anyway))
    }

    fn certainty(&self, call: &Call) -> Certainty {
        if self.overlay.tolerated.contains(&call.action) {
            Certainty::Tolerated
        } else if call.certain || self.overlay.certain.contains(&call.action) {
            Certainty::Certain
        } else {
            Certainty::Possible
        }
    }

    fn rule(&self, group: &Group<'_>, actions: Vec<String>) -> Result<Rule> {
        let mut guard = Guard::default();
        for test in group.when {
            guard.require(Tested::Field, vec![field_of(test)], true);
        }
        if !group.unless.is_empty() {
            let fields = group.unless.iter().map(|test| field_of(test));
            guard.require(Tested::Field, fields.collect(), false);
        }
        let verb = match group.operation {
            Operation::Create => "Create",
            Operation::Read => "Read",
            Operation::Update => "Update",
            Operation::Delete => "Delete",
        };
        let resources = group.resources.iter().map(|text| Template::parse(text));
        let resources = resources.collect::<Result<_>>()?;
        Ok(Rule {
            guard,
            phases: [phase_of(group.operation)].into(),
            certainty: group.certainty,
            source: self.source().map(Into::into),
            verbatim: false,
            ..Rule::verbatim(format!("{verb} {}", self.kind), actions, resources)
        })
    }

    fn source(&self) -> Option<String> {
        let version = self.tool.table()?.version();
        Some(match self.tool {
            Tool::Terraform | Tool::AzureRm => {
                format!("https://github.com/hashicorp/terraform-provider-aws/tree/v{version}")
            }
            Tool::CloudFormation | Tool::Arm => {
                format!("https://pypi.org/project/cfn-lint/{version}/")
            }
        })
    }
}

/// An attribute that changes in place takes some write. Where no other could be it, this one is made.
fn is_the_only_way(call: &Call, when: &[String], all: &[Call]) -> bool {
    let is_write = |call: &Call| {
        let name = call.action.split_once(':').map_or("", |(_, name)| name);
        let is_read = ["Describe", "Get", "GET", "List", "BatchGet"]
            .iter()
            .any(|verb| name.starts_with(verb));
        call.phase == Operation::Update && !is_read && call.action != PASS_ROLE
    };
    let [change] = when else {
        return false;
    };
    let is_of_another =
        |test: &String| test != change && test != "changed:*" && !test.starts_with("set:");
    let could_be_it = |other: &Call| {
        other.when.is_empty()
            || other
                .when
                .iter()
                .any(|tests| !tests.iter().any(is_of_another))
    };
    let mut others = all
        .iter()
        .filter(|it| it.action != call.action && is_write(it));
    is_write(call)
        && change.starts_with("changed:")
        && change != "changed:*"
        && !others.any(could_be_it)
}

fn phase_of(operation: Operation) -> Phase {
    match operation {
        Operation::Create => Phase::Create,
        Operation::Read => Phase::Run,
        Operation::Update => Phase::Update,
        Operation::Delete => Phase::Delete,
    }
}

/// The field of a resource's document that answers one of the table's tests.
fn field_of(test: &str) -> String {
    match test.split('.').next().unwrap_or(test) {
        "self" => test.to_owned(),
        "changed:*" => "self.changed".to_owned(),
        attribute => attribute.replacen(':', ".", 1),
    }
}
