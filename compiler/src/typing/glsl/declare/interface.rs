//! The rules for inputs and outputs, be they variables or members of blocks.

use super::problems;
use super::qualifiers::{Stated, Words};
use crate::base::TokenIndex;
use crate::glsl::Extension::*;
use crate::glsl::layouts::{Effect, Special, Storage};
use crate::glsl::limits::Limit;
use crate::glsl::{Gate, Stages};
use crate::options::Stage::{self, *};
use crate::parse::glsl::syntax::Name;
use crate::spirv::{Capability, DecorationKind, Need};
use crate::tree::{IoArray, Variable};
use crate::types::{Flags, Length, Qualifiers, Scalar, Type};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

/// The qualifiers that a stage's inputs or outputs may have.
fn allowed_words(stage: Stage, is_output: bool) -> Words {
    let common = Words::INVARIANT | Words::INTERPOLATION | Words::CENTROID | Words::SAMPLE;
    match (stage, is_output) {
        (Vertex, false) => Words::empty(),
        (Fragment, true) => Words::INVARIANT,
        (Fragment, false) => common | Words::PER_VERTEX | Words::PER_PRIMITIVE,
        (TessControl, true) | (TessEvaluation, false) => common | Words::PATCH,
        (Mesh, true) => common | Words::PER_PRIMITIVE | Words::PER_VIEW,
        (Mesh, false) | (Task, true) => Words::TASK,
        _ => common,
    }
}

/// What a message calls an input or output.
fn describe(stage: Stage, is_output: bool) -> String {
    format!("an {} of a {stage} shader", if is_output { "output" } else { "input" })
}

