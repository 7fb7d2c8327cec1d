//! Lints: what they find, and what they leave alone.

use crate::support::{check, check_with, options};

#[track_caller]
fn linted(functions: &str) {
    check_with(&format!("void main() {{}} {functions}"), &options(|o| o.warnings.lints = true));
}

#[test]
fn lints_are_off_unless_asked_for() {
    check("int f(int n) { int a; if (n > 0) return a; } void main() {}");
}

#[test]
fn a_read_before_any_write_is_found_once() {
    linted(
        "float f(int n, out float result) {
            float sum, unused, weights[2];
            vec3 tint;
            result *= 2.0; // lint: read_before_written
            for (int i; i < n; ++i) // lint: read_before_written
                if (i > 1) sum += weights[i]; // lint: read_before_written, read_before_written
            tint = tint.zyx; // lint: read_before_written
            return sum + tint.x;
        }",
    );
}

#[test]
fn any_earlier_write_is_trusted() {
    linted(
        "void give(out float a, inout float b) { a = 1.0; b = 2.0; }
        float f(int n) {
            float maybe, given, passed, whole, previous, list[4], sum = 0.0;
            vec2 part;
            if (n > 0) maybe = 1.0;
            give(given, passed);
            modf(given, whole);
            part.x = float(list.length());
            for (int i = 0; i < 4; ++i) {
                sum += i > 0 ? previous : 0.0;
                for (int j = 0; j < i; ++j) sum += list[j];
                previous = list[i] = sum;
            }
            return maybe + passed + whole + part.x;
        }",
    );
}

#[test]
fn a_path_with_no_return_value_is_found() {
    linted(
        "int a(int n) { if (n > 0) return 1; } // lint: path_without_return
        int b(int n) { while (n-- > 0) if (n == 3) return n; } // lint: path_without_return
        int c(int n) { for (;;) { if (n > 9) break; return 1; } } // lint: path_without_return
        int d(int n) { switch (n) { case 0: return 1; default: break; } } // lint: path_without_return",
    );
}

#[test]
fn an_end_that_is_not_reached_needs_no_return() {
    linted(
        "int a(int n) { if (n > 0) return 1; else discard; }
        int b(int n) { while (true) { switch (n++) { case 0: break; case 1: return n; } } }
        int c(int n) { do { return n; } while (n > 0); }
        int d(int n) { switch (n & 1) { case 0: n++; case 1: return n; } }
        int e(int n) { if (1 < 2) return n; }",
    );
}
