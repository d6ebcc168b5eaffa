//! Branches and loops.
//!
//! One whose condition is uniform stays as it is. One whose condition varies runs for all lanes, in a narrower
//! `scope` that knows which of them are really there.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{
    BinOp, Block, Error, Expr, ExprBinary, ExprBlock, ExprForLoop, ExprIf, ExprLet, ExprLoop,
    ExprMatch, ExprWhile, Label, Pat, Result,
};

use crate::expressions::joined;
use crate::rewriter::{Code, Exit, HEAVY, Rewriter, bare, lift};
use crate::shape::Shape;
use crate::statements::Source;

/// A side of up to this many instructions costs less to compute than a mispredicted jump around it.
const CHEAP: u32 = 24;

/// One way of a varying branch.
pub struct Side {
    code: Code,
    /// Whether it must be jumped over when no lane takes it.
    is_skipped: bool,
}

impl Side {
    /// Its values, which are unspecified in the lanes where `taken` is false.
    fn run(&self, taken: TokenStream) -> TokenStream {
        let (code, span) = (&self.code, self.code.span);
        let mut values = match code.shape {
            Shape::Never => code.to_token_stream(),
            _ => code!(span => scope.varying(#code)),
        };
        if self.is_skipped {
            values = code!(span => if scope.is_reached() { #values } else { scope.blank() });
        }
        code!(span => { let scope = scope.within(#taken); #values })
    }
}

impl Rewriter<'_> {
    /// Rewrites a side. With `is_lazy` it may rely on its condition, for example to keep an index in range.
    pub fn side(
        &mut self,
        is_lazy: bool,
        rewrite: impl FnOnce(&mut Self) -> Result<Code>,
    ) -> Result<Side> {
        let (weight, hazards) = (self.weight, self.hazards);
        let code = self.masked(true, rewrite)?;
        let is_skipped = self.weight - weight > CHEAP || is_lazy && self.hazards > hazards;
        self.weight += if is_skipped { HEAVY } else { 1 };
        Ok(Side { code, is_skipped })
    }

    /// `yes` in the lanes where `condition` holds, and `no` in the others.
    pub fn blend(&self, condition: &Code, yes: &Side, no: &Side, span: Span) -> Code {
        let condition = code!(condition.span => scope.condition(#condition));
        let second = code!(no.code.span => no);
        let (yes, no) = (yes.run(code!(span => taken)), no.run(code!(span => !taken)));
        let tokens = code!(span => ({
            let taken = #condition;
            let (yes, no) = (#yes, #no);
            scope.blend(taken, yes, #second)
        }));
        Code::new(tokens, Shape::Varying, span)
    }

    pub fn branch(&mut self, branch: &ExprIf) -> Result<Code> {
        let (word, outside) = (&branch.if_token, self.variables.len());
        let condition = self.condition(&branch.cond)?;
        let otherwise = branch
            .else_branch
            .as_ref()
            .map(|(_, otherwise)| &**otherwise);
        if condition.varies() {
            let yes = self.side(true, |this| this.block(&branch.then_branch))?;
            let no = self.side(true, |this| match otherwise {
                Some(otherwise) => this.expr(otherwise),
                None => Ok(Code::new(code!(word.span => ()), Shape::Uniform, word.span)),
            })?;
            return Ok(self.blend(&condition, &yes, &no, word.span));
        }
        let yes = self.block(&branch.then_branch)?;
        // Those of an `if let`.
        self.variables.truncate(outside);
        let Some(otherwise) = otherwise else {
            return Ok(Code::new(
                quote!(#word #condition #yes),
                Shape::Uniform,
                word.span,
            ));
        };
        let no = self.expr(otherwise)?;
        let shape = yes.shape.join(&no.shape);
        let (yes, no) = (lift(yes, &shape), lift(no, &shape));
        let tokens = code!(word.span => if #condition { #yes } else { #no });
        Ok(Code::new(tokens, shape, word.span))
    }

    fn condition(&mut self, condition: &Expr) -> Result<Code> {
        let code = self.expr(condition)?;
        if code.varies() && has_let(condition) {
            let message =
                "a `let` cannot share a condition with an element's values. Use two `if`s";
            return Err(Error::new(code.span, message));
        }
        Ok(code)
    }

    pub fn let_condition(&mut self, test: &ExprLet) -> Result<Code> {
        let (word, pattern) = (&test.let_token, &test.pat);
        let Source {
            code,
            site,
            borrows,
        } = self.source(&test.expr, None)?;
        self.declare(pattern, site, &code.shape, &borrows)?;
        Ok(Code::new(
            quote!(#word #pattern = #code),
            Shape::Uniform,
            word.span,
        ))
    }

    /// `&&` and `||`, whose right side is reached only where the left leaves the outcome open.
    pub fn lazy_boolean(&mut self, binary: &ExprBinary) -> Result<Code> {
        let (left, operator) = (self.expr(&binary.left)?, &binary.op);
        let (span, is_and) = (left.span, matches!(operator, BinOp::And(_)));
        if left.varies() {
            let right = self.side(true, |this| {
                let right = this.expr(&binary.right)?;
                let tokens = code!(right.span => scope.condition(#right));
                Ok(Code::new(tokens, Shape::Varying, right.span))
            })?;
            let (open, join) = match is_and {
                true => (code!(span => left), quote!(&)),
                false => (code!(span => !left), quote!(|)),
            };
            let right = right.run(open);
            let tokens = code!(span => ({ let left = scope.condition(#left); left #join #right }));
            return Ok(Code::new(tokens, Shape::Varying, span));
        }
        let right = self.expr(&binary.right)?;
        let tokens = if right.varies() {
            let right = code!(right.span => scope.condition(#right));
            let decided = !is_and;
            code!(span => (if (#left) == #decided { scope.condition(#decided) } else { #right }))
        } else {
            quote!(#left #operator #right)
        };
        Ok(Code::new(tokens, right.shape.flat(), span))
    }

    pub fn choice(&mut self, choice: &ExprMatch) -> Result<Code> {
        const ADVICE: &str =
            "a `match` cannot choose by an element's values. Use `if` and `else if`";
        let Source {
            code: subject,
            site,
            borrows,
        } = self.source(&choice.expr, None)?;
        let (mut heads, mut bodies) = (Vec::new(), Vec::new());
        for arm in &choice.arms {
            let (pattern, guard) = match &arm.pat {
                Pat::Guard(guarded) => (&*guarded.pat, Some(&guarded.guard)),
                pattern => (pattern, None),
            };
            if subject.varies() && matches!(pattern, Pat::Lit(_) | Pat::Range(_)) {
                return Err(Error::new(choice.match_token.span, ADVICE));
            }
            self.scoped(|this| {
                let lifts = this.declare(pattern, site, &subject.shape, &borrows)?;
                let guard = guard.map(|guard| this.expr(guard)).transpose()?;
                if let Some(guard) = guard.as_ref().filter(|guard| guard.varies()) {
                    return Err(Error::new(guard.span, ADVICE));
                }
                let guard = guard.map(|guard| quote!(if #guard));
                let attributes = &arm.attrs;
                heads.push((quote!(#(#attributes)* #pattern #guard), lifts));
                this.expr(&arm.body).map(|body| bodies.push(body))
            })?;
        }
        let (word, shape) = (&choice.match_token, joined(&bodies));
        let arms = heads.iter().zip(bodies).map(|((head, lifts), body)| {
            let body = lift(body, &shape);
            code!(body.span => #head => { #lifts #body })
        });
        Ok(Code::new(
            code!(word.span => match #subject { #(#arms)* }),
            shape,
            word.span,
        ))
    }

    /// Rewrites the body of something that `break` may leave, and gives the shape of what that gives.
    fn breakable(
        &mut self,
        label: &Option<Label>,
        is_loop: bool,
        body: &Block,
    ) -> Result<(Code, Shape)> {
        self.weight += if is_loop { HEAVY } else { 0 };
        self.exits.push(Exit {
            label: label.as_ref().map(|label| label.name.clone()),
            is_loop,
            masks: self.masks,
            shape: Shape::Never,
        });
        let body = self.block(body)?;
        Ok((
            body,
            self.exits.pop().map_or(Shape::Never, |exit| exit.shape),
        ))
    }

    pub fn labelled_block(&mut self, block: &ExprBlock) -> Result<Code> {
        let (label, (body, broken)) = (
            &block.label,
            self.breakable(&block.label, false, &block.block)?,
        );
        Ok(Code::new(
            quote!(#label #body),
            body.shape.join(&broken),
            body.span,
        ))
    }

    pub fn endless_loop(&mut self, endless: &ExprLoop) -> Result<Code> {
        let (label, word) = (&endless.label, &endless.loop_token);
        let (body, shape) = self.breakable(label, true, &endless.body)?;
        Ok(Code::new(quote!(#label #word #body), shape, word.span))
    }

    pub fn for_loop(&mut self, for_loop: &ExprForLoop) -> Result<Code> {
        let (label, pattern, span) = (&for_loop.label, &for_loop.pat, for_loop.for_token.span);
        let Source {
            code,
            site,
            borrows,
        } = self.source(&for_loop.expr, None)?;
        self.scoped(|this| {
            let lifts = this.declare(pattern, site, &code.shape.item(), &borrows)?;
            let (body, _) = this.breakable(label, true, &for_loop.body)?;
            let tokens = code!(span => #label for #pattern in #code { #lifts #body });
            Ok(Code::new(tokens, Shape::Uniform, span))
        })
    }

    pub fn while_loop(&mut self, while_loop: &ExprWhile) -> Result<Code> {
        let (label, span, site) = (&while_loop.label, while_loop.while_token.span, self.site());
        let varies = self.facts.varying_loops.contains(&site);
        let (condition, only_reads, (body, _)) = self.scoped(|this| {
            this.masked(varies, |this| {
                let (weight, assignments) = (this.weight, this.assignments);
                let condition = this.condition(&while_loop.cond)?;
                let only_reads = this.weight - weight < HEAVY && this.assignments == assignments;
                Ok::<_, Error>((
                    condition,
                    only_reads,
                    this.breakable(label, true, &while_loop.body)?,
                ))
            })
        })?;
        if condition.varies() {
            self.facts.varying_loops.insert(site);
        }
        let tokens = if varies {
            // A lane that has left must not come back. Its variables stand still, so a plain condition keeps it
            // out, and the mask need not wait for the last one.
            let narrowed = if only_reads {
                code!(span => outside)
            } else {
                code!(span => scope)
            };
            let condition = code!(condition.span => scope.condition(#condition));
            code!(span => {
                let outside = scope;
                let mut scope = outside;
                #label while { scope = #narrowed.within(#condition); scope.is_reached() } #body
            })
        } else {
            code!(span => #label while #condition #body)
        };
        Ok(Code::new(tokens, Shape::Uniform, span))
    }

    /// `break`, `continue` or `return`. All lanes jump together, so it may not pass a mask.
    pub fn jump(&mut self, jump: &Expr) -> Result<Code> {
        let (word, label, operand) = match jump {
            Expr::Break(jump) => (jump.break_token.to_token_stream(), &jump.label, &jump.expr),
            Expr::Continue(jump) => (jump.continue_token.to_token_stream(), &jump.label, &None),
            Expr::Return(jump) => (jump.return_token.to_token_stream(), &None, &jump.expr),
            _ => unreachable!("not a jump"),
        };
        let operand = operand
            .as_ref()
            .map(|operand| self.expr(operand))
            .transpose()?;
        let (operand, masks) = if let Expr::Return(_) = jump {
            (operand.map(|operand| self.results(operand)), 0)
        } else {
            let is_target = |exit: &&mut Exit| match (label, &exit.label) {
                (Some(wanted), found) => found.as_ref() == Some(wanted),
                (None, _) => exit.is_loop,
            };
            let masks = self.exits.iter_mut().rfind(is_target).map(|exit| {
                exit.shape = exit
                    .shape
                    .join(operand.as_ref().map_or(&Shape::Uniform, |code| &code.shape));
                exit.masks
            });
            (
                operand.map(|operand| operand.tokens),
                masks.unwrap_or(self.masks),
            )
        };
        if masks < self.masks {
            let advice = match jump {
                Expr::Break(_) => {
                    "Put the condition in a `while`, as in `while n < 100.0 && r2 < 4.0 { … }`"
                }
                Expr::Continue(_) => "Put the rest of the loop's body in an `else`",
                _ => "Make the result an `if` with an `else`",
            };
            let message = format!("`{word}` cannot depend on an element's values. {advice}");
            return Err(Error::new(word.span(), message));
        }
        Ok(Code::new(
            quote!(#word #label #operand),
            Shape::Never,
            word.span(),
        ))
    }
}

fn has_let(condition: &Expr) -> bool {
    match bare(condition) {
        Expr::Binary(binary) => has_let(&binary.left) || has_let(&binary.right),
        other => matches!(other, Expr::Let(_)),
    }
}
