//! Reflection, held against spirq, which reads the modules themselves; and pipelines.

use crate::support::{Tree, assert_has};
use serde_json::{Value, json};
use spirq::prelude::{ConstantValue, DescriptorType, ReflectConfig, Type, Variable};
use spirq::spirv::ExecutionMode;
use spirq::ty::{MatrixAxisOrder, ScalarType};
use std::collections::BTreeSet;

const EVERYTHING: &str = "#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x_id = 7, local_size_x = 64, local_size_y = 2) in;
layout(constant_id = 1) const int taps = -3;
layout(constant_id = 2) const float gain = 0.5;
struct Light { vec3 direction; float power[2]; };
layout(set = 1, binding = 2) uniform Frame { float time; layout(row_major) mat3x2 view; Light lights[3][2]; } frame;
layout(binding = 3, scalar) readonly buffer Points { float scale; vec3 points[]; };
layout(binding = 4, rgba8) uniform image2D target;
layout(binding = 5) uniform texture2D textures[];
layout(binding = 6) uniform sampler samplers[4];
layout(binding = 7) uniform samplerBuffer texels;
layout(push_constant) uniform Push { layout(offset = 16) uint index; };
void main() {
    imageStore(target, ivec2(taps), gain * textureLod(sampler2D(textures[index], samplers[0]), points[index].xy, frame.time));
}
";

fn reflection(tree: &Tree, module: &str) -> Value {
    serde_json::from_slice(&tree.read(&format!("{module}.json"))).unwrap()
}

#[test]
fn reflection_has_names_and_layouts_even_when_the_module_has_no_names() {
    let tree = Tree::new(&[("a.comp", EVERYTHING)]);
    tree.build("--reflect -O");
    let found = reflection(&tree, "a.comp.spv");
    assert_eq!(
        (&found["version"], &found["stage"], &found["entry_point"]),
        (&json!(1), &json!("comp"), &json!("main"))
    );
    assert_eq!(
        found["descriptors"][0],
        json!({
            "name": "Points", "set": 0, "binding": 3, "kind": "storage_buffer", "count": 1, "type": "Points", "writable": false,
            "block": { "name": "Points", "size": 4, "members": [
                { "name": "scale", "type": "float", "offset": 0, "size": 4 },
                { "name": "points", "type": "vec3", "offset": 4, "size": 0, "array": [{ "length": null, "stride": 12 }] },
            ] },
        })
    );
    assert_eq!(found["push_constants"][0]["size"], 20);
    assert_eq!(
        found["specialization_constants"][0],
        json!({ "id": 1, "name": "taps", "type": "int", "default": -3 })
    );
    assert_eq!(found["workgroup_size"][0], json!({ "size": 64, "constant_id": 7 }));
    assert_eq!(found["workgroup_size"][1], json!({ "size": 2, "constant_id": null }));
    assert!(found["capabilities"].as_array().unwrap().contains(&json!("RuntimeDescriptorArray")));
}

#[test]
fn blocks_and_structs_of_the_interface_are_taken_apart() {
    let source = "#version 450
        struct Pair { vec2 a; mat2 b; };
        layout(vertices = 3) out;
        layout(location = 1) in Whole { float x; Pair pair; } whole[];
        patch out Placed { layout(location = 5, component = 2) vec2 y; };
        void main() {}";
    let tree = Tree::new(&[("a.tesc", source)]);
    tree.build("--reflect");
    let found = reflection(&tree, "a.tesc.spv");
    let slots = items(&found["inputs"]).iter().chain(items(&found["outputs"]));
    assert_eq!(
        slots
            .map(|slot| json!([
                slot["name"],
                slot["location"],
                slot["component"],
                slot["locations"]
            ]))
            .collect::<Value>(),
        json!([
            ["Whole.x", 1, 0, 1],
            ["Whole.pair.a", 2, 0, 1],
            ["Whole.pair.b", 3, 0, 2],
            ["Placed.y", 5, 2, 1]
        ])
    );
}

/// What both readers can say about a module, as lines.
type Facts = BTreeSet<String>;

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn our_layout(of: &Value) -> String {
    let member = |member: &Value| {
        let arrays = items(&member["array"])
            .iter()
            .map(|array| format!("[{} by {}]", array["length"], array["stride"]));
        let matrix = member
            .get("matrix")
            .map(|matrix| format!("<{} {}>", matrix["stride"], matrix["row_major"]));
        let inner = member.get("members").map(|_| our_layout(member));
        format!(
            "{} at {} {};",
            member["name"].as_str().unwrap(),
            member["offset"],
            arrays.chain(matrix).chain(inner).collect::<String>()
        )
    };
    format!("{{{}}}", items(&of["members"]).iter().map(member).collect::<String>())
}

