//! Mistakes in an Azure need. No list of Azure's operations is complete, so only their form is checked.

use super::planes;
use super::question::NeededScope;
use super::rbac::{Operation, Plane};
use crate::model::{Error, Pattern};

const ATTRIBUTE_SOURCES: [&str; 4] = ["@request[", "@resource[", "@principal[", "@environment["];
/// Fits wherever a variable may stand in a path: it is a subscription's id and a valid name.
const STAND_IN: &str = "00000000-0000-0000-0000-000000000000";

/// What is wrong with the operations and scopes that a need names.
pub fn mistakes(
    actions: &[String],
    data_actions: &[String],
    scopes: &[Pattern],
    attributes: &[String],
) -> Vec<Error> {
    let malformed = actions
        .iter()
        .chain(data_actions)
        .filter_map(|name| Operation::parse(name, Plane::Control).err());
    let misplaced = actions
        .iter()
        .filter(|name| planes::plane_of(name) == Plane::Data);
    let misplaced = misplaced.map(|name| {
        Error::new(format!("`{name}` is on the data plane")).cure("move it to `data_actions`")
    });
    let is_attribute = |key: &&String| {
        key.ends_with(']')
            && ATTRIBUTE_SOURCES
                .iter()
                .any(|source| key.to_lowercase().starts_with(source))
    };
    let attributes = attributes
        .iter()
        .filter(|key| !is_attribute(key))
        .map(|key| {
            Error::new(format!("`{key}` is not an attribute")).cure(
                "write it like @Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]",
            )
        });
    malformed
        .chain(misplaced)
        .chain(scopes.iter().filter_map(scope_mistake))
        .chain(attributes)
        .collect()
}

fn scope_mistake(scope: &Pattern) -> Option<Error> {
    let filled = match scope.unset.len() {
        0 => scope.text.clone(),
        // It starts with a variable that holds a whole id.
        _ if scope.text.starts_with('*') => return None,
        _ => scope.text.replace('*', STAND_IN),
    };
    let error = NeededScope::new(&filled.as_str().into()).err()?;
    Some(Error {
        cause: error.cause.replace(&filled, &scope.text),
        ..error
    })
}
