//! Needs → questions: one action, on one kind of resource, in one context.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use super::arn::{Arn, Place, is_account_id};
use super::fittings::{Fitting, Fittings};
use super::ownership;
use super::shape::Shape;
use super::table::{self, Action, ResourceType};
use super::witness;
use crate::model::{Need, NeedContext, Origin, Pattern, Phases, Request};

/// The one request of a question whose calls no file describes.
static UNDESCRIBED: LazyLock<Arc<[Request]>> = LazyLock::new(|| [Request::default()].into());

/// One action on one resource in one context, asked for a need.
#[derive(Debug, Clone)]
pub struct Question {
    /// Without its actions.
    pub need: Arc<Need>,
    pub action: &'static Action,
    /// `None` when the resource is `*`.
    pub kind: Option<&'static ResourceType>,
    pub resource: Arc<Pattern>,
    /// A concrete ARN that fits both the resource and its type.
    pub witness: Arc<str>,
    /// The need's context, less the keys that this type of resource does not have.
    pub context: NeedContext,
    /// The calls that it stands for, as far as files describe them. There is at least one.
    pub requests: Arc<[Request]>,
    /// The keys that follow from its resource being the cluster's. Each request is made with each of them, if any.
    pub owned: Box<[NeedContext]>,
    /// The request's `aws:RequestedRegion`.
    pub region: Option<String>,
    /// `None` unless several needs ask this.
    others: Option<Box<OtherNeeds>>,
    /// The ARN of the alias by which a key is asked about.
    pub alias: Option<String>,
    pub(super) shape: Arc<Shape>,
    /// Its shape admits only the witness.
    is_concrete: bool,
}

/// What the needs that ask the same as a question's own add to it.
#[derive(Debug, Clone, Default)]
struct OtherNeeds {
    phases: Phases,
    origins: BTreeSet<Origin>,
}

/// Whose a question's resource is.
pub enum Owner {
    Account(String),
    /// The call names no resource, or one that can only be in the caller's account.
    Caller,
    /// Its ARN does not say.
    Anyone,
}

impl Question {
    /// How many requests it stands for.
    pub fn request_count(&self) -> usize {
        self.requests.len() * self.owned.len().max(1)
    }

    /// Of all the needs that ask this.
    pub fn phases(&self) -> Phases {
        match &self.others {
            Some(others) => &self.need.phases | &others.phases,
            None => self.need.phases.clone(),
        }
    }

    /// Where the needs that ask this come from, besides `need`.
    pub fn other_origins(&self) -> BTreeSet<Origin> {
        let origins = self.others.as_ref().map(|others| others.origins.clone());
        origins.unwrap_or_default()
    }

    /// The ARNs that it may mean, as a pattern.
    pub(super) fn arns(&self) -> Cow<'_, str> {
        self.only_arn()
            .map_or_else(|| self.shape.to_glob().into(), Cow::Borrowed)
    }

    /// `None` if it may mean several.
    pub(super) fn only_arn(&self) -> Option<&str> {
        self.is_concrete.then_some(&self.witness)
    }

    pub fn owner(&self) -> Owner {
        let Some(arn) = Arn::parse(&self.witness) else {
            return Owner::Caller;
        };
        match arn.account {
            _ if self.resource.unset.contains("account") => Owner::Anyone,
            id if is_account_id(id) => Owner::Account(id.to_owned()),
            // Buckets, images and snapshots are shared between accounts; hosted zones and APIs are not.
            "" if matches!(arn.service, "route53" | "apigateway")
                || self.action.name == "s3:CreateBucket" =>
            {
                Owner::Caller
            }
            _ => Owner::Anyone,
        }
    }
}

/// All that one identity's needs come to.
#[derive(Default)]
pub struct Questions {
    /// Sorted by action, resource and context, each once.
    pub asked: Vec<Question>,
    /// Names that the action table lacks. They would pass for an administrator, typo or not.
    pub unknown_actions: BTreeMap<String, Arc<Need>>,
    /// Actions of a vendor's policy that take none of the resources that it pairs them with.
    pub misfits: Vec<(&'static Action, Arc<Need>)>,
    /// Those that only the resource's own policy decides, which no grant and no simulation covers.
    pub of_resources: Vec<Question>,
}

impl Questions {
    pub fn new(needs: Vec<Need>, place: &Place) -> Self {
        let mut questions = Self::default();
        let (mut by_action, mut pairs) = (BTreeMap::<&str, (&Action, Vec<Arc<Need>>)>::new(), 0);
        let mut actions = HashMap::<String, &'static Action>::new();
        for mut need in needs {
            let names = std::mem::take(&mut need.actions);
            pairs += names.len() * need.resources.len().max(1);
            let need = Arc::new(need);
            for name in names {
                let known = actions.get(&name).copied();
                let Some(action) = known.or_else(|| table::action(&name)) else {
                    let unknown = questions.unknown_actions.entry(name);
                    unknown.or_insert_with(|| Arc::clone(&need));
                    continue;
                };
                if known.is_none() {
                    actions.insert(name, action);
                }
                let (_, of_action) = by_action
                    .entry(action.name.as_str())
                    .or_insert_with(|| (action, Vec::new()));
                of_action.push(Arc::clone(&need));
            }
        }
        questions.asked.reserve(pairs);
        let fittings = Fittings::new(place);
        for (action, needs) in by_action.into_values() {
            let asker = |need| Asker {
                need,
                action,
                place,
                fittings: &fittings,
            };
            questions.add(action, &Vec::from_iter(needs.iter().map(asker)));
        }
        questions
    }

