//! One change of one resource, as the document that its type's rules read, and the deployment that such changes make.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use crate::catalog::{
    Applied, Catalog, Identity, NamedPrincipal, Object, RequestRule, ResourceType, Selection,
    Template, Tool, Wanted,
};
use crate::discover::deployment::Deployment;
use crate::input::placeholder::{MAYBE, UNKNOWN, as_pattern};
use crate::input::{Document, KeyMatch, Node, Value};
use crate::model::reason::Unchecked;
use crate::model::{ConfigAssumption, Origin, Phase, Phases, Result, Truth};

/// A resource's attributes, as far as its type's rules want them. What is not set is left out.
#[derive(Clone, Default)]
pub struct Attributes {
    pub values: BTreeMap<String, Node>,
    /// For an attribute that refers to other resources, theirs.
    pub linked: BTreeMap<String, Vec<Self>>,
    /// The fields of `self` that are particular to its cloud.
    pub own: BTreeMap<&'static str, Node>,
}

/// The attribute by which needs can name a resource that AWS has yet to: its address, in brackets.
const PLANNED_AS: &str = "planned_as";
/// The same of a KMS key alone, for an attribute that also refers to other resources.
const PLANNED_KEY: &str = "planned_key";
const KEY_TYPES: [&str; 2] = ["aws_kms_key", "AWS::KMS::Key"];

impl Attributes {
    pub fn set_address(&mut self, kind: &str, address: &str, wanted: &Wanted) {
        for name in [PLANNED_AS, PLANNED_KEY] {
            if wanted.values.contains(name) && (name == PLANNED_AS || KEY_TYPES.contains(&kind)) {
                let address = Node::of_text(0, &format!("({address})"));
                self.values.insert(name.to_owned(), address);
            }
        }
    }
}

/// What happens to a resource.
#[derive(Clone)]
pub enum Action {
    Create,
    Update(Update),
    Delete,
    /// It is only read.
    Keep,
}

#[derive(Clone, Default)]
pub struct Update {
    /// Unknown where the new value may turn out to be the old one.
    pub attributes: BTreeMap<String, Truth>,
    /// Whether anything besides its tags changes.
    pub is_of_more_than_tags: Option<Truth>,
    /// The tags that are added or get another value.
    pub tags: Option<Node>,
    pub removes_tags: bool,
}

/// All that is the same for each action on one resource.
pub struct Changed<'a> {
    pub kind: &'a str,
    pub origin: Origin,
    pub region: Option<&'a str>,
    /// Its ARN, if it exists.
    pub arn: Option<&'a str>,
    pub attributes: Attributes,
    pub applied: Applied,
}

/// Gathers the changes of one plan or template.
pub struct Changes<'a> {
    catalog: &'a Catalog,
    tool: Tool,
    types: HashMap<String, Option<Rc<ResourceType>>>,
    objects: Vec<Object>,
    pub unchecked: Vec<(Unchecked, Origin)>,
    /// The identities besides the workload's own, each with what it is and who.
    pub others: BTreeMap<String, (String, NamedPrincipal)>,
}

impl<'a> Changes<'a> {
    pub fn new(catalog: &'a Catalog, tool: Tool) -> Self {
        Self {
            catalog,
            tool,
            types: HashMap::new(),
            objects: Vec::new(),
            unchecked: Vec::new(),
            others: BTreeMap::new(),
        }
    }

    /// `None` for a type that nothing maps. Its resource is then unchecked.
    pub fn rules(&mut self, kind: &str, origin: &Origin) -> Result<Option<Rc<ResourceType>>> {
        if !self.types.contains_key(kind) {
            let rules = self.catalog.resource_type(kind)?.map(Rc::new);
            self.types.insert(kind.to_owned(), rules);
        }
        let rules = self.types.get(kind).cloned().flatten();
        if rules.is_none() {
            let why = Unchecked::ResourceType(kind.to_owned());
            self.unchecked.push((why, origin.clone()));
        }
        Ok(rules)
    }

    /// One Azure operation, which the resource's `kind` names.
    pub fn add_call(&mut self, call: &Changed<'_>) -> Result<()> {
        if !self.types.contains_key(call.kind) {
            let rules = ResourceType::of_call(call.kind)?.map(Rc::new);
            self.types.insert(call.kind.to_owned(), rules);
        }
        if let Some(rules) = self.rules(call.kind, &call.origin)? {
            self.add(call, &rules, &Action::Keep);
        }
        Ok(())
    }

