//! Reads a config's fields for its rules. A wrong shape is an error, and a placeholder is an open question.

use std::collections::BTreeMap;

use super::field_test::FieldTest;
use crate::input::Fields;
use crate::input::placeholder::{as_pattern, has_placeholder};
use crate::model::{Glob, Origin, Result, Truth};

/// What a path starts with to be read from the top of the document, and not from the item at hand.
const FROM_TOP: char = '/';

/// Whether a document shows all that will be set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unset {
    /// A field that is left out takes its default.
    IsDefault,
    /// More values come from elsewhere, as with a chart's `valuesFrom`.
    IsUnknown,
}

pub(super) struct FieldReader<'a> {
    top: Fields<'a>,
    pub unset: Unset,
    /// The maps that rules look into, and that are still placeholders.
    pub hidden_sections: BTreeMap<String, Origin>,
}

impl<'a> FieldReader<'a> {
    pub fn new(top: Fields<'a>, unset: Unset) -> Self {
        Self {
            top,
            unset,
            hidden_sections: BTreeMap::new(),
        }
    }

    /// The items at these paths. With no path, the one at hand.
    pub fn items(&mut self, paths: &[String], item: Fields<'a>) -> Result<Vec<Fields<'a>>> {
        if paths.is_empty() {
            return Ok(vec![item]);
        }
        let mut items = Vec::new();
        for path in paths {
            for found in self.all_at(path, item)? {
                if found.node.text().is_some_and(has_placeholder) {
                    self.hidden_sections.insert(path.clone(), found.origin());
                } else {
                    items.push(found);
                }
            }
        }
        Ok(items)
    }

    /// Every test is run, so that a wrong value is found wherever it stands.
    pub fn holds(
        &mut self,
        if_field: &[String],
        unless_field: &[String],
        item: Fields<'a>,
    ) -> Result<Truth> {
        let mut any = |tests: &[String]| -> Result<Truth> {
            let each = tests.iter().map(|test| self.test(test, item));
            Ok(Truth::any(each.collect::<Result<Vec<_>>>()?))
        };
        let (is_wanted, is_excluded) = (any(if_field)?, any(unless_field)?);
        Ok(is_wanted.max(if_field.is_empty().into()).min(!is_excluded))
    }

    pub fn test(&mut self, test: &str, item: Fields<'a>) -> Result<Truth> {
        let test = FieldTest::new(test);
        let path = test.path();
        let mut holds = Truth::False;
        for found in self.all_at(path, item)? {
            let text = found.node.text();
            holds = holds.max(match (&test, text) {
                (FieldTest::Matches { glob: "", .. }, Some("")) => Truth::True,
                (_, Some("")) => Truth::False,
                (FieldTest::Matches { glob, .. }, Some(text)) if has_placeholder(text) => {
                    let may_match = glob.contains('*')
                        || Glob::new(&as_pattern(path, text).text.to_lowercase())
                            .matches(&glob.to_lowercase());
                    Truth::from(test.holds_of(found.node)).max(Truth::Unknown.min(may_match.into()))
                }
                (FieldTest::HasKeys(_), Some(text)) if has_placeholder(text) => Truth::Unknown,
                // `true` has other spellings.
                (FieldTest::Matches { glob, .. }, _) => match glob.parse::<bool>() {
                    Ok(wanted) => (found.flag(path)? == wanted).into(),
                    Err(_) => test.holds_of(found.node).into(),
                },
                _ => test.holds_of(found.node).into(),
            });
        }
        Ok(holds)
    }

    /// Sorted, and each once.
    pub fn texts(&mut self, paths: &[String], item: Fields<'a>) -> Result<Vec<String>> {
        let mut texts = Vec::new();
        for path in paths {
            for found in self.all_at(path, item)? {
                texts.push(found.scalar(path)?.trim().to_owned());
            }
        }
        texts.retain(|text| !text.is_empty());
        texts.sort();
        texts.dedup();
        Ok(texts)
    }

    /// The values at a path that are not null.
    pub fn all_at(&mut self, path: &str, item: Fields<'a>) -> Result<Vec<Fields<'a>>> {
        let (path, start) = match path.strip_prefix(FROM_TOP) {
            Some(path) => (path, self.top),
            None => (path, item),
        };
        if let Some((above, single)) = start.single_value_above(path) {
            if !single.node.text().is_some_and(has_placeholder) {
                return Err(single.misfit(path, "a map of keys"));
            }
            self.hidden_sections
                .insert(above.to_owned(), single.origin());
        }
        let found = start.all_at(path);
        Ok(found.filter(|found| !found.node.is_null()).collect())
    }
}
