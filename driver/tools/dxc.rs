//! DXC's command line for SPIR-V.

use super::flags::Takes::{Either, Joined, Next, Nothing, Several};
use super::flags::{self, Flag, Words, flag, push, refused, set};
use super::{Invocation, Job, Product, VERSION};
use crate::compiler::options::{
    BindingShift, BufferLayout, DebugInfo, HlslOptions, HlslVersion, Macro, OptimizationLevel,
    Options, Preferred, ResourceBinding, ResourceKind, SpirvVersion, Stage, Target,
};
use crate::compiler::session::{Request, Source};
use crate::output::Format;
use crate::output::depfile::{self, Depfile, Rule};
use crate::spelling;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Settings {
    options: Options,
    hlsl: HlslOptions,
    wants_spirv: bool,
    inputs: Vec<String>,
    module: Option<PathBuf>,
    listing: Option<PathBuf>,
    header: Option<PathBuf>,
    variable: Option<String>,
    preprocess: bool,
    preprocessed: Option<PathBuf>,
    only_dependencies: bool,
    also_dependencies: bool,
    depfile: Option<PathBuf>,
    answer: Option<fn() -> String>,
}

/// The first word of a profile, with its stage. A library has the stages of its entry points.
const PROFILES: &[(&str, Option<Stage>)] = &[
    ("vs", Some(Stage::Vertex)),
    ("hs", Some(Stage::TessControl)),
    ("ds", Some(Stage::TessEvaluation)),
    ("gs", Some(Stage::Geometry)),
    ("ps", Some(Stage::Fragment)),
    ("cs", Some(Stage::Compute)),
    ("as", Some(Stage::Task)),
    ("ms", Some(Stage::Mesh)),
    ("lib", None),
];

const EXTENSIONS: &[(&str, Preferred)] = &[
    ("SPV_NV_ray_tracing", Preferred::NV_RAY_TRACING),
    ("SPV_NV_mesh_shader", Preferred::NV_MESH_SHADER),
    ("SPV_NV_compute_shader_derivatives", Preferred::NV_COMPUTE_DERIVATIVES),
    ("SPV_EXT_demote_to_helper_invocation", Preferred::DEMOTE_TO_HELPER),
];

const DEBUG_KINDS: &[(&str, DebugInfo)] = &[
    ("file", DebugInfo::Lines),
    ("source", DebugInfo::Lines),
    ("line", DebugInfo::Lines),
    ("tool", DebugInfo::Lines),
    ("rich", DebugInfo::NonSemantic { source: false }),
    ("rich-with-source", DebugInfo::NonSemantic { source: true }),
    ("vulkan", DebugInfo::NonSemantic { source: false }),
    ("vulkan-with-source", DebugInfo::NonSemantic { source: true }),
];

/// A feature that has no macro here is an unknown name, which `#if` takes as 0.
const FEATURE_MACROS: &[&str] =
    &["__has_feature(name)=__feature_##name", "__feature_hlsl_vk_buffer_pointer=1"];

/// The flags that scripts from Windows spell with a slash. Other such words are paths.
const SLASHED: &str = "T E D I Fo Fh Fc Vn HV Od O0 O1 O2 O3 Zi Zpr Zpc WX nologo spirv";

const SHIFT: flags::Takes = Several("SHIFT SPACE|all");
const PLACE: flags::Takes = Several("BINDING SET");
const ONLY_DXIL: &str = "it concerns DXIL, which this compiler does not produce";

