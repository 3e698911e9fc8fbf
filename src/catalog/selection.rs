//! A workload with the user's choices, and the needs that follow from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::guard::Manifest;
use super::object::Object;
use super::request_rule::DescribedRequest;
use super::{ALL_FIELDS, Guard, Identity, OwnershipRule, Rule, Template, ValueTemplate, Workload};
use crate::azure::applying::Applying;
use crate::azure::open;
use crate::input::placeholder;
use crate::model::reason::Unchecked;
use crate::model::{
    Actor, Certainty, ConfigUnseen, ContextValue, Error, Need, NeedContext, Origin, Ownership,
    Pattern, Phases, Request, Result, Truth,
};

/// A default may name other variables, so defaults can form a circle.
const MAX_DEFAULT_DEPTH: usize = 8;

/// How many pairs of an action and a resource one identity may need. 10,000 buckets stay below it, and their
/// findings below a gigabyte.
const MAX_PAIRS: usize = 300_000;

/// A variable may have several values; each yields a resource of its own.
pub type Variables = BTreeMap<String, Vec<String>>;

/// A workload as one deployment has it.
#[derive(Clone)]
pub struct Selection {
    pub workload: Arc<Workload>,
    /// Features that flags or files set; the rest keep their defaults.
    pub features: BTreeMap<String, bool>,
    /// Features that the files leave open, or have both ways. Unless a flag decides, the needs of both ways apply.
    pub undecided: BTreeSet<String>,
    pub variables: Variables,
    /// The variables whose values still hold placeholders.
    pub patterns: BTreeMap<String, Vec<Pattern>>,
    /// Principals that a file names, by identity.
    pub principals: BTreeMap<String, NamedPrincipal>,
    /// The service accounts that files name, by identity.
    pub pods: BTreeMap<String, PodAccount>,
    pub requests: BTreeSet<DescribedRequest>,
    pub objects: Arc<[Arc<Object>]>,
    /// The condition keys that its requests carry, by `[IDENTITY/]KEY`.
    pub context: Variables,
    /// The identities whose principals the user names. They take part whatever the features say.
    pub named_identities: BTreeSet<String>,
    /// The sections of its config that its needs do not cover.
    pub unchecked: Vec<(Unchecked, Origin)>,
    pub main: MainIdentity,
    /// What its files call for and no need covers, beyond what holds for the workload as such.
    pub unseen: Vec<ConfigUnseen>,
    /// For the deployer of a plan or template on Azure.
    pub applying: Arc<Applying>,
}

/// Who is meant by a principal or a policy that names no identity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MainIdentity {
    First,
    /// Its identities are equals.
    Each,
    /// Nobody here: it is a service account that lies among other things, and has a role of its own.
    Elsewhere,
    /// The same for one that another workload's config only mentions. It counts as that one's further identity.
    OfItsConfig,
}

/// A principal as one of the user's files names it.
#[derive(Debug, Clone)]
pub struct NamedPrincipal {
    /// `None` where a placeholder or a Secret stands for it.
    pub who: Option<String>,
    /// Where it is named.
    pub by: Origin,
}

impl NamedPrincipal {
    pub fn new(who: &str, by: Origin) -> Self {
        let who = Some(who.to_owned());
        Self { who, by }
    }

    /// The same for text that may hold placeholders. An ARN whose account is one still names a role.
    pub fn as_written(who: Option<&str>, by: Origin) -> Self {
        let known = |who: &str| {
            if placeholder::is_final(who) {
                return Some(who.to_owned());
            }
            let name = who.split_once(":role/")?.1.rsplit('/').next()?;
            placeholder::is_final(name).then(|| format!("role/{name}"))
        };
        let who = who.and_then(known);
        Self { who, by }
    }
}

/// The Kubernetes service account that an identity's pod runs as.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PodAccount {
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub audience: Option<String>,
    /// Its role comes from EKS Pod Identity, and not from an annotation.
    pub is_by_association: bool,
    /// On Azure, files say that it signs in with its own token.
    pub is_federated: bool,
}

impl PodAccount {
    /// The variables that it gives its identity, unless the user does.
    pub fn variables(&self) -> impl Iterator<Item = (&'static str, &str)> {
        [
            ("service-account", &self.name),
            ("namespace", &self.namespace),
            ("audience", &self.audience),
        ]
        .into_iter()
        .filter_map(|(variable, value)| Some((variable, value.as_deref()?)))
    }
}

