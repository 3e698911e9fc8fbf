//! A policy in a plan: JSON as text, or an `aws_iam_policy_document` that is read only during apply.

use indexmap::IndexMap;
use serde_json::Value;

use super::attributes::hole;
use super::forecast::{forecast, referred_arns};
use crate::aws::policy::Draft;
use crate::input::{PartialJson, PartialObject, PartialText};
use crate::terraform::{Found, Piece, Plan, ResourceInstance, Written};

/// Documents may take in others.
const MAX_NESTING: usize = 4;
const KEYS: [(&str, &str); 4] = [
    ("actions", "Action"),
    ("not_actions", "NotAction"),
    ("resources", "Resource"),
    ("not_resources", "NotResource"),
];

/// The permissions that stand at a path of a resource.
pub fn draft(plan: &Plan, resource: &ResourceInstance, path: &str) -> Draft {
    as_written(plan, resource, path).denying_nothing_unseen()
}

pub fn trust_draft(plan: &Plan, role: &ResourceInstance) -> Draft {
    as_written(plan, role, "assume_role_policy")
}

fn as_written(plan: &Plan, resource: &ResourceInstance, path: &str) -> Draft {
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
        if let Some(Written::Text(pieces)) = self.plan.written_at(resource, path)
            && !matches!(*pieces, [Piece::Reference(_)])
        {
            return forecast(self.plan, resource, path).into();
        }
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
        let own = match self.items(source, "statement") {
            Some(paths) => paths.iter().map(|at| self.statement(source, at)).collect(),
            None => vec![open(source, "statement")],
        };
        let (first, last) = (
            self.others(source, "source_policy_documents", depth),
            self.others(source, "override_policy_documents", depth),
        );
        // One that is not known may replace any Allow.
        let last = last.into_iter().map(|statement| match statement {
            PartialJson::Text(hole) => PartialJson::object([
                ("Effect", hole.into()),
                ("Action", "*".into()),
                ("Resource", "*".into()),
            ]),
            statement => statement,
        });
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
        let documents: Vec<PartialJson> = match self.items(source, list) {
            Some(paths) => paths
                .iter()
                .map(|path| self.document(source, path, depth))
                .collect(),
            None => vec![open(source, list)],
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
        let is_written = || matches!(self.plan.written_at(source, at), Some(Written::Object));
        if source.is_unknown(at) && !is_written() {
            return open(source, at);
        }
        let field = |key: &str| self.value(source, &format!("{at}.{key}"));
        let effect = Some(field("effect"))
            .filter(|effect| !effect.is_null())
            .unwrap_or("Allow".into());
        let mut fields = vec![
            ("Sid", field("sid")),
            ("Effect", effect),
            (
                "Condition",
                self.conditions(source, &format!("{at}.condition")),
            ),
        ];
        for (key, name) in KEYS {
            let items = self.names(source, &format!("{at}.{key}"));
            if !items.items().is_empty() {
                fields.push((name, items));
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
        for block in self.items(source, at).unwrap_or_default() {
            let kind = self.value(source, &format!("{block}.type"));
            let kind = kind.as_text().and_then(|kind| kind.known().ok());
            let kind = kind.filter(|kind| !kind.is_empty()).unwrap_or("*");
            let path = format!("{block}.identifiers");
            // The blocks of a set are in no order, so only a single one can be matched to its expression.
            let names = match source.count(at) {
                1 => self.names(source, &path),
                _ => self.value(source, &path),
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

    /// A list that may hold ARNs, which can be built even where there is no source.
    fn names(&self, source: &ResourceInstance, list: &str) -> PartialJson {
        let paths = (0..source.count(list)).map(|index| format!("{list}.{index}"));
        let (open, known): (Vec<_>, Vec<_>) = paths.partition(|path| source.is_unknown(path));
        if let Some(first) = open.first()
            && self.plan.written_at(source, first).is_none()
            && let Some(arns) = referred_arns(self.plan, source, first, open.len())
        {
            let known = known.iter().map(|path| self.value(source, path));
            return known.chain(arns.into_iter().map(Into::into)).collect();
        }
        self.value(source, list)
    }

    fn conditions(&self, source: &ResourceInstance, at: &str) -> PartialJson {
        let Some(blocks) = self.items(source, at) else {
            return open(source, at);
        };
        let mut operators: IndexMap<PartialText, PartialObject> = IndexMap::new();
        for block in blocks {
            let field = |key: &str| self.value(source, &format!("{block}.{key}"));
            let text = |key: &str| field(key).as_text().cloned().unwrap_or_default();
            let tests = operators.entry(text("test")).or_default();
            let values = tests.entry(text("variable")).or_default();
            *values = concatenated(values, &field("values"));
        }
        let operators = operators.into_iter();
        let operators = operators.map(|(operator, tests)| (operator, PartialJson::Object(tests)));
        PartialJson::Object(operators.collect())
    }

    /// The path of each item of a list, unless not even their number is known.
    fn items(&self, source: &ResourceInstance, list: &str) -> Option<Vec<String>> {
        let count = match self.plan.written_at(source, list) {
            Some(Written::List(count)) => count,
            Some(Written::Nothing) => 0,
            _ if source.is_unknown(list) => return None,
            _ => source.count(list),
        };
        Some((0..count).map(|index| format!("{list}.{index}")).collect())
    }

    /// A text or a list of texts, with holes.
    fn value(&self, source: &ResourceInstance, path: &str) -> PartialJson {
        let list = |count| {
            let items = (0..count).map(|index| self.value(source, &format!("{path}.{index}")));
            items.collect()
        };
        match (self.plan.written_at(source, path), source.value(path)) {
            (Some(Written::Nothing), _) => PartialJson::Null,
            (Some(Written::List(count)), _) => list(count),
            (Some(Written::Text(_)), _) => with_variables(&forecast(self.plan, source, path)),
            _ if source.is_unknown(path) => open(source, path),
            (_, Value::Array(items)) => list(items.len()),
            (_, Value::String(text)) => with_variables(&text.as_str().into()),
            (_, other) => other.clone().into(),
        }
    }
}

fn concatenated(first: &PartialJson, second: &PartialJson) -> PartialJson {
    PartialJson::List([first.items(), second.items()].concat())
}

/// The provider writes `&{…}` as the policy variable `${…}`.
fn with_variables(text: &PartialText) -> PartialJson {
    let mut written = PartialText::default();
    for (hole, known) in text.pieces() {
        if let Some(hole) = hole {
            written.push(hole.clone());
        }
        written.push(known.replace("&{", "${"));
    }
    written.into()
}

fn open(resource: &ResourceInstance, path: &str) -> PartialJson {
    hole(resource, path).into()
}
