//! Float literals in a formula that is generic over its type.
//!
//! Rust has no literal of a type parameter. So each is written twice, as an `f32` and as an `f64`, and the type
//! picks one. It then has the bits that it would have in a formula of that type.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Lit, Result, UnOp};

use crate::rewriter::{Code, Rewriter, bare, base};
use crate::shape::Shape;

/// Whether `expr` is arithmetic on float literals that have no suffix.
fn is_literal(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(literal) => {
            matches!(&literal.lit, Lit::Float(float) if float.suffix().is_empty())
        }
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && is_literal(&unary.expr),
        Expr::Binary(binary) => {
            matches!(
                binary.op,
                BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)
            ) && is_literal(&binary.left)
                && is_literal(&binary.right)
        }
        _ => false,
    }
}

impl Rewriter<'_> {
    /// An alias of `f32` or `f64` counts too, as a macro cannot tell.
    pub fn is_generic(&self) -> bool {
        !matches!(&*self.float, "f32" | "f64")
    }

    /// If `expr` is a literal that needs a type, an operand that fits both.
    pub fn untyped_literal(&mut self, expr: &Expr) -> Option<Code> {
        if !self.is_generic() || !is_literal(expr) {
            return None;
        }
        let (text, span) = (literal_text(expr), expr.span());
        let tokens = code!(span => scope.literal(#[allow(overflowing_literals)] (#text), #text));
        Some(Code::new(tokens, Shape::Uniform, span))
    }

    /// If `expr` is a literal that needs the formula's type, a scalar of that type.
    pub fn typed_literal(&mut self, expr: &Expr) -> Option<Code> {
        let literal = self.untyped_literal(expr).filter(|_| !self.is_foreign)?;
        Some(own_type(literal))
    }

    /// Both sides of an operator, and a statement that must come before them. A literal takes the type of
    /// the other side.
    pub fn operands(&mut self, left: &Expr, right: &Expr) -> Result<(Code, Code, TokenStream)> {
        match (self.untyped_literal(left), self.untyped_literal(right)) {
            (Some(literal), None) => self.beside(literal, right),
            (None, Some(literal)) => {
                let (right, left, before) = self.beside(literal, left)?;
                Ok((left, right, before))
            }
            _ => Ok((self.expr(left)?, self.expr(right)?, TokenStream::new())),
        }
    }

    fn beside(&mut self, literal: Code, other: &Expr) -> Result<(Code, Code, TokenStream)> {
        let (mut code, mut before) = (self.expr(other)?, TokenStream::new());
        if code.varies() {
            return Ok((own_type(literal), code, before));
        }
        if base(other).is_none() {
            before = code!(code.span => let other = #code;);
            code.tokens = code!(code.span => other);
        }
        let tokens = code!(literal.span => #literal.like(&#code));
        Ok((Code { tokens, ..literal }, code, before))
    }
}

/// The tokens of a literal, with another macro's invisible brackets made visible.
fn literal_text(expr: &Expr) -> TokenStream {
    let span = expr.span();
    match bare(expr) {
        Expr::Unary(unary) => {
            let operand = literal_text(&unary.expr);
            code!(span => (-#operand))
        }
        Expr::Binary(binary) => {
            let (left, operator, right) = (
                literal_text(&binary.left),
                &binary.op,
                literal_text(&binary.right),
            );
            code!(span => (#left #operator #right))
        }
        literal => quote::quote!(#literal),
    }
}

fn own_type(literal: Code) -> Code {
    let tokens = code!(literal.span => scope.scalar(#literal));
    Code { tokens, ..literal }
}