impl Selection {
    pub fn new(workload: impl Into<Arc<Workload>>) -> Self {
        let (features, variables, principals, objects) = Default::default();
        Self {
            workload: workload.into(),
            features,
            variables,
            principals,
            objects,
            undecided: BTreeSet::new(),
            patterns: BTreeMap::new(),
            pods: BTreeMap::new(),
            requests: BTreeSet::new(),
            context: Variables::new(),
            named_identities: BTreeSet::new(),
            unchecked: Vec::new(),
            main: MainIdentity::First,
            unseen: Vec::new(),
            applying: Arc::default(),
        }
    }

    /// Whether some of the deployment may use it.
    pub fn is_on(&self, feature: &str) -> bool {
        self.state_of(feature) != Truth::False
    }

    pub(super) fn state_of(&self, feature: &str) -> Truth {
        match self.features.get(feature) {
            Some(is_on) => (*is_on).into(),
            None if self.undecided.contains(feature) => Truth::Unknown,
            None => {
                let declared = self.workload.features.get(feature);
                declared.is_some_and(|feature| feature.default).into()
            }
        }
    }

    /// The identities that take part, the main one first.
    pub fn identities(&self) -> impl Iterator<Item = &Identity> {
        self.workload.identities.iter().filter(|identity| {
            self.named_identities.contains(&identity.name)
                || self.is_open(&identity.guard, Manifest::None)
        })
    }

    pub fn creates(&self, identity: &Identity) -> bool {
        identity
            .created
            .as_ref()
            .is_some_and(|guard| self.is_open(guard, Manifest::None))
    }

    /// `known` holds what was discovered; it yields to the user's variables and beats defaults.
    pub fn fill(&self, template: &Template, known: &Variables) -> Result<Vec<Pattern>> {
        Values {
            selection: self,
            known,
            object: None,
        }
        .fill(template, 0)
    }

    /// The identity's needs in the given phases.
    pub fn needs(
        &self,
        identity: &Identity,
        known: &Variables,
        phases: &Phases,
    ) -> Result<Vec<Need>> {
        self.needs_up_to(usize::MAX, identity, known, phases)
    }

