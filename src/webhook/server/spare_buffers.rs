//! A few buffers that bodies take in turn. A new one for each large Pod would be paged in anew, and copied as it grows.

use std::sync::{Arc, Mutex, PoisonError};

/// Together they bound what is kept while no body needs it.
const COUNT: usize = 8;
const MAX_BYTES: usize = 256 * 1024;

/// The buffers that are not in use.
#[derive(Clone)]
pub struct SpareBuffers(Arc<Mutex<Vec<Vec<u8>>>>);

/// Room for one body. If it is a spare one, it goes back when it is dropped.
pub struct BodyBuffer {
    pub bytes: Vec<u8>,
    lender: Option<SpareBuffers>,
}

impl SpareBuffers {
    pub fn new() -> SpareBuffers {
        SpareBuffers(Arc::new(Mutex::new(vec![Vec::new(); COUNT])))
    }

    /// With room for a body of the declared length if a spare one can have that, and else with none yet.
    pub fn take(&self, declared: Option<usize>) -> BodyBuffer {
        if let Some(length) = declared.filter(|length| *length <= MAX_BYTES)
            && let Some(mut bytes) = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop()
        {
            bytes.reserve_exact(length);
            return BodyBuffer { bytes, lender: Some(self.clone()) };
        }
        BodyBuffer { bytes: Vec::new(), lender: None }
    }
}

impl AsRef<[u8]> for BodyBuffer {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for BodyBuffer {
    fn drop(&mut self) {
        if let Some(SpareBuffers(spares)) = &self.lender {
            self.bytes.clear();
            spares.lock().unwrap_or_else(PoisonError::into_inner).push(std::mem::take(&mut self.bytes));
        }
    }
}

#[test]
fn only_a_few_bodies_get_room_before_they_arrive_and_none_sees_an_earlier_one() {
    let spares = SpareBuffers::new();
    assert_eq!([None, Some(MAX_BYTES + 1)].map(|declared| spares.take(declared).bytes.capacity()), [0, 0]);
    let mut held = Vec::from_iter((0..=COUNT).map(|_| spares.take(Some(100))));
    assert_eq!(held.iter().filter(|buffer| buffer.bytes.capacity() > 0).count(), COUNT);
    held.iter_mut().for_each(|buffer| buffer.bytes.push(1));
    drop(held);
    let again = spares.take(Some(1));
    assert!(again.bytes.is_empty() && again.bytes.capacity() >= 100);
    assert_eq!(spares.0.lock().unwrap().len(), COUNT - 1);
}
