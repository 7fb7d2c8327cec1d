//! glslc's command line.

use super::flags::Takes::{Either, Joined, Next, Nothing, Several};
use super::flags::{self, Flag, Words, flag, push, set};
use super::{Invocation, Job, Product, VERSION, choose_hlsl, libshaderc, limits};
use crate::compiler::options::{
    BindingShift, DebugInfo, HlslOptions, LimitDefaults, Macro, OptimizationLevel, Options,
    ResourceBinding, ResourceKind, SpirvVersion, Stage,
};
use crate::compiler::session::{Request, Source};
use crate::output::Format;
use crate::output::depfile::{self, Depfile, Rule};
use crate::spelling;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Settings {
    options: Options,
    spirv: Option<SpirvVersion>,
    /// The stage and language of the files that follow.
    stage: Option<Stage>,
    is_hlsl: Option<bool>,
    entry_point: Option<String>,
    hlsl: HlslOptions,
    inputs: Vec<Input>,
    limits: Vec<LimitText>,
    output: Option<String>,
    format: Option<Format>,
    each_file: bool,
    assembly: bool,
    preprocess: bool,
    only_dependencies: bool,
    also_dependencies: bool,
    depfile: Option<PathBuf>,
    rule_target: Option<String>,
    phony: bool,
    answer: Option<fn() -> String>,
}

struct Input {
    name: String,
    stage: Option<Stage>,
    is_hlsl: bool,
    is_assembly: bool,
    entry_point: Option<String>,
}

enum LimitText {
    Given(String),
    InFile(String),
}

const BASE: flags::Takes = Several("[STAGE] NUMBER");

