//! This file and `lab` are here so that Cargo and your editor understand `game.rs`.
//! `pong` uses its own copies of both, so there is nothing to change in them.

pub mod game;
pub mod lab;
