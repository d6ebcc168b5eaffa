//! The state of one pass over a formula's body.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Lifetime, Pat, Result, UnOp};

use crate::shape::Shape;
use crate::signature::Signature;
use crate::tokens::located;

/// The weight of a function or a loop.
pub const HEAVY: u32 = 100;

/// A rewritten expression.
pub struct Code {
    pub tokens: TokenStream,
    pub shape: Shape,
    /// Where the user wrote it.
    pub span: Span,
}

impl Code {
    pub fn new(tokens: TokenStream, shape: Shape, span: Span) -> Self {
        Self {
            tokens,
            shape,
            span,
        }
    }

    pub fn varies(&self) -> bool {
        self.shape.varies()
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

/// Numbers the declarations and loops of a body. Every pass meets them in the same order.
pub type Site = usize;

/// What a pass learns too late for its own use.
#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    /// All that is assigned to a variable, by its declaration and name.
    pub assigned: BTreeMap<(Site, String), Shape>,
    /// The variables that are assigned under a mask.
    pub masked: BTreeSet<(Site, String)>,
    /// The `while` loops whose conditions vary.
    pub varying_loops: BTreeSet<Site>,
    /// The declarations whose variables are used where a literal need not have the formula's type.
    pub foreign: BTreeSet<Site>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Ident,
    pub site: Site,
    pub shape: Shape,
    pub is_mutable: bool,
    /// The number of masks around its declaration.
    pub masks: usize,
    /// The variables that it may be a mutable reference to.
    pub borrows: Vec<usize>,
}

/// Something that `break` may leave.
pub struct Exit {
    pub label: Option<Lifetime>,
    pub is_loop: bool,
    /// The number of masks around its body.
    pub masks: usize,
    /// Of the results that `break` gives it.
    pub shape: Shape,
}

pub struct Rewriter<'a> {
    /// The path of rootmath.
    pub root: &'a TokenStream,
    /// The formula's type, as the user spells it.
    pub float: String,
    pub facts: Facts,
    /// Those in scope, the innermost last.
    pub variables: Vec<Variable>,
    /// The names in the macros that the body defines, which can reach its variables unseen.
    pub in_macros: Vec<Ident>,
    pub exits: Vec<Exit>,
    /// The number of enclosing conditions that vary.
    pub masks: usize,
    /// The variables that the expressions so far have borrowed mutably.
    pub borrowed: Vec<usize>,
    /// About the number of instructions so far.
    pub weight: u32,
    /// The number of places so far where work on uniform data may panic.
    pub hazards: u32,
    /// The number of assignments so far.
    pub assignments: u32,
    /// Whether a literal here may have another type than the formula's, as in `T::from_f64(0.5)`.
    pub is_foreign: bool,
    sites: Site,
}

impl<'a> Rewriter<'a> {
    pub fn new(root: &'a TokenStream, float: &TokenStream, facts: Facts) -> Self {
        Self {
            root,
            float: float.to_string(),
            facts,
            variables: Vec::new(),
            in_macros: Vec::new(),
            exits: Vec::new(),
            masks: 0,
            borrowed: Vec::new(),
            weight: 0,
            hazards: 0,
            assignments: 0,
            is_foreign: false,
            sites: 0,
        }
    }

