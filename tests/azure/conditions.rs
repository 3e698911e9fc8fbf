//! ABAC conditions: the language, and what they do to a verdict.

use iamready::azure::Scope;
use iamready::azure::rbac::{Condition, Operation, Plane, Request};
use iamready::model::{ContextValue, Truth};
use serde_json::json;

use super::support::*;

const ROLE: &str = "@Request[Microsoft.Authorization/roleAssignments:RoleDefinitionId]";

/// For a request to assign a role, which carries one attribute.
pub fn truth(condition: &str, attribute: &str, value: ContextValue) -> Truth {
    let operation = Operation::parse(ASSIGN_ROLE, Plane::Control).unwrap();
    let context = [(attribute.to_owned(), value)].into();
    Condition::new(condition).truth(&Request {
        operation: &operation,
        scope: &Scope::root(),
        context: &context,
        others_absent: false,
    })
}

fn conditioned(role: &str, condition: &str) -> Tenant {
    Tenant::new().add(with(
        assignment(DEPLOYER, role, SUBSCRIPTION),
        json!({"condition": condition}),
    ))
}

fn only_when_assigning(test: &str) -> String {
    format!("((!(ActionMatches{{'{ASSIGN_ROLE}'}})) OR ({ROLE} {test}))")
}

#[test]
fn operators_and_logic() {
    use Truth::{False, True, Unknown};
    let cases = [
        ("@Resource[a] StringEquals 'abc'", "ABC", False),
        ("@resource[A] stringequalsignorecase 'abc'", "ABC", True),
        ("@Resource[a] StringNotStartsWith 'ab'", "abc", False),
        (r"@Resource[a] StringLike 'a\*?'", "a*c", True),
        (r"@Resource[a] StringLike 'a\*?'", "abc", False),
        ("@Resource[a] BoolNotEquals false", "True", True),
        ("@Resource[a] NumericGreaterThanEquals -2", "10", True),
        ("@Resource[a] NumericLessThan 9", "ten", Unknown),
        (
            "@Resource[a] DateTimeLessThan '2024-05-01T00:00:00.0Z'",
            "2024-05-01T01:00:00+02:00",
            True,
        ),
        (
            "@Resource[a] GuidEquals {ACDD72A7338548EFBD42F606FBA81AE7}",
            READER,
            True,
        ),
        ("Exists @Resource[a] && NOT Exists @Resource[a]", "", False),
        ("Exists @Resource[b] || Exists @Resource[a]", "", True),
        (
            "Exists @Resource[b]\r\n AND !Exists @Resource[a]",
            "",
            False,
        ),
        ("Exists @Resource[b] AND Exists @Resource[a]", "", Unknown),
        ("SubOperationMatches{'Blob.List'}", "", False),
    ];
    for (condition, value, expected) in cases {
        assert!(Condition::new(condition).parses(), "{condition}");
        assert_eq!(
            truth(
                condition,
                "@Resource[a]",
                ContextValue::One(value.to_owned())
            ),
            expected,
            "{condition}"
        );
    }
    assert_eq!(
        truth(
            "@Resource[a] ForAllOfAnyValues:StringEquals {'x'}",
            "@Resource[a]",
            ContextValue::Absent
        ),
        False
    );
}

#[test]
fn what_is_not_the_language_does_not_parse() {
    let (yes, deep) = (
        "ActionMatches{'*'}",
        ["(", "!"].map(|opener| opener.repeat(100_000)),
    );
    let texts = [
        format!("{yes} AND {yes} OR {yes}"),
        format!("({yes}"),
        format!("{yes} {yes}"),
        format!("{yes} AND"),
        "@Resource[a] Near 'b'".into(),
        "@Other[a] BoolEquals true".into(),
    ];
    for text in texts.iter().chain(&deep) {
        assert_eq!(truth(text, "", ContextValue::Absent), Truth::Unknown);
        assert!(!Condition::new(text).parses(), "{text:.80}");
    }
}

