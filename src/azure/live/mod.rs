//! Resource Manager → answers. Every request is a GET.
//!
//! Calls give a `Result<Fact<T>>`: an error ends the run (no sign-in, no such subscription), an absent fact is a 404,
//! and all else that goes wrong is an unread fact.

mod arm;
mod endpoints;
mod log;
mod read;
mod sign_in;
mod transport;

use std::time::Duration;

pub use endpoints::AzureCloud;
pub use read::{Live, Wanted};
pub use sign_in::{AzureAuth, ClientSecret, SignedIn};

use super::Id;

#[derive(Clone)]
pub struct Options {
    pub cloud: Option<AzureCloud>,
    pub endpoint: Option<String>,
    pub auth: Option<AzureAuth>,
    /// From an installer's config file; it comes before the environment's.
    pub client_secret: Option<ClientSecret>,
    /// Tells `az` which tenant's token to give.
    pub subscription: Option<Id>,
    /// For the whole run.
    pub timeout: Duration,
    pub concurrency: usize,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}
