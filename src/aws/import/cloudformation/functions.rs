//! A template's intrinsic functions, conditions and parameters. What cannot be worked out becomes a hole.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::aws::arn::Place;
use crate::aws::import::listed::listed;
use crate::input::{self, Document, Hole, Node, PartialJson, PartialText};
use crate::model::{Error, Origin, text};

/// Conditions and names may refer to each other, also in a circle, and so multiply.
const MAX_DEPTH: usize = 150;
const MAX_STEPS: usize = 200_000;
const MAX_TEXT: usize = 1 << 20;

/// The values that the user gives to parameters, by name.
pub type Parameters = BTreeMap<String, Vec<String>>;

/// A CloudFormation template, with its functions in their long form.
pub struct StackTemplate(Value, Origin);

impl StackTemplate {
    pub fn new(document: &Document) -> Self {
        Self(long_form(&document.root), document.origin.clone())
    }

    pub fn origin(&self) -> &Origin {
        &self.1
    }

    /// The defaults of its `NoEcho` parameters.
    pub fn secrets(&self) -> Vec<String> {
        let declared = self.0["Parameters"]
            .as_object()
            .into_iter()
            .flat_map(Map::values);
        let is_hidden = |it: &&Value| {
            it["NoEcho"]
                .as_str()
                .is_some_and(|it| it.eq_ignore_ascii_case("true"))
        };
        declared
            .filter(is_hidden)
            .filter_map(|it| Some(it["Default"].as_str()?.to_owned()))
            .collect()
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.0["Parameters"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .map(String::as_str)
    }

    /// CloudFormation refuses a value that `AllowedValues` does not list, so no stack could come of it.
    pub fn verify(&self, parameters: &Parameters) -> Result<(), Error> {
        for (name, values) in parameters {
            let declared = &self.0["Parameters"][name];
            let allowed: Vec<&str> = listed(&declared["AllowedValues"])
                .iter()
                .filter_map(Value::as_str)
                .collect();
            let is_list = declared["Type"]
                .as_str()
                .is_some_and(|kind| kind.contains("List"));
            let mut items = values.iter().flat_map(|value| {
                if is_list {
                    value.split(',').map(str::trim).collect()
                } else {
                    vec![value.as_str()]
                }
            });
            if !allowed.is_empty()
                && let Some(value) = items.find(|value| !allowed.contains(value))
            {
                return Err(Error::new(format!(
                    "the template does not allow `{value}` for {name}"
                ))
                .cure(format!("use one of: {}", text::some_of(allowed))));
            }
        }
        Ok(())
    }

    pub fn resources(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0["Resources"].as_object().into_iter().flatten()
    }

    /// What it holds that could add to its identities, and that is not expanded here.
    pub fn unseen(&self) -> Option<&'static str> {
        let expands = |(id, resource): (&String, &Value)| {
            id.starts_with("Fn::") || resource["Type"] == "AWS::CloudFormation::Stack"
        };
        (!self.0["Transform"].is_null() || self.resources().any(expands))
            .then_some("what the template's transforms, loops and nested stacks add")
    }
}

/// `!Sub x` → `{"Fn::Sub": x}`.
fn long_form(node: &Node) -> Value {
    let value = match &node.value {
        input::Value::List(items) => items.iter().map(long_form).collect(),
        input::Value::Map(entries) => entries
            .iter()
            .map(|(key, node)| (key.clone(), long_form(node)))
            .collect(),
        _ => node.to_json(),
    };
    match node.tag.as_deref() {
        None => value,
        Some(name @ ("Ref" | "Condition")) => json!({ name: value }),
        Some(name) => json!({ format!("Fn::{name}"): value }),
    }
}

/// Works out a template's values for one set of parameters, in one place.
pub struct TemplateEvaluator<'a> {
    template: &'a Value,
    parameters: &'a Parameters,
    place: &'a Place,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

/// A result, or the hole that stands for it.
type OrHole<T> = Result<T, Hole>;

impl<'a> TemplateEvaluator<'a> {
    pub fn new(template: &'a StackTemplate, parameters: &'a Parameters, place: &'a Place) -> Self {
        Self {
            template: &template.0,
            parameters,
            place,
            depth: Cell::new(0),
            steps: Cell::new(0),
        }
    }

