//! Long runs that look for growth in memory.

use crate::common::{Desk, edit};
use crate::{at_most, median, memory};
use pong_lab::app::Autopilot;
use pong_lab::app::launch::GameConfig;
use pong_lab::arcade::ArcadeOptions;
use pong_lab::arcade::level::{BUILT_IN, Level};
use pong_lab::engine::pacing::LAB_FRAME;
use pong_lab::lab::{Clock, Keys};
use pong_lab::support::toml_file::TomlFile;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const WINDOW_MINUTES: u64 = 10;

pub fn soak() {
    BUILT_IN.iter().for_each(|(name, text)| simulated_hour(name, text));
    real_window();
}

fn simulated_hour(name: &str, text: &str) {
    let config = GameConfig {
        level: Level::parse(TomlFile::new(name, text)).unwrap(),
        options: ArcadeOptions::default(),
        program: None,
    };
    let (mut game, mut keys) = (config.start().unwrap(), Keys::NONE);
    let clock = Clock::simulated(LAB_FRAME);
    let counted = allocation_counter::measure(|| {
        let mut autopilot = Autopilot::new(&config.level);
        for _ in 0..60 * 3600 {
            let picture = game.step(&clock, 1.0 / 60.0, keys);
            keys = autopilot.keys(&game, &picture, 1.0 / 60.0);
            if !game.is_running() {
                (game, autopilot) = (config.start().unwrap(), Autopilot::new(&config.level));
            }
        }
    });
    at_most(&format!("bytes gained in an hour of {name}"), counted.bytes_current as f64, 0.0);
}

fn real_window() {
    let desk = Desk::new();
    let level = include_str!("../../levels/multiball.toml").split("[end]").next().unwrap();
    desk.write("soak.toml", level);
    let mut command = desk.command(&["play", "soak.toml", "--autoplay"]);
    let mut pong =
        command.env("DISPLAY", std::env::var_os("DISPLAY").unwrap()).stdout(Stdio::null()).spawn().unwrap();
    let xdotool =
        |words: String| assert!(Command::new("xdotool").args(words.split(' ')).status().unwrap().success());
    std::thread::sleep(Duration::from_secs(2));

    let (start, mut samples) = (Instant::now(), Vec::new());
    while start.elapsed().as_secs() < WINDOW_MINUTES * 60 {
        let round = samples.len();
        let (width, height) = (400 + round % 12 * 70, 300 + round % 12 * 55);
        xdotool(format!("search --name Pong.Lab windowmove 0 0 windowsize {width} {height} mousemove 99 99"));
        xdotool("key v c F3 m p p".to_owned());
        // One save in three is a bad one.
        desk.write("soak.toml", edit(level, "speed = 860", &format!("speed = {}", round % 3 * 400)));
        std::thread::sleep(Duration::from_secs(1));
        // Private memory, because the system may drop library pages and so hide a leak.
        samples.push(memory(pong.id(), "RssAnon").unwrap());
    }
    xdotool("key Escape".to_owned());
    assert!(pong.wait().unwrap().success());
    let minute = samples.len() / WINDOW_MINUTES as usize;
    let [early, late] =
        [minute, samples.len() - minute].map(|from| median(samples[from..from + minute].to_vec()));
    println!(
        "  {} rounds of resizing, toggles and reloads: {early:.1} MB private in minute 2, {late:.1} MB in the last",
        samples.len()
    );
    at_most("memory in the last minute / in the second", late / early, 1.02);
}
