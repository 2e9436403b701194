//! `adjustments.csv`: the instructor's marks last, and show in every output.

use crate::common::{Desk, MODEL, edit};
use crate::grade_command::{column, grade, scores};
use crate::solutions::after_step;

const FILE: &str = "out/adjustments.csv";

fn class() -> Desk {
    let desk = Desk::new();
    desk.write("class/Núñez.rs", after_step(4));
    desk.write("class/007.rs", after_step(0));
    desk
}

#[test]
fn an_adjustment_shows_everywhere_however_the_file_was_saved() {
    let desk = class();
    desk.write("roster.csv", "Student,ID,Section\nNúñez,1,\n007,2,\n");
    let regrade = || grade(&desk, "class", &["--roster", "roster.csv"]).expect(0, &[]);
    regrade();
    assert_eq!(desk.read(FILE), "\u{feff}student,adjust,comment,game\r\n007,,,\r\nNúñez,,,\r\n");

    let typed = "student,adjust,comment,game\n007,-10,,\nNúñez,+2.5,\"Good, <b>\"\"bold\"\"</b>\",\n";
    let others = [
        "Table 1\n;;;\nStudent; Adjust ;Comment;Game;My notes\n7;−10;;;ask\n\nnúñez;2,5;\"Good, <b>\"\"bold\"\"</b>\"\n;;;\n",
        "comment\tstudent\tadjust\tgame\r\t007\t'-10\t\r\"Good, <b>\"\"bold\"\"</b>\"\tNúñez\t2.50\t",
    ];
    for saved in crate::user_files::as_people_save_it(typed).into_iter().chain(others.map(Vec::from)) {
        desk.write(FILE, &saved);
        regrade();
        assert_eq!(scores(&desk), ["007=0", "Núñez=67.5"]);
        assert_eq!(std::fs::read(desk.path(FILE)).unwrap(), saved);
    }
    assert!(
        desk.read("out/canvas.csv").contains("Núñez,1,,67.5")
            && desk.read("out/index.html").contains(">67.5<")
    );
    let page = desk.read("out/students/núñez.html");
    assert!(
        ["67.5 of 100", "65 of 100", "+2.5", "Good, &#60;b&#62;"].iter().all(|words| page.contains(words))
    );
}

#[test]
fn a_bad_cell_names_its_row_and_column_and_nothing_is_written() {
    let desk = class();
    grade(&desk, "class", &[]).expect(0, &[]);
    let before = desk.read("out/grades.csv");
    desk.write("class/new.rs", MODEL);
    for (rows, cause) in [
        ("007,1\r\n\r\nNúñez,five", "adjustments.csv:4: row 4, column `adjust`: `five`"),
        ("007,NaN", "column `adjust`"),
        ("007,500", "from -100 to 100"),
        ("007,1,good,,work", "row 2, column `5`"),
        ("007,1,good,work", "row 2, column `game`: this student has no Rust file called `work`"),
        ("007,1\n007,2", "row 3, column `student`: 007 has marks on row 2 too"),
        ("007,1,\"good\nNúñez,2", "adjustments.csv:2: a \" opens a cell"),
    ] {
        let text = format!("student,adjust,comment,game\r\n{rows}");
        desk.write(FILE, &text);
        grade(&desk, "class", &[]).expect(2, &[cause]);
        assert_eq!((desk.read(FILE), desk.read("out/grades.csv")), (text, before.clone()));
    }
}

#[test]
fn rows_and_columns_are_added_and_an_unmarked_item_is_never_a_zero() {
    let desk = class();
    let typed = "student;adjust;comment;game;mine\nNúñez;-1,5;\"two\nlines\";;x\nNunes;3;typo";
    desk.write(FILE, typed);
    grade(&desk, "class", &[]).expect(1, &["adjustments.csv:4: nobody in the class is called `Nunes`"]);
    assert_eq!(desk.read(FILE), format!("\u{feff}{typed}\r\n007;;;;\r\n"));

    desk.write("rubric.toml", "[manual]\nStyle = 10");
    desk.write("roster.csv", "Student,ID,Section\nNúñez,1,\n007,2,\n");
    let regrade = || grade(&desk, "class", &["--rubric", "rubric.toml", "--roster", "roster.csv"]);
    regrade().expect(1, &["Waiting for manual marks in out/adjustments.csv: 2", "holds 0 scores"]);
    assert_eq!(scores(&desk), ["007=", "Núñez="]);
    assert_eq!(
        desk.read(FILE),
        "\u{feff}student;adjust;comment;game;mine;style\r\nNúñez;-1,5;\"two\nlines\";;x;\r\nNunes;3;typo;;;\r\n007;;;;;\r\n"
    );
    desk.write(FILE, edit(&desk.read(FILE), ";x;", ";x;0"));
    regrade().expect(1, &["holds 1 score"]);
    assert_eq!([scores(&desk), column(&desk, "max_score")], [["007=", "Núñez=63.5"], ["110", "110"]]);
    desk.write(FILE, edit(&desk.read(FILE), ";x;0", ";x;11"));
    regrade().expect(2, &["row 2, column `style`: `11` is not a number from 0 to 10"]);
}

#[test]
fn the_game_cell_settles_which_file_is_graded() {
    let desk = Desk::new();
    desk.write("class/ana/first/game.rs", after_step(4));
    desk.write("class/ana/second/game.rs", after_step(8));
    grade(&desk, "class", &[]).expect(1, &["two different games"]);
    let choose = |cell: &str| {
        desk.write(FILE, format!("student,adjust,game\nana,1,{cell}"));
        grade(&desk, "class", &[])
    };
    choose("game.rs").expect(2, &["could be first/game.rs or second/game.rs"]);
    for (cell, score) in [("Second\\game.rs", "ana=101"), ("first/game.rs", "ana=66")] {
        choose(cell).expect(0, &[]);
        assert_eq!(scores(&desk), [score]);
    }
}

#[test]
fn an_adjustment_for_earlier_code_is_flagged_until_its_row_is_edited() {
    let desk = class();
    let is_flagged = || {
        grade(&desk, "class", &[]).expect(0, &[]);
        column(&desk, "look")[1].contains("the code has changed")
    };
    assert!(!is_flagged());
    // It is written before the new work is seen, and both are read in one run.
    desk.write(FILE, "student,adjust,comment\nNúñez,5,");
    desk.write("class/Núñez.rs", after_step(7));
    assert!(is_flagged() && is_flagged());
    assert_eq!(scores(&desk)[1], "Núñez=100");
    desk.write(FILE, "student,adjust,comment\nNúñez,5,Still deserved");
    assert!(!is_flagged());
}

#[test]
fn a_student_without_a_game_gets_a_score_only_when_a_person_says_so() {
    let desk = Desk::new();
    desk.write("class/tom.pdf", "");
    desk.write(FILE, "student,adjust,comment,game\ntom,50,,");
    grade(&desk, "class", &[]).expect(1, &["write `none`"]);
    desk.write(FILE, "student,adjust,comment,game\ntom,50,,None");
    grade(&desk, "class", &[]).expect(0, &[]);
    assert_eq!(scores(&desk), ["tom=50"]);
    desk.write("late/tom.rs", MODEL);
    grade(&desk, "late", &[]).expect(0, &["the code has changed", "above full marks"]);
}
