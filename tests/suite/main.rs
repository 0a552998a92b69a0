//! Tests that drive the real binary. `scripts/test` installs the programs that they need.

mod support;

mod alerts;
mod chart;
mod check;
mod configuration;
mod corpus;
mod day_two;
mod docs;
mod doctor;
mod facts;
mod faults;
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
mod tls_modes;
