//! The C forms of each row of rootmath's catalogue.

use crate::declaration::Declaration;

/// The forms of a row in one type.
macro_rules! forms {
    (
        $array:literal, $single:literal, $all:ident, Elementwise $name:ident, $in_place:ident
        ($x:ident = $xs:tt $(, $arg:ident: $type:ident = $value:expr)*)
        -> ($out:ident = $result:tt $(, $more:ident = $also:tt)*) $($facts:tt)*
    ) => {
        forms!(@single $all, $name, $single, ($x $(, $arg: $type)*) -> ($out $(, $more)*));
        export!($all, $name, [stringify!($name), $array], "", Elementwise,
            ($x: &[T] [n] unless $out, $($arg: &[$type] [n],)* $out: &mut [T] [n] $(, $more: &mut [T] [n])*) -> () |on| {
                if $x.is_empty() {
                    rootmath::slice::On(on).$in_place($out $(, $arg)* $(, $more)*);
                } else {
                    rootmath::slice::On(on).$name($x, $($arg,)* $out $(, $more)*);
                }
                Ok(())
            }
        );
    };
    ($array:literal, $single:literal, $all:ident, Logits $name:ident, $in_place:ident $($facts:tt)*) => {
        export!($all, $name, [stringify!($name), $array], "", Any, (x: &[T] [n] unless out, out: &mut [T] [n]) -> () |on| {
            if x.is_empty() {
                rootmath::logits::On(on).$in_place(out);
            } else {
                rootmath::logits::On(on).$name(x, out);
            }
            Ok(())
        });
    };
    ($array:literal, $single:literal, $all:ident, Reduction $name:ident $($facts:tt)*) => {
        export!($all, $name, [stringify!($name), $array], "", Any, (x: &[T] [n]) -> T |on| { Ok(rootmath::On(on).$name(x)) });
    };
    ($array:literal, $single:literal, $all:ident, LogitsReduction $name:ident $($facts:tt)*) => {
        export!($all, $name, [stringify!($name), $array], "", Any, (x: &[T] [n]) -> T |on| {
            Ok(rootmath::logits::On(on).$name(x))
        });
    };

    (@single $all:ident, $name:ident, $suffix:literal, ($x:ident $(, $arg:ident: $type:ident)*) -> ($out:ident)) => {
        export!($all, $name, [stringify!($name), $suffix], "", Any, ($x: T $(, $arg: $type)*) -> T |on| {
            Ok(rootmath::On(on).$name($x $(, $arg)*))
        });
    };
    (@single $all:ident, $name:ident, $suffix:literal, ($x:ident $(, $arg:ident: $type:ident)*) -> ($($out:ident),+)) => {
        export!($all, $name, [stringify!($name), $suffix], "", Any, ($x: T $(, $arg: $type)* $(, $out: &mut T)+) -> () |on| {
            ($(*$out),+) = rootmath::On(on).$name($x $(, $arg)*);
            Ok(())
        });
    };
}

pub fn declarations() -> Vec<&'static Declaration> {
    let mut all = Vec::new();
    macro_rules! row {
        (Logits $feature:tt $($row:tt)*) => { for_each_type!(Float, forms!(all, Logits $($row)*)); };
        (LogitsReduction $feature:tt $($row:tt)*) => { for_each_type!(Float, forms!(all, LogitsReduction $($row)*)); };
        ($kind:ident $feature:tt $($row:tt)*) => { for_each_type!(Element, forms!(all, $kind $($row)*)); };
    }
    rootmath::for_each_function!(row);
    all
}
