//! The types of condition keys.

use super::actions::service;

/// The type of a condition key's value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KeyType {
    Text,
    List,
    Bool,
    Number,
    Date,
    Ip,
}

pub fn key_type(key: &str) -> KeyType {
    let key = key.to_ascii_lowercase();
    match key.split_once(':') {
        Some(("aws", name)) => global_key_type(name),
        Some((prefix, _)) => {
            let listed = service(prefix)
                .and_then(|service| service.keys.iter().find(|(listed, _)| listed.is(&key)));
            match listed.map(|(_, kind)| kind.as_str()) {
                Some(kind) if kind.starts_with("ArrayOf") => KeyType::List,
                Some("Bool") => KeyType::Bool,
                Some("Numeric") => KeyType::Number,
                Some("Date") => KeyType::Date,
                Some("IPAddress") => KeyType::Ip,
                _ => KeyType::Text,
            }
        }
        None => KeyType::Text,
    }
}

/// The table lists keys by service, so it lacks most global ones.
fn global_key_type(name: &str) -> KeyType {
    match name {
        "tagkeys"
        | "calledvia"
        | "principalorgpaths"
        | "resourceorgpaths"
        | "sourceorgpaths"
        | "vpceorgpaths"
        | "principalservicenameslist" => KeyType::List,
        "securetransport"
        | "multifactorauthpresent"
        | "viaawsservice"
        | "principalisawsservice"
        | "assumedroot" => KeyType::Bool,
        "multifactorauthage" | "epochtime" => KeyType::Number,
        "currenttime" | "tokenissuetime" => KeyType::Date,
        "sourceip" | "vpcsourceip" | "ec2instancesourceprivateipv4" => KeyType::Ip,
        _ => KeyType::Text,
    }
}

/// Whether a key is known to have one value in a request.
pub fn is_single_valued(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    let is_listed = |prefix| {
        service(prefix)
            .is_some_and(|service| service.keys.iter().any(|(listed, _)| listed.is(&key)))
    };
    key_type(&key) != KeyType::List
        && key
            .split_once(':')
            .is_some_and(|(prefix, _)| prefix == "aws" || is_listed(prefix))
}
