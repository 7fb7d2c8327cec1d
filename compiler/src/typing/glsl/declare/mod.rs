//! Declarations: what their types and qualifiers mean, and where they are legal.
//!
//! A later item learns of a declaration through the names that it binds. What it must know without
//! naming anything travels in [`Defaults`], or in [`Modes`] if it concerns the stage.

mod block;
mod builtin;
mod colour;
mod defaults;
mod feedback;
mod flatten;
mod function;
mod generic;
mod heap;
mod interface;
mod layout;
mod member;
mod modes;
mod pipeline;
mod problems;
mod qualifiers;
mod redeclare;
mod reference;
mod relaxed;
mod resource;
mod specifier;
mod spirv;
mod variable;

pub use defaults::Defaults;
pub use modes::Modes;

use super::checker::Checker;
use crate::base::{Id, Symbol, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::limits::Limit;
use crate::glsl::{Extensions, Gate, Stages};
use crate::options::Stage;
use crate::parse::glsl::syntax::{Declaration, Name};
use crate::spirv::StorageClass;
use crate::tree::{Binding, Variable};
use crate::types::Flags;
use crate::typing::Subject;

/// The extensions that change what a declaration means.
pub(super) const OBSERVED: Extensions = Extensions::of(&[
    ARB_post_depth_coverage,
    EXT_fragment_shading_rate,
    EXT_shader_tile_image,
    EXT_spirv_intrinsics,
    NVX_multiview_per_view_attributes,
    NV_fragment_shader_barycentric,
    NV_mesh_shader,
    NV_stereo_view_rendering,
    NV_viewport_array2,
]);

impl<'a> Checker<'a> {
    pub(in crate::typing::glsl) fn declaration(&mut self, declaration: &'a Declaration) {
        match declaration {
            Declaration::Variables(variables) => self.variables(variables),
            Declaration::Block(block) => self.block(block),
            Declaration::Function(function) => self.function(function),
            Declaration::Precision { qualifiers, ty, token } => {
                self.default_precision(qualifiers, *ty, *token)
            }
            Declaration::Qualify { qualifiers, names } => self.qualify(qualifiers, names),
            Declaration::Broken(names) => {
                names.iter().for_each(|name| self.bind(name.symbol, Binding::Error))
            }
        }
        if self.is_relaxed() && self.scopes.is_global() {
            self.flatten();
        }
    }

    /// Binds a name that must be new in its scope.
    fn declare(&mut self, name: Name, binding: Binding) {
        self.check_not_reserved(name);
        if self.scopes.innermost(name.symbol).any(|earlier| earlier != Binding::Error) {
            self.report(name.token, problems::redeclared(self.text(name.symbol)));
        }
        self.bind(name.symbol, binding);
    }

    fn check_not_reserved(&mut self, name: Name) {
        let text = self.text(name.symbol);
        if text.starts_with("gl_") && !self.dialect.has(EXT_spirv_intrinsics) {
            self.report(name.token, problems::reserved_name(text));
        }
    }

    /// Tells link of a variable, or of a new form of one.
    fn add_variable(&mut self, variable: Variable, token: TokenIndex) -> Id<Variable> {
        let id = self.intern_variable(variable);
        self.out.summary.variables.push((id, token));
        id
    }

    fn intern_variable(&self, mut variable: Variable) -> Id<Variable> {
        if variable.storage == StorageClass::Output && self.is_ext_mesh() {
            variable.qualifiers.flags |= Flags::EXPLICIT_INTERPOLATION;
        }
        self.declarations.variables.intern(variable)
    }

    /// Whether it is a mesh shader by the rules of `GL_EXT_mesh_shader`, and not NVIDIA's.
    fn is_ext_mesh(&self) -> bool {
        self.stage() == Some(Stage::Mesh) && !self.dialect.has(NV_mesh_shader)
    }

    fn symbol(&self, text: &str) -> Symbol {
        self.types.symbols.intern(text)
    }

    fn limit(&self, limit: Limit) -> u32 {
        limit.value(&self.context.options.limits).max(0) as u32
    }

    fn is_vulkan(&self) -> bool {
        self.dialect.target.is_vulkan()
    }

    /// Whether `GL_EXT_vulkan_glsl_relaxed` holds.
    fn is_relaxed(&self) -> bool {
        self.context.options.relaxed.is_some() && self.is_vulkan()
    }

    fn is_es(&self) -> bool {
        self.dialect.version.is_es()
    }

    fn require_stages(&mut self, stages: Stages, subject: Subject, token: TokenIndex) {
        self.require(Gate::ALWAYS.only_in(stages), subject, token);
    }
}
