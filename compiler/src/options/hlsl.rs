//! The options of HLSL sources.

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

/// Options that change what an HLSL source means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HlslOptions {
    pub conventions: Conventions,
    /// `half` and the `min16` types have 16 bits.
    pub sixteen_bit_types: bool,
    /// Direct3D 9: `sampler2D` is a texture with its sampler, and `POSITION`, `VPOS`, `COLOR`,
    /// `DEPTH` and `PSIZE` are system values.
    pub dx9: bool,
    /// The `w` of a pixel's position is that of Direct3D, and not its reciprocal.
    pub dx_position_w: bool,
    /// Each element of an array of textures or samplers is a resource of its own.
    pub flatten_arrays: bool,
    /// Bindings are shifted by the class of their register (`t`, `u`, `s`, `b`), and not by their
    /// kind in Vulkan. DXC's conventions always do that.
    pub shift_by_register: bool,
}
