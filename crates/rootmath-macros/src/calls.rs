//! Calls of methods and functions.
//!
//! The receiver of a method goes through `scope.receiver`. A float or a value comes back with rootmath's
//! methods, and anything else comes back as it is.

use proc_macro2::{Delimiter, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprCall, ExprMethodCall, ExprPath, Ident, Result};

use crate::expressions::{delimited, joined};
use crate::names;
use crate::rewriter::{Code, HEAVY, Rewriter, bare, base};
use crate::shape::Shape;
use crate::tokens::located;

/// How a receiver is handed to `scope.receiver`, so that a method can still do with it what it did.
#[derive(Clone, Copy)]
enum Access {
    Owned,
    Shared,
    Mutable,
}

impl Access {
    fn of(receiver: &Expr) -> Self {
        if base(receiver).is_some() {
            Self::Shared
        } else {
            Self::Owned
        }
    }
}

impl Rewriter<'_> {
    pub fn method_call(&mut self, call: &ExprMethodCall) -> Result<Code> {
        let (method, name) = (&call.method, call.method.to_string());
        let mut receiver = self.expr(&call.receiver)?;
        if name == "select" && call.args.len() == 2 && receiver.varies() {
            let yes = self.side(false, |this| this.expr(&call.args[0]))?;
            let no = self.side(false, |this| this.expr(&call.args[1]))?;
            return Ok(self.blend(&receiver, &yes, &no, method.span()));
        }
        if names::takes_function(&name)
            && receiver.varies()
            && !matches!(call.args.last(), Some(Expr::Closure(_)))
        {
            let message = format!(
                "a formula cannot pass its values to a function by `{name}`, as that would not be compiled for \
                 the back end. Use a `for` loop"
            );
            return Err(Error::new(method.span(), message));
        }
        let is_maths =
            receiver.varies() || names::varies(&name) || names::instructions(&name).is_some();
        let arguments = self.arguments(
            call.args.iter(),
            is_maths,
            name == "at" || names::is_plain(&name),
        )?;
        let (span, given) = (receiver.span, joined(&arguments));
        let mut shape = Shape::varying_if(receiver.varies() || given.varies());
        self.weight += names::instructions(&name).unwrap_or(HEAVY);
        let list = delimited(
            Delimiter::Parenthesis,
            call.paren_token.span.join(),
            quote!(#(#arguments),*),
        );
        let (dot, generics, owner) = (&call.dot_token, &call.turbofish, self.owner(&call.receiver));
        let is_guarded = owner.is_some_and(|owner| self.is_guarded(owner));

        let tokens = if name == "at" && given.varies() {
            let method = Ident::new("at_within", located(method.span()));
            code!(span => #receiver.#method(&scope, #(#arguments),*))
        } else if name == "at" || names::is_plain(&name) {
            if name.ends_with("_mut") {
                self.borrow_mutably(&call.receiver, method.span())?;
            } else if names::stores(&name) {
                self.record(&call.receiver, &given.flat(), false);
            }
            if is_guarded {
                receiver.tokens = code!(span => (*&#receiver));
            }
            shape = collection_shape(&name, &receiver.shape, &given).unwrap_or(shape);
            quote!(#receiver #dot #method #generics #list)
        } else {
            let is_mutable = |owner: usize| self.variables[owner].is_mutable && !is_guarded;
            let access = match bare(&call.receiver) {
                Expr::Path(_) if !is_maths && owner.is_some_and(is_mutable) => Access::Mutable,
                other => Access::of(other),
            };
            let receiver = with_methods(&receiver, access, &name, given.varies());
            let method = our_name(method, arguments.len());
            quote!(#receiver #dot #method #generics #list)
        };
        Ok(Code::new(tokens, shape, span))
    }

    /// With `is_maths` a literal takes the receiver's type, and with `is_own` the formula's. Otherwise the
    /// method says what it is.
    fn arguments<'e>(
        &mut self,
        arguments: impl Iterator<Item = &'e Expr>,
        is_maths: bool,
        is_own: bool,
    ) -> Result<Vec<Code>> {
        let rewrite = |argument| match self.untyped_literal(argument) {
            Some(literal) if is_maths && !is_own => Ok(literal),
            _ => self.expr_if_foreign(!is_maths && !is_own, argument),
        };
        arguments.map(rewrite).collect()
    }

    pub fn call(&mut self, call: &ExprCall) -> Result<Code> {
        let Expr::Path(path) = bare(&call.func) else {
            return Err(refusal("this function", call.func.span()));
        };
        let Some(function) = path.path.segments.last().map(|last| &last.ident) else {
            return Err(refusal("this function", path.span()));
        };
        let (name, span) = (function.to_string(), path.span());
        let (prefix, last) = prefix(path);
        let is_float = last == "f32" || last == "f64" || last == self.float || last == "Float";
        let converts = matches!(&*name, "from" | "from_bits" | "from_f64");
        let is_constructor =
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let refuse = || Err(refusal(&format!("the function `{name}`"), function.span()));

        if call.args.is_empty() || converts || is_constructor {
            let arguments = self.arguments(call.args.iter(), false, false)?;
            let (shape, parentheses) = (joined(&arguments).flat(), call.paren_token.span.join());
            let list = delimited(Delimiter::Parenthesis, parentheses, quote!(#(#arguments),*));
            let tokens = match (converts && shape.varies(), is_float) {
                (true, true) => code!(span => scope.number #list),
                (true, false) => return refuse(),
                (false, _) => quote!(#path #list),
            };
            return Ok(Code::new(tokens, shape, span));
        }
        let is_type = last.starts_with(char::is_uppercase)
            || names::is_other_number(&last)
            || path.qself.is_some();
        if prefix.is_empty() || is_type && !is_float {
            return refuse();
        }

        // `f64::atan2(y, x)` and `rootmath::atan2(y, x)` are both `y.atan2(x)`.
        let is_concrete = last == "f32" || last == "f64";
        let mut first = self.expr_if_foreign(is_concrete, &call.args[0])?;
        let rest = self.arguments(call.args.iter().skip(1), true, false)?;
        self.weight += names::instructions(&name).unwrap_or(HEAVY);
        if is_concrete && !first.varies() {
            first.tokens = code!(first.span => ::core::convert::identity::<#prefix>(#first));
        }
        let mut receiver = with_methods(&first, Access::Owned, &name, joined(&rest).varies());
        if !is_float {
            // The inner `formula` hides the outer one only if the prefix is rootmath, under whatever name.
            let root = self.root;
            let origin = code!(function.span() => {
                use #root::formula::expansion::elsewhere as formula;
                { use #prefix::*; formula::Origin }
            });
            receiver = code!(function.span() => scope.if_ours(#origin, #receiver));
        }
        let (method, varies) = (
            our_name(function, rest.len()),
            first.varies() || joined(&rest).varies(),
        );
        Ok(Code::new(
            code!(span => #receiver.#method(#(#rest),*)),
            Shape::varying_if(varies),
            span,
        ))
    }
}

fn refusal(function: &str, span: Span) -> Error {
    let message = format!(
        "a formula cannot call {function}, which would not be compiled for the back end. Make it a `formula!` and \
         call that with `.at(x)`, write one of rootmath's as `x.exp()` or `rootmath::exp(x)`, or compute a scalar \
         before the formula"
    );
    Error::new(span, message)
}

/// The type or module in front of a function's name, and its own last name.
fn prefix(path: &ExprPath) -> (TokenStream, String) {
    if let Some(qself) = &path.qself {
        let tokens = qself.ty.to_token_stream();
        return (tokens.clone(), tokens.to_string());
    }
    let names = Vec::from_iter(path.path.segments.iter().map(|segment| &segment.ident));
    let (colons, names) = (&path.path.leading_colon, &names[..names.len() - 1]);
    (
        quote!(#colons #(#names)::*),
        names.last().map(ToString::to_string).unwrap_or_default(),
    )
}

/// `receiver`, with rootmath's methods if it is a number.
fn with_methods(
    receiver: &Code,
    access: Access,
    method: &str,
    is_given_values: bool,
) -> TokenStream {
    let span = receiver.span;
    let handed = match access {
        Access::Owned => receiver.to_token_stream(),
        Access::Shared => code!(span => &#receiver),
        Access::Mutable => code!(span => &mut #receiver),
    };
    // Only a number may meet values in a method that std does not have. Any other would be a helper.
    let is_known = names::varies(method) || names::instructions(method).is_some();
    let must_be_number = if receiver.varies() {
        !is_known
    } else {
        is_given_values
    };
    if must_be_number {
        return code!(span => scope.lifted_receiver(#handed));
    }
    // These must not reach std, through a smart pointer or because rootmath was built without them.
    let is_open = !names::varies(method);
    match access {
        Access::Owned => code!(span => scope.receiver::<#is_open, _, _>(#handed).owned()),
        _ => code!(span => (*scope.receiver::<#is_open, _, _>(#handed).borrowed())),
    }
}

/// rootmath's `log` is the natural one, and std's takes a base.
fn our_name(method: &Ident, arguments: usize) -> Ident {
    match method == "log" && arguments == 1 {
        true => Ident::new("log_to_base", method.span()),
        false => method.clone(),
    }
}

/// The shape of what a method of std's collections returns, where that is known.
fn collection_shape(method: &str, receiver: &Shape, argument: &Shape) -> Option<Shape> {
    match method {
        "enumerate" => Some(Shape::Tuple(vec![Shape::Uniform, receiver.item()]).list()),
        "zip" => Some(Shape::Tuple(vec![receiver.item(), argument.item()]).list()),
        _ if names::keeps_items(method) => Some(receiver.clone()),
        _ if names::counts_items(method) => Some(Shape::Uniform),
        _ => None,
    }
}
