//! A template's resources: their loops, conditions, children and ids, and the deployments nested among them.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::expansion::{Expansion, Resource};
use super::frame::{Declared, Frame, Locals, Run};
use super::ids::{self, DEPLOYMENT};
use super::parameters::{LOCATION, Settings, Template, holds_secret, is_secure};
use super::values::{as_text, at, label_of, text_at, written, written_entries};
use crate::azure::open;
use crate::input::{Node, Value};
use crate::model::reason::Unchecked;
use crate::model::{Error, Origin, Result};

const MOST_RESOURCES: usize = 20_000;
const DEEPEST_NESTING: usize = 12;
/// What a resource costs against the expansion's limit, besides its values.
const RESOURCE_SIZE: usize = 1024;

/// The keys that say whether and where a resource is deployed, and are no part of its body.
const NOT_SENT: [&str; 6] = [
    "copy",
    "condition",
    "dependsOn",
    "resources",
    "comments",
    "metadata",
];

/// Where the resources of one list go.
#[derive(Clone)]
struct Site {
    scope: String,
    /// The place of their deployment.
    within: usize,
    /// The addresses of the deployments around them.
    prefix: String,
    nesting: usize,
    /// For children, their parent's type and name.
    parent: Option<(String, String)>,
}

/// Everything that deploying it would do.
pub fn expand(template: &Template, settings: &Settings<'_>) -> Result<Expansion> {
    let (origin, root) = (&template.document.origin, &template.document.root);
    let (scope, place_variable) = template.scope(settings);
    let parameters = written_entries(root, "parameters");
    let names = parameters.iter().map(|(name, _)| name.as_str());
    let secure = parameters.iter().filter(|(_, it)| holds_secret(it, root));
    let name = open::label("the name of the deployment");
    let itself = Resource {
        origin: origin.clone(),
        kind: DEPLOYMENT.to_owned(),
        id: ids::of_resource(&scope, DEPLOYMENT, &name).unwrap_or_default(),
        body: Arc::default(),
        is_existing: false,
        undecided_by: None,
        within: None,
        waits_for: Vec::new(),
    };
    let found = Expansion {
        origin: origin.clone(),
        variant: template.variant.clone(),
        subscription: settings.subscription.clone(),
        resources: vec![itself],
        calls: Vec::new(),
        properties: HashMap::new(),
        unchecked: Vec::new(),
        variables: (names
            .chain(place_variable)
            .chain([LOCATION])
            .map(str::to_owned))
        .collect(),
        secure_parameters: secure.map(|(name, _)| name.clone()).collect(),
    };
    let run = Run::new(found, scope.clone(), settings);
    let deploy = || {
        let mut frame = Frame::new(&run, root, scope, name);
        for (name, (given, origin)) in template.given(settings)? {
            frame.give(name, &given, Some(&origin), &Locals::default());
        }
        frame.deploy(String::new(), &Locals::default())
    };
    deploy().map_err(|error| error.at(origin))?;
    let mut found = run.found.into_inner();
    found
        .calls
        .sort_by(|one, other| one.origin.cmp(&other.origin).then(one.id.cmp(&other.id)));
    Ok(found)
}

impl<'a> Frame<'a> {
    /// `given` has a `value`, or a `reference` to a secret, which the deployer then has to be allowed to use.
    fn give(&mut self, name: String, given: &Json, given_at: Option<&Origin>, locals: &Locals) {
        let mut value = at(given, "value").clone();
        if let Some(vault) = text_at(given, "reference.keyVault.id")
            && label_of(given).is_none()
        {
            self.run.note_call(vault, "deploy/action", given_at, locals);
            value = open::label(&format!("the secret for {name}")).into();
        }
        self.given.insert(name, value);
    }

    /// Gives its outputs. The owner in `locals` is the deployment itself.
    fn deploy(&self, prefix: String, locals: &Locals) -> Result<Json> {
        let site = Site {
            scope: self.scope.clone(),
            within: locals.owner,
            prefix,
            nesting: self.nesting,
            parent: None,
        };
        let mut all = Vec::new();
        self.declare_all(self.template, &site, locals, &mut all)?;
        for declared in &all {
            self.body(declared)?;
        }
        self.outputs(self.template, locals)
    }

