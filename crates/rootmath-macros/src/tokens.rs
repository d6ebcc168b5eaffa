//! Writing tokens with the right spans, and searching them.

use proc_macro2::{Span, TokenStream, TokenTree};

/// `quote!` for code of our own that errors should report at `$span`.
///
/// Its variables cannot clash with the user's, and lints leave it alone.
macro_rules! code {
    ($span:expr => $($tokens:tt)*) => {{
        let span = $crate::tokens::located($span);
        quote::quote_spanned!(span=> $($tokens)*)
    }};
}

/// A span for a name of our own, which errors report at `span`.
pub fn located(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// Whether `found` holds for any token at any depth. It also gets the token before that one.
pub fn any_token(
    tokens: TokenStream,
    found: &mut impl FnMut(Option<&TokenTree>, &TokenTree) -> bool,
) -> bool {
    let mut before = None;
    tokens.into_iter().any(|token| {
        let is_found = match &token {
            TokenTree::Group(group) => any_token(group.stream(), found),
            _ => found(before.as_ref(), &token),
        };
        before = Some(token);
        is_found
    })
}
