//! A document → what it says of each workload whose field rules select it.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::chosen::ChosenWorkloads;
use super::deployment::Deployment;
use crate::aws::arn::check_region;
use crate::catalog::{AccountNames, Catalog, FieldRules, FieldSettings, Unset};
use crate::input::placeholder::{is_final, take_defaults};
use crate::input::{Document, KeyMatch, Node, Source, Value};
use crate::model::{ConfigAssumption, DeploymentId, Error, Origin, Result, Truth};

/// The key under which rules find what other documents say of one.
pub const RELATED: &str = "related";

/// Looks up the catalog's field rules.
pub struct Describer<'a> {
    pub catalog: &'a Catalog,
    by_kind: HashMap<String, Rc<[Rules]>>,
}

/// One workload's rules for a kind of document.
#[derive(Clone)]
pub struct Rules {
    pub workload: String,
    pub fields: Rc<FieldRules>,
}

/// What one or more documents say of a deployment.
#[derive(Clone)]
pub struct Description {
    pub workload: String,
    pub id: Option<DeploymentId>,
    pub origin: Origin,
    pub settings: FieldSettings,
    pub accounts: Vec<AccountNames>,
    pub assumptions: BTreeSet<ConfigAssumption>,
}

/// A document as its rules see it.
#[derive(Clone)]
pub struct View {
    pub document: Document,
    pub keys: KeyMatch,
    pub unset: Unset,
    took_defaults: bool,
}

impl View {
    pub fn new(mut document: Document) -> Self {
        let took_defaults = take_defaults(&mut document.root);
        Self {
            document,
            keys: KeyMatch::Exact,
            unset: Unset::IsDefault,
            took_defaults,
        }
    }

    /// With each item in the place of the whole list.
    fn for_each(&self, list: Option<&str>) -> Vec<Cow<'_, Self>> {
        let found = list.and_then(|path| Some((path, self.document.root.at(path)?.items())));
        let Some((path, items @ [_, _, ..])) = found else {
            return vec![Cow::Borrowed(self)];
        };
        let mut rest = self.clone();
        (rest.document.root).set(path.split('.'), Node::new(0, Value::Null));
        let with_only = |item: &Node| {
            let mut view = rest.clone();
            view.document.origin = view.document.origin.on_line(item.line);
            view.document.root.set(path.split('.'), item.clone());
            Cow::Owned(view)
        };
        items.iter().map(with_only).collect()
    }

    /// Adds something that another document says.
    pub fn relate(&mut self, name: &str, mut node: Node) {
        node.move_to(self.document.root.line);
        self.document.root.set([RELATED, name], node);
    }
}

impl<'a> Describer<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            by_kind: HashMap::new(),
        }
    }

    pub fn rules(&mut self, kind: &str) -> Result<Rc<[Rules]>> {
        if let Some(known) = self.by_kind.get(kind) {
            return Ok(known.clone());
        }
        let all = self.catalog.field_rules(kind)?.into_iter();
        let rules: Rc<[_]> = all
            .map(|(workload, fields)| Rules {
                workload,
                fields: Rc::new(fields),
            })
            .collect();
        self.by_kind.insert(kind.to_owned(), rules.clone());
        Ok(rules)
    }

    /// The rules of the workloads that a document concerns.
    pub fn selecting(&mut self, kind: &str, view: &View) -> Result<Vec<Rules>> {
        let mut selecting = Vec::new();
        for rules in self.rules(kind)?.iter() {
            if rules.fields.selects(view.document.fields(view.keys))? {
                selecting.push(rules.clone());
            }
        }
        Ok(selecting)
    }

    /// Whether a placeholder decides if it concerns some workload.
    pub fn is_undecided(&mut self, kind: &str, view: &View) -> Result<bool> {
        let fields = view.document.fields(view.keys);
        let rules = self.rules(kind)?;
        let each: Result<Vec<_>> = rules.iter().map(|it| it.fields.concerns(fields)).collect();
        Ok(each?.contains(&Truth::Unknown))
    }

    /// As [`Self::selecting`], each with the document as it reads it: once, or once for each item of a list.
    pub fn selecting_each(&mut self, kind: &str, view: &View) -> Result<Vec<(Rules, View)>> {
        let mut selecting = Vec::new();
        for rules in self.rules(kind)?.iter() {
            for view in view.for_each(rules.fields.one_for_each.as_deref()) {
                if rules.fields.selects(view.document.fields(view.keys))? {
                    selecting.push((rules.clone(), view.into_owned()));
                }
            }
        }
        Ok(selecting)
    }

    /// Adds the document's deployments, and says whether there are any. `finish` adds to each what takes logic.
    pub fn deploy(
        &mut self,
        kind: &str,
        view: &View,
        chosen: &mut ChosenWorkloads,
        finish: impl Fn(&mut Deployment) -> Result<()>,
    ) -> Result<bool> {
        let selecting = self.selecting(kind, view)?;
        for rules in &selecting {
            let mut deployment = rules
                .describe(view)?
                .into_deployment(chosen, self.catalog)?;
            finish(&mut deployment)?;
            let workload = chosen.choose(&rules.workload, self.catalog)?;
            workload.deployments.push(deployment);
        }
        Ok(!selecting.is_empty())
    }
}

