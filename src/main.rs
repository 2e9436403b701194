//! The command line.

use anyhow::Result;
use clap::Parser;
use pong_lab::{
    frame_loop::FrameLoop, level::Listing, screens::Session, settings::SettingsFile, timing::FrameLog,
};
use std::path::PathBuf;

#[derive(Parser)]
enum Cli {
    /// Play a level
    Play {
        #[arg(default_value = "lab")]
        level: PathBuf,
        #[arg(long)]
        autoplay: bool,
        #[arg(long)]
        frames: Option<u64>,
        #[arg(long)]
        fps: Option<u32>,
        #[arg(long)]
        no_vsync: bool,
        #[arg(long)]
        frame_log: Option<PathBuf>,
    },
}

fn main() -> Result<()> {
    let Cli::Play { level, autoplay, frames, fps, no_vsync, frame_log } = Cli::parse();
    let (_, mut settings) = SettingsFile::open(None)?;
    settings.fps = fps.unwrap_or(settings.fps);
    settings.vsync &= !no_vsync;
    let level = Listing::find(&level)?.load()?;
    let log = frame_log.as_deref().map(FrameLog::create).transpose()?;
    let mut session = Session::new(&level, autoplay);
    FrameLoop::open(level.court(), settings, frames, log)?.run(&mut session)?;
    println!("{}", session.summary());
    Ok(())
}
