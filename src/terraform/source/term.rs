//! What an expression comes to before apply: a value, parts of which are references or cannot be followed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::terraform::address::Segment;

/// Terms share their parts, so a few lines can describe one of any size. One past these limits is opaque.
const MAX_WEIGHT: usize = 200_000;
const MAX_DEPTH: usize = 48;
/// How much text weighs as much as one item.
const BYTES_PER_WEIGHT: usize = 16;
/// Attributes that no provider leaves null or empty.
const ALWAYS_FILLED: [&str; 8] = [
    "id",
    "arn",
    "name",
    "json",
    "url",
    "issuer",
    "principal_id",
    "object_id",
];

#[derive(Clone, PartialEq)]
pub enum Term {
    Null,
    Bool(bool),
    /// Fractions are opaque.
    Number(i64),
    Text(Arc<[Part]>),
    List(Arc<Items>),
    Map(Arc<Entries>),
    /// One of these, by a condition or an index that is not known.
    OneOf(Arc<Items>),
    /// By its position in the plan.
    Resource(usize),
    /// An instance of a module.
    Module(Arc<[Segment]>),
    Later(Pending),
    /// It could be anything, an error too.
    Opaque,
    /// Terraform surely gives an error here, which `try` and `can` catch.
    Failed,
}

/// An attribute of a resource that is known only after apply.
#[derive(Clone, PartialEq)]
pub struct Pending {
    pub resource: usize,
    /// Such as `identity[0].principal_id`.
    pub attribute: Arc<str>,
    /// It lies within a value that is unknown as a whole, so it may turn out not to exist.
    pub may_be_missing: bool,
}

/// A stretch of a text.
#[derive(Clone, PartialEq)]
pub enum Part {
    Known(String),
    Later(Pending),
    /// Without what a pattern of `replace` matches.
    Shortened(Pending, Arc<str>),
    Opaque,
}

#[derive(PartialEq)]
pub struct Items {
    pub terms: Vec<Term>,
    pub order: Order,
    size: Size,
}

/// What the places in a list are worth.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Listed,
    /// Each item is its own key.
    Set,
    /// A list or a set: the plan's JSON writes them alike.
    Planned,
    /// Items that are not known yet may move, or fall away.
    Loose,
}

#[derive(Default, PartialEq)]
pub struct Entries {
    pub known: BTreeMap<String, Term>,
    /// Those whose keys are not known. An opaque key stands for any number of them.
    pub open: Vec<(Term, Term)>,
    size: Size,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Size {
    /// About how many steps it takes to walk.
    pub weight: usize,
    depth: usize,
    pub has_unknown: bool,
    pub has_opaque: bool,
}

impl Pending {
    /// Its item or attribute. `step` is such as `[0]` or `.name`.
    pub fn within(&self, step: &str) -> Self {
        Self {
            resource: self.resource,
            attribute: format!("{}{step}", self.attribute).into(),
            may_be_missing: true,
        }
    }
}

impl Size {
    /// `None` past the limits.
    fn around<'a>(terms: impl Iterator<Item = &'a Term>) -> Option<Self> {
        let mut size = Self::default();
        for inner in terms.map(Term::size) {
            size.weight += inner.weight;
            size.depth = size.depth.max(inner.depth + 1);
            size.has_unknown |= inner.has_unknown;
            size.has_opaque |= inner.has_opaque;
            if size.weight > MAX_WEIGHT || size.depth > MAX_DEPTH {
                return None;
            }
        }
        size.weight += 1;
        Some(size)
    }
}

impl Entries {
    /// A later entry replaces an earlier one, so one whose key is not known puts in doubt those that it could be.
    pub fn insert(&mut self, key: Term, value: Term) {
        if let Some(known) = key.spelled() {
            self.known.insert(known, value);
            return;
        }
        for (known, earlier) in &mut self.known {
            if key.could_be(known) {
                *earlier = Term::Opaque;
            }
        }
        self.open.push((key, value));
    }

    pub fn get(&self, key: &str) -> Term {
        match self.known.get(key) {
            Some(value) => value.clone(),
            None if self.open.iter().any(|(open, _)| open.could_be(key)) => Term::Opaque,
            None => Term::Failed,
        }
    }
}

