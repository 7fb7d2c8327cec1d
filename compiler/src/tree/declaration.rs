//! What items declare to each other and tell link. All of it is interned by content, so a user of
//! a name depends on what the name means and not on the text that declared it.

use super::LocalId;
use crate::base::{Id, Symbol, Table, TokenIndex};
use crate::options::Stage;
use crate::spirv::{BuiltIn, DecorationKind, Need, Opcode, StorageClass};
use crate::types::{Argument, Constant, Flags, Precision, Qualifiers, Struct, Type, Types};

#[derive(Default)]
pub struct Declarations {
    pub variables: Table<Variable>,
    pub signatures: Table<Signature>,
    pub referents: Table<Referent>,
}

/// What a name means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// Its declaration had an error.
    Error,
    Local(LocalId),
    Variable(Id<Variable>),
    /// A member of a block with no instance name.
    Member(Id<Variable>, u32),
    Constant(Constant, Precision),
    Type(Type),
    /// The name of a `buffer_reference` block, which is a type. None until its members are known.
    Reference(Option<Id<Referent>>),
    /// The name of any other block, which is only reserved.
    Block(StorageClass),
    Function(Id<Signature>),
    /// A row of a table that only the language's own typing reads.
    Entity(u32),
}

/// A global variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// The same in every redeclaration of this variable, and in no other variable of the unit.
    pub key: Symbol,
    /// Empty for a block with no instance name.
    pub name: Symbol,
    pub ty: Type,
    /// A buffer is `StorageBuffer` for every target; lowering knows the older form.
    pub storage: StorageClass,
    pub qualifiers: Qualifiers,
    /// Goes into the `OpVariable`. Other initial values are assigned as the entry point starts.
    pub initializer: Option<Constant>,
    /// The mode that sizes the outer array, if the source leaves it unsized.
    pub sized_by: Option<IoArray>,
}

impl Variable {
    /// The block that it is, or is an array of.
    pub fn block<'a>(&self, types: &'a Types) -> Option<&'a Struct> {
        types.as_struct(types.innermost(self.ty)).filter(|of| of.block.is_some())
    }

    /// Its name, or that of its block if it has none.
    pub fn display_name<'a>(&self, types: &'a Types) -> &'a str {
        let name = &types.symbols[self.name];
        self.block(types)
            .filter(|_| name.is_empty())
            .map_or(name, |block| &types.symbols[block.name])
    }

    /// Whether it has a descriptor set and a binding.
    pub fn is_descriptor(&self, types: &Types) -> bool {
        !self.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP)
            && match self.storage {
                StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::TileAttachmentQCOM => true,
                StorageClass::UniformConstant => types.is_opaque(types.innermost(self.ty)),
                _ => false,
            }
    }

    /// Some if it is the position that the stage writes, or the block that has it as this member.
    pub fn position_member(&self, types: &Types) -> Option<Option<usize>> {
        let is_position = |qualifiers: &Qualifiers| {
            self.storage == StorageClass::Output && qualifiers.builtin() == Some(BuiltIn::Position)
        };
        match types.as_struct(self.ty) {
            Some(block) => {
                block.members.iter().position(|member| is_position(&member.qualifiers)).map(Some)
            }
            None => is_position(&self.qualifiers).then_some(None),
        }
    }

    /// Gives memory qualifiers to it and to the members of its block, or takes them away.
    pub fn set_memory_flags(&mut self, types: &Types, flags: Flags, on: bool) {
        self.qualifiers.flags.set(flags, on);
        if let Some(mut block) = types.as_struct(self.ty).cloned() {
            block.members.iter_mut().for_each(|member| member.qualifiers.flags.set(flags, on));
            self.ty = Type::Struct(types.structs.intern(block));
        }
    }

    pub fn is_writable(&self) -> bool {
        use StorageClass::*;
        !matches!(
            self.storage,
            Input | Uniform | UniformConstant | PushConstant | ShaderRecordBufferKHR
        ) && !self.qualifiers.flags.contains(Flags::READONLY)
    }
}

/// Whether built-in functions of ray tracing name variables of this class by their location.
pub fn is_payload(storage: StorageClass) -> bool {
    use StorageClass::*;
    matches!(
        storage,
        RayPayloadKHR
            | IncomingRayPayloadKHR
            | CallableDataKHR
            | IncomingCallableDataKHR
            | HitObjectAttributeNV
            | HitObjectAttributeEXT
    )
}

/// Arrays with an element for each vertex or primitive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IoArray {
    InputVertices,
    OutputVertices,
    OutputPrimitives,
    /// `gl_PrimitiveIndicesNV`.
    OutputIndices,
}

/// The block behind a [`Type::Reference`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Referent {
    /// A [`Type::Struct`].
    pub block: Type,
    /// What `buffer_reference_align` says, if it is there.
    pub alignment: Option<u32>,
}

/// All that a caller knows of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: Symbol,
    pub parameters: Box<[Parameter]>,
    pub result: Type,
    pub result_precision: Precision,
    /// The function is this instruction, and has no body.
    pub instruction: Option<Box<SpirvInstruction>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    pub ty: Type,
    /// Has `Flags::IN`, `Flags::OUT` or both.
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SpirvInstruction {
    /// An extended instruction set; with one, `opcode` is a number in it.
    pub set: Option<Symbol>,
    pub opcode: Opcode,
    pub needs: Vec<Need>,
    pub variadic: bool,
}

/// The head of a function that has a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub signature: Id<Signature>,
    /// SPIR-V's function control mask.
    pub control: u32,
    /// What its attributes ask of the module.
    pub needs: Vec<Need>,
    /// The name, and the closing brace.
    pub token: TokenIndex,
    pub end: TokenIndex,
}

