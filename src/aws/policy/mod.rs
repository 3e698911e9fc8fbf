//! IAM's policy language and its evaluation. Pure: no I/O, clock or SDK type.

mod condition;
mod context;
mod decide;
mod draft;
mod operator;
mod parse;
mod principals;
mod requester;
mod reserved;
mod statement;
mod text;

pub use condition::Condition;
pub use context::{KeyState, Keys};
pub use decide::{Block, Cited, Evaluation, Layer, Layers, Obstacle, Parties, Rules};
pub use draft::Draft;
pub use operator::{Comparison, Quantifier};
pub use parse::Dialect;
pub use principals::{OPEN_SUBJECT, SERVICE_ACCOUNT};
pub use requester::{IamRequester, Named, Principals, Requester, session_in};
pub use statement::{Effect, Policy, Statement};
pub use text::PolicyText;