impl Rules {
    pub fn describe(&self, view: &View) -> Result<Description> {
        let opened;
        let mut document = &view.document;
        if !self.fields.embedded.is_empty() {
            opened = with_embedded(document, &self.fields.embedded)?;
            document = &opened;
        }
        let fields = document.fields(view.keys);
        let name = |path| fields.text(path).filter(|name| is_final(name));
        let id = match &self.fields.id {
            Some(path) => name(path).map(DeploymentId::new),
            None => name("metadata.name")
                .map(|own| DeploymentId::namespaced(name("metadata.namespace"), own)),
        };
        let settings = self.fields.apply(fields, view.unset)?;
        let features = settings.features.iter();
        let mut assumptions: BTreeSet<_> = features
            .filter(|(_, is_on)| **is_on == Truth::Unknown)
            .map(|(name, _)| ConfigAssumption::FeatureBothWays(name.clone()))
            .collect();
        if view.took_defaults {
            assumptions.insert(ConfigAssumption::PlaceholderDefaults);
        }
        Ok(Description {
            workload: self.workload.clone(),
            id,
            origin: document.origin.clone(),
            settings,
            accounts: self.fields.accounts(fields, view.unset)?,
            assumptions,
        })
    }

    /// The same for an object whose reader does not look at its region. A wrong one would stop the whole run.
    pub fn describe_verified(&self, view: &View) -> Result<Description> {
        let description = self.describe(view)?;
        let regions = description.settings.final_variables().remove("region");
        for region in regions.into_iter().flatten() {
            check_region(&region).map_err(|error| error.at(&description.origin))?;
        }
        Ok(description)
    }

    /// Whether they read this part of what other documents say.
    pub fn reads_related(&self, name: &str) -> bool {
        let start = format!("{RELATED}.{name}");
        let mut paths = self.fields.paths();
        paths.any(|path| path.trim_start_matches('/').starts_with(&start))
    }
}

impl Description {
    /// Adds what another document says of the same deployment.
    pub fn absorb(&mut self, part: Self) {
        self.settings.absorb(part.settings);
        self.assumptions.extend(part.assumptions);
    }

    pub fn into_deployment(
        self,
        chosen: &ChosenWorkloads,
        catalog: &Catalog,
    ) -> Result<Deployment> {
        let mut deployment = chosen.blank_deployment(&self.workload, catalog, &self.origin)?;
        deployment.id.clone_from(&self.id);
        self.add_to(&mut deployment);
        Ok(deployment)
    }

    pub fn add_to(mut self, deployment: &mut Deployment) {
        let stated = std::mem::take(&mut self.settings.assumed).into_iter();
        let assumptions = &mut deployment.assumptions;
        assumptions.extend(stated.map(ConfigAssumption::Stated));
        assumptions.extend(self.assumptions);
        deployment.selection.learn(self.settings);
    }
}

fn with_embedded(document: &Document, paths: &[String]) -> Result<Document> {
    let mut opened = document.clone();
    for path in paths {
        if let Some(found) = opened.root.at(path) {
            let tree_of = |text| embedded_tree(text, path, &document.origin);
            let tree = match &found.value {
                Value::List(items) => {
                    let trees = items.iter().map(tree_of).collect::<Result<_>>()?;
                    Node::new(found.line, Value::List(trees))
                }
                _ => tree_of(found)?,
            };
            opened.root.set(path.split('.'), tree);
        }
    }
    Ok(opened)
}

/// The tree that a field holds as text.
pub fn embedded_tree(node: &Node, path: &str, file: &Origin) -> Result<Node> {
    let Some(text) = node.text() else {
        return Ok(node.clone());
    };
    // A parser's message may quote the text, which may hold secrets.
    let documents = Source::new(&file.file, text).documents().map_err(|_| {
        Error::new(format!("the text of `{path}` is not YAML"))
            .cure("correct it, or render it first")
            .at(&file.on_line(node.line))
    })?;
    let first = documents.into_iter().next();
    let mut tree = first.map_or_else(|| Node::of_entries(0, []), |document| document.root);
    tree.move_to(node.line);
    Ok(tree)
}
