//! Which file of a crate uses which, read from its source.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;

use syn::buffer::{Cursor, TokenBuffer};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// For each file, the files that define what it uses, with the names of those items.
pub type Edges = BTreeMap<String, BTreeMap<String, BTreeSet<String>>>;

type Segments = Vec<String>;

/// Files are named from the folder of `lib.rs`. Code under `#[cfg(test)]` is left out.
pub struct Graph {
    pub uses: Edges,
    /// What `pub use` passes on, which is no use of it.
    pub reexports: Edges,
    /// The modules that `lib.rs` declares.
    pub top_modules: BTreeSet<String>,
}

#[derive(Default)]
struct Module {
    file: String,
    items: BTreeSet<String>,
    /// What each `use` brings into scope, by its name here.
    imports: Vec<(String, Segments)>,
    globs: Vec<Segments>,
    used: BTreeSet<Segments>,
    reexported: BTreeSet<Segments>,
    /// The names of variables, which may also be those of items.
    variables: BTreeSet<String>,
}

#[derive(Clone)]
enum Target {
    Module(Segments),
    Item { file: String, name: String },
}

struct Crate<'a> {
    folder: &'a Path,
    modules: BTreeMap<Segments, Module>,
}

impl Graph {
    pub fn read(folder: &Path) -> Self {
        let mut source = Crate {
            folder,
            modules: BTreeMap::new(),
        };
        source.add_file(Vec::new(), "lib.rs");
        Self {
            uses: source.edges(|module| &module.used),
            reexports: source.edges(|module| &module.reexported),
            top_modules: source
                .modules
                .keys()
                .filter_map(|path| path.first().cloned())
                .collect(),
        }
    }

    /// The shortest circle through each file that is on one, each once, from its first file by name.
    pub fn circles(&self) -> BTreeSet<Vec<&str>> {
        let mut circles = BTreeSet::new();
        for mut circle in self
            .uses
            .keys()
            .filter_map(|file| self.circle_through(file))
        {
            let first = (0..circle.len()).min_by_key(|&at| circle[at]).unwrap();
            circle.rotate_left(first);
            circles.insert(circle);
        }
        circles
    }

    fn circle_through<'a>(&'a self, start: &'a str) -> Option<Vec<&'a str>> {
        let (mut paths, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(path) = paths.pop_front() {
            for next in self.uses[path[path.len() - 1]].keys() {
                if next == start {
                    return Some(path);
                }
                if seen.insert(next) {
                    paths.push_back([&path[..], &[next]].concat());
                }
            }
        }
        None
    }

    /// A line for each step of a circle.
    pub fn describe(&self, circle: &[&str]) -> String {
        let steps = circle.iter().zip(circle.iter().cycle().skip(1));
        steps
            .map(|(user, used)| {
                let names = Vec::from_iter(self.uses[*user][*used].iter().cloned());
                format!("{user} uses {used}: {}\n", names.join(", "))
            })
            .collect()
    }
}

impl Crate<'_> {
    fn add_file(&mut self, path: Segments, file: &str) {
        let text = fs::read_to_string(self.folder.join(file)).unwrap();
        let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        self.add_module(path, file, &syntax.items);
    }

    fn add_module(&mut self, path: Segments, file: &str, items: &[Item]) {
        let mut module = Module {
            file: file.to_owned(),
            ..Module::default()
        };
        for item in items {
            let (name, attributes) = name_and_attributes(item);
            if attributes.iter().any(is_cfg_test) {
                continue;
            }
            let Item::Mod(child) = item else {
                module.items.extend(name.map(ToString::to_string));
                module.visit_item(item);
                continue;
            };
            let path = [&path[..], &[child.ident.to_string()]].concat();
            let stem = path.join("/");
            if let Some((_, items)) = &child.content {
                self.add_module(path, file, items);
            } else if self.folder.join(format!("{stem}.rs")).exists() {
                self.add_file(path, &format!("{stem}.rs"));
            } else {
                self.add_file(path, &format!("{stem}/mod.rs"));
            }
        }
        self.modules.insert(path, module);
    }

    fn edges(&self, paths: fn(&Module) -> &BTreeSet<Segments>) -> Edges {
        let mut edges = Edges::new();
        for (here, module) in &self.modules {
            let used = edges.entry(module.file.clone()).or_default();
            for path in paths(module) {
                if matches!(&path[..], [name] if module.variables.contains(name)) {
                    continue;
                }
                for target in self.resolve(here, path, &mut Vec::new()) {
                    if let Target::Item { file, name } = target
                        && file != module.file
                    {
                        used.entry(file).or_default().insert(name);
                    }
                }
            }
        }
        edges
    }

