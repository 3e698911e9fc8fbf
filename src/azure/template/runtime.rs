//! The template functions that ask about the deployment, or about resources.

use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::expansion::{Call, DEPLOYER_ID, Property};
use super::frame::{Declared, Frame, Locals, Run};
use super::ids;
use super::values::{as_text, at, entry, label_of, text_at};
use crate::azure::open;
use crate::model::{Origin, Result};

impl<'a> Frame<'a> {
    /// `None` for any other function, and where the result is not known.
    pub fn of_deployment(&self, name: &str, all: &[Json], locals: &Locals) -> Result<Option<Json>> {
        let texts = || Vec::from_iter(all.iter().map(as_text));
        let subscription = ids::subscription_of(&self.scope);
        let in_subscription = |id: Option<&str>| Some(format!("/subscriptions/{}", id?));
        Ok(match (name, all) {
            ("subscription", []) => subscription
                .map(|id| json!({ "id": in_subscription(Some(id)), "subscriptionId": id, "tenantId": open::label("the tenant") })),
            ("resourcegroup", []) => ids::group_of(&self.scope).map(
                |name| json!({ "id": self.scope, "name": name, "location": self.location() }),
            ),
            ("managementgroup", []) if subscription.is_none() => {
                Some(json!({ "id": self.scope, "name": ids::name_of(&self.scope) }))
            }
            ("deployment", []) => Some(json!({ "name": self.name, "location": self.location() })),
            ("environment", []) if self.run.is_in_public_cloud => Some(json!({
                "name": "AzureCloud",
                "suffixes": { "storage": "core.windows.net", "keyvaultDns": ".vault.azure.net", "acrLoginServer": ".azurecr.io" },
            })),
            ("deployer", []) => Some(json!({ "objectId": DEPLOYER_ID })),
            ("resourceid", _) => id_of(&texts(), |before| match before {
                [] if subscription.is_none() => Some(String::new()),
                [] => Some(self.scope.clone()),
                [own] if ids::group_of(&self.scope).is_none() && crate::azure::Id::guid(own).is_some() => {
                    in_subscription(Some(own))
                }
                [group] => Some(format!("{}/resourceGroups/{group}", in_subscription(subscription)?)),
                [own, group] => Some(format!("/subscriptions/{own}/resourceGroups/{group}")),
                _ => None,
            }),
            ("subscriptionresourceid", _) => id_of(&texts(), |before| {
                let own = before.first().map(String::as_str).or(subscription);
                Some(in_subscription(own).unwrap_or_default())
            }),
            ("managementgroupresourceid", _) => id_of(&texts(), |before| {
                let named = before.first().map(|it| ids::of_management_group(it));
                named.or(Some(self.scope.clone()))
            }),
            ("tenantresourceid", _) => id_of(&texts(), |_| Some(String::new())),
            ("extensionresourceid", [base, ..]) => {
                id_of(texts().get(1..).unwrap_or_default(), |_| Some(as_text(base)))
            }
            ("reference", [target, rest @ ..]) => {
                let is_full = rest.get(1).is_some_and(|it| as_text(it).eq_ignore_ascii_case("full"));
                self.reference(&as_text(target), is_full, locals)?
            }
            ("resourceinfo", [target]) => self.one_called(&as_text(target)).map(|it| {
                json!({ "id": it.id, "name": ids::name_of(&it.id), "type": ids::kind_of(&it.id) })
            }),
            (_, [target, _, ..] | [target]) if name.starts_with("list") => {
                let (declared, id) = self.target(&as_text(target), locals);
                if let Some(id) = id.or(declared.map(|it| it.id.clone())) {
                    self.run.note_call(&id, &format!("{name}/action"), None, locals);
                }
                None
            }
            _ => None,
        })
    }

    fn location(&self) -> String {
        if self.scope.eq_ignore_ascii_case(&self.run.scope) {
            self.run.location.clone()
        } else {
            Property::label(&self.scope, "location")
        }
    }

