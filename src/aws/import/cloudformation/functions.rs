//! A template's intrinsic functions, conditions and parameters. What cannot be worked out becomes a hole.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::aws::arn::Place;
use crate::aws::policy::listed;
use crate::input::{self, Document, Node, hole};
use crate::model::{Truth, text};

/// Conditions and names may refer to each other, also in a circle, and so multiply.
const MAX_DEPTH: usize = 150;
const MAX_STEPS: usize = 200_000;
const MAX_TEXT: usize = 1 << 20;

pub type Parameters = BTreeMap<String, Vec<String>>;

pub struct Template(Value);

impl Template {
    pub fn new(document: &Document) -> Self {
        Self(long_form(&document.root))
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.0["Parameters"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .map(String::as_str)
    }

    pub(super) fn resources(&self) -> impl Iterator<Item = (&String, &Value)> {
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

pub struct Evaluator<'a> {
    template: &'a Value,
    parameters: &'a Parameters,
    place: &'a Place,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

/// An error is the hole that stands for the result.
type Outcome<T> = Result<T, String>;

impl<'a> Evaluator<'a> {
    pub fn new(template: &'a Template, parameters: &'a Parameters, place: &'a Place) -> Self {
        Self {
            template: &template.0,
            parameters,
            place,
            depth: Cell::new(0),
            steps: Cell::new(0),
        }
    }

    /// `AWS::NoValue` is null, and is left out of lists.
    pub fn value(&self, value: &Value) -> Value {
        let evaluated = self.counted(|| match value {
            Value::Array(items) => Ok(items
                .iter()
                .map(|item| self.value(item))
                .filter(|item| !item.is_null())
                .collect()),
            Value::Object(entries) => match entries.iter().next().filter(|(name, _)| {
                entries.len() == 1 && (*name == "Ref" || name.starts_with("Fn::"))
            }) {
                Some((name, argument)) => self.call(name, argument),
                None => Ok(entries
                    .iter()
                    .map(|(key, value)| (key.clone(), self.value(value)))
                    .collect()),
            },
            Value::String(text) if text.contains("{{resolve:") => Err(hole::unresolved(
                "a dynamic reference is resolved only when the stack is made",
            )),
            other => Ok(other.clone()),
        });
        evaluated.unwrap_or_else(Value::String)
    }

    pub fn condition(&self, name: &str) -> Outcome<bool> {
        self.test(&self.template["Conditions"][name])
    }

    pub fn reference(&self, name: &str) -> Value {
        let own_place =
            |known: &Option<String>, why| known.clone().unwrap_or_else(|| hole::own_place(why));
        match name {
            "AWS::NoValue" => Value::Null,
            "AWS::Partition" => self.place.partition.clone().into(),
            "AWS::URLSuffix" => self.place.dns_suffix().into(),
            "AWS::Region" => own_place(
                &self.place.region,
                "the stack's region is not known; pass --region",
            )
            .into(),
            "AWS::AccountId" => own_place(
                &self.place.account,
                "the stack's account is not known; pass --var account=ID",
            )
            .into(),
            _ if name.starts_with("AWS::") => {
                hole::unresolved(&format!("{name} is known only when the stack is made")).into()
            }
            _ if self.template["Parameters"].get(name).is_some() => self.parameter(name),
            _ if self.template["Resources"][name]["Type"] == "AWS::IAM::ManagedPolicy" => {
                self.attribute(name, "PolicyArn").into()
            }
            _ => self.name_of(name).into(),
        }
    }

    fn counted<T>(&self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.steps.set(self.steps.get() + 1);
        if self.depth.get() > MAX_DEPTH || self.steps.get() > MAX_STEPS {
            return Err(hole::unsupported(
                "the template's references go round in a circle, or multiply",
            ));
        }
        self.depth.set(self.depth.get() + 1);
        let outcome = work();
        self.depth.set(self.depth.get() - 1);
        outcome
    }

    fn call(&self, name: &str, argument: &Value) -> Outcome<Value> {
        let malformed = || {
            hole::unsupported(&format!(
                "the arguments of {name} are not as CloudFormation takes them"
            ))
        };
        let text = |value: &Value| {
            self.value(value)
                .as_str()
                .map(str::to_owned)
                .ok_or_else(malformed)
        };
        let known =
            |value: &Value| text(value).and_then(|text| hole::carried(&text).map_or(Ok(text), Err));
        let list = |value: &Value| match self.value(value) {
            Value::Array(items) => Ok(items),
            other => Err(other
                .as_str()
                .and_then(hole::carried)
                .unwrap_or_else(malformed)),
        };
        let result: Value = match (name, listed(argument)) {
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
            ("Fn::Join", [between, items]) => text::join(
                list(items)?
                    .iter()
                    .map(|item| item.as_str().ok_or_else(malformed))
                    .collect::<Outcome<Vec<_>>>()?,
                &text(between)?,
            )
            .into(),
            ("Fn::Split", [between, whole]) => known(whole)?.split(&known(between)?).collect(),
            ("Fn::Select", [index, items]) => list(items)?
                .get(known(index)?.parse::<usize>().map_err(|_| malformed())?)
                .cloned()
                .ok_or_else(malformed)?,
            ("Fn::If", [condition, yes, no]) => {
                self.value(if self.condition(&known(condition)?)? {
                    yes
                } else {
                    no
                })
            }
            ("Fn::FindInMap", [map, first, second, ..]) => self.template["Mappings"][known(map)?]
                [known(first)?]
            .get(known(second)?)
            .cloned()
            .ok_or_else(malformed)?,
            ("Fn::ImportValue", _) => {
                return Err(hole::unresolved(
                    "Fn::ImportValue takes its value from another stack",
                ));
            }
            (
                "Ref" | "Fn::GetAtt" | "Fn::Sub" | "Fn::Join" | "Fn::Split" | "Fn::Select"
                | "Fn::If" | "Fn::FindInMap",
                _,
            ) => return Err(malformed()),
            _ => return Err(hole::unsupported(&format!("iamready does not know {name}"))),
        };
        if result.as_str().is_some_and(|text| text.len() > MAX_TEXT) {
            Err(too_long())
        } else {
            Ok(result)
        }
    }

    fn test(&self, condition: &Value) -> Outcome<bool> {
        self.counted(|| {
            let (name, argument) = condition
                .as_object()
                .and_then(|only| only.iter().next())
                .ok_or_else(|| hole::unsupported("a condition is not defined"))?;
            match (name.as_str(), listed(argument)) {
                ("Condition", [Value::String(other)]) => self.condition(other),
                ("Fn::Not", [inner]) => self.test(inner).map(|holds| !holds),
                ("Fn::Equals", [one, other]) => {
                    let (one, other) = (self.value(one), self.value(other));
                    hole::carried(&format!("{one}{other}")).map_or(Ok(one == other), Err)
                }
                ("Fn::And" | "Fn::Or", parts) => {
                    let outcomes: Vec<Outcome<bool>> =
                        parts.iter().map(|part| self.test(part)).collect();
                    let truths = outcomes.iter().map(|outcome| {
                        outcome
                            .as_ref()
                            .map_or(Truth::Unknown, |holds| (*holds).into())
                    });
                    match if name == "Fn::And" {
                        Truth::all(truths)
                    } else {
                        Truth::any(truths)
                    } {
                        Truth::Unknown => outcomes
                            .into_iter()
                            .find(Result::is_err)
                            .unwrap_or(Ok(false)),
                        truth => Ok(truth == Truth::True),
                    }
                }
                _ => Err(hole::unsupported(&format!(
                    "iamready does not know {name} in a condition"
                ))),
            }
        })
    }

    fn substituted(&self, pattern: &str, variables: &Value) -> Outcome<String> {
        let mut parts = pattern.split("${");
        let mut whole = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part
                .split_once('}')
                .ok_or_else(|| hole::unsupported("a ${ in Fn::Sub is never closed"))?;
            let value = match (
                name.strip_prefix('!'),
                variables.get(name),
                name.split_once('.'),
            ) {
                (Some(literal), ..) => format!("${{{literal}}}").into(),
                (_, Some(own), _) => self.value(own),
                (_, _, Some((id, attribute))) => self.attribute(id, attribute).into(),
                _ => self.reference(name.trim()),
            };
            whole.extend([value.as_str().unwrap_or_default(), rest]);
            if whole.len() > MAX_TEXT {
                return Err(too_long());
            }
        }
        Ok(whole)
    }

    fn parameter(&self, name: &str) -> Value {
        let declared = &self.template["Parameters"][name];
        let kind = declared["Type"].as_str().unwrap_or_default();
        // The default of such a parameter is the name under which its value is kept.
        let default = declared["Default"]
            .as_str()
            .filter(|_| !kind.starts_with("AWS::SSM::Parameter::Value"));
        match self
            .parameters
            .get(name)
            .map(|values| values.join(","))
            .as_deref()
            .or(default)
        {
            None => hole::unresolved(&format!(
                "the parameter {name} has no value; pass --var {name}=VALUE"
            ))
            .into(),
            Some(items) if kind == "CommaDelimitedList" || kind.starts_with("List<") => {
                items.split(',').map(str::trim).collect()
            }
            Some(value) => value.into(),
        }
    }

    fn property(&self, id: &str, key: &str) -> Option<String> {
        self.value(&self.template["Resources"][id]["Properties"][key])
            .as_str()
            .map(str::to_owned)
    }

    /// What `Ref` gives for the types whose name is a property. A queue's is its URL.
    fn name_of(&self, id: &str) -> String {
        self.own_name(id)
            .filter(|_| self.template["Resources"][id]["Type"] != "AWS::SQS::Queue")
            .unwrap_or_else(|| generated(id))
    }

    fn own_name(&self, id: &str) -> Option<String> {
        let noun = self.template["Resources"][id]["Type"]
            .as_str()?
            .rsplit("::")
            .next()?;
        self.property(id, &format!("{noun}Name"))
    }

    fn attribute(&self, id: &str, attribute: &str) -> String {
        let name = || self.own_name(id).unwrap_or_else(|| generated(id));
        let [region, account] = ["AWS::Region", "AWS::AccountId"]
            .map(|name| self.reference(name).as_str().unwrap_or_default().to_owned());
        let in_iam = |noun: &str| {
            format!(
                "iam::{account}:{noun}{}{}",
                self.property(id, "Path").unwrap_or_else(|| "/".to_owned()),
                name()
            )
        };
        let rest = match (
            self.template["Resources"][id]["Type"]
                .as_str()
                .unwrap_or_default(),
            attribute,
        ) {
            ("AWS::IAM::Role", "Arn") => in_iam("role"),
            ("AWS::IAM::User", "Arn") => in_iam("user"),
            ("AWS::IAM::InstanceProfile", "Arn") => in_iam("instance-profile"),
            ("AWS::IAM::ManagedPolicy", "PolicyArn") => in_iam("policy"),
            ("AWS::SQS::Queue", "Arn") => format!("sqs:{region}:{account}:{}", name()),
            ("AWS::S3::Bucket", "Arn") => format!("s3:::{}", name()),
            _ => {
                return hole::unresolved(&format!(
                    "{id}.{attribute} is known only when the stack is made"
                ));
            }
        };
        format!("arn:{}:{rest}", self.place.partition)
    }
}

fn generated(id: &str) -> String {
    hole::unresolved(&format!(
        "the name of {id} is known only when the stack is made"
    ))
}

fn too_long() -> String {
    hole::unsupported("a text grows too long")
}
