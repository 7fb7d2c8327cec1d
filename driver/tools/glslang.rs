//! glslang's command line.

use super::flags::Takes::{Joined, Next, Nothing, Several};
use super::flags::{self, Flag, Words, flag, push, refused, set};
use super::glslc::place_named_resources;
use super::messages::Style;
use super::stages::Linkage;
use super::{Invocation, Job, Product, VERSION, choose_hlsl, limits};
use crate::compiler::listing;
use crate::compiler::options::{
    Backing, BindingShift, DebugInfo, HlslOptions, LimitDefaults, Macro, OptimizationLevel,
    Options, RelaxedRules, ResourceKind, SpirvVersion, Stage, Target,
};
use crate::compiler::session::{Request, Source};
use crate::output::Format;
use crate::output::depfile::{self, Depfile, Rule};
use crate::spelling;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Settings {
    options: Options,
    /// What `-V` or `-G` asks for, which `--target-env` overrides.
    client: Option<Target>,
    target: Option<Target>,
    spirv: Option<SpirvVersion>,
    is_hlsl: bool,
    hlsl: HlslOptions,
    /// `-Od`, with which HLSL keeps the resources that it does not use.
    is_unoptimised: bool,
    relaxed: bool,
    relaxed_rules: RelaxedRules,
    files: Vec<String>,
    stdin: bool,
    preprocess: bool,
    output: Option<PathBuf>,
    hexadecimal: bool,
    array: Option<String>,
    depfile: Option<PathBuf>,
    listings: Vec<fn(&[u32]) -> String>,
    messages: Style,
    linkage: Linkage,
    answer: Option<fn() -> String>,
}

/// The glslang release whose command line this is, as its scripts parse it.
const COMPATIBLE: &str = "11:16.6.0";
const SHIFT: flags::Takes = Several("[STAGE] NUMBER [SET [NUMBER SET]...]");
const NOT_SPIRV: &str = "it does not bear on producing SPIR-V";

