//! The condition keys of a request: what the user gave, what the need says, and what is knowable.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use jiff::Timestamp;

use super::access::{Organization, Principal};
use super::arn::{EntityKind, Place};
use super::policy::{KeyState, Keys};
use super::question::{Owner, Question};
use super::table::{self, KeyType};
use crate::model::{ContextValue, Fact, MissingContext, NeedContext, Request};

/// Values by lower-case key, each with its key as it was spelled.
#[derive(Debug, Clone, Default)]
struct KeyMap(BTreeMap<String, (String, ContextValue)>);

impl KeyMap {
    fn set(&mut self, key: &str, value: ContextValue) {
        self.0.insert(key.to_lowercase(), (key.to_owned(), value));
    }

    fn set_text(&mut self, key: &str, value: &str) {
        self.set(key, ContextValue::One(value.to_owned()));
    }

    /// Keys that AWS types as multivalued are lists even with one value.
    fn extend(&mut self, context: &NeedContext) {
        for (key, value) in context {
            match value {
                ContextValue::One(only) if table::key_type(key) == KeyType::List => {
                    self.set(key, ContextValue::Many(vec![only.clone()]))
                }
                _ => self.set(key, value.clone()),
            }
        }
    }

    /// A service's own `ResourceTag` key and the global one are two names for the same tag.
    fn extend_for(&mut self, question: &Question, context: &NeedContext) {
        let action = question.action;
        for (key, value) in context {
            if let Some((_, tag)) = key.split_once(":ResourceTag/") {
                let names =
                    ["aws", action.service()].map(|prefix| format!("{prefix}:ResourceTag/{tag}"));
                for name in &names {
                    if action.lists(&name.to_lowercase(), question.kind) {
                        self.set(name, value.clone());
                    }
                }
            }
        }
        self.extend(context);
    }
}

/// What all of one identity's requests have in common.
#[derive(Debug, Clone, Default)]
pub struct Circumstances {
    given: KeyMap,
    knowable: KeyMap,
    /// Knowable too, but a snapshot of an earlier release was asked without them.
    newer: KeyMap,
    /// No query holds these, or no two runs would ask the same.
    clock: KeyMap,
    /// The principal's account, and its organization if that is known.
    account: Option<String>,
    organization: Option<ContextValue>,
    /// Any principal tag that is not listed is absent.
    tags_known: bool,
    pub missing: MissingContext,
}

impl Circumstances {
    pub fn new(given: &NeedContext, missing: MissingContext, place: &Place) -> Self {
        let mut circumstances = Self {
            missing,
            ..Self::default()
        };
        circumstances.given.extend(given);
        circumstances
            .knowable
            .set_text("aws:SecureTransport", "true");
        circumstances
            .knowable
            .set_text("aws:PrincipalIsAWSService", "false");
        if let Some(account) = &place.account {
            circumstances
                .knowable
                .set_text("aws:PrincipalAccount", account);
        }
        circumstances.account.clone_from(&place.account);
        circumstances
    }

    /// With the time at which its requests are made.
    #[must_use]
    pub fn at(mut self, now: Timestamp) -> Self {
        self.clock.set_text("aws:CurrentTime", &format!("{now:.0}"));
        self.clock
            .set_text("aws:EpochTime", &now.as_second().to_string());
        self
    }

    /// With the tags of its session, which replace the role's own of the same name.
    #[must_use]
    pub fn with_session_tags(mut self, tags: &[(&str, ContextValue)]) -> Self {
        for (tag, value) in tags {
            self.newer
                .set(&format!("aws:PrincipalTag/{tag}"), value.clone());
        }
        self
    }

    /// Adds the keys that follow from who makes the request.
    #[must_use]
    pub fn of(
        mut self,
        principal: &Principal,
        organization: &Organization,
        long_term_keys: bool,
    ) -> Self {
        let keys = &mut self.knowable;
        if let Some(arn) = &principal.who.arn {
            keys.set_text("aws:PrincipalArn", arn);
        }
        if let Some(home) = &principal.who.home {
            keys.set_text("aws:PrincipalAccount", &home.account);
        }
        match principal.who.kind {
            Some(EntityKind::User) => {
                keys.set_text("aws:PrincipalType", "User");
                keys.set("ec2:SourceInstanceARN", ContextValue::Absent);
                keys.set_text("aws:username", &principal.who.name);
                if let Some(id) = &principal.id {
                    keys.set_text("aws:userid", id);
                }
            }
            Some(EntityKind::Role) => {
                keys.set_text("aws:PrincipalType", "AssumedRole");
                keys.set("aws:username", ContextValue::Absent);
            }
            Some(EntityKind::Root) => keys.set_text("aws:PrincipalType", "Account"),
            Some(EntityKind::FederatedUser) | None => {}
        }
        for (tag, value) in principal.tags.present().into_iter().flatten() {
            keys.set_text(&format!("aws:PrincipalTag/{tag}"), value);
        }
        self.tags_known = principal.tags.unread().is_none();
        match &organization.id {
            Fact::Present(id) => keys.set_text("aws:PrincipalOrgID", id),
            Fact::Absent => keys.set("aws:PrincipalOrgID", ContextValue::Absent),
            Fact::Unread(_) => {}
        }
        self.organization = keys.0.get("aws:principalorgid").map(|(_, id)| id.clone());
        if long_term_keys {
            for key in [
                "aws:MultiFactorAuthPresent",
                "aws:MultiFactorAuthAge",
                "aws:TokenIssueTime",
            ] {
                keys.set(key, ContextValue::Absent);
            }
        }
        self
    }

