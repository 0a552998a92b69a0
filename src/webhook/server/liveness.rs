//! The tasks that have to run for as long as the process does. If one ends, `/healthz` fails.

use std::sync::{Mutex, PoisonError};

type HasEnded = Box<dyn Fn() -> bool + Send>;

/// The threads and tasks without which a replica is not alive.
#[derive(Default)]
pub struct Liveness(Mutex<Vec<(&'static str, HasEnded)>>);

impl Liveness {
    pub fn add_task(&self, name: &'static str, task: tokio::task::JoinHandle<()>) {
        self.add(name, Box::new(move || task.is_finished()));
    }

    pub fn add_thread(&self, name: &'static str, thread: std::thread::JoinHandle<()>) {
        self.add(name, Box::new(move || thread.is_finished()));
    }

    fn add(&self, name: &'static str, has_ended: HasEnded) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push((name, has_ended));
    }

    pub fn ended(&self) -> Vec<&'static str> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().filter(|(_, has_ended)| has_ended()).map(|(name, _)| *name).collect()
    }
}
