//! Threads for the reviews that would hold up the others. Each decides one at a time, and namespaces take turns.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError, Weak, mpsc};

use tokio::sync::{Semaphore, oneshot};

use super::vitals::Vitals;

type Job = Box<dyn FnOnce() + Send>;

/// One such thread, and the reviews that wait for it.
pub struct Lane {
    jobs: mpsc::Sender<Job>,
    /// Each queue, which is usually a namespace, has one job with the thread. Its others wait here.
    turns: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Lane {
    pub fn start(name: &'static str, vitals: &Vitals) -> io::Result<Lane> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let work = move || queue.into_iter().for_each(|job| job());
        vitals.add_thread(name, std::thread::Builder::new().name(name.into()).spawn(work)?);
        Ok(Lane { jobs, turns: Mutex::default() })
    }

    /// `None` if the thread has died. Work that nobody waits for any more is dropped at once, with the body that it holds.
    pub async fn run<T: Send + 'static>(&self, queue: String, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let turn = self.turn_of(queue).acquire_owned().await.ok()?;
        let (slot, (sender, result)) = (Arc::new(Mutex::new(Some((work, turn)))), oneshot::channel());
        let waiting = Arc::downgrade(&slot);
        let job = move || {
            if let Some((work, _turn)) = waiting.upgrade().and_then(|slot| slot.lock().ok()?.take()) {
                drop(sender.send(work()));
            }
        };
        self.jobs.send(Box::new(job)).ok()?;
        result.await.ok()
    }

    fn turn_of(&self, queue: String) -> Arc<Semaphore> {
        let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns.get(&queue).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(Semaphore::new(1)));
        turns.insert(queue, Arc::downgrade(&turn));
        turn
    }
}

#[test]
fn a_namespace_waits_for_one_job_of_another_and_a_dead_lane_is_noticed() {
    use futures_util::FutureExt;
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
        let abandon_one_and_open = async {
            let body = Arc::new(());
            let (kept, mut abandoned) = (Arc::downgrade(&body), Box::pin(lane.run("gone".into(), move || body)));
            assert!((&mut abandoned).now_or_never().is_none() && kept.strong_count() == 1);
            drop(abandoned);
            assert_eq!(kept.strong_count(), 0, "the queue still holds it");
            open.send(())
        };
        join(held, join(join_all(["a", "a", "a", "b"].map(job)), abandon_one_and_open)).await.0.unwrap().unwrap();
        assert_eq!(*order.lock().unwrap(), "abaa");
        assert!(vitals.ended().is_empty());
        assert_eq!(lane.run::<()>("a".into(), || panic!("a fault")).await, None);
    });
    while vitals.ended() != ["lane"] {
        std::thread::yield_now();
    }
}
