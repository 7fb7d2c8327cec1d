//! One material, as a shader graph editor would write it: layers of nodes over the textures, and a
//! few more nodes for each feature. Every node reaches the picture.

use fastrand::Rng;

/// The types that flow through a graph.
const TYPES: [(char, &str); 3] = [('F', "float"), ('U', "vec2"), ('C', "vec3")];

/// Nodes by their type. `$F`, `$U` and `$C` are earlier values, `$k` is a number under one, `$s` a
/// scale, and `$i` a small integer.
const NODES: &[(char, &str)] = &[
    ('U', "$U * $s + $k"),
    ('U', "rotateUv($U, $F)"),
    ('U', "panUv($U, vec2($k, -$k))"),
    ('U', "polarUv($U)"),
    ('U', "warpUv($U, $k * $F)"),
    ('U', "flipbookUv($U, ivec2(4, 4), $s)"),
    ('U', "$U + $k * $C.xy"),
    ('F', "fractalNoise($U * $s, 3)"),
    ('F', "voronoi($U * $s, $k)"),
    ('F', "bricks($U * $s, 0.1 * $k)"),
    ('F', "stripes($U.x * $s + $F, $s)"),
    ('F', "roundedBox($U, vec2($k, $k), 0.05)"),
    ('F', "remap($F, vec2(0.1, 0.9), vec2($k, $k))"),
    ('F', "heightBlend($F, $F, $k)"),
    ('F', "saturate(luminance($C) * $s - $F)"),
    ('F', "smoothstep(0.2, 0.8, $F * $F + $k)"),
    ('F', "$F > $k ? $F : $C.g"),
    ('C', "sampleLayer($U, $i)"),
    ('C', "triplanar(geometry.position * $s, geometry.normal, $i) * $F"),
    ('C', "blend(BLEND_OVERLAY, $C, $C, $F)"),
    ('C', "blend(BLEND_SCREEN, $C, $C, $k)"),
    ('C', "blend(BLEND_SOFT_LIGHT, $C, vec3($k, $k, $k), $F)"),
    ('C', "shiftHue($C, $F)"),
    ('C', "gradient($F, $C, vec3($k, $k, $k), $C)"),
    ('C', "mix($C, $C.brg, $F)"),
    ('C', "adjustSaturation($C, $k) * $F"),
];

const LAYERS: usize = 3;
const NODES_PER_LAYER: usize = 10;
const NODES_PER_FEATURE: usize = 3;

const LAYER_OUTPUTS: &[&str] = &[
    "float mask = $F;",
    "surface.baseColor = mix(surface.baseColor, $C, mask);",
    "surface.roughness = mix(surface.roughness, max($F, 0.05), mask);",
];

const FEATURE_OUTPUTS: &[(&str, &str)] = &[
    (
        "NORMAL_MAP",
        "surface.normal = normalize(surface.normal + perturbNormal(geometry, $C + 0.1));",
    ),
    ("VERTEX_COLOR", "surface.baseColor = mix(surface.baseColor, $C, geometry.color.a * $k);"),
    ("LIGHTMAP", "surface.occlusion *= mix(valueNoise(geometry.lightmapUv), 1.0, $F);"),
    ("EMISSIVE", "surface.emission *= $C * $s;"),
    ("CLEARCOAT", "surface.clearcoat *= $F;"),
    ("SHEEN", "surface.sheenColor *= $C;"),
    ("SUBSURFACE", "surface.scatterColor *= $C;"),
    ("SHADOWS", "surface.shadowBias += 0.01 * $F;"),
];

/// The file extension and text of a material. Every fourth is shaded by a compute pass.
pub fn generate(index: usize, random: &mut Rng) -> (&'static str, String) {
    let (extension, pass) = if index % 4 == 3 { ("comp", "resolve") } else { ("frag", "forward") };
    let mut text = format!("#version 460\n\n#define FOG {}\n\n", random.u8(0..2));
    for header in ["material", "coordinate_nodes", "pattern_nodes", "blend_nodes"] {
        text += &format!("#include \"{header}.glsl\"\n");
    }
    (extension, text + &functions(random) + &format!("\n#include \"{pass}_pass.glsl\"\n"))
}

