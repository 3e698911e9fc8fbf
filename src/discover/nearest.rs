//! Telling which of several namesakes a file means, by where they lie.
//!
//! A repository has a folder for each cluster or overlay, and nothing in a manifest says which others it goes with.

use std::collections::HashMap;
use std::path::Path;

use crate::model::Origin;

/// Things by every folder that their files are under.
pub struct Nearest<'a, T>(HashMap<&'a Path, Vec<T>>);

impl<T> Default for Nearest<'_, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<'a, T: Clone> Nearest<'a, T> {
    pub fn add(&mut self, origin: &'a Origin, thing: T) {
        for folder in folders(origin) {
            self.0.entry(folder).or_default().push(thing.clone());
        }
    }

    /// All that are under the lowest of a file's folders that has any.
    pub fn to(&self, origin: &Origin) -> Vec<T> {
        let found = folders(origin).find_map(|folder| self.0.get(folder));
        found.cloned().unwrap_or_default()
    }
}

/// From a file's own folder up. The empty path is above relative and absolute ones alike.
fn folders(origin: &Origin) -> impl Iterator<Item = &Path> {
    let above = Path::new(&*origin.file).ancestors().skip(1);
    above
        .filter(|folder| !folder.as_os_str().is_empty())
        .chain([Path::new("")])
}

/// Kubernetes objects, or what stands for them, by name and namespace.
pub struct ByName<'a, T> {
    in_namespace: HashMap<(&'a str, Option<&'a str>), Nearest<'a, T>>,
    anywhere: HashMap<&'a str, Nearest<'a, T>>,
}

impl<T> Default for ByName<'_, T> {
    fn default() -> Self {
        Self {
            in_namespace: HashMap::new(),
            anywhere: HashMap::new(),
        }
    }
}

impl<'a, T: Clone> ByName<'a, T> {
    pub fn add(&mut self, name: &'a str, namespace: Option<&'a str>, origin: &'a Origin, thing: T) {
        let in_namespace = self.in_namespace.entry((name, namespace)).or_default();
        in_namespace.add(origin, thing.clone());
        self.anywhere.entry(name).or_default().add(origin, thing);
    }

    /// Wherever they lie.
    pub fn all(&self, name: &str, namespace: Option<&str>) -> Vec<T> {
        let everywhere = Origin::file("");
        let Some(namespace) = namespace else {
            return self.find(name, None, &everywhere);
        };
        let namesakes = [Some(namespace), None].into_iter();
        namesakes
            .filter_map(|namespace| self.in_namespace.get(&(name, namespace)))
            .flat_map(|all| all.to(&everywhere))
            .collect()
    }

    /// The nearest to a file. Kustomize may add a namespace later, so one that is left out fits any.
    pub fn find(&self, name: &str, namespace: Option<&str>, from: &Origin) -> Vec<T> {
        let namesakes = match namespace {
            Some(_) => [namespace, None]
                .into_iter()
                .find_map(|namespace| self.in_namespace.get(&(name, namespace))),
            None => self.anywhere.get(name),
        };
        namesakes.map(|all| all.to(from)).unwrap_or_default()
    }
}
