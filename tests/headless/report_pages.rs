//! The pages, in headless Chromium.

use crate::common::{Desk, MODEL, Ran};
use crate::grade_command::grade;
use crate::solutions::{PUSH_OUT, after_step, solution};
use serde_json::{Value, json};
use std::process::Command;

/// Loads a page, runs `script` in it, and returns what that returns.
fn evaluate(desk: &Desk, page: &str, script: &str) -> Value {
    // The policy is dropped so that our script may run, which also lets any injected one run.
    let html = desk.read(page).replace("Content-Security-Policy", "x");
    let probe = desk.write(
        "probe.html",
        format!(
            "{html}<script>document.title = 'RESULT ' + JSON.stringify((() => {{ {script} }})())</script>"
        ),
    );
    let installed = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let browser = ["google-chrome", "chromium", "chromium-browser"]
        .into_iter()
        .find(installed)
        .expect("scripts/test installs Chromium");
    let mut command = Command::new(browser);
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    command
        .args(["--disable-sync", "--window-size=800,900", "--dump-dom"])
        .arg(format!("--user-data-dir={}", desk.path("profile").display()));
    // SAFETY: `geteuid` has no conditions. Chromium refuses to start its sandbox as root.
    command.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    let dom = Ran::from(command.arg(probe).output().unwrap()).expect(0, &["<title>RESULT "]).out;
    let title = dom.split("<title>RESULT ").nth(1).unwrap().split("</title>").next().unwrap();
    serde_json::from_str(&title.replace("&lt;", "<").replace("&gt;", ">")).unwrap()
}

#[test]
fn the_class_page_sorts_and_a_students_page_shows_their_fault_with_all_text_kept_as_text() {
    let desk = Desk::new();
    let markup = "</pre><img src=x onerror=alert(1)><script>window.injected=1</script>";
    let noisy = format!("println!(\"{markup}\"); let spare = \"{markup}\";");
    desk.write("class/<img src=x>zed.rs", solution(&[(PUSH_OUT, &noisy)]));
    desk.write("class/ana.rs", MODEL);
    desk.write("class/bo.rs", after_step(0));
    desk.write("class/cy.rs", after_step(7));
    desk.write("class/di.rs", after_step(4).replace("0.033", "0.05"));
    grade(&desk, "class", &[]).expect(0, &[]);

    let class_page = "
        const table = document.getElementById('class');
        const sortByScore = () => {
            table.querySelectorAll('th button')[1].click();
            return [...table.tBodies[0].rows].map(row => +row.cells[1].textContent);
        };
        return {
            after_one_click: sortByScore(),
            after_two_clicks: sortByScore(),
            failed_most: document.querySelector('table code').textContent,
            injected_images: document.images.length,
            students_in_each_tenth: [...document.querySelectorAll('.spread > div')].map(bar => +bar.firstChild.textContent),
        }";
    let expected = json!({
        "after_one_click": [5, 55, 95, 95, 100],
        "after_two_clicks": [100, 95, 95, 55, 5],
        "failed_most": "ball-moves",
        "injected_images": 0,
        "students_in_each_tenth": [1, 0, 0, 0, 0, 1, 0, 0, 0, 2, 1],
    });
    assert_eq!(evaluate(&desk, "out/index.html", class_page), expected);

    let students_page = "
        const failure = document.getElementById('never-stuck');
        return {
            injected_script_ran: 'injected' in window,
            outside_references: document.querySelectorAll('[src], link, a:not([href^=\"#\"])').length,
            heading: document.querySelector('h1').textContent,
            printed: failure.querySelector('pre').textContent.trim().split('\\n').pop(),
            points_on_the_path: failure.querySelector('polyline').points.length,
            expected_marks: failure.querySelectorAll('svg .expected').length,
            fits_the_window: document.documentElement.scrollWidth <= innerWidth,
        }";
    let expected = json!({
        "injected_script_ran": false,
        "outside_references": 0,
        "heading": "<img src=x>zed",
        "printed": markup,
        "points_on_the_path": 15,
        "expected_marks": 1,
        "fits_the_window": true,
    });
    assert_eq!(evaluate(&desk, "out/students/img-src-x-zed.html", students_page), expected);
}
