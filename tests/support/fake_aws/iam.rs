//! STS's one call and IAM's reads, in the query protocol's XML.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::{Call, Fault, Script, simulator};
use crate::support::account::items;

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

pub fn tag(name: &str, inner: impl AsRef<str>) -> String {
    format!("<{name}>{}</{name}>", inner.as_ref())
}

pub fn members(name: &str, members: impl IntoIterator<Item = String>) -> String {
    tag(
        name,
        members
            .into_iter()
            .map(|member| tag("member", member))
            .collect::<String>(),
    )
}

/// One page of a listing, from the call's marker.
pub fn page(script: &Script, call: &Call, name: &str, all: Vec<String>) -> String {
    let start = call
        .params
        .get("Marker")
        .map_or(0, |marker| marker.parse().unwrap());
    let end = all.len().min(start + script.page_size);
    let marker = if end < all.len() {
        tag("Marker", end.to_string())
    } else {
        String::new()
    };
    members(name, all[start..end].to_vec())
        + &tag("IsTruncated", (end < all.len()).to_string())
        + &marker
}

pub fn no_such_entity() -> Fault {
    Fault(
        404,
        "NoSuchEntity",
        "Unable to retrieve specified IAM entity.".to_owned(),
    )
}

fn field(object: &Value, name: &str) -> String {
    object[name]
        .as_str()
        .map(|text| tag(name, escape(text)))
        .unwrap_or_default()
}

fn encoded(document: &Value) -> String {
    utf8_percent_encode(&document.to_string(), NON_ALPHANUMERIC).to_string()
}

pub fn answer(script: &Script, call: &Call) -> Result<String, Fault> {
    let managed = || {
        script
            .account
            .document(&call.params["PolicyArn"].as_str().into())
            .ok_or_else(no_such_entity)
    };
    match call.action.as_str() {
        "GetCallerIdentity" => {
            let unknown = || {
                Fault(
                    403,
                    "InvalidClientTokenId",
                    "The security token included in the request is invalid.".to_owned(),
                )
            };
            script
                .callers
                .get(call.access_key.as_str())
                .map(|arn| tag("Arn", arn) + &tag("Account", arn.split(':').nth(4).unwrap()))
                .ok_or_else(unknown)
        }
        "GetOpenIDConnectProvider" => {
            let issuer = call.params["OpenIDConnectProviderArn"]
                .split_once('/')
                .unwrap()
                .1;
            let audience = script.providers.get(issuer).ok_or_else(no_such_entity)?;
            Ok(members("ClientIDList", [(*audience).to_owned()]))
        }
        // These three are for the tool that the benchmarks compare with.
        "ListAccountAliases" => Ok(members("AccountAliases", [])),
        "ListUsers" | "ListRoles" => {
            let kind = &call.action[4..8];
            let entity = |entity: &Value| {
                field(entity, "Arn")
                    + &tag("Path", "/")
                    + &tag("AssumeRolePolicyDocument", "%7B%7D")
            };
            Ok(members(
                &format!("{kind}s"),
                items(&script.account.0[format!("{kind}DetailList")])
                    .iter()
                    .map(entity),
            ))
        }
        "AssumeRole" => super::members::assume_role(script, call),
        "SimulatePrincipalPolicy" => simulator::answer(script, call),
        "GetPolicy" => managed().map(|_| tag("Policy", tag("DefaultVersionId", "v1"))),
        "GetPolicyVersion" if call.params["VersionId"] == "v1" => {
            Ok(tag("PolicyVersion", tag("Document", encoded(managed()?))))
        }
        _ => about_entity(script, call),
    }
}

fn about_entity(script: &Script, call: &Call) -> Result<String, Fault> {
    let named = |kind: &'static str| Some((kind, call.params.get(&format!("{kind}Name"))?));
    let (kind, name) = ["Role", "User", "Group"]
        .into_iter()
        .find_map(named)
        .unwrap_or_else(|| panic!("unexpected call {call:?}"));
    let entity = script
        .account
        .entity(kind, name)
        .ok_or_else(no_such_entity)?;
    let inline = items(&entity[format!("{kind}PolicyList")]);
    let listing = |name, list: &[Value], member: &dyn Fn(&Value) -> String| {
        page(script, call, name, list.iter().map(member).collect())
    };
    Ok(match call.action.replace(kind, "X").as_str() {
        "GetX" => {
            let boundary = entity.get("PermissionsBoundary").map(|boundary| {
                tag(
                    "PermissionsBoundary",
                    field(boundary, "PermissionsBoundaryArn"),
                )
            });
            let tags = members(
                "Tags",
                items(&entity["Tags"])
                    .iter()
                    .map(|pair| field(pair, "Key") + &field(pair, "Value")),
            );
            let trust = entity
                .get("AssumeRolePolicyDocument")
                .map(|trust| tag("AssumeRolePolicyDocument", encoded(trust)));
            tag(
                kind,
                [
                    field(entity, "Arn"),
                    field(entity, "UserId"),
                    boundary.unwrap_or_default(),
                    tags,
                    trust.unwrap_or_default(),
                ]
                .concat(),
            )
        }
        "ListInstanceProfilesForX" => listing(
            "InstanceProfiles",
            items(&entity["InstanceProfileList"]),
            &|profile| field(profile, "Arn"),
        ),
        "ListGroupsForX" => listing("Groups", items(&entity["GroupList"]), &|group| {
            tag("GroupName", group.as_str().unwrap())
        }),
        "ListXPolicies" => listing("PolicyNames", inline, &|policy| {
            escape(policy["PolicyName"].as_str().unwrap())
        }),
        "ListAttachedXPolicies" => listing(
            "AttachedPolicies",
            items(&entity["AttachedManagedPolicies"]),
            &|policy| field(policy, "PolicyArn"),
        ),
        "GetXPolicy" => {
            let policy = inline
                .iter()
                .find(|policy| policy["PolicyName"] == call.params["PolicyName"])
                .ok_or_else(no_such_entity)?;
            tag("PolicyDocument", encoded(&policy["PolicyDocument"]))
        }
        _ => panic!("unexpected call {call:?}"),
    })
}