impl Checker<'_> {
    /// The mode that sizes an input or output with an element for each vertex or primitive.
    pub(super) fn io_array(&self, stated: &Stated) -> Option<IoArray> {
        match (self.stage()?, stated.storage) {
            _ if stated.words.intersects(Words::PATCH | Words::TASK) => None,
            (TessControl | TessEvaluation | Geometry, Storage::IN) => Some(IoArray::InputVertices),
            (Fragment, Storage::IN) if stated.words.contains(Words::PER_VERTEX) => {
                Some(IoArray::InputVertices)
            }
            (Mesh, Storage::OUT) if stated.words.contains(Words::PER_PRIMITIVE) => {
                Some(IoArray::OutputPrimitives)
            }
            (TessControl | Mesh, Storage::OUT) => Some(IoArray::OutputVertices),
            _ => None,
        }
    }

    pub(super) fn is_arrayed(&self, stated: &Stated) -> bool {
        self.io_array(stated).is_some()
    }

    pub(super) fn interface_variable(
        &mut self,
        stated: &Stated,
        variable: &mut Variable,
        name: Name,
    ) {
        self.check_interface(stated);
        if stated.words.contains(Words::TASK) {
            self.report(name.token, problems::needs_block("taskNV"));
        }
        let is_block_only = |effect| {
            matches!(effect, Effect::Special(Special::Offset | Special::Align) | Effect::Packing(_))
        };
        self.forbid_layouts(stated, "an input or output", is_block_only);
        let element = self.size_interface(stated, variable, name);
        self.check_interface_type(stated, element, name);
        if self.lacks_flat(stated, stated.words, element)
            && !stated.qualifiers.has(DecorationKind::BuiltIn)
        {
            self.report(name.token, problems::needs_flat(self.text(name.symbol)));
        }
        self.check_location(stated, element, name.token);
        self.add_words(stated.words, &mut variable.qualifiers);
        if stated.is(Storage::OUT) {
            let buffer = self.route_output(stated, &mut variable.qualifiers);
            if let Some(offset) = stated.special(Special::XfbOffset) {
                self.capture(buffer, offset, variable.ty, name);
                variable.qualifiers.set(DecorationKind::Offset, &[offset]);
            }
        }
    }

    /// Checks that the stage has such inputs or outputs at all, and with these qualifiers.
    pub(super) fn check_interface(&mut self, stated: &Stated) {
        let Some(stage) = self.stage() else { return };
        let is_output = stated.is(Storage::OUT);
        let has_any = match stage {
            Vertex | TessControl | TessEvaluation | Geometry | Fragment => true,
            Mesh => is_output || stated.words.contains(Words::TASK),
            _ => stage == Task && stated.words.contains(Words::TASK),
        };
        let is_builtin = stated.qualifiers.has(DecorationKind::BuiltIn);
        if !has_any && !is_builtin {
            let word = if is_output { "out" } else { "in" };
            let place = format_args!("the globals of {stage} shaders");
            self.report(stated.token, problems::misplaced_qualifier(word, place));
        }
        self.check_words(stated, is_output);
        if stated.decoration(DecorationKind::Location).is_some() {
            let gate = match (stage, is_output) {
                (Vertex, false) | (Fragment, true) => Gate::since(330, 0)
                    .or(&[ARB_explicit_attrib_location, ARB_separate_shader_objects]),
                _ => Gate::since(410, 0).or(&[ARB_separate_shader_objects]),
            };
            self.require(gate, Subject::Word("location"), stated.token);
        }
    }

    pub(super) fn check_words(&mut self, stated: &Stated, is_output: bool) {
        let Some(stage) = self.stage().filter(|_| !stated.words.is_empty()) else { return };
        let mut forbidden = !allowed_words(stage, is_output);
        if !is_output && (self.is_es() || self.dialect.version.number >= 420) {
            forbidden |= Words::INVARIANT;
        }
        if stated.words.contains(Words::PATCH) {
            forbidden |= Words::INTERPOLATION;
        }
        if stated.words.intersects(forbidden) {
            self.forbid(stated, forbidden, Flags::empty(), &describe(stage, is_output));
        }
    }

    /// Sizes the dimension of vertices or primitives, and gives the type of one of them.
    pub(super) fn size_interface(
        &mut self,
        stated: &Stated,
        variable: &mut Variable,
        name: Name,
    ) -> Type {
        if self.lengths(variable.ty).skip(1).any(|length| matches!(length, Length::Specialized(..)))
        {
            self.report(name.token, problems::inner_specialized_size(self.text(name.symbol)));
        }
        let Some(io) = self.io_array(stated) else { return variable.ty };
        let Some(array) = self.types.as_array(variable.ty) else {
            if stated.decoration(DecorationKind::PassthroughNV).is_none() {
                let each = if io == IoArray::OutputPrimitives { "primitive" } else { "vertex" };
                self.report(name.token, problems::needs_array(self.text(name.symbol), each));
            }
            return variable.ty;
        };
        variable.sized_by = Some(io);
        variable.ty = self.sized_io_array(variable.ty, io, name);
        if self.stage() == Some(TessControl) && stated.is(Storage::OUT) {
            variable.qualifiers.flags |= Flags::PER_INVOCATION;
        }
        array.element
    }

    /// Holds a stated size against the stage's, or fills that in if it is known.
    pub(super) fn sized_io_array(&mut self, ty: Type, io: IoArray, name: Name) -> Type {
        let Some(array) = self.types.as_array(ty) else { return ty };
        let (declared, wanted) = (array.length.default_value(), self.io_length(io));
        let implied = self.modes().and_then(|modes| modes.implied_lengths[io as usize]);
        match (declared, wanted.or(implied)) {
            (Some(size), Some(wanted)) if size != wanted => self.report(
                name.token,
                problems::array_size_conflict(self.text(name.symbol), size, wanted),
            ),
            (Some(size), None) => self.modes_mut().implied_lengths[io as usize] = Some(size),
            _ => {}
        }
        match wanted.filter(|_| declared.is_none()) {
            Some(length) => self.types.array(array.element, Length::Fixed(length)),
            None => ty,
        }
    }

    /// Sizes the dimension of views of a `perviewNV` output, which follows that of the vertices.
    pub(super) fn with_views(
        &mut self,
        words: Words,
        ty: Type,
        is_arrayed: bool,
        name: Name,
    ) -> Type {
        if !words.contains(Words::PER_VIEW) || ty.is_error() {
            return ty;
        }
        let (text, views) = (self.text(name.symbol), self.limit(Limit::MaxMeshViewCountNV));
        let problem = match self.types.as_array(ty) {
            None => problems::needs_array(text, "view"),
            Some(array) if is_arrayed => {
                let element = self.with_views(words, array.element, false, name);
                return self.types.array(element, array.length);
            }
            Some(array) => match array.length.default_value() {
                Some(size) if size != views => problems::array_size_conflict(text, size, views),
                _ => return self.types.array(array.element, Length::Fixed(views)),
            },
        };
        self.report(name.token, problem);
        Type::Error
    }

    /// Whether it is an input that cannot be interpolated, and does not say so.
    pub(super) fn lacks_flat(&self, stated: &Stated, words: Words, ty: Type) -> bool {
        let is_exact = |scalar: Scalar| scalar.is_integer() || scalar == Scalar::F64;
        stated.is(Storage::IN)
            && self.stage() == Some(Fragment)
            && !words.intersects(Words::FLAT | Words::EXPLICIT | Words::PER_VERTEX)
            && self.types.contains(ty, &|ty| ty.scalar().is_some_and(is_exact))
    }

    /// `stated` are the qualifiers of the variable, or of the member's block.
    pub(super) fn check_interface_type(&mut self, stated: &Stated, ty: Type, name: Name) {
        let Some(stage) = self.stage() else { return };
        if stated.qualifiers.has(DecorationKind::BuiltIn) {
            return;
        }
        let is_output = stated.is(Storage::OUT);
        if let Some(what) = self.unfit_for_interface(stage, is_output, ty) {
            return self
                .report(name.token, problems::interface_type(describe(stage, is_output), what));
        }
        let has =
            |test: fn(Scalar) -> bool| self.types.contains(ty, &|ty| ty.scalar().is_some_and(test));
        match (stage, is_output) {
            (Vertex, false) if has(|scalar| scalar == Scalar::F64) => {
                let gate = Gate::desktop(410).or(&[ARB_vertex_attrib_64bit, NV_gpu_shader5]);
                self.require(gate, Subject::Phrase("a vertex input of doubles"), name.token);
            }
            _ if has(|scalar| scalar.bits() == 8) => self.require_arithmetic(ty, name.token),
            _ => {}
        }
    }

    fn unfit_for_interface(&self, stage: Stage, is_output: bool, ty: Type) -> Option<&'static str> {
        let (types, inner) = (self.types, self.types.innermost(ty));
        let has = |test: &dyn Fn(Type) -> bool| types.contains(ty, &test);
        let (is_attribute, is_colour) =
            (stage == Vertex && !is_output, stage == Fragment && is_output);
        let is_plain_es = self.is_es() && matches!(stage, Vertex | Fragment);
        let is_aggregate = |ty| matches!(ty, Type::Array(_) | Type::Struct(_));
        Some(match inner {
            _ if has(&|ty| ty.scalar() == Some(Scalar::Bool)) => "a `bool`",
            _ if has(&|ty| ty.scalar().is_some_and(Scalar::is_storage_float)) => {
                "this kind of float"
            }
            _ if has(&|ty| types.is_opaque(ty)) => "an opaque type",
            _ if has(&|ty| types.as_generic(ty).is_some_and(|of| of.is_numeric())) => {
                "a cooperative type or a long vector"
            }
            _ if has(&|ty| matches!(ty, Type::Reference(_))) => {
                "a reference: pass a `uint64_t` or a `uvec2` instead"
            }
            Type::Struct(_) if is_attribute || is_colour => "a struct",
            Type::Matrix(..) if is_colour => "a matrix",
            _ if is_colour && inner.scalar().is_some_and(|scalar| scalar.bits() == 64) => {
                "a 64-bit type"
            }
            _ if is_attribute
                && ty != inner
                && (self.is_es() || self.dialect.version.number < 150) =>
            {
                "an array"
            }
            _ if is_plain_es
                && types.as_array(ty).is_some_and(|array| is_aggregate(array.element)) =>
            {
                "an array of arrays or structs"
            }
            Type::Struct(id)
                if is_plain_es
                    && types.structs[id].members.iter().any(|member| is_aggregate(member.ty)) =>
            {
                "a struct with arrays or structs in it"
            }
            _ => return None,
        })
    }

    pub(super) fn check_location(&mut self, stated: &Stated, ty: Type, token: TokenIndex) {
        let has_location = stated.decoration(DecorationKind::Location).is_some();
        if stated.decoration(DecorationKind::Index).is_some() && !has_location {
            self.report(token, problems::layout_lacks("index", "location"));
        }
        let Some(component) = stated.decoration(DecorationKind::Component) else { return };
        let inner = self.types.innermost(ty);
        let problem = match (inner.scalar(), inner.width()) {
            _ if !has_location => problems::layout_lacks("component", "location"),
            (Some(scalar), Some(width)) => {
                let each = scalar.bytes().div_ceil(4);
                if component % each == 0 && component + each * u32::from(width) <= 4 {
                    return;
                }
                problems::component_overflow(self.types.display(inner), component)
            }
            _ if inner.is_error() => return,
            _ => problems::misplaced_layout("component", "a matrix or a struct"),
        };
        self.report(token, problem);
    }

    /// Turns the qualifiers of inputs and outputs into decorations and needs.
    pub(super) fn add_words(&self, words: Words, qualifiers: &mut Qualifiers) {
        words.decorations().for_each(|kind| qualifiers.set(kind, &[]));
        let needs = &mut qualifiers.needs;
        if words.contains(Words::SAMPLE) {
            needs.push(Capability::SampleRateShading.into());
        }
        if words.contains(Words::PER_PRIMITIVE) && self.stage() == Some(Fragment) {
            let is_nv = self.dialect.has(NV_mesh_shader);
            needs.push(
                if is_nv { Capability::MeshShadingNV } else { Capability::MeshShadingEXT }.into(),
            );
        }
        if words.contains(Words::PER_VERTEX) {
            let extension = match self.dialect.has(NV_fragment_shader_barycentric) {
                true => "SPV_NV_fragment_shader_barycentric",
                false => "SPV_KHR_fragment_shader_barycentric",
            };
            needs.extend([Capability::FragmentBarycentricKHR.into(), Need::Extension(extension)]);
        }
        if words.contains(Words::EXPLICIT) {
            needs.push(Need::Extension("SPV_AMD_shader_explicit_vertex_parameter"));
            qualifiers.flags |= Flags::EXPLICIT_INTERPOLATION;
        }
    }

    pub(super) fn check_interface_block(&mut self, stated: &Stated) {
        self.check_interface(stated);
        let (stages, what) = match stated.is(Storage::OUT) {
            true => (Stages::ALL.except(Stages::FRAGMENT), "a block of outputs"),
            false => (Stages::ALL.except(Stages::VERTEX), "a block of inputs"),
        };
        let extensions = &[EXT_shader_io_blocks, OES_shader_io_blocks, ARB_separate_shader_objects];
        self.require(
            Gate::since(150, 320).or(extensions).only_in(stages),
            Subject::Phrase(what),
            stated.token,
        );
        if stated.decoration(DecorationKind::Location).is_some() {
            let gate = Gate::since(440, 0).or(&[ARB_enhanced_layouts]);
            self.require(gate, Subject::Phrase("the location of a block"), stated.token);
        }
        let of_members = Words::INVARIANT | Words::INTERPOLATION | Words::CENTROID | Words::SAMPLE;
        self.forbid(stated, of_members, Flags::empty(), "a block, only on its members");
    }
}
