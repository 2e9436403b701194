//! What Canvas, browsers and editors make of the name that a student gave a file.

use regex_lite::Regex;
use std::sync::LazyLock;

#[derive(Debug, PartialEq)]
pub struct CanvasName<'a> {
    /// Their sortable name without spaces, which can leave nothing, or `anon_CODE`.
    pub student: &'a str,
    /// Their Canvas ID, unless grading is anonymous.
    pub id: Option<&'a str>,
    pub late: bool,
    /// Canvas numbers files in the order in which they arrive. A typed answer has no number.
    pub file_id: Option<u64>,
    /// What they called the file.
    pub original: &'a str,
}

impl<'a> CanvasName<'a> {
    /// `NAME_[LATE_]USERID_FILEID_ORIGINAL` or `[LATE_]anon_CODE_FILEID_ORIGINAL`. A typed answer or a
    /// link has `text.html` or `link.html` in place of the last two.
    pub fn parse(file: &'a str) -> Option<Self> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            let student = r"(?:(LATE_)?(anon_[A-Za-z0-9]+)|(.*?)_(LATE_)?(\d+))";
            Regex::new(&format!(r"(?s)^{student}_(?:(\d+)_(.+)|((?:text|link)\.html))$"))
                .expect("the pattern is valid")
        });
        let found = NAME.captures(file)?;
        let either = |first, second| found.get(first).or(found.get(second)).map(|part| part.as_str());
        let id = found.get(5).map(|id| id.as_str());
        let file_id = found.get(6).and_then(|number| number.as_str().parse().ok());
        Some(Self {
            student: either(2, 3)?,
            id,
            late: either(1, 4).is_some(),
            file_id,
            original: either(7, 8)?,
        })
    }
}

/// What a second upload gets after its stem: `-1` to `-7` and then a UUID from Canvas, or ` (1)` from a browser.
const COPY_MARK: &str = r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\)";

/// `ball.rs` from `lee_11_900_ball-1.rs`, `ball (1).rs` or `ball.rs.txt`.
pub fn as_written(name: &str) -> String {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?i)(?:{COPY_MARK})+(\.\w+)$")).expect("the pattern is valid")
    });
    let name = CanvasName::parse(name).map_or(name, |canvas| canvas.original);
    let name = MARKS.replace(name, "$1");
    MARKS.replace(without_txt(&name), "$1").into_owned()
}

/// `game.rs` from `game.rs.txt`, which Notepad and some upload forms make of it.
pub fn without_txt(name: &str) -> &str {
    let hides_rust = name.to_ascii_lowercase().ends_with(".rs.txt");
    if hides_rust { &name[..name.len() - ".txt".len()] } else { name }
}

/// Names become paths in the build folder, where a drive or a `\` could lead out of it.
pub fn is_usable(name: &str) -> bool {
    !name.contains([':', '\\', '\0']) && name.split('/').all(|part| !matches!(part, "" | ".."))
}

/// Whether `later` is certain to have been handed in after `earlier`, and in its place.
pub fn replaces(later: &str, earlier: &str) -> bool {
    let same_name = as_written(later).eq_ignore_ascii_case(&as_written(earlier));
    if let (Some(later), Some(earlier)) = (CanvasName::parse(later), CanvasName::parse(earlier)) {
        // Two files with other names may have come in one upload, unless only one of them was late.
        return if later.late != earlier.late {
            later.late
        } else {
            same_name && later.file_id > earlier.file_id
        };
    }
    // `lab-1` and `lab-2` may be two labs, but `game-1.rs` and `game-2.rs` are one game twice.
    let is_source = as_written(later).to_ascii_lowercase().ends_with(".rs");
    let numbers = canvas_copy_number(later).zip(canvas_copy_number(earlier));
    same_name && is_source && numbers.is_some_and(|(later, earlier)| later > earlier)
}

/// 0 for `game.rs`, 2 for `game-2.rs`, and more than any of those for a UUID. A `game (1).rs` has
/// none, because a backup gets such a name as often as a new version does.
fn canvas_copy_number(name: &str) -> Option<u64> {
    let written = as_written(name);
    let stem = written.rsplit_once('.')?.0;
    let mark = name.strip_prefix(stem)?.split('.').next()?;
    match mark.strip_prefix('-') {
        Some(number) => Some(number.parse().unwrap_or(u64::MAX)),
        None => mark.is_empty().then_some(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_read() {
        let read =
            |file| CanvasName::parse(file).map(|name| (name.student, name.id, name.late, name.original));
        assert_eq!(read("núñezana_42_9001_game-1.rs"), Some(("núñezana", Some("42"), false, "game-1.rs")));
        assert_eq!(
            read("de_la_o_LATE_7_8_lab_1_2_b.zip"),
            Some(("de_la_o", Some("7"), true, "lab_1_2_b.zip"))
        );
        assert_eq!(read("LATE_anon_12345_77_1_game.rs"), Some(("anon_12345", None, true, "1_game.rs")));
        assert_eq!(read("kim_31_link.html"), Some(("kim", Some("31"), false, "link.html")));
        assert_eq!(read("student_12_game.rs"), None);
    }

    #[test]
    fn a_renamed_upload_is_known_by_its_first_name() {
        let uuid = "ball-0b9c51de-77a1-4c0e-9f3a-123456789012.rs";
        for name in
            ["ball-7.rs", uuid, "ball (2)-1.rs", "ball.rs.txt", "ball.rs-1.txt", "lee_1_2_ball-1.rs.TXT"]
        {
            assert_eq!(as_written(name), "ball.rs");
        }
        assert!(
            replaces(uuid, "ball-7.rs")
                && replaces("ball-10.rs", "ball-9.rs")
                && replaces("ball-1.rs", "ball.rs")
        );
        assert!(!replaces("ball (1).rs", "ball.rs") && !replaces("lab-2.zip", "lab-1.zip"));
    }
}
