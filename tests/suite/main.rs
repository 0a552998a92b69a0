//! Tests that drive the real binary. `scripts/test` installs the programs that they need.

mod support;

mod alerts;
mod budget;
mod chart;
mod check;
mod clocks;
mod configuration;
mod conventions;
mod corpus;
mod day_two;
mod docs;
mod doctor;
mod facts;
mod faults;
mod file_limits;
mod images;
mod imageset;
mod install;
mod kustomize;
mod left_alone;
mod live;
mod moving;
mod operators;
mod owners;
mod properties;
mod registry;
mod rewrite;
mod rules;
mod serving;
mod tenants;
mod tls_modes;
mod typos;
