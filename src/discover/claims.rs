//! The states of documents that are read together with others, before each has its turn.

use std::collections::HashMap;

use super::resource::Resource;
use crate::model::{InputState, Result};

#[derive(Default)]
pub struct Claims(HashMap<usize, Result<InputState>>);

impl Claims {
    /// A document may serve several deployments. The worst that became of it stands.
    pub fn record(&mut self, resource: &Resource, state: Result<InputState>) {
        let is_worse = match (self.0.get(&resource.place), &state) {
            (Some(Err(_)), _) => false,
            (Some(Ok(known)), Ok(state)) => state.name() > known.name(),
            (None, _) | (Some(Ok(_)), Err(_)) => true,
        };
        if is_worse {
            self.0.insert(resource.place, state);
        }
    }

    /// What was read from a document, which is then checked. An error is the document's, and gives nothing.
    pub fn checked<T>(&mut self, resource: &Resource, read: Result<T>) -> Option<T> {
        let state = read.as_ref().map(|_| InputState::Checked);
        self.record(resource, state.map_err(Clone::clone));
        read.ok()
    }

    /// The same where reading it does not yet make it checked.
    pub fn unless_broken<T>(&mut self, resource: &Resource, read: Result<T>) -> Option<T> {
        read.map_err(|error| self.record(resource, Err(error))).ok()
    }

    pub fn has(&self, resource: &Resource) -> bool {
        self.0.contains_key(&resource.place)
    }

    pub fn take(&mut self, resource: &Resource) -> Option<Result<InputState>> {
        self.0.remove(&resource.place)
    }
}
