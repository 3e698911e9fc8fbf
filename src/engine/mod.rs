//! Deployments → subjects → decisions → a report or a grant, written once over [`provider::Provider`].
//!
//! A [`Roster`] turns each [`Target`] and the user's [`Choices`] into subjects. `judge` and `remedy` have a provider
//! read, bind and judge them. `aws` and `azure` are the two providers, and [`Clouds`] holds both.

mod audit;
mod aws;
mod azure;
mod choices;
mod clouds;
mod cluster_access;
mod deployments;
mod evidence;
mod focus;
mod grant;
mod judge;
mod provider;
mod question;
mod remedy;
mod roster;
mod runtime;
mod subject;
mod target;
#[cfg(test)]
mod tests;

pub use aws::{Aws, AwsLogin};
pub use azure::{Azure, AzureLogin, AzureSpec};
pub use choices::{Choices, ContextFlag, PrincipalFlag, ProjectChoices};
pub use clouds::{Clouds, Ledgers};
pub use cluster_access::ClusterAccess;
pub use deployments::{chosen, named};
pub use evidence::Evidence;
pub use focus::Focus;
pub use grant::{Extent, Grant, GrantFormat, GrantNote, Remedy};
pub use judge::nothing_to_check;
pub use provider::{AccessSource, Limits};
pub use question::CanQuestion;
pub use roster::Roster;
pub use runtime::{catch_interrupts, interruption, is_interrupted, pause};
pub use target::Target;
