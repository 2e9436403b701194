//! Opening the window, and what follows from each choice in the menu.

use super::args::WindowArgs;
use crate::app::{Choice, Menu, Session, SessionOptions, SettingsPage};
use crate::arcade::scores::Scores;
use crate::engine::Screen;
use crate::engine::frame_loop::FrameLoop;
use crate::engine::pacing::FrameLog;
use crate::timing_lab::TimingLab;
use anyhow::Result;

/// Runs one screen in a window of its own.
pub fn show(args: &WindowArgs, screen: &mut dyn Screen) -> Result<()> {
    open(args, screen)?.run(screen)
}

pub fn menu(args: &WindowArgs) -> Result<()> {
    let (settings_file, _) = args.settings()?;
    let mut menu = Menu::new(Scores::of_user());
    let mut frames = open(args, &menu)?;
    loop {
        frames.run(&mut menu)?;
        match menu.take_choice() {
            Some(Choice::Play { listing, level, strength }) => {
                let options = SessionOptions {
                    strength,
                    result_screen: true,
                    scores: Scores::of_user(),
                    ..SessionOptions::new(listing)
                };
                let mut session = Session::start(options, *level, frames.settings().clone())?;
                frames.run(&mut session)?;
                session.conclude()?;
            }
            Some(Choice::TimingLab) => frames.run(&mut TimingLab::new(0, false))?,
            Some(Choice::Settings) => frames.run(&mut SettingsPage::new(settings_file.clone()))?,
            Some(Choice::Quit) | None => return Ok(()),
        }
    }
}

fn open(args: &WindowArgs, screen: &dyn Screen) -> Result<FrameLoop> {
    let (_, settings) = args.settings()?;
    let log = args.frame_log.as_deref().map(FrameLog::create).transpose()?;
    FrameLoop::open(screen, settings, args.frames, log)
}
