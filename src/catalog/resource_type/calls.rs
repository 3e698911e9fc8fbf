//! The generated table's rows → rules.

use indexmap::IndexMap;

use super::arns::Arns;
use crate::aws::table::{self, Call, Operation};
use crate::catalog::guard::{Guard, Tested};
use crate::catalog::resolve::Overlay;
use crate::catalog::{Rule, Template, Tool};
use crate::model::{Certainty, Phase, Result};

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
        let mut groups = IndexMap::<Group<'_>, Vec<String>>::new();
        for call in calls.iter().filter(|call| self.stands(call, calls)) {
            let Some(action) = table::action(&call.action) else {
                continue;
            };
            let (resources, certainty) = (arns.of(action), self.certainty(call));
            let mut ways = vec![(certainty, call.unless.as_slice())];
            if !call.unless.is_empty() {
                ways.push((certainty.max(Certainty::Possible), &[]));
            }
            let always = call.when.is_empty().then_some(&[][..]);
            for when in call.when.iter().map(Vec::as_slice).chain(always) {
                for (certainty, unless) in ways.iter().copied() {
                    let group = Group {
                        operation: call.phase,
                        resources: resources.clone(),
                        certainty,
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
            rule.actions.contains(&call.action) && rule.phases.contains(&phase_of(call.phase))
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
            source: Some(self.source()),
            verbatim: false,
            ..Rule::verbatim(format!("{verb} {}", self.kind), actions, resources)
        })
    }

    fn source(&self) -> String {
        let version = self.tool.table().version();
        match self.tool {
            Tool::Terraform => {
                format!("https://github.com/hashicorp/terraform-provider-aws/tree/v{version}")
            }
            Tool::CloudFormation => format!("https://pypi.org/project/cfn-lint/{version}/"),
        }
    }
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
    let attribute = test.split('.').next().unwrap_or(test);
    match attribute {
        "changed:*" => "self.changed".to_owned(),
        _ => attribute.replacen(':', ".", 1),
    }
}
