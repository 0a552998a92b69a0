//! Logs what keeps a replica from doing its job: when it begins, and then every minute.

use std::time::{Duration, Instant};

use tracing::error;

use super::replica::Replica;
use crate::syntax::document::text::printable;
use crate::webhook::admission::UNCONFIGURED;

const INTERVAL: Duration = Duration::from_secs(60);

/// The problems that were last logged, and when.
#[derive(Default)]
pub struct Alarms {
    logged: Vec<String>,
    logged_at: Option<Instant>,
}

impl Alarms {
    pub fn log_if_due(&mut self, replica: &Replica) {
        let problems = problems_of(replica);
        if problems == self.logged && self.logged_at.is_some_and(|at| at.elapsed() <= INTERVAL) {
            return;
        }
        for problem in &problems {
            error!("{}", printable(problem));
        }
        self.logged = problems;
        self.logged_at = Some(Instant::now());
    }
}

fn problems_of(replica: &Replica) -> Vec<String> {
    let mut problems = Vec::new();
    if let Some(fault) = &replica.snapshot.load().config.fault {
        problems.push(format!("{UNCONFIGURED}: {fault}"));
    }
    if replica.clock.is_set()
        && let Some(problem) = replica.certificate_problem()
    {
        problems.push(format!("not ready: {problem}"));
    }
    problems
}
