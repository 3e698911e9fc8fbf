//! Mistakes in a workload that still let it load. Each would make a check ask the wrong question.

use std::collections::BTreeSet;

use super::format::Schema;
use super::{
    Catalog, OwnershipRule, Rule, Selection, Template, Tool, Variables, Workload, resolve,
};
use crate::aws::question::takes;
use crate::aws::table::{self, Action};
use crate::azure;
use crate::model::{Cloud, Error, Result};

/// The mistakes in any version of a workload, in file order.
pub fn lint(catalog: &Catalog, name: &str) -> Vec<Error> {
    let mut mistakes =
        versions(catalog, name).map_or_else(|error| vec![error], |versions| mistakes(&versions));
    if let Ok(loaded) = catalog.file(Schema::Workload, name) {
        for rule in loaded.request_rules() {
            mistakes.extend(
                rule.unknown_actions()
                    .map(|error| error.at(&loaded.at(rule))),
            );
        }
    }
    mistakes.sort_by(|a, b| (&a.origin, &a.cause).cmp(&(&b.origin, &b.cause)));
    mistakes.dedup();
    mistakes
}

/// The mistakes in the `types` of a workload or set.
pub fn lint_types(catalog: &Catalog, name: &str) -> Vec<Error> {
    let loaded = match catalog
        .set(name)
        .or_else(|_| catalog.file(Schema::Workload, name))
    {
        Ok(loaded) => loaded,
        Err(error) => return vec![error],
    };
    let bare = Workload::new(name, loaded.file.cloud, Vec::new(), loaded.origin.clone());
    let (selection, mut mistakes) = (Selection::new(bare), Vec::new());
    for (kind, written) in &loaded.file.types {
        let overlay = match resolve::overlay(&|set| catalog.set(set), &loaded, kind) {
            Ok(overlay) => overlay,
            Err(error) => {
                mistakes.push(error);
                continue;
            }
        };
        let calls = Tool::of_type(kind).table().and_then(|it| it.calls(kind));
        if calls.is_none()
            && overlay.rules.is_empty()
            && overlay.arm_type.is_none()
            && !loaded.built_in
        {
            let error = Error::new(format!("no table has `{kind}`, and it has no `needs`"));
            mistakes.push(error.cure("check its spelling").at(&loaded.at(written)));
        }
        if let Some(arm_type) = &overlay.arm_type {
            let ids = overlay
                .resources
                .iter()
                .map(|it| selection.fill(it, &Variables::new()));
            let ids = Vec::from_iter(ids.flatten().flatten());
            let found = azure::lint::mistakes(&[format!("{arm_type}/write")], &[], &ids, &[]);
            mistakes.extend(found.into_iter().map(|it| it.at(&loaded.at(written))));
        }
        let is_called = |action: &&String| calls.iter().flatten().any(|it| it.action == **action);
        let listed = [&overlay.certain, &overlay.tolerated, &overlay.never];
        for action in listed.into_iter().flatten().filter(|it| !is_called(it)) {
            let error = Error::new(format!("the table has no call of `{action}` for {kind}"));
            mistakes.push(
                error
                    .cure("remove it, or add a need")
                    .at(&loaded.at(written)),
            );
        }
        for mut rule in overlay.rules {
            // What it takes over from its type is for any of that type's calls.
            if rule.resources == overlay.resources && loaded.file.cloud == Cloud::Aws {
                rule.resources = vec![Template::literal("*")];
            }
            let found = rule_mistakes(&rule, &selection, loaded.built_in).into_iter();
            mistakes.extend(found);
        }
    }
    for rule in loaded.file.types.values().flat_map(|kind| &kind.requests) {
        mistakes.extend(rule.unknown_actions().map(|it| it.at(&loaded.at(rule))));
    }
    mistakes
}

fn rule_mistakes(rule: &Rule, selection: &Selection, is_built_in: bool) -> Vec<Error> {
    let found = match selection.workload.cloud {
        Cloud::Aws => aws_mistakes(rule, selection),
        Cloud::Azure => azure_mistakes(rule, selection),
    };
    let mut found = found.unwrap_or_else(|error| vec![error]);
    if is_built_in && rule.source.is_none() {
        found.push(Error::new("the need has no `source`").cure("say where it is known from"));
    }
    let origin = rule.origin.as_ref().unwrap_or(&selection.workload.origin);
    found.into_iter().map(|error| error.at(origin)).collect()
}

fn versions(catalog: &Catalog, name: &str) -> Result<Vec<Workload>> {
    let newest = catalog.workload(name)?;
    let older = newest
        .versions
        .iter()
        .rev()
        .skip(1)
        .map(|version| catalog.workload(&format!("{}@{version}", newest.name)));
    let older: Vec<Workload> = older.collect::<Result<_>>()?;
    Ok([vec![newest], older].concat())
}

fn mistakes(versions: &[Workload]) -> Vec<Error> {
    let (mut mistakes, mut seen) = (unused(versions), BTreeSet::new());
    for workload in versions {
        let selection = Selection::new(workload.clone());
        for (_, rule) in workload
            .identities
            .iter()
            .flat_map(|identity| identity.all_rules())
        {
            mistakes.extend(rule_mistakes(rule, &selection, workload.built_in));
            for owns in rule
                .ownership
                .iter()
                .filter(|it| seen.insert(it.origin.clone()))
            {
                let found = ownership_mistakes(owns, workload.built_in);
                mistakes.extend(found.into_iter().map(|error| error.at(&owns.origin)));
            }
        }
    }
    mistakes
}

