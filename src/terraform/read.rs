//! The JSON → the resources as they will be after apply.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::address::{Referent, referent, steps};
use super::config::items;
use super::index::PlanIndex;
use super::source::Stamp;
use super::{Former, Plan, ResourceInstance};
use crate::input::Source;
use crate::model::{Error, Result};

const SHOW: &str = "terraform show -json";

impl Plan {
    /// Reads the output of `terraform show -json`.
    pub fn read(source: &Source) -> Result<Self> {
        let mut file = whole(source).map_err(|error| error.at(&source.origin))?;
        let stamp = Stamp::of_json(&file);
        let is_complete = file["complete"] != false;
        let mut take = |path: &str| file.pointer_mut(path).map(Value::take).unwrap_or_default();
        let (variables, configuration) = (take("/variables"), take("/configuration"));
        let mut reader = PlanParser::default();
        // A targeted plan leaves out what it does not touch, and the data that it has read is only in the prior state.
        for path in ["/values", "/prior_state/values", "/planned_values"] {
            reader.module(&take(path)["root_module"]);
        }
        for change in items(&take("/resource_changes")) {
            reader.change(change);
        }
        for (name, _) in configuration["root_module"]["variables"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, one)| one["sensitive"] == true)
        {
            add_secrets(
                &variables[name]["value"],
                &Value::Bool(true),
                &mut reader.secrets,
            );
        }
        let PlanParser {
            resources,
            former,
            mut secrets,
        } = reader;
        let resources = Vec::from_iter(resources.into_values());
        for resource in resources.iter().chain(former.iter().map(|it| &it.resource)) {
            add_secrets(&resource.values, &resource.sensitive, &mut secrets);
        }
        Ok(Self {
            origin: source.origin.clone(),
            index: PlanIndex::new(&resources, &configuration["root_module"]),
            resources,
            former,
            secrets,
            is_complete,
            variables,
            configuration,
            stamp,
            source: None,
        })
    }
}

fn whole(source: &Source) -> Result<Value> {
    let (unique, values) = rayon::join(|| source.require_unique_keys(), || source.json_values());
    let mut values: Vec<Value> = unique.and(values)?;
    let file = values.pop().unwrap_or_default();
    match file["format_version"].as_str() {
        _ if !file["@level"].is_null() => Err(Error::new(
            "this is the log of `terraform plan -json`, not a plan",
        )
        .cure(format!("save the plan with -out, and run `{SHOW} PLAN`"))),
        _ if !values.is_empty() => {
            Err(Error::new("the file holds several plans").cure("pass each as a file of its own"))
        }
        None => Err(Error::new("this is Terraform's own state file")
            .cure(format!("run `{SHOW} > state.json`"))),
        Some(version) if !matches!(version.split('.').next(), Some("0" | "1")) => Err(Error::new(
            format!("this release reads format_version 1.x, and the file is {version}"),
        )
        .cure("upgrade iamready")),
        Some(_) if file["errored"] == true => {
            Err(Error::new("planning failed, so the plan is not whole")
                .cure("correct the error, and plan again"))
        }
        Some(_) => Ok(file),
    }
}

#[derive(Default)]
struct PlanParser {
    resources: BTreeMap<String, ResourceInstance>,
    former: Vec<Former>,
    secrets: BTreeSet<String>,
}

impl PlanParser {
    fn module(&mut self, module: &Value) {
        for entry in items(&module["resources"])
            .iter()
            .filter(|entry| entry["deposed_key"].is_null())
        {
            self.add(
                entry,
                &entry["values"],
                &Value::Null,
                &entry["sensitive_values"],
                false,
            );
        }
        for child in items(&module["child_modules"]) {
            self.module(child);
        }
    }

    fn change(&mut self, entry: &Value) {
        let change = &entry["change"];
        let is = |action: &str| change["actions"] == serde_json::json!([action]);
        if !is("no-op") && !change["before"].is_null() && !is("forget") {
            let (values, sensitive) = (&change["before"], &change["before_sensitive"]);
            let is_deposed = !entry["deposed"].is_null();
            let former =
                instance(entry, values, &Value::Null, sensitive, false).map(|resource| Former {
                    resource,
                    is_deposed,
                    is_deleted: !is_deposed && items(&change["actions"]).contains(&"delete".into()),
                });
            self.former.extend(former);
        }
        if let Some(moved) = entry["previous_address"].as_str() {
            self.resources.remove(moved);
        }
        // What is forgotten stays in the cloud, and a deposed object is not the one at its address.
        if is("forget") || !entry["deposed"].is_null() {
            return;
        }
        if is("delete") {
            self.resources
                .remove(entry["address"].as_str().unwrap_or_default());
        } else {
            self.add(
                entry,
                &change["after"],
                &change["after_unknown"],
                &change["after_sensitive"],
                is("create"),
            );
        }
    }

    fn add(
        &mut self,
        entry: &Value,
        values: &Value,
        unknown: &Value,
        sensitive: &Value,
        is_new: bool,
    ) {
        if let Some(resource) = instance(entry, values, unknown, sensitive, is_new) {
            self.resources.insert(resource.address.clone(), resource);
        }
    }
}

fn instance(
    entry: &Value,
    values: &Value,
    unknown: &Value,
    sensitive: &Value,
    is_new: bool,
) -> Option<ResourceInstance> {
    let address = entry["address"].as_str().unwrap_or_default();
    let all = steps(address);
    let (mut module, mut rest) = (Vec::new(), all.as_slice());
    while let [word, call, more @ ..] = rest {
        if word.name != "module" {
            break;
        }
        module.push(call.clone());
        rest = more;
    }
    let (
        Referent::Resource {
            is_data,
            kind,
            step,
        },
        _,
    ) = referent(rest)
    else {
        return None;
    };
    Some(ResourceInstance {
        address: address.to_owned(),
        kind: kind.to_owned(),
        is_data,
        is_new,
        module,
        step: step.clone(),
        values: values.clone(),
        unknown: unknown.clone(),
        sensitive: sensitive.clone(),
    })
}

fn add_secrets(value: &Value, marks: &Value, secrets: &mut BTreeSet<String>) {
    let inner = |own| if *marks == true { marks } else { own };
    match value {
        _ if marks.is_null() || *marks == false => {}
        Value::String(text) if *marks == true => {
            secrets.insert(text.clone());
        }
        Value::Array(all) => {
            for (index, one) in all.iter().enumerate() {
                add_secrets(one, inner(&marks[index]), secrets);
            }
        }
        Value::Object(all) => {
            for (key, one) in all {
                add_secrets(one, inner(&marks[key]), secrets);
            }
        }
        _ => {}
    }
}
