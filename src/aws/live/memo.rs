//! Answers that are fetched only the first time that they are asked for.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::OnceCell;

/// Makes each call once, however many tasks want its answer.
pub struct Memo<T>(Mutex<HashMap<String, Arc<OnceCell<T>>>>);

impl<T: Clone> Memo<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Whoever asks while it is being fetched waits for the same answer.
    pub async fn once(&self, key: &str, fetch: impl Future<Output = T>) -> T {
        let cell = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(key.to_owned())
            .or_default()
            .clone();
        cell.get_or_init(|| fetch).await.clone()
    }
}