/// What link needs to know of an item, whether or not it is ever called.
#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    /// The variables that it declares or redeclares, each at its name.
    pub variables: Vec<(Id<Variable>, TokenIndex)>,
    /// The variables that its code names, each once.
    pub uses: Vec<Id<Variable>>,
    /// The functions that it calls or passes, each once.
    pub calls: Vec<(Id<Signature>, TokenIndex)>,
    pub indices: Vec<IndexUse>,
    /// Specialization constants that it declares, which a module has even if they are unused.
    pub constants: Vec<(Constant, TokenIndex)>,
    pub referents: Vec<Id<Referent>>,
    /// Decorations that a variable, named by its key, gets from the way it is used.
    pub decorations: Vec<(Symbol, DecorationKind)>,
    /// Whether it begins a fragment interlock.
    pub interlocks: bool,
    /// It has a cooperative type or a coherent reference, which only the Vulkan memory model has.
    pub needs_memory_model: bool,
    /// It joins a texture with a sampler for depth comparison.
    pub compares_depth: bool,
    /// It has handles, or an interpolation of an input's value.
    pub needs_legalising: bool,
    /// What is an error only if the entry point reaches it.
    pub restrictions: Vec<Restriction>,
    /// The resources that it takes as parameters, for the naming of blocks.
    pub passed_blocks: Vec<Type>,
    /// The keys of buffers that it writes although they are declared to be only read.
    pub written: Vec<Symbol>,
    pub demands: Demands,
    /// What the module needs if the item is reached, or if a variable of it is used.
    pub needs: Vec<Need>,
    /// The resources, by their keys, that are not bound by the common rules.
    pub placements: Vec<(Symbol, Placement)>,
    /// It declares a struct of resources, each of which is a variable.
    pub splits_resources: bool,
    /// The key of the shared variable that it hands to mesh shaders.
    pub task_payload: Option<Symbol>,
}

bitflags::bitflags! {
    /// What code asks of the entry point that reaches it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Demands: u8 {
        /// The invocations must run in quads.
        const DERIVATIVES = 1 << 0;
        /// They run in quads if the size of the group allows it.
        const QUADS = 1 << 1;
        /// It uses a rasterizer-ordered view.
        const ORDER = 1 << 2;
        /// It reads inputs at the vertices of their primitive.
        const VERTEX_ATTRIBUTES = 1 << 3;
    }
}

/// How a resource comes by its binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// The source names the binding itself and no register, so it is not shifted.
    Fixed,
    /// A sampler that is the half of a combined descriptor, and is shifted as its texture.
    Combined,
    /// Another view of the resource with this key.
    ViewOf(Symbol),
    /// The counter of the buffer with this key.
    CounterOf(Symbol),
    /// A view of a heap. All of one name share a binding. They come last, by this rank.
    Heap(u8),
}

/// A feature that only some stages and targets have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Restriction {
    pub what: &'static str,
    /// None for all.
    pub stages: &'static [Stage],
    /// The least minor version of SPIR-V.
    pub spirv: u8,
    pub token: TokenIndex,
}

/// An index into an unsized array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IndexUse {
    /// The [`Variable::key`].
    pub variable: Symbol,
    /// The member of the block, or None for the variable's own outer array.
    pub member: Option<u32>,
    /// None if it is not constant.
    pub index: Option<u32>,
    pub token: TokenIndex,
}

/// An execution mode.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mode {
    pub kind: u32,
    pub arguments: Vec<Argument>,
}

/// What a whole shader says about its stage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pipeline {
    pub execution_model: u32,
    pub modes: Vec<Mode>,
    pub needs: Vec<Need>,
    /// Constants that the module has even if no code uses them, such as the workgroup size.
    pub constants: Vec<Constant>,
    /// Variables that the module has even if no code uses them.
    pub variables: Vec<Variable>,
    /// Each transform feedback buffer that has a stride, with that stride.
    pub xfb_strides: Vec<(u32, u32)>,
    /// By [`IoArray`].
    pub array_lengths: [Option<u32>; 4],
    pub resources: ResourceRules,
    /// The stage, if the entry point names it.
    pub stage: Option<Stage>,
    /// Its groups run in quads.
    pub has_derivatives: bool,
    /// `discard` leaves a helper invocation, whatever the target.
    pub demotes: bool,
}

/// How a language wants its resources linked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceRules {
    pub unbound: Unbound,
    /// Globals that no reached code names are left out, but for inputs and outputs.
    pub drops_unused: bool,
    /// A buffer that is only read is shifted as a texture, and all that is written as an unordered
    /// access view.
    pub shifts_by_register: bool,
    /// The type of an image does not say whether it holds depths.
    pub unknown_depth: bool,
    /// A buffer is decorated with its counter.
    pub names_counters: bool,
}

/// What becomes of a resource with no binding, unless the options have one assigned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unbound {
    #[default]
    Refused,
    Zero,
    /// It gets the next free one, whether or not it is used.
    Assigned,
}

impl Pipeline {
    /// An interlock for which no layout names an order is ordered by pixel.
    pub fn order_interlock(&mut self) {
        use crate::spirv::{Capability, ExecutionMode::*};
        let orders = PixelInterlockOrderedEXT as u32..=ShadingRateInterlockUnorderedEXT as u32;
        if !self.modes.iter().any(|mode| orders.contains(&mode.kind)) {
            self.modes.push(Mode { kind: PixelInterlockOrderedEXT as u32, arguments: Vec::new() });
            self.needs.push(Capability::FragmentShaderPixelInterlockEXT.into());
        }
    }
}
