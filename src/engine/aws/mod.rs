//! AWS as a provider: `live` or `offline` fills in an account, `bind` says who each subject is, `assess` and `trust`
//! decide, and `judge` and `grant` say what came out.

mod access;
mod assess;
mod associations;
mod audit;
mod bind;
mod cluster_access;
mod confinement;
mod findings;
mod future;
mod grant;
mod inquiry;
mod judge;
mod live;
mod login;
mod offline;
mod overlay;
mod place;
mod proposal;
mod provider;
mod resources;
mod trust;
mod volume_key;

pub use audit::AwsHolding;
pub use login::AwsLogin;
pub use provider::Aws;
