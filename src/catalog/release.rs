//! Which listed version stands for a release that a workload does not list.

/// `None` unless `asked` is a whole release number that is not listed. Of two that are as near, the newer.
pub fn nearest<'a>(asked: &str, listed: &'a [String]) -> Option<&'a str> {
    let asked = rank(asked)?;
    let ranked: Vec<(u64, &String)> = listed
        .iter()
        .filter_map(|name| Some((rank(name)?, name)))
        .collect();
    // The last may have a name such as `latest`.
    if ranked.iter().all(|(own, _)| *own < asked) && !ranked.is_empty() {
        return listed.last().map(String::as_str);
    }
    let (own, name) = ranked
        .into_iter()
        .rev()
        .min_by_key(|(own, _)| own.abs_diff(asked))?;
    (own != asked).then_some(name)
}

/// `[v]MAJOR.MINOR.PATCH` as one number, in which a major step outweighs any minor ones.
fn rank(version: &str) -> Option<u64> {
    let parts = version
        .trim_start_matches('v')
        .split('.')
        .map(|part| part.parse::<u16>().ok());
    let [major, minor, patch] = <[u16; 3]>::try_from(parts.collect::<Option<Vec<_>>>()?).ok()?;
    Some((u64::from(major) << 40) + (u64::from(minor) << 20) + u64::from(patch))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_gets_the_nearest_that_is_listed() {
        let listed = ["v0.6.6", "v1.2.0", "v2.0.2", "v2.10.2", "latest"].map(String::from);
        for (asked, expected) in [
            ("v2.1.2", Some("v2.0.2")),
            ("2.9.0", Some("v2.10.2")),
            ("v2.5.2", Some("v2.10.2")),
            ("v1.9.0", Some("v1.2.0")),
            ("v0.1.0", Some("v0.6.6")),
            ("v2.11.0", Some("latest")),
            ("2.0.2", None),
            ("v2", None),
            ("main", None),
        ] {
            assert_eq!(nearest(asked, &listed), expected, "{asked}");
        }
        assert_eq!(nearest("v1.0.0", &[]), None);
    }
}
