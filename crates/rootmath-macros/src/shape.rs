//! Which parts of an expression may differ between elements.

/// References are looked through. When in doubt a part is [`Varying`](Self::Varying).
#[derive(Clone, PartialEq)]
pub enum Shape {
    /// The expression does not return.
    Never,
    /// The same for all elements: plain Rust data.
    Uniform,
    /// It may be, or hold, a formula's value or condition.
    Varying,
    Tuple(Vec<Shape>),
    /// An array, a slice or an iterator.
    List(Box<Shape>),
}

impl Shape {
    /// Whether any part varies.
    pub fn varies(&self) -> bool {
        match self {
            Self::Never | Self::Uniform => false,
            Self::Varying => true,
            Self::Tuple(fields) => fields.iter().any(Self::varies),
            Self::List(item) => item.varies(),
        }
    }

    pub fn varying_if(varies: bool) -> Self {
        if varies { Self::Varying } else { Self::Uniform }
    }

    /// The shape of something unknown that is computed from this.
    pub fn flat(&self) -> Self {
        Self::varying_if(self.varies())
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    pub fn item(&self) -> Self {
        match self {
            Self::List(item) => (**item).clone(),
            _ => self.flat(),
        }
    }

    pub fn field(&self, index: usize) -> Self {
        match self {
            Self::Tuple(fields) if index < fields.len() => fields[index].clone(),
            _ => self.flat(),
        }
    }

    /// The least shape that holds both.
    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Never, shape) | (shape, Self::Never) => shape.clone(),
            (Self::Uniform, shape) | (shape, Self::Uniform) => shape.clone(),
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                Self::Tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect())
            }
            (Self::List(a), Self::List(b)) => a.join(b).list(),
            _ => Self::varying_if(self.varies() || other.varies()),
        }
    }

    /// `self`, cut off below `depth` levels. Variables that hold each other could otherwise grow for ever.
    pub fn limited(&self, depth: u32) -> Self {
        match (self, depth.checked_sub(1)) {
            (Self::Tuple(fields), Some(below)) => {
                Self::Tuple(fields.iter().map(|field| field.limited(below)).collect())
            }
            (Self::List(item), Some(below)) => item.limited(below).list(),
            _ => self.flat(),
        }
    }
}
