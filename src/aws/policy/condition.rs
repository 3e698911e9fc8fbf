//! One test of one condition key, in three-valued logic.

use super::context::{KeyState, Keys};
use super::operator::{self, Comparison, Operator, Quantifier};
use super::text::PolicyText;
use crate::aws::arn::Arn;
use crate::model::Truth;

/// One operator's test of one key.
#[derive(Debug)]
pub struct Condition {
    pub operator_name: String,
    /// `None` when AWS accepted an operator or value that we cannot read.
    pub operator: Option<Operator>,
    pub spelled_key: String,
    pub(super) key: String,
    pub values: Vec<PolicyText>,
}

impl Condition {
    pub(super) fn holds(&self, keys: &dyn Keys) -> Truth {
        let Some(operator) = self.operator else {
            return Truth::Unknown;
        };
        let each = |value: &str| self.holds_of(operator, value, keys);
        match (keys.get(&self.key), operator.quantifier) {
            (KeyState::Unknown, _) => Truth::Unknown,
            (KeyState::Absent | KeyState::Many([]), Quantifier::ForAllValues) => Truth::True,
            (KeyState::Absent | KeyState::Many([]), Quantifier::ForAnyValue) => Truth::False,
            (state, _) if operator.comparison == Comparison::Null => self
                .lists_bool(matches!(state, KeyState::Absent | KeyState::Many([])))
                .into(),
            (KeyState::Absent | KeyState::Many([]), Quantifier::Single) => {
                (operator.if_exists || operator.negated).into()
            }
            // Observed of AWS: without a set prefix a list never matches, even negated, even with one element.
            (KeyState::Many(_), Quantifier::Single) => Truth::False,
            (KeyState::Present, Quantifier::Single) if keys.is_list(&self.key) => Truth::False,
            (KeyState::Present, _)
                if operator.comparison == Comparison::Like
                    && self.plain_values().any(|value| value == "*") =>
            {
                (!operator.negated).into()
            }
            (KeyState::Present, _) => Truth::Unknown,
            (KeyState::One(value), _) => each(value),
            (KeyState::Many(values), Quantifier::ForAllValues) => {
                Truth::all(values.iter().map(|value| each(value)))
            }
            (KeyState::Many(values), Quantifier::ForAnyValue) => {
                Truth::any(values.iter().map(|value| each(value)))
            }
        }
    }

    /// A request value that cannot be read as the operator's type fails even a negated operator.
    fn holds_of(&self, operator: Operator, value: &str, keys: &dyn Keys) -> Truth {
        let any_text =
            |test: &dyn Fn(&PolicyText) -> Truth| Some(Truth::any(self.values.iter().map(test)));
        let listed = match operator.comparison {
            Comparison::Equals => any_text(&|text| text.equals(value, false, keys)),
            Comparison::EqualsIgnoreCase => any_text(&|text| text.equals(value, true, keys)),
            Comparison::Like => any_text(&|text| text.like(value, keys)),
            Comparison::Arn => {
                Arn::parse(value).and_then(|_| any_text(&|text| text.arn_like(value, keys)))
            }
            Comparison::Number(orders) => self.compare(value, operator::number, |ours, theirs| {
                orders.contains(&ours.cmp(theirs))
            }),
            Comparison::Date(orders) => self.compare(value, operator::date, |ours, theirs| {
                orders.contains(&ours.cmp(theirs))
            }),
            Comparison::Ip => operator::address(value).map(|address| {
                self.plain_values()
                    .filter_map(operator::network)
                    .any(|network| network.contains(&address))
                    .into()
            }),
            Comparison::Bool | Comparison::Null => Some(self.lists_bool(is_true(value)).into()),
        };
        listed.map_or(Truth::False, |listed| {
            if operator.negated { !listed } else { listed }
        })
    }

    fn compare<T>(
        &self,
        value: &str,
        read: fn(&str) -> Option<T>,
        holds: impl Fn(&T, &T) -> bool,
    ) -> Option<Truth> {
        let ours = read(value)?;
        Some(
            self.plain_values()
                .filter_map(read)
                .any(|theirs| holds(&ours, &theirs))
                .into(),
        )
    }

    fn lists_bool(&self, wanted: bool) -> bool {
        self.plain_values().any(|value| is_true(value) == wanted)
    }

    pub fn plain_values(&self) -> impl Iterator<Item = &str> {
        self.values.iter().filter_map(PolicyText::plain)
    }

    pub(super) fn texts(&self) -> &[PolicyText] {
        &self.values
    }

    pub(super) fn undecided_keys(&self, keys: &dyn Keys) -> impl Iterator<Item = String> {
        let own = (self.operator.is_some() && keys.get(&self.key).is_open())
            .then(|| self.spelled_key.clone());
        own.into_iter().chain(
            self.values
                .iter()
                .flat_map(|text| text.unknown_variables(keys)),
        )
    }

    /// Whether only equality with its own values matters, so that trying those and one other covers every value.
    pub(super) fn is_enumerable(&self) -> bool {
        self.values.iter().all(|value| value.plain().is_some())
            && self.operator.is_some_and(|operator| {
                operator.quantifier == Quantifier::Single
                    && matches!(
                        operator.comparison,
                        Comparison::Equals | Comparison::Bool | Comparison::Null
                    )
            })
    }
}

fn is_true(text: &str) -> bool {
    text.eq_ignore_ascii_case("true")
}
