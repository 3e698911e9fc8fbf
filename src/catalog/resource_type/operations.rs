//! The operations that follow from an Azure resource's type alone.

use crate::azure::rbac::{Operation, Plane};
use crate::catalog::resolve::Overlay;
use crate::catalog::{Rule, Template};
use crate::model::{Phase, Phases, Result};

const SOURCE: &str =
    "https://learn.microsoft.com/azure/role-based-access-control/resource-provider-operations";
/// The scope of a need whose type does not say how its id is made.
pub const OWN_ID: &str = "${self.id|/subscriptions/${subscription}}";

/// Whether operations can be named after it.
pub fn is_arm_type(kind: &str) -> bool {
    kind.contains('/') && Operation::parse(&format!("{kind}/read"), Plane::Control).is_ok()
}

/// Its read, write and delete, but for the phases in which one of the overlay's needs names them.
pub fn rules(kind: &str, overlay: &Overlay) -> Result<Vec<Rule>> {
    let own = is_arm_type(kind).then_some(kind);
    let Some(arm_type) = overlay.arm_type.as_deref().or(own) else {
        return Ok(Vec::new());
    };
    let mut verbs = vec![("read", "Read", Phase::all())];
    if !kind.starts_with("data.") {
        verbs.push(("write", "Write", [Phase::Create, Phase::Update].into()));
        verbs.push(("delete", "Delete", [Phase::Delete].into()));
    }
    let mut rules = Vec::new();
    for (verb, word, mut phases) in verbs {
        let action = format!("{arm_type}/{verb}");
        let names_it = |it: &&Rule| it.actions.iter().any(|it| it.eq_ignore_ascii_case(&action));
        for replacing in overlay.rules.iter().filter(names_it) {
            phases = &phases - &replacing.phases;
        }
        if !phases.is_empty() {
            let scope = overlay.resources.first().cloned();
            rules.push(rule(format!("{word} {kind}"), action, scope, phases)?);
        }
    }
    Ok(rules)
}

/// On the resource's own id, unless it has a `scope`.
pub fn rule(
    reason: String,
    action: String,
    scope: Option<Template>,
    phases: Phases,
) -> Result<Rule> {
    let scope = scope.map_or_else(|| Template::parse(OWN_ID), Ok)?;
    Ok(Rule {
        phases,
        source: Some(SOURCE.into()),
        verbatim: false,
        ..Rule::verbatim(reason, vec![action], vec![scope])
    })
}