    /// For the calls that a service makes under its own name.
    #[must_use]
    pub fn of_service(mut self, service: &str, organization: &Organization) -> Self {
        let keys = &mut self.knowable;
        keys.set_text("aws:PrincipalIsAWSService", "true");
        keys.set_text("aws:PrincipalServiceName", service);
        for key in [
            "aws:PrincipalAccount",
            "aws:PrincipalArn",
            "aws:PrincipalOrgID",
            "aws:SourceIp",
            "aws:SourceVpc",
            "aws:SourceVpce",
        ] {
            keys.set(key, ContextValue::Absent);
        }
        if let Some(id) = organization.id.present() {
            keys.set_text("aws:SourceOrgID", id);
            self.organization = Some(ContextValue::One(id.clone()));
        }
        self.tags_known = true;
        self
    }

    /// Adds the keys of one question, and of each request that it stands for.
    pub fn each_request<'a>(
        &'a self,
        question: &'a Question,
    ) -> impl Iterator<Item = RequestKeys<'a>> {
        (0..question.owned.len().max(1)).flat_map(move |way| {
            question.requests.iter().map(move |request| RequestKeys {
                described: Some(request),
                owned: question.owned.get(way),
                ..self.keys_for(question)
            })
        })
    }

    /// Adds the keys of one question.
    pub fn keys_for<'a>(&'a self, question: &'a Question) -> RequestKeys<'a> {
        RequestKeys {
            circumstances: self,
            question,
            described: None,
            owned: None,
            has_newer: true,
            own_keys: OnceCell::new(),
            described_keys: OnceCell::new(),
            newer_keys: OnceCell::new(),
        }
    }

    fn own_keys_for(question: &Question) -> KeyMap {
        let (action, mut own) = (question.action, KeyMap::default());
        if let Some(region) = &question.region {
            own.set_text("aws:RequestedRegion", region);
            if action.service() == "ec2" {
                own.set_text("ec2:Region", region);
            }
        }
        own.extend_for(question, &question.context);
        own
    }

    fn newer_keys_for(&self, question: &Question) -> KeyMap {
        let mut keys = self.newer.clone();
        let names_a_service = |key: &String| {
            key.eq_ignore_ascii_case("kms:ViaService")
                || key.to_lowercase().starts_with("aws:calledvia")
        };
        let states = question
            .context
            .iter()
            .chain(self.given.0.iter().map(|(key, (_, value))| (key, value)));
        let is_via_service = states
            .into_iter()
            .any(|(key, value)| names_a_service(key) && *value != ContextValue::Absent);
        keys.set_text("aws:ViaAWSService", &is_via_service.to_string());
        if !question.action.takes_tags() {
            keys.set("aws:TagKeys", ContextValue::Absent);
        }
        let stated = self
            .given
            .0
            .get("aws:resourceaccount")
            .map(|(_, value)| value.clone());
        let owner = match (stated, question.owner()) {
            (Some(ContextValue::One(id)), _) | (None, Owner::Account(id)) => Some(id),
            (None, Owner::Caller) => self.account.clone(),
            (Some(_), _) | (None, Owner::Anyone) => return keys,
        };
        if let Some(id) = &owner {
            keys.set_text("aws:ResourceAccount", id);
        }
        let stated = self.given.0.get("aws:principalorgid").map(|(_, id)| id);
        if let Some(organization) = stated.or(self.organization.as_ref())
            && owner == self.account
        {
            keys.set("aws:ResourceOrgID", organization.clone());
        }
        keys
    }
}

/// The context of one question. Both opinions read it, so that they answer the same thing.
pub struct RequestKeys<'a> {
    circumstances: &'a Circumstances,
    question: &'a Question,
    /// What the files say of this request.
    described: Option<&'a Request>,
    /// The keys that say that its resource is the cluster's.
    owned: Option<&'a NeedContext>,
    has_newer: bool,
    // Most policies test no key, so these are made when one is first asked for.
    own_keys: OnceCell<KeyMap>,
    described_keys: OnceCell<KeyMap>,
    newer_keys: OnceCell<KeyMap>,
}

