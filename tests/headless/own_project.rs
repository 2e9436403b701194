//! If Cargo builds a student's game, the checklist does: modules, included files, `rand` and the project's data.

use crate::common::{Desk, MODEL, edit, zip};

/// The model answer with `items` above it, and `statements` at the start of `new`.
pub fn model_with(items: &str, statements: &str) -> String {
    let game = edit(MODEL, "pub struct Game {", &format!("{items}\npub struct Game {{"));
    edit(&game, "-> Self {\n", &format!("-> Self {{ {statements}\n"))
}

#[test]
fn modules_and_files_beside_the_game_are_built_however_it_is_handed_in() {
    let game = model_with(
        r#"use crate::{lab::Random as _R, things::inner::TWO}; #[path = "odd_name.rs"] mod renamed;"#,
        r#"assert_eq!((crate::one::ONE, TWO, three!(), renamed::FOUR, super::five::FIVE), (1, 2, 3, 4, 5));
           assert_eq!((include_str!("six.txt"), include_bytes!("../assets/7.bin")), ("six", b"\xff"));
           assert_eq!(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/level-1.txt")), "eight");
           assert_eq!(std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/7.bin")).unwrap(), b"\xff");
           assert_eq!((env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")), ("mine", "1.2.3"));
           let (shader, _) = (0, _R::new(rand::random())); assert_eq!(shader, 0);"#,
    );
    let files: [(&str, &[u8]); 15] = [
        ("ana/Cargo.toml", b"[package]\nname = 'mine'\nversion = '1.2.3'"),
        ("ana/build.rs", b"not Rust"),
        ("ana/src/main.rs", b"not Rust"),
        ("ana/src/lab/mod.rs", b"not Rust"),
        ("ana/src/shader.rs", b"use raylib::prelude::*;"),
        ("ana/src/game.rs", game.as_bytes()),
        ("ana/src/one.rs", b"use super::*; pub const ONE: u8 = five::FIVE - 4;"),
        ("ana/src/things/mod.rs", b"pub mod inner;"),
        ("ana/src/things/inner.rs", b"pub const TWO: u8 = three!() - 1;"),
        ("ana/src/macros.rs", b"macro_rules! three { () => { 3 } }"),
        ("ana/src/odd_name.rs", b"pub const FOUR: u8 = 4;"),
        ("ana/src/five.rs", b"pub const FIVE: u8 = 5;"),
        ("ana/src/six.txt", b"six"),
        ("ana/assets/7.bin", b"\xff"),
        ("ana/assets/level-1.txt", b"eight"),
    ];
    let desk = Desk::new();
    files.iter().for_each(|(name, contents)| _ = desk.write(name, contents));
    desk.write("ana.zip", zip(&files));
    for path in ["ana", "ana/src/game.rs", "ana.zip"] {
        assert_eq!(desk.check(&[path]).scores(100.0, 100.0).report["compiler"], "", "{path}");
    }
    desk.write("ana/src/things/inner.rs", "\npub const TWO: u8 = 'x';");
    desk.pong(&["check", "ana"]).expect(1, &["ana/src/things/inner.rs:2:"]);
}

#[test]
fn files_that_were_uploaded_one_by_one_find_each_other() {
    let desk = Desk::new();
    let checks = r#"assert_eq!((crate::beside::NAME, below::NAME, include_str!("level.txt")), ("beside", "deep", "new"));"#;
    desk.write("ana_1_1_game.rs", model_with("mod below; mod deep;", checks));
    desk.write("ana_1_2_beside.rs", r#"pub const NAME: &str = "beside";"#);
    desk.write("ana_1_3_below.rs", "pub use super::deep::NAME;");
    desk.write("ana_1_4_deep.rs", r#"use super::Game as _G; pub const NAME: &str = "deep";"#);
    desk.write("ana_1_5_main.rs", "use crate::shader;");
    desk.write("ana_1_6_shader.rs", "use raylib::prelude::*;");
    desk.write("ana_1_7_level.txt", "old");
    desk.write("ana_1_8_level-1.txt", "new");
    desk.check(&[]).scores(100.0, 100.0);
}

#[test]
fn a_game_may_add_methods_to_the_types_of_lab() {
    let desk = Desk::new();
    let items = "impl Rect { fn area(&self) -> f32 { self.size.x * self.size.y } }
                 impl std::ops::Neg for Color { type Output = u8; fn neg(self) -> u8 { self.r } }";
    let uses = "assert!(setup.ball.area() > 0.0 && -Color::RED == 255 && std::time::Instant::now().elapsed().is_zero() == false);";
    desk.write("game.rs", model_with(items, uses));
    assert_eq!(desk.check(&[]).scores(100.0, 100.0).report["compiler"], "");
}

#[test]
fn the_first_message_about_another_crate_gives_the_rule_and_the_way_round() {
    let desk = Desk::new();
    desk.write("Cargo.toml", "[dependencies]\nnoise-gen = '1'");
    desk.write("src/window/mod.rs", "use raylib::prelude::*; pub fn open() {}");
    for (items, statements, way_round) in [
        ("use raylib::prelude::*;", "", "`src/main.rs`"),
        ("extern crate raylib;", "", "`src/main.rs`"),
        ("use crate::lab::Missing;", "noise_gen::seed();", "`src/main.rs`"),
        ("use unlisted::Thing;", "", "`src/main.rs`"),
        ("", "crate::window::open();", "`src/main.rs`"),
        ("use crate::TITLE;", "", "move it to"),
        ("", "crate::helper();", "move it to"),
    ] {
        desk.write("src/game.rs", model_with(items, statements));
        let report = desk.check(&[]).scores(0.0, 100.0).report;
        let first = report["compiler"].as_str().unwrap().split("\n\nerror").next().unwrap();
        assert!(first.contains("only std, glam, rand") && first.contains(way_round), "{first}");
    }
}

#[test]
fn each_scenario_gets_a_fresh_private_copy_of_the_project() {
    let desk = Desk::new();
    let meddling = r#"use std::fs;
        assert_eq!(fs::read_to_string("best.txt").unwrap(), "7");
        fs::write("best.txt", "8").unwrap();
        fs::File::create_new("saves/new.txt").unwrap();
        fs::remove_file("assets/level.txt").unwrap();
        fs::create_dir("assets/level.txt").unwrap();"#;
    desk.write("src/game.rs", model_with("", meddling));
    desk.write("best.txt", "7");
    desk.write("assets/level.txt", "");
    desk.write("saves/.gitkeep", "");
    desk.check(&[]).scores(100.0, 100.0);
    desk.check(&["--unconfined"]).scores(100.0, 100.0);
    assert!(desk.read("best.txt") == "7" && desk.path("assets/level.txt").is_file());
    assert!(!desk.path("saves/new.txt").exists());
}

#[test]
fn with_rand_the_verdict_is_the_same_every_time() {
    let desk = Desk::new();
    desk.write("game.rs", model_with("", r#"if true { panic!("{}", rand::random::<u64>()); }"#));
    let message = || desk.check(&["--only", "starts"]).named("starts")["saw"].to_string();
    assert!(message().contains("panicked: "));
    assert_eq!(message(), message());
}

#[test]
fn what_a_failed_scenario_printed_is_shown_as_text() {
    let desk = Desk::new();
    desk.write("game.rs", edit(MODEL, "self.move_ball(dt);", r#"println!("my dt \x1b[2J");"#));
    desk.pong(&["check", "--only", "ball-moves"]).expect(1, &["Printed", "my dt \u{fffd}[2J"]);
    desk.write("game.rs", model_with("", r#"if true { eprintln!("last words"); panic!(); }"#));
    desk.pong(&["check"]).expect(1, &["last words"]);
}

#[test]
fn a_saved_high_score_does_not_count_as_a_change_to_the_game_but_an_asset_does() {
    let desk = Desk::new();
    desk.write("src/game.rs", model_with(r#"const _: &str = include_str!("../level.txt");"#, ""));
    for (name, matters) in
        [("best.txt", false), ("assets/best.txt", false), ("assets/ball.png", true), ("level.txt", true)]
    {
        let load = || pong_lab::student::submission::Source::load(&desk.path("")).unwrap();
        let before = load();
        desk.write(name, "1");
        assert_eq!(load() != before, matters, "{name}");
    }
}

#[test]
fn a_hang_is_blamed_on_the_games_own_method() {
    let desk = Desk::new();
    let others =
        "struct Spark; impl Spark { fn new() -> Self { Spark } fn update(&mut self) {} } // fn update(
                  impl Game { fn update(&self) {} }";
    let game = edit(MODEL, "pub struct Game {", &format!("{others}\npub struct Game {{"));
    let source = pong_lab::student::submission::Source::load(&desk.write("game.rs", &game)).unwrap();
    for (method, heading) in [("update", "fn update(&mut self, dt"), ("new", "pub fn new(setup")] {
        let line = game.lines().position(|line| line.contains(heading)).unwrap() + 1;
        assert_eq!(source.place_of(method), Some(format!("{}:{line}", source.shown)));
    }
}