    fn one_called(&self, name: &str) -> Option<Rc<Declared<'a>>> {
        let declared = self.declared.borrow();
        declared.get(&name.to_lowercase())?.first().cloned()
    }

    /// The resource of this template that a text means, which is then waited for; or else the id that it is.
    fn target(&self, text: &str, locals: &Locals) -> (Option<Rc<Declared<'a>>>, Option<String>) {
        let Some(declared) = self.one_called(text) else {
            // Any other name is that of a resource whose condition is false.
            let is_id = text.contains('/') || open::is_open(text);
            return (None, is_id.then(|| ids::qualified(&self.scope, text)));
        };
        if let Some(owner) = self.run.found.borrow_mut().resources.get_mut(locals.owner)
            && owner.within.is_some()
            && declared.place != locals.owner
        {
            owner.waits_for.push(declared.place);
        }
        (Some(declared), None)
    }

    fn reference(&self, target: &str, is_full: bool, locals: &Locals) -> Result<Option<Json>> {
        let (id, body) = match self.target(target, locals) {
            (Some(declared), _) => {
                let body = self.body(&declared)?;
                if declared.deploys_to.is_some() {
                    let part = if is_full {
                        &*body
                    } else {
                        entry(&body, "properties")
                    };
                    return Ok(Some(part.clone()));
                }
                (declared.id.clone(), body)
            }
            (None, Some(id)) => {
                self.run.note_call(&id, "read", None, locals);
                (id, Arc::default())
            }
            (None, None) => return Ok(None),
        };
        let path = if is_full { "" } else { "properties" }.to_owned();
        Ok(Some(self.run.stand_in(Property { id, path, body })))
    }
}

impl Run {
    /// `verb` follows the type of the resource in the operation's name.
    pub fn note_call(&self, id: &str, verb: &str, given_at: Option<&Origin>, locals: &Locals) {
        let mut found = self.found.borrow_mut();
        let of_owner = found.resources.get(locals.owner).map(|it| &it.origin);
        let call = Call {
            origin: given_at.or(of_owner).unwrap_or(&self.file).clone(),
            operation: ids::kind_of(id).map(|kind| format!("{kind}/{verb}")),
            id: id.to_owned(),
            undecided_by: locals.undecided_by.clone(),
        };
        found.calls.push(call);
    }

    /// An entry of what a label stands for, if that is a part of a resource.
    pub fn further(&self, label: &str, key: &str) -> Option<Json> {
        let mut property = self.found.borrow().properties.get(label)?.clone();
        let above = std::mem::take(&mut property.path);
        property.path = format!("{above}.{key}").trim_matches('.').to_owned();
        let set = at(&property.body, &property.path);
        if !(set.is_null() || set.is_object() || set.is_array() || label_of(set).is_some()) {
            return Some(set.clone());
        }
        // Such as a subnet, within its network.
        let inline = || {
            let (list, _) = above.strip_prefix("properties.")?.split_once('.')?;
            let name = text_at(at(&property.body, &above), "name")?;
            let is_its_id = key == "id" && above.matches('.').count() == 2;
            is_its_id.then(|| format!("{}/{list}/{name}", property.id))
        };
        Some(match inline() {
            Some(id) => id.into(),
            None if ["id", "resourceId"].contains(&&*property.path) => property.id.into(),
            None => self.stand_in(property),
        })
    }

    fn stand_in(&self, property: Property) -> Json {
        let label = Property::label(&property.id, &property.path);
        let mut found = self.found.borrow_mut();
        found.properties.insert(label.clone(), property);
        label.into()
    }
}

/// The first argument with a namespace is the type. Those before it say where, and those after it are names.
fn id_of(arguments: &[String], scope: impl Fn(&[String]) -> Option<String>) -> Option<Json> {
    let is_type = |it: &String| it.split_once('/').is_some_and(|(own, _)| own.contains('.'));
    let (before, rest) = arguments.split_at_checked(arguments.iter().position(is_type)?)?;
    let (kind, names) = rest.split_first()?;
    ids::of_resource(&scope(before)?, kind, &names.join("/")).map(Json::from)
}
