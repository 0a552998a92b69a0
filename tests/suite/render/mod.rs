//! `check --render`, with the real helm, kustomize and git.

mod applications;
mod examples;
mod fetch;
mod flux;
mod kustomizations;
mod limits;
mod patterns;
pub mod repository;
mod rewrite;
mod roots;
mod secrets;
mod sets;
mod untrusted;