#[test]
fn no_cut_of_a_condition_allows_what_the_whole_refuses() {
    let whole = only_when_assigning("ForAnyOfAnyValues:StringEquals {'é', 'b\\'c'}");
    assert_eq!(
        truth(&whole, ROLE, ContextValue::One("x".into())),
        Truth::False
    );
    for (cut, _) in whole.char_indices() {
        assert_eq!(
            truth(&whole[..cut], ROLE, ContextValue::One("x".into())),
            Truth::Unknown,
            "{}",
            &whole[..cut]
        );
    }
}

#[test]
fn a_conditioned_owner_is_still_owner_for_the_rest() {
    let tenant = conditioned(
        OWNER,
        &only_when_assigning(&format!(
            "ForAnyOfAllValues:GuidNotEquals {{{OWNER}, {CONTRIBUTOR}}}"
        )),
    );
    tenant.answers(WRITE_SUBNET, VNET, "allowed");
    let gap = |verdict| format!("caller {ASSIGN_ROLE} {verdict} condition");
    let line = can(ASSIGN_ROLE, VNET);
    tenant.finds(&line, &[&gap("unknown")], &["--context"]);
    tenant.finds(&format!("{line} --context {ROLE}={READER}"), &[], &[]);
    tenant.finds(
        &format!("{line} --context {ROLE}={OWNER}"),
        &[&gap("denied")],
        &[],
    );
}

#[test]
fn differing_from_any_of_two_roles_is_always_true() {
    conditioned(
        OWNER,
        &only_when_assigning(&format!(
            "ForAnyOfAnyValues:GuidNotEquals {{{OWNER}, {READER}}}"
        )),
    )
    .answers(ASSIGN_ROLE, VNET, "allowed");
}

#[test]
fn a_condition_inside_a_role_counts_and_the_catalog_says_which_role_is_assigned() {
    let limited = |role| {
        let block = json!({"actions": [ASSIGN_ROLE], "condition": format!("{ROLE} ForAnyOfAnyValues:GuidEquals{{{role}}}")});
        Tenant::new()
            .role(
                CUSTOM,
                "Delegate",
                json!([{"actions": ["Microsoft.Network/*", "Microsoft.ContainerService/*"]}, block]),
            )
            .assign(DEPLOYER, CUSTOM, SUBSCRIPTION)
    };
    let line = format!(
        "check aks --identity deployer --principal {DEPLOYER} --with assign-roles --var node-subnet={NODE_SUBNET}"
    );
    limited(NETWORK_CONTRIBUTOR).finds(&line, &[], &[]);
    limited(READER).finds(
        &line,
        &[&format!("deployer {ASSIGN_ROLE} denied condition")],
        &[],
    );
}

#[test]
fn a_condition_that_does_not_parse_clouds_only_what_its_role_grants() {
    let tenant = conditioned(READER, "@Resource[a] Resembles 'b'");
    tenant.finds(
        &can(READ_SUBNET, VNET),
        &[&format!("caller {READ_SUBNET} unknown unsupported")],
        &["Resembles"],
    );
    tenant.answers(WRITE_SUBNET, VNET, "denied no-allow");
    tenant
        .assign(DEPLOYER, READER, VNET)
        .answers(READ_SUBNET, VNET, "allowed");
}

#[test]
fn accepting_unknown_conditions_does_not_accept_an_unread_listing() {
    let tenant = conditioned(OWNER, "@Environment[isPrivateLink] BoolEquals true");
    let line = format!("{} --allow-unknown", can(WRITE_SUBNET, VNET));
    tenant.live(&line).exits(0);
    tenant
        .live(&format!("{line} --missing-context absent"))
        .exits(1);
    FakeArm::faulty(&tenant, |call| {
        call.contains("/locks")
            .then(|| error(403, "AuthorizationFailed"))
    })
    .run(&line)
    .exits(3);
}
