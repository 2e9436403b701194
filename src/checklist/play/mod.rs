//! Playing a game as a person would: get into play, learn how it serves, then aim, steer and watch.
//!
//! A game under the checklist is deterministic, so it can be rehearsed. Start with `tester.rs`. Each file here uses
//! only those that come before it in this list.

pub mod subject;

pub mod trace;

pub mod run;

pub mod way_in;

pub mod player;

pub mod film;
pub mod flight;
pub mod steering;
pub mod survey;

pub mod opening;

pub mod habits;

pub mod shot;

pub mod losing;

pub mod tester;
