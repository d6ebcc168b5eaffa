//! Seeded data of many shapes.

use ulp_check::Exact;

use super::Number;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.word() % end as u64) as usize
    }

    pub fn shuffle<T>(&mut self, x: &mut [T]) {
        for i in 1..x.len() {
            x.swap(i, self.below(i + 1));
        }
    }

    /// A number of either sign, with a full significand, in one of the binades from 2^`top` down.
    pub fn number<T: Number>(&mut self, top: i32, spread: usize) -> T {
        let word = self.word();
        let significand = f64::from_bits(word & !(0x7ff << 52) | 1_f64.to_bits());
        scaled(significand, top - self.below(spread + 1) as i32)
    }

    /// Data with a random range and structure.
    pub fn data<T: Number>(&mut self, len: usize) -> Vec<T> {
        let (least, most) = binades::<T>();
        let range = (most - least) as usize;
        let top = [0, most - 1, least + 30, least + self.below(range) as i32][self.below(4)]
            .min(most - 1);
        let spread = [0, 10, 40, self.below(200), self.below(800), range][self.below(6)].min(range);
        let mut x: Vec<T> = (0..len).map(|_| self.number(top, spread)).collect();
        if len == 0 {
            return x;
        }
        match self.below(12) {
            0 => x.sort_by(|&a, &b| wide(a).total_cmp(&wide(b))),
            1 => x = vec![x[0]; len],
            2 | 3 => {
                for i in 0..(len - 1) / 2 {
                    x[len - 1 - i] = scaled(-wide(x[i]), 0);
                }
                self.shuffle(&mut x);
            }
            4 => x[self.below(len)] = self.number(most - 1, range),
            5 => {
                let kept = 1 + self.below(len);
                for (_, x) in x.iter_mut().enumerate().filter(|(i, _)| i % kept != 1) {
                    *x = scaled(0.0 * wide(*x), 0);
                }
            }
            6 => {
                for _ in 0..=self.below(2) {
                    x[self.below(len)] =
                        scaled([f64::INFINITY, -f64::INFINITY, f64::NAN][self.below(3)], 0);
                }
            }
            _ => {}
        }
        x
    }
}

/// x·2^`power`, rounded.
pub fn scaled<T: Number>(x: f64, power: i32) -> T {
    Exact::from(x).scaled(power).round()
}

pub fn wide<T: Number>(x: T) -> f64 {
    Exact::from(x).round()
}

/// The exponents of the least and the largest power of two.
pub fn binades<T: Number>() -> (i32, i32) {
    use ulp_check::Format;
    match T::FORMAT {
        Format::F64 => (-1074, 1023),
        Format::F32 => (-149, 127),
        Format::F16 => (-24, 15),
        _ => (-133, 127),
    }
}