#[rustfmt::skip]
static FLAGS: &[Flag<Settings>] = &[
    flag("-D", Joined("NAME[=VALUE]"), "Define a macro", define),
    flag("-D", Nothing, "The source is HLSL, as it is in files named .hlsl", |s, _| set(&mut s.is_hlsl, true)),
    flag("--D --define-macro", Next("NAME[=VALUE]"), "The same", define),
    flag("-U", Joined("NAME"), "Undefine a macro", undefine),
    flag("--U --undef-macro", Next("NAME"), "The same", undefine),
    flag("-I", Joined("DIR"), "Look for included files in DIR",
        |s, w| push(&mut s.options.preprocessor.include_paths, w.value.into())),
    flag("-P", Joined("TEXT"), "Put TEXT after #version", preamble),
    flag("--P --preamble-text", Next("TEXT"), "The same", preamble),
    flag("-V -V100", Nothing, "Compile for Vulkan", |s, _| set(&mut s.client, Some(Target::vulkan(0)))),
    flag("-G -G100", Nothing, "Compile for OpenGL", |s, _| set(&mut s.client, Some(Target::OPENGL))),
    flag("--client", Next("vulkan100|opengl100"), "The same as -V or -G",
        |s, w| set(&mut s.client, Some(spelling::target(w.value.strip_suffix("100")?)?))),
    flag("--target-env", Next("ENV"), "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6", target),
    flag("-o", Next("FILE"), "Write to FILE, not STAGE.spv", |s, w| set(&mut s.output, Some(w.value.into()))),
    flag("-S", Next("STAGE"), "The stage, whatever the files are called",
        |s, w| set(&mut s.options.stage, Some(Stage::from_name(w.value)?))),
    flag("--stdin", Nothing, "Read standard input; needs -S", |s, _| set(&mut s.stdin, true)),
    flag("-E", Nothing, "Only preprocess", |s, _| set(&mut s.preprocess, true)),
    flag("-H", Nothing, "Print the module as a listing; implies -V", list),
    flag("--spirv-dis", Nothing, "Print the module as assembly", |s, _| push(&mut s.listings, listing::assembly)),
    flag("-x", Nothing, "Write hexadecimal numbers", |s, _| set(&mut s.hexadecimal, true)),
    flag("--vn --variable-name", Next("NAME"), "Write a C header with an array of this name",
        |s, w| set(&mut s.array, Some(w.value.into()))),
    flag("--depfile", Next("FILE"), "Write a make rule", |s, w| set(&mut s.depfile, Some(w.value.into()))),
    flag("-O", Nothing, "Optimise for speed",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::Performance)),
    flag("-Os", Nothing, "Optimise for size",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::Size)),
    flag("-Od", Nothing, "Do not optimise",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::None).and(set(&mut s.is_unoptimised, true))),
    flag("-g", Nothing, "Keep source text and lines", |s, _| set(&mut s.options.code.debug, DebugInfo::Lines)),
    flag("-g0", Nothing, "Strip names", |s, _| set(&mut s.options.code.debug, DebugInfo::Stripped)),
    flag("-gV", Nothing, "Add NonSemantic debug information",
        |s, _| set(&mut s.options.code.debug, DebugInfo::NonSemantic { source: false })),
    flag("-gVS", Nothing, "The same, with the source text",
        |s, _| set(&mut s.options.code.debug, DebugInfo::NonSemantic { source: true })),
    flag("-e --entry-point", Next("NAME"), "The entry point's name in the module",
        |s, w| set(&mut s.options.interface.entry_point, Some(w.value.into()))),
    flag("--sep --source-entrypoint", Next("NAME"), "The function that is the entry point",
        |s, w| set(&mut s.options.interface.source_entry_point, Some(w.value.into()))),
    flag("--glsl-version", Next("VERSION"), "Override #version, as in 450 or 310es",
        |s, w| set(&mut s.options.preprocessor.forced_version, Some(spelling::language_version(w.value)?))),
    flag("-R", Nothing, "Relaxed Vulkan rules: loose uniforms and atomic counters", |s, _| set(&mut s.relaxed, true)),
    flag("--sdub --set-default-uniform-block", Several("NAME SET BINDING"), "With -R, the block of loose uniforms",
        |s, w| set(&mut s.relaxed_rules.uniform_block, Some(w.resource()?))),
    flag("--sacb --set-atomic-counter-block", Several("NAME SET"), "With -R, the blocks of atomic counters",
        |s, w| set(&mut s.relaxed_rules.counter_block, Some((w.word()?.into(), w.number()?)))),
    flag("--sbs --set-block-backing --set-block-storage", Several("NAME uniform|buffer|push_constant"),
        "With -R, change the kind of a block", back_block),
    flag("-r --relaxed-errors", Nothing, "A missing #extension or precision is only a warning",
        |s, _| set(&mut s.options.language.lenient, true)),
    flag("--amb --auto-map-binding --auto-map-bindings", Nothing, "Give bindings to resources that have none",
        |s, _| set(&mut s.options.interface.auto_bindings, true)),
    flag("--aml --auto-map-locations", Nothing, "Give locations to variables that have none",
        |s, _| set(&mut s.options.interface.auto_locations, true)),
    flag("--bindings-per-resource-type", Nothing, "With --amb, count each kind of resource apart",
        |s, _| set(&mut s.options.interface.bindings_by_kind, true)),
    flag("--uniform-base", Next("NUMBER"), "With --aml, the first location of loose uniforms",
        |s, w| set(&mut s.options.interface.first_uniform_location, w.value.parse().ok()?)),
    flag("-u", Joined("NAME:LOCATION"), "With --aml, the location of a loose uniform", locate_uniform),
    flag("--sib --shift-image-binding --shift-image-bindings", SHIFT, "Shift the bindings of images",
        |s, w| shift(s, w, ResourceKind::Image)),
    flag("--ssb --shift-sampler-binding --shift-sampler-bindings", SHIFT, "Shift the bindings of samplers",
        |s, w| shift(s, w, ResourceKind::Sampler)),
    flag("--stb --shift-texture-binding --shift-texture-bindings", SHIFT, "Shift the bindings of textures",
        |s, w| shift(s, w, ResourceKind::Texture)),
    flag("--scsb --shift-combined-sampler-binding --shift-combined-sampler-bindings", SHIFT,
        "Shift the bindings of combined samplers", |s, w| shift(s, w, ResourceKind::CombinedSampler)),
    flag("--sub --scb --shift-ubo-binding --shift-ubo-bindings --shift-cbuffer-binding --shift-cbuffer-bindings",
        SHIFT, "Shift the bindings of uniform buffers", |s, w| shift(s, w, ResourceKind::UniformBuffer)),
    flag("--sbb --shift-ssbo-binding --shift-ssbo-bindings", SHIFT, "Shift the bindings of storage buffers",
        |s, w| shift(s, w, ResourceKind::StorageBuffer)),
    flag("--suavb --shift-uav-binding --shift-uav-bindings", SHIFT, "Shift the bindings of unordered access views",
        |s, w| shift(s, w, ResourceKind::UnorderedAccess)),
    flag("--sab --shift-as-binding --shift-as-bindings", SHIFT, "Shift the bindings of acceleration structures",
        |s, w| shift(s, w, ResourceKind::AccelerationStructure)),
    flag("--rsb --resource-set-binding --resource-set-bindings", Several("[STAGE] SET | (NAME SET BINDING)..."),
        "The set of all resources, or the places of some", place_resources),
    flag("--relax-set-binding-limits", Nothing, "Allow larger sets and bindings",
        |s, _| set(&mut s.options.language.relax_set_binding_limits, true)),
    flag("--no-link", Nothing, "Write a library that exports every function",
        |s, _| set(&mut s.options.interface.no_link, true)),
    flag("--validate-io", Nothing, "Check that each stage writes what the next one reads",
        |s, _| set(&mut s.linkage.checks_inputs, true)),
    flag("--lto", Nothing, "Remove the outputs that the next stage does not declare",
        |s, _| set(&mut s.linkage.drops_outputs, true)),
    flag("--ku --keep-uncalled", Nothing, "Keep functions that are never called",
        |s, _| set(&mut s.options.interface.keep_uncalled, true)),
    flag("--iy --invert-y", Nothing, "Negate the y of the position", |s, _| set(&mut s.options.code.invert_y, true)),
    flag("--nan-clamp", Nothing, "min, max and clamp prefer the operand that is not NaN",
        |s, _| set(&mut s.options.code.nan_clamp, true)),
    flag("--discard-is-terminate", Nothing, "discard ends the invocation in SPIR-V 1.6 too",
        |s, _| set(&mut s.options.code.discard_is_terminate, true)),
    flag("--hlsl-iomap --hlsl-iomapper --hlsl-iomapping", Nothing, "Shift HLSL's bindings by the class of their register",
        |s, _| set(&mut s.hlsl.shift_by_register, true)),
    flag("--hlsl-enable-16bit-types", Nothing, "half and the min16 types have 16 bits", |s, _| set(&mut s.hlsl.sixteen_bit_types, true)),
    flag("--hlsl-dx9-compatible", Nothing, "The samplers and semantics of Direct3D 9", |s, _| set(&mut s.hlsl.dx9, true)),
    flag("--hlsl-dx-position-w", Nothing, "SV_Position.w is as in Direct3D", |s, _| set(&mut s.hlsl.dx_position_w, true)),
    flag("--hlsl-offsets", Nothing, "Pack the blocks of GLSL as HLSL would",
        |s, _| set(&mut s.options.language.hlsl_offsets, true)),
    flag("-fhlsl_functionality1", Nothing, "Record HLSL's semantics and counter buffers",
        |s, _| set(&mut s.hlsl.reflection, true)),
    flag("--auto-sampled-textures", Nothing, "Remove samplers, and make each texture a combined one",
        |s, _| set(&mut s.options.code.combined_samplers, true)),
    flag("--nsf --no-storage-format", Nothing, "HLSL's writable textures have no format",
        |s, _| set(&mut s.hlsl.unknown_image_formats, true)),
    flag("--fua --flatten-uniform-array --flatten-uniform-arrays", Nothing, "Split HLSL's arrays of textures and samplers",
        |s, _| set(&mut s.hlsl.flatten_arrays, true)),
    flag("-w --suppress-warnings", Nothing, "Say no warnings", |s, _| set(&mut s.options.warnings.suppress, true)),
    flag("-s", Nothing, "Say no errors either", |s, _| set(&mut s.messages.silent, true)),
    flag("--quiet", Nothing, "Do not print the files' names", |s, _| set(&mut s.messages.quiet, true)),
    flag("--error-column", Nothing, "Give columns in messages", |s, _| set(&mut s.messages.columns, true)),
    flag("--absolute-path", Nothing, "Give full paths in messages", |s, _| set(&mut s.messages.absolute, true)),
    flag("-l -C -t --enhanced-msgs --spirv-val", Nothing,
        "Always so: files of one stage are linked, all errors are said, and modules are valid", |_, _| Some(())),
    flag("-d", Nothing, "Changes nothing: SPIR-V needs a #version either way", |_, _| Some(())),
    flag("-c", Nothing, "Print the resource limits, as a .conf file",
        |s, _| set(&mut s.answer, Some(|| limits::show(LimitDefaults::Glslang)))),
    flag("-v --version", Nothing, "Print the version", |s, _| set(&mut s.answer, Some(version))),
    flag("-dumpversion -dumpfullversion", Nothing, "Print the version of glslang that this stands in for",
        |s, _| set(&mut s.answer, Some(|| format!("{COMPATIBLE}\n")))),
    flag("-h --help", Nothing, "Print this text", |s, _| set(&mut s.answer, Some(help))),
    refused("-i -m -q --dump-builtin-symbols", Nothing, NOT_SPIRV),
    refused("--reflect-", Joined(""), NOT_SPIRV),
    refused("-V -G", Joined(""), "the only version of these semantics is 100"),
];

