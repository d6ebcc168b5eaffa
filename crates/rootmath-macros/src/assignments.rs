//! Assignments. Under a mask, one changes only the lanes that reach it.

use proc_macro2::Span;
use quote::quote;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Result};

use crate::rewriter::{Code, Rewriter, bare, lift, masked_borrow};
use crate::shape::Shape;

/// The levels of tuples and arrays that a variable's shape tells apart.
const SHAPE_DEPTH: u32 = 4;

impl Rewriter<'_> {
    /// `left = right`, or `left += right` and the like.
    pub fn assign(&mut self, left: &Expr, operator: Option<&BinOp>, right: &Expr) -> Result<Code> {
        let (place, new, _) = self.operands(left, right)?;
        let (span, is_masked) = (place.span, self.is_masked(left));
        self.assignments += 1;
        self.weight += u32::from(operator.is_some()) + u32::from(is_masked);
        let shape = if is_masked {
            &Shape::Varying
        } else {
            &new.shape
        };
        self.record(left, shape, is_masked);
        let tokens = match (operator, is_masked) {
            (Some(operator), false) => quote!(#place #operator #new),
            (None, false) => {
                let (new, equals) = (lift(new, &place.shape), syn::Token![=](left.span()));
                quote!(#place #equals #new)
            }
            (Some(operator), true) => code!(span => ({
                let mut new = #place;
                new #operator #new;
                #place = scope.merge(#place, new);
            })),
            (None, true) => code!(span => ({
                let new = scope.maybe(#new).lift();
                #place = scope.merge(#place, new);
            })),
        };
        Ok(Code::new(tokens, Shape::Uniform, span))
    }

    /// Whether lanes that are switched off here will read `place` again.
    fn is_masked(&self, place: &Expr) -> bool {
        match bare(place) {
            Expr::Tuple(tuple) => tuple.elems.iter().any(|part| self.is_masked(part)),
            Expr::Array(array) => array.elems.iter().any(|part| self.is_masked(part)),
            Expr::Infer(_) => false,
            _ => match self.owner(place) {
                Some(owner) => self.outlives_mask(owner),
                None => self.masks > 0,
            },
        }
    }

    fn outlives_mask(&self, index: usize) -> bool {
        let is_outside = |&index: &usize| self.variables[index].masks < self.masks;
        is_outside(&index) || self.variables[index].borrows.iter().any(is_outside)
    }

    /// Whether only an assignment may change this variable here, as anything else would ignore the mask.
    pub fn is_guarded(&self, index: usize) -> bool {
        let variable = &self.variables[index];
        (variable.is_mutable || !variable.borrows.is_empty()) && self.outlives_mask(index)
    }

    /// Notes that something of this shape is written to `place`.
    pub fn record(&mut self, place: &Expr, shape: &Shape, is_masked: bool) {
        let shape = match bare(place) {
            Expr::Tuple(tuple) => {
                let parts = tuple.elems.iter().zip(0..);
                return parts.for_each(|(part, i)| self.record(part, &shape.field(i), is_masked));
            }
            Expr::Array(array) => {
                return (array.elems.iter())
                    .for_each(|part| self.record(part, &shape.item(), is_masked));
            }
            Expr::Path(_) => shape.limited(SHAPE_DEPTH),
            _ => shape.flat(),
        };
        let Some(owner) = self.owner(place) else {
            return;
        };
        let borrowed = self.variables[owner]
            .borrows
            .iter()
            .map(|&index| (index, shape.flat()));
        for (index, shape) in Vec::from_iter(borrowed).into_iter().chain([(owner, shape)]) {
            let variable = &self.variables[index];
            let key = (variable.site, variable.name.to_string());
            if is_masked {
                self.facts.masked.insert(key.clone());
            }
            let assigned = self.facts.assigned.entry(key).or_insert(Shape::Never);
            *assigned = assigned.join(&shape);
        }
    }

    /// Notes `&mut place`, so that an assignment through the reference is traced to its variable.
    pub fn borrow_mutably(&mut self, place: &Expr, span: Span) -> Result<()> {
        match self.owner(place) {
            Some(owner) if self.outlives_mask(owner) => return Err(masked_borrow(span)),
            owner => self.borrowed.extend(owner),
        }
        Ok(())
    }
}
