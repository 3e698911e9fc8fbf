//! Where a role is assigned or an operation is done.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Id;
use crate::model::{Error, Result};

const MANAGEMENT_GROUPS: &str = "/providers/microsoft.management/managementgroups/";
/// Privileged Identity Management puts this before a subscription.
const SUBSCRIPTION_PROVIDER: &str = "/providers/microsoft.subscription";

/// A path that compares without case and by whole segments. A segment may be any text, so a resource that has no id
/// yet can stand as a placeholder below its parent.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Scope {
    /// Empty for the root; otherwise each segment follows one slash.
    text: String,
    lower: String,
}

impl Scope {
    /// A scope as Azure stored it. It takes any path, since Azure has more kinds of scope than a need can name.
    pub fn new(path: &str) -> Self {
        let mut text: String = path
            .trim()
            .split('/')
            .filter(|part| !part.is_empty())
            .flat_map(|part| ["/", part])
            .collect();
        if text
            .to_ascii_lowercase()
            .starts_with(&format!("{SUBSCRIPTION_PROVIDER}/subscriptions/"))
        {
            text.drain(..SUBSCRIPTION_PROVIDER.len());
        }
        Self {
            lower: text.to_lowercase(),
            text,
        }
    }

    /// A scope that a user gave. What passes is safe as the path of a URL.
    pub fn parse(path: &str) -> Result<Self> {
        let scope = Self::new(path);
        let parts: Vec<&str> = scope.lower.split('/').skip(1).collect();
        let plain = |part: &&str| {
            !part.chars().all(|c| c == '.')
                && !part.contains(|c: char| c.is_control() || "?#%\\*<>{}\"".contains(c))
        };
        let in_subscription = |rest: &[&str]| match rest {
            [] => true,
            ["providers", _, pairs @ ..] => !pairs.is_empty() && pairs.len() % 2 == 0,
            _ => false,
        };
        let well_formed = match parts.as_slice() {
            ["providers", "microsoft.management", "managementgroups", _] => true,
            ["subscriptions", id, "resourcegroups", _, rest @ ..]
            | ["subscriptions", id, rest @ ..] => Id::guid(id).is_some() && in_subscription(rest),
            _ => false,
        };
        if well_formed && parts.iter().all(plain) {
            return Ok(scope);
        }
        let mangled =
            path.contains(":/") && path.contains("/subscriptions/") && !path.starts_with("http");
        Err(Error::new(format!("`{path}` is not an Azure scope or resource id")).cure(if mangled {
            "Git Bash has taken it for a file; set MSYS_NO_PATHCONV=1"
        } else {
            "write /subscriptions/GUID[/resourceGroups/NAME[/providers/NAMESPACE/TYPE/NAME…]], as `az … show --query id` prints it"
        }))
    }

    pub fn root() -> Self {
        Self::new("/")
    }

    pub fn of_subscription(id: &Id) -> Self {
        Self::new(&format!("/subscriptions/{id}"))
    }