fn help() -> String {
    let heading = "Compiles GLSL and HLSL to SPIR-V as glslang does. A file's extension gives its stage,\n\
        and a .conf file sets resource limits.\n\nUsage: glslang [option]... [file]...";
    flags::help(heading, FLAGS)
}

fn version() -> String {
    format!(
        "Glslang Version: {COMPATIBLE}\n\
        ESSL Version: OpenGL ES GLSL 3.20 shaderc-watch\n\
        GLSL Version: 4.60 shaderc-watch\n\
        SPIR-V Version 0x00010600, Revision 1\n\
        This is shaderc-watch {VERSION}, with the command line of that glslang\n"
    )
}

fn define(settings: &mut Settings, words: &mut Words) -> Option<()> {
    push(&mut settings.options.preprocessor.macros, spelling::define(words.value))
}

fn undefine(settings: &mut Settings, words: &mut Words) -> Option<()> {
    push(&mut settings.options.preprocessor.macros, Macro::Undefine { name: words.value.into() })
}

fn preamble(settings: &mut Settings, words: &mut Words) -> Option<()> {
    settings.options.preprocessor.preamble.extend([words.value, "\n"]);
    Some(())
}

fn target(settings: &mut Settings, words: &mut Words) -> Option<()> {
    match words.value.strip_prefix("spirv") {
        Some(number) => set(&mut settings.spirv, Some(spelling::spirv_version(number)?)),
        None => set(&mut settings.target, Some(spelling::target(words.value)?)),
    }
}

