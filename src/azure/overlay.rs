//! What plans and templates declare, laid over what a subscription holds.

use super::access::{Access, ArmAnswers};
use super::directory::Directory;
use super::rbac::Assignment;
use super::{Id, Scope};
use crate::model::Fact;

impl Access {
    /// What will hold once the files are applied to the subscription that gave these answers.
    pub fn over(&self, read: &ArmAnswers) -> Self {
        let mut access = self.clone();
        let declared = std::mem::replace(&mut access.answers, read.clone());
        self.planned
            .policy_changes
            .apply(&mut access.answers.vaults);
        let listed = std::mem::replace(&mut access.answers.directory, declared.directory);
        access.answers.directory.lay_over(listed);
        access.answers.absorb(ArmAnswers {
            caller: None,
            subscription: None,
            directory: Directory::default(),
            ..declared
        });
        access.forget_removed();
        access.name_brought_identities();
        access
    }

    /// Takes out the assignments that a plan deletes.
    pub(super) fn forget_removed(&mut self) {
        let removed = &self.planned.removed_assignments;
        let stays = |row: &Assignment| {
            let name = row.name.as_ref();
            name.is_none_or(|name| !removed.contains(&name.to_ascii_lowercase()))
        };
        for at in self.answers.scopes.values_mut() {
            at.others.retain(stays);
            for own in at.principals.values_mut() {
                if let Fact::Present(rows) = &mut own.assignments {
                    rows.retain(stays);
                }
            }
        }
        for rows in self.answers.anywhere.values_mut() {
            rows.retain(stays);
        }
        if let Some(rows) = &mut self.exported.assignments {
            rows.retain(stays);
        }
    }

    /// Gives clusters the object ids of the identities that a plan knows only by their resource ids.
    pub(super) fn name_brought_identities(&mut self) {
        let known = |(stand_in, identity): (&Id, &Option<Scope>)| {
            let mut all = self.answers.directory.identities.values();
            let found = all.find(|it| {
                identity.is_some() && it.holder == *identity && it.object_id.is_guid()
            })?;
            Some((stand_in.clone(), found.object_id.clone()))
        };
        let named: Vec<(Id, Id)> = self.planned.brought.iter().filter_map(known).collect();
        for (stand_in, object_id) in named {
            for cluster in self.answers.clusters.values_mut() {
                let Fact::Present(cluster) = cluster else {
                    continue;
                };
                for own in cluster.control_plane.iter_mut().chain(&mut cluster.kubelet) {
                    if own.object_id == stand_in {
                        own.object_id = object_id.clone();
                    }
                }
            }
            self.planned.brought.insert(object_id.clone(), None);
            // The plan's own assignments name the stand-in, and reach the identity as a group's would.
            self.exported.add_group(Some(&object_id), stand_in);
        }
    }
}
