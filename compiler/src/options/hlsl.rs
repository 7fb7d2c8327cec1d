//! The options of HLSL sources.

use super::{Stage, Target};

/// Whose bindings, locations, block layouts and reflected names a module has, where the two
/// established compilers differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Conventions {
    /// Those of DXC.
    #[default]
    Dxc,
    /// Those of glslang and glslc.
    Glslang,
}

/// A version of the language, as DXC's `-HV` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum HlslVersion {
    V2016 = 2016,
    V2017 = 2017,
    V2018 = 2018,
    V2021 = 2021,
    V202x = 2029,
}

impl HlslVersion {
    /// Each version with its name.
    pub const ALL: &[(&str, HlslVersion)] = &[
        ("2016", HlslVersion::V2016),
        ("2017", HlslVersion::V2017),
        ("2018", HlslVersion::V2018),
        ("2021", HlslVersion::V2021),
        ("202x", HlslVersion::V202x),
    ];
}

/// Where the members of buffers lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BufferLayout {
    /// std140 and std430, but a vector need only keep within 16 bytes.
    #[default]
    Relaxed,
    /// std140 and std430.
    OpenGl,
    /// As in Direct3D.
    Direct3d,
    /// Everything is aligned as its components are.
    Scalar,
}

bitflags::bitflags! {
    /// The SPIR-V extensions that a module takes where another could serve.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Preferred: u8 {
        const NV_RAY_TRACING = 1 << 0;
        const NV_MESH_SHADER = 1 << 1;
        const NV_COMPUTE_DERIVATIVES = 1 << 2;
        /// `discard` leaves a helper invocation, also before SPIR-V 1.6.
        const DEMOTE_TO_HELPER = 1 << 3;
    }
}

/// Options that change what an HLSL source means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HlslOptions {
    pub conventions: Conventions,
    /// See [`HlslOptions::version`].
    pub chosen_version: Option<HlslVersion>,
    /// The minor number of shader model 6, which only a macro tells. It is 8 if none.
    pub shader_model: Option<u8>,
    pub layout: BufferLayout,
    pub preferred: Preferred,
    /// The entry points are the functions that have a `[shader("...")]` attribute.
    pub is_library: bool,
    /// Matrices are stored by rows, unless the source says otherwise.
    pub row_major: bool,
    /// `half` and the `min16` types have 16 bits.
    pub sixteen_bit_types: bool,
    /// Direct3D 9: `sampler2D` is a texture with its sampler, and `POSITION`, `VPOS`, `COLOR`,
    /// `DEPTH` and `PSIZE` are system values.
    pub dx9: bool,
    /// The `w` of a pixel's position is that of Direct3D, and not its reciprocal.
    pub dx_position_w: bool,
    /// `SV_VertexID` counts from zero, whatever the draw's first vertex is.
    pub zero_based_vertex: bool,
    /// `SV_InstanceID` counts from zero, whatever the draw's first instance is.
    pub zero_based_instance: bool,
    /// Locations follow the alphabetical order of semantics, and not that of declarations.
    pub alphabetical_locations: bool,
    /// Each element of an array of textures or samplers is a resource of its own.
    pub flatten_arrays: bool,
    /// A writable texture has no format unless an attribute gives it one.
    pub unknown_image_formats: bool,
    /// The module says which semantic each variable has, and which counter each buffer.
    pub reflection: bool,
    pub vulkan_memory_model: bool,
    pub maximal_reconvergence: bool,
    /// Bindings are shifted by the class of their register (`t`, `u`, `s`, `b`), and not by their
    /// kind in Vulkan. DXC's conventions always do that.
    pub shift_by_register: bool,
}

/// DXC's number of each kind of shader, by the end of its macro's name.
const STAGE_MACROS: &[(&str, Option<Stage>, u16)] = &[
    ("PIXEL", Some(Stage::Fragment), 0),
    ("VERTEX", Some(Stage::Vertex), 1),
    ("GEOMETRY", Some(Stage::Geometry), 2),
    ("HULL", Some(Stage::TessControl), 3),
    ("DOMAIN", Some(Stage::TessEvaluation), 4),
    ("COMPUTE", Some(Stage::Compute), 5),
    ("LIBRARY", None, LIBRARY),
    ("MESH", Some(Stage::Mesh), 13),
    ("AMPLIFICATION", Some(Stage::Task), 14),
];
const LIBRARY: u16 = 6;

impl HlslOptions {
    /// The value of a macro that DXC defines, under its conventions.
    pub fn predefined(&self, name: &str, stage: Option<Stage>, target: Target) -> Option<u16> {
        let own = STAGE_MACROS.iter().find(|row| row.1 == stage);
        Some(match name {
            _ if self.conventions != Conventions::Dxc => return None,
            "__spirv__" | "__hlsl_dx_compiler" | "__SPIRV_MAJOR_VERSION__" => 1,
            "__SPIRV_MINOR_VERSION__" => target.spirv.0.into(),
            "__HLSL_ENABLE_16_BIT" if self.sixteen_bit_types => 1,
            "__HLSL_VERSION" => self.version() as u16,
            "__SHADER_TARGET_MAJOR" => 6,
            "__SHADER_TARGET_MINOR" => self.shader_model.unwrap_or(8).into(),
            "__SHADER_TARGET_STAGE" => own.map_or(LIBRARY, |row| row.2),
            _ => {
                let kind = name.strip_prefix("__SHADER_STAGE_")?;
                STAGE_MACROS.iter().find(|row| row.0 == kind)?.2
            }
        })
    }

    /// With the extensions that the target leaves no choice about.
    pub fn for_target(mut self, target: Target) -> HlslOptions {
        if !target.has_spirv(4) {
            self.preferred |= Preferred::NV_MESH_SHADER | Preferred::NV_RAY_TRACING;
        }
        self
    }

    /// The chosen version, or else the one that the conventions' compiler takes.
    pub fn version(&self) -> HlslVersion {
        self.chosen_version.unwrap_or(match self.conventions {
            Conventions::Dxc => HlslVersion::V2021,
            Conventions::Glslang => HlslVersion::V2016,
        })
    }
}