#[rustfmt::skip]
static FLAGS: &[Flag<Settings>] = &[
    flag("-D", Either("NAME[=VALUE]"), "Define a macro",
        |s, w| push(&mut s.options.preprocessor.macros, spelling::define(w.value))),
    flag("-U", Either("NAME"), "Undefine a macro",
        |s, w| push(&mut s.options.preprocessor.macros, Macro::Undefine { name: w.value.into() })),
    flag("-I", Either("DIR"), "Look for included files in DIR",
        |s, w| push(&mut s.options.preprocessor.include_paths, w.value.into())),
    flag("-o", Either("FILE"), "Write to FILE; - is standard output",
        |s, w| set(&mut s.output, Some(w.value.into()))),
    flag("--target-env=", Joined("ENV"), "vulkan1.0 (the default) to vulkan1.4, or opengl",
        |s, w| set(&mut s.options.target, spelling::target(w.value)?)),
    flag("--target-spv=", Joined("VERSION"), "spv1.0 to spv1.6",
        |s, w| set(&mut s.spirv, Some(spelling::spirv_version(w.value.strip_prefix("spv")?)?))),
    flag("-fshader-stage=", Joined("STAGE"), "The stage of the files that follow",
        |s, w| set(&mut s.stage, Some(Stage::from_name(w.value)?))),
    flag("-O", Nothing, "Optimise for speed",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::Performance)),
    flag("-Os", Nothing, "Optimise for size",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::Size)),
    flag("-O0", Nothing, "Do not optimise",
        |s, _| set(&mut s.options.code.optimization, OptimizationLevel::None)),
    flag("-g", Nothing, "Keep names, source text and lines",
        |s, _| set(&mut s.options.code.debug, DebugInfo::Lines)),
    flag("-gV", Nothing, "Add NonSemantic debug information",
        |s, _| set(&mut s.options.code.debug, DebugInfo::NonSemantic { source: false })),
    flag("-gVS", Nothing, "The same, with the source text",
        |s, _| set(&mut s.options.code.debug, DebugInfo::NonSemantic { source: true })),
    flag("-c", Nothing, "Compile each file to a module named after it",
        |s, _| set(&mut s.each_file, true)),
    flag("-S", Nothing, "Write SPIR-V assembly", |s, _| set(&mut s.assembly, true)),
    flag("-E", Nothing, "Only preprocess", |s, _| set(&mut s.preprocess, true)),
    flag("-mfmt=", Joined("bin|c|num"), "Write words, a C initializer or a list of numbers", format),
    flag("-M -MM", Nothing, "Only write a make rule", |s, _| set(&mut s.only_dependencies, true)),
    flag("-MD", Nothing, "Write a make rule too", |s, _| set(&mut s.also_dependencies, true)),
    flag("-MF", Next("FILE"), "Write the rule to FILE",
        |s, w| set(&mut s.depfile, Some(w.value.into()))),
    flag("-MT", Next("TARGET"), "The rule's target",
        |s, w| set(&mut s.rule_target, Some(w.value.into()))),
    flag("-MP", Nothing, "Add an empty rule for each header", |s, _| set(&mut s.phony, true)),
    flag("-std=", Joined("VERSION"), "Override #version, as in 450core or 310es",
        |s, w| set(&mut s.options.preprocessor.forced_version, Some(spelling::language_version(w.value)?))),
    flag("-x", Either("glsl|hlsl"), "The language of the files that follow",
        |s, w| set(&mut s.is_hlsl, Some(["glsl", "hlsl"].contains(&w.value).then_some(w.value == "hlsl")?))),
    flag("-w", Nothing, "Say no warnings", |s, _| set(&mut s.options.warnings.suppress, true)),
    flag("-Werror", Nothing, "Treat warnings as errors",
        |s, _| set(&mut s.options.warnings.as_errors, true)),
    flag("-fentry-point=", Joined("NAME"), "The entry point of the HLSL files that follow",
        |s, w| set(&mut s.entry_point, Some(w.value.into()))),
    flag("-fhlsl-iomap", Nothing, "Shift HLSL's bindings by the class of their register",
        |s, _| set(&mut s.hlsl.shift_by_register, true)),
    flag("-fhlsl-16bit-types", Nothing, "half and the min16 types have 16 bits",
        |s, _| set(&mut s.hlsl.sixteen_bit_types, true)),
    flag("-fhlsl-offsets", Nothing, "Pack the blocks of GLSL as HLSL would",
        |s, _| set(&mut s.options.language.hlsl_offsets, true)),
    flag("-fhlsl_functionality1 -fhlsl-functionality1", Nothing, "Record HLSL's semantics and counter buffers",
        |s, _| set(&mut s.hlsl.reflection, true)),
    flag("-fauto-combined-image-sampler", Nothing, "Remove samplers, and make each texture a combined one",
        |s, _| set(&mut s.options.code.combined_samplers, true)),
    flag("-fauto-bind-uniforms", Nothing, "Give bindings to resources that have none",
        |s, _| set(&mut s.options.interface.auto_bindings, true)),
    flag("-fauto-map-locations", Nothing, "Give locations to variables that have none",
        |s, _| set(&mut s.options.interface.auto_locations, true)),
    flag("-fimage-binding-base", BASE, "Shift the bindings of images",
        |s, w| shift(s, w, ResourceKind::Image)),
    flag("-fsampler-binding-base", BASE, "Shift the bindings of samplers",
        |s, w| shift(s, w, ResourceKind::Sampler)),
    flag("-ftexture-binding-base", BASE, "Shift the bindings of textures",
        |s, w| shift(s, w, ResourceKind::Texture)),
    flag("-fubo-binding-base -fcbuffer-binding-base", BASE, "Shift the bindings of uniform buffers",
        |s, w| shift(s, w, ResourceKind::UniformBuffer)),
    flag("-fssbo-binding-base", BASE, "Shift the bindings of storage buffers",
        |s, w| shift(s, w, ResourceKind::StorageBuffer)),
    flag("-fuav-binding-base", BASE, "Shift the bindings of unordered access views",
        |s, w| shift(s, w, ResourceKind::UnorderedAccess)),
    flag("-fresource-set-binding", Several("[STAGE] (NAME SET BINDING)..."), "Place resources",
        place_resources),
    flag("-fpreserve-bindings", Nothing, "Keep unused resources when optimising",
        |s, _| set(&mut s.options.code.preserve_bindings, true)),
    flag("-fkeep-names", Nothing, "Keep the names of the interface when optimising",
        |s, _| set(&mut s.options.code.keep_names, true)),
    flag("-finvert-y", Nothing, "Negate the y of the position",
        |s, _| set(&mut s.options.code.invert_y, true)),
    flag("-fnan-clamp", Nothing, "min, max and clamp prefer the operand that is not NaN",
        |s, _| set(&mut s.options.code.nan_clamp, true)),
    flag("-fmax-id-bound=", Joined("NUMBER"), "Changes nothing: this optimiser does not use up ids",
        |_, w| flags::number(w.value).map(drop)),
    flag("-flimit=", Joined("'NAME NUMBER...'"), "Set resource limits",
        |s, w| push(&mut s.limits, LimitText::Given(w.value.into()))),
    flag("-flimit=", Nothing, "Set none", |_, _| Some(())),
    flag("-flimit-file", Next("FILE"), "Read resource limits from FILE",
        |s, w| push(&mut s.limits, LimitText::InFile(w.value.into()))),
    flag("--show-limits", Nothing, "Print the limits and their defaults",
        |s, _| set(&mut s.answer, Some(|| limits::show(LimitDefaults::Glslc)))),
    flag("--version", Nothing, "Print the version", |s, _| set(&mut s.answer, Some(version))),
    flag("-h --help", Nothing, "Print this text", |s, _| set(&mut s.answer, Some(help))),
];

