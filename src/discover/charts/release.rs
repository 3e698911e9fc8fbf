//! One chart with its values.

use crate::catalog::Unset;
use crate::discover::described::View;
use crate::discover::resource::Resource;
use crate::input::{Document, Node};
use crate::model::Origin;

/// Helm cuts a name to what Kubernetes takes.
const LONGEST_NAME: usize = 63;

/// One chart as some tool will install it.
pub struct Release {
    pub chart: Option<String>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub values: Node,
    /// The field that brings in further values, and where it stands.
    pub more_values: Option<(&'static str, Origin)>,
    pub origin: Origin,
}

impl Release {
    /// What the rules for its chart read: `values`, and `release` with the names that Helm would use.
    pub fn view(&self, resource: &Resource) -> View {
        let line = resource.document.root.line;
        let texts = |entries: [(&'static str, Option<&str>); 3]| {
            let given = entries.into_iter();
            Node::of_entries(
                line,
                given.filter_map(|(key, text)| Some((key, Node::of_text(line, text?)))),
            )
        };
        let full_name = self.full_name();
        let release = texts([
            ("name", self.name.as_deref()),
            ("namespace", self.namespace.as_deref()),
            ("fullname", full_name.as_deref()),
        ]);
        let metadata = texts([
            ("name", resource.name()),
            ("namespace", self.namespace.as_deref()),
            ("chart", self.chart.as_deref()),
        ]);
        let entries = [
            ("metadata", metadata),
            ("release", release),
            ("values", self.values.clone()),
        ];
        let mut view = View::new(Document {
            origin: self.origin.clone(),
            root: Node::of_entries(line, entries),
        });
        if self.more_values.is_some() {
            view.unset = Unset::IsUnknown;
        }
        view
    }

    /// As in the helper that `helm create` writes, which most charts keep.
    fn full_name(&self) -> Option<String> {
        if let Some(name) = self.values.text_at("fullnameOverride") {
            return Some(name.to_owned());
        }
        let chart = self
            .values
            .text_at("nameOverride")
            .or(self.chart.as_deref())?;
        let release = self.name.as_ref().filter(|_| self.more_values.is_none())?;
        let whole = if release.contains(chart) {
            release.clone()
        } else {
            format!("{release}-{chart}")
        };
        let cut: String = whole.chars().take(LONGEST_NAME).collect();
        Some(cut.trim_end_matches('-').to_owned())
    }
}

/// A chart's name, from that or from its path or URL.
pub fn chart_name(place: &str) -> Option<String> {
    let last = place.trim_end_matches('/').rsplit('/').next()?;
    Some(last.to_owned())
}

/// The keys in a name as `helm --set` takes it: `a.b\.c[0]` has `a`, `b.c` and `0`.
pub fn set_keys(name: &str) -> Vec<String> {
    let (mut keys, mut key) = (Vec::new(), String::new());
    let mut letters = name.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => key.extend(letters.next()),
            '.' | '[' => keys.push(std::mem::take(&mut key)),
            ']' | '"' => {}
            _ => key.push(letter),
        }
    }
    keys.push(key);
    keys
}
