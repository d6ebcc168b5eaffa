#![doc = include_str!("../README.md")]
//!
//! # Method
//!
//! A macro sees no types. But values enter a formula only by its parameters, so following the variables
//! tells which expressions may differ between elements: their *shape*. The rest stays plain Rust. Where the
//! type still matters, as for the receiver of a method, the written code asks the type checker, through the
//! methods of a hidden `Scope` in `rootmath::formula`.
//!
//! An assignment late in the body can change the shape of a variable that was declared early. So the body is
//! rewritten until a pass learns nothing new.

#[macro_use]
mod tokens;

mod assignments;
mod calls;
mod control;
mod expressions;
mod literals;
mod names;
mod rewriter;
mod shape;
mod signature;
mod statements;

use proc_macro2::{Span, TokenStream};
use syn::Result;

use rewriter::{Facts, Rewriter};
use signature::Signature;

/// A formula of at most this many instructions is unrolled as a kernel is.
const SHORT: u32 = 6;

/// Takes the path of rootmath, as one token, and then the closure. Call it through `rootmath::formula!`.
#[proc_macro]
pub fn formula(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut tokens = TokenStream::from(input).into_iter();
    let root = tokens.next().into_iter().collect::<TokenStream>();
    let expansion = expand(&root, tokens.collect()).unwrap_or_else(|error| {
        // Without the semicolon the result has no type, so its uses draw no further errors.
        let (span, message) = (error.span(), error.to_string());
        quote::quote_spanned!(span=> compile_error!(#message))
    });
    expansion.into()
}

fn expand(root: &TokenStream, closure: TokenStream) -> Result<TokenStream> {
    let signature = Signature::parse(closure)?;
    let mut facts = Facts::default();
    let (body, weight) = loop {
        let mut pass = Rewriter::new(root, &signature.float, facts.clone());
        let body = pass.closure(&signature)?;
        if pass.facts == facts {
            break (body, pass.weight);
        }
        facts = pass.facts;
    };
    let (float, count, is_short) = (
        &signature.float,
        signature.parameters.len(),
        weight <= SHORT,
    );
    let checks = signature.type_checks(root);
    Ok(code!(Span::call_site() => {
        use #root::{Formula as _, formula::expansion::{NotLifted as _, NotNumber as _}};
        #checks
        #root::formula::expansion::__with_backends! {
            [#root::__formula] (#float, #count, #is_short, #body)
        }
    }))
}
