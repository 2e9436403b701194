//! Noticing a submission that is the model answer or the starter, apart from comments and spacing.

use crate::student::starter;
use crate::student::submission::{GAME, Source};
use rustc_lexer::TokenKind;

const KNOWN: [(&str, &str); 2] =
    [("same as the model answer", include_str!("../game.rs")), ("same as the starter", starter::GAME)];

pub fn flag(source: &Source) -> Option<&'static str> {
    let theirs = || tokens(&source.files[GAME]);
    KNOWN.iter().find(|(_, known)| tokens(known).eq(theirs())).map(|(flag, _)| *flag)
}

/// Commas go too, because a formatter adds and removes the last one of a list.
fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    rustc_lexer::tokenize(code).filter_map(move |token| {
        let text;
        (text, code) = code.split_at(token.len);
        let layout = matches!(
            token.kind,
            TokenKind::Whitespace
                | TokenKind::LineComment
                | TokenKind::BlockComment { .. }
                | TokenKind::Comma
        );
        (!layout).then_some(text)
    })
}
