//! Threads for the reviews that would hold up the others. Each decides one at a time, and namespaces take turns.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError, Weak, mpsc};

use tokio::sync::{Semaphore, oneshot};

use super::vitals::Vitals;

type Job = Box<dyn FnOnce() + Send>;

pub struct Lane {
    jobs: mpsc::Sender<Job>,
    /// A namespace has one job in the queue. Its others wait here.
    turns: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Lane {
    pub fn start(name: &'static str, vitals: &Vitals) -> io::Result<Lane> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let work = move || queue.into_iter().for_each(|job| job());
        vitals.add_thread(name, std::thread::Builder::new().name(name.into()).spawn(work)?);
        Ok(Lane { jobs, turns: Mutex::default() })
    }

    /// `None` if the thread has died. Work that nobody waits for any more is skipped.
    pub async fn run<T: Send + 'static>(
        &self,
        namespace: String,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let turn = self.turn_of(namespace).acquire_owned().await.ok()?;
        let (sender, result) = oneshot::channel();
        let job = move || {
            if !sender.is_closed() {
                drop(sender.send(work()));
            }
            drop(turn);
        };
        self.jobs.send(Box::new(job)).ok()?;
        result.await.ok()
    }

    fn turn_of(&self, namespace: String) -> Arc<Semaphore> {
        let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(&namespace).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(Semaphore::new(1)));
        turns.insert(namespace, Arc::downgrade(&turn));
        turn
    }
}

#[test]
fn a_namespace_waits_for_one_job_of_another_and_a_dead_lane_is_noticed() {
    use futures_util::future::{join, join_all};

    let (vitals, order) = (Vitals::default(), Arc::new(Mutex::new(String::new())));
    let lane = Lane::start("lane", &vitals).unwrap();
    let (open, gate) = mpsc::channel();
    let job = |namespace: &'static str| {
        let order = order.clone();
        lane.run(namespace.into(), move || order.lock().unwrap().push_str(namespace))
    };
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let held = lane.run("gate".into(), move || gate.recv());
        join(held, join(join_all(["a", "a", "a", "b"].map(job)), async { open.send(()) })).await.0.unwrap().unwrap();
        assert_eq!(*order.lock().unwrap(), "abaa");
        assert!(vitals.ended().is_empty());
        assert_eq!(lane.run::<()>("a".into(), || panic!("a fault")).await, None);
    });
    while vitals.ended() != ["lane"] {
        std::thread::yield_now();
    }
}
