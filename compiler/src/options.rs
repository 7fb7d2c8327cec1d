//! What a caller can ask for. Options are grouped by the stage that reads them, so that each
//! query is keyed only by its own group.

mod hlsl;

pub use hlsl::{BufferLayout, Conventions, HlslOptions, HlslVersion, Preferred};

use std::path::PathBuf;

/// Everything about one compile except its source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// The stage, whatever the source says.
    pub stage: Option<Stage>,
    /// The stage of a source that has no `#pragma shader_stage`.
    pub default_stage: Option<Stage>,
    pub target: Target,
    pub preprocessor: PreprocessorOptions,
    pub language: LanguageOptions,
    pub interface: InterfaceOptions,
    pub code: CodeOptions,
    pub warnings: WarningOptions,
}

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// Each stage with its file extension, its name in `#pragma shader_stage`, and its name in prose.
const STAGES: [(Stage, &str, &str, &str); 14] = [
    (Stage::Vertex, "vert", "vertex", "vertex"),
    (Stage::TessControl, "tesc", "tesscontrol", "tessellation control"),
    (Stage::TessEvaluation, "tese", "tesseval", "tessellation evaluation"),
    (Stage::Geometry, "geom", "geometry", "geometry"),
    (Stage::Fragment, "frag", "fragment", "fragment"),
    (Stage::Compute, "comp", "compute", "compute"),
    (Stage::Task, "task", "task", "task"),
    (Stage::Mesh, "mesh", "mesh", "mesh"),
    (Stage::RayGeneration, "rgen", "raygen", "ray generation"),
    (Stage::Intersection, "rint", "intersect", "intersection"),
    (Stage::AnyHit, "rahit", "anyhit", "any-hit"),
    (Stage::ClosestHit, "rchit", "closest", "closest-hit"),
    (Stage::Miss, "rmiss", "miss", "miss"),
    (Stage::Callable, "rcall", "callable", "callable"),
];

impl Stage {
    /// The stages whose invocations run in groups that share memory.
    pub const GROUPED: &[Stage] = &[Stage::Compute, Stage::Task, Stage::Mesh];
    /// The stages whose invocations can run in quads.
    pub const DERIVING: &[Stage] = &[Stage::Fragment, Stage::Compute, Stage::Task, Stage::Mesh];
    pub const RAY_TRACING: &[Stage] = {
        use Stage::*;
        &[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable]
    };

    pub fn all() -> impl Iterator<Item = Stage> {
        STAGES.iter().map(|row| row.0)
    }

    /// The stage of a file extension such as `frag`.
    pub fn from_extension(extension: &str) -> Option<Stage> {
        Stage::all().find(|stage| stage.extension() == extension)
    }

    /// The stage that `frag` or `fragment` names.
    pub fn from_name(name: &str) -> Option<Stage> {
        STAGES.iter().find(|row| row.1 == name || row.2 == name).map(|row| row.0)
    }

    pub fn extension(self) -> &'static str {
        STAGES[self as usize].1
    }
}

impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(STAGES[*self as usize].3)
    }
}

/// The API that will load the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Client {
    /// Vulkan 1.`minor`.
    Vulkan {
        minor: u8,
    },
    OpenGl,
}

/// SPIR-V 1.`n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpirvVersion(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub client: Client,
    pub spirv: SpirvVersion,
}

impl Target {
    pub const OPENGL: Target = Target { client: Client::OpenGl, spirv: SpirvVersion(0) };

    /// Vulkan 1.`minor`, with the newest SPIR-V that it guarantees.
    pub const fn vulkan(minor: u8) -> Target {
        let spirv = match minor {
            0 => 0,
            1 => 3,
            2 => 5,
            _ => 6,
        };
        Target { client: Client::Vulkan { minor }, spirv: SpirvVersion(spirv) }
    }

    pub const fn is_vulkan(self) -> bool {
        matches!(self.client, Client::Vulkan { .. })
    }

    /// Whether the module is at least SPIR-V 1.`minor`.
    pub const fn has_spirv(self, minor: u8) -> bool {
        self.spirv.0 >= minor
    }
}

impl Default for Target {
    fn default() -> Self {
        Target::vulkan(2)
    }
}

/// The profile of a `#version` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    Core,
    Compatibility,
    Es,
}

/// A language version, such as 450 core or 310 es.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub number: u16,
    pub profile: Profile,
}

impl Version {
    pub fn is_es(self) -> bool {
        self.profile == Profile::Es
    }
}

