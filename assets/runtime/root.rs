//! The library that every game is linked with: `src/lab` and `src/student/child`.

pub mod child;
pub mod lab;
