//! Azure Policy's objects. Live answers and files are read alike.

use jiff::Timestamp;

use super::row::ArmRow;
use crate::azure::Scope;
use crate::azure::policy::{
    Definition, Exemption, Member, Override, Parameters, PolicyAssignment, Selector,
};
use crate::input::Fields;
use crate::model::Result;

pub fn assignment(row: Fields<'_>) -> Result<PolicyAssignment> {
    let of_effect = row
        .list("overrides")
        .filter(|it| it.is("kind", "policyEffect"));
    let overrides = of_effect.map(|it| {
        Ok(Override {
            effect: it.required("value")?.to_lowercase(),
            selectors: selectors(it)?,
        })
    });
    let not_scopes = texts(row, "notScopes").into_iter().map(Scope::from);
    Ok(PolicyAssignment {
        id: Scope::new(row.required("id")?),
        title: row.text("displayName").map(str::to_owned),
        scope: owner(row)?,
        not_scopes: not_scopes.collect(),
        enforcement: (row.text("enforcementMode").unwrap_or("default")).to_lowercase(),
        definition: definition_id(row)?,
        parameters: parameters(row, "value"),
        overrides: overrides.collect::<Result<_>>()?,
        resource_selectors: resource_selectors(row)?,
    })
}

/// A definition or an initiative, with its id.
pub fn definition(row: Fields<'_>) -> Result<(Scope, Definition)> {
    let id = Scope::new(row.required("id")?);
    let defaults = parameters(row, "defaultValue");
    if row.has("policyDefinitions") {
        let members = row.list("policyDefinitions").map(|member| {
            let definition = definition_id(member)?;
            let reference = member.text("policyDefinitionReferenceId");
            Ok(Member {
                reference: reference.unwrap_or(definition.name()).to_owned(),
                parameters: parameters(member, "value"),
                definition,
            })
        });
        let members = members.collect::<Result<_>>()?;
        return Ok((id, Definition::Initiative { defaults, members }));
    }
    let condition = row.at("policyRule.if").filter(|it| it.node.is_map());
    let condition = condition.ok_or_else(|| row.error("this entry has no `policyRule.if`"))?;
    let details = row.list("policyRule.then.details");
    let changes = details.chain(row.list("policyRule.then.details.operations"));
    let fields = changes.filter_map(|it| it.text("field"));
    let rule = Definition::Rule {
        mode: row.text("mode").unwrap_or("indexed").to_lowercase(),
        defaults,
        condition: condition.node.to_json(),
        effect: row.required("policyRule.then.effect")?.to_owned(),
        sets: fields.map(str::to_owned).collect(),
    };
    Ok((id, rule))
}

/// `None` for one that has expired.
pub fn exemption(row: Fields<'_>, now: Timestamp) -> Result<Option<Exemption>> {
    let end = row.text("expiresOn").map(str::parse::<Timestamp>);
    let end = (end.transpose()).map_err(|_| row.error("this entry's `expiresOn` is not a time"))?;
    let exemption = Exemption {
        scope: owner(row)?,
        assignment: Scope::new(row.required("policyAssignmentId")?),
        references: texts(row, "policyDefinitionReferenceIds"),
        resource_selectors: resource_selectors(row)?,
    };
    Ok(end.is_none_or(|end| now < end).then_some(exemption))
}

fn owner(row: Fields<'_>) -> Result<Scope> {
    Scope::owning(row.required("id")?)
        .ok_or_else(|| row.error("this entry's `id` does not show its scope"))
}

/// A live check asks for it, so it has to be a definition's.
fn definition_id(row: Fields<'_>) -> Result<Scope> {
    let id = Scope::new(row.required("policyDefinitionId")?);
    if !id.is_a("policyDefinitions") && !id.is_a("policySetDefinitions") {
        return Err(row.error("this entry's `policyDefinitionId` is not the id of a definition"));
    }
    Ok(id)
}

fn parameters(row: Fields<'_>, key: &str) -> Parameters {
    let all = row.at("parameters").into_iter().flat_map(Fields::entries);
    all.filter_map(|(name, it)| Some((name.to_lowercase(), it.at(key)?.node.to_json())))
        .collect()
}

fn texts(row: Fields<'_>, key: &str) -> Vec<String> {
    let all = row.list(key).filter_map(|it| it.node.text());
    all.filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn resource_selectors(row: Fields<'_>) -> Result<Vec<Vec<Selector>>> {
    row.list("resourceSelectors").map(selectors).collect()
}

fn selectors(row: Fields<'_>) -> Result<Vec<Selector>> {
    let selector = |it: Fields<'_>| {
        // `az` has written `in` as `inProperty`.
        let included = [texts(it, "in"), texts(it, "inProperty")].concat();
        let excludes = included.is_empty();
        Ok(Selector {
            kind: it.required("kind")?.to_lowercase(),
            values: if excludes {
                texts(it, "notIn")
            } else {
                included
            },
            excludes,
        })
    };
    row.list("selectors").map(selector).collect()
}