    fn outputs(&self, template: &Node, locals: &Locals) -> Result<Json> {
        let mut outputs = Map::new();
        for (name, output) in written_entries(template, "outputs") {
            let Some(locals) = self.if_deployed(output, locals.clone())? else {
                continue;
            };
            let mut value = match (written(output, "value"), written(output, "copy")) {
                (Some(value), _) => self.value(value, &locals)?,
                (None, Some(copy)) => self.repeated(copy, &locals)?,
                (None, None) => Json::Null,
            };
            if is_secure(output) {
                let hidden = open::label(&format!("the secure output {name}"));
                value = open::derived(&hidden, &self.name).into();
            }
            outputs.insert(name.clone(), json!({ "value": value }));
        }
        Ok(outputs.into())
    }

    /// `None` if its condition is false.
    fn if_deployed(&self, node: &Node, locals: Locals) -> Result<Option<Locals>> {
        Ok(match self.text(node, "condition", &locals)? {
            Some(open) if open::is_open(&open) => Some(locals.unless_decided(&open)),
            Some(text) if text.eq_ignore_ascii_case("false") => None,
            _ => Some(locals),
        })
    }

    /// The `resources` of a template or a resource: a list, or a map by symbolic name.
    fn declare_all(
        &self,
        holder: &'a Node,
        site: &Site,
        locals: &Locals,
        all: &mut Vec<Rc<Declared<'a>>>,
    ) -> Result<()> {
        let listed: Vec<(Option<&str>, &Node)> = match written(holder, "resources") {
            None if site.parent.is_some() => Vec::new(),
            Some(map) if map.is_map() => {
                (map.entries().iter().map(|(name, it)| (Some(&**name), it))).collect()
            }
            Some(list) if matches!(list.value, Value::List(_)) => {
                list.items().iter().map(|it| (None, it)).collect()
            }
            _ => {
                return Err(Error::new("the template has no list or map of `resources`")
                    .cure("add one")
                    .at(&self.run.file.on_line(holder.line)));
            }
        };
        for (symbol, node) in listed {
            let copy = written(node, "copy");
            let turns = match copy {
                Some(copy) => self.turns(copy, true, locals)?,
                None => vec![locals.clone()],
            };
            let of_loop = copy.and_then(|it| written(it, "name")?.text());
            for (index, turn) in turns.into_iter().enumerate() {
                self.run.spend(RESOURCE_SIZE)?;
                let indexed = symbol.filter(|_| copy.is_some());
                let indexed = indexed.map(|symbol| format!("{symbol}[{index}]"));
                let names = [indexed.as_deref(), symbol, of_loop];
                let step = || self.declare(node, names, site, turn, all);
                (self.run.deeper(step)).map_err(|it| it.at(&self.run.file.on_line(node.line)))?;
            }
        }
        Ok(())
    }

    /// `names` are its symbolic name with and without an index, and its loop's.
    fn declare(
        &self,
        node: &'a Node,
        names: [Option<&str>; 3],
        site: &Site,
        turn: Locals,
        all: &mut Vec<Rc<Declared<'a>>>,
    ) -> Result<()> {
        let deployed = self.if_deployed(node, turn.clone())?;
        // A condition does not reach the children.
        if deployed.is_none() && written(node, "resources").is_none() {
            return Ok(());
        }
        let here = self.run.file.on_line(node.line);
        let kind = self.text(node, "type", &turn)?;
        if let Some(kind) = kind.clone().filter(|_| is_of_an_extension(node)) {
            let unchecked = (Unchecked::ResourceType(kind), here);
            self.run.found.borrow_mut().unchecked.push(unchecked);
            return Ok(());
        }
        let (Some(mut kind), Some(mut name)) = (kind, self.text(node, "name", &turn)?) else {
            return Err(Error::new("the resource has no `type` or no `name`").cure("give it both"));
        };
        if let Some((of_parent, parent)) = &site.parent
            && !kind.split('/').next().unwrap_or_default().contains('.')
        {
            (kind, name) = (format!("{of_parent}/{kind}"), format!("{parent}/{name}"));
        }
        let scope = self.scope_of(node, &site.scope, &turn)?;
        let id = ids::of_resource(&scope, &kind, &name).ok_or_else(|| {
            Error::new(format!("the resource's name does not fit its type, {kind}"))
                .cure("write NAMESPACE/TYPE, and a name with one part for each level of the type")
        })?;
        if let Some(locals) = deployed {
            let [indexed, symbol, _] = names;
            let address = format!("{}{}", site.prefix, indexed.or(symbol).unwrap_or(&name));
            let is_existing = written(node, "existing").and_then(Node::text) == Some("true");
            let resource = Resource {
                origin: here.at_address(&address),
                kind: ids::own_kind(&kind, &id),
                id: id.clone(),
                body: Arc::default(),
                is_existing,
                undecided_by: locals.undecided_by.clone(),
                within: Some(site.within),
                waits_for: Vec::new(),
            };
            let deploys_to = resource.makes(DEPLOYMENT).then_some(scope);
            let place = self.run.add(resource)?;
            let declared = Rc::new(Declared {
                node,
                place,
                id,
                locals: Locals {
                    owner: place,
                    ..locals
                },
                deploys_to,
                is_started: Cell::new(false),
            });
            self.index(&declared, names.into_iter().flatten().chain([&*name]));
            all.push(declared.clone());
            self.declare_nested(&declared, site, &address, all)?;
        }
        let children = Site {
            parent: Some((kind, name)),
            ..site.clone()
        };
        self.declare_all(node, &children, &turn, all)
    }

