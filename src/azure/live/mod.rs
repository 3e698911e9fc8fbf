//! Resource Manager → answers. Every request is a GET.
//!
//! Calls give a `Result<Fact<T>>`: an error ends the run (no sign-in, no such subscription), an absent fact is a 404,
//! and all else that goes wrong is an unread fact.

mod arm;
mod endpoints;
mod log;
mod options;
mod policies;
mod read;
mod sign_in;
mod transport;

pub use options::{AzureAuth, AzureCloud, ClientSecret, Options};
pub use read::{Live, Wanted};
pub use sign_in::SignedIn;
