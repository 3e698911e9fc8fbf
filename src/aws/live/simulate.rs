//! Asking `SimulatePrincipalPolicy`, and reading only the pairs that were wanted.

use std::collections::BTreeSet;
use std::net::IpAddr;

use aws_sdk_iam::types::{
    ContextEntry, ContextKeyTypeEnum, EvaluationResult, PermissionsBoundaryDecisionDetail,
    PolicyEvaluationDecisionType, Statement,
};
use futures::future::join_all;

use super::failure::Failure;
use super::limiter::Lane;
use super::pack::{Batch, Packing, pack};
use super::session::{ListingPage, Session};
use crate::aws::arn::PrincipalName;
use crate::aws::simulation::{Answer, Answers, Query, Refusal, Simulated};
use crate::aws::table::{self, KeyType};
use crate::model::{ContextValue, Fact, NeedContext, Unread};

const ACTION: &str = "iam:SimulatePrincipalPolicy";
/// A request that is invalid whatever it holds must not be split down to every single pair.
const MOST_SPLITS: usize = 100;

type Reply = Result<Vec<EvaluationResult>, Failure>;

impl Session {
    /// An answer, or why there is none, for each query. `None` when the principal does not exist.
    pub async fn simulate(
        &self,
        who: &PrincipalName,
        queries: &BTreeSet<Query>,
        packing: Packing,
    ) -> Option<Answers> {
        let mut answers = Answers::new();
        let mut waiting = pack(queries, packing);
        // One call goes first, so that a caller who may not simulate leaves one denial in CloudTrail and not dozens.
        let mut round: Vec<Batch<'_>> = waiting.pop().into_iter().collect();
        let (mut splits, mut is_first) = (0, true);
        while !round.is_empty() {
            let replies = join_all(round.iter().map(|batch| self.send(who, batch))).await;
            for (batch, reply) in round.iter().zip(replies) {
                let failure = match reply {
                    Ok(results) => {
                        let unclear = read(batch, &results, &mut answers);
                        waiting.extend(pack(unclear, Packing::OneResource));
                        continue;
                    }
                    Err(Failure::Missing) => return None,
                    Err(failure) => failure,
                };
                let lost = match &failure {
                    Failure::Invalid(message) if !is_about_principal(message, who) => {
                        if splits < MOST_SPLITS
                            && let Some(halves) = batch.split(message)
                        {
                            splits += 1;
                            waiting.extend(halves);
                            continue;
                        }
                        batch.0.clone()
                    }
                    _ if is_first => std::mem::take(&mut waiting)
                        .into_iter()
                        .flat_map(|batch| batch.0)
                        .chain(batch.0.clone())
                        .collect(),
                    _ => batch.0.clone(),
                };
                answers.extend(
                    lost.into_iter()
                        .map(|query| (query.clone(), Err(failure.unread(ACTION)))),
                );
            }
            (round, is_first) = (std::mem::take(&mut waiting), false);
        }
        Some(answers)
    }

    /// For a principal that may be simulated but not read.
    pub(super) async fn exists(&self, who: &PrincipalName) -> Fact<()> {
        let query = Query {
            context: NeedContext::new().into(),
            resource: "*".to_owned(),
            action: "sts:GetCallerIdentity".to_owned(),
        };
        match self.send(who, &Batch(vec![&query])).await {
            Ok(_) => Fact::Present(()),
            Err(Failure::Missing) => Fact::Absent,
            Err(failure) => {
                Fact::Unread(failure.unread(&format!("iam:GetRole, iam:GetUser and {ACTION}")))
            }
        }
    }

    async fn send(&self, who: &PrincipalName, batch: &Batch<'_>) -> Reply {
        let owned =
            |names: BTreeSet<&str>| names.into_iter().map(str::to_owned).collect::<Vec<_>>();
        let context = batch
            .0
            .first()
            .into_iter()
            .flat_map(|query| &*query.context)
            .map(|(key, value)| entry(key, value));
        let clock = [
            ("aws:CurrentTime", format!("{:.0}", self.now)),
            ("aws:EpochTime", self.now.as_second().to_string()),
        ];
        let is_given = |key: &str| {
            batch.0.first().is_some_and(|query| {
                query
                    .context
                    .keys()
                    .any(|given| given.eq_ignore_ascii_case(key))
            })
        };
        let context = context.chain(
            clock
                .into_iter()
                .filter(|(key, _)| !is_given(key))
                .map(|(key, value)| entry(key, &ContextValue::One(value))),
        );
        let request = self
            .iam
            .simulate_principal_policy()
            .policy_source_arn(who.to_string())
            .set_action_names(Some(owned(batch.actions())))
            .set_resource_arns(
                Some(owned(batch.resources())).filter(|resources| *resources != ["*"]),
            )
            .set_context_entries(Some(context.collect()))
            .max_items(1000);
        let pages = self.pages(Lane::Simulator, async |marker| {
            let answer = request.clone().set_marker(marker).send().await;
            answer.map(|answer| ListingPage {
                items: answer.evaluation_results.unwrap_or_default(),
                more: answer.is_truncated,
                marker: answer.marker,
            })
        });
        pages.await
    }
}

fn is_about_principal(message: &str, who: &PrincipalName) -> bool {
    message.ends_with(&format!("request: {who}"))
        || ["Policy Source Arn", "Entity Arn"]
            .iter()
            .any(|phrase| message.contains(phrase))
}

