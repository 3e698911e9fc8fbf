//! KMS, S3, ECR, Secrets Manager and SQS, as far as they tell a resource's policy.

use serde_json::{Value, json};

use super::{Call, Fault, Script};

pub const ACTIONS: [&str; 8] = [
    "DescribeKey",
    "GetBucketPolicy",
    "GetKeyPolicy",
    "GetQueueAttributes",
    "GetQueueUrl",
    "GetRepositoryPolicy",
    "GetResourcePolicy",
    "ListGrants",
];

/// A resource that the script does not hold may not be read. A key whose name ends in `of-aws` is AWS's, and in `off` disabled.
pub fn answer(script: &Script, call: &Call) -> Result<String, Fault> {
    let keys = [
        "KeyId",
        "Bucket",
        "QueueName",
        "QueueUrl",
        "repositoryName",
        "SecretId",
    ];
    let name = keys.iter().find_map(|key| call.params.get(*key)).unwrap();
    let held = script
        .resources
        .get(name.as_str())
        .ok_or_else(Fault::access_denied)?;
    let text = (!held.is_null()).then(|| held.to_string());
    let none = |code| Fault(404, code, "There is no policy".to_owned());
    let body: Value = match call.action.as_str() {
        "DescribeKey" => {
            let manager = if name.ends_with("of-aws") {
                "AWS"
            } else {
                "CUSTOMER"
            };
            let state = if name.ends_with("off") {
                "Disabled"
            } else {
                "Enabled"
            };
            json!({ "KeyMetadata": { "KeyId": "1", "Arn": held.as_str().unwrap_or(name), "KeyManager": manager, "KeyState": state } })
        }
        "GetKeyPolicy" => json!({ "Policy": text }),
        "ListGrants" => json!({ "Grants": script.grants, "Truncated": false }),
        "GetBucketPolicy" => return text.ok_or_else(|| none("NoSuchBucketPolicy")),
        "GetQueueUrl" => json!({ "QueueUrl": name }),
        "GetQueueAttributes" => text.map_or(
            json!({}),
            |text| json!({ "Attributes": { "Policy": text } }),
        ),
        "GetRepositoryPolicy" => {
            json!({ "policyText": text.ok_or_else(|| none("RepositoryPolicyNotFoundException"))? })
        }
        _ => json!({ "ResourcePolicy": text }),
    };
    Ok(body.to_string())
}