    /// `AWS::NoValue` is null, and is left out of lists.
    pub fn value(&self, value: &Value) -> PartialJson {
        let evaluated = self.counted(|| match value {
            Value::Array(items) => Ok(items
                .iter()
                .map(|item| self.value(item))
                .filter(|item| !item.is_null())
                .collect()),
            Value::Object(entries) => match entries.iter().next() {
                Some((name, argument)) if entries.len() == 1 && is_function(name) => {
                    self.call(name, argument)
                }
                _ => Ok(PartialJson::object(
                    entries
                        .iter()
                        .map(|(key, value)| (key.as_str(), self.value(value))),
                )),
            },
            Value::String(text) if text.contains("{{resolve:") => Err(Hole::unresolved(
                "a dynamic reference is resolved only when the stack is made",
            )),
            other => Ok(other.clone().into()),
        });
        evaluated.unwrap_or_else(PartialJson::from)
    }

    /// Whether the condition of this name holds.
    pub fn condition(&self, name: &str) -> OrHole<bool> {
        self.test(&self.template["Conditions"][name])
    }

    /// What `Ref` gives.
    pub fn reference(&self, name: &str) -> PartialJson {
        match name {
            "AWS::NoValue" => PartialJson::Null,
            "AWS::Partition" => self.place.partition.as_str().into(),
            "AWS::URLSuffix" => self.place.dns_suffix().into(),
            "AWS::Region" => self.region().into(),
            "AWS::AccountId" => self.account().into(),
            _ if name.starts_with("AWS::") => {
                Hole::unresolved(&format!("{name} is known only when the stack is made")).into()
            }
            _ if self.template["Parameters"].get(name).is_some() => self.parameter(name),
            _ if self.type_of(name) == "AWS::IAM::ManagedPolicy" => {
                self.attribute(name, "PolicyArn").into()
            }
            // A queue's is its URL.
            _ if self.type_of(name) == "AWS::SQS::Queue" => generated_name(name).into(),
            _ => self.name_of(name).into(),
        }
    }

    fn region(&self) -> PartialText {
        match &self.place.region {
            Some(region) => region.as_str().into(),
            None => {
                Hole::own_place("region", "the stack's region is not known; pass --region").into()
            }
        }
    }

    fn account(&self) -> PartialText {
        match &self.place.account {
            Some(account) => account.as_str().into(),
            None => Hole::own_place(
                "account",
                "the stack's account is not known; pass --var account=ID",
            )
            .into(),
        }
    }

    fn counted<T>(&self, work: impl FnOnce() -> OrHole<T>) -> OrHole<T> {
        self.steps.set(self.steps.get() + 1);
        if self.depth.get() > MAX_DEPTH || self.steps.get() > MAX_STEPS {
            return Err(Hole::unsupported(
                "the template's references go round in a circle, or multiply",
            ));
        }
        self.depth.set(self.depth.get() + 1);
        let outcome = work();
        self.depth.set(self.depth.get() - 1);
        outcome
    }