/// A value that is not of its key's type goes as text, because the simulator would refuse the whole call.
fn entry(key: &str, value: &ContextValue) -> ContextEntry {
    let (kind, values) = match value {
        ContextValue::One(text) => {
            let kind = match table::key_type(key) {
                KeyType::Bool if matches!(text.as_str(), "true" | "false") => {
                    ContextKeyTypeEnum::Boolean
                }
                KeyType::Number if text.parse::<i64>().is_ok() => ContextKeyTypeEnum::Numeric,
                KeyType::Date if text.parse::<jiff::Timestamp>().is_ok() => {
                    ContextKeyTypeEnum::Date
                }
                KeyType::Ip if text.parse::<IpAddr>().is_ok() => ContextKeyTypeEnum::Ip,
                _ => ContextKeyTypeEnum::String,
            };
            (kind, vec![text.clone()])
        }
        ContextValue::Many(texts) => (ContextKeyTypeEnum::StringList, texts.clone()),
        ContextValue::Absent | ContextValue::Unset { .. } => {
            (ContextKeyTypeEnum::String, Vec::new())
        }
    };
    ContextEntry::builder()
        .context_key_name(key)
        .context_key_type(kind)
        .set_context_key_values(Some(values))
        .build()
}

/// Records the answers, and gives back the queries that have to be asked again with their ARN alone.
fn read<'a>(
    batch: &Batch<'a>,
    results: &[EvaluationResult],
    answers: &mut Answers,
) -> Vec<&'a Query> {
    let alone = batch.resources().len() == 1;
    let mut unclear = Vec::new();
    for query in &batch.0 {
        let of_action: Vec<_> = results
            .iter()
            .filter(|result| result.eval_action_name.eq_ignore_ascii_case(&query.action))
            .collect();
        match answer(query, &of_action, alone) {
            Some(answer) => {
                answers.insert((*query).clone(), Ok(answer));
            }
            None if alone => {
                let why = Unread::Failed("the simulator's answer left it out".to_owned());
                answers.insert((*query).clone(), Err(why));
            }
            None => unclear.push(*query),
        }
    }
    unclear
}

/// `EvalResourceName` at the top is never a key: with several ARNs it is a template, or absent.
fn answer(query: &Query, of_action: &[&EvaluationResult], alone: bool) -> Option<Answer> {
    let whole = of_action.first()?;
    let pairs = || {
        of_action
            .iter()
            .flat_map(|result| result.resource_specific_results())
    };
    let refused = of_action
        .iter()
        .filter_map(|result| result.organizations_decision_detail())
        .map(|detail| !detail.allowed_by_organizations)
        .max();
    let organization = match refused {
        None => Refusal::Unsaid,
        Some(false) => Refusal::No,
        Some(true) if alone => Refusal::Yes,
        Some(true) => Refusal::Perhaps,
    };
    let of_whole = || {
        grounds(
            &whole.eval_decision,
            whole.matched_statements(),
            whole.missing_context_values(),
            whole.permissions_boundary_decision_detail(),
        )
    };
    let answer = match pairs().find(|pair| pair.eval_resource_name == query.resource) {
        _ if alone => of_whole()?,
        // The whole is the most restrictive of its pairs, so when none is as strict, the pairs left something out.
        Some(_)
            if refused == Some(true)
                && !pairs().any(|pair| {
                    pair.eval_resource_decision == whole.eval_decision
                        && fits(&query.action, &pair.eval_resource_name)
                }) =>
        {
            return None;
        }
        Some(pair) => {
            let boundary = pair.permissions_boundary_decision_detail();
            let mut answer = grounds(
                &pair.eval_resource_decision,
                pair.matched_statements(),
                pair.missing_context_values(),
                boundary,
            )?;
            answer
                .missing_keys
                .extend(whole.missing_context_values().iter().cloned());
            answer
        }
        None => of_whole()
            .filter(|answer| answer.decision == Simulated::Allowed && refused != Some(true))?,
    };
    // A refusal by the organization stands, whatever the decision beside it says.
    let decision = if organization == Refusal::Yes {
        answer.decision.min(Simulated::ImplicitDeny)
    } else {
        answer.decision
    };
    Some(Answer {
        decision,
        organization,
        ..answer
    })
}

/// The simulator denies an ARN of a type that the action does not take, even to an administrator.
fn fits(action: &str, arn: &str) -> bool {
    table::action(action).is_some_and(|action| crate::aws::question::takes(action, arn))
}

fn grounds(
    decision: &PolicyEvaluationDecisionType,
    matched: &[Statement],
    missing: &[String],
    boundary: Option<&PermissionsBoundaryDecisionDetail>,
) -> Option<Answer> {
    Some(Answer {
        decision: match decision {
            PolicyEvaluationDecisionType::Allowed => Simulated::Allowed,
            PolicyEvaluationDecisionType::ExplicitDeny => Simulated::ExplicitDeny,
            PolicyEvaluationDecisionType::ImplicitDeny => Simulated::ImplicitDeny,
            _ => return None,
        },
        organization: Refusal::Unsaid,
        boundary_refuses: boundary
            .is_some_and(|boundary| !boundary.allowed_by_permissions_boundary),
        missing_keys: missing.iter().cloned().collect(),
        policies: matched
            .iter()
            .filter_map(|statement| statement.source_policy_id.clone())
            .collect(),
    })
}
