//! Operators and data. The other kinds of expression are handed on from here.

use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{BinOp, Error, Expr, ExprBinary, ExprPath, Ident, Member, Result, Token, UnOp};

use crate::names;
use crate::rewriter::{Code, Rewriter, bare, lift};
use crate::shape::Shape;
use crate::tokens::located;

/// `inside` in the user's own brackets.
pub fn delimited(delimiter: Delimiter, span: Span, inside: impl ToTokens) -> TokenStream {
    let mut group = Group::new(delimiter, inside.into_token_stream());
    group.set_span(span);
    group.into_token_stream()
}

pub fn joined(codes: &[Code]) -> Shape {
    (codes.iter()).fold(Shape::Never, |all, code| all.join(&code.shape))
}

impl Rewriter<'_> {
    pub fn expr(&mut self, expr: &Expr) -> Result<Code> {
        if let Some(literal) = self.typed_literal(expr) {
            return Ok(literal);
        }
        match expr {
            Expr::Assign(assign) => self.assign(&assign.left, None, &assign.right),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Block(block) => self.labelled_block(block),
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => self.jump(expr),
            Expr::Call(call) => self.call(call),
            Expr::ForLoop(for_loop) => self.for_loop(for_loop),
            Expr::If(branch) => self.branch(branch),
            Expr::Let(test) => self.let_condition(test),
            Expr::Loop(endless) => self.endless_loop(endless),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Match(choice) => self.choice(choice),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Path(path) => self.path(path),
            Expr::While(while_loop) => self.while_loop(while_loop),
            Expr::Closure(closure) => Err(Error::new(
                closure.inputs_begin.span,
                "a formula cannot hold a closure, which may not be compiled for the back end. Use a `for` \
                 loop, or make it a `formula!` and call that with `.at(x)`",
            )),
            _ => self.data(expr),
        }
    }

    pub fn exprs(&mut self, exprs: &Punctuated<Expr, Token![,]>) -> Result<Vec<Code>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// The expressions that keep their form.
    fn data(&mut self, expr: &Expr) -> Result<Code> {
        let (tokens, shape, span) = match expr {
            Expr::Array(array) => {
                let (items, span) = (self.exprs(&array.elems)?, array.bracket_token.span.join());
                let shape = joined(&items);
                let items = items.into_iter().map(|item| lift(item, &shape));
                let tokens = delimited(Delimiter::Bracket, span, quote!(#(#items),*));
                (tokens, shape.list(), span)
            }
            Expr::Cast(cast) => {
                let (from, word, to) = (
                    self.expr_if_foreign(true, &cast.expr)?,
                    &cast.as_token,
                    &cast.ty,
                );
                self.hazards += u32::from(matches!(bare(&cast.expr), Expr::Binary(_)));
                let tokens = match from.varies() {
                    true => code!(word.span => ({
                        let (from, origin) = scope.castable(#from);
                        scope.if_ours(origin, from #word #to)
                    })),
                    false => quote!(#from #word #to),
                };
                (tokens, Shape::Uniform, from.span)
            }
            Expr::Field(field) => {
                let (base, dot, member) =
                    (self.expr(&field.base)?, &field.dot_token, &field.member);
                let shape = match member {
                    Member::Unnamed(index) => base.shape.field(index.index as usize),
                    Member::Named(_) => base.shape.flat(),
                };
                (quote!(#base #dot #member), shape, base.span)
            }
            // The compiler ignores the invisible brackets around another macro's `$x` once we have passed them on.
            Expr::Group(group) => {
                let inner = self.expr(&group.expr)?;
                match *group.expr {
                    Expr::Path(_) | Expr::Lit(_) => return Ok(inner),
                    _ => (code!(inner.span => (#inner)), inner.shape, inner.span),
                }
            }
            Expr::Index(index) => {
                let list = self.expr(&index.expr)?;
                let position = self.expr_if_foreign(true, &index.index)?;
                let position = delimited(
                    Delimiter::Bracket,
                    index.bracket_token.span.join(),
                    position,
                );
                self.hazards += 1;
                let shape = match bare(&index.index) {
                    Expr::Range(_) => list.shape.clone(),
                    _ => list.shape.item(),
                };
                (quote!(#list #position), shape, list.span)
            }
            Expr::Paren(paren) => {
                // Parentheses of our own, as the user's may be needless in the new code.
                let (inner, span) = (self.expr(&paren.expr)?, paren.paren_token.span.join());
                (code!(span => (#inner)), inner.shape, span)
            }
            Expr::Range(range) => {
                let [start, end] = [&range.start, &range.end]
                    .map(|bound| bound.as_ref().map(|bound| self.expr(bound)).transpose());
                let (start, limits, end) = (start?, &range.limits, end?);
                let shape = Shape::varying_if(start.iter().chain(&end).any(Code::varies));
                (quote!(#start #limits #end), shape, limits.span())
            }
            Expr::Reference(reference) => {
                let (and, mutability) = (&reference.and_token, &reference.mutability);
                if mutability.is_some() {
                    self.borrow_mutably(&reference.expr, and.span)?;
                }
                let target = self.expr(&reference.expr)?;
                (quote!(#and #mutability #target), target.shape, and.span)
            }
            Expr::Repeat(repeat) => {
                let (item, len) = (self.expr(&repeat.expr)?, &repeat.len);
                let span = repeat.bracket_token.span.join();
                (
                    delimited(Delimiter::Bracket, span, quote!(#item; #len)),
                    item.shape.list(),
                    span,
                )
            }
            Expr::Struct(record) => {
                let exprs = record
                    .fields
                    .iter()
                    .map(|field| &field.expr)
                    .chain(record.rest.as_deref());
                let mut parts = exprs
                    .map(|expr| self.expr_if_foreign(true, expr))
                    .collect::<Result<Vec<_>>>()?;
                let shape = joined(&parts).flat();
                let (rest, dots) = (
                    parts.split_off(record.fields.len()).pop(),
                    &record.dot2_token,
                );
                let (path, members) = (
                    &record.path,
                    record.fields.iter().map(|field| &field.member),
                );
                (
                    quote!(#path { #(#members: #parts,)* #dots #rest }),
                    shape,
                    path.span(),
                )
            }
            Expr::Tuple(tuple) => {
                let (fields, span) = (self.exprs(&tuple.elems)?, tuple.paren_token.span.join());
                let tokens = delimited(Delimiter::Parenthesis, span, quote!(#(#fields,)*));
                (
                    tokens,
                    Shape::Tuple(fields.into_iter().map(|field| field.shape).collect()),
                    span,
                )
            }
            Expr::Unary(unary) => {
                let (operator, operand) = (&unary.op, self.expr(&unary.expr)?);
                self.weight += u32::from(!matches!(operator, UnOp::Deref(_)) && operand.varies());
                (quote!(#operator #operand), operand.shape, operator.span())
            }
            Expr::Unsafe(block) => {
                let (word, inner) = (&block.unsafe_token, self.block(&block.block)?);
                (quote!(#word #inner), inner.shape, word.span)
            }
            Expr::Const(_) | Expr::Infer(_) | Expr::Lit(_) => {
                (expr.to_token_stream(), Shape::Uniform, expr.span())
            }
            _ => {
                let message =
                    "a formula cannot hold this kind of expression. Compute it before the formula";
                return Err(Error::new(expr.span(), message));
            }
        };
        Ok(Code::new(tokens, shape, span))
    }

    fn path(&mut self, path: &ExprPath) -> Result<Code> {
        let (mut shape, span) = (Shape::Uniform, path.span());
        if let Some(name) = path.path.get_ident().filter(|_| path.qself.is_none()) {
            if let Some(index) = self.find(name) {
                let variable = &self.variables[index];
                shape = shape.join(&variable.shape);
                self.borrowed.extend(&variable.borrows);
                if self.is_foreign {
                    self.facts.foreign.insert(variable.site);
                }
            }
        } else if let Some(last) = path.path.segments.last()
            && names::varies(&last.ident.to_string())
        {
            let name = &last.ident;
            let message = format!(
                "`{name}` as a function value may be the platform's, whose bits vary. Call it as a method, \
                 `x.{name}(…)`, in a `for` loop if need be"
            );
            return Err(Error::new(name.span(), message));
        }
        Ok(Code::new(path.to_token_stream(), shape, span))
    }

    fn binary(&mut self, binary: &ExprBinary) -> Result<Code> {
        let operator = &binary.op;
        // The method for a comparison, and the one for its sides swapped.
        let comparison = match operator {
            BinOp::And(_) | BinOp::Or(_) => return self.lazy_boolean(binary),
            BinOp::Lt(_) => Some(["lt", "gt"]),
            BinOp::Le(_) => Some(["le", "ge"]),
            BinOp::Gt(_) => Some(["gt", "lt"]),
            BinOp::Ge(_) => Some(["ge", "le"]),
            BinOp::Eq(_) => Some(["eq", "eq"]),
            BinOp::Ne(_) => Some(["ne", "ne"]),
            _ if operator.to_token_stream().to_string().ends_with('=') => {
                return self.assign(&binary.left, Some(operator), &binary.right);
            }
            _ => None,
        };
        let (left, right, before) = self.operands(&binary.left, &binary.right)?;
        let (span, varies) = (left.span, left.varies() || right.varies());
        self.weight += u32::from(varies);
        let divides = matches!(operator, BinOp::Div(_) | BinOp::Rem(_));
        self.hazards +=
            u32::from(divides && !varies && !matches!(bare(&binary.right), Expr::Lit(_)));
        let tokens = match comparison {
            Some([method, swapped]) if varies => {
                let (receiver, method, other) = match left.varies() {
                    true => (left, method, right),
                    false => (right, swapped, left),
                };
                // By reference, so that this is `PartialOrd` if both turn out to be plain numbers.
                let other = code!(other.span => &(#other));
                let method = Ident::new(method, located(operator.span()));
                code!(span => (#receiver).#method(#other))
            }
            // The orphan rule lets no operator have a type parameter on its left.
            None if self.is_generic() && varies => {
                let left = lift(left, &Shape::Varying);
                quote!(#left #operator #right)
            }
            _ if before.is_empty() => quote!(#left #operator #right),
            _ => code!(span => ({ #before #left #operator #right })),
        };
        Ok(Code::new(tokens, Shape::varying_if(varies), span))
    }
}
