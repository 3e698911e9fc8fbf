//! What plans and templates give to users, roles and groups, by whom it is given to.

use std::collections::HashMap;

use crate::aws::access::Attached;
use crate::aws::arn::Home;
use crate::aws::policy::Draft;
use crate::input::PartialText;
use crate::model::Unread;

/// What IAM attaches policies to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IdentityKind {
    Role,
    User,
    Group,
}

/// Something that a user, role or group has.
pub struct Link {
    pub kind: IdentityKind,
    /// `None` when it could be any one's.
    pub name: Option<PartialText>,
    pub to: Linked,
    /// Why it may be another's after all.
    pub doubt: Option<Unread>,
    pub site: Site,
}

/// Where something is declared to be. One plan may span several accounts.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Site {
    pub home: Option<Home>,
    /// Its Terraform provider configuration. Two may be for one account.
    pub provider: Option<String>,
}

/// The far end of a [`Link`].
#[derive(Clone)]
pub enum Linked {
    /// By its ARN.
    ManagedPolicy(PartialText),
    /// With its name in reports.
    InlinePolicy(String, Draft),
    /// A policy that may be anyone's, with that doubt on each statement.
    Doubtful(Attached),
    /// By its name.
    Group(PartialText),
    InstanceProfile,
}

/// Links in the order in which they were declared.
#[derive(Default)]
pub struct Links {
    links: Vec<Link>,
    positions: HashMap<(IdentityKind, Option<PartialText>), Vec<usize>>,
}

impl Links {
    pub fn add(&mut self, link: Link) {
        let key = (link.kind, link.name.as_ref().map(comparable));
        let positions = self.positions.entry(key).or_default();
        positions.push(self.links.len());
        self.links.push(link);
    }

    /// Those that are, or could be, this identity's.
    pub fn of(&self, kind: IdentityKind, name: &PartialText) -> impl Iterator<Item = &Link> {
        let mut positions = Vec::new();
        for name in [Some(comparable(name)), None] {
            positions.extend(self.positions.get(&(kind, name)).into_iter().flatten());
        }
        positions.sort_unstable();
        positions
            .into_iter()
            .filter_map(|position: usize| self.links.get(position))
    }
}

impl IntoIterator for Links {
    type Item = Link;
    type IntoIter = std::vec::IntoIter<Link>;

    fn into_iter(self) -> Self::IntoIter {
        self.links.into_iter()
    }
}

/// IAM's names ignore case. A generated name is told by the address in its hole, which does not.
fn comparable(name: &PartialText) -> PartialText {
    match name.known() {
        Ok(known) => known.to_ascii_lowercase().into(),
        Err(_) => name.clone(),
    }
}
