//! The action that a message does not name, from the call or the words that it gives.

mod operations;
mod words;

use std::collections::BTreeSet;

pub use self::operations::Operations;
use super::setting::{Attempt, Setting, words_of};
use super::{ApiCall, Denial, RequestKind, location};
use crate::aws::table::{self, Action};
use crate::catalog::{Guard, Rule};
use crate::model::{Certainty, Cloud, Phase};

/// The actions that the refused one is likely among.
pub struct Suspects<'a> {
    /// What the resource's type, or the object's kind, needs.
    pub of_resource: Vec<&'a Rule>,
    /// Those of the identities that the log points to, or of all when it points to none.
    pub of_workloads: Vec<&'a str>,
}

/// Fills in the action, if exactly one fits.
pub fn infer_action(
    denial: &mut Denial,
    setting: &Setting,
    suspects: &Suspects<'_>,
    operations: &Operations,
) {
    let inference = Inference {
        setting,
        suspects,
        operations,
    };
    let action = match &denial.operation {
        Some(call) if denial.request == RequestKind::Tagging => inference.of_call(&ApiCall {
            service: call.service.clone(),
            name: "TagResource".to_owned(),
        }),
        Some(call) => inference.of_call(call),
        None => inference.of_words(),
    };
    denial.action = action.map(|action| action.name.clone());
    denial.inferred = action.is_some();
}

/// Notes the write that follows, where a read was refused that only looked for what is about to be created.
pub fn infer_write(denial: &mut Denial, setting: &Setting, operations: &Operations) {
    if denial.cloud == Cloud::Azure && setting.is_presence_check && location::is_on_own_type(denial)
    {
        let read = denial.action.as_deref().unwrap_or_default();
        denial.leads_to = operations.write_after(read);
    }
}

struct Inference<'a> {
    setting: &'a Setting,
    suspects: &'a Suspects<'a>,
    operations: &'a Operations,
}

impl Inference<'_> {
    /// The likeliest first. A service that is known narrows each, and is itself the last.
    fn circles(&self, service: Option<&str>) -> Vec<BTreeSet<&str>> {
        let rules = self.suspects.of_resource.iter();
        let of_resource = rules.flat_map(|rule| &rule.actions).map(String::as_str);
        let of_workloads = self.suspects.of_workloads.iter().copied();
        let mut circles: Vec<BTreeSet<&str>> = vec![of_resource.collect(), of_workloads.collect()];
        if let Some(service) = service {
            for circle in &mut circles {
                circle.retain(|action| action.split(':').next() == Some(service));
            }
            let all = table::actions_matching(service).into_iter();
            circles.push(all.map(|action| action.name.as_str()).collect());
        }
        circles
    }

    fn of_call(&self, call: &ApiCall) -> Option<&'static Action> {
        if let Some(service) = call.service.as_ref().or(self.setting.service.as_ref()) {
            return self.operations.action(service, &call.name);
        }
        if let Some(action) = self.operations.exception(&call.name) {
            return Some(action);
        }
        for circle in self.circles(None) {
            let is_called = |action: &&str| action.split(':').nth(1) == Some(call.name.as_str());
            match Vec::from_iter(circle.into_iter().filter(is_called))[..] {
                [] => {}
                [only] => return table::action(only),
                _ => return None,
            }
        }
        match table::actions_matching(&format!("*:{}", call.name))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    fn of_words(&self) -> Option<&'static Action> {
        let deployer = self.setting.deployer.as_ref();
        let of_state = deployer
            .and_then(|error| error.phase)
            .map(Attempt::of_phase);
        let attempt = of_state.as_ref().or(self.setting.attempt.as_ref())?;
        let kind = deployer.and_then(|error| error.kind.as_ref());
        let of_kind = kind
            .or(self.setting.kind.as_ref())
            .map(|kind| words_of(kind));
        // `putting S3 ACL` leaves out the bucket, which the type supplies.
        let completed = || {
            let mut nouns = of_kind?;
            let own = attempt.nouns.iter().filter(|noun| !nouns.contains(noun));
            let own = Vec::from_iter(own.cloned());
            nouns.extend(own);
            self.named(attempt.verbs, &nouns)
        };
        self.named(attempt.verbs, &attempt.nouns)
            .or_else(completed)
            .or_else(|| self.only_call(attempt.phase()?))
    }

    fn named(&self, verbs: &[&str], nouns: &[String]) -> Option<&'static Action> {
        // `creating EKS Node Group`.
        let (named, nouns) = match nouns {
            [] => return None,
            [first, rest @ ..] if !rest.is_empty() && self.operations.prefix(first).is_some() => {
                (Some(first), rest)
            }
            all => (None, all),
        };
        let service = self.setting.service.as_ref().or(named);
        let service = service.and_then(|name| self.operations.prefix(name));
        self.circles(service.as_deref())
            .iter()
            .find_map(|circle| words::named(verbs, nouns, circle, self.operations))
    }

    /// The one call that this step always makes for the resource.
    fn only_call(&self, phase: Phase) -> Option<&'static Action> {
        let is_always = |rule: &&&Rule| {
            rule.phases.contains(&phase)
                && rule.guard == Guard::default()
                && rule.certainty == Certainty::Certain
                && rule.by.is_none()
        };
        let rules = self.suspects.of_resource.iter().filter(is_always);
        let of_step = |action: &&String| words::is_read(action) == (phase == Phase::Run);
        let actions = BTreeSet::from_iter(rules.flat_map(|rule| &rule.actions).filter(of_step));
        match Vec::from_iter(actions)[..] {
            [only] => table::action(only),
            _ => None,
        }
    }
}