fn their_layout(ty: &Type) -> String {
    match ty {
        Type::Array(array) => format!(
            "[{} by {}]{}",
            json!(array.nelement),
            json!(array.stride),
            their_layout(&array.element_ty)
        ),
        Type::Matrix(matrix) => format!(
            "<{} {}>",
            json!(matrix.stride),
            matrix.axis_order == Some(MatrixAxisOrder::RowMajor)
        ),
        Type::Struct(of) => {
            let members = of.members.iter().map(|member| {
                format!(
                    "{} at {} {};",
                    member.name.as_deref().unwrap_or(""),
                    json!(member.offset),
                    their_layout(&member.ty)
                )
            });
            format!("{{{}}}", members.collect::<String>())
        }
        _ => String::new(),
    }
}

/// A dot marks a part of a block or struct, except in the prefix that DXC's conventions give.
fn is_whole_variable(name: &str) -> bool {
    !name.trim_start_matches("in.var.").trim_start_matches("out.var.").contains('.')
}

fn our_facts(found: &Value) -> Facts {
    let mut facts = Facts::new();
    for descriptor in items(&found["descriptors"]) {
        let [set, binding, kind, count] =
            ["set", "binding", "kind", "count"].map(|key| &descriptor[key]);
        let layout = descriptor.get("block").map(our_layout).unwrap_or_default();
        facts.insert(format!("{set}.{binding} {kind} x{} {layout}", count.as_u64().unwrap_or(0)));
    }
    facts.extend(
        items(&found["push_constants"]).iter().map(|block| format!("push {}", our_layout(block))),
    );
    facts.extend(
        items(&found["specialization_constants"])
            .iter()
            .map(|constant| format!("constant {}", constant["id"])),
    );
    for side in ["inputs", "outputs"] {
        for slot in items(&found[side])
            .iter()
            .filter(|slot| slot["name"].as_str().is_some_and(is_whole_variable))
        {
            facts.insert(format!(
                "{side} {}.{} {} x{}",
                slot["location"], slot["component"], slot["name"], slot["components"]
            ));
        }
    }
    let sizes = items(&found["workgroup_size"]);
    if !sizes.is_empty() && sizes.iter().all(|dimension| dimension["constant_id"].is_null()) {
        facts.insert(format!(
            "workgroup {}",
            Value::from_iter(sizes.iter().map(|dimension| dimension["size"].clone()))
        ));
    }
    facts
}

fn kind_name(kind: &DescriptorType) -> &'static str {
    match kind {
        DescriptorType::Sampler() => "sampler",
        DescriptorType::CombinedImageSampler() => "combined_image_sampler",
        DescriptorType::SampledImage() => "sampled_image",
        DescriptorType::StorageImage(_) => "storage_image",
        DescriptorType::UniformTexelBuffer() => "uniform_texel_buffer",
        DescriptorType::StorageTexelBuffer(_) => "storage_texel_buffer",
        DescriptorType::UniformBuffer() => "uniform_buffer",
        DescriptorType::StorageBuffer(_) => "storage_buffer",
        DescriptorType::InputAttachment(_) => "input_attachment",
        DescriptorType::AccelStruct() => "acceleration_structure",
    }
}

/// The 32-bit components of a column; none for a struct or block, which spirq leaves whole.
fn components(ty: &Type) -> Option<u32> {
    let words = |scalar: &ScalarType| match scalar {
        ScalarType::Integer { bits: 64, .. } | ScalarType::Float { bits: 64 } => 2,
        _ => 1,
    };
    match ty {
        Type::Scalar(scalar) => Some(words(scalar)),
        Type::Vector(vector) => Some(vector.nscalar * words(&vector.scalar_ty)),
        Type::Matrix(matrix) => components(&Type::Vector(matrix.vector_ty.clone())),
        Type::Array(array) => components(&array.element_ty),
        _ => None,
    }
}

fn their_fact(variable: &Variable) -> Option<String> {
    Some(match variable {
        Variable::Descriptor { desc_bind, desc_ty, ty, nbind, .. } => {
            format!(
                "{}.{} {:?} x{nbind} {}",
                desc_bind.set(),
                desc_bind.bind(),
                kind_name(desc_ty),
                their_layout(ty)
            )
        }
        Variable::PushConstant { ty, .. } => format!("push {}", their_layout(ty)),
        Variable::SpecConstant { spec_id, .. } => format!("constant {spec_id}"),
        Variable::Input { name, location, ty } | Variable::Output { name, location, ty } => {
            let side = if let Variable::Input { .. } = variable { "inputs" } else { "outputs" };
            format!(
                "{side} {}.{} {} x{}",
                location.loc(),
                location.comp(),
                json!(name),
                components(ty)?
            )
        }
    })
}

