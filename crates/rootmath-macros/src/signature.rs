//! The closure's parameters, and the type that it computes in.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Error, Expr, Pat, Result, Type};

use crate::names;

const USAGE: &str =
    "a formula is a closure whose first parameter has a type, as in `formula!(|x: f32, y| x * y)`";

pub struct Signature {
    pub float: TokenStream,
    pub parameters: Vec<Parameter>,
    pub body: Expr,
}

pub struct Parameter {
    pub pattern: Pat,
    /// Its type, if that is stated and is not `bool`.
    number: Option<TokenStream>,
    pub is_bool: bool,
}

impl Signature {
    pub fn parse(tokens: TokenStream) -> Result<Self> {
        if tokens.is_empty() {
            return Err(Error::new(Span::call_site(), USAGE));
        }
        let mut expr = syn::parse2(tokens)?;
        while let Expr::Group(group) = expr {
            expr = *group.expr;
        }
        let Expr::Closure(closure) = expr else {
            return Err(Error::new(expr.span(), USAGE));
        };
        let start = closure.inputs.first().map(Spanned::span);
        let parameters = closure.inputs.into_iter().map(Parameter::new);
        let parameters = parameters.collect::<Result<Vec<_>>>()?;
        let first = parameters.iter().find(|parameter| !parameter.is_bool);
        let Some(float) = first.and_then(|first| first.number.clone()) else {
            let span = first.map(|first| first.pattern.span()).or(start);
            return Err(Error::new(span.unwrap_or(closure.inputs_begin.span), USAGE));
        };
        Ok(Self {
            float,
            parameters,
            body: *closure.body,
        })
    }

    /// Statements that compile only if every stated type is the formula's.
    pub fn type_checks(&self, root: &TokenStream) -> TokenStream {
        let float = &self.float;
        let stated = self.parameters.iter().filter_map(|p| p.number.as_ref());
        stated
            .skip(1)
            .map(|other| code!(other.span() => #root::formula::expansion::same_type::<#float, #other>();))
            .collect()
    }
}

impl Parameter {
    fn new(pattern: Pat) -> Result<Self> {
        let (pattern, stated) = match pattern {
            Pat::Type(typed) => (*typed.pat, Some(*typed.ty)),
            other => (other, None),
        };
        if !matches!(pattern, Pat::Ident(_) | Pat::Wild(_)) {
            let message = "each parameter of a formula is one name, as in `|x: f32, y|`";
            return Err(Error::new(pattern.span(), message));
        }
        let name = stated.to_token_stream().to_string();
        if names::is_other_number(&name) || matches!(stated, Some(Type::Reference(_))) {
            let message = format!(
                "expected `f32` or `f64`, found `{name}`. A parameter has the type that the formula computes \
                 in, whatever its slice stores"
            );
            return Err(Error::new(stated.span(), message));
        }
        let is_bool = name == "bool";
        Ok(Self {
            pattern,
            number: stated.filter(|_| !is_bool).map(Type::into_token_stream),
            is_bool,
        })
    }
}
