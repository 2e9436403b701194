//! Pong Lab. Start with [`game`], then read `frame_loop.rs`, which drives it.
//!
//! The modules are listed from the bottom up: each uses only those above it in this file.
//! `docs/architecture.md` says where to make which change.

// The lab.
pub mod lab;

pub mod game;

// Plumbing.
pub mod interrupt;
pub mod text;
pub mod watch;

pub mod files;
pub mod ui;

pub mod toml_file;

// Games, and the files that describe them.
pub mod film;
pub mod scores;
pub mod settings;
pub mod timing;

pub mod arcade;

pub mod demos;
pub mod level;

// Students' code.
pub mod sandbox;
pub mod submission;

pub mod student;

pub mod checklist;
pub mod launch;

pub mod grading;
pub mod replay;

// What the user sees.
pub mod screens;
#[cfg(feature = "window")]
pub mod window;

#[cfg(feature = "window")]
pub mod frame_loop;

pub mod cli;
