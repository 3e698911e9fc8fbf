//! Which objects a patch is for.

use regex_lite::Regex;

use crate::discover::resource::Resource;
use crate::input::Node;

/// Each field that is given has to fit.
#[derive(Default)]
pub struct Target {
    group: Option<Name>,
    kind: Option<Name>,
    name: Option<Name>,
    namespace: Option<Name>,
    selectors: Vec<Selector>,
}

/// An object on its way through the Kustomizations.
pub struct Candidate<'a> {
    pub written: &'a Resource,
    /// Each that it has had.
    pub names: &'a [String],
    /// The one that a lower Kustomization has given it.
    pub namespace: Option<&'a str>,
}

enum Name {
    Exactly(String),
    Matching(Regex),
}

/// One term of a label or annotation selector.
struct Selector {
    map: &'static str,
    key: String,
    /// `None` for any.
    values: Option<Vec<String>>,
    is_negated: bool,
}

impl Target {
    /// `None` where nothing says what the patch is for, or it cannot be told.
    pub fn new(given: Option<&Node>, body: &Node) -> Option<Self> {
        let Some(given) = given else {
            let exactly = |path| Some(Name::Exactly(body.text_at(path)?.to_owned()));
            return Some(Self {
                kind: Some(exactly("kind")?),
                name: Some(exactly("metadata.name")?),
                namespace: exactly("metadata.namespace"),
                ..Self::default()
            });
        };
        let mut selectors = Vec::new();
        for (key, map) in [
            ("labelSelector", "metadata.labels"),
            ("annotationSelector", "metadata.annotations"),
        ] {
            for term in given.text_at(key).into_iter().flat_map(terms) {
                selectors.push(Selector::new(map, term.trim())?);
            }
        }
        let name = |key| match given.text_at(key) {
            Some(text) => Name::new(text).map(Some),
            None => Some(None),
        };
        Some(Self {
            group: name("group")?,
            kind: name("kind")?,
            name: name("name")?,
            namespace: name("namespace")?,
            selectors,
        })
    }

    /// The one name that it is for, if it is no pattern.
    pub fn only_name(&self) -> Option<&str> {
        match &self.name {
            Some(Name::Exactly(name)) => Some(name),
            Some(Name::Matching(_)) | None => None,
        }
    }

    pub fn of_kind(kind: &str) -> Self {
        Self {
            kind: Some(Name::Exactly(kind.to_owned())),
            ..Self::default()
        }
    }

    pub fn may_be_for(&self, kind: &str) -> bool {
        self.kind.as_ref().is_none_or(|it| it.fits(kind))
    }

    /// Whether all but its selectors fit.
    pub fn names(&self, object: &Candidate<'_>) -> bool {
        let fits = |wanted: &Option<Name>, own: Option<&str>| {
            (wanted.as_ref()).is_none_or(|it| it.fits(own.unwrap_or_default()))
        };
        let is_in = |wanted: &Name| {
            let own = [object.written.namespace(), object.namespace];
            own == [None, None] || own.into_iter().flatten().any(|it| wanted.fits(it))
        };
        fits(&self.kind, object.written.kind())
            && fits(&self.group, object.written.api_group())
            && (self.name.as_ref()).is_none_or(|it| object.names.iter().any(|own| it.fits(own)))
            && self.namespace.as_ref().is_none_or(is_in)
    }

    pub fn has_selectors(&self) -> bool {
        !self.selectors.is_empty()
    }

    /// For the object as the patches so far have left it.
    pub fn selects(&self, object: &Node) -> bool {
        self.selectors.iter().all(|it| it.holds(object))
    }
}

impl Name {
    fn new(text: &str) -> Option<Self> {
        if text.contains(['.', '*', '|', '(', '[', '+', '^', '$', '?', '{', '\\']) {
            Regex::new(&format!("^(?:{text})$"))
                .ok()
                .map(Self::Matching)
        } else {
            Some(Self::Exactly(text.to_owned()))
        }
    }

    fn fits(&self, own: &str) -> bool {
        match self {
            Self::Exactly(name) => name == own,
            Self::Matching(expression) => expression.is_match(own),
        }
    }
}

impl Selector {
    /// `KEY`, `!KEY`, `KEY=VALUE`, `KEY!=VALUE`, `KEY in (VALUE, …)` or `KEY notin (VALUE, …)`.
    fn new(map: &'static str, term: &str) -> Option<Self> {
        let (key, values, is_negated) = if let Some((start, list)) = term.split_once('(') {
            let (key, operator) = start.trim_end().rsplit_once(' ')?;
            let values = Some(list.strip_suffix(')')?);
            match operator {
                "in" => (key, values, false),
                "notin" => (key, values, true),
                _ => return None,
            }
        } else if let Some((key, value)) = term.split_once('=') {
            let value = Some(value.trim_start_matches('='));
            (key.trim_end_matches('!'), value, key.ends_with('!'))
        } else {
            (term.trim_start_matches('!'), None, term.starts_with('!'))
        };
        let listed = |list: &str| list.split(',').map(|it| it.trim().to_owned()).collect();
        (!key.trim().contains([' ', '<', '>'])).then(|| Self {
            map,
            key: key.trim().to_owned(),
            values: values.map(listed),
            is_negated,
        })
    }

    fn holds(&self, object: &Node) -> bool {
        let found = object.at(self.map).and_then(|all| all.get(&self.key));
        let is_listed = |found: &Node| {
            let own = found.text().unwrap_or_default();
            (self.values.as_ref()).is_none_or(|all| all.iter().any(|it| it == own))
        };
        found.is_some_and(is_listed) != self.is_negated
    }
}

/// What stands between the commas that are outside parentheses.
fn terms(selector: &str) -> impl Iterator<Item = &str> {
    let mut is_in_list = false;
    selector.split(move |letter| {
        is_in_list = (is_in_list || letter == '(') && letter != ')';
        letter == ',' && !is_in_list
    })
}