#[rustfmt::skip]
static FLAGS: &[Flag<Settings>] = &[
    flag("-spirv", Nothing, "Write SPIR-V; it is required", |s, _| set(&mut s.wants_spirv, true)),
    flag("-T", Either("PROFILE"), "vs, hs, ds, gs, ps, cs, as, ms or lib, as in ps_6_0", profile),
    flag("-E", Either("NAME"), "The entry point",
        |s, w| set(&mut s.options.interface.source_entry_point, Some(w.value.into()))),
    flag("-D", Either("NAME[=VALUE]"), "Define a macro, as 1 if it has no value", define),
    flag("-I", Either("DIR"), "Look for included files in DIR",
        |s, w| push(&mut s.options.preprocessor.include_paths, w.value.into())),
    flag("-HV", Either("YEAR"), "2016, 2017, 2018, 2021 (the default) or 202x",
        |s, w| set(&mut s.hlsl.chosen_version, Some(find(HlslVersion::ALL, w.value)?))),
    flag("-Fo", Either("FILE"), "Write the module to FILE", |s, w| set(&mut s.module, Some(w.value.into()))),
    flag("-Fc", Either("FILE"), "Write assembly to FILE", |s, w| set(&mut s.listing, Some(w.value.into()))),
    flag("-Fh", Either("FILE"), "Write a C header to FILE", |s, w| set(&mut s.header, Some(w.value.into()))),
    flag("-Vn", Either("NAME"), "The header's array", |s, w| set(&mut s.variable, Some(w.value.into()))),
    flag("-P", Nothing, "Only preprocess", |s, _| set(&mut s.preprocess, true)),
    flag("-Fi", Either("FILE"), "Write the preprocessed text to FILE",
        |s, w| set(&mut s.preprocessed, Some(w.value.into()))),
    flag("-M", Nothing, "Only write a make rule", |s, _| set(&mut s.only_dependencies, true)),
    flag("-MD", Nothing, "Write a make rule too", |s, _| set(&mut s.also_dependencies, true)),
    flag("-MF", Either("FILE"), "Write the rule to FILE", |s, w| set(&mut s.depfile, Some(w.value.into()))),
    flag("-O1 -O2 -O3", Nothing, "Optimise (the default)",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::Performance)),
    flag("-O0 -Od -fcgl", Nothing, "Do not optimise",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::None)),
    flag("-Zi", Nothing, "Keep source text and lines", |s, _| debug(s, DebugInfo::Lines)),
    flag("-fspv-debug=", Joined("KIND"), "file, source, line, vulkan or vulkan-with-source",
        |s, w| debug(s, find(DEBUG_KINDS, w.value)?)),
    flag("-Zpr", Nothing, "Store matrices by rows", |s, _| set(&mut s.hlsl.row_major, true)),
    flag("-Zpc", Nothing, "Store matrices by columns (the default)", |s, _| set(&mut s.hlsl.row_major, false)),
    flag("-enable-16bit-types", Nothing, "half and the min16 types have 16 bits",
        |s, _| set(&mut s.hlsl.sixteen_bit_types, true)),
    flag("-WX -Werror", Nothing, "Treat warnings as errors", |s, _| set(&mut s.options.warnings.as_errors, true)),
    flag("-no-warnings -w", Nothing, "Say no warnings", |s, _| set(&mut s.options.warnings.suppress, true)),
    flag("-ffinite-math-only", Nothing, "min, max and clamp need not prefer the operand that is not NaN",
        |s, _| set(&mut s.options.code.nan_clamp, false)),
    flag("-fspv-target-env=", Joined("ENV"), "vulkan1.0 (the default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5", target),
    flag("-fspv-extension=", Joined("NAME"), "Prefer this SPIR-V extension where another could serve", extension),
    flag("-fspv-entrypoint-name=", Joined("NAME"), "The entry point's name in the module",
        |s, w| set(&mut s.options.interface.entry_point, Some(w.value.into()))),
    flag("-fspv-reflect", Nothing, "Keep semantics, counters and types for reflection",
        |s, _| set(&mut s.hlsl.reflection, true)),
    flag("-fspv-preserve-bindings", Nothing, "Keep resources that are not used",
        |s, _| set(&mut s.options.code.preserve_bindings, true)),
    flag("-fspv-preserve-interface", Nothing, "Keep inputs that are not read",
        |s, _| set(&mut s.options.code.preserve_inputs, true)),
    flag("-fspv-flatten-resource-arrays", Nothing, "Each element of an array of resources has its own binding",
        |s, _| set(&mut s.hlsl.flatten_arrays, true)),
    flag("-fspv-use-unknown-image-format", Nothing, "Do not derive an image's format from its element",
        |s, _| set(&mut s.hlsl.unknown_image_formats, true)),
    flag("-fspv-use-vulkan-memory-model", Nothing, "Use Vulkan's memory model",
        |s, _| set(&mut s.hlsl.vulkan_memory_model, true)),
    flag("-fspv-enable-maximal-reconvergence", Nothing, "Ask for maximal reconvergence",
        |s, _| set(&mut s.hlsl.maximal_reconvergence, true)),
    flag("-fvk-use-gl-layout", Nothing, "Lay buffers out by std140 and std430",
        |s, _| set(&mut s.hlsl.layout, BufferLayout::OpenGl)),
    flag("-fvk-use-dx-layout", Nothing, "Lay buffers out as Direct3D does",
        |s, _| set(&mut s.hlsl.layout, BufferLayout::Direct3d)),
    flag("-fvk-use-scalar-layout", Nothing, "Align everything as its components",
        |s, _| set(&mut s.hlsl.layout, BufferLayout::Scalar)),
    flag("-fvk-b-shift", SHIFT, "Shift the bindings of b registers", |s, w| shift(s, w, ResourceKind::UniformBuffer)),
    flag("-fvk-s-shift", SHIFT, "Shift the bindings of s registers", |s, w| shift(s, w, ResourceKind::Sampler)),
    flag("-fvk-t-shift", SHIFT, "Shift the bindings of t registers", |s, w| shift(s, w, ResourceKind::Texture)),
    flag("-fvk-u-shift", SHIFT, "Shift the bindings of u registers", |s, w| shift(s, w, ResourceKind::UnorderedAccess)),
    flag("-fvk-auto-shift-bindings", Nothing, "Shift resources that have no register too",
        |s, _| set(&mut s.options.interface.shift_unbound, true)),
    flag("-fvk-bind-register -vkbr", Several("REGISTER SPACE BINDING SET"), "Place the resource of a register", place_register),
    flag("-fvk-bind-globals", PLACE, "Place the block of loose uniforms", |s, w| place(s, w, "$Globals".into())),
    flag("-fvk-bind-resource-heap", PLACE, "Place ResourceDescriptorHeap", |s, w| place(s, w, "ResourceDescriptorHeap".into())),
    flag("-fvk-bind-sampler-heap", PLACE, "Place SamplerDescriptorHeap", |s, w| place(s, w, "SamplerDescriptorHeap".into())),
    flag("-fvk-bind-counter-heap", PLACE, "Place the counters of the heap's buffers",
        |s, w| place(s, w, "counter.var.ResourceDescriptorHeap".into())),
    flag("-auto-binding-space", Next("SET"), "The set of resources that name no space",
        |s, w| push(&mut s.options.interface.default_sets, (None, w.value.parse().ok()?))),
    flag("-fvk-stage-io-order=", Joined("decl|alpha"), "The order of automatic locations",
        |s, w| set(&mut s.hlsl.alphabetical_locations, find(&[("decl", false), ("alpha", true)], w.value)?)),
    flag("-fvk-invert-y", Nothing, "Negate the y of the position", |s, _| set(&mut s.options.code.invert_y, true)),
    flag("-fvk-use-dx-position-w", Nothing, "A pixel's position has the w of Direct3D",
        |s, _| set(&mut s.hlsl.dx_position_w, true)),
    flag("-fvk-support-nonzero-base-vertex", Nothing, "SV_VertexID counts from zero",
        |s, _| set(&mut s.hlsl.zero_based_vertex, true)),
    flag("-fvk-support-nonzero-base-instance", Nothing, "SV_InstanceID counts from zero",
        |s, _| set(&mut s.hlsl.zero_based_instance, true)),
    flag("-nologo -Vd -Ges -Gfa -Gfp -Qembed_debug -Qstrip_debug -Qstrip_reflect -Qunused-arguments \
          -Qstrip_priv -all-resources-bound -all_resources_bound -res-may-alias -res_may_alias \
          -enable-payload-qualifiers -disable-payload-qualifiers -fno-finite-math-only \
          -fspv-reduce-load-size -fspv-fix-func-call-arguments",
        Nothing, "These change nothing", |_, _| Some(())),
    flag("-W", Joined("NAME"), "Names a warning of DXC, and changes nothing", |_, _| Some(())),
    flag("--version", Nothing, "Print the version", |s, _| set(&mut s.answer, Some(version))),
    flag("-help --help -?", Nothing, "Print this text", |s, _| set(&mut s.answer, Some(help))),
    refused("-Fd -Fre -Frs -Fsh -rootsig-define -setrootsignature -validator-version", Either("VALUE"), ONLY_DXIL),
    refused("-dumpbin -recompile -link -Zs -Zss -Zsb -Qstrip_rootsignature", Nothing, ONLY_DXIL),
    refused("-Oconfig=", Joined("PASSES"), "this compiler has an optimiser of its own; use -O3"),
    refused("-fspv-use-descriptor-heap", Nothing, "the heaps of HLSL are arrays of descriptors here"),
    refused("-fspv-use-legacy-buffer-matrix-order", Nothing, "use Load<row_major float4x4>"),
    refused("-Gec", Nothing, "uniforms cannot be written"),
    refused("-Gis", Nothing, "mark the values that need it as `precise`"),
];