    /// Whether `other` is this scope or lies below it by its path. A management group is above subscriptions without
    /// being part of their paths, so that must be learned elsewhere.
    pub fn contains(&self, other: &Self) -> bool {
        other
            .lower
            .strip_prefix(&self.lower)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn is_management_group(&self) -> bool {
        self.lower.starts_with(MANAGEMENT_GROUPS)
    }

    pub fn subscription(&self) -> Option<Id> {
        self.lower
            .strip_prefix("/subscriptions/")?
            .split('/')
            .next()
            .map(Id::new)
    }

    pub fn is_below_subscription(&self) -> bool {
        self.subscription().is_some() && self.depth() > 2
    }

    /// The resource group that it is, or is in.
    pub fn resource_group(&self) -> Option<Self> {
        (self.lower.split('/').nth(3) == Some("resourcegroups") && self.depth() >= 4)
            .then(|| self.first(4))
    }

    /// The next scope up, as far as the subscription.
    pub fn parent(&self) -> Option<Self> {
        let under_provider = self.lower.rsplit('/').nth(3) == Some("providers");
        self.is_below_subscription().then(|| {
            self.first(
                self.depth()
                    .saturating_sub(if under_provider { 4 } else { 2 }),
            )
        })
    }

    /// The part before `/providers/Microsoft.Authorization/…` in the id of a lock or an assignment.
    pub fn owning(id: &str) -> Option<Self> {
        id.get(
            ..id.to_ascii_lowercase()
                .rfind("/providers/microsoft.authorization/")?,
        )
        .map(Self::new)
    }

    #[must_use]
    pub fn join(&self, path: &str) -> Self {
        Self::new(&format!("{}/{path}", self.text))
    }

    /// Whether its last segment names a resource of this type, such as `subnets`.
    pub fn is_a(&self, kind: &str) -> bool {
        self.lower
            .rsplit('/')
            .nth(1)
            .is_some_and(|own| own.eq_ignore_ascii_case(kind))
    }

    /// Its last segment.
    pub fn name(&self) -> &str {
        self.text.rsplit('/').next().unwrap_or_default()
    }

    /// How many segments it has; none for the root.
    pub fn depth(&self) -> usize {
        self.text.matches('/').count()
    }

    /// Empty for the root, so that a path can follow.
    pub fn path(&self) -> &str {
        &self.text
    }

    fn first(&self, segments: usize) -> Self {
        Self::new(
            &self
                .text
                .split('/')
                .take(segments + 1)
                .collect::<Vec<_>>()
                .join("/"),
        )
    }
}

impl PartialEq for Scope {
    fn eq(&self, other: &Self) -> bool {
        self.lower == other.lower
    }
}

impl Eq for Scope {}

impl PartialOrd for Scope {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A scope sorts before those below it.
impl Ord for Scope {
    fn cmp(&self, other: &Self) -> Ordering {
        self.lower.cmp(&other.lower)
    }
}

impl From<String> for Scope {
    fn from(path: String) -> Self {
        Self::new(&path)
    }
}

impl From<Scope> for String {
    fn from(scope: Scope) -> Self {
        scope.to_string()
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.text.is_empty() {
            "/"
        } else {
            &self.text
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUBSCRIPTION: &str = "/subscriptions/11111111-1111-1111-1111-111111111111";

    #[test]
    fn contains_by_whole_segments_without_case() {
        let group = Scope::new("/subscriptions/s/resourceGroups/RG/");
        assert!(group.contains(&Scope::new(
            "/subscriptions/S/resourcegroups/rg/providers/a/b/c"
        )));
        assert!(!group.contains(&Scope::new("/subscriptions/s/resourceGroups/RG01")));
        assert!(!group.contains(&Scope::new("/subscriptions/s")));
        assert!(Scope::root().contains(&group));
        assert!(Scope::new("/providers/Microsoft.Subscription/subscriptions/s").contains(&group));
    }

    #[test]
    fn walks_up_to_the_subscription() {
        let subnet = Scope::parse(&format!(
            "{SUBSCRIPTION}/resourceGroups/g/providers/N/networks/v/subnets/s"
        ))
        .unwrap();
        let names: Vec<_> = std::iter::successors(Some(subnet), Scope::parent)
            .map(|s| s.name().to_owned())
            .collect();
        assert_eq!(
            names,
            ["s", "v", "g", "11111111-1111-1111-1111-111111111111"]
        );
    }

    #[test]
    fn refuses_what_is_no_scope_or_would_change_a_url() {
        for rest in [
            "/resourceGroups",
            "/g",
            "/resourceGroups/..",
            "/resourceGroups/a?b",
            "/providers/N/type",
        ] {
            assert!(
                Scope::parse(&format!("{SUBSCRIPTION}{rest}")).is_err(),
                "{rest}"
            );
        }
        for text in ["", "/", "my-subnet", "/subscriptions/prod"] {
            assert!(Scope::parse(text).is_err(), "{text}");
        }
    }
}
