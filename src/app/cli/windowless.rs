//! Takes the place of `windowed.rs` in a build without the `window` feature.

use super::args::WindowArgs;
use crate::engine::Screen;
use anyhow::{Result, bail};

pub fn show(args: &WindowArgs, _: &mut dyn Screen) -> Result<()> {
    menu(args)
}

pub fn menu(_: &WindowArgs) -> Result<()> {
    bail!(
        "this pong was built without a window (--no-default-features). It checks and grades: see `pong --help`"
    )
}
