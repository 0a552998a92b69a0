//! `mirrorgate doctor`: whether a cluster is ready for the air gap, and whether the webhook works.

mod argo;
mod argo_access;
mod argo_drift;
mod argo_errors;
mod catalogs;
mod check;
mod command;
mod evidence;
mod examine;
mod guests;
mod install_plans;
mod installation;
mod kinds;
mod loaded;
mod mirror;
mod patterns;
mod pods;
mod pull_causes;
mod pull_errors;
mod reinstall;
mod report;

pub use command::DoctorCommand;
pub use pull_causes::diagnose_from_status;
