//! The names of the files in Canvas's "Download submissions".

use regex_lite::Regex;
use std::sync::LazyLock;

#[derive(Debug, PartialEq)]
pub struct CanvasName<'a> {
    /// Their sortable name without spaces, which can leave nothing, or `anon_CODE`.
    pub student: &'a str,
    /// Their Canvas ID, unless grading is anonymous.
    pub id: Option<&'a str>,
    pub late: bool,
    /// What they called the file.
    pub original: &'a str,
}

impl<'a> CanvasName<'a> {
    /// `NAME_[LATE_]USERID_FILEID_ORIGINAL` or `[LATE_]anon_CODE_FILEID_ORIGINAL`. A typed answer or a
    /// link has `text.html` or `link.html` in place of the last two.
    pub fn parse(file: &'a str) -> Option<Self> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| {
            let student = r"(?:(LATE_)?(anon_[A-Za-z0-9]+)|(.*?)_(LATE_)?(\d+))";
            Regex::new(&format!(r"(?s)^{student}_(?:\d+_(.+)|((?:text|link)\.html))$"))
                .expect("the pattern is valid")
        });
        let found = NAME.captures(file)?;
        let either = |first, second| found.get(first).or(found.get(second)).map(|part| part.as_str());
        let id = found.get(5).map(|id| id.as_str());
        Some(Self { student: either(2, 3)?, id, late: either(1, 4).is_some(), original: either(6, 7)? })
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
}
