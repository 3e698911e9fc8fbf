//! Resource ids as text, in which any name may be a label.

use crate::azure::{Scope, open};

pub const DEPLOYMENT: &str = "Microsoft.Resources/deployments";
pub const ROLE_ASSIGNMENT: &str = "Microsoft.Authorization/roleAssignments";
const GROUP: &str = "Microsoft.Resources/resourceGroups";
const MANAGEMENT_GROUP: &str = "Microsoft.Management/managementGroups";

/// The id of a resource in `scope`. `None` unless the name has a part for each level of the type.
pub fn of_resource(scope: &str, kind: &str, name: &str) -> Option<String> {
    let scope = scope.trim_end_matches('/');
    if kind.eq_ignore_ascii_case(GROUP) {
        return Some(format!("{scope}/resourceGroups/{name}"));
    }
    let (namespace, levels) = kind.trim_matches('/').split_once('/')?;
    let levels: Vec<&str> = levels.split('/').collect();
    let mut names = Vec::from_iter(name.trim_matches('/').split('/').map(str::to_owned));
    // One label may stand for several parts.
    while names.len() < levels.len() {
        let place = names.iter().position(|part| open::is_open(part))?;
        let part = open::derived(name, &format!("{name}/{}", names.len()));
        names.insert(place, part);
    }
    let parts = levels.iter().zip(&names);
    let path: String = parts.map(|(it, name)| format!("/{it}/{name}")).collect();
    (names.len() == levels.len()).then(|| format!("{scope}/providers/{namespace}{path}"))
}

/// The same where the parent is given, as azapi takes it.
pub fn below(parent: &str, kind: &str, name: &str) -> Option<String> {
    match kind.split('/').collect::<Vec<_>>().as_slice() {
        [_, _, .., last] => Some(format!("{}/{last}/{name}", parent.trim_end_matches('/'))),
        _ => of_resource(parent, kind, name),
    }
}

/// The type of the resource that has an id.
pub fn kind_of(id: &str) -> Option<String> {
    let segments: Vec<&str> = id.split('/').skip(1).collect();
    let mut kind = None;
    for pair in segments.chunks(2) {
        match (pair, &mut kind) {
            ([key, namespace], _) if key.eq_ignore_ascii_case("providers") => {
                kind = Some((*namespace).to_owned());
            }
            ([level, _], Some(kind)) => *kind += &format!("/{level}"),
            ([_, _], None) => {}
            _ => return None,
        }
    }
    let is_group = segments.len() == 4 && Scope::new(id).is_a("resourceGroups");
    kind.or(is_group.then(|| GROUP.to_owned()))
}

pub fn subscription_of(id: &str) -> Option<&str> {
    named_at(id, 1, "subscriptions")
}

pub fn group_of(id: &str) -> Option<&str> {
    named_at(id, 3, "resourceGroups")
}

fn named_at<'a>(id: &'a str, place: usize, kind: &str) -> Option<&'a str> {
    let mut segments = id.split('/').skip(place);
    let is_there = segments.next()?.eq_ignore_ascii_case(kind);
    segments.next().filter(|_| is_there)
}

pub fn of_management_group(name: &str) -> String {
    format!("/providers/{MANAGEMENT_GROUP}/{name}")
}

/// What a resource's `scope` or a reference means by a text, in a deployment to `scope`.
pub(super) fn qualified(scope: &str, text: &str) -> String {
    let first = text.split('/').next().unwrap_or_default();
    if first.is_empty() || open::is_label(first) {
        text.to_owned()
    } else if !first.contains('.') {
        format!("/{text}")
    } else if (text.to_lowercase()).starts_with(&MANAGEMENT_GROUP.to_lowercase()) {
        format!("/providers/{text}")
    } else {
        format!("{}/providers/{text}", scope.trim_end_matches('/'))
    }
}

pub fn name_of(id: &str) -> &str {
    id.rsplit('/').next().unwrap_or(id)
}

/// What a role assignment with this id is on.
pub fn owner_of(id: &str) -> &str {
    let end = id
        .to_ascii_lowercase()
        .rfind("/providers/microsoft.authorization/");
    end.and_then(|end| id.get(..end)).unwrap_or(id)
}

/// `…/subnets/providers/roleAssignments` is the older way to write an extension, with its namespace in its name.
pub(super) fn own_kind(written: &str, id: &str) -> String {
    match written.to_lowercase().rsplit_once("/providers/") {
        Some((_, "roleassignments")) => ROLE_ASSIGNMENT.to_owned(),
        Some(_) => kind_of(id).unwrap_or(written.to_owned()),
        None => written.to_owned(),
    }
}
