//! Threads for the reviews that would hold up the others. Each decides one at a time, and namespaces take turns.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, PoisonError, Weak, mpsc};

use tokio::sync::{Semaphore, oneshot};

use super::liveness::Liveness;

type Job = Box<dyn FnOnce() + Send>;

/// One such thread, and the reviews that wait for it.
pub struct Worker {
    jobs: mpsc::Sender<Job>,
    /// A semaphore for each queue, which is usually a namespace. It lets one job at a time through to the thread.
    queues: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Worker {
    pub fn start(name: &'static str, liveness: &Liveness) -> io::Result<Worker> {
        let (jobs, received) = mpsc::channel::<Job>();
        let thread = std::thread::Builder::new().name(name.into()).spawn(move || {
            for job in received {
                job();
            }
        })?;
        liveness.add_thread(name, thread);
        Ok(Worker { jobs, queues: Mutex::default() })
    }

    /// Runs `work` on the thread, in its queue's turn. `None` if the thread has died.
    pub async fn run<T: Send + 'static>(&self, queue: String, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let turn = self.queue_named(queue).acquire_owned().await.ok()?;
        // This future owns the work. So work that nobody waits for any more is dropped at once, with the body that it
        // holds.
        let pending = Arc::new(Mutex::new(Some((work, turn))));
        let if_still_wanted = Arc::downgrade(&pending);
        let (sender, result) = oneshot::channel();
        let job = move || {
            if let Some((work, _turn)) = if_still_wanted.upgrade().and_then(|pending| pending.lock().ok()?.take()) {
                drop(sender.send(work()));
            }
        };
        self.jobs.send(Box::new(job)).ok()?;
        result.await.ok()
    }

    fn queue_named(&self, name: String) -> Arc<Semaphore> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        queues.retain(|_, queue| queue.strong_count() > 0);
        let queue = queues.get(&name).and_then(Weak::upgrade).unwrap_or_else(|| Arc::new(Semaphore::new(1)));
        queues.insert(name, Arc::downgrade(&queue));
        queue
    }
}

#[test]
fn a_namespace_waits_for_one_job_of_another_and_a_dead_worker_is_noticed() {
    use futures_util::FutureExt;
    use futures_util::future::{join, join_all};

    let liveness = Liveness::default();
    let order = Arc::new(Mutex::new(String::new()));
    let worker = Worker::start("worker", &liveness).unwrap();
    let (open, gate) = mpsc::channel();
    let job = |namespace: &'static str| {
        let order = order.clone();
        worker.run(namespace.into(), move || order.lock().unwrap().push_str(namespace))
    };
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let held = worker.run("gate".into(), move || gate.recv());
        let abandon_one_and_open = async {
            let body = Arc::new(());
            let kept = Arc::downgrade(&body);
            let mut abandoned = Box::pin(worker.run("gone".into(), move || body));
            assert!((&mut abandoned).now_or_never().is_none() && kept.strong_count() == 1);
            drop(abandoned);
            assert_eq!(kept.strong_count(), 0, "the queue still holds it");
            open.send(())
        };
        join(held, join(join_all(["a", "a", "a", "b"].map(job)), abandon_one_and_open)).await.0.unwrap().unwrap();
        assert_eq!(*order.lock().unwrap(), "abaa");
        assert!(liveness.ended().is_empty());
        assert_eq!(worker.run::<()>("a".into(), || panic!("a fault")).await, None);
    });
    while liveness.ended() != ["worker"] {
        std::thread::yield_now();
    }
}