/// A misspelt type would silently stay unconfined, and a misspelt creator would be refused its own resource.
fn ownership_mistakes(owns: &OwnershipRule, is_built_in: bool) -> Vec<Error> {
    let (mut mistakes, mut actions) = (Vec::new(), [&owns.of.only[..], &owns.of.except].concat());
    for (name, makers) in &owns.of.made_by {
        let (service, kind) = name.split_once(':').unwrap_or_default();
        let of_service = table::actions_matching(&format!("{service}:*"));
        let kinds = of_service.iter().flat_map(|action| &action.types);
        let known: BTreeSet<&str> = kinds.map(|kind| kind.name.as_str()).collect();
        if known.is_empty() {
            let error = Error::new(format!("`{name}` is of no service that has resource types"));
            mistakes.push(error.cure("write SERVICE:TYPE, such as ec2:instance"));
        } else if !known.contains(kind) {
            mistakes.push(Error::unknown("resource type", kind, known));
        }
        actions.extend(makers.iter().map(|call| format!("{service}:{call}")));
    }
    let unknown = actions.iter().filter(|name| table::action(name).is_none());
    mistakes.extend(unknown.map(|name| table::unknown_action(name)));
    if is_built_in && owns.source.is_none() {
        mistakes.push(Error::new("the tag has no `source`").cure("say where it is known from"));
    }
    mistakes
}

/// What the workload's own file declares and no version uses. A shared set may hold more than one user of it needs.
fn unused(versions: &[Workload]) -> Vec<Error> {
    let declared = || {
        versions.iter().flat_map(|workload| {
            let features = workload
                .features
                .iter()
                .map(|(name, feature)| ("feature", name, feature.used, &feature.origin));
            let mut principals = workload
                .identities
                .iter()
                .flat_map(|identity| &identity.principal);
            let discovers = principals.any(|principal| {
                azure::cluster::ClusterComponent::parse(&principal.to_string()).is_some()
            });
            let variables = workload.variables.iter().map(move |(name, variable)| {
                (
                    "variable",
                    name,
                    variable.used || (discovers && name == "cluster"),
                    &variable.origin,
                )
            });
            features
                .chain(variables)
                .filter(|(.., origin)| origin.file == workload.origin.file)
        })
    };
    let used: BTreeSet<_> = declared()
        .filter(|(_, _, used, _)| *used)
        .map(|(what, name, ..)| (what, name))
        .collect();
    let unused = declared().filter(|(what, name, ..)| !used.contains(&(what, name)));
    unused
        .map(|(what, name, _, origin)| {
            Error::new(format!("the {what} `{name}` is never used"))
                .cure("use it, or remove it")
                .at(origin)
        })
        .collect()
}

fn azure_mistakes(rule: &Rule, selection: &Selection) -> Result<Vec<Error>> {
    let scopes = rule
        .resources
        .iter()
        .map(|template| selection.fill(template, &Variables::new()));
    let scopes = scopes.collect::<Result<Vec<_>>>()?.concat();
    let attributes: Vec<String> = rule
        .context
        .iter()
        .map(|(key, _)| key.to_string())
        .collect();
    Ok(azure::lint::mistakes(
        &rule.actions,
        &rule.data_actions,
        &scopes,
        &attributes,
    ))
}

fn aws_mistakes(rule: &Rule, selection: &Selection) -> Result<Vec<Error>> {
    let mut mistakes = Vec::new();
    let mut actions: Vec<&Action> = Vec::new();
    for name in &rule.actions {
        match table::action(name) {
            Some(action) => actions.push(action),
            None => mistakes.push(table::unknown_action(name)),
        }
    }
    let all_known = mistakes.is_empty();
    let mut patterns = Vec::new();
    for template in &rule.resources {
        for pattern in selection.fill(template, &Variables::new())? {
            if pattern.text != "*" && !pattern.text.starts_with("arn:") {
                mistakes.push(
                    Error::new(format!("the resource `{template}` is not an ARN"))
                        .cure("write an ARN pattern, or \"*\""),
                );
            } else if pattern.text != "*"
                && all_known
                && !actions.iter().any(|action| takes(action, &pattern.text))
            {
                let formats = actions
                    .iter()
                    .flat_map(|action| &action.types)
                    .flat_map(|kind| kind.formats.iter())
                    .collect::<BTreeSet<_>>();
                let cure = if formats.is_empty() {
                    "remove it; they take no resource".to_owned()
                } else {
                    format!("they take {}", crate::model::text::some_of(formats))
                };
                mistakes.push(
                    Error::new(format!(
                        "none of the need's actions takes the resource `{template}`"
                    ))
                    .cure(cure),
                );
            }
            patterns.push(pattern.text);
        }
    }
    for action in actions
        .into_iter()
        .filter(|action| !action.types.is_empty() && !action.has_required_type())
    {
        if !patterns.iter().any(|pattern| takes(action, pattern)) {
            let error = Error::new(format!(
                "`{}` has only optional resource types, and the need names none of them",
                action.name
            ));
            mistakes.push(error.cure(
                "list what the call touches under `resources`, or \"*\" if it names no resource",
            ));
        }
    }
    Ok(mistakes)
}