impl RequestKeys<'_> {
    /// The same as a snapshot may have been asked: without the config, and by an earlier release.
    pub fn plainer(&self) -> [Self; 2] {
        [self.has_newer, false].map(|has_newer| Self {
            has_newer,
            ..self.circumstances.keys_for(self.question)
        })
    }

    /// The keys that say that its resource is the cluster's.
    pub fn of_ownership(&self) -> impl Iterator<Item = &String> {
        self.owned.into_iter().flat_map(NeedContext::keys)
    }

    /// Whether the files say which tags the request carries.
    pub fn has_described_tags(&self) -> bool {
        self.described
            .is_some_and(|request| request.tag_keys.is_some())
    }

    /// Every key that somebody gave or that was knowable, as spelled, with its state.
    pub fn stated(&self) -> impl Iterator<Item = (&str, KeyState<'_>)> {
        let spellings: BTreeMap<&String, &String> = self
            .sources()
            .rev()
            .flat_map(|map| &map.0)
            .map(|(key, (spelled, _))| (key, spelled))
            .collect();
        spellings
            .into_iter()
            .map(|(key, spelled)| (spelled.as_str(), self.get(key)))
    }

    /// Strongest first.
    fn sources(&self) -> impl DoubleEndedIterator<Item = &KeyMap> {
        let (circumstances, question) = (self.circumstances, self.question);
        let own = (self.own_keys).get_or_init(|| Circumstances::own_keys_for(question));
        let described = self.described.map(|request| {
            self.described_keys.get_or_init(|| {
                let mut keys = KeyMap::default();
                keys.extend(&request.context);
                if let Some(owned) = self.owned {
                    keys.extend_for(question, owned);
                }
                keys
            })
        });
        let newer = (self.has_newer)
            .then(|| (self.newer_keys).get_or_init(|| circumstances.newer_keys_for(question)));
        [&circumstances.given, own]
            .into_iter()
            .chain(described)
            .chain(newer)
            .chain([&circumstances.knowable])
    }

    fn is_ruled_out(&self, key: &str) -> bool {
        let outside_tag_keys = |tag: &str| match self.get("aws:tagkeys") {
            KeyState::Many(tags) => !tags.iter().any(|sent| sent.eq_ignore_ascii_case(tag)),
            KeyState::Absent => true,
            _ => self.described.is_some_and(|request| request.lacks_tag(tag)),
        };
        (self.circumstances.tags_known && key.starts_with("aws:principaltag/"))
            || key
                .strip_prefix("aws:requesttag/")
                .is_some_and(outside_tag_keys)
    }
}

impl Keys for RequestKeys<'_> {
    fn get(&self, key: &str) -> KeyState<'_> {
        // KMS's own name for the principal's account, which its console writes into key policies.
        if key == "kms:calleraccount" && !self.sources().any(|map| map.0.contains_key(key)) {
            return match self.get("aws:principalaccount") {
                KeyState::Absent => KeyState::Unknown,
                state => state,
            };
        }
        if self
            .question
            .kind
            .is_some_and(|kind| self.question.action.lists_only_elsewhere(key, kind))
        {
            return KeyState::Absent;
        }
        match self
            .sources()
            .chain(self.has_newer.then_some(&self.circumstances.clock))
            .find_map(|map| map.0.get(key))
            .map(|(_, value)| value)
        {
            Some(value) => state_of(value),
            // Every request of a user or role has these, though a session's ARN does not tell their values.
            None if matches!(key, "aws:principalarn" | "aws:userid")
                && self
                    .circumstances
                    .knowable
                    .0
                    .contains_key("aws:principaltype")
                && self
                    .circumstances
                    .knowable
                    .0
                    .contains_key("aws:principalaccount") =>
            {
                KeyState::Unknown
            }
            None if self.circumstances.missing == MissingContext::Absent
                || self.is_ruled_out(key) =>
            {
                KeyState::Absent
            }
            None => KeyState::Unknown,
        }
    }

    fn is_list(&self, key: &str) -> bool {
        table::key_type(key) == KeyType::List
    }
}

/// For any request that the principal could make, and not only those that it needs.
impl Keys for Circumstances {
    fn get(&self, key: &str) -> KeyState<'_> {
        match self.given.0.get(key).or(self.knowable.0.get(key)) {
            Some((_, value)) => state_of(value),
            None if self.tags_known && key.starts_with("aws:principaltag/") => KeyState::Absent,
            None => KeyState::Unknown,
        }
    }

    fn is_list(&self, key: &str) -> bool {
        table::key_type(key) == KeyType::List
    }
}

fn state_of(value: &ContextValue) -> KeyState<'_> {
    match value {
        ContextValue::Absent => KeyState::Absent,
        ContextValue::One(value) => KeyState::One(value),
        ContextValue::Many(values) => KeyState::Many(values),
        ContextValue::Unset { .. } => KeyState::Present,
    }
}