pub fn generate_hlsl(random: &mut Rng) -> (&'static str, String) {
    let (fog, functions) = (random.u8(0..2), crate::respell::as_hlsl(&functions(random)));
    let headers = "#include \"material.hlsli\"\n#include \"nodes.hlsli\"";
    (
        "frag.hlsl",
        format!("#define FOG {fog}\n\n{headers}\n{functions}\n#include \"shading.hlsli\"\n"),
    )
}

fn functions(random: &mut Rng) -> String {
    let mut text = String::new();
    for layer in 0..LAYERS {
        let graph = Graph::write(random, "n", NODES_PER_LAYER, LAYER_OUTPUTS);
        text += &format!(
            "\nvoid layer{layer}(Geometry geometry, inout Surface surface) {{\n{graph}}}\n"
        );
    }
    text += "\nSurface evaluateMaterial(Geometry geometry) {\n";
    text += "    Surface surface = sampleMaterial(geometry);\n";
    text.extend((0..LAYERS).map(|layer| format!("    layer{layer}(geometry, surface);\n")));
    for (feature, output) in FEATURE_OUTPUTS {
        let graph = Graph::write(random, &feature.to_lowercase(), NODES_PER_FEATURE, &[output]);
        text += &format!("#if {feature}\n{graph}#endif\n");
    }
    text + "    return surface;\n}\n"
}

/// Grows a graph backwards from its outputs, so that each node has a reader.
struct Graph<'a> {
    random: &'a mut Rng,
    prefix: &'a str,
    /// The values that are written so far, with their types.
    values: Vec<(char, String)>,
    text: String,
}

impl Graph<'_> {
    fn write(random: &mut Rng, prefix: &str, nodes: usize, outputs: &[&str]) -> String {
        let mut graph = Graph { random, prefix, values: Vec::new(), text: String::new() };
        for (index, output) in outputs.iter().enumerate() {
            let statement = graph.fill(output, (nodes + index) / outputs.len());
            graph.text += &format!("    {statement}\n");
        }
        graph.text
    }

    /// Fills the holes of `template`, with at most `nodes` new nodes among its inputs.
    fn fill(&mut self, template: &str, mut nodes: usize) -> String {
        let mut inputs =
            TYPES.iter().map(|ty| template.matches(&format!("${}", ty.0)).count()).sum();
        let mut pieces = template.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let mut rest = piece.chars();
            text += &match rest.next().unwrap_or_default() {
                'k' => format!("{:.3}", self.random.f32()),
                's' => format!("{:.2}", 1.0 + 7.0 * self.random.f32()),
                'i' => self.random.u8(0..4).to_string(),
                ty => {
                    let share = nodes.div_ceil(inputs);
                    (nodes, inputs) = (nodes - share, inputs - 1);
                    self.value(ty, share)
                }
            };
            text += rest.as_str();
        }
        text
    }

    fn value(&mut self, ty: char, nodes: usize) -> String {
        if nodes == 0 {
            let sources =
                [('F', "surface.roughness"), ('U', "geometry.uv"), ('C', "surface.baseColor")];
            let earlier = self.values.iter().map(|(ty, name)| (*ty, name.as_str()));
            return choose(self.random, earlier.chain(sources), ty).to_owned();
        }
        let template = choose(self.random, NODES.iter().copied(), ty);
        let node = self.fill(template, nodes - 1);
        let name = format!("{}{}", self.prefix, self.values.len());
        self.text += &format!("    {} {name} = {node};\n", choose(self.random, TYPES, ty));
        self.values.push((ty, name.clone()));
        name
    }
}

fn choose<'t>(
    random: &mut Rng,
    rows: impl IntoIterator<Item = (char, &'t str)>,
    ty: char,
) -> &'t str {
    let fitting: Vec<_> = rows.into_iter().filter(|row| row.0 == ty).collect();
    random.choice(fitting).map_or("", |row| row.1)
}
