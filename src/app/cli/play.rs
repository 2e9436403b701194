//! `pong play`, `pong timing` and `pong replay`.

use super::args::{PlayArgs, ReplayArgs, WindowArgs};
use super::{Exit, prepare_toolchain, quoted, windowed};
use crate::app::replay::{self, Playback, Recording};
use crate::app::{Session, SessionOptions, Viewer};
use crate::arcade::level::Listing;
use crate::arcade::scores::Scores;
use crate::student::sandbox::Sandbox;
use crate::student::submission::Source;
use crate::student::{LiveBuild, Program, Purpose};
use crate::support::text;
use crate::timing_lab;
use crate::timing_lab::TimingLab;
use anyhow::{Context, Result, anyhow, bail};
use std::sync::Arc;

pub fn play(
    PlayArgs { level, game, unconfined, autoplay, record, strength }: PlayArgs,
    window: &WindowArgs,
) -> Result<()> {
    let (_, settings) = window.settings()?;
    let listing = Listing::find(&level)?;
    let level = listing.load()?;
    let live_build = game.map(|path| {
        level.lab_setup()?;
        let source = Source::load(&path)?;
        say!("Playing {}.", source.shown)?;
        LiveBuild::open(source, &path, prepare_toolchain()?, Sandbox::strongest_unless(unconfined))
    });
    let live_build = live_build.transpose()?;
    // A student's window stays open, ready for their next save.
    let result_screen = live_build.is_some();
    let options = SessionOptions {
        listing,
        strength,
        autoplay,
        record,
        live_build,
        result_screen,
        scores: Scores::of_user(),
    };
    let mut session = Session::start(options, level, settings)?;
    windowed::show(window, &mut session)?;
    session.result().iter().try_for_each(|line| say!("{line}"))
}

pub fn timing(scene: &str, window: &WindowArgs) -> Result<()> {
    windowed::show(window, &mut TimingLab::new(timing_lab::find(scene)?, window.fps.is_some()))
}

pub fn replay(args: &ReplayArgs, window: &WindowArgs) -> Result<Exit> {
    let name = args.file.display();
    let mut recording = Recording::read(&args.file)?;
    if let Some(path) = args.game.as_ref().or(recording.game.as_ref()) {
        // A recording may be anyone's, so the path in it is followed only where that can do no harm.
        if let (None, Err(cause)) = (&args.game, Sandbox::confined()) {
            bail!(
                "{name} names the game {}, which cannot be confined here: {cause}. If you trust that game, pass it as --game",
                quoted(path)
            );
        }
        let source = Source::load(path)
            .with_context(|| format!("{name} needs a student's game; --game says where it is"))?;
        let changed = recording.source_hash.as_ref().is_some_and(|recorded| *recorded != source.hash());
        say!(
            "Playing it back on {}{}.",
            source.shown,
            if changed { ", whose source differs from the recorded game's" } else { "" }
        )?;
        let built = Program::build(&prepare_toolchain()?, &source, Sandbox::strongest(), Purpose::Check)?;
        recording.config.program =
            Some(Arc::new(built.map_err(|errors| anyhow!("the game does not build:\n{errors}"))?));
    }
    let frames = text::count(recording.frames.len(), "frame");
    if recording.cut_short {
        say!("{name} was cut short. It plays up to the cut: {frames}.")?;
    }
    if !args.verify {
        let (court, caption) =
            (recording.config.level.court(), format!("A recording of {}", recording.config.level.name));
        windowed::show(window, &mut Viewer::new(Box::new(Playback::new(recording)?), court, &caption)?)?;
        return Ok(Exit::Success);
    }
    match replay::first_difference(&recording)? {
        None => say!("{name} replays exactly: {frames}.").map(|()| Exit::Success),
        Some((number, how)) => {
            say!("{name} first differs at frame {number}: {how}.").map(|()| Exit::DidNotHold)
        }
    }
}