    fn call(&self, name: &str, argument: &Value) -> OrHole<PartialJson> {
        let malformed = || {
            Hole::unsupported(&format!(
                "the arguments of {name} are not as CloudFormation takes them"
            ))
        };
        let text = |value: &Value| match self.value(value) {
            PartialJson::Text(text) => Ok(text),
            _ => Err(malformed()),
        };
        let known = |value: &Value| -> OrHole<String> {
            Ok(text(value)?.known().map_err(Hole::derived)?.to_owned())
        };
        let list = |value: &Value| match self.value(value) {
            PartialJson::List(items) => Ok(items),
            PartialJson::Text(text) => Err(text.first_hole().map_or_else(malformed, Hole::derived)),
            _ => Err(malformed()),
        };
        let result: PartialJson = match (name, listed(argument)) {
            ("Ref", [id]) => self.reference(&known(id)?),
            ("Fn::GetAtt", [both]) => known(both)?
                .split_once('.')
                .map(|(id, attribute)| self.attribute(id, attribute))
                .ok_or_else(malformed)?
                .into(),
            ("Fn::GetAtt", [id, attribute]) => {
                self.attribute(&known(id)?, &known(attribute)?).into()
            }
            ("Fn::Sub", [pattern]) => self.substituted(&text(pattern)?, &Value::Null)?.into(),
            ("Fn::Sub", [pattern, variables]) => {
                self.substituted(&text(pattern)?, variables)?.into()
            }
            ("Fn::Join", [between, items]) => {
                let items = list(items)?;
                let items: Option<Vec<_>> = items.iter().map(PartialJson::as_text).collect();
                joined(&items.ok_or_else(malformed)?, &text(between)?)?.into()
            }
            ("Fn::Split", [between, whole]) => known(whole)?.split(&known(between)?).collect(),
            ("Fn::Select", [index, items]) => list(items)?
                .get(known(index)?.parse::<usize>().map_err(|_| malformed())?)
                .cloned()
                .ok_or_else(malformed)?,
            ("Fn::If", [condition, yes, no]) => {
                let holds = self.condition(&known(condition)?)?;
                self.value(if holds { yes } else { no })
            }
            ("Fn::FindInMap", [map, first, second, ..]) => {
                let entries = &self.template["Mappings"][known(map)?][known(first)?];
                let found = entries.get(known(second)?).ok_or_else(malformed)?;
                found.clone().into()
            }
            ("Fn::ImportValue", _) => {
                return Err(Hole::unresolved(
                    "Fn::ImportValue takes its value from another stack",
                ));
            }
            (
                "Ref" | "Fn::GetAtt" | "Fn::Sub" | "Fn::Join" | "Fn::Split" | "Fn::Select"
                | "Fn::If" | "Fn::FindInMap",
                _,
            ) => return Err(malformed()),
            _ => return Err(Hole::unsupported(&format!("iamready does not know {name}"))),
        };
        if let Some(text) = result.as_text() {
            require_short(text.size())?;
        }
        Ok(result)
    }

    fn test(&self, condition: &Value) -> OrHole<bool> {
        self.counted(|| {
            let (name, argument) = condition
                .as_object()
                .and_then(|only| only.iter().next())
                .ok_or_else(|| Hole::unsupported("a condition is not defined"))?;
            match (name.as_str(), listed(argument)) {
                ("Condition", [Value::String(other)]) => self.condition(other),
                ("Fn::Not", [inner]) => self.test(inner).map(|holds| !holds),
                ("Fn::Equals", [one, other]) => {
                    let (one, other) = (self.value(one), self.value(other));
                    match one.first_hole().or(other.first_hole()) {
                        Some(hole) => Err(hole.derived()),
                        None => Ok(one == other),
                    }
                }
                ("Fn::And", parts) => self.any_is(false, parts).map(|one_fails| !one_fails),
                ("Fn::Or", parts) => self.any_is(true, parts),
                _ => Err(Hole::unsupported(&format!(
                    "iamready does not know {name} in a condition"
                ))),
            }
        })
    }

    /// One condition that comes out as `wanted` settles it, whatever the unknown ones are.
    fn any_is(&self, wanted: bool, conditions: &[Value]) -> OrHole<bool> {
        let outcomes = Vec::from_iter(conditions.iter().map(|condition| self.test(condition)));
        if outcomes.contains(&Ok(wanted)) {
            return Ok(true);
        }
        outcomes
            .into_iter()
            .find(Result::is_err)
            .unwrap_or(Ok(false))
    }

    fn substituted(&self, pattern: &PartialText, variables: &Value) -> OrHole<PartialText> {
        let unclosed = || match pattern.first_hole() {
            Some(hole) => hole.derived(),
            None => Hole::unsupported("a ${ in Fn::Sub is never closed"),
        };
        let (mut whole, mut size) = (PartialText::default(), 0);
        for (hole, known) in pattern.pieces() {
            if let Some(hole) = hole {
                whole.push(hole.clone());
            }
            let mut parts = known.split("${");
            whole.push(parts.next().unwrap_or_default());
            for part in parts {
                let (name, rest) = part.split_once('}').ok_or_else(unclosed)?;
                let more = self.variable(name, variables).then(rest);
                size += more.size();
                require_short(size)?;
                whole.push(more);
            }
        }
        Ok(whole)
    }

