//! A policy in a plan: JSON as text, or an `aws_iam_policy_document` that is read only during apply.

use serde_json::{Map, Value, json};

use crate::aws::eks::issuer;
use crate::aws::policy::{Draft, listed};
use crate::input::hole;
use crate::terraform::{Found, Plan, Resource};

/// Documents may take in others.
const MAX_NESTING: usize = 4;
const KEYS: [(&str, &str); 4] = [
    ("actions", "Action"),
    ("not_actions", "NotAction"),
    ("resources", "Resource"),
    ("not_resources", "NotResource"),
];

pub fn draft(plan: &Plan, resource: &Resource, path: &str) -> Draft {
    let mut reader = Reader {
        plan,
        is_concealed: false,
    };
    Draft {
        document: reader.document(resource, path, 0),
        is_concealed: reader.is_concealed,
    }
}

struct Reader<'a> {
    plan: &'a Plan,
    is_concealed: bool,
}

impl Reader<'_> {
    fn document(&mut self, resource: &Resource, path: &str, depth: usize) -> Value {
        self.is_concealed |= resource.is_sensitive(path);
        let later = match self.plan.follow(resource, path) {
            Found::Known(text) => return text.clone(),
            Found::Later(later) => later,
            Found::Absent | Found::Computed => return open(resource, path),
        };
        match later.only().filter(|_| depth < MAX_NESTING) {
            Some(only) if only.resource.kind == "aws_iam_policy_document" => {
                self.built(only.resource, depth + 1)
            }
            Some(only) if only.attribute == "policy" => {
                self.document(only.resource, "policy", depth + 1)
            }
            _ => open(resource, path),
        }
    }

    /// A later statement replaces an earlier one with the same Sid.
    fn built(&mut self, source: &Resource, depth: usize) -> Value {
        self.is_concealed |= source.is_sensitive("statement");
        let own = if source.is_unknown("statement") {
            vec![open(source, "statement")]
        } else {
            (0..source.count("statement"))
                .map(|index| self.statement(source, &format!("statement.{index}")))
                .collect()
        };
        let (first, last) = (
            self.others(source, "source_policy_documents", depth),
            self.others(source, "override_policy_documents", depth),
        );
        let mut statements: Vec<Value> = Vec::new();
        for statement in first.into_iter().chain(own).chain(last) {
            statements.retain(|earlier| {
                statement["Sid"]
                    .as_str()
                    .is_none_or(|sid| sid.is_empty() || earlier["Sid"] != sid)
            });
            statements.push(statement);
        }
        json!({ "Version": source.text("version").unwrap_or("2012-10-17"), "Statement": statements })
    }

    fn others(&mut self, source: &Resource, list: &str, depth: usize) -> Vec<Value> {
        let paths = (0..source.count(list)).map(|index| format!("{list}.{index}"));
        let documents: Vec<Value> = if source.is_unknown(list) {
            vec![open(source, list)]
        } else {
            paths
                .map(|path| self.document(source, &path, depth))
                .collect()
        };
        let statements = |document| {
            Draft::new(document).object().map_or_else(
                |_| vec![open(source, list)],
                |object| listed(&object["Statement"]).to_vec(),
            )
        };
        documents.into_iter().flat_map(statements).collect()
    }

    fn statement(&self, source: &Resource, at: &str) -> Value {
        if source.is_unknown(at) {
            return open(source, at);
        }
        let field = |key: &str| value(source, &format!("{at}.{key}"));
        let effect = Some(field("effect"))
            .filter(|effect| !effect.is_null())
            .unwrap_or("Allow".into());
        let mut statement = json!({ "Sid": field("sid"), "Effect": effect, "Condition": conditions(source, &format!("{at}.condition")) });
        for (key, name) in KEYS
            .into_iter()
            .filter(|(key, _)| !listed(&field(key)).is_empty())
        {
            statement[name] = field(key);
        }
        for (key, name) in [
            ("principals", "Principal"),
            ("not_principals", "NotPrincipal"),
        ] {
            if !listed(&field(key)).is_empty() {
                statement[name] = self.principals(source, &format!("{at}.{key}"));
            }
        }
        statement
    }

    fn principals(&self, source: &Resource, at: &str) -> Value {
        let mut kinds = Map::new();
        for index in 0..source.count(at) {
            let kind = source.text(&format!("{at}.{index}.type")).unwrap_or("*");
            let path = format!("{at}.{index}.identifiers");
            // The blocks of a set are in no order, so only a single one can be matched to its expression.
            let names = self
                .provider(source, &path)
                .filter(|_| source.count(at) == 1)
                .unwrap_or_else(|| value(source, &path));
            if kind == "*" {
                return names;
            }
            let earlier = kinds.remove(kind).unwrap_or_default();
            kinds.insert(
                kind.to_owned(),
                [listed(&earlier), listed(&names)].concat().into(),
            );
        }
        if kinds.is_empty() {
            open(source, at)
        } else {
            kinds.into()
        }
    }

    /// The ARN that a new OIDC provider is going to have.
    fn provider(&self, source: &Resource, path: &str) -> Option<Value> {
        let Found::Later(later) = self.plan.follow(source, &format!("{path}.0")) else {
            return None;
        };
        let provider = later.only().map(|only| only.resource).filter(|only| {
            only.kind == "aws_iam_openid_connect_provider" && source.count(path) <= 1
        })?;
        let anywhere = hole::own_place("the account is not known");
        Some(
            format!(
                "arn:{anywhere}:iam::{anywhere}:oidc-provider/{}",
                issuer(provider.text("url")?)
            )
            .into(),
        )
    }
}

fn conditions(source: &Resource, at: &str) -> Value {
    if source.is_unknown(at) {
        return open(source, at);
    }
    let mut operators = json!({});
    for index in 0..source.count(at) {
        let [test, key, values] =
            ["test", "variable", "values"].map(|key| value(source, &format!("{at}.{index}.{key}")));
        let known =
            &mut operators[test.as_str().unwrap_or_default()][key.as_str().unwrap_or_default()];
        *known = [listed(known), listed(&values)].concat().into();
    }
    operators
}

/// A text or a list of texts, with holes. The provider writes `&{…}` as the policy variable `${…}`.
fn value(source: &Resource, path: &str) -> Value {
    match source.value(path) {
        _ if source.is_unknown(path) => open(source, path),
        Value::Array(items) => (0..items.len())
            .map(|index| value(source, &format!("{path}.{index}")))
            .collect(),
        Value::String(text) => text.replace("&{", "${").into(),
        other => other.clone(),
    }
}

fn open(resource: &Resource, path: &str) -> Value {
    hole::unresolved(&resource.unresolved(path)).into()
}
