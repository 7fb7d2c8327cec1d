//! Makes the built-in variables, blocks and constants that an item names, from their tables.

use super::modes::Used;
use super::problems;
use crate::base::{Id, Symbol, TokenIndex};
use crate::glsl::Stages;
use crate::glsl::limits::Limit;
use crate::glsl::variables::{
    BLOCKS, BuiltinBlock, BuiltinConstant, BuiltinVariable, ConstantValue, Size, Traits,
};
use crate::options::{Limits, Stage, Target};
use crate::spirv::{BuiltIn, Capability, DecorationKind, ExecutionMode, Need, Op, StorageClass};
use crate::tree::intrinsic::Instruction;
use crate::tree::{Binding, ExprId, ExprKind, Intrinsic, IoArray, Variable};
use crate::types::{
    Block, Flags, Length, Member, Operation, Precision, Qualifiers, Scalar, Struct, Type, Types,
};
use crate::typing::Subject;
use crate::typing::glsl::Dialect;
use crate::typing::glsl::checker::Checker;

/// What the tables have for a name.
#[derive(Clone, Copy)]
pub(super) enum Found {
    Variable(&'static BuiltinVariable),
    /// A member of a block with no instance name.
    Member(&'static BuiltinBlock, &'static BuiltinVariable),
    Instance(&'static BuiltinBlock),
    Constant(&'static BuiltinConstant),
}

impl Found {
    fn stages(self) -> Stages {
        match self {
            Found::Variable(row) => row.gate.stages,
            Found::Member(block, _) | Found::Instance(block) => block.gate.stages,
            Found::Constant(row) => row.gate.stages,
        }
    }
}

/// What the stage has under this name, or else what another stage has.
pub(super) fn find(name: &str, stage: Stage) -> Option<Found> {
    let in_blocks = BLOCKS.iter().filter_map(|block| match block.instance {
        "" => {
            block.members.iter().find(|row| row.name == name).map(|row| Found::Member(block, row))
        }
        instance => (instance == name).then_some(Found::Instance(block)),
    });
    let all = || {
        let constant = std::iter::once_with(|| BuiltinConstant::named(name).map(Found::Constant));
        BuiltinVariable::named(name)
            .map(Found::Variable)
            .chain(constant.flatten())
            .chain(in_blocks.clone())
    };
    all().find(|found| found.stages().contains(stage)).or_else(|| all().next())
}

pub(super) fn class_of(is_output: bool) -> StorageClass {
    if is_output { StorageClass::Output } else { StorageClass::Input }
}

/// Before SPIR-V 1.5 one capability of an extension served for both.
fn need_for(need: Need, target: Target) -> Need {
    let is_layer =
        [Capability::ShaderLayer, Capability::ShaderViewportIndex].map(Need::from).contains(&need);
    if is_layer && !target.has_spirv(5) {
        Capability::ShaderViewportIndexLayerEXT.into()
    } else {
        need
    }
}

fn qualifiers_of(row: &BuiltinVariable, dialect: &Dialect, stage: Stage) -> Qualifiers {
    let has_precision = dialect.version.is_es()
        || row.is(Traits::PRECISION_ON_DESKTOP) && dialect.target.is_vulkan();
    let mut qualifiers = Qualifiers {
        precision: if has_precision { row.precision } else { Precision::None },
        needs: row.needs.iter().map(|&need| need_for(need, dialect.target)).collect(),
        ..Qualifiers::default()
    };
    match row.builtin {
        Some(builtin) => qualifiers.set(DecorationKind::BuiltIn, &[builtin as u32]),
        None if stage == Stage::Fragment => qualifiers.set(DecorationKind::Location, &[0]),
        None => {}
    }
    let is_integer = row.ty.scalar().is_some_and(Scalar::is_integer);
    let is_helper = row.builtin == Some(BuiltIn::HelperInvocation);
    for (applies, kind, literals) in [
        (
            stage == Stage::Fragment && is_integer && !row.is(Traits::OUTPUT),
            DecorationKind::Flat,
            &[][..],
        ),
        (row.is(Traits::PATCH), DecorationKind::Patch, &[]),
        (row.is(Traits::PER_VIEW), DecorationKind::PerViewNV, &[]),
        (row.is(Traits::SECONDARY), DecorationKind::Index, &[1]),
        // An invocation can be demoted at any time from SPIR-V 1.6 on.
        (is_helper && dialect.target.has_spirv(6), DecorationKind::Volatile, &[]),
    ] {
        if applies {
            qualifiers.set(kind, literals);
        }
    }
    if row.is(Traits::VOLATILE_IN_RAYS)
        && Stages::RAY_TRACING.contains(stage)
        && stage != Stage::AnyHit
    {
        qualifiers.flags |= Flags::VOLATILE;
    }
    qualifiers
}

/// The variable of a row, with no size where the stage's modes give one.
pub(super) fn variable_of(
    row: &BuiltinVariable,
    types: &Types,
    dialect: &Dialect,
    stage: Stage,
    limits: &Limits,
) -> Variable {
    let name = types.symbols.intern(row.name);
    let ty = match row.array {
        None => row.ty,
        Some(Size::Fixed(length)) => types.array(row.ty, Length::Fixed(length)),
        Some(Size::SampleWords) => {
            let samples = Limit::MaxSamples.value(limits).max(1) as u32;
            types.array(row.ty, Length::Fixed(samples.div_ceil(32)))
        }
        Some(Size::Implicit | Size::Io(_)) => types.array(row.ty, Length::Unsized),
    };
    Variable {
        key: types.symbols.intern(row.first_name()),
        name,
        ty,
        storage: class_of(row.is(Traits::OUTPUT)),
        qualifiers: qualifiers_of(row, dialect, stage),
        initializer: None,
        sized_by: if let Some(Size::Io(io)) = row.array { Some(io) } else { None },
    }
}

impl Checker<'_> {
    /// For a name that no scope has.
    pub(in crate::typing::glsl) fn builtin_variable(
        &mut self,
        name: Symbol,
        token: TokenIndex,
    ) -> Option<Binding> {
        let found = self.find_builtin(name)?;
        self.require_builtin(found, name, token);
        if !found.stages().contains(self.stage()?) {
            return Some(Binding::Error);
        }
        self.note_use(found, token);
        Some(self.builtin_binding(found, name, token))
    }

    /// For a name that the shader has redeclared, and for a member after a dot.
    pub(in crate::typing::glsl) fn note_builtin_use(&mut self, name: Symbol, token: TokenIndex) {
        let (Some(stage), text) = (self.stage(), self.text(name)) else { return };
        let blocks = BLOCKS.iter().filter(|block| block.gate.stages.contains(stage));
        // Where two blocks of a stage have the member, the later asks for less.
        if let Some(row) = blocks.flat_map(|block| block.members).rfind(|row| row.name == text) {
            self.require(row.gate, Subject::Word(row.name), token);
        } else if let Some(found) = self.find_builtin(name) {
            self.note_use(found, token);
        }
    }

    /// The value that the shader sees of a variable that SPIR-V has in another form.
    pub(in crate::typing::glsl) fn adapt_builtin(
        &mut self,
        name: Symbol,
        variable: ExprId,
    ) -> ExprId {
        static TRANSPOSE: Instruction = Instruction::core([Op::Transpose; 4]);
        static BITCAST: Instruction = Instruction::core([Op::Bitcast; 4]);
        let token = self[variable].token;
        let (instruction, operand, ty) =
            match (BuiltinVariable::named(self.text(name)).next(), self[variable].ty) {
                (Some(row), Type::Matrix(scalar, columns, rows)) if row.is(Traits::TRANSPOSED) => {
                    (&TRANSPOSE, variable, Type::Matrix(scalar, rows, columns))
                }
                (Some(row), Type::Vector(scalar, 4)) if row.is(Traits::WIDE_MASK) => {
                    let low = Operation::Swizzle([0, 1].into_iter().collect());
                    (
                        &BITCAST,
                        self.operation(low, Type::Vector(scalar, 2), &[variable], token),
                        Type::Scalar(Scalar::U64),
                    )
                }
                (Some(row), Type::UINT) if row.is(Traits::SIGNED) => {
                    (&BITCAST, variable, Type::INT)
                }
                _ => return variable,
            };
        let operands = self.out.body.lists.push(&[operand]);
        self.add(ExprKind::Intrinsic(Intrinsic::Instruction(instruction), operands), ty, token)
    }

    pub(super) fn find_builtin(&self, name: Symbol) -> Option<Found> {
        let text = match self.text(name) {
            "gl_VertexID" if self.has_index_aliases() => "gl_VertexIndex",
            "gl_InstanceID" if self.has_index_aliases() => "gl_InstanceIndex",
            "gl_HitTEXT" => "gl_RayTmaxEXT",
            "gl_HitTNV" => "gl_RayTmaxNV",
            text => text,
        };
        match find(text, self.stage()?)? {
            // GLSL 1.40 has no blocks of outputs.
            Found::Member(block, row)
                if self.dialect.version.number < 150
                    && block.gate.stages.contains(self.stage()?) =>
            {
                Some(Found::Variable(row))
            }
            found => Some(found),
        }
    }

    fn has_index_aliases(&self) -> bool {
        self.is_relaxed() && self.stage() == Some(Stage::Vertex)
    }

    pub(super) fn require_builtin(&mut self, found: Found, name: Symbol, token: TokenIndex) {
        let gate = match found {
            Found::Variable(row) => row.gate,
            Found::Member(block, row) => row.gate.only_in(block.gate.stages),
            Found::Instance(block) => block.gate,
            Found::Constant(row) => row.gate,
        };
        self.require(gate, Subject::Name(name), token);
        let Found::Variable(row) = found else { return };
        let problem = if row.is(Traits::VULKAN_ONLY) && !self.is_vulkan() {
            problems::only_vulkan(format_args!("`{}`", row.name))
        } else if row.is(Traits::OPENGL_ONLY) && self.is_vulkan() {
            let index = if row.builtin == Some(BuiltIn::VertexId) { "Vertex" } else { "Instance" };
            problems::only_opengl(
                format_args!("`{}`", row.name),
                format_args!("use `gl_{index}Index`"),
            )
        } else if row.is(Traits::LEGACY) && (self.is_es() || self.dialect.version.number >= 420) {
            problems::removed(row.name, "an `out` variable")
        } else {
            return;
        };
        self.report(token, problem);
    }

    /// Some built-ins limit what may be declared once code has used them.
    fn note_use(&mut self, found: Found, token: TokenIndex) {
        if let Found::Variable(row) = found
            && row.is(Traits::UNUSABLE)
        {
            self.require_stages(
                Stages::ALL.except(row.gate.stages),
                Subject::Word(row.name),
                token,
            );
        }
        let used = Used::of(found);
        if self.modes().is_some_and(|modes| !modes.used.contains(used)) {
            self.modes_mut().used |= used;
        }
    }

    /// Notes that code writes an output.
    pub(in crate::typing::glsl) fn note_written(&mut self, builtin: Option<BuiltIn>) {
        if builtin == Some(BuiltIn::FragDepth) && self.stage().is_some() {
            self.modes_mut().used |= Used::WRITTEN_DEPTH;
        }
    }

    pub(super) fn builtin_binding(
        &mut self,
        found: Found,
        name: Symbol,
        token: TokenIndex,
    ) -> Binding {
        match found {
            Found::Variable(row) => {
                let stage = self.stage().unwrap_or(Stage::Vertex);
                let mut variable = variable_of(
                    row,
                    self.types,
                    &self.dialect,
                    stage,
                    &self.context.options.limits,
                );
                match row.builtin {
                    Some(BuiltIn::FragDepth) => variable
                        .qualifiers
                        .needs
                        .push(Need::Mode(ExecutionMode::DepthReplacing as u32)),
                    Some(BuiltIn::FragStencilRefEXT) => variable
                        .qualifiers
                        .needs
                        .push(Need::Mode(ExecutionMode::StencilRefReplacingEXT as u32)),
                    _ => {}
                }
                Binding::Variable(self.sized_builtin(variable))
            }
            Found::Instance(block) => Binding::Variable(self.builtin_block(block)),
            Found::Member(block, row) => {
                let id = self.builtin_block(block);
                let members = self.declarations.variables[id]
                    .block(self.types)
                    .map_or(&[][..], |of| &of.members);
                match members.iter().position(|member| member.name == name) {
                    Some(index) => return Binding::Member(id, index as u32),
                    None if self.has_member(row) => {
                        self.report(token, problems::omitted_member(row.name, block.name))
                    }
                    None => {}
                }
                Binding::Error
            }
            Found::Constant(row) => self.builtin_constant(row, name, token),
        }
    }

    fn sized_builtin(&self, mut variable: Variable) -> Id<Variable> {
        let length = variable.sized_by.and_then(|io| self.io_length(io));
        if let (Some(length), Some(array)) = (length, self.types.as_array(variable.ty)) {
            variable.ty = self.types.array(array.element, Length::Fixed(length));
        }
        self.intern_variable(variable)
    }

    pub(super) fn block_key(&self, block: &BuiltinBlock) -> Symbol {
        self.symbol(if block.instance.is_empty() { block.name } else { block.instance })
    }

    /// The block as the shader has redeclared it, or else as it is by default.
    fn builtin_block(&self, block: &BuiltinBlock) -> Id<Variable> {
        let (key, variables) = (self.block_key(block), &self.declarations.variables);
        let redeclared = self
            .modes()
            .and_then(|modes| modes.blocks.iter().find(|&&id| variables[id].key == key));
        self.sized_builtin(match redeclared {
            Some(&id) => variables[id].clone(),
            None => {
                let members = block.members.iter().filter(|row| self.has_member(row));
                self.block_with(block, members.map(|row| self.builtin_member(block, row)).collect())
            }
        })
    }

    pub(super) fn has_member(&self, row: &BuiltinVariable) -> bool {
        !row.is(Traits::OPTIONAL)
            || row.gate.is_core(self.dialect.version)
            || row.gate.extensions.iter().any(|&extension| self.dialect.has(extension))
    }

    pub(super) fn builtin_member(&self, block: &BuiltinBlock, row: &BuiltinVariable) -> Member {
        let stage = self.stage().unwrap_or(Stage::Vertex);
        let Variable { name, mut ty, mut qualifiers, .. } =
            variable_of(row, self.types, &self.dialect, stage, &self.context.options.limits);
        if row.is(Traits::PER_VIEW) {
            ty = self.types.array(ty, Length::Fixed(self.limit(Limit::MaxMeshViewCountNV)));
        }
        if block.sized_by == Some(IoArray::OutputPrimitives) {
            qualifiers.set(DecorationKind::PerPrimitiveEXT, &[]);
        }
        Member { name, ty, qualifiers, offset: None, align: None }
    }

    pub(super) fn block_with(&self, block: &BuiltinBlock, members: Box<[Member]>) -> Variable {
        let storage = class_of(block.is_output);
        // The mere presence of an extension's member needs its capability.
        let is_present = |row: &&BuiltinVariable| {
            members.iter().any(|member| self.text(member.name) == row.name)
        };
        let optional = block
            .members
            .iter()
            .filter(|row| row.is(Traits::OPTIONAL) && !row.gate.extensions.is_empty());
        let needs = optional.filter(is_present).flat_map(|row| row.needs).copied().collect();
        let of = Struct {
            name: self.symbol(block.name),
            members,
            block: Some(Block { storage, packing: None }),
        };
        let ty = Type::Struct(self.types.structs.intern(of));
        let mut qualifiers = Qualifiers { needs, ..Qualifiers::default() };
        qualifiers.flags.set(
            Flags::PER_INVOCATION,
            block.is_output && self.stage() == Some(Stage::TessControl),
        );
        Variable {
            key: self.block_key(block),
            name: self.symbol(block.instance),
            ty: block.sized_by.map_or(ty, |_| self.types.array(ty, Length::Unsized)),
            storage,
            qualifiers,
            initializer: None,
            sized_by: block.sized_by,
        }
    }

    fn builtin_constant(
        &mut self,
        row: &BuiltinConstant,
        name: Symbol,
        token: TokenIndex,
    ) -> Binding {
        row.needs.iter().for_each(|&need| self.modes_mut().need(need));
        let (types, limits) = (self.types, &self.context.options.limits);
        let in_essl = |precision| if self.is_es() { precision } else { Precision::None };
        let (constant, precision) = match row.value {
            ConstantValue::Int(value) => (types.int(value), Precision::None),
            ConstantValue::Uint(value) => (types.uint(value), Precision::None),
            ConstantValue::Limit(limit) => {
                (types.int(limit.value(limits)), in_essl(Precision::Medium))
            }
            ConstantValue::Limits(axes) => {
                let components =
                    axes.iter().map(|limit| i64::from(limit.value(limits)) as u64).collect();
                (types.known(Type::Vector(Scalar::I32, 3), components), in_essl(Precision::High))
            }
            ConstantValue::WorkgroupSize => {
                let Some(size) =
                    self.modes().and_then(|modes| modes.workgroup_size(types, self.dialect.target))
                else {
                    self.report(token, problems::workgroup_size_unknown());
                    return Binding::Error;
                };
                (size, if self.obeys_precision() { Precision::High } else { Precision::None })
            }
            ConstantValue::OpacityMicromap => {
                let declared = self.modes().and_then(|modes| modes.micromap);
                (declared.unwrap_or(types.scalar_constant(Scalar::Bool, 0)), Precision::None)
            }
            ConstantValue::Struct(members) => {
                let member = |&(name, ty)| Member {
                    name: self.symbol(name),
                    ty,
                    qualifiers: Qualifiers::default(),
                    offset: None,
                    align: None,
                };
                let members = members.iter().map(member).collect();
                return Binding::Type(Type::Struct(types.structs.intern(Struct {
                    name,
                    members,
                    block: None,
                })));
            }
        };
        Binding::Constant(constant, precision)
    }
}