    /// What `${name}` stands for in `Fn::Sub`.
    fn variable(&self, name: &str, variables: &Value) -> PartialText {
        if let Some(literal) = name.strip_prefix('!') {
            return format!("${{{literal}}}").into();
        }
        let value = match (variables.get(name), name.split_once('.')) {
            (Some(own), _) => self.value(own),
            (None, Some((id, attribute))) => return self.attribute(id, attribute),
            (None, None) => self.reference(name.trim()),
        };
        value.as_text().cloned().unwrap_or_default()
    }

    fn parameter(&self, name: &str) -> PartialJson {
        let declared = &self.template["Parameters"][name];
        let kind = declared["Type"].as_str().unwrap_or_default();
        // The default of such a parameter is the name under which its value is kept.
        let is_in_ssm = kind.starts_with("AWS::SSM::Parameter::Value");
        let value = match (self.parameters.get(name), declared["Default"].as_str()) {
            (Some(given), _) => given.join(","),
            (None, Some(default)) if !is_in_ssm => default.to_owned(),
            (None, _) => {
                let why = format!("the parameter {name} has no value; pass --var {name}=VALUE");
                return Hole::unresolved(&why).into();
            }
        };
        if kind == "CommaDelimitedList" || kind.starts_with("List<") {
            value.split(',').map(str::trim).collect()
        } else {
            value.as_str().into()
        }
    }

    fn type_of(&self, id: &str) -> &str {
        let kind = &self.template["Resources"][id]["Type"];
        kind.as_str().unwrap_or_default()
    }

    fn property(&self, id: &str, key: &str) -> Option<PartialText> {
        let value = self.value(&self.template["Resources"][id]["Properties"][key]);
        value.as_text().cloned()
    }

    /// The name of an `AWS::IAM::Role` is its `RoleName`, and so on.
    fn name_of(&self, id: &str) -> PartialText {
        let noun = self.type_of(id).rsplit("::").next().unwrap_or_default();
        self.property(id, &format!("{noun}Name"))
            .unwrap_or_else(|| generated_name(id).into())
    }

    fn attribute(&self, id: &str, attribute: &str) -> PartialText {
        let arn = PartialText::from(format!("arn:{}:", self.place.partition));
        let in_iam = |noun: &str| {
            let path = self.property(id, "Path").unwrap_or_else(|| "/".into());
            PartialText::from("iam::")
                .then(self.account())
                .then(":")
                .then(noun)
                .then(path)
        };
        let before_name = match (self.type_of(id), attribute) {
            ("AWS::IAM::Role", "Arn") => in_iam("role"),
            ("AWS::IAM::User", "Arn") => in_iam("user"),
            ("AWS::IAM::InstanceProfile", "Arn") => in_iam("instance-profile"),
            ("AWS::IAM::ManagedPolicy", "PolicyArn") => in_iam("policy"),
            ("AWS::SQS::Queue", "Arn") => PartialText::from("sqs:")
                .then(self.region())
                .then(":")
                .then(self.account())
                .then(":"),
            ("AWS::KMS::Key", "Arn") => PartialText::from("kms:")
                .then(self.region())
                .then(":")
                .then(self.account())
                .then(":key/"),
            ("AWS::S3::Bucket", "Arn") => "s3:::".into(),
            _ => {
                let why = format!("{id}.{attribute} is known only when the stack is made");
                return Hole::unresolved(&why).into();
            }
        };
        arn.then(before_name).then(self.name_of(id))
    }
}

pub(super) fn is_function(name: &str) -> bool {
    name == "Ref" || name.starts_with("Fn::")
}

fn joined(items: &[&PartialText], between: &PartialText) -> OrHole<PartialText> {
    let separators = between.size().saturating_mul(items.len().saturating_sub(1));
    require_short(separators)?;
    let mut whole = PartialText::default();
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            whole.push(between.clone());
        }
        whole.push((*item).clone());
    }
    Ok(whole)
}

fn generated_name(id: &str) -> Hole {
    Hole::unresolved(&format!(
        "the name of {id} is known only when the stack is made"
    ))
}

fn require_short(size: usize) -> OrHole<()> {
    if size > MAX_TEXT {
        return Err(Hole::unsupported("a text grows too long"));
    }
    Ok(())
}