/// A macro given from outside the source. They apply in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Macro {
    /// `name` may have a parameter list.
    Define {
        name: String,
        value: String,
    },
    Undefine {
        name: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PreprocessorOptions {
    pub macros: Vec<Macro>,
    pub include_paths: Vec<PathBuf>,
    /// Source text that goes after `#version`.
    pub preamble: String,
    /// Replaces the source's `#version`.
    pub forced_version: Option<Version>,
    /// As in glslang, `#include` and `#line "name"` need their `#extension` line, and a quoted
    /// include is also looked for beside every file on the way to it.
    pub glslang_includes: bool,
}

/// Whose defaults the `gl_Max...` constants have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LimitDefaults {
    /// The higher of the two others, so that what either accepts is accepted.
    #[default]
    Generous,
    Glslang,
    Glslc,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Limits {
    pub defaults: LimitDefaults,
    /// Values by the names of glslang's configuration file, such as `MaxDrawBuffers`.
    pub overrides: Vec<(String, i32)>,
}

/// Options that change what the source means.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LanguageOptions {
    /// The source is HLSL, and not GLSL.
    pub hlsl: Option<HlslOptions>,
    /// `GL_EXT_vulkan_glsl_relaxed`: loose uniforms and atomic counters are gathered into blocks.
    pub relaxed: Option<RelaxedRules>,
    pub limits: Limits,
    pub relax_set_binding_limits: bool,
    /// In the blocks of GLSL too, a vector need only keep within 16 bytes.
    pub hlsl_offsets: bool,
    /// In GLSL, a missing `#extension` or default precision is only a warning, as are words after
    /// a directive.
    pub lenient: bool,
    /// Outputs of GLSL, by name, that the next stage does not read. They become plain globals.
    pub unread_outputs: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RelaxedRules {
    /// The name, set and binding of the block of loose uniforms.
    pub uniform_block: Option<(String, u32, u32)>,
    /// The name and set of the blocks of atomic counters.
    pub counter_block: Option<(String, u32)>,
    /// Blocks, by name, that are to be of another kind than the source says.
    pub backings: Vec<(String, Backing)>,
}

/// Where the data of a block comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backing {
    Uniform,
    Buffer,
    PushConstant,
}

/// The kinds of resource whose bindings can be shifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Sampler,
    Texture,
    CombinedSampler,
    Image,
    UniformBuffer,
    StorageBuffer,
    UnorderedAccess,
    AccelerationStructure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingShift {
    pub kind: ResourceKind,
    /// Only in this stage, or in all.
    pub stage: Option<Stage>,
    /// Only in this descriptor set, or in all.
    pub set: Option<u32>,
    pub by: u32,
}

/// The set and binding of one resource, by name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ResourceBinding {
    pub stage: Option<Stage>,
    /// In HLSL it may be a register: `t3`, or `t3,space1` for that of one space alone.
    pub name: String,
    pub set: u32,
    pub binding: u32,
}

/// Options that link reads.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct InterfaceOptions {
    /// The entry point's name in the module; `main` if none.
    pub entry_point: Option<String>,
    /// The function that is the entry point in the source; `main` if none.
    pub source_entry_point: Option<String>,
    pub auto_bindings: bool,
    pub auto_locations: bool,
    /// Each kind of resource has automatic bindings of its own, as in OpenGL.
    pub bindings_by_kind: bool,
    /// The first automatic location of OpenGL's loose uniforms, and those of some by name.
    pub first_uniform_location: u32,
    pub uniform_locations: Vec<(String, u32)>,
    pub shifts: Vec<BindingShift>,
    /// The set of resources that name none, in one stage or in all.
    pub default_sets: Vec<(Option<Stage>, u32)>,
    pub resource_bindings: Vec<ResourceBinding>,
    /// Resources of HLSL that have no register are shifted too.
    pub shift_unbound: bool,
    /// Writes a library: no entry point, and every function exported.
    pub no_link: bool,
    pub keep_uncalled: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum OptimizationLevel {
    #[default]
    None,
    Size,
    Performance,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DebugInfo {
    /// Not even names.
    Stripped,
    /// Names, unless the module is optimised.
    #[default]
    Names,
    /// Names, source text and lines (`-g`).
    Lines,
    /// NonSemantic.Shader.DebugInfo.100 (`-gV`), and with it the source text (`-gVS`).
    NonSemantic { source: bool },
}

/// Options that lowering, the optimiser and emission read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CodeOptions {
    pub optimization: OptimizationLevel,
    pub debug: DebugInfo,
    /// Optimised modules keep the names of their interface.
    pub keep_names: bool,
    /// Optimised modules keep resources that they do not use.
    pub preserve_bindings: bool,
    /// Optimised modules keep inputs that they do not read.
    pub preserve_inputs: bool,
    /// Negates the y of the position that the stage writes.
    pub invert_y: bool,
    /// `min`, `max` and `clamp` prefer the operand that is not NaN.
    pub nan_clamp: bool,
    /// `discard` is `OpTerminateInvocation` also in SPIR-V 1.6.
    pub discard_is_terminate: bool,
    /// Every texture comes with its sampler, and the samplers of the source are left out.
    pub combined_samplers: bool,
}

impl CodeOptions {
    /// Whether the module names its functions' variables, and says what its source was.
    pub fn keeps_local_names(&self) -> bool {
        match self.debug {
            DebugInfo::Stripped => false,
            DebugInfo::Names => self.optimization == OptimizationLevel::None,
            DebugInfo::Lines | DebugInfo::NonSemantic { .. } => true,
        }
    }

    /// Whether the module names its global variables, types and constants.
    pub fn keeps_interface_names(&self) -> bool {
        self.keep_names || self.keeps_local_names()
    }
}

/// Which problems other than errors are reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WarningOptions {
    pub suppress: bool,
    pub as_errors: bool,
    pub lints: bool,
}
