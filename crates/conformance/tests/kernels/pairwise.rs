//! The walk over the pairwise tree against the tree's definition.

use std::ops::Range;

use cpumath_core::kernels::order::split_point;
use cpumath_core::kernels::pairwise::{blocks, slots};

fn by_definition(terms: Range<usize>, block_len: usize) -> String {
    let Some(mid) = split_point(terms.len(), block_len).map(|mid| terms.start + mid) else {
        return format!("{terms:?}");
    };
    let [left, right] =
        [terms.start..mid, mid..terms.end].map(|part| by_definition(part, block_len));
    format!("({left}+{right})")
}

#[test]
fn the_walk_builds_the_documented_tree_in_the_fewest_slots() {
    for (len, block_len) in (1..600).flat_map(|len| [(len, 1), (len, 8)]) {
        let mut sums = vec![String::new(); slots(len, block_len)];
        for block in blocks(len, block_len) {
            sums[block.slot] = format!("{:?}", block.terms);
            for left in block.joins {
                sums[left] = format!("({}+{})", sums[left], sums[left + 1]);
            }
        }
        assert_eq!(sums[0], by_definition(0..len, block_len));
        assert!(sums.iter().all(|sum| !sum.is_empty()), "{len} {block_len}");
    }
}
