//! A need names one resource for dozens of actions, so each pattern is fitted to each type only once.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use super::arn::{Arn, Place};
use super::shape::{Sample, Shape};
use super::table::ResourceType;
use super::witness::{self, Fit};
use crate::model::Pattern;

/// A [`Fit`] whose parts questions can share.
pub struct Fitting {
    pub pattern: String,
    pub shape: Arc<Shape>,
    pub witness: Arc<str>,
    /// The type did not narrow the resource part of the pattern.
    pub is_exact: bool,
    pub is_concrete: bool,
    /// The one that its ARN names.
    pub region: Option<String>,
    /// Which of `region` and `account` its ARN leaves open.
    open: Vec<&'static str>,
    last_asked: RefCell<Option<Arc<Pattern>>>,
}

/// The fits that have been found in one place, by pattern.
pub struct Fittings<'a> {
    place: &'a Place,
    known: RefCell<HashMap<String, Vec<Tried>>>,
}

struct Tried {
    kind: &'static ResourceType,
    region: Option<String>,
    fitting: Option<Rc<Fitting>>,
}

impl<'a> Fittings<'a> {
    pub fn new(place: &'a Place) -> Self {
        Self {
            place,
            known: RefCell::default(),
        }
    }

    /// As [`witness::fit`]. A `region` replaces that of the place.
    pub fn of(
        &self,
        pattern: &str,
        kind: &'static ResourceType,
        region: Option<&str>,
    ) -> Option<Rc<Fitting>> {
        // Each action has its own copy of a type, and those of one service share their formats.
        let is_same = |tried: &&Tried| {
            Arc::ptr_eq(&tried.kind.formats, &kind.formats) && tried.region.as_deref() == region
        };
        let mut known = self.known.borrow_mut();
        if let Some(tried) = known.get(pattern).and_then(|all| all.iter().find(is_same)) {
            return tried.fitting.clone();
        }
        let region = region.map(str::to_owned);
        let place = Place {
            region: region.clone().or_else(|| self.place.region.clone()),
            ..self.place.clone()
        };
        let fit = witness::fit(pattern, kind, &place);
        let fitting = fit.map(|fit| Rc::new(Fitting::new(fit, pattern)));
        known.entry(pattern.to_owned()).or_default().push(Tried {
            kind,
            region,
            fitting: fitting.clone(),
        });
        fitting
    }
}

impl Fitting {
    fn new(Fit { pattern, mut shape }: Fit, written: &str) -> Self {
        shape.0.shrink_to_fit();
        let arn = Arn::parse(&pattern);
        let (region, account) = arn.map_or(("", ""), |arn| (arn.region, arn.account));
        let fields = [("region", region), ("account", account)].into_iter();
        Self {
            open: fields
                .filter(|(_, field)| field.contains('*'))
                .map(|(name, _)| name)
                .collect(),
            region: (!region.is_empty() && !region.contains(['*', '?'])).then(|| region.to_owned()),
            is_concrete: shape.is_concrete(),
            is_exact: resource_part(&pattern) == resource_part(written),
            witness: shape.sample(Sample::First).into(),
            shape: Arc::new(shape),
            pattern,
            last_asked: RefCell::default(),
        }
    }

    /// The resource of a question, with the variables that its ARN leaves open. It is mostly that of the one before.
    pub fn resource(&self, text: &str, unset: &BTreeSet<String>) -> Arc<Pattern> {
        let mut unset = unset.clone();
        unset.extend(self.open.iter().map(ToString::to_string));
        let mut last = self.last_asked.borrow_mut();
        last.take_if(|last| last.text != text || last.unset != unset);
        let text = || text.to_owned();
        Arc::clone(last.get_or_insert_with(|| {
            Arc::new(Pattern {
                text: text(),
                unset,
            })
        }))
    }
}

fn resource_part(pattern: &str) -> Option<&str> {
    Arn::parse(pattern).map(|arn| arn.resource)
}
