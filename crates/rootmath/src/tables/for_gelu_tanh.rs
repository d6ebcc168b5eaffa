//! Written by `cargo xtask generate`: edit `crates/generate`, not this file.
//!
//! For gelu_tanh, whose gate is a·x + b·x³ with a = √(8/π) and b = 0.044715·a.

/// b in two parts.
pub const CUBIC: [f64; 2] = [7.135481627260025e-2, -6.175149918155315e-19];

/// a/b in two parts, of which the first is a multiple of 2^−44.
pub const RATIO: [f64; 2] = [2.236386000223638e1, 7.068084733670861e-15];

/// a/ln(2) and b/ln(2).
pub const IN_BINADES: [f64; 2] = [2.3022081981443248e0, 1.029432395800235e-1];

/// a/ln(2) − 2.
pub const LINEAR_IN_BINADES: [u64; 6] = [0x4d5d84379ceb2976, 0x942cda18a76c51f9, 0x65d787bd68265fa5, 0x3df593b6ac8bb666, 0x1651395d1c24e390, 0xc26c9366d6592062];

/// b/ln(2).
pub const CUBIC_IN_BINADES: [u64; 6] = [0x1a5a7cf7572a9791, 0xb8dafc6cc0c23690, 0x3ac5fc4fea431e66, 0xce700db9c45956f8, 0x2ab0012150bec455, 0x6b6304fa6fbb2bd4];
