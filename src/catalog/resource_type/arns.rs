//! Which ARNs one of the table's calls is made on.

use crate::aws::arn::Place;
use crate::aws::table::{Action, ResourceType};
use crate::aws::witness;
use crate::catalog::{Template, Tool};
use crate::model::Result;

/// Never set: a name that the resource has and that cannot be told, or some resource of one of the action's types.
const ANY_ONE: &str = "${self.other}";

pub struct Arns {
    tool: Tool,
    /// The type's name, as [`letters`] gives it.
    kind: String,
    /// The overlay's templates, each with the pattern that it comes to where nothing is known.
    listed: Vec<(String, String)>,
}

impl Arns {
    pub fn new(tool: Tool, kind: &str, listed: &[Template]) -> Result<Self> {
        let mut patterns = Vec::new();
        for template in listed {
            let widest = template.fill(&|_| Ok(Vec::new()))?.into_iter();
            patterns.extend(widest.map(|pattern| (template.to_string(), pattern.text)));
        }
        Ok(Self {
            tool,
            kind: letters(kind),
            listed: patterns,
        })
    }

    /// As templates.
    pub fn of(&self, action: &Action) -> Vec<String> {
        let anywhere = Place::new(None, None, None);
        let (mut templates, mut uncovered) = (Vec::new(), Vec::new());
        for kind in &action.types {
            let fits =
                |(_, pattern): &&(String, String)| witness::fit(pattern, kind, &anywhere).is_some();
            let fitting = Vec::from_iter(self.listed.iter().filter(fits));
            if fitting.is_empty() {
                uncovered.push(kind);
            }
            templates.extend(fitting.into_iter().map(|(template, _)| template.clone()));
        }
        let own = templates
            .is_empty()
            .then(|| self.namesake(action))
            .flatten();
        for kind in uncovered {
            let is_namesake = own.is_some_and(|own| own.name == kind.name);
            if kind.required || is_namesake {
                let is_own = is_namesake && self.kind.ends_with(&letters(&kind.name));
                templates.extend(self.template(kind, is_own));
            }
        }
        templates.sort();
        templates.dedup();
        if templates.is_empty() && !action.types.is_empty() {
            let is_vague = action.types.len() > 1;
            templates.push(if is_vague { ANY_ONE } else { "*" }.to_owned());
        }
        templates
    }

    /// The ARN type that the resource type is named after, or else is a part of.
    fn namesake<'a>(&self, action: &'a Action) -> Option<&'a ResourceType> {
        // API Gateway's two versions share their names, in formats or in types.
        if action.service() == "apigateway" {
            return None;
        }
        let named = action.types.iter().filter_map(|kind| {
            let name = letters(&kind.name);
            let end = self.kind.rfind(&name)? + name.len();
            Some(((end, name.len()), kind))
        });
        named.max_by_key(|(rank, _)| *rank).map(|(_, kind)| kind)
    }

    /// An ARN's format, with the attributes that are called as its names are.
    fn template(&self, kind: &ResourceType, is_own: bool) -> Option<String> {
        let mut pieces = kind.formats.first()?.split("${").peekable();
        let mut template = pieces.next()?.to_owned();
        while let Some(piece) = pieces.next() {
            let (hole, rest) = piece.split_once('}')?;
            let fallback = if is_own && pieces.peek().is_none() {
                "${self.name}"
            } else {
                ANY_ONE
            };
            template += &match hole {
                "Partition" | "Region" | "Account" => format!("${{{}}}", hole.to_lowercase()),
                _ if hole.ends_with("Name") || hole.ends_with("Identifier") => {
                    let noun = hole.trim_end_matches("Name").trim_end_matches("Identifier");
                    let [name, identifier] = ["Name", "Identifier"]
                        .map(|end| self.tool.attribute(&format!("{noun}{end}")));
                    format!("${{values.{name}|${{values.{identifier}|{fallback}}}}}")
                }
                _ => "*".to_owned(),
            };
            template += rest;
        }
        Some(if is_own {
            format!("${{self.arn|{template}}}")
        } else {
            template
        })
    }
}

/// `aws_ec2_transit_gateway` and `transit-gateway` end alike.
fn letters(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}