    pub fn add(&mut self, resource: &Changed<'_>, rules: &ResourceType, action: &Action) {
        let (phase, update) = match action {
            Action::Create => (Phase::Create, None),
            Action::Update(update) => (Phase::Update, Some(update)),
            Action::Delete => (Phase::Delete, None),
            Action::Keep => (Phase::Run, None),
        };
        self.push(resource, rules, [phase].into(), update);
    }

    /// What could happen to it later: a change of anything that is set or of its tags, and its end.
    pub fn add_later(&mut self, resource: &Changed<'_>, rules: &ResourceType, set: BTreeSet<&str>) {
        let attributes = set.into_iter().chain([self.tool.tags()]);
        let update = Update {
            attributes: attributes.map(|it| (it.to_owned(), Truth::True)).collect(),
            is_of_more_than_tags: Some(Truth::True),
            tags: Some(Node::of_text(0, UNKNOWN)),
            removes_tags: true,
        };
        let phases = [Phase::Update, Phase::Delete].into();
        self.push(resource, rules, phases, Some(&update));
    }

    fn push(
        &mut self,
        resource: &Changed<'_>,
        rules: &ResourceType,
        phases: Phases,
        update: Option<&Update>,
    ) {
        let document = Document {
            origin: resource.origin.clone(),
            root: self.tree(resource, rules, update),
        };
        let fields = document.fields(KeyMatch::Exact);
        match RequestRule::of_object(&rules.rules.requests, fields) {
            Ok(requests) => self.objects.push(Object {
                kind: resource.kind.to_owned(),
                region: resource.region.map(str::to_owned),
                applied: Some(resource.applied.clone()),
                document,
                phases,
                requests,
            }),
            Err(error) => {
                let (cause, cure) = (error.cause, error.cure);
                let why = Unchecked::Unreadable { cause, cure };
                self.unchecked.push((why, document.origin));
            }
        }
    }

    /// docs/workloads.md describes it.
    fn tree(&self, resource: &Changed<'_>, rules: &ResourceType, update: Option<&Update>) -> Node {
        let values = &resource.attributes.values;
        let text = |attribute: &str| values.get(attribute).and_then(Node::text);
        let prefix = text(&format!("{}_prefix", rules.name_from));
        // The two exclude each other, so beside a prefix the name is made up, whatever its expression refers to.
        let name = match (prefix, text(&rules.name_from)) {
            (Some(prefix), Some(MAYBE | UNKNOWN) | None) => format!("{prefix}*"),
            (_, name) => name.unwrap_or(UNKNOWN).to_owned(),
        };
        let path = text(&self.tool.attribute("Path")).unwrap_or("/");
        let tags = match update {
            Some(update) => update.tags.as_ref(),
            None => values.get(self.tool.tags()),
        };
        let mut tags = tags.cloned();
        if self.tool == Tool::CloudFormation {
            // The stack's own tags go with them, and are not in the template.
            let own = tags.iter().flat_map(Node::items).cloned();
            let all = own.chain([Node::of_text(0, UNKNOWN)]).collect();
            tags = Some(Node::new(0, Value::List(all)));
        }
        let mut roles = Vec::new();
        for (key, value) in values.iter().filter(|_| rules.wanted.roles) {
            add_roles(key, value, &mut roles);
        }
        let mut own = map([
            ("roles", Some(Node::new(0, Value::List(roles)))),
            ("name", Some(Node::of_text(0, &name))),
            ("path", Some(Node::of_text(0, path))),
            ("arn", resource.arn.map(|arn| Node::of_text(0, arn))),
            ("tags", tags),
            (
                "changed",
                update.and_then(|it| flag(it.is_of_more_than_tags?)),
            ),
        ]);
        for (key, value) in &resource.attributes.own {
            own.set([*key], value.clone());
        }
        let set = values.iter().map(|(key, it)| (&**key, flag(is_set(it))));
        let changed = update.into_iter().flat_map(|update| &update.attributes);
        let removes_tags = update.is_some_and(|update| update.removes_tags);
        let mut tree = Node::of_entries(
            0,
            [
                ("values", resource.attributes.tree()),
                ("self", own),
                ("set", map(set)),
                ("changed", map(changed.map(|(key, it)| (&**key, flag(*it))))),
                (
                    "removed",
                    map([(self.tool.tags(), flag(removes_tags.into()))]),
                ),
                ("linked", resource.attributes.linked_tree()),
            ],
        );
        tree.move_to(resource.origin.line.unwrap_or_default());
        tree
    }

