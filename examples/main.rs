//! The whole program: it opens a raylib window and runs the game loop. `game.rs` is what the loop calls.

use pong_lab::{engine::window::shared as window, game, lab};

use game::Game;
use lab::{Canvas, Clock, Playable, Setup};
use raylib::prelude::TraceLogLevel;
use std::path::Path;
use std::time::Duration;
use window::{Gamepads, Keyboard, Layer, Mouse, Painter, Speaker};

const TITLE: &str = "My Pong";
/// What `clock.frame_budget()` tells the game: 60 frames a second.
const FRAME_BUDGET: Duration = Duration::from_nanos(1_000_000_000 / 60);
const VOLUME: f32 = 0.7;

fn main() {
    let setup = Setup::default();
    window::enter_game_folder(env!("CARGO_MANIFEST_DIR"));

    let mut options = raylib::init();
    options.title(TITLE).size(setup.court.x as i32, setup.court.y as i32).resizable();
    options.log_level(TraceLogLevel::LOG_ERROR);
    if wants_vsync() {
        // This sets raylib's VSYNC_HINT. It is only a request, and the driver may ignore it.
        options.vsync();
    }
    let (mut raylib, thread) = window::open(&mut options);

    let mut painter = Painter::new(Path::new("assets"));
    let mut speaker = Speaker::new(Path::new("assets"));
    let (mut keyboard, mut mouse) = (Keyboard::default(), Mouse::default());
    let mut gamepads = Gamepads::default();
    let clock = Clock::real(FRAME_BUDGET);
    let mut game = Game::new(&setup);

    while game.is_running() && !raylib.window_should_close() {
        let dt = game.delta_time(&clock); // frame limit, measure, clamp dt

        raylib.poll_input_events(); // after the wait, so the keys are fresh
        let keys = mouse.read(&raylib, setup.court) | keyboard.read(&mut raylib);
        game.process_input(&(keys | gamepads.read(&raylib)));

        game.update(dt); // update paddle, move ball, resolve collisions

        let mut canvas = Canvas::default();
        game.draw(&mut canvas);
        speaker.play(&canvas.audio, VOLUME);
        let picture = Layer::new(&raylib, &canvas, setup.court);
        painter.load(&mut raylib, &thread, &[picture]);
        raylib.draw(&thread, |mut screen| {
            painter.paint(&mut screen, picture);
        });
        raylib.swap_screen_buffer(); // under VSync, this waits for the monitor
    }
}

/// On, unless the last word on the command line is `--no-vsync`.
fn wants_vsync() -> bool {
    let mut vsync = true;
    for argument in std::env::args().skip(1) {
        match argument.as_str() {
            "--vsync" => vsync = true,
            "--no-vsync" => vsync = false,
            _ => {
                eprintln!("The options are --vsync and --no-vsync, not {argument:?}.");
                std::process::exit(2);
            }
        }
    }
    vsync
}
