//! From objects to a report. `survey` finds every reference in one object, `files` does so for a checkout, `report`
//! prints the results, and `imageset` says what the mirror has to hold for them.

pub mod files;
pub mod imageset;
mod object;
pub mod report;
pub mod survey;

pub use object::Scan;
