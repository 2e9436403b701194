//! Rust source as a list of words and signs, without its comments and spacing.

use rustc_lexer::TokenKind;

/// Each sign is a token of its own, so `::` is two.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    rustc_lexer::tokenize(code).filter_map(move |token| {
        let text;
        (text, code) = code.split_at(token.len);
        let is_layout = matches!(
            token.kind,
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. }
        );
        (!is_layout).then_some(text)
    })
}

/// Where in `code` one of its own tokens, or a part of one, starts.
pub fn offset_of(token: &str, code: &str) -> usize {
    token.as_ptr().addr() - code.as_ptr().addr()
}