    /// The closure, with the scope as its first parameter and an array of values as its second.
    pub fn closure(&mut self, signature: &Signature) -> Result<TokenStream> {
        let (site, mut conditions) = (self.site(), TokenStream::new());
        let mut patterns = Vec::new();
        for (i, parameter) in signature.parameters.iter().enumerate() {
            let pattern = &parameter.pattern;
            self.declare(pattern, site, &Shape::Varying, &[])?;
            if parameter.is_bool {
                let number = temporary("mask", i, pattern.span());
                conditions.extend(code!(pattern.span() => let #pattern = scope.is_set(#number);));
                patterns.push(number.into_token_stream());
            } else {
                patterns.push(pattern.to_token_stream());
            }
        }
        let body = self.expr(&signature.body)?;
        let results = self.results(body);
        Ok(
            code!(Span::call_site() => #[inline(always)] move |scope, [#(#patterns),*]| { #conditions #results }),
        )
    }

    /// `code` as the array that the closure returns.
    pub fn results(&self, code: Code) -> TokenStream {
        match code.shape {
            Shape::Never => code.tokens,
            _ => code!(code.span => scope.results(#code)),
        }
    }

    pub fn site(&mut self) -> Site {
        self.sites += 1;
        self.sites
    }

    /// The position of the variable called `name`. Any other name is captured, and so is uniform.
    pub fn find(&self, name: &Ident) -> Option<usize> {
        self.variables
            .iter()
            .rposition(|variable| variable.name == *name)
    }

    /// The variable that `place` is a part of.
    pub fn owner(&self, place: &Expr) -> Option<usize> {
        match base(place)? {
            Expr::Path(path) => self.find(path.path.get_ident()?),
            _ => None,
        }
    }

    /// Runs `rewrite`, and forgets the variables that it declares.
    pub fn scoped<R>(&mut self, rewrite: impl FnOnce(&mut Self) -> R) -> R {
        let count = self.variables.len();
        let result = rewrite(self);
        self.variables.truncate(count);
        self.borrowed.retain(|&variable| variable < count);
        result
    }

    /// Runs `rewrite` on code that only some elements reach, if `is_masked`.
    pub fn masked<R>(&mut self, is_masked: bool, rewrite: impl FnOnce(&mut Self) -> R) -> R {
        self.masks += usize::from(is_masked);
        let result = rewrite(self);
        self.masks -= usize::from(is_masked);
        result
    }

    /// Rewrites `expr` with [`is_foreign`](Self::is_foreign) as given.
    pub fn expr_if_foreign(&mut self, is_foreign: bool, expr: &Expr) -> Result<Code> {
        let outside = std::mem::replace(&mut self.is_foreign, is_foreign);
        let code = self.expr(expr);
        self.is_foreign = outside;
        code
    }

    /// Brings the variables of `pattern` into scope. Returns statements that turn a scalar into a value
    /// where a later assignment needs one.
    pub fn declare(
        &mut self,
        pattern: &Pat,
        site: Site,
        shape: &Shape,
        borrows: &[usize],
    ) -> Result<TokenStream> {
        let parts: Vec<(&Pat, Shape)> = match pattern {
            Pat::Ident(binding) => return self.declare_name(binding, site, shape, borrows),
            Pat::Tuple(tuple) if !tuple.elems.iter().any(|p| matches!(p, Pat::Rest(_))) => (tuple
                .elems
                .iter()
                .zip(0..)
                .map(|(p, i)| (p, shape.field(i))))
            .collect(),
            Pat::Tuple(tuple) => tuple.elems.iter().map(|p| (p, shape.flat())).collect(),
            Pat::TupleStruct(tuple) => tuple.elems.iter().map(|p| (p, shape.flat())).collect(),
            Pat::Struct(record) => record
                .fields
                .iter()
                .map(|f| (&*f.pat, shape.flat()))
                .collect(),
            Pat::Slice(slice) => slice
                .elems
                .iter()
                .map(|p| (p, shape.item().flat()))
                .collect(),
            Pat::Or(or) => or
                .cases
                .iter()
                .take(1)
                .map(|p| (p, shape.clone()))
                .collect(),
            Pat::Paren(inner) => vec![(&inner.pat, shape.clone())],
            Pat::Reference(inner) => vec![(&inner.pat, shape.clone())],
            Pat::Type(inner) => vec![(&inner.pat, shape.clone())],
            _ => Vec::new(),
        };
        (parts.into_iter())
            .map(|(part, shape)| self.declare(part, site, &shape, borrows))
            .collect()
    }

    fn declare_name(
        &mut self,
        binding: &syn::PatIdent,
        site: Site,
        initial: &Shape,
        borrows: &[usize],
    ) -> Result<TokenStream> {
        let (name, is_mutable) = (&binding.ident, binding.mutability.is_some());
        if self.masks > 0 && is_mutable && binding.by_ref.is_some() {
            return Err(masked_borrow(name.span()));
        }
        let shape = match self.facts.assigned.get(&(site, name.to_string())) {
            Some(assigned) => initial.join(assigned),
            None => initial.clone(),
        };
        let mut statements = TokenStream::new();
        if is_mutable && borrows.is_empty() && needs_lift(initial, &shape) {
            let start = Code::new(name.to_token_stream(), initial.clone(), name.span());
            let lifted = lift(start, &shape);
            // Borrowing keeps the `mut` that the user wrote from being reported as unused.
            statements = code!(name.span() => let _ = &mut #name; let mut #name = #lifted;);
        }
        self.variables.push(Variable {
            name: name.clone(),
            site,
            shape,
            is_mutable,
            masks: self.masks,
            borrows: borrows.to_vec(),
        });
        if let Some((_, inner)) = &binding.subpat {
            statements.extend(self.declare(inner, site, &initial.flat(), borrows)?);
        }
        Ok(statements)
    }
}

/// A variable of our own.
pub fn temporary(name: &str, number: usize, span: Span) -> Ident {
    format_ident!("{name}{number}", span = located(span))
}

/// `expr` without parentheses around it.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expr,
    }
}

/// If `expr` is a place in memory, what it is a field, an item or the target of, or else itself.
pub fn base(expr: &Expr) -> Option<&Expr> {
    let inner = match bare(expr) {
        path @ Expr::Path(_) => return Some(path),
        Expr::Field(field) => &field.base,
        Expr::Index(index) => &index.expr,
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => &unary.expr,
        _ => return None,
    };
    base(inner).or(Some(inner))
}

fn needs_lift(from: &Shape, to: &Shape) -> bool {
    match (from, to) {
        (Shape::Never | Shape::Varying, _) => false,
        (_, Shape::Tuple(to)) => (to.iter().zip(0..)).any(|(to, i)| needs_lift(&from.field(i), to)),
        (Shape::Tuple(from), _) => from.iter().any(|from| needs_lift(from, to)),
        (Shape::List(from), _) => needs_lift(from, &to.item()),
        (Shape::Uniform, _) => to.varies(),
    }
}

/// Turns the scalars of `code` into values, and its `bool`s into conditions, wherever `to` varies.
pub fn lift(code: Code, to: &Shape) -> Code {
    if !needs_lift(&code.shape, to) {
        return code;
    }
    let span = code.span;
    let tokens = if let Shape::Tuple(fields) = to {
        let names = Vec::from_iter((0..fields.len()).map(|i| temporary("field", i, span)));
        let lifted = names.iter().zip(fields).zip(0..).map(|((name, to), i)| {
            lift(
                Code::new(name.to_token_stream(), code.shape.field(i), span),
                to,
            )
        });
        code!(span => (match (#code) { (#(#names,)*) => (#(#lifted,)*) }))
    } else {
        code!(span => scope.maybe(#code).lift())
    };
    Code::new(tokens, to.clone(), span)
}

/// The error for `&mut` under a condition that differs between elements.
pub fn masked_borrow(span: Span) -> Error {
    let message = "a mutable borrow cannot depend on an element's values. Assign to the variable itself, \
        as in `sums[k] += x`";
    Error::new(span, message)
}
