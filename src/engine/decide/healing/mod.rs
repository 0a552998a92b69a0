//! What can still be done for a stored Pod whose images have the wrong names.

pub mod born;
pub mod prognosis;
pub mod rename;
pub mod restored;
