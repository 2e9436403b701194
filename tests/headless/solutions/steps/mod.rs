//! A solution to each step of the lab. They are modules too, so that rustfmt and Clippy read them.
#![allow(dead_code)]

mod step1;
mod step2;
mod step3;
mod step4;
mod step5;
mod step6;
mod step7;
mod step8;

pub const SOLUTIONS: [&str; 8] = [
    include_str!("step1.rs"),
    include_str!("step2.rs"),
    include_str!("step3.rs"),
    include_str!("step4.rs"),
    include_str!("step5.rs"),
    include_str!("step6.rs"),
    include_str!("step7.rs"),
    include_str!("step8.rs"),
];
