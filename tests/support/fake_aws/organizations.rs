//! Organizations, for a member account directly under the root.

use serde_json::json;

use super::{Call, Fault, Script};

pub fn answer(script: &Script, call: &Call) -> Result<String, Fault> {
    let refused = || {
        Fault(
            400,
            "AccessDeniedException",
            "You don't have permissions to access this resource.".to_owned(),
        )
    };
    let scps = || script.readable_scps.as_ref().ok_or_else(refused);
    let body = match call.action.as_str() {
        "DescribeOrganization" => {
            json!({ "Organization": { "Id": "o-example", "MasterAccountId": "999900001111" } })
        }
        "ListParents" => {
            scps().map(|_| json!({ "Parents": [{ "Id": "r-root", "Type": "ROOT" }] }))?
        }
        // One policy a page, so that paging is always exercised.
        "ListPoliciesForTarget" => {
            let level = usize::from(call.params["TargetId"] != "r-root");
            let index: usize = call
                .params
                .get("NextToken")
                .map_or(0, |token| token.parse().unwrap());
            let next = (index + 1 < scps()?[level].len()).then(|| (index + 1).to_string());
            json!({ "Policies": [{ "Id": format!("{level}-{index}"), "Name": format!("scp-{level}-{index}") }], "NextToken": next })
        }
        "DescribePolicy" => {
            let (level, index) = call.params["PolicyId"].split_once('-').unwrap();
            json!({ "Policy": { "Content": scps()?[level.parse::<usize>().unwrap()][index.parse::<usize>().unwrap()].to_string() } })
        }
        _ => panic!("unexpected call {call:?}"),
    };
    Ok(body.to_string())
}