/// None if spirq cannot read the module.
fn their_facts(module: &[u8], has_fixed_workgroup: bool) -> Option<Facts> {
    let read = std::panic::catch_unwind(|| {
        ReflectConfig::new().spv(module).ref_all_rscs(true).reflect().ok()?.pop()
    });
    let entry = read.ok()??;
    let mut facts: Facts = entry.vars.iter().filter_map(their_fact).collect();
    let kinds = [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId];
    for mode in entry
        .exec_modes
        .iter()
        .filter(|mode| has_fixed_workgroup && kinds.contains(&mode.exec_mode))
    {
        let size = |value: &ConstantValue| {
            if let ConstantValue::U32(size) = value {
                json!(size)
            } else {
                json!(format!("{value:?}"))
            }
        };
        facts.insert(format!(
            "workgroup {}",
            Value::from_iter(mode.operands.iter().map(|operand| size(&operand.value)))
        ));
    }
    Some(facts)
}

/// Gives how many modules spirq read, and how many it could not.
fn compare(tree: &Tree, folder: &str) -> (usize, usize) {
    let (mut read, mut unread, mut differences) = (0, 0, Vec::new());
    for (name, module) in tree.files(folder).into_iter().filter(|(name, _)| name.ends_with(".spv"))
    {
        let ours = our_facts(&reflection(tree, &format!("{folder}/{name}")));
        let Some(theirs) =
            their_facts(&module, ours.iter().any(|fact| fact.starts_with("workgroup")))
        else {
            unread += 1;
            continue;
        };
        read += 1;
        differences
            .extend(ours.difference(&theirs).map(|fact| format!("{name}: only we say {fact}")));
        differences
            .extend(theirs.difference(&ours).map(|fact| format!("{name}: only spirq says {fact}")));
    }
    assert!(differences.is_empty(), "{read} read, {unread} not:\n{}", differences.join("\n"));
    (read, unread)
}

#[test]
fn spirq_reads_the_same_from_the_modules() {
    let tree = Tree::new(&[("s/a.comp", EVERYTHING)]);
    tree.build("s --reflect --out one");
    assert_eq!(compare(&tree, "one"), (1, 0));

    // REFLECT_TREE=DIR compares another tree, whose shaders need not all compile.
    let other = std::env::var("REFLECT_TREE");
    let root = other.as_deref().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/assets"));
    let run = tree.run_with_input(
        &format!("build {} --reflect --out tree", shlex::try_quote(root).unwrap()),
        "",
    );
    let (read, unread) = compare(&tree, "tree");
    println!("spirq read {read} modules, and could not read {unread}");
    assert!(read > 0 && (other.is_ok() || (run.code, unread) == (0, 0)), "{}", run.stderr);
}

fn pipeline(outputs: &str, inputs: &str) -> Tree {
    let manifest = "shader = [{ files = 'a.*', axes.FOG = [false, 1] }]\npipeline = [{ vertex = 'a.vert', fragment = 'a.frag' }]";
    let source = |declarations| format!("#version 450\n{declarations}\nvoid main() {{}}\n");
    Tree::new(&[
        ("shaders.toml", manifest),
        ("a.vert", &source(outputs)),
        ("a.frag", &source(inputs)),
    ])
}

#[test]
fn a_pipeline_whose_stages_fit_passes() {
    let fog =
        |direction| format!("#ifdef FOG\nlayout(location = 3) {direction} float fog;\n#endif");
    for (outputs, inputs) in [
        (&*fog("out"), &*fog("in")),
        (
            "layout(location = 0) out vec4 a; layout(location = 1) out vec2 b;",
            "layout(location = 0) in vec3 other;",
        ),
        (
            "layout(location = 1) out Out { vec2 uv; mat2 m; };",
            "layout(location = 1) in vec2 uv; layout(location = 2) in mat2 m;",
        ),
    ] {
        assert_eq!(pipeline(outputs, inputs).run(0, "check").stderr, "");
    }
}

#[test]
fn an_input_that_is_not_written_is_an_error_of_check() {
    for (outputs, inputs, expected) in [
        (
            "",
            "#ifdef FOG\nlayout(location = 3) in float fog;\n#endif",
            &["`float fog` at location 3", "writes nothing", "all with FOG=1"][..],
        ),
        (
            "layout(location = 0) out vec2 uv;",
            "layout(location = 0) in vec3 uv;",
            &["reads `vec3 uv`", "writes `vec2 uv`"],
        ),
        (
            "layout(location = 0) out int id;",
            "layout(location = 0) flat in uint id;",
            &["reads `uint id`", "writes `int id`"],
        ),
        (
            "layout(location = 0) out vec4 a[2];",
            "layout(location = 0) in vec4 a[3];",
            &["at location 2"],
        ),
    ] {
        assert_has(&pipeline(outputs, inputs).run(1, "check").stderr, expected);
    }
}
