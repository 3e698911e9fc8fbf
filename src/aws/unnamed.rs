//! The ARNs that stand for a role whose name is not known yet.

use super::arn::Place;
use super::policy::{Comparison, Layers};
use super::shape::{Class, Shape, Token};

const MOST_ARNS: usize = 64;

/// One for each way in which the policies' tests of `aws:PrincipalArn` can come out, with `*` for what no test looks at.
/// None if the tests are too many, or are more than patterns. With no `names`, the role may have any.
pub fn representative_arns(names: &[String], place: &Place, layers: &Layers<'_>) -> Vec<String> {
    let mut shapes: Vec<Shape> = names.iter().map(|name| role(name, place)).collect();
    if shapes.is_empty() {
        shapes.push(role("*", place));
    }
    let policies = layers.0.iter().flat_map(|(_, policies)| policies);
    let conditions = policies
        .flat_map(|(_, policy)| &policy.statements)
        .flat_map(|statement| &statement.conditions);
    for test in conditions.filter(|test| test.spelled_key.eq_ignore_ascii_case("aws:PrincipalArn"))
    {
        let ignores_case = test
            .operator
            .is_some_and(|operator| operator.comparison == Comparison::EqualsIgnoreCase);
        if ignores_case || test.plain_values().count() < test.values.len() {
            return Vec::new();
        }
        for pattern in test.plain_values().map(Shape::glob) {
            let narrower: Vec<Shape> = shapes
                .iter()
                .filter_map(|shape| shape.overlap(&pattern))
                .filter(|shape| !shapes.contains(shape))
                .collect();
            shapes.extend(narrower);
            if shapes.len() > MOST_ARNS {
                return Vec::new();
            }
        }
    }
    shapes.iter().map(Shape::to_glob).collect()
}

fn role(name: &str, place: &Place) -> Shape {
    let mut shape = Shape::default();
    shape.push_text(&format!("arn:{}:iam::", place.partition));
    match &place.account {
        Some(account) => shape.push_text(account),
        None => shape.0.push(Token::Run(Class::Account)),
    }
    shape.push_text(":role/");
    shape.0.extend(name.chars().map(|c| {
        if c == '*' {
            Token::Run(Class::Path)
        } else {
            Token::Char(c)
        }
    }));
    shape
}