impl Term {
    /// A text that is nothing but one unknown part is that part.
    pub fn text(parts: impl IntoIterator<Item = Part>) -> Self {
        let (mut joined, mut bytes) = (Vec::new(), 0);
        for part in parts {
            bytes += part.bytes();
            if bytes > MAX_WEIGHT * BYTES_PER_WEIGHT {
                return Self::Opaque;
            }
            match (joined.last_mut(), part) {
                (_, Part::Known(more)) if more.is_empty() => {}
                (Some(Part::Known(last)), Part::Known(more)) => last.push_str(&more),
                (Some(Part::Opaque), Part::Opaque) => {}
                (_, part) => joined.push(part),
            }
        }
        match joined.as_slice() {
            [Part::Later(only)] => Self::Later(only.clone()),
            [Part::Opaque] => Self::Opaque,
            _ => Self::Text(joined.into()),
        }
    }

    /// Texts one after another.
    pub fn joined(terms: &[Self]) -> Self {
        if terms
            .iter()
            .any(|it| matches!(it, Self::Failed | Self::Null))
        {
            return Self::Failed;
        }
        Self::text(terms.iter().flat_map(Self::parts))
    }

    pub fn list(terms: Vec<Self>, order: Order) -> Self {
        if terms.contains(&Self::Failed) {
            return Self::Failed;
        }
        match Size::around(terms.iter()) {
            Some(size) => Self::List(Arc::new(Items { terms, order, size })),
            None => Self::Opaque,
        }
    }

    pub fn set(terms: &[Self]) -> Self {
        let texts: Option<std::collections::BTreeSet<_>> = terms.iter().map(Self::known).collect();
        match texts {
            Some(texts) => Self::list(texts.into_iter().map(Self::from).collect(), Order::Set),
            None => Self::list(terms.to_vec(), Order::Loose),
        }
    }

    pub fn map(mut entries: Entries) -> Self {
        let open = entries.open.iter().flat_map(|(key, value)| [key, value]);
        let all = entries.known.values().chain(open);
        if all.clone().any(|term| *term == Self::Failed) {
            return Self::Failed;
        }
        let Some(mut size) = Size::around(all) else {
            return Self::Opaque;
        };
        size.weight += entries.known.keys().map(String::len).sum::<usize>() / BYTES_PER_WEIGHT;
        entries.size = size;
        Self::Map(Arc::new(entries))
    }

    pub fn object(known: impl IntoIterator<Item = (String, Self)>) -> Self {
        Self::map(Entries {
            known: known.into_iter().collect(),
            ..Entries::default()
        })
    }

    pub fn one_of(terms: Vec<Self>) -> Self {
        let is_lost = |term: &Self| matches!(term, Self::Opaque | Self::Failed);
        let size = Size::around(terms.iter()).filter(|_| !terms.iter().any(is_lost));
        match (size, terms.first()) {
            (Some(_), Some(first)) if terms.iter().all(|term| term == first) => first.clone(),
            (Some(size), Some(_)) => Self::OneOf(Arc::new(Items {
                terms,
                order: Order::Loose,
                size: Size {
                    has_unknown: true,
                    ..size
                },
            })),
            _ => Self::Opaque,
        }
    }

