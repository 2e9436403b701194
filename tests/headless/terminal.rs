//! The report in a small terminal.

use crate::solutions::{MOVE_BALL, PUSH_OUT, after_step, check, solution};
use pong_lab::checklist::Terminal;
use textwrap::core::display_width;

#[test]
fn watch_keeps_the_first_error_and_the_score_on_the_screen() {
    let report = check(&solution(&[(MOVE_BALL, "\nfirst_slip();\n"), (PUSH_OUT, "\nsecond_slip();\n")]));
    for (columns, rows) in [(80, 22), (50, 12)] {
        let text = Terminal { report: &report, arguments: "", about_the_rubric: "", columns }.brief(rows);
        let height: usize = text.lines().map(|line| display_width(line).div_ceil(columns).max(1)).sum();
        assert!(height <= rows, "{text}");
        assert!(
            text.contains("first_slip") && !text.contains("second_slip") && text.contains("0 of 100"),
            "{text}"
        );
    }
}

#[test]
fn text_wraps_at_the_terminals_width() {
    let report = check(&after_step(4));
    for columns in [60, 80, 100] {
        let text = Terminal { report: &report, arguments: "", about_the_rubric: "", columns }.full();
        let widest = text.lines().map(display_width).max().unwrap();
        assert!((columns - 5..=columns).contains(&widest), "{widest} of {columns}:\n{text}");
    }
}