    fn index<'n>(&self, declared: &Rc<Declared<'a>>, names: impl Iterator<Item = &'n str>) {
        let id = declared.id.to_lowercase();
        let from_type = id.split_once("/providers/").map(|(_, it)| it.to_owned());
        let last = ids::name_of(&id).to_owned();
        let mut names = Vec::from_iter(
            names
                .map(str::to_lowercase)
                .chain(from_type)
                .chain([last, id]),
        );
        names.sort();
        names.dedup();
        let mut all = self.declared.borrow_mut();
        for name in names {
            all.entry(name).or_default().push(declared.clone());
        }
    }

    /// The id of what a resource is in.
    fn scope_of(&self, node: &Node, around: &str, locals: &Locals) -> Result<String> {
        let subscription = self.text(node, "subscriptionId", locals)?;
        let group = self.text(node, "resourceGroup", locals)?;
        let own = subscription.as_deref().or(ids::subscription_of(around));
        let base = match (own, group) {
            (Some(own), Some(group)) => format!("/subscriptions/{own}/resourceGroups/{group}"),
            (Some(own), None) if subscription.is_some() => format!("/subscriptions/{own}"),
            _ => around.to_owned(),
        };
        let scope = self.text(node, "scope", locals)?;
        Ok(scope.map(|it| ids::qualified(&base, &it)).unwrap_or(base))
    }

    /// The resources of a nested template that has no parameters and variables of its own are this deployment's.
    fn declare_nested(
        &self,
        declared: &Declared<'a>,
        around: &Site,
        address: &str,
        all: &mut Vec<Rc<Declared<'a>>>,
    ) -> Result<()> {
        let Some(scope) = &declared.deploys_to else {
            return Ok(());
        };
        if around.nesting >= DEEPEST_NESTING {
            let cause = format!("deployments are nested over {DEEPEST_NESTING} deep");
            return Err(Error::new(cause).cure("check the inner ones by themselves"));
        }
        let Some(template) = nested_template(declared.node) else {
            let origin = self
                .run
                .file
                .on_line(declared.node.line)
                .at_address(address);
            let unchecked = (Unchecked::LinkedTemplate(address.to_owned()), origin);
            self.run.found.borrow_mut().unchecked.push(unchecked);
            return Ok(());
        };
        if self.has_own_names(declared.node) {
            return Ok(());
        }
        let site = Site {
            scope: scope.clone(),
            within: declared.place,
            prefix: format!("{address}/"),
            nesting: around.nesting + 1,
            parent: None,
        };
        self.declare_all(template, &site, &declared.locals, all)
    }

    fn has_own_names(&self, deployment: &Node) -> bool {
        let keys = ["properties", "expressionEvaluationOptions", "scope"];
        match keys
            .into_iter()
            .try_fold(deployment, written)
            .and_then(Node::text)
        {
            Some(scope) => scope.eq_ignore_ascii_case("inner"),
            None => written(self.template, "languageVersion").is_some(),
        }
    }

    /// Evaluated once, when it is its turn or something refers to it. Null for one that refers to itself.
    pub fn body(&self, declared: &Declared<'a>) -> Result<Arc<Json>> {
        let (node, locals) = (declared.node, &declared.locals);
        if !declared.is_started.replace(true) {
            let body = self.run.deeper(|| match &declared.deploys_to {
                Some(scope) => self.nested(declared, scope),
                None => self
                    .object(node.entries(), &NOT_SENT, locals)
                    .map(Json::Object),
            })?;
            let mut awaited = Vec::new();
            let names = written(node, "dependsOn").map(|it| self.value(it, locals));
            for name in names
                .transpose()?
                .iter()
                .filter_map(Json::as_array)
                .flatten()
            {
                let all = self.declared.borrow();
                let called = all.get(&as_text(name).to_lowercase()).into_iter().flatten();
                awaited.extend(called.map(|it| it.place).filter(|it| *it != declared.place));
                self.run.spend(awaited.len())?;
            }
            self.run.spend(awaited.len() * size_of::<usize>())?;
            if let Some(own) = self
                .run
                .found
                .borrow_mut()
                .resources
                .get_mut(declared.place)
            {
                own.body = Arc::new(body);
                own.waits_for.append(&mut awaited);
            }
        }
        let found = self.run.found.borrow();
        let own = found.resources.get(declared.place);
        Ok(own.map(|it| it.body.clone()).unwrap_or_default())
    }

    /// Deploys a nested template, and gives the deployment as `reference` shows it.
    fn nested(&self, declared: &Declared<'a>, scope: &str) -> Result<Json> {
        let (node, locals) = (declared.node, &declared.locals);
        let given = written(node, "properties").and_then(|it| written(it, "parameters"));
        let given = given.map(|it| self.value(it, locals)).transpose()?;
        let (given, template) = (given.unwrap_or_default(), nested_template(node));
        let name = ids::name_of(&declared.id).to_owned();
        let mut inner = Frame::new(self.run, template.unwrap_or(node), scope.to_owned(), name);
        inner.nesting = self.nesting + 1;
        (self.run).spend(RESOURCE_SIZE * (inner.parameters.len() + inner.variables.len()) / 8)?;
        for (name, value) in given.as_object().into_iter().flatten() {
            inner.give(name.to_lowercase(), value, None, locals);
        }
        if let Some(label) = label_of(&given) {
            let each = |name: &String| (name.clone(), open::derived(label, name).into());
            inner.given = inner.parameters.keys().map(each).collect();
        }
        let outputs = match template {
            None => Json::from(open::derived(
                &open::label("a linked template"),
                &declared.id,
            )),
            Some(template) if !self.has_own_names(node) => self.outputs(template, locals)?,
            Some(_) => {
                let found = self.run.found.borrow();
                let own = found.resources.get(declared.place);
                let address = own.and_then(|it| it.origin.address.as_deref());
                let prefix = format!("{}/", address.map_or("", String::as_str));
                drop(found);
                let locals = Locals {
                    owner: declared.place,
                    undecided_by: locals.undecided_by.clone(),
                    ..Locals::default()
                };
                inner.deploy(prefix, &locals)?
            }
        };
        Ok(json!({ "properties": { "outputs": outputs } }))
    }
}

impl Run {
    /// Gives its place.
    fn add(&self, resource: Resource) -> Result<usize> {
        self.spend(resource.id.len() * 4)?;
        let all = &mut self.found.borrow_mut().resources;
        if all.len() > MOST_RESOURCES {
            let cause = format!("it deploys over {MOST_RESOURCES} resources");
            return Err(Error::new(cause).cure("check its modules one at a time"));
        }
        all.push(resource);
        Ok(all.len() - 1)
    }
}

/// `None` for one that is linked, or that an expression gives.
fn nested_template(deployment: &Node) -> Option<&Node> {
    written(written(deployment, "properties")?, "template").filter(|it| it.is_map())
}

/// Such as Microsoft Graph's or Kubernetes', which Resource Manager's roles do not govern.
fn is_of_an_extension(resource: &Node) -> bool {
    ["import", "extension"]
        .iter()
        .any(|key| written(resource, key).is_some())
}
