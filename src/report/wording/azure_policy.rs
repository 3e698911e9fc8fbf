//! What Azure Policy says, and what of it was left out.

use crate::model::reason::{AzurePolicyReason, PolicyField, PolicyUnseen};
use crate::model::{Unread, text};

pub fn reason(reason: &AzurePolicyReason) -> String {
    let AzurePolicyReason::Refuses {
        assignment,
        title,
        scope,
        member,
        is_of_own_group,
        fields,
        is_rule_met,
        is_certain,
    } = reason
    else {
        return "Whether the cluster makes one depends on its settings".into();
    };
    let title = title.as_ref().map(|it| format!(" ({it})"));
    let member = member.as_ref().map(|it| format!(", by its rule `{it}`,"));
    let who = format!(
        "The policy assignment `{assignment}`{} on {scope}{}",
        title.unwrap_or_default(),
        member.unwrap_or_default()
    );
    let what = if *is_of_own_group {
        "the resource group that Azure makes for it with its tags"
    } else {
        "it"
    };
    let named = text::join(fields.iter().map(field), ", ");
    let by = if fields.is_empty() {
        String::new()
    } else {
        format!(", going by {named}")
    };
    match (is_certain, is_rule_met) {
        (true, _) => format!("{who} refuses {what}{by}"),
        (false, true) => format!(
            "{who} refuses {what}{by}, unless its scopes, selectors or exemptions leave that out, which cannot be told"
        ),
        (false, false) => format!("{who} may refuse {what}, depending on {named}"),
    }
}

fn field(field: &PolicyField) -> String {
    match field {
        PolicyField::Type => "the type".into(),
        PolicyField::Name => "the name".into(),
        PolicyField::Location => "the location".into(),
        PolicyField::Tags => "the tags".into(),
        PolicyField::Tag(key) => format!("the tag `{key}`"),
    }
}

/// A noun phrase.
pub fn unseen(unseen: &PolicyUnseen) -> String {
    match unseen {
        PolicyUnseen::Assignments(Unread::NotCovered) => "Azure Policy".into(),
        PolicyUnseen::Assignments(why) => format!("Azure Policy ({why})"),
        PolicyUnseen::Exemptions => "policy exemptions".into(),
        PolicyUnseen::Definition(name, Unread::NotCovered) => format!(
            "the policy assignment `{name}` (not evaluated: a definition is missing, which `az policy definition list` or `az policy set-definition list` has)"
        ),
        PolicyUnseen::Definition(name, why) => {
            format!("the policy assignment `{name}` (not evaluated: {why})")
        }
        PolicyUnseen::Rule(name, what) => format!(
            "the policy assignment `{name}` (not evaluated: {})",
            text::some_of(what)
        ),
        PolicyUnseen::OnOthers(name) => format!(
            "the policy assignment `{name}` on resources that exist or that the cluster makes"
        ),
    }
}
