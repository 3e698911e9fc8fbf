//! The flags that spread a check over many accounts or subscriptions.

use std::path::Path;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct EstateSpec {
    /// Live: check these AWS accounts, those in a file, all of the organization, or those below a unit
    #[arg(long, value_name = "ID|@FILE|all|ou-…", value_delimiter = ',')]
    pub accounts: Vec<String>,
    /// The role through which to enter each of --accounts
    #[arg(long, value_name = "NAME")]
    pub assume_role: Option<String>,
    /// The external id that this role asks for
    #[arg(long, value_name = "TEXT")]
    pub external_id: Option<String>,
    /// Live: check these Azure subscriptions, those in a file, or all that you can see
    #[arg(
        long,
        value_name = "ID|@FILE|all",
        value_delimiter = ',',
        conflicts_with = "subscription"
    )]
    pub subscriptions: Vec<String>,
}

impl EstateSpec {
    pub fn is_given(&self) -> bool {
        !self.accounts.is_empty() || !self.subscriptions.is_empty()
    }

    /// Each flag with its values, for a command that repeats this run.
    pub fn flags(&self) -> [(&'static str, Vec<String>); 4] {
        let joined = |list: &[String]| Vec::from_iter((!list.is_empty()).then(|| list.join(",")));
        [
            ("--accounts", joined(&self.accounts)),
            ("--assume-role", Vec::from_iter(self.assume_role.clone())),
            ("--external-id", Vec::from_iter(self.external_id.clone())),
            ("--subscriptions", joined(&self.subscriptions)),
        ]
    }

    /// What `self` leaves unsaid is taken from `other`.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        let or = |own: Vec<String>, other| if own.is_empty() { other } else { own };
        Self {
            accounts: or(self.accounts, other.accounts),
            assume_role: self.assume_role.or(other.assume_role),
            external_id: self.external_id.or(other.external_id),
            subscriptions: or(self.subscriptions, other.subscriptions),
        }
    }

    /// With each `@FILE` taken from that folder.
    #[must_use]
    pub fn relative_to(mut self, folder: &Path) -> Self {
        for item in self.accounts.iter_mut().chain(&mut self.subscriptions) {
            if let Some(path) = item.strip_prefix('@') {
                *item = format!("@{}", folder.join(path).display());
            }
        }
        self
    }
}
