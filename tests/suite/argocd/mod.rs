//! The real Argo CD beside the webhook.

mod commands;
mod fetching;
mod history;
mod programs;
mod renders;
mod rule;
mod samples;
