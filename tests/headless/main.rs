//! Every test that needs no window.

#[path = "../common/mod.rs"]
mod common;
mod solutions;

mod checklist;