    /// Adds all that is asked of one action.
    fn add(&mut self, action: &'static Action, askers: &[Asker<'_>]) {
        let (mut asked, mut of_resources) =
            (Vec::<Question>::with_capacity(askers.len()), Vec::new());
        let mut misfits = BTreeMap::new();
        for asker in askers {
            let (need, listed) = (asker.need, asker.as_listed());
            if need.by.is_some() {
                of_resources.extend(listed);
                continue;
            }
            if listed.is_empty() && need.verbatim {
                misfits.entry(&need.resources).or_insert(need);
            }
            asked.extend(listed);
        }
        // A call is authorized on every type that its action requires, whether or not a need lists it.
        let is_listed = |kind: &ResourceType| {
            let mut kinds = asked.iter().filter_map(|question| question.kind);
            kinds.any(|listed| listed.name == kind.name)
        };
        let required = action.types.iter().filter(|kind| kind.required);
        let unlisted: Vec<&'static ResourceType> = required.filter(|it| !is_listed(it)).collect();
        for asker in askers {
            if asker.need.by.is_none() && !asker.need.verbatim {
                asked.extend(unlisted.iter().filter_map(|&kind| asker.on_any(kind)));
            }
        }
        self.asked.extend(merged(asked));
        self.of_resources.extend(merged(of_resources));
        let misfits = misfits.into_values();
        self.misfits
            .extend(misfits.map(|need| (action, Arc::clone(need))));
    }
}

/// Whether an action can be called on a resource that fits the pattern.
pub fn takes(action: &Action, pattern: &str) -> bool {
    let anywhere = Place::new(None, None, None);
    action
        .types
        .iter()
        .any(|kind| witness::fit(pattern, kind, &anywhere).is_some())
}

/// The questions of one action in order, each once.
fn merged(mut asked: Vec<Question>) -> Vec<Question> {
    fn key(question: &Question) -> impl Ord {
        (
            &question.resource.text,
            &question.context,
            question.region.as_deref(),
            &question.requests,
            &question.owned,
            &question.alias,
            &question.need.by,
        )
    }
    // The most certain of the needs that ask the same speaks for them.
    asked.sort_by(|a, b| (key(a), a.need.certainty).cmp(&(key(b), b.need.certainty)));
    asked.dedup_by(|again, first| {
        let same = key(again) == key(first);
        if same {
            let others = first.others.get_or_insert_default();
            others.phases.extend(&again.need.phases);
            if again.need.origin != first.need.origin {
                others.origins.extend(again.need.origin.clone());
            }
        }
        same
    });
    asked
}

struct Asker<'a> {
    need: &'a Arc<Need>,
    action: &'static Action,
    place: &'a Place,
    fittings: &'a Fittings<'a>,
}

