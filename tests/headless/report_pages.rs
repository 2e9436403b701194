//! The pages, in headless Chromium.

use crate::common::{Desk, MODEL, Ran};
use crate::grade_command::grade;
use crate::solutions::{PUSH_OUT, after_step, solution};
use std::process::Command;

/// Loads a page, runs `script` in it, and returns what that returns.
fn evaluate(desk: &Desk, page: &str, script: &str) -> String {
    // The policy is dropped so that our script may run, which also lets any injected one run.
    let html = desk.read(page).replace("Content-Security-Policy", "x");
    let probe = desk.write(
        "probe.html",
        format!("{html}<script>document.title = 'RESULT ' + (() => {{ {script} }})()</script>"),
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
    dom.split("<title>RESULT ").nth(1).unwrap().split("</title>").next().unwrap().to_owned()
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

    let sorted = "const table = document.getElementById('class');
        const click = () => { table.querySelectorAll('th button')[1].click(); return [...table.tBodies[0].rows].map(row => row.cells[1].textContent).join(' ') };
        return [click(), click(), document.querySelector('table code').textContent, document.images.length,
            [...document.querySelectorAll('.spread > div')].map(bar => bar.firstChild.textContent).join('')].join('|')";
    assert_eq!(
        evaluate(&desk, "out/index.html", sorted),
        "5 55 95 95 100|100 95 95 55 5|ball-moves|0|10000100021"
    );

    let inspect = format!(
        "const failure = document.getElementById('never-stuck'), picture = failure.querySelector('svg');
         return [window.injected, document.images.length, document.querySelectorAll('[src], link, a:not([href^=\"#\"])').length,
            document.querySelector('h1').textContent.length, failure.querySelector('pre').textContent.includes('{}'),
            picture.querySelector('polyline').points.length, picture.querySelectorAll('.expected').length,
            document.documentElement.scrollWidth <= innerWidth].join('|')",
        markup.replace('/', "\\/").replace("<script", "<\\script")
    );
    assert_eq!(evaluate(&desk, "out/students/img-src-x-zed.html", &inspect), "|0|0|14|true|9|1|true");
}