fn help() -> String {
    flags::help(
        "Compiles HLSL to SPIR-V as dxc does. It does not produce DXIL.\n\n\
         Usage: dxc -spirv -T PROFILE [options] file",
        FLAGS,
    )
}

fn version() -> String {
    format!("dxc compatible, for SPIR-V only: shaderc-watch {VERSION}\n")
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

fn profile(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let (kind, model) = words.value.split_once('_')?;
    let model = match *model.as_bytes() {
        // DXC takes older models for 6.0.
        [b'4' | b'5', b'_', b'0' | b'1'] => 0,
        [b'6', b'_', minor @ b'0'..=b'9'] => minor - b'0',
        _ => return None,
    };
    settings.options.stage = find(PROFILES, kind)?;
    settings.hlsl.is_library = settings.options.stage.is_none();
    set(&mut settings.hlsl.shader_model, Some(model))
}

fn define(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let (name, value) = words.value.split_once('=').unwrap_or((words.value, "1"));
    let definition = Macro::Define { name: name.into(), value: value.into() };
    push(&mut settings.options.preprocessor.macros, definition)
}

/// `-Zi` takes nothing away from a `-fspv-debug` before it.
fn debug(settings: &mut Settings, kind: DebugInfo) -> Option<()> {
    let debug = &mut settings.options.code.debug;
    let has_more = kind == DebugInfo::Lines && matches!(debug, DebugInfo::NonSemantic { .. });
    set(debug, if has_more { *debug } else { kind })
}

fn target(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let target = match words.value {
        "vulkan1.1spirv1.4" => Target { spirv: SpirvVersion(4), ..Target::vulkan(1) },
        "universal1.5" => Target::vulkan(2),
        name => spelling::target(name).filter(|target| target.is_vulkan())?,
    };
    set(&mut settings.options.target, target)
}

fn extension(settings: &mut Settings, words: &mut Words) -> Option<()> {
    settings.hlsl.preferred |= find(EXTENSIONS, words.value).unwrap_or_default();
    (words.value == "KHR" || words.value.starts_with("SPV_")).then_some(())
}

fn shift(settings: &mut Settings, words: &mut Words, kind: ResourceKind) -> Option<()> {
    let by = words.number()?;
    let set = words
        .take_if(|word| if word == "all" { Some(None) } else { word.parse().ok().map(Some) })?;
    push(&mut settings.options.interface.shifts, BindingShift { kind, stage: None, set, by })
}

fn place_register(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let is_register = |word: &&str| {
        word.strip_prefix(['b', 's', 't', 'u']).is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let (register, space) = (words.word().filter(is_register)?, words.number()?);
    place(settings, words, format!("{register},space{space}"))
}

fn place(settings: &mut Settings, words: &mut Words, name: String) -> Option<()> {
    let placed =
        ResourceBinding { stage: None, name, binding: words.number()?, set: words.number()? };
    push(&mut settings.options.interface.resource_bindings, placed)
}

pub fn parse(directory: &Path, args: &[&str]) -> Result<Invocation, String> {
    let dashed = |word: &&str| match word.strip_prefix('/') {
        Some(name) if SLASHED.split(' ').any(|known| known == name) => format!("-{name}"),
        _ => word.to_string(),
    };
    let words: Vec<String> = args.iter().map(dashed).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();

    let mut settings = Settings::default();
    settings.options.target = Target::vulkan(0);
    let code = &mut settings.options.code;
    (code.optimization, code.keep_names, code.nan_clamp) =
        (OptimizationLevel::Performance, true, true);
    flags::apply(FLAGS, &words, &mut settings, |settings, name| settings.inputs.push(name.into()))?;
    if let Some(answer) = settings.answer {
        return Ok(Invocation::answering(answer()));
    }
    settings.check().map_err(str::to_owned)?;
    let mut call = Invocation { jobs: settings.jobs(directory), ..Invocation::default() };
    call.messages.columns = true;
    Ok(call)
}

impl Settings {
    fn check(&self) -> Result<(), &'static str> {
        let compiles = !self.preprocess && !self.only_dependencies;
        let faults = [
            (self.inputs.is_empty(), "no input file"),
            (self.inputs.len() > 1, "one call takes one input file"),
            (
                compiles && !self.wants_spirv,
                "this compiler does not produce DXIL; add -spirv for SPIR-V",
            ),
            (
                compiles && self.hlsl.shader_model.is_none(),
                "the target profile is missing, as in -T ps_6_0",
            ),
            (
                self.hlsl.sixteen_bit_types
                    && self.hlsl.shader_model.is_some_and(|minor| minor < 2),
                "-enable-16bit-types needs shader model 6.2 or later",
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
    }

    fn request(&mut self, directory: &Path) -> Request {
        let mut options = std::mem::take(&mut self.options);
        options.language.hlsl = Some(self.hlsl);
        let interface = &mut options.interface;
        interface.entry_point =
            interface.entry_point.take().or(interface.source_entry_point.clone());
        let defined = FEATURE_MACROS.iter().map(|text| spelling::define(text));
        options.preprocessor.macros.splice(..0, defined);
        let sources = self.inputs.iter().map(|name| Source::File(name.into())).collect();
        Request { directory: directory.to_owned(), sources, options }
    }

    /// What is written, and where. With no file named, the assembly goes to standard output.
    fn outputs(&self, request: &Request, rule: &Rule) -> Vec<(Product, Option<PathBuf>)> {
        if self.only_dependencies {
            return vec![(Product::Dependencies(rule.clone()), self.depfile.clone())];
        }
        if self.preprocess {
            let beside = || Path::new(&self.inputs[0]).with_extension("i");
            return vec![(
                Product::Preprocessed,
                Some(self.preprocessed.clone().unwrap_or_else(beside)),
            )];
        }
        let entry = request.options.interface.source_entry_point.as_deref().unwrap_or("main");
        let array = self.variable.clone().unwrap_or_else(|| format!("g_{entry}"));
        let files = [
            (Format::Binary, &self.module),
            (Format::Bytes(array), &self.header),
            (Format::Assembly, &self.listing),
        ];
        let named = files.into_iter().filter(|file| file.1.is_some());
        let outputs: Vec<_> =
            named.map(|(format, path)| (Product::Module(format), path.clone())).collect();
        if outputs.is_empty() { vec![(Product::Module(Format::Assembly), None)] } else { outputs }
    }

    /// A job for each output. The first has the warnings and the make rule.
    fn jobs(&mut self, directory: &Path) -> Vec<Job> {
        let mut request = self.request(directory);
        let input = Path::new(&self.inputs[0]);
        let made = self.module.as_deref().or(self.header.as_deref()).unwrap_or(input);
        let rule = Rule { target: depfile::escape(made), ..Rule::default() };
        let has_depfile =
            !self.only_dependencies && (self.also_dependencies || self.depfile.is_some());
        let mut depfile = has_depfile.then(|| Depfile {
            path: self.depfile.clone().unwrap_or_else(|| input.with_extension("d")),
            rule: rule.clone(),
        });
        let outputs = self.outputs(&request, &rule);
        let job = |(product, output)| {
            let job = Job {
                request: request.clone(),
                product,
                output,
                depfile: depfile.take(),
                listings: Vec::new(),
            };
            request.options.warnings.suppress = true;
            job
        };
        outputs.into_iter().map(job).collect()
    }
}