impl Asker<'_> {
    fn as_listed(&self) -> Vec<Question> {
        let resources = &self.need.resources;
        let asked: Vec<Question> = resources
            .iter()
            .flat_map(|pattern| self.on_pattern(pattern))
            .collect();
        // A vendor's policy pairs actions with resources that they do not take; those are misfits.
        if !asked.is_empty() || (self.need.verbatim && !resources.is_empty()) {
            asked
        } else if self.action.types.is_empty() {
            vec![self.on_star()]
        } else if self.need.verbatim || !self.action.has_required_type() {
            self.on_types(&"*".into())
        } else {
            // Its required types are added once all of the identity's needs are known.
            Vec::new()
        }
    }

    fn on_pattern(&self, pattern: &Pattern) -> Vec<Question> {
        if let Some(questions) = self.through_alias(pattern) {
            return questions;
        }
        let names_no_resource =
            !self.need.verbatim && pattern.unset.is_empty() && !self.action.has_required_type();
        if pattern.text == "*" && (self.action.types.is_empty() || names_no_resource) {
            vec![self.on_star()]
        } else if pattern.text == "*" && !self.need.verbatim && !self.action.has_required_type() {
            vec![self.on_any_one(pattern)]
        } else {
            self.on_types(pattern)
        }
    }

    /// A call that names a key by an alias is authorized on the key. A vendor's policy that does so is just mistaken.
    fn through_alias(&self, pattern: &Pattern) -> Option<Vec<Question>> {
        if self.need.is_from_a_policy() || self.action.service() != "kms" {
            return None;
        }
        // A field that takes a key's id takes an alias too.
        let (start, name) = match pattern.text.split_once(":key/alias/") {
            Some(parts) => parts,
            None => (pattern.text.split_once(":alias/"))
                .filter(|_| !takes(self.action, &pattern.text))?,
        };
        let mut questions = self.on_types(&format!("{start}:key/*").as_str().into());
        for question in &mut questions {
            question.alias = (!name.contains(['*', '?'])).then(|| format!("{start}:alias/{name}"));
        }
        Some(questions)
    }

    /// A pattern that fits several types means the required ones among them, or failing those, all.
    fn on_types(&self, pattern: &Pattern) -> Vec<Question> {
        let mut fits: Vec<_> = self
            .action
            .types
            .iter()
            .filter_map(|kind| Some((kind, self.fit(&pattern.text, kind)?)))
            .collect();
        if fits.iter().any(|(kind, _)| kind.required) {
            fits.retain(|(kind, _)| kind.required);
        }
        // A need for `table/*` means tables, though a stream's ARN would fit too.
        if !self.need.verbatim && fits.iter().any(|(_, fit)| fit.is_exact) {
            fits.retain(|(_, fit)| fit.is_exact);
        }
        let is_own = fits.len() == 1 && pattern.text != "*" && !pattern.text.ends_with(":*");
        let questions = fits.into_iter().map(|(kind, fit)| {
            let text = if is_own { &pattern.text } else { &fit.pattern };
            self.on_fit(kind, &fit, fit.resource(text, &pattern.unset))
        });
        questions.collect()
    }

    fn fit(&self, pattern: &str, kind: &'static ResourceType) -> Option<Rc<Fitting>> {
        self.fittings.of(pattern, kind, self.need.region.as_deref())
    }

    fn on_any(&self, kind: &'static ResourceType) -> Option<Question> {
        let fit = self.fit("*", kind)?;
        Some(self.on_fit(kind, &fit, fit.resource(&fit.pattern, &BTreeSet::new())))
    }

    fn on_fit(
        &self,
        kind: &'static ResourceType,
        fit: &Fitting,
        resource: Arc<Pattern>,
    ) -> Question {
        let arns = (fit.shape.clone(), fit.witness.clone(), fit.is_concrete);
        self.question(Some(kind), resource, arns, fit.region.as_deref())
    }

    fn on_star(&self) -> Question {
        let mut star = Shape::default();
        star.push_text("*");
        self.question(
            None,
            Arc::new("*".into()),
            (star.into(), "*".into(), true),
            None,
        )
    }

    /// On a resource of which not even the type is known. A grant on some resources leaves it open.
    fn on_any_one(&self, pattern: &Pattern) -> Question {
        let arns = (Shape::glob("*").into(), "*".into(), false);
        self.question(None, pattern.clone().into(), arns, None)
    }

    /// `region` is the one that the resource's ARN names.
    fn question(
        &self,
        kind: Option<&'static ResourceType>,
        resource: Arc<Pattern>,
        (shape, witness, is_concrete): (Arc<Shape>, Arc<str>, bool),
        region: Option<&str>,
    ) -> Question {
        let region = (self.place.global_region(self.action.service()))
            .or(region)
            .or(self.need.region.as_deref())
            .or(self.place.region.as_deref());
        Question {
            need: Arc::clone(self.need),
            action: self.action,
            kind,
            resource,
            witness,
            context: self.on_type(&self.need.context, kind),
            requests: self.requests_on(kind),
            owned: kind.map_or_else(Box::default, |kind| {
                ownership::contexts(self.need, self.action, kind).into()
            }),
            region: region.map(str::to_owned),
            others: None,
            alias: None,
            shape,
            is_concrete,
        }
    }

    /// The keys that this type of resource has.
    fn on_type(&self, context: &NeedContext, kind: Option<&ResourceType>) -> NeedContext {
        let mut context = context.clone();
        context.retain(|key, _| {
            !kind.is_some_and(|kind| self.action.lists_only_elsewhere(&key.to_lowercase(), kind))
        });
        context
    }

    /// Machines of three sizes are three requests on the instance, and one on its subnet.
    fn requests_on(&self, kind: Option<&ResourceType>) -> Arc<[Request]> {
        let mut distinct = BTreeSet::new();
        for request in &self.need.requests {
            if request.is_for(&self.action.name) {
                let context = self.on_type(&request.context, kind);
                let has_tags = context.contains_key("aws:TagKeys");
                distinct.insert(Request {
                    actions: Vec::new(),
                    tag_keys: request.tag_keys.clone().filter(|_| has_tags),
                    context,
                });
            }
        }
        if distinct.is_empty() {
            return Arc::clone(&UNDESCRIBED);
        }
        distinct.into_iter().collect()
    }
}
