//! EC2, as far as it tells the account's defaults for EBS.

use super::{Call, Script};

pub fn is_its(call: &Call) -> bool {
    call.action.starts_with("GetEbs")
}

pub fn answer(script: &Script, call: &Call) -> String {
    assert_eq!(call.params["Version"], "2016-11-15");
    let (key, is_on) = script.default_volume_key;
    let field = match call.action.as_str() {
        "GetEbsDefaultKmsKeyId" => format!("<kmsKeyId>{key}</kmsKeyId>"),
        _ => format!("<ebsEncryptionByDefault>{is_on}</ebsEncryptionByDefault>"),
    };
    format!(
        "<{0}Response xmlns=\"http://ec2.amazonaws.com/doc/2016-11-15/\">\n<requestId>1</requestId>\n{field}\n</{0}Response>",
        call.action
    )
}

/// It has an envelope and a code of its own for a refusal.
pub fn error(code: &str, id: &str) -> String {
    let code = code.replace("AccessDenied", "UnauthorizedOperation");
    format!(
        "<Response><Errors><Error><Code>{code}</Code></Error></Errors><RequestID>{id}</RequestID></Response>"
    )
}
