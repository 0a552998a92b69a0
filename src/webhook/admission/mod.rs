//! The AdmissionReview wire format: a request in, an answer out.

mod answer;
mod review;

pub use answer::{Action, Answer, Route, UNCONFIGURED};
pub use review::Review;