fn help() -> String {
    flags::help(
        "Compiles GLSL and HLSL to SPIR-V as glslc does.\n\nUsage: glslc [options] file...",
        FLAGS,
    )
}

/// The first line is what scripts parse: the glslc release whose command line this is.
fn version() -> String {
    format!("shaderc v2026.3 compatible: shaderc-watch {VERSION}\n\nTarget: SPIR-V 1.0\n")
}

fn format(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let format = match words.value {
        "bin" => Format::Binary,
        "c" => Format::Initializer,
        "num" => Format::Numbers,
        _ => return None,
    };
    set(&mut settings.format, Some(format))
}

fn shift(settings: &mut Settings, words: &mut Words, kind: ResourceKind) -> Option<()> {
    let shift = BindingShift { kind, stage: words.stage(), set: None, by: words.number()? };
    push(&mut settings.options.interface.shifts, shift)
}

fn place_resources(settings: &mut Settings, words: &mut Words) -> Option<()> {
    let stage = words.stage();
    place_named_resources(&mut settings.options, stage, words)
}

/// Takes one or more of a name, a set and a binding.
pub fn place_named_resources(
    options: &mut Options,
    stage: Option<Stage>,
    words: &mut Words,
) -> Option<()> {
    let all = std::iter::once(words.resource()?).chain(std::iter::from_fn(|| words.resource()));
    let placed = all.map(|(name, set, binding)| ResourceBinding { stage, name, set, binding });
    options.interface.resource_bindings.extend(placed);
    Some(())
}

fn input(settings: &mut Settings, name: &str) {
    let is_hlsl = settings.is_hlsl.unwrap_or(spelling::is_hlsl(Path::new(name)));
    settings.inputs.push(Input {
        name: name.to_owned(),
        stage: settings.stage,
        is_hlsl,
        is_assembly: settings.stage.is_none() && name.ends_with(".spvasm"),
        entry_point: settings.entry_point.clone(),
    });
}

pub fn parse(directory: &Path, args: &[&str]) -> Result<Invocation, String> {
    let mut settings = Settings { options: libshaderc::default_options(), ..Settings::default() };
    flags::apply(FLAGS, args, &mut settings, input)?;
    if let Some(answer) = settings.answer {
        return Ok(Invocation::answering(answer()));
    }
    settings.check().map_err(str::to_owned)?;

    let mut call = Invocation::default();
    let mut options = std::mem::take(&mut settings.options);
    options.target.spirv = settings.spirv.unwrap_or(options.target.spirv);
    options.warnings.suppress |= settings.only_dependencies;
    for source in &settings.limits {
        let text = match source {
            LimitText::Given(text) => text,
            LimitText::InFile(name) => &flags::read_options(directory, name, &mut call.read)?,
        };
        limits::read(text, &mut options.language.limits)?.pop().map_or(Ok(()), Err)?;
    }
    // Assembly is past the steps whose output is text.
    let wants_text = settings.assembly || settings.prints_text();
    settings.inputs.retain(|input| !(input.is_assembly && wants_text));
    let copies = std::iter::repeat_n(options, settings.inputs.len());
    let jobs = settings.inputs.iter().zip(copies);
    call.jobs = jobs.map(|(input, options)| settings.job(directory, input, options)).collect();
    Ok(call)
}

