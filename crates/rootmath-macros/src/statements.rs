//! Blocks, `let` and other macros.

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Block, Error, Expr, Item, Local, Macro, Pat, Result, Stmt};

use crate::expressions::{delimited, joined};
use crate::names;
use crate::rewriter::{Code, HEAVY, Rewriter, Site, bare};
use crate::shape::Shape;
use crate::tokens::{any_token, located};

/// What a pattern is matched against.
pub struct Source {
    pub code: Code,
    pub site: Site,
    /// The variables that it borrows mutably.
    pub borrows: Vec<usize>,
}

impl Rewriter<'_> {
    pub fn block(&mut self, block: &Block) -> Result<Code> {
        self.scoped(|this| {
            let (mut tokens, mut shape, mut diverges) = (TokenStream::new(), Shape::Uniform, false);
            let mut span = block.brace_token.span.join();
            for (i, statement) in block.stmts.iter().enumerate() {
                let (code, semicolon) = match statement {
                    Stmt::Local(local) => {
                        tokens.extend(this.local(local)?);
                        continue;
                    }
                    Stmt::Item(item) => {
                        check_item(item)?;
                        if let Item::Macro(definition) = item {
                            this.in_macros
                                .extend(names_in(definition.mac.tokens.clone()));
                        }
                        item.to_tokens(&mut tokens);
                        continue;
                    }
                    Stmt::Expr(expr, semicolon) => (this.expr(expr)?, semicolon),
                    Stmt::Macro(call) => (this.macro_call(&call.mac)?, &call.semi_token),
                };
                tokens.extend(attributes(statement));
                diverges |= code.shape == Shape::Never;
                if semicolon.is_none() && i + 1 == block.stmts.len() {
                    code.to_tokens(&mut tokens);
                    (shape, span) = (code.shape, code.span);
                } else {
                    // An `if` needs no semicolon, but what it has become may.
                    tokens.extend(code!(code.span => #code;));
                }
            }
            let shape = if diverges { Shape::Never } else { shape };
            Ok(Code::new(
                delimited(Delimiter::Brace, located(span), tokens),
                shape,
                span,
            ))
        })
    }

    /// Rewrites the right side of a declaration. `has_float` says whether a stated type has the formula's in it.
    pub fn source(&mut self, expr: &Expr, has_float: Option<bool>) -> Result<Source> {
        let (site, start) = (self.site(), self.borrowed.len());
        let is_foreign = match has_float {
            Some(has_float) => !has_float,
            None => self.facts.foreign.contains(&site),
        };
        let code = self.expr_if_foreign(is_foreign, expr)?;
        let borrows = self.borrowed.split_off(start.min(self.borrowed.len()));
        Ok(Source {
            code,
            site,
            borrows,
        })
    }

    fn local(&mut self, local: &Local) -> Result<TokenStream> {
        let (pattern, mut stated) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(typed.ty.to_token_stream())),
            pattern => (pattern, None),
        };
        let (attributes, word) = (&local.attrs, &local.let_token);
        let Some(init) = &local.init else {
            return self.deferred(local, pattern);
        };
        let has_float = stated
            .clone()
            .map(|stated| any_token(stated, &mut |_, token| token.to_string() == self.float));
        let Source {
            code,
            site,
            borrows,
        } = self.source(&init.expr, has_float)?;
        if code.varies() {
            stated = stated.map(|stated| self.without_scalars(stated));
        }
        let stated = stated.map(|stated| quote!(: #stated));
        let otherwise = match &init.diverge {
            Some((word, block)) => Some(self.expr(block).map(|block| quote!(#word #block))?),
            None => None,
        };
        let lifts = self.declare(pattern, site, &code.shape, &borrows)?;
        let pattern = match (pattern, bare(&init.expr)) {
            // A helper gives its results as an array, even if it was written with a tuple.
            (Pat::Tuple(tuple), Expr::MethodCall(call)) if call.method == "at" && code.varies() => {
                delimited(
                    Delimiter::Bracket,
                    tuple.paren_token.span.join(),
                    &tuple.elems,
                )
            }
            _ => pattern.to_token_stream(),
        };
        let (equals, semicolon) = (&init.eq_token, &local.semi_token);
        Ok(
            quote!(#(#attributes)* #word #pattern #stated #equals #code #otherwise #semicolon #lifts),
        )
    }

    /// `let y;`. Both sides of a varying `if` may go on to assign it, so it needs a start.
    fn deferred(&mut self, local: &Local, pattern: &Pat) -> Result<TokenStream> {
        let (site, first) = (self.site(), self.variables.len());
        self.declare(pattern, site, &Shape::Never, &[])?;
        if !self.variables[first..]
            .iter()
            .any(|variable| variable.shape.varies())
        {
            return Ok(local.to_token_stream());
        }
        let declarations = self.variables[first..].iter().map(|variable| {
            let (name, mutability) = (&variable.name, variable.is_mutable.then(|| quote!(mut)));
            match self.facts.masked.contains(&(site, name.to_string())) {
                true => code!(name.span() => let mut #name = scope.blank();),
                false => code!(name.span() => let #mutability #name;),
            }
        });
        Ok(declarations.collect())
    }

    /// A stated type with `_` for the formula's type and for `bool`, which values and conditions stand for.
    fn without_scalars(&self, stated: TokenStream) -> TokenStream {
        let replace = |token| match token {
            TokenTree::Ident(name) if name == self.float || name == "bool" => {
                Ident::new("_", name.span()).into()
            }
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), self.without_scalars(group.stream())).into()
            }
            other => other,
        };
        stated.into_iter().map::<TokenTree, _>(replace).collect()
    }

    /// What another macro expands to is out of sight, but its arguments are not.
    pub fn macro_call(&mut self, call: &Macro) -> Result<Code> {
        self.weight += HEAVY;
        let (path, bang, span) = (&call.path, &call.bang_token, call.path.span());
        let unseen = Vec::from_iter(self.in_macros.iter().filter_map(|name| self.find(name)));
        if unseen.iter().any(|&i| self.is_guarded(i)) {
            let message = "a macro that the formula defines could assign for elements that are not here. Define it \
                outside the formula";
            return Err(Error::new(span, message));
        }
        let mut mentioned = Vec::from_iter(
            names_in(call.tokens.clone())
                .iter()
                .filter_map(|name| self.find(name)),
        );
        let mut varies =
            (mentioned.iter().chain(&unseen)).any(|&i| self.variables[i].shape.varies());
        let mut tokens = call.to_token_stream();
        if let Ok(arguments) =
            call.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated)
        {
            let codes = arguments
                .iter()
                .map(|argument| self.expr_if_foreign(true, argument));
            let codes = codes.collect::<Result<Vec<_>>>()?;
            varies |= joined(&codes).varies();
            let (delimiter, comma) = (
                delimiter(&call.delimiter),
                arguments.trailing_punct().then(|| quote!(,)),
            );
            let arguments = delimited(
                delimiter,
                call.delimiter.span().join(),
                quote!(#(#codes),* #comma),
            );
            tokens = quote!(#path #bang #arguments);
        } else {
            check_hidden(call.tokens.clone())?;
        }
        // An assignment inside it would ignore the mask, so it gets immutable copies.
        mentioned.retain(|&i| self.is_guarded(i));
        if !mentioned.is_empty() {
            let names = mentioned.iter().map(|&i| &self.variables[i].name);
            tokens = code!(span => ({ #(let #names = *&#names;)* #tokens }));
        }
        let shape = match path.segments.last() {
            Some(last) if names::diverges(&last.ident.to_string()) => Shape::Never,
            _ => Shape::varying_if(varies),
        };
        Ok(Code::new(tokens, shape, span))
    }
}

fn names_in(tokens: TokenStream) -> Vec<Ident> {
    let names = |token| match token {
        TokenTree::Ident(name) => vec![name],
        TokenTree::Group(group) => names_in(group.stream()),
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(names).collect()
}

fn delimiter(delimiter: &syn::MacroDelimiter) -> Delimiter {
    match delimiter {
        syn::MacroDelimiter::Paren(_) => Delimiter::Parenthesis,
        syn::MacroDelimiter::Brace(_) => Delimiter::Brace,
        syn::MacroDelimiter::Bracket(_) => Delimiter::Bracket,
    }
}

/// The attributes in front of a statement, such as `#[cfg(…)]`.
fn attributes(statement: &Stmt) -> TokenStream {
    let tokens = Vec::from_iter(statement.to_token_stream());
    let is_attribute =
        |two: &&[TokenTree]| matches!(&two[0], TokenTree::Punct(mark) if mark.as_char() == '#');
    tokens
        .chunks(2)
        .take_while(is_attribute)
        .flatten()
        .cloned()
        .collect()
}

/// Constants are evaluated by the compiler, and a type's methods are checked where they are called.
fn check_item(item: &Item) -> Result<()> {
    match item {
        Item::Const(_) | Item::Use(_) => Ok(()),
        _ => check_hidden(item.to_token_stream()),
    }
}

/// Refuses std's maths in code that cannot be rewritten.
fn check_hidden(tokens: TokenStream) -> Result<()> {
    let mut result = Ok(());
    any_token(tokens, &mut |before, token| {
        let follows_receiver =
            matches!(before, Some(TokenTree::Punct(mark)) if matches!(mark.as_char(), '.' | ':'));
        if follows_receiver && names::varies(&token.to_string()) {
            let message = format!(
                "`{token}` may be the platform's here, whose bits vary. Compute it in a `let` of the formula, \
                 outside this macro or item"
            );
            result = Err(Error::new(token.span(), message));
        }
        result.is_err()
    });
    result
}
