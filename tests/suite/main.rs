//! Tests of the `saddle` command, as a user meets it. Most are driven by files: see
//! "Tests" in `docs/architecture.md`.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "only the core is barred")]

mod command_line;
mod continuous_integration;
mod docs;
mod examples;
mod explanations;
mod figures;
mod language_server;
mod layers;
mod letters;
mod members;
mod mutations;
mod overwriting;
mod parameters;
mod pipelines;
mod playing;
mod programs;
mod report;
mod snapshots;
mod spreadsheets;
mod support;
mod teaching;
mod text_files;
