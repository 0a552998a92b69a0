//! The AdmissionReview wire format: a request in, an answer out.

mod answer;
mod response;
mod review;
mod wording;

pub use answer::{Answer, AnswerAction, ReviewRoute, UNCONFIGURED};
pub use review::Review;
