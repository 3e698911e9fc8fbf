//! Changing a tree, to read a document as the tool that fills it in would leave it.

use super::node::{Node, Value};

/// No object's fields are nested deeper.
const MOST_KEYS: usize = 32;

impl Node {
    pub fn of_text(line: usize, text: &str) -> Self {
        Self::new(line, Value::Text(text.to_owned()))
    }

    pub fn of_entries<'a>(line: usize, entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let entries = entries.into_iter();
        let entries = entries.map(|(key, node)| (key.to_owned(), node));
        Self::new(line, Value::Map(entries.collect()))
    }

    /// The value under these keys, made if need be. In a list a key is an index, and any other adds an item.
    pub fn place<'a>(&mut self, keys: impl IntoIterator<Item = &'a str>) -> Option<&mut Self> {
        keys.into_iter().try_fold(self, Self::child)
    }

    pub fn set<'a>(&mut self, keys: impl IntoIterator<Item = &'a str>, value: Self) {
        if let Some(place) = self.place(keys) {
            *place = value;
        }
    }

    /// The same for a JSON Pointer.
    pub fn set_at_pointer(&mut self, pointer: &str, value: Self) {
        if let Some(place) = self.place_at_pointer(pointer) {
            *place = value;
        }
    }

    /// As [`Self::place`], for a JSON Pointer.
    pub fn place_at_pointer(&mut self, pointer: &str) -> Option<&mut Self> {
        let keys = pointer.split('/').skip(1).take(MOST_KEYS);
        let keys: Vec<_> = keys
            .map(|key| key.replace("~1", "/").replace("~0", "~"))
            .collect();
        self.place(keys.iter().map(String::as_str))
    }

    /// How many values it holds, itself included.
    pub fn size(&self) -> usize {
        1 + match &self.value {
            Value::List(items) => items.iter().map(Self::size).sum(),
            Value::Map(entries) => entries.iter().map(|(_, it)| it.size()).sum(),
            Value::Null | Value::Bare(_) | Value::Text(_) => 0,
        }
    }

    /// Whether some text in it passes the test.
    pub fn has_text(&self, test: &impl Fn(&str) -> bool) -> bool {
        match &self.value {
            Value::List(items) => items.iter().any(|item| item.has_text(test)),
            Value::Map(entries) => entries.iter().any(|(_, it)| it.has_text(test)),
            Value::Bare(text) | Value::Text(text) => test(text),
            Value::Null => false,
        }
    }

    /// Changes each text in it.
    pub fn map_texts(&mut self, change: &impl Fn(&str) -> String) {
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.map_texts(change)),
            Value::Map(entries) => entries.iter_mut().for_each(|(_, it)| it.map_texts(change)),
            Value::Bare(text) | Value::Text(text) => *text = change(text),
            Value::Null => {}
        }
    }

    /// Lays another tree over it, as Helm and Kustomize do: maps merge, and all else is replaced.
    pub fn overlay(&mut self, over: &Self) {
        if !(self.is_map() && over.is_map()) {
            return self.clone_from(over);
        }
        for (key, value) in over.entries() {
            if let Some(own) = self.child(key) {
                own.overlay(value);
            }
        }
    }

    /// Puts all of it on one line, for a tree that was text within another document.
    pub fn move_to(&mut self, line: usize) {
        self.line = line;
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.move_to(line)),
            Value::Map(entries) => entries.iter_mut().for_each(|(_, it)| it.move_to(line)),
            Value::Null | Value::Bare(_) | Value::Text(_) => {}
        }
    }

    /// `None` below a single value.
    fn child(&mut self, key: &str) -> Option<&mut Self> {
        let blank = Self::new(self.line, Value::Null);
        if self.is_null() {
            self.value = match key {
                "0" | "-" => Value::List(Vec::new()),
                _ => Value::Map(Vec::new()),
            };
        }
        match &mut self.value {
            Value::Map(entries) => {
                let known = entries.iter().position(|(name, _)| name == key);
                let place = known.unwrap_or_else(|| {
                    entries.push((key.to_owned(), blank));
                    entries.len() - 1
                });
                entries.get_mut(place).map(|(_, node)| node)
            }
            Value::List(items) => {
                let known = key.parse().ok().filter(|index| *index < items.len());
                let place = known.unwrap_or_else(|| {
                    items.push(blank);
                    items.len() - 1
                });
                items.get_mut(place)
            }
            Value::Null | Value::Bare(_) | Value::Text(_) => None,
        }
    }
}