    /// Several targets where a module and a function share a name, and none for another crate's path.
    /// `open` holds the lookups under way, since imports may lead back to themselves.
    fn resolve(&self, from: &[String], path: &[String], open: &mut Vec<Segments>) -> Vec<Target> {
        let mut targets = vec![Target::Module(from.to_vec())];
        for segment in path {
            let module = targets.iter().find_map(|target| match target {
                Target::Module(module) => Some(module.clone()),
                Target::Item { .. } => None,
            });
            // The rest names a variant or an associated item.
            let Some(mut module) = module else { break };
            targets = match segment.as_str() {
                "crate" => vec![Target::Module(Vec::new())],
                "self" => vec![Target::Module(module)],
                "super" => {
                    module.pop();
                    vec![Target::Module(module)]
                }
                _ => self.look_up(&module, segment, open),
            };
        }
        targets
    }

    fn look_up(&self, here: &[String], name: &str, open: &mut Vec<Segments>) -> Vec<Target> {
        let path = [here, &[name.to_owned()]].concat();
        let module = &self.modules[here];
        let mut targets = Vec::new();
        if self.modules.contains_key(&path) {
            targets.push(Target::Module(path.clone()));
        }
        if module.items.contains(name) {
            targets.push(Target::Item {
                file: module.file.clone(),
                name: name.to_owned(),
            });
        }
        if open.contains(&path) {
            return targets;
        }
        open.push(path);
        // A module does not shadow a function of its name.
        let mut is_named = module.items.contains(name);
        for (_, import) in module.imports.iter().filter(|(own, _)| own == name) {
            targets.extend(self.resolve(here, import, open));
            is_named = true;
        }
        if !is_named {
            for glob in &module.globs {
                for target in self.resolve(here, glob, open) {
                    if let Target::Module(other) = target {
                        targets.extend(self.look_up(&other, name, open));
                    }
                }
            }
        }
        open.pop();
        targets
    }
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: Segments, is_reexport: bool) {
        let (segment, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(tree, path.clone(), is_reexport);
                }
                return;
            }
            UseTree::Glob(_) => (None, None),
            UseTree::Name(leaf) => (Some(&leaf.ident), None),
            UseTree::Rename(leaf) => (Some(&leaf.ident), Some(leaf.rename.to_string())),
        };
        if let Some(segment) = segment {
            if segment != "self" {
                path.push(segment.to_string());
            }
            let name = name.unwrap_or_else(|| path[path.len() - 1].clone());
            self.imports.push((name, path.clone()));
        } else {
            self.globs.push(path.clone());
        }
        if is_reexport {
            self.reexported.insert(path);
        } else {
            self.used.insert(path);
        }
    }

    /// Every `a::b::c` among the tokens of a macro or an attribute, but for fields and methods.
    fn add_tokens(&mut self, mut cursor: Cursor<'_>) {
        let mut follows_dot = false;
        while let Some((_, mut rest)) = cursor.token_tree() {
            if let Some((inside, ..)) = cursor.any_group() {
                self.add_tokens(inside);
            } else if let Some(after) = past(cursor, "..") {
                rest = after;
            } else if let Some((first, _)) = cursor.ident() {
                let mut path = vec![first.to_string()];
                while let Some((segment, after)) = past(rest, "::").and_then(Cursor::ident) {
                    path.push(segment.to_string());
                    rest = after;
                }
                if !follows_dot {
                    self.used.insert(path);
                }
            }
            follows_dot = past(cursor, ".") == Some(rest);
            cursor = rest;
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        let is_reexport = !matches!(item.vis, Visibility::Inherited);
        self.add_use(&item.tree, Vec::new(), is_reexport);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|part| part.ident.to_string());
        self.used.insert(segments.collect());
        visit::visit_path(self, path);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.variables.insert(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(TokenBuffer::new2(call.tokens.clone()).begin());
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if let syn::Meta::List(list) = &attribute.meta {
            self.add_tokens(TokenBuffer::new2(list.tokens.clone()).begin());
        }
    }
}

fn past<'a>(cursor: Cursor<'a>, punctuation: &str) -> Option<Cursor<'a>> {
    punctuation.chars().try_fold(cursor, |cursor, wanted| {
        let (found, rest) = cursor.punct()?;
        (found.as_char() == wanted).then_some(rest)
    })
}

fn is_cfg_test(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute
            .parse_args::<syn::Ident>()
            .is_ok_and(|name| name == "test")
}

fn name_and_attributes(item: &Item) -> (Option<&syn::Ident>, &[Attribute]) {
    match item {
        Item::Const(item) => (Some(&item.ident), &item.attrs),
        Item::Enum(item) => (Some(&item.ident), &item.attrs),
        Item::Fn(item) => (Some(&item.sig.ident), &item.attrs),
        Item::Macro(item) => (item.ident.as_ref(), &item.attrs),
        Item::Mod(item) => (Some(&item.ident), &item.attrs),
        Item::Static(item) => (Some(&item.ident), &item.attrs),
        Item::Struct(item) => (Some(&item.ident), &item.attrs),
        Item::Trait(item) => (Some(&item.ident), &item.attrs),
        Item::Type(item) => (Some(&item.ident), &item.attrs),
        Item::Impl(item) => (None, &item.attrs),
        Item::Use(item) => (None, &item.attrs),
        _ => (None, &[]),
    }
}
