//! Only names are ever taken from a log, never its lines. This masks a credential that stands where a name should.

use std::ops::Range;

/// What stands in place of a secret.
pub const MASK: &str = "REDACTED";

/// An AWS secret access key.
const KEY_LENGTH: usize = 40;

/// A session token, or a key of Azure Storage, is at least this long, and no part of a name is.
const TOKEN_LENGTH: usize = 80;

pub fn mask(name: &mut String) {
    // A URL carries its signature in the query.
    name.truncate(name.find('?').unwrap_or(name.len()));
    while let Some(secret) = first_secret(name) {
        name.replace_range(secret, MASK);
    }
}

/// Base64 holds slashes, as names do, so every run of whole words is tried.
fn first_secret(name: &str) -> Option<Range<usize>> {
    let is_edge = |at: usize| {
        !name
            .as_bytes()
            .get(at)
            .is_some_and(u8::is_ascii_alphanumeric)
    };
    (0..name.len())
        .filter(|start| *start == 0 || is_edge(start - 1))
        .find_map(|start| {
            let rest = name.get(start..)?;
            let run = |more: &str| {
                rest.find(|c: char| !c.is_ascii_alphanumeric() && !more.contains(c))
                    .unwrap_or(rest.len())
            };
            let lengths = [run(""), KEY_LENGTH, run("+/"), run("-_.~")];
            let length = lengths.into_iter().rev().find(|length| {
                is_edge(start + length) && rest.get(..*length).is_some_and(is_secret)
            })?;
            Some(start..start + length)
        })
}

/// Whether the word has the shape of a key or a token.
pub fn is_secret(word: &str) -> bool {
    let is_key_id = word.len() == 20
        && (word.starts_with("AKIA") || word.starts_with("ASIA"))
        && word
            .bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let is_jwt = word.starts_with("eyJ") && word.len() > 16;
    let is_client_secret = word.len() >= 34 && matches!(word.get(4..6), Some("Q~"));
    let has_key_length = word.len() == KEY_LENGTH || word.len() >= TOKEN_LENGTH;
    is_key_id || is_jwt || is_client_secret || has_key_length && is_random_base64(word.as_bytes())
}

/// Names in CamelCase have fewer capitals than random text, and names in capitals fewer changes of case.
fn is_random_base64(word: &[u8]) -> bool {
    let class = |byte: u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let changes = word
        .windows(2)
        .filter(|pair| class(pair[0]) != class(pair[1]))
        .count();
    word.iter()
        .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
        && word.iter().filter(|byte| byte.is_ascii_uppercase()).count() * 4 >= word.len()
        && word.iter().filter(|byte| byte.is_ascii_lowercase()).count() * 5 >= word.len()
        && changes * 5 >= word.len() * 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(name: &str) -> String {
        let mut name = name.to_owned();
        mask(&mut name);
        name
    }

    #[test]
    fn masks_credentials_within_names() {
        assert_eq!(
            masked("assumed-role/r/ci-AKIAIOSFODNN7EXAMPLE"),
            "assumed-role/r/ci-REDACTED"
        );
        assert_eq!(
            masked("secret:wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"),
            "secret:REDACTED"
        );
        assert_eq!(masked("x/eyJhbGciOiJub25lIn0.e30.c2ln-x_y"), "x/REDACTED");
        assert_eq!(masked("https://a/b?sig=c"), "https://a/b");
    }

    #[test]
    fn leaves_long_names_alone() {
        for name in [
            "role/AWSServiceRoleForAmazonEKSNodegroup",
            "/resourceGroups/RGPRODEUWESTAKS/providers/x",
            "role/AWSReservedSSO_AWSAdministratorAccess_0a1b2c3d4e5f6071",
        ] {
            assert_eq!(masked(name), name);
        }
    }
}