    pub fn into_deployment(self, origin: &Origin) -> Result<Deployment> {
        let mut workload = self.catalog.workload(self.tool.file())?;
        workload.name = self.tool.workload().to_owned();
        for (name, (about, _)) in &self.others {
            workload.identities.push(Identity {
                name: name.clone(),
                about: about.clone(),
                ..Identity::default()
            });
        }
        for object in &self.objects {
            let acts = |it: &&mut Identity| {
                (object.applied.as_ref()).is_some_and(|applied| *applied.identity == *it.name)
            };
            if let Some(identity) = workload.identities.iter_mut().find(acts)
                && !identity.kinds.contains_key(&object.kind)
                && let Some(Some(known)) = self.types.get(&object.kind)
            {
                (identity.kinds).insert(object.kind.clone(), known.rules.clone());
            }
        }
        let others = self.others.into_iter();
        let mut deployment = Deployment::new(Selection {
            principals: others.map(|(name, (_, who))| (name, who)).collect(),
            objects: self.objects.into_iter().map(Arc::new).collect(),
            unchecked: self.unchecked,
            ..Selection::new(Arc::new(workload))
        });
        deployment.origin = Some(origin.clone());
        let version = self.tool.table().map(|table| table.version().to_owned());
        deployment.assumptions.extend(match self.tool {
            Tool::Terraform => version.map(ConfigAssumption::ProviderVersion),
            Tool::CloudFormation => version.map(ConfigAssumption::HandlersVersion),
            Tool::AzureRm | Tool::Arm => None,
        });
        Ok(deployment)
    }
}

impl Attributes {
    /// The Azure id that a template comes to, with a `*` for what is not set.
    pub fn fill(&self, id: &Template, subscription: &str) -> Option<String> {
        let own = Node::of_entries(0, self.own.iter().map(|(key, it)| (*key, it.clone())));
        let all = [
            ("values", self.tree()),
            ("linked", self.linked_tree()),
            ("self", own),
        ];
        let all = Node::of_entries(0, all);
        let values = |name: &str| {
            let texts = all.all_at(name).into_iter().filter_map(Node::text);
            let texts = texts.chain((name == "subscription").then_some(subscription));
            Ok(texts.take(1).map(|text| as_pattern(name, text)).collect())
        };
        Some(id.fill(&values).ok()?.pop()?.text)
    }

    fn tree(&self) -> Node {
        let values = self.values.iter();
        Node::of_entries(0, values.map(|(key, value)| (&**key, value.clone())))
    }

    fn linked_tree(&self) -> Node {
        let with_its_own = |other: &Self| {
            let mut tree = other.tree();
            tree.set(["linked"], other.linked_tree());
            tree
        };
        let lists = self.linked.iter().map(|(key, others)| {
            let list = Value::List(others.iter().map(with_its_own).collect());
            (&**key, Node::new(0, list))
        });
        Node::of_entries(0, lists)
    }
}

/// The ARNs, known or not, under keys such as `role_arn` and `ServiceRole`.
fn add_roles(key: &str, value: &Node, roles: &mut Vec<Node>) {
    let key_words = key.to_lowercase().replace('_', "");
    let is_of_role = ["role", "roles", "rolearn", "rolearns"]
        .iter()
        .any(|end| key_words.ends_with(end));
    match &value.value {
        Value::List(items) => items.iter().for_each(|item| add_roles(key, item, roles)),
        Value::Map(entries) => entries
            .iter()
            .for_each(|(key, it)| add_roles(key, it, roles)),
        Value::Text(text)
            if is_of_role && (text.contains(":role/") || [UNKNOWN, MAYBE].contains(&&**text)) =>
        {
            roles.push(value.clone());
        }
        Value::Text(_) | Value::Bare(_) | Value::Null => {}
    }
}

/// As the provider tests it, to which a type's zero is not set.
fn is_set(value: &Node) -> Truth {
    match value.text() {
        Some("false" | "0") => Truth::False,
        Some(MAYBE) => Truth::Unknown,
        _ => Truth::True,
    }
}

fn flag(truth: Truth) -> Option<Node> {
    match truth {
        Truth::True => Some(Node::of_text(0, "true")),
        Truth::Unknown => Some(Node::of_text(0, MAYBE)),
        Truth::False => None,
    }
}

fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Option<Node>)>) -> Node {
    let entries = entries.into_iter();
    Node::of_entries(0, entries.filter_map(|(key, node)| Some((key, node?))))
}
