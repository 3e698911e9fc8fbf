//! AWS itself, through its SDK. Every call here only reads.

mod cluster;
mod ec2;
mod failure;
mod hub;
mod limiter;
mod log;
mod memo;
mod organization;
mod pack;
mod principal;
mod resources;
mod session;
mod sign_in;
mod simulate;
mod tls;
mod whole;

pub use cluster::Wanted;
pub use hub::{Choice, EntryRole, Hub};
pub use pack::Packing;
pub use principal::Profile;
pub use session::Session;
pub use sign_in::{Settings, SignIn};
