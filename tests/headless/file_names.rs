//! A game that finds its files on Windows gets the same score on Linux, and its author is told what to change.

use crate::common::{Desk, zip};
use crate::own_project::model_with;

/// Checks a project with these files besides the game, and returns the advice on file names.
fn advice_on(items: &str, statements: &str, files: &[(&str, &str)]) -> Vec<String> {
    let desk = Desk::new();
    desk.write("src/game.rs", model_with(items, statements));
    files.iter().for_each(|(name, contents)| _ = desk.write(name, contents));
    let report = desk.check(&["--only", "starts"]).scores(5.0, 5.0).report;
    let advice: Vec<String> = serde_json::from_value(report["file_names"].clone()).unwrap();
    let text = desk.pong(&["check", "--only", "starts"]).out;
    assert_eq!(text.lines().filter(|line| line.starts_with("Name ")).count(), advice.len().min(5), "{text}");
    advice
}

#[test]
fn names_in_the_source_work_in_any_case_and_with_backslashes() {
    let statements = r#"use std::{fs::read_to_string as read, path::Path};
        assert_eq!(include_str!("../assets/Level.txt"), "1");
        assert_eq!(include_bytes!(r"..\assets\level.txt"), b"1");
        assert_eq!(read("assets\\level.txt").unwrap(), "1");
        assert_eq!(read(format!("ASSETS/Map{}.TXT", 2)).unwrap(), "2");
        assert!(Path::new("Assets").is_dir());
        Canvas::default().image("ball.png", setup.ball, 0.0, Color::WHITE);"#;
    let files = [("assets/level.txt", "1"), ("assets/map2.txt", "2"), ("assets/Ball.png", "")];
    let advice = advice_on("", statements, &files);
    let expected = [
        r#"says "../assets/Level.txt", and the file is assets/level.txt. Write "../assets/level.txt"."#,
        r#"says "..\assets\level.txt", and the file is assets/level.txt. Write "../assets/level.txt"."#,
        r#"says "assets\\level.txt", and the file is assets/level.txt. Write "assets/level.txt"."#,
        r#"says "ASSETS/Map{}.TXT", and the file is assets/map2.txt. Write "assets/map{}.txt"."#,
        r#"says "Assets", and the file is assets. Write "assets"."#,
        r#"says "ball.png", and the file is assets/Ball.png. Write "Ball.png"."#,
    ];
    assert!(advice.iter().all(|sentence| sentence.starts_with("src/game.rs:")), "{advice:?}");
    assert_eq!(
        advice.iter().map(|sentence| sentence.split_once(' ').unwrap().1).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn modules_are_found_in_any_case() {
    let items = r#"mod extra; #[path = "ODD.rs"] mod renamed;"#;
    let statements = "assert_eq!(extra::ONE + crate::things::inner::TWO, renamed::THREE);";
    let files = [
        ("src/game/Extra.rs", "pub const ONE: u8 = 1;"),
        ("src/Things/Mod.rs", "pub mod inner;"),
        ("src/Things/Inner.RS", "pub const TWO: u8 = 2;"),
        ("src/odd.rs", "pub const THREE: u8 = 3;"),
    ];
    let advice = advice_on(items, statements, &files);
    assert_eq!(
        advice[0],
        "The code asks for game/extra.rs, and the file is src/game/Extra.rs. Rename the file."
    );
    assert_eq!(advice.len(), 4, "{advice:?}");
}

#[test]
fn names_that_are_put_together_at_run_time_work_too() {
    let statements = r#"let (folder, separator, name) = ("Assets", '\\', "LEVEL");
        let path = format!("{folder}{separator}{name}") + "." + "txt";
        assert!(std::path::Path::new(&path).exists());
        assert_eq!(std::fs::read_to_string(path).unwrap(), "1");
        assert_eq!(std::fs::read_dir(folder).unwrap().count(), 1);
        assert_eq!(std::fs::read(name).unwrap_err().kind(), std::io::ErrorKind::NotFound);"#;
    advice_on("", statements, &[("assets/level.txt", "1")]);
}

#[cfg(target_os = "linux")]
#[test]
fn right_names_and_text_for_the_screen_are_left_alone() {
    let statements = r#"assert_eq!((include_str!("../A.txt"), include_str!("../a.txt")), ("upper", "lower"));
        assert_eq!(["Assets", "W/S", "Best{:.1}"].map(|text| text.as_bytes()[0]), *b"AWB");"#;
    let files = [("A.txt", "upper"), ("a.txt", "lower"), ("best.txt", ""), ("assets/w.png", "")];
    assert_eq!(advice_on("", statements, &files), [""; 0]);
}

#[test]
fn a_module_may_be_called_target_and_cargos_folder_is_still_passed_over() {
    let game = model_with("", "assert_eq!(crate::target::ONE, 1);");
    let files: [(&str, &[u8]); 4] = [
        ("ana/src/game.rs", game.as_bytes()),
        ("ana/src/target/mod.rs", b"pub const ONE: u8 = 1;"),
        ("ana/target/package/game.rs", b"an old copy"),
        ("ana/target/large.bin", b""),
    ];
    let desk = Desk::new();
    files.iter().for_each(|(name, contents)| _ = desk.write(name, contents));
    desk.write("ana.zip", zip(&files));
    for path in ["ana", "ana.zip"] {
        desk.check(&[path, "--only", "starts"]).scores(5.0, 5.0);
        let source = pong_lab::student::submission::Source::load(&desk.path(path)).unwrap();
        assert!(source.data.files.iter().all(|file| !file.name.starts_with("target")), "{:?}", source.data);
    }
}
