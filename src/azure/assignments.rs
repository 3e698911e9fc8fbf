//! The role assignments that files list, by whom they are for and by where they are.

use std::collections::{BTreeMap, HashMap};

use super::rbac::{Assignment, Holder};
use super::{Id, Scope};

/// Every lookup keeps the order of the files.
#[derive(Debug, Clone, Default)]
pub struct Assignments {
    rows: Vec<Assignment>,
    by_principal: BTreeMap<Id, Vec<usize>>,
    /// Those of groups, and those that name no principal.
    for_anyone: Vec<usize>,
    /// By path, in lower case.
    by_scope: HashMap<String, Vec<usize>>,
    at_management_groups: Vec<usize>,
}

impl Assignments {
    pub fn push(&mut self, row: Assignment) {
        let position = self.rows.len();
        if let Some(id) = row.holder.id() {
            self.by_principal
                .entry(id.clone())
                .or_default()
                .push(position);
        }
        if !matches!(&row.holder, Holder::Principal(holder) if !holder.may_be_group()) {
            self.for_anyone.push(position);
        }
        if row.scope.is_management_group() {
            self.at_management_groups.push(position);
        }
        let path = row.scope.path().to_lowercase();
        self.by_scope.entry(path).or_default().push(position);
        self.rows.push(row);
    }

    pub fn retain(&mut self, keep: impl FnMut(&Assignment) -> bool) {
        let rows = std::mem::take(self).rows;
        self.extend(rows.into_iter().filter(keep));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Assignment> {
        self.rows.iter()
    }

    /// Those that name this principal.
    pub fn naming(&self, principal: &Id) -> Vec<&Assignment> {
        self.at(self.by_principal.get(principal))
    }

    /// All that could be held by a principal and its known groups: theirs, and those that could be anyone's.
    pub fn that_may_reach<'a>(&'a self, ids: impl Iterator<Item = &'a Id>) -> Vec<&'a Assignment> {
        let own = ids.filter_map(|id| self.by_principal.get(id));
        self.at(own.chain([&self.for_anyone]))
    }

    /// Those at a scope or above it by its path, and those at any management group.
    pub fn at_or_above(&self, scope: &Scope) -> Vec<&Assignment> {
        let path = scope.path().to_lowercase();
        let ends = path
            .match_indices('/')
            .map(|(end, _)| end)
            .chain([path.len()]);
        let above = ends.filter_map(|end| self.by_scope.get(path.get(..end)?));
        self.at(above.chain([&self.at_management_groups]))
    }

    fn at<'a>(&self, lists: impl IntoIterator<Item = &'a Vec<usize>>) -> Vec<&Assignment> {
        let mut positions: Vec<usize> = lists.into_iter().flatten().copied().collect();
        positions.sort();
        positions.dedup();
        positions
            .iter()
            .filter_map(|position| self.rows.get(*position))
            .collect()
    }
}

impl Extend<Assignment> for Assignments {
    fn extend<I: IntoIterator<Item = Assignment>>(&mut self, rows: I) {
        for row in rows {
            self.push(row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::azure::rbac::{PrincipalKind, SecurityPrincipal};

    fn assignments() -> Assignments {
        let mut all = Assignments::default();
        for (id, kind, scope) in [
            (
                "a",
                PrincipalKind::User,
                "/subscriptions/s/resourceGroups/RG",
            ),
            (
                "b",
                PrincipalKind::User,
                "/subscriptions/s/resourceGroups/rg2",
            ),
            ("group", PrincipalKind::Group, "/"),
            (
                "c",
                PrincipalKind::User,
                "/providers/Microsoft.Management/managementGroups/m",
            ),
            ("a", PrincipalKind::User, "/subscriptions/s"),
        ] {
            let holder = SecurityPrincipal {
                id: Id::new(id),
                kind: Some(kind),
                name: None,
            };
            all.push(Assignment {
                name: None,
                holder: holder.into(),
                role: Id::new("role"),
                role_name: None,
                scope: Scope::new(scope),
                condition: None,
                unresolved: None,
            });
        }
        all
    }

    fn holders(rows: Vec<&Assignment>) -> Vec<&str> {
        rows.iter()
            .map(|row| row.holder.id().unwrap().as_str())
            .collect()
    }

    #[test]
    fn a_groups_rows_may_reach_anyone_and_come_once() {
        let (all, ids) = (assignments(), [Id::new("a"), Id::new("group")]);
        assert_eq!(holders(all.that_may_reach(ids.iter())), ["a", "group", "a"]);
        assert_eq!(holders(all.that_may_reach([].iter())), ["group"]);
    }

    #[test]
    fn scopes_are_found_by_whole_segments_also_after_rows_are_removed() {
        let mut all = assignments();
        let group = Scope::new("/subscriptions/s/resourcegroups/rg");
        assert_eq!(holders(all.at_or_above(&group)), ["a", "group", "c", "a"]);
        all.retain(|row| row.holder.id() != Some(&Id::new("a")));
        assert_eq!(holders(all.at_or_above(&group)), ["group", "c"]);
    }
}
