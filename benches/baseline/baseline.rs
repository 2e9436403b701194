//! A plain raylib window: `baseline empty|spin|target FPS FRAMES LOG`.

use raylib::prelude::*;
use std::fmt::Write;
use std::time::{Duration, Instant};

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, fps, frames, log] = &arguments[..] else { panic!("expected four arguments") };
    let (fps, frames): (u32, u32) = (fps.parse().unwrap(), frames.parse().unwrap());
    let (mut window, thread) = raylib::init().size(1024, 768).build();
    if mode != "spin" {
        window.set_target_fps(fps);
    }

    let mut rows = String::from("frame,raw_ms\n");
    let mut previous = Instant::now();
    for frame in 1..=frames {
        while mode == "spin" && previous.elapsed() < Duration::from_millis((1000 / fps).into()) {}
        let start = Instant::now();
        writeln!(rows, "{frame},{:.4}", (start - previous).as_secs_f64() * 1e3).unwrap();
        previous = start;

        let mut canvas = window.begin_drawing(&thread);
        canvas.clear_background(Color::BLUE);
        if mode != "empty" {
            let court = [
                (0, 0, 1024, 15),
                (0, 753, 1024, 15),
                (1009, 0, 15, 768),
                (10, 334, 15, 100),
                (504, 376, 15, 15),
            ];
            for (x, y, width, height) in court {
                canvas.draw_rectangle(x, y, width, height, Color::WHITE);
            }
        }
    }
    std::fs::write(log, rows).unwrap();
}
