//! The types that every other module shares. Nothing here does I/O or knows how a cloud decides.

mod advice;
mod audit;
mod cause;
mod deployment;
mod error;
mod escalation;
mod fact;
mod finding;
mod glob;
mod glob_set;
mod input;
mod names;
mod need;
mod origin;
mod ownership;
pub mod reason;
mod remarks;
mod report;
mod request;
mod shortlist;
pub mod text;
mod truth;

pub use advice::{
    Advice, Assignable, CredentialFix, PolicyFit, ProposedPolicy, Rerun, Step, TerraformScope,
};
pub use audit::{
    Audit, AuditedPrincipal, Excess, Level, LooseGrant, NotAudited, Surplus, WiderGrant,
};
pub use cause::Cause;
pub use deployment::{CloudClue, ConfigAssumption, ConfigUnseen, DeploymentId};
pub use error::{Error, Result};
pub use escalation::{Escalation, EscalationKind};
pub use fact::{Fact, Unread};
pub use finding::{Decider, Excuse, Finding, Judgement, Topic, Verdict};
pub use glob::{Glob, GlobBuilder};
pub use glob_set::GlobSet;
pub use input::{Bystander, InputRecord, InputState, StateName};
pub use names::{
    DeploymentName, IdentityName, PrincipalArg, SubjectId, SubjectName, split_identity,
};
pub use need::{Actor, Bite, Certainty, Cloud, Need, Pattern, Phase, Phases};
pub use origin::{Origin, is_same_file, without_dots};
pub use ownership::{OwnedTypes, Ownership};
pub use reason::Reason;
pub use remarks::{Assumption, IdleFlag, Unseen, Warning};
pub use report::{
    CheckedIdentity, Evaluator, Narrowing, Readiness, Report, Standing, Summary, Survey,
};
pub use request::{ContextValue, MissingContext, NeedContext, Request};
pub use shortlist::Shortlist;
pub use truth::Truth;
