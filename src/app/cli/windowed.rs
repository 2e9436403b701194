//! Opening the window.

use super::args::WindowArgs;
use crate::app::Menu;
use crate::arcade::scores::Scores;
use crate::engine::frame_loop::FrameLoop;
use crate::engine::pacing::FrameLog;
use crate::engine::{Screen, window};
use crate::lab::Clock;
use crate::student::submission;
use anyhow::Result;
use std::time::Duration;

/// Opens a window, and runs the screen in it.
pub fn show(args: &WindowArgs, screen: &mut dyn Screen) -> Result<()> {
    let (_, settings) = args.settings()?;
    let window = window::open(screen.size(), settings.vsync)?;
    let mut frame_loop = FrameLoop::new(window, Clock::real(Duration::ZERO), settings);
    frame_loop.log = args.frame_log.as_deref().map(FrameLog::create).transpose()?;
    frame_loop.most_frames = args.frames;
    frame_loop.run(screen)
}

pub fn menu(args: &WindowArgs) -> Result<()> {
    let (settings_file, _) = args.settings()?;
    show(args, &mut Menu::new(Scores::of_user(), settings_file, submission::project_here()))
}
