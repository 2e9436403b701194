//! The note on the README.

use crate::checklist::verdict::{Failure, Verdict};
use crate::student::submission::Source;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::sync::LazyLock;

const FIELDS: [&str; 4] = ["name", "email", "section", "platform"];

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

/// A line's field and what follows it: `Name: x`, `- **Name** — x`, `| Name | x |` or `## Name`.
fn label(line: &str) -> Option<(String, &str)> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)^[\W\d_]*(?:\w+ )?(name|e-?mail|section|platform)(?: \w+| ?\([^)]*\))?[*_` \t]*(?:[:|=–—：→\t]|-+>? |$)(.*)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let found = LABEL.captures(line)?;
    Some((found[1].to_lowercase().replace('-', ""), found.get(2)?.as_str()))
}

fn gives(text: &str, field: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim).collect();
    (0..lines.len()).any(|index| value_of(field, lines[index], &lines[index + 1..]).is_some_and(is_filled))
}

/// What is given for `field`, if `line` names it.
fn value_of<'a>(field: &str, line: &'a str, below: &[&'a str]) -> Option<&'a str> {
    // A table with the fields as its columns has the values in the next row that is not a rule.
    let headings: Vec<Option<String>> = cells(line).map(bare_label).collect();
    if headings.iter().flatten().collect::<BTreeSet<_>>().len() > 1 {
        let column = headings.iter().position(|heading| heading.as_deref() == Some(field))?;
        let row = below.iter().take_while(|row| row.contains('|')).find(|row| has_words(row))?;
        return cells(row).nth(column);
    }
    let (_, value) = label(line).filter(|(found, _)| found == field)?;
    if has_words(value) {
        return Some(value);
    }
    // Under a heading the value is the next paragraph. A blank field's is the very next line, or nothing.
    let is_rule = |line: &str| !line.is_empty() && line.chars().all(|letter| letter == '=' || letter == '-');
    let is_heading = line.starts_with('#') || below.first().is_some_and(|next| is_rule(next));
    let next = if is_heading { below.iter().find(|next| has_words(next)) } else { below.first() };
    next.copied().filter(|next| !next.starts_with(['#', '|']) && label(next).is_none())
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.strip_prefix('|').unwrap_or(row).split('|').map(str::trim)
}

/// The field that a cell names, if that is all that it holds.
fn bare_label(cell: &str) -> Option<String> {
    label(cell).filter(|(_, value)| !has_words(value)).map(|(field, _)| field)
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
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
        assert!(passes("Name — A\nEmail—a@example.edu\nSection – 2\nPlatform -- Mac"));
        assert!(passes(
            "| Name | Email | Section | Platform |\n|---|:-:|---|---|\n| A | a@example.edu | 2 | Mac |"
        ));
        assert!(passes(
            "Name:\nA\n\nEmail\n=====\n\na@example.edu\n\n| Section | Section 2 |\nPlatform: Mac"
        ));
        assert!(passes(
            "- **Full name:** É\n- **Email address**: a@example.edu\n| Section | 2 |\n## Platform\n\nLinux"
        ));
    }

    #[test]
    fn blanks_and_placeholders_do_not_count() {
        assert!(!passes(include_str!("../../../assets/starter/about.md")));
        assert!(!passes("Name: <your name>\nEmail: a@example.edu\nSection: 2\nPlatform: Mac"));
        assert!(!passes("Name: A\nEmail: a@example.edu\nSection: 2\nPlatform:\n\nRun it with cargo."));
        assert!(!passes("| Name | Email | Section | Platform |\n|---|---|---|---|\n| A | | 2 | Mac |"));
        assert!(!passes("| Name | Email | Section | Platform |\n|---|---|---|---|\n\nA paragraph."));
        assert!(!passes("Name:\nEmail: a@example.edu\nSection: 2\nPlatform: Mac"));
    }
}
