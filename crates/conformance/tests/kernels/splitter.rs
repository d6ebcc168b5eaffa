//! The splitter that both libraries' threaded forms use.

use std::sync::{Condvar, Mutex};
use std::thread;
use std::time::Duration;

use cpumath_simd::threads::{for_each, map, pieces_shared};

fn pool(threads: usize) -> rayon::ThreadPool {
    let builder = rayon::ThreadPoolBuilder::new();
    builder.num_threads(threads).build().unwrap()
}

#[test]
fn every_position_of_two_outputs_is_done_once() {
    for pool in [1, 2, 5].map(pool) {
        for len in [0, 1, 6, 7, 8, 700, 701] {
            let (mut index, mut visits) = (vec![0; len], vec![0; len]);
            pool.install(|| {
                for_each((&mut index[..], &mut visits[..]), 7, |start, (a, b)| {
                    for i in 0..a.len() {
                        (a[i], b[i]) = (start + i, b[i] + 1);
                    }
                });
            });
            assert_eq!(index, Vec::from_iter(0..len));
            assert_eq!(visits, vec![1; len]);
            let pieces = pool.install(|| map(&index[..], 7, |piece| piece));
            assert_eq!(pieces, Vec::from_iter(index.chunks(7)));
        }
    }
}

#[test]
fn the_caller_takes_the_front_while_a_helper_takes_the_back() {
    let (arrived, changed) = (Mutex::new(0), Condvar::new());
    // Neither piece ends before both have begun. The time limit only turns a hang into a failure.
    let meet = |_: &[u8]| {
        *arrived.lock().unwrap() += 1;
        changed.notify_all();
        let limit = Duration::from_secs(60);
        drop(changed.wait_timeout_while(arrived.lock().unwrap(), limit, |count| *count < 2));
        thread::current().id()
    };
    pool(2).install(|| {
        let threads = map(&[0; 2][..], 1, meet);
        assert_ne!(threads[0], threads[1]);
        assert_eq!(threads[0], thread::current().id());
        assert_eq!(pieces_shared(), 2);
    });
}
