//! A compute shader that is written the way of C templates: nested repetition, pasted names, and
//! tables that are expanded several times. Nearly all of its tokens come out of macros.

use fastrand::Rng;

use super::frame::framed;

const LIBRARY: &str = "
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define SQUARE(x) ((x) * (x))
#define BLEND(a, b, t) ((a) + ((b) - (a)) * (t))
#define SMOOTH(a, b, t) BLEND(a, b, SQUARE(t))
#define REPEAT2(step, at) step(at) step((at) + 1)
#define REPEAT4(step, at) REPEAT2(step, at) REPEAT2(step, (at) + 2)
#define REPEAT8(step, at) REPEAT4(step, at) REPEAT4(step, (at) + 4)
#define TAP(at) sum = SMOOTH(sum, data[me + uint(at)], weight);
#define FILTER(name, taps, strength) \\
    vec4 JOIN(filter_, name)(uint me, vec4 sum) { \\
        float weight = strength * sum.w; JOIN(REPEAT, taps)(TAP, 0) return sum; }
#define APPLY(name, taps, strength) color = JOIN(filter_, name)(me, color);
";

pub fn generate(seed: u64, filters: usize, is_hlsl: bool) -> String {
    let mut random = Rng::with_seed(seed);
    let row = |index| {
        let (taps, strength) = (2 << random.u8(0..3), random.f32());
        format!(" \\\n    X(f{index}, {taps}, {strength:.6})")
    };
    let table: String = (0..filters).map(row).collect();
    let declarations = format!("{LIBRARY}#define FILTERS(X){table}\nFILTERS(FILTER)\n");
    framed(&declarations, "    FILTERS(APPLY)\n", is_hlsl)
}
