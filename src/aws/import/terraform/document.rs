//! A policy in a plan: JSON as text, or an `aws_iam_policy_document` that is read only during apply.

use indexmap::IndexMap;
use serde_json::Value;

use super::attributes::{arn_in_own_account, hole};
use crate::aws::eks::issuer;
use crate::aws::policy::Draft;
use crate::input::{PartialJson, PartialObject, PartialText};
use crate::terraform::{Found, Plan, ResourceInstance};

/// Documents may take in others.
const MAX_NESTING: usize = 4;
const KEYS: [(&str, &str); 4] = [
    ("actions", "Action"),
    ("not_actions", "NotAction"),
    ("resources", "Resource"),
    ("not_resources", "NotResource"),
];

/// The policy that stands at a path of a resource.
pub fn draft(plan: &Plan, resource: &ResourceInstance, path: &str) -> Draft {
    let mut reader = DocumentReader {
        plan,
        is_concealed: false,
    };
    Draft {
        document: reader.document(resource, path, 0),
        is_concealed: reader.is_concealed,
    }
}

struct DocumentReader<'a> {
    plan: &'a Plan,
    is_concealed: bool,
}

impl DocumentReader<'_> {
    fn document(&mut self, resource: &ResourceInstance, path: &str, depth: usize) -> PartialJson {
        self.is_concealed |= resource.is_sensitive(path);
        let later = match self.plan.follow(resource, path) {
            Found::Known(text) => return text.clone().into(),
            Found::Later(later) => later,
            Found::Absent | Found::Computed => return open(resource, path),
        };
        match later.only() {
            _ if depth >= MAX_NESTING => open(resource, path),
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
    fn built(&mut self, source: &ResourceInstance, depth: usize) -> PartialJson {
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
        let mut statements: Vec<PartialJson> = Vec::new();
        for statement in first.into_iter().chain(own).chain(last) {
            let sid = &statement["Sid"];
            if sid.as_text().is_some_and(|sid| sid != "") {
                statements.retain(|earlier| earlier["Sid"] != *sid);
            }
            statements.push(statement);
        }
        let version = source.text("version").unwrap_or("2012-10-17");
        PartialJson::object([
            ("Version", version.into()),
            ("Statement", PartialJson::List(statements)),
        ])
    }

    fn others(&mut self, source: &ResourceInstance, list: &str, depth: usize) -> Vec<PartialJson> {
        let paths = (0..source.count(list)).map(|index| format!("{list}.{index}"));
        let documents: Vec<PartialJson> = if source.is_unknown(list) {
            vec![open(source, list)]
        } else {
            paths
                .map(|path| self.document(source, &path, depth))
                .collect()
        };
        let statements = |document: PartialJson| {
            Draft::new(document).object().map_or_else(
                |_| vec![open(source, list)],
                |object| object["Statement"].items().to_vec(),
            )
        };
        documents.into_iter().flat_map(statements).collect()
    }

    fn statement(&self, source: &ResourceInstance, at: &str) -> PartialJson {
        if source.is_unknown(at) {
            return open(source, at);
        }
        let field = |key: &str| value(source, &format!("{at}.{key}"));
        let effect = Some(field("effect"))
            .filter(|effect| !effect.is_null())
            .unwrap_or("Allow".into());
        let mut fields = vec![
            ("Sid", field("sid")),
            ("Effect", effect),
            ("Condition", conditions(source, &format!("{at}.condition"))),
        ];
        for (key, name) in KEYS {
            if !field(key).items().is_empty() {
                fields.push((name, field(key)));
            }
        }
        for (key, name) in [
            ("principals", "Principal"),
            ("not_principals", "NotPrincipal"),
        ] {
            if !field(key).items().is_empty() {
                fields.push((name, self.principals(source, &format!("{at}.{key}"))));
            }
        }
        PartialJson::object(fields)
    }

    fn principals(&self, source: &ResourceInstance, at: &str) -> PartialJson {
        let mut kinds = PartialObject::new();
        for index in 0..source.count(at) {
            let kind = source.text(&format!("{at}.{index}.type")).unwrap_or("*");
            let path = format!("{at}.{index}.identifiers");
            // The blocks of a set are in no order, so only a single one can be matched to its expression.
            let names = match self.provider(source, &path) {
                Some(arn) if source.count(at) == 1 => arn,
                _ => value(source, &path),
            };
            if kind == "*" {
                return names;
            }
            let earlier = kinds.swap_remove(&PartialText::from(kind));
            kinds.insert(
                kind.into(),
                concatenated(&earlier.unwrap_or_default(), &names),
            );
        }
        if kinds.is_empty() {
            open(source, at)
        } else {
            PartialJson::Object(kinds)
        }
    }

    /// The ARN that a new OIDC provider is going to have.
    fn provider(&self, source: &ResourceInstance, path: &str) -> Option<PartialJson> {
        let Found::Later(later) = self.plan.follow(source, &format!("{path}.0")) else {
            return None;
        };
        let provider = later.only().map(|only| only.resource).filter(|only| {
            only.kind == "aws_iam_openid_connect_provider" && source.count(path) <= 1
        })?;
        let issuer = issuer(provider.text("url")?);
        Some(arn_in_own_account(&format!("oidc-provider/{issuer}")).into())
    }
}

fn conditions(source: &ResourceInstance, at: &str) -> PartialJson {
    if source.is_unknown(at) {
        return open(source, at);
    }
    let mut operators: IndexMap<PartialText, PartialObject> = IndexMap::new();
    for index in 0..source.count(at) {
        let field = |key: &str| value(source, &format!("{at}.{index}.{key}"));
        let text = |key: &str| field(key).as_text().cloned().unwrap_or_default();
        let tests = operators.entry(text("test")).or_default();
        let values = tests.entry(text("variable")).or_default();
        *values = concatenated(values, &field("values"));
    }
    let operators = operators.into_iter();
    let operators = operators.map(|(operator, tests)| (operator, PartialJson::Object(tests)));
    PartialJson::Object(operators.collect())
}

fn concatenated(first: &PartialJson, second: &PartialJson) -> PartialJson {
    PartialJson::List([first.items(), second.items()].concat())
}

/// A text or a list of texts, with holes. The provider writes `&{…}` as the policy variable `${…}`.
fn value(source: &ResourceInstance, path: &str) -> PartialJson {
    match source.value(path) {
        _ if source.is_unknown(path) => open(source, path),
        Value::Array(items) => (0..items.len())
            .map(|index| value(source, &format!("{path}.{index}")))
            .collect(),
        Value::String(text) => text.replace("&{", "${").as_str().into(),
        other => other.clone().into(),
    }
}

fn open(resource: &ResourceInstance, path: &str) -> PartialJson {
    hole(resource, path).into()
}
