//! Grading again: what is reused, who stays, and how late a clone is.

use crate::common::{Desk, MODEL, REPO, edit};
use crate::grade_command::{column, grade, scores};
use crate::solutions::after_step;

#[test]
fn only_what_changed_is_run_again() {
    let desk = Desk::new();
    desk.write("class/ana/src/game.rs", MODEL);
    desk.write("class/bo.rs", after_step(4));
    let reused = |more: &[&str]| {
        let out = grade(&desk, "class", more).expect(0, &[]).out;
        out.split_once("not run again: ").map_or(0, |(_, rest)| rest[..1].parse().unwrap())
    };
    assert_eq!(reused(&[]), 0);
    let page = desk.read("out/students/bo.html");
    assert_eq!((reused(&[]), desk.read("out/students/bo.html")), (2, page));
    for file in ["class/ana/README.md", "class/ana/speed.txt"] {
        desk.write(file, "new");
        assert_eq!(reused(&[]), 1, "{file}");
    }
    desk.write("rubric.toml", "deadline = 2027-01-01");
    assert_eq!(reused(&["--rubric", "rubric.toml"]), 2);
    assert_eq!(reused(&["--fresh"]), 0);

    let forged = edit(&desk.read("out/.pong-records/bo.json"), "\"score\":65.0", "\"score\":100.0");
    desk.write("out/.pong-records/bo.json", forged);
    assert_eq!((reused(&[]), scores(&desk)), (1, vec!["ana=100".to_owned(), "bo=65".to_owned()]));
    desk.write("rubric.toml", "lab.max_dt = 0.05");
    assert_eq!(reused(&["--rubric", "rubric.toml"]), 0);
}

#[test]
fn late_arrivals_join_the_class_and_an_old_download_does_not_undo_them() {
    let desk = Desk::new();
    desk.write("class/leeana_11_1_game.rs", after_step(0));
    desk.write("class/roydi_15_2_game.rs", after_step(4));
    grade(&desk, "class", &[]).expect(0, &[]);
    for (name, game) in [("bo", after_step(4)), ("leeana", after_step(8))] {
        _ = std::fs::remove_dir_all(desk.path("late"));
        desk.write(&format!("late/{name}.rs"), game);
        grade(&desk, "late", &[]).expect(0, &["Kept from earlier runs: 2"]);
    }
    desk.write("class (1)/leeana_11_1_game.rs", after_step(0));
    for download in ["class (1)", "class"] {
        grade(&desk, download, &[]).expect(0, &["leeana: this is work that has since been replaced"]);
    }
    assert_eq!(
        [scores(&desk), column(&desk, "canvas_id")],
        [["bo=65", "leeana=100", "roydi=65"], ["", "11", "15"]]
    );
    assert!(
        desk.read("out/students/bo.html").contains("ball-moves") && !desk.path("out/earlier.1.zip").exists()
    );

    desk.write("rubric.toml", "drop = ['loss']");
    grade(&desk, "late", &["--rubric", "rubric.toml"])
        .expect(1, &["bo: not graded: it was checked under another rubric"]);
    assert_eq!(scores(&desk), ["bo=", "leeana=95", "roydi="]);
    grade(&desk, "class", &["--fresh"]).expect(0, &["No longer in the class: bo."]);
    assert_eq!(scores(&desk), ["leeana=5", "roydi=65"]);
}

#[test]
fn a_folder_of_results_from_the_first_release_takes_a_late_arrival() {
    let desk = Desk::new();
    let released = std::fs::File::open(format!("{REPO}/tests/results-0.1.0.zip")).unwrap();
    zip::ZipArchive::new(released).unwrap().extract(desk.path("out")).unwrap();
    desk.write("late/cy.rs", after_step(0));
    desk.write("out/adjustments.csv", "student,adjust\nleebo,5");
    for _ in 0..2 {
        grade(&desk, "late", &[]).expect(0, &[]);
        assert_eq!(
            [scores(&desk), column(&desk, "version")[..1].to_vec()],
            [vec!["ana=100", "cy=5", "leebo=70"], vec!["0.1.0"]]
        );
        let page = desk.read("out/students/leebo.html");
        assert!(
            page.contains("70 of 100") && page.contains("What went wrong") && page.contains("impl Playable")
        );
    }
}

#[cfg(unix)]
#[test]
fn a_clone_is_dated_by_its_last_commit_and_nothing_of_its_own_runs() {
    let desk = Desk::new();
    desk.write("class/lab-ana/src/game.rs", MODEL);
    desk.write("class/lab-bo/src/game.rs", MODEL);
    desk.write("class/lab-cy/src/game.rs", MODEL);
    let script = r#"set -e; export GIT_CONFIG_GLOBAL=/dev/null
        commit() { git init -q; git add .; GIT_COMMITTER_DATE=$1 git -c user.name=A -c user.email=a@example.edu commit -q --allow-empty -m "$1"; }
        cd class/lab-ana; commit 2026-09-20T10:00:00Z; commit 2026-09-25T08:59:00+02:00; git gc -q
        cd ../lab-bo; commit 2026-09-26T00:30:00-07:00
        printf '#!/bin/sh\ntouch "%s/../../ran"' "$PWD" >.git/trap; chmod +x .git/trap
        for key in core.fsmonitor core.pager gpg.program core.alternateRefsCommand; do git config $key "'$PWD/.git/trap'"; done
        git config log.showSignature true"#;
    crate::common::Ran::from(desk.shell("sh").args(["-c", script]).output().unwrap()).expect(0, &[]);
    desk.write("rubric.toml", "deadline = 2026-09-24T23:59:00-07:00\nlate_points_per_day = 7.5");
    grade(&desk, "class", &["--rubric", "rubric.toml"])
        .expect(0, &["lab-cy: the time of handing in is not known"]);
    assert_eq!(
        [scores(&desk), column(&desk, "days_late")],
        [["lab-ana=100", "lab-bo=85", "lab-cy=100"], ["0", "2", ""]]
    );
    assert!(desk.read("out/students/lab-bo.html").contains("own word") && !desk.path("ran").exists());
}
