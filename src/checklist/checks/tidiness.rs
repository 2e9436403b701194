//! The two notes that are about the files and not about play.

use crate::checklist::{Failure, Runner, Subject, Verdict};
use crate::student::submission::Source;
use crate::support::text;
use regex_lite::Regex;
use std::sync::LazyLock;

const FIELDS: [&str; 4] = ["name", "email", "section", "platform"];

pub fn warnings(runner: &mut Runner) -> Verdict {
    let Subject::Student(program) = &runner.subject else { return Ok(()) };
    let Some(first) = program.warnings.first() else { return Ok(()) };
    let opening: Vec<&str> = first.lines().take(2).map(str::trim).collect();
    let saw =
        format!("{}, starting with {}", text::count(program.warnings.len(), "warning"), opening.join(" "));
    Err(Failure::new("Built the game.", "No warnings.", saw).into())
}

pub fn readme(source: &Source) -> Verdict {
    let saw = match &source.readme {
        None => "There is no README.".to_owned(),
        Some(text) => match FIELDS.into_iter().filter(|field| !gives(text, field)).collect::<Vec<_>>() {
            missing if missing.is_empty() => return Ok(()),
            missing => format!("Not filled in: {}.", missing.join(", ")),
        },
    };
    Err(Failure::new("Read the README.", "It gives your name, email, section and platform.", saw).into())
}

/// A line's field and what follows it: `Name: x`, `- **Name** - x`, `| Name | x |` or `## Name`.
fn label(line: &str) -> Option<(String, &str)> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)^[\W\d_]*(?:\w+ )?(name|e-?mail|section|platform)(?: \w+| ?\([^)]*\))?[*_` \t]*(?:[:|=]|- |– |$)(.*)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let found = LABEL.captures(line)?;
    Some((found[1].to_lowercase().replace('-', ""), found.get(2)?.as_str()))
}

fn gives(text: &str, field: &str) -> bool {
    let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.iter().enumerate().any(|(index, line)| {
        let Some((_, value)) = label(line).filter(|(found, _)| found == field) else { return false };
        // Under a heading or a bare label, the value is the next line.
        let next = lines.get(index + 1).filter(|next| !next.starts_with('#') && label(next).is_none());
        is_filled(value) || next.is_some_and(|next| !value.contains(char::is_alphanumeric) && is_filled(next))
    })
}

fn is_filled(value: &str) -> bool {
    let word = value.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    !["", "todo", "tbd"].contains(&word.as_str()) && !word.starts_with("your ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(text: &str) -> bool {
        FIELDS.iter().all(|field| gives(text, field))
    }

    #[test]
    fn the_usual_layouts_are_understood() {
        assert!(passes("Name: A\r\nE-mail: a@example.edu\r\nSECTION: 2\r\nPlatform: Mac"));
        assert!(passes(
            "- **Full name:** É\n- **Email address**: a@example.edu\n| Section | 2 |\n## Platform\n\nLinux"
        ));
    }

    #[test]
    fn blanks_and_placeholders_do_not_count() {
        assert!(!passes(include_str!("../../../assets/starter/about.md")));
        assert!(!passes("Name: <your name>\nEmail: a@example.edu\nSection: 2\nPlatform: Mac"));
        assert!(!passes("Name:\nEmail: a@example.edu\nSection: 2\nPlatform: Mac"));
    }
}
