//! What the generated compute shaders have in common, in both languages.

use crate::respell::as_hlsl;

/// The buffer, and the head of the entry point.
const GLSL: [&str; 2] = [
    "#version 460\nlayout(binding = 0) buffer Data { vec4 data[]; };",
    "layout(local_size_x = 64) in;\nvoid main() {\n    uint me = gl_GlobalInvocationID.x;",
];

const HLSL: [&str; 2] = [
    "RWStructuredBuffer<float4> data : register(u0);",
    "[numthreads(64, 1, 1)]\nvoid main(uint3 id : SV_DispatchThreadID) {\n    uint me = id.x;",
];

/// A shader from GLSL's `declarations`, and `statements` that change `color`.
pub fn framed(declarations: &str, statements: &str, is_hlsl: bool) -> String {
    let [buffer, entry] = if is_hlsl { HLSL } else { GLSL };
    let text = format!(
        "{buffer}\n{declarations}\n{entry}\n    vec4 color = data[me];\n{statements}    data[me] = color;\n}}\n"
    );
    if is_hlsl { as_hlsl(&text) } else { text }
}