    /// The first of them: it goes on to no further rule once it has `enough`.
    pub fn needs_up_to(
        &self,
        enough: usize,
        identity: &Identity,
        known: &Variables,
        phases: &Phases,
    ) -> Result<Vec<Need>> {
        let (mut needs, mut pairs) = (Vec::new(), 0);
        let mut known = known.clone();
        let of_pod = self.pods.get(&identity.name).into_iter();
        for (name, value) in of_pod.flat_map(PodAccount::variables) {
            known.insert(name.to_owned(), vec![value.to_owned()]);
        }
        let known = &known;
        let mut tags = FilledTags::default();
        // Gives back how many there are now.
        let mut add =
            |rules: &[Rule], fields: Manifest<'_>, object: Option<&Object>| -> Result<usize> {
                let values = Values {
                    selection: self,
                    known,
                    object,
                };
                let applied = object.and_then(|object| object.applied.as_ref());
                for rule in rules {
                    if needs.len() >= enough {
                        break;
                    }
                    let at_most = match rule.guard.opens(&|feature| self.state_of(feature), fields)
                    {
                        Truth::False => continue,
                        Truth::Unknown => Certainty::Possible,
                        Truth::True => applied.map_or(Certainty::Certain, |it| it.certainty),
                    };
                    let left = object.map_or_else(|| rule.phases.clone(), |it| it.phases_of(rule));
                    if left.is_disjoint(phases) {
                        continue;
                    }
                    let need = Need {
                        requests: self.requests_of(identity, rule, object),
                        certainty: rule.certainty.max(at_most),
                        ownership: tags.of(rule, self, known)?,
                        ..values.need(rule, left)?
                    };
                    pairs += (need.actions.len() + need.data_actions.len()).max(1)
                        * need.resources.len().max(1);
                    if pairs > MAX_PAIRS {
                        return Err(Error::new(format!(
                            "`{}` needs over {MAX_PAIRS} pairs of an action and a resource",
                            identity.name
                        ))
                        .cure("check it in parts, or put patterns in place of long lists"));
                    }
                    needs.push(need);
                }
                Ok(needs.len())
            };
        add(&identity.rules, Manifest::None, None)?;
        if self.objects.is_empty() {
            let fields = if self.is_on(ALL_FIELDS) {
                Manifest::Any
            } else {
                Manifest::None
            };
            for kind in identity.kinds.values() {
                add(&kind.rules, fields, None)?;
            }
        }
        let variable = |name: &str| {
            self.variables
                .get(name)
                .or(known.get(name))?
                .first()
                .cloned()
        };
        for object in self.objects.iter() {
            let Some(kind) = identity.kinds.get(&object.kind) else {
                continue;
            };
            let object = object.placed(kind, &variable)?;
            let fields = object.fields();
            let fields = match &object.applied {
                None => Manifest::Of(fields),
                Some(applied) if *applied.identity == *identity.name => {
                    Manifest::OfResource(fields)
                }
                Some(_) => continue,
            };
            if add(&kind.rules, fields, Some(&object))? >= enough {
                break;
            }
        }
        Ok(needs)
    }

    /// What the files say of a rule's calls.
    fn requests_of(
        &self,
        identity: &Identity,
        rule: &Rule,
        object: Option<&Object>,
    ) -> Vec<Arc<Request>> {
        let applies = |described: &&DescribedRequest| {
            let (owner, request) = (described.identity.as_ref(), &described.request);
            rule.actions.iter().any(|action| request.is_for(action))
                && owner.is_none_or(|name| *name == identity.name)
                && described.features.iter().all(|name| self.is_on(name))
        };
        let of_object = object.into_iter().flat_map(|object| &object.requests);
        let all = self.requests.iter().chain(of_object).filter(applies);
        let mut requests = all.map(|described| described.request.clone()).collect();
        if let Some(applied) = object.and_then(|object| object.applied.as_ref()) {
            applied.carry(rule, &mut requests);
        }
        requests
    }

    /// The objects of kinds that the workload does not map. They count against its main identity.
    pub fn unsupported(&self, identity: &Identity) -> impl Iterator<Item = &Object> {
        let is_main = self
            .identities()
            .next()
            .is_some_and(|main| main.name == identity.name);
        self.objects
            .iter()
            .map(Arc::as_ref)
            .filter(move |object| is_main && !self.workload.knows_kind(&object.kind))
    }

    /// What this selection depends on that its needs do not cover.
    pub fn unseen(&self) -> BTreeSet<ConfigUnseen> {
        let stated = self
            .workload
            .unseen
            .iter()
            .cloned()
            .map(ConfigUnseen::Stated);
        let mut unseen: BTreeSet<_> = stated.chain(self.unseen.iter().cloned()).collect();
        let kinds: BTreeSet<&String> = self.objects.iter().map(|object| &object.kind).collect();
        for (kind, rules) in self.identities().flat_map(|identity| &identity.kinds) {
            if self.objects.is_empty() && !self.is_on(ALL_FIELDS) {
                unseen.insert(ConfigUnseen::ManifestFields);
            } else if rules.fields_unseen && (kinds.is_empty() || kinds.contains(kind)) {
                unseen.insert(ConfigUnseen::UnmappedFields(kind.clone()));
            }
        }
        unseen
    }

    fn is_open(&self, guard: &Guard, fields: Manifest<'_>) -> bool {
        guard.opens(&|feature| self.state_of(feature), fields) != Truth::False
    }
}

/// Each `owns` entry with its variables filled in, once for all the needs that it speaks for.
#[derive(Default)]
struct FilledTags(Vec<(Arc<OwnershipRule>, Vec<Arc<Ownership>>)>);

impl FilledTags {
    fn of(
        &mut self,
        rule: &Rule,
        selection: &Selection,
        known: &Variables,
    ) -> Result<Vec<Arc<Ownership>>> {
        let mut all = Vec::new();
        for owns in &rule.ownership {
            if let Some((_, filled)) = self.0.iter().find(|(it, _)| Arc::ptr_eq(it, owns)) {
                all.extend_from_slice(filled);
                continue;
            }
            let mut filled = Vec::new();
            // Where a feature is open, some of the resources may lack the tag.
            let state_of = |feature: &str| selection.state_of(feature);
            if owns.guard.opens(&state_of, Manifest::None) == Truth::True {
                for tag in selection.fill(&owns.tag, known)? {
                    for value in selection.fill(&owns.value, known)? {
                        filled.push(Arc::new(Ownership {
                            unset: &tag.unset | &value.unset,
                            tag: tag.text.clone(),
                            value: value.text,
                            of: owns.of.clone(),
                        }));
                    }
                }
            }
            all.extend_from_slice(&filled);
            self.0.push((owns.clone(), filled));
        }
        Ok(all)
    }
}

struct Values<'a> {
    selection: &'a Selection,
    known: &'a Variables,
    object: Option<&'a Object>,
}

