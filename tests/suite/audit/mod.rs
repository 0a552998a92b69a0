//! What `audit` lists, and where its results go.

mod contexts;
mod publish;
mod workloads;
