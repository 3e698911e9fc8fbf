//! Which patterns of a long list could match a text, so that a policy for N resources is not N tests for each of them.

use std::collections::HashMap;

use aho_corasick::AhoCorasick;
use indexmap::IndexMap;

/// Testing each of so few is as fast.
const FEW: usize = 32;
const WILDCARDS: [char; 2] = ['*', '?'];

/// A pattern can only match a text that holds each stretch between its wildcards. Each is filed under its rarest.
#[derive(Debug)]
pub struct Shortlist {
    /// The places of the patterns that have no wildcard, which a search would take far longer to set up for.
    exact: HashMap<String, Vec<usize>>,
    stretches: AhoCorasick,
    /// The places of the patterns that are filed under each stretch.
    filed: Vec<Vec<usize>>,
    /// Those of the patterns that are empty, or nothing but wildcards.
    unfiled: Vec<usize>,
}

impl Shortlist {
    /// `None` where it would save nothing.
    pub fn new(patterns: &[&str]) -> Option<Self> {
        if patterns.len() <= FEW {
            return None;
        }
        let (mut exact, mut open) = (HashMap::<String, Vec<usize>>::new(), Vec::new());
        for (place, pattern) in patterns.iter().copied().enumerate() {
            if pattern.is_empty() || pattern.contains(WILDCARDS) {
                open.push((place, pattern));
            } else {
                exact.entry(pattern.to_owned()).or_default().push(place);
            }
        }
        let mut counts = HashMap::<&str, usize>::new();
        for stretch in open.iter().flat_map(|(_, pattern)| stretches(pattern)) {
            *counts.entry(stretch).or_default() += 1;
        }
        let (mut filed, mut unfiled) = (IndexMap::<&str, Vec<usize>>::new(), Vec::new());
        for (place, pattern) in open {
            match stretches(pattern).min_by_key(|stretch| counts.get(stretch).copied()) {
                Some(rarest) => filed.entry(rarest).or_default().push(place),
                None => unfiled.push(place),
            }
        }
        Some(Self {
            exact,
            stretches: AhoCorasick::new(filed.keys()).ok()?,
            filed: filed.into_values().collect(),
            unfiled,
        })
    }

    /// The places of all patterns that match the text, and of a few that do not.
    pub fn of(&self, text: &str) -> impl Iterator<Item = usize> {
        let found = self.stretches.find_overlapping_iter(text);
        let filed = found.filter_map(|it| self.filed.get(it.pattern().as_usize()));
        filed
            .chain(self.exact.get(text))
            .flatten()
            .chain(&self.unfiled)
            .copied()
    }
}

fn stretches(pattern: &str) -> impl Iterator<Item = &str> {
    pattern
        .split(WILDCARDS)
        .filter(|stretch| !stretch.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Glob;

    #[test]
    fn no_pattern_that_matches_is_left_out() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut word = |letters: &str| -> String {
            (0..rng.usize(0..7))
                .map(|_| char::from(*rng.choice(letters.as_bytes()).unwrap()))
                .collect()
        };
        let written: Vec<String> = (0..200).map(|_| word("abc*?")).collect();
        let patterns = Vec::from_iter(written.iter().map(String::as_str));
        let shortlist = Shortlist::new(&patterns).unwrap();
        for _ in 0..300 {
            let text = word("abc");
            let places: Vec<usize> = shortlist.of(&text).collect();
            for (place, pattern) in written.iter().enumerate() {
                let is_match = Glob::new(pattern).matches(&text);
                assert!(!is_match || places.contains(&place), "{pattern} on {text}");
            }
        }
    }
}