impl Values<'_> {
    fn need(&self, rule: &Rule, phases: Phases) -> Result<Need> {
        let own_file = || {
            if self.selection.workload.built_in {
                None
            } else {
                rule.origin.clone()
            }
        };
        Ok(Need {
            reason: rule.reason.clone(),
            actions: rule.actions.clone(),
            data_actions: rule.data_actions.clone(),
            resources: self.fill_all(&rule.resources)?,
            context: self.context(rule)?,
            by: self
                .fill_all(rule.by.as_slice())?
                .pop()
                .map(|by| match by.text.as_str() {
                    "self" => Actor::Itself,
                    _ => Actor::Service(by.text),
                }),
            requests: Vec::new(),
            ownership: Vec::new(),
            region: self.object.and_then(|object| object.region.clone()),
            phases,
            certainty: rule.certainty,
            source: rule.source.clone(),
            inferred: rule.inferred,
            granted_by_platform: rule.granted_by_platform,
            bites: rule.bites,
            verbatim: rule.verbatim,
            origin: self
                .object
                .map(|object| object.document.origin.clone())
                .or_else(own_file),
        })
    }

    fn context(&self, rule: &Rule) -> Result<NeedContext> {
        let mut context = NeedContext::new();
        for (key, value) in &rule.context {
            let (filled, is_list) = match value {
                ValueTemplate::Absent | ValueTemplate::Present => (Vec::new(), false),
                ValueTemplate::One(template) => (self.fill(template, 0)?, false),
                ValueTemplate::Many(templates) => (self.fill_all(templates)?, true),
            };
            let unset: BTreeSet<String> = filled
                .iter()
                .flat_map(|value| value.unset.iter().cloned())
                .collect();
            let value = match filled.as_slice() {
                [] if matches!(value, ValueTemplate::Present) => ContextValue::Unset { unset },
                [] => ContextValue::Absent,
                _ if !unset.is_empty() => ContextValue::Unset { unset },
                [only] if !is_list => ContextValue::One(only.text.clone()),
                _ => ContextValue::Many(filled.into_iter().map(|value| value.text).collect()),
            };
            context.extend(
                self.fill(key, 0)?
                    .into_iter()
                    .filter(|key| key.unset.is_empty())
                    .map(|key| (key.text, value.clone())),
            );
        }
        Ok(context)
    }

    fn fill_all(&self, templates: &[Template]) -> Result<Vec<Pattern>> {
        let mut all = Vec::with_capacity(templates.len());
        for template in templates {
            all.append(&mut self.fill(template, 0)?);
        }
        Ok(all)
    }

    fn fill(&self, template: &Template, depth: usize) -> Result<Vec<Pattern>> {
        template.fill(&|name| self.lookup(name, depth))
    }

    fn lookup(&self, name: &str, depth: usize) -> Result<Vec<Pattern>> {
        if let Some(object) = self.object {
            if name.contains('.') {
                // A label that stands for all around it says what it waits on.
                let above = object
                    .applied
                    .as_ref()
                    .and_then(|_| object.fields().single_value_above(name));
                let above =
                    above.and_then(|(_, it)| it.node.text().filter(|it| open::is_label(it)));
                let above = above.map(|label| open::derived(label, &format!("{label} {name}")));
                let values = (object.fields().all_at(name))
                    .filter_map(|found| found.node.text())
                    .chain(above.as_deref())
                    .filter(|text| !text.is_empty());
                return Ok(values
                    .map(|text| placeholder::as_pattern(name, text))
                    .collect());
            }
            if let Some(own) = object
                .applied
                .as_ref()
                .filter(|_| name == "subscription")
                .and_then(|_| object.document.root.text_at("self.subscription"))
            {
                return Ok(vec![own.into()]);
            }
            if let ("region", Some(region)) = (name, &object.region) {
                return Ok(vec![region.as_str().into()]);
            }
        }
        if let Some(values) = self
            .selection
            .variables
            .get(name)
            .or_else(|| self.known.get(name))
        {
            return Ok(values.iter().map(|value| value.as_str().into()).collect());
        }
        if let Some(patterns) = self.selection.patterns.get(name) {
            return Ok(patterns.clone());
        }
        let Some(variable) = self.selection.workload.variables.get(name) else {
            return Ok(Vec::new());
        };
        if depth > MAX_DEFAULT_DEPTH {
            return Err(
                Error::new(format!("the default of `{name}` refers to itself"))
                    .cure("give it a plain value")
                    .at(&variable.origin),
            );
        }
        variable
            .default
            .as_ref()
            .map_or(Ok(Vec::new()), |default| self.fill(default, depth + 1))
    }
}
