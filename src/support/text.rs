//! Small helpers for the words in messages.

/// `text` with everything that a terminal would obey replaced, so that it can only be shown.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let obeyed = |c: char| c.is_control() && c != '\n' && c != '\t' || reorders(c);
    text.replace("\r\n", "\n").replace(obeyed, "\u{fffd}")
}

/// Like [`printable`], for a name that must also stay on its line.
pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}

/// The start of `text`, with "..." where it was cut.
pub fn shortened(text: &str, most_chars: usize) -> String {
    if text.chars().nth(most_chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(most_chars.saturating_sub(3)).chain("...".chars()).collect()
}

/// The last `most` lines of `text` that are not blank.
pub fn last_lines(text: &str, most: usize) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    lines.split_off(lines.len().saturating_sub(most))
}

/// A sentence that offers the choice nearest to a mistyped `word`, then lists them all.
pub fn offer(word: &str, choices: &[&str]) -> String {
    let word = shortened(&word.to_lowercase(), 60);
    let likeness = |choice: &str| strsim::jaro_winkler(&word, &choice.to_lowercase());
    let nearest = choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let list = format!("The choices are: {}", choices.join(", "));
    match nearest {
        Some(choice) if likeness(choice) > 0.7 => format!("Did you mean `{choice}`? {list}"),
        _ => list,
    }
}

/// A point or a velocity in whole pixels: "(300, -235)". A small one keeps a decimal.
pub fn pair(value: glam::Vec2) -> String {
    let scale = if value.abs().max_element() < 20.0 { 10.0 } else { 1.0 };
    // Adding zero turns -0.0 into 0.0.
    let rounded = (value * scale).round() / scale + 0.0;
    format!("({}, {})", rounded.x, rounded.y)
}

/// "1 ball", "2 balls".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_codes_are_defused_and_accents_kept() {
        assert_eq!(printable("é\x1b[2J\u{9b}\r\n\rx"), "é\u{fffd}[2J\u{fffd}\n\u{fffd}x");
    }

    #[test]
    fn only_a_near_choice_is_offered() {
        assert!(offer("vsinc", &["fps", "vsync"]).starts_with("Did you mean `vsync`?"));
        assert!(offer("zebra", &["fps", "vsync"]).starts_with("The choices"));
    }
}
