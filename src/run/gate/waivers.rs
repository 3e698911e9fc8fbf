//! The waivers that may be for a finding, so that N waivers on N gaps are not N² tests.

use std::collections::{BTreeMap, BTreeSet};

use super::waiver::{Field, Waiver};
use crate::model::{Finding, Origin, Shortlist, SubjectId};

pub struct Waivers<'a> {
    all: Vec<&'a Waiver>,
    files: Vec<Filed<'a>>,
    /// The places of those that are always tried.
    unfiled: Vec<usize>,
}

/// The waivers of one project file that are filed under one field.
struct Filed<'a> {
    field: Field,
    origin: &'a Origin,
    globs: Shortlist,
    /// The place of each glob's waiver.
    places: Vec<usize>,
}

impl<'a> Waivers<'a> {
    pub fn new(all: Vec<&'a Waiver>) -> Self {
        let mut counts = BTreeMap::<(Field, &str), usize>::new();
        for (field, globs) in all.iter().flat_map(|waiver| &waiver.written) {
            for glob in globs {
                *counts.entry((*field, glob)).or_default() += 1;
            }
        }
        let mut groups = BTreeMap::<_, (&Origin, Vec<&str>, Vec<usize>)>::new();
        for (place, waiver) in all.iter().copied().enumerate() {
            // Each is filed under the field in which it differs most from the others.
            let commonness = |(field, globs): &&(Field, Vec<String>)| {
                globs
                    .iter()
                    .filter_map(|glob| counts.get(&(*field, glob.as_str())).copied())
                    .max()
            };
            if let Some((field, globs)) = waiver.written.iter().min_by_key(commonness) {
                let group = groups.entry((*field, &waiver.origin.file));
                let (_, texts, places) = group.or_insert((&waiver.origin, Vec::new(), Vec::new()));
                texts.extend(globs.iter().map(String::as_str));
                places.resize(texts.len(), place);
            }
        }
        let (mut files, mut unfiled) = (Vec::new(), Vec::new());
        for ((field, _), (origin, texts, places)) in groups {
            match Shortlist::new(&texts) {
                Some(globs) => files.push(Filed {
                    field,
                    origin,
                    globs,
                    places,
                }),
                None => unfiled.extend(places),
            }
        }
        Self {
            all,
            files,
            unfiled,
        }
    }

    /// Those that are for this finding, in the order in which they are written.
    pub fn matching(
        &self,
        id: &SubjectId,
        finding: &Finding,
        hide: &dyn Fn(&str) -> String,
    ) -> impl Iterator<Item = &'a Waiver> {
        let mut places = BTreeSet::from_iter(&self.unfiled);
        for filed in &self.files {
            for value in filed.field.spellings(id, finding, filed.origin) {
                for text in [hide(&value), value].map(|it| filed.field.folded(&it)) {
                    places.extend(filed.globs.of(&text).filter_map(|at| filed.places.get(at)));
                }
            }
        }
        let candidates = places
            .into_iter()
            .filter_map(|at| self.all.get(*at).copied());
        candidates.filter(move |waiver| waiver.matches(id, finding, hide))
    }
}