fn back_block(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let name = words.word()?.to_owned();
    let backing = match words.word()? {
        "uniform" => Backing::Uniform,
        "buffer" => Backing::Buffer,
        "push_constant" => Backing::PushConstant,
        _ => return None,
    };
    push(&mut settings.relaxed_rules.backings, (name, backing))
}

fn locate_uniform(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let (name, location) = words.value.split_once(':')?;
    push(&mut settings.options.interface.uniform_locations, (name.into(), location.parse().ok()?))
}

fn list(settings: &mut Settings, _: &mut Words) -> Option<()> {
    settings.client.get_or_insert(Target::vulkan(0));
    push(&mut settings.listings, listing::listing)
}

fn shift(settings: &mut Settings, words: &mut Words, kind: ResourceKind) -> Option<()> {
    let shifts = &mut settings.options.interface.shifts;
    let stage = words.stage();
    let (by, set) = (words.number()?, words.number());
    shifts.push(BindingShift { kind, stage, set, by });
    while let Some(by) = words.number() {
        shifts.push(BindingShift { kind, stage, set: Some(words.number()?), by });
    }
    Some(())
}

fn place_resources(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let stage = words.stage();
    match words.number() {
        Some(set) => push(&mut settings.options.interface.default_sets, (stage, set)),
        None => place_named_resources(&mut settings.options, stage, words),
    }
}

