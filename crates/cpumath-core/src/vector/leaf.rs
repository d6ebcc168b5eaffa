//! Shorthand for [`Token::leaf`](super::Token::leaf).

/// `leaf!(self as this, other => body)` evaluates `body` as a leaf, on the token of `self`.
macro_rules! leaf {
    ($a:ident as $this:ident => $body:expr) => {{
        let unused = ();
        leaf!($a as $this, unused => $body)
    }};
    ($a:ident as $this:ident, $b:ident => $body:expr) => {{
        let unused = ();
        leaf!($a as $this, $b, unused => $body)
    }};
    ($a:ident as $this:ident, $b:ident, $c:ident => $body:expr) => {
        $a.token.leaf(
            $a,
            $b,
            $c,
            #[inline(always)]
            #[allow(unused_variables, reason = "a leaf may have fewer operands")]
            |$this, $b, $c| $body,
        )
    };
}

pub(super) use leaf;