impl Settings {
    fn prints_text(&self) -> bool {
        self.preprocess || self.only_dependencies
    }

    fn check(&self) -> Result<(), &'static str> {
        let several = self.inputs.len() > 1;
        let names_rule = self.depfile.is_some() || self.rule_target.is_some();
        let faults = [
            (self.inputs.is_empty(), "no input files"),
            (
                several && !(self.each_file || self.assembly || self.prints_text()),
                "linking multiple files is not supported. Use -c to compile files individually.",
            ),
            (
                several && self.output.as_ref().is_some_and(|name| name != "-"),
                "cannot specify -o when generating multiple output files",
            ),
            (several && names_rule, "-MF and -MT need a single input file"),
            (
                names_rule && !(self.only_dependencies || self.also_dependencies),
                "to generate dependencies you must specify either -M (-MM) or -MD",
            ),
            (
                self.only_dependencies && self.also_dependencies,
                "both -M (or -MM) and -MD are specified. Only one should be used at one time.",
            ),
            (
                self.format.is_some() && (self.assembly || self.prints_text()),
                "-mfmt cannot be used with -S, -E or -M",
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(fault.1))
    }

    /// `x.frag` gives `x.frag.spv`, and `x.glsl` gives `x.spv`, in the current folder.
    fn name_after(&self, input: &Input) -> PathBuf {
        let name = Path::new(Path::new(&input.name).file_name().unwrap_or_default());
        let extension = if self.assembly && !self.only_dependencies { "spvasm" } else { "spv" };
        match name.extension().and_then(|last| Stage::from_extension(last.to_str()?)) {
            Some(_) => name.with_added_extension(extension),
            None => name.with_extension(extension),
        }
    }

    fn job(&self, directory: &Path, input: &Input, mut options: Options) -> Job {
        options.stage = input.stage;
        options.default_stage = spelling::stage_of(Path::new(&input.name));
        if input.is_hlsl {
            options.interface.entry_point.clone_from(&input.entry_point);
            choose_hlsl(&mut options, self.hlsl);
        }
        let source = match input.name.as_str() {
            "-" => Source::Text { name: "<stdin>".into(), bytes: [].into() },
            name => Source::File(name.into()),
        };
        let typed = self.output.as_ref().filter(|name| *name != "-").map(PathBuf::from);
        let module = || typed.clone().unwrap_or_else(|| self.name_after(input));
        let rule = |module: PathBuf| Rule {
            target: self.rule_target.clone().unwrap_or_else(|| depfile::escape(&module)),
            phony: self.phony,
            absolute: false,
        };
        let depfile = self.also_dependencies.then(|| Depfile {
            path: self.depfile.clone().unwrap_or_else(|| module().with_added_extension("d")),
            rule: rule(module()),
        });
        let (product, output) = if self.only_dependencies {
            (Product::Dependencies(rule(self.name_after(input))), self.depfile.clone().or(typed))
        } else if self.preprocess {
            (Product::Preprocessed, typed)
        } else {
            let output = match self.output {
                Some(_) => typed,
                None if self.each_file || self.assembly => Some(self.name_after(input)),
                None => Some("a.spv".into()),
            };
            let format = if self.assembly { Some(Format::Assembly) } else { self.format.clone() };
            let product = if input.is_assembly { Product::Assembled } else { Product::Module };
            (product(format.unwrap_or_default()), output)
        };
        let request = Request { directory: directory.to_owned(), sources: vec![source], options };
        Job { request, product, output, depfile, listings: Vec::new() }
    }
}
