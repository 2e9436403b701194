//! From a run's sights to its [`Event`]s: each time that the ball came towards a surface, and what became of it.
//!
//! This layer takes plain data and gives plain data. A check reads events, and not the ball's places.

pub mod find;
pub mod surface;
#[cfg(test)]
mod tests;
pub mod track;