    pub fn of_json(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => number.as_i64().map_or(Self::Opaque, Self::Number),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => {
                Self::list(items.iter().map(Self::of_json).collect(), Order::Listed)
            }
            Value::Object(entries) => Self::object(
                entries
                    .iter()
                    .map(|(key, value)| (key.clone(), Self::of_json(value))),
            ),
        }
    }

    pub fn size(&self) -> Size {
        let leaf = |bytes: usize, has_unknown, has_opaque| Size {
            weight: 1 + bytes / BYTES_PER_WEIGHT,
            depth: 0,
            has_unknown,
            has_opaque,
        };
        match self {
            Self::List(items) | Self::OneOf(items) => items.size,
            Self::Map(entries) => entries.size,
            Self::Text(parts) => leaf(
                parts.iter().map(Part::bytes).sum(),
                self.known().is_none(),
                parts.contains(&Part::Opaque),
            ),
            Self::Later(pending) => leaf(pending.attribute.len(), true, false),
            Self::Resource(_) | Self::Module(_) => leaf(0, true, false),
            Self::Opaque | Self::Failed => leaf(0, true, true),
            Self::Null | Self::Bool(_) | Self::Number(_) => leaf(0, false, false),
        }
    }

    /// The text, if it is one and all of it is known.
    pub fn known(&self) -> Option<&str> {
        match self {
            Self::Text(parts) => match &**parts {
                [] => Some(""),
                [Part::Known(text)] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    /// The same, or a number or a truth value as Terraform spells it.
    pub fn spelled(&self) -> Option<String> {
        match self {
            Self::Bool(flag) => Some(flag.to_string()),
            Self::Number(number) => Some(number.to_string()),
            _ => self.known().map(str::to_owned),
        }
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => self.known()?.parse().ok(),
        }
    }

    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => self.known()?.parse().ok(),
        }
    }

    pub fn items(&self) -> Option<&Items> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// The entries of a map whose keys are all known.
    pub fn entries(&self) -> Option<&BTreeMap<String, Self>> {
        match self {
            Self::Map(entries) if entries.open.is_empty() => Some(&entries.known),
            _ => None,
        }
    }

    /// Each key and value, as `for` and `for_each` take them, and the order of a list that is made of them.
    pub fn pairs(&self) -> Option<(Vec<(Self, Self)>, Order)> {
        if let Some(entries) = self.entries() {
            let pair = |(key, value): (&String, &Self)| (key.as_str().into(), value.clone());
            return Some((entries.iter().map(pair).collect(), Order::Listed));
        }
        let items = self.items()?;
        let pairs = (0..).zip(&items.terms).map(|(place, item)| {
            let key = match items.order {
                Order::Listed => Self::Number(place),
                Order::Set => item.clone(),
                Order::Planned | Order::Loose => Self::Opaque,
            };
            (key, item.clone())
        });
        Some((pairs.collect(), items.order.derived()))
    }

    /// What it adds to a text.
    pub fn parts(&self) -> Vec<Part> {
        match self {
            Self::Text(parts) => parts.to_vec(),
            Self::Later(pending) => vec![Part::Later(pending.clone())],
            _ => vec![self.spelled().map_or(Part::Opaque, Part::Known)],
        }
    }

    /// Whether it is null or the empty text; `None` where that is not known.
    pub fn is_blank(&self) -> Option<bool> {
        match self {
            Self::Null => Some(true),
            Self::Text(parts) if parts.is_empty() => Some(true),
            Self::Text(parts) => parts.iter().any(Part::is_filled).then_some(false),
            Self::Later(pending) => Part::Later(pending.clone()).is_filled().then_some(false),
            Self::OneOf(_) | Self::Opaque | Self::Failed => None,
            _ => Some(false),
        }
    }

    /// Whether it may turn out to be this text, going by its two ends.
    pub fn could_be(&self, text: &str) -> bool {
        if let Some(known) = self.spelled() {
            return known == text;
        }
        let Self::Text(parts) = self else {
            return true;
        };
        !matches!(parts.first(), Some(Part::Known(start)) if !text.starts_with(start))
            && !matches!(parts.last(), Some(Part::Known(end)) if !text.ends_with(end))
    }

    /// What may be shown of a sensitive value: only what it refers to.
    pub fn concealed(&self) -> Self {
        match self {
            Self::Null | Self::Later(_) | Self::Resource(_) | Self::Module(_) | Self::Failed => {
                self.clone()
            }
            Self::List(items) => Self::list(
                items.terms.iter().map(Self::concealed).collect(),
                items.order,
            ),
            _ => Self::Opaque,
        }
    }
}

impl Order {
    /// That of a list which is made item by item from one of this order.
    pub fn derived(self) -> Self {
        if self == Self::Loose {
            Self::Loose
        } else {
            Self::Listed
        }
    }
}

impl Part {
    fn bytes(&self) -> usize {
        match self {
            Self::Known(text) => text.len(),
            _ => BYTES_PER_WEIGHT,
        }
    }

    fn is_filled(&self) -> bool {
        match self {
            Self::Known(_) => true,
            Self::Later(pending) => (pending.attribute.rsplit('.').next())
                .is_some_and(|name| ALWAYS_FILLED.contains(&name)),
            Self::Shortened(..) | Self::Opaque => false,
        }
    }
}

impl From<&str> for Term {
    fn from(text: &str) -> Self {
        Self::text([Part::Known(text.to_owned())])
    }
}
