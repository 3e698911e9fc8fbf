//! An organization seen from its management account: the root, `ou-prod` under it, and `ou-team` under that.

use serde_json::{Value, json};

use super::iam::tag;
use super::{Call, Fault, Script};
use crate::support::account::{ACCOUNT, Account, admin};

pub const EXTERNAL_ID: &str = "otter";
const UNITS: [(&str, &str); 2] = [("ou-prod", "r-root"), ("ou-team", "ou-prod")];

pub struct Member {
    pub script: Script,
    pub parent: &'static str,
    pub state: &'static str,
    pub has_role: bool,
}

impl Member {
    pub fn new(id: &str, account: &Account) -> Self {
        Self {
            script: Script::new(account.numbered(id)),
            parent: "r-root",
            state: "ACTIVE",
            has_role: true,
        }
    }
}

pub fn assume_role(script: &Script, call: &Call) -> Result<String, Fault> {
    let id = call.params["RoleArn"]
        .strip_prefix("arn:aws:iam::")
        .and_then(|rest| rest.strip_suffix(":role/audit"));
    let knows_the_word = call
        .params
        .get("ExternalId")
        .is_none_or(|given| given == EXTERNAL_ID);
    let id = id.filter(|id| {
        knows_the_word
            && script
                .members
                .get(*id)
                .is_some_and(|member| member.has_role)
    });
    let id = id.ok_or_else(Fault::access_denied)?;
    let keys = [
        tag("AccessKeyId", format!("ASIAIN{id}")),
        tag("SecretAccessKey", "dummy"),
        tag("SessionToken", "dummy"),
        tag("Expiration", "2099-01-01T00:00:00Z"),
    ];
    let user = tag(
        "Arn",
        format!("arn:aws:sts::{id}:assumed-role/audit/iamready"),
    ) + &tag("AssumedRoleId", "AROA:iamready");
    Ok(tag("Credentials", keys.concat()) + &tag("AssumedRoleUser", user))
}

pub fn organization(script: &Script, call: &Call) -> Result<String, Fault> {
    let members = script
        .members
        .iter()
        .map(|(id, member)| (id.as_str(), member.parent, member.state));
    let accounts = || members.clone().chain([(ACCOUNT, "r-root", "ACTIVE")]);
    let body = match call.action.as_str() {
        "DescribeOrganization" => {
            json!({ "Organization": { "Id": "o-example", "MasterAccountId": ACCOUNT } })
        }
        "ListAccounts" | "ListAccountsForParent" => {
            let own = accounts().filter(|(_, parent, _)| {
                call.params
                    .get("ParentId")
                    .is_none_or(|asked| asked == parent)
            });
            let all: Vec<Value> = own
                .map(|(id, _, state)| json!({ "Id": id, "State": state }))
                .collect();
            // Organizations gives twenty to a page.
            let start = call
                .params
                .get("NextToken")
                .map_or(0, |token| token.parse().unwrap());
            let end = all.len().min(start + 20);
            json!({ "Accounts": all[start..end], "NextToken": (end < all.len()).then(|| end.to_string()) })
        }
        "ListOrganizationalUnitsForParent" => {
            let units = UNITS
                .iter()
                .filter(|(_, parent)| *parent == call.params["ParentId"]);
            json!({ "OrganizationalUnits": units.map(|(id, _)| json!({ "Id": id })).collect::<Vec<_>>() })
        }
        "ListParents" => {
            let mut children = accounts().map(|(id, parent, _)| (id, parent)).chain(UNITS);
            let (_, parent) = children
                .find(|(id, _)| *id == call.params["ChildId"])
                .unwrap();
            json!({ "Parents": [{ "Id": parent, "Type": if parent == "r-root" { "ROOT" } else { "ORGANIZATIONAL_UNIT" } }] })
        }
        "ListPoliciesForTarget" => {
            let own = (0..script.unit_scps.len()).filter(|_| call.params["TargetId"] == "ou-prod");
            let own = own.map(
                |index| json!({ "Id": index.to_string(), "Name": format!("guardrail-{index}") }),
            );
            json!({ "Policies": own.chain([json!({ "Id": "full", "Name": "FullAWSAccess" })]).collect::<Vec<_>>() })
        }
        "DescribePolicy" => {
            let document = call.params["PolicyId"]
                .parse()
                .map_or_else(|_| admin(), |index: usize| script.unit_scps[index].clone());
            json!({ "Policy": { "Content": document.to_string() } })
        }
        _ => panic!("unexpected call {call:?}"),
    };
    Ok(body.to_string())
}