pub fn parse(directory: &Path, args: &[&str]) -> Result<Invocation, String> {
    let mut settings = Settings::default();
    flags::apply(FLAGS, args, &mut settings, |s, name| s.files.push(name.to_owned()))?;
    if let Some(answer) = settings.answer {
        return Ok(Invocation::answering(answer()));
    }
    let mut call = Invocation { messages: settings.messages, ..Invocation::default() };
    for name in settings.files.extract_if(.., |name| name.ends_with(".conf")) {
        let text = flags::read_options(directory, &name, &mut call.read)?;
        call.warnings.extend(limits::read(&text, &mut settings.options.language.limits)?);
    }
    settings.settle_options()?;
    let stages = settings.sources_by_stage()?;
    if stages.len() > 1 && settings.output.is_some() {
        return Err("each stage is a module of its own, so -o takes one stage".into());
    }
    if stages.len() > 1 {
        call.linkage = settings.linkage;
    }
    let jobs = stages.into_iter().map(|(stage, sources)| settings.job(directory, stage, sources));
    call.jobs = jobs.collect();
    Ok(call)
}

impl Settings {
    fn settle_options(&mut self) -> Result<(), &'static str> {
        let options = &mut self.options;
        options.target = match self.target.or(self.client) {
            Some(target) => target,
            None if self.preprocess => Target::OPENGL,
            None => return Err("no binary generation requested (e.g., -V)"),
        };
        options.target.spirv = self.spirv.unwrap_or(options.target.spirv);
        options.preprocessor.glslang_includes = true;
        options.language.limits.defaults = LimitDefaults::Glslang;
        let relaxed = self.relaxed && options.target.is_vulkan();
        options.language.relaxed = relaxed.then(|| self.relaxed_rules.clone());
        if self.is_hlsl || self.files.iter().any(|name| spelling::is_hlsl(Path::new(name))) {
            choose_hlsl(options, self.hlsl);
            options.code.preserve_bindings |= self.is_unoptimised;
        }
        // Unlike glslc, glslang strips names only on request.
        options.code.keep_names = options.code.debug != DebugInfo::Stripped;
        Ok(())
    }

    fn sources_by_stage(&self) -> Result<BTreeMap<Stage, Vec<Source>>, String> {
        let mut stages = BTreeMap::<_, Vec<_>>::new();
        if self.stdin {
            let stage = self.options.stage.ok_or("must provide -S when --stdin is given")?;
            stages.insert(stage, vec![Source::Text { name: "stdin".into(), bytes: [].into() }]);
        }
        for name in &self.files {
            let stage = self.options.stage.or_else(|| spelling::stage_of(Path::new(name)));
            let stage = stage.ok_or_else(|| format!("the name '{name}' gives no stage: use -S"))?;
            stages.entry(stage).or_default().push(Source::File(name.into()));
        }
        if stages.is_empty() { Err("no input files".into()) } else { Ok(stages) }
    }

    fn job(&self, directory: &Path, stage: Stage, sources: Vec<Source>) -> Job {
        let options = Options { stage: Some(stage), ..self.options.clone() };
        let module = self.output.clone();
        let module = module.unwrap_or_else(|| format!("{}.spv", stage.extension()).into());
        let depfile = self.depfile.clone().map(|path| Depfile {
            path,
            rule: Rule { target: depfile::escape(&module), ..Rule::default() },
        });
        let format = match &self.array {
            Some(name) => Format::Array(name.clone()),
            None if self.hexadecimal => Format::Numbers,
            None => Format::Binary,
        };
        let (product, output) = if self.preprocess {
            (Product::Preprocessed, self.output.clone())
        } else {
            (Product::Module(format), Some(module))
        };
        let output = output.filter(|name| name != "-");
        let request = Request { directory: directory.to_owned(), sources, options };
        Job { request, product, output, depfile, listings: self.listings.clone() }
    }
}
