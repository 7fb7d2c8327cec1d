//! What passes can ask about the world outside their function: settings, types and constants.

use crate::ir::{Function, Global, Globals, Notes, Operand};
use crate::spirv::{Op, StorageClass};
use crate::types::{Scalar, arithmetic};

/// All that the optimisation of a function reads of its unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Settings {
    pub for_size: bool,
    /// From SPIR-V 1.4 on, one `bool` can select between vectors.
    pub selects_vectors: bool,
    /// The entry point rounds or flushes otherwise than constant folding does.
    pub special_floats: bool,
    /// NonSemantic debug information describes functions and variables, so they stay.
    pub keeps_frames: bool,
    /// The entry point must take in all functions, and lose its handles.
    pub legalises: bool,
    /// The most vertices and primitives of a mesh shader.
    pub mesh_limits: Option<[u32; 2]>,
}

pub struct Context<'a> {
    pub globals: &'a Globals,
    pub settings: Settings,
    /// The import of GLSL.std.450.
    pub standard_set: Global,
}

impl<'a> Context<'a> {
    pub fn new(globals: &'a Globals, settings: Settings) -> Context<'a> {
        Context { globals, settings, standard_set: globals.import("GLSL.std.450") }
    }

    pub fn type_of(&self, function: &Function, operand: Operand) -> Option<Global> {
        match operand {
            Operand::Value(value) => function.insts[value].ty,
            Operand::Global(global) => self.globals[global].ty,
            _ => None,
        }
    }

    /// None for a function that returns nothing.
    pub fn result_type(&self, function: &Function) -> Option<Global> {
        self.globals[function.global].ty.filter(|&ty| self.globals[ty].op != Op::TypeVoid)
    }

    pub fn notes(&self, global: Global) -> Option<&'a Notes> {
        self.globals[global].notes.map(|notes| &self.globals.notes[notes])
    }

    /// Whether a type is a pointer into this storage class.
    pub fn points_into(&self, ty: Global, storage: StorageClass) -> bool {
        self.storage(ty) == Some(storage)
    }

    pub fn is_pointer_to(&self, ty: Global, pointee: Option<Global>) -> bool {
        self.points_into(ty, StorageClass::Function) && self.pointee(Some(ty)) == pointee
    }

    pub fn storage(&self, pointer_type: Global) -> Option<StorageClass> {
        let data = &self.globals[pointer_type];
        let class = data.operands.first().filter(|_| data.op == Op::TypePointer)?;
        StorageClass::from_u32(class.as_literal()?)
    }

    pub fn pointee(&self, pointer_type: Option<Global>) -> Option<Global> {
        self.globals[pointer_type?].operands.get(1)?.as_global()
    }

    /// The number of members, elements, columns or components, if no specialization changes it.
    pub fn part_count(&self, ty: Global) -> Option<u32> {
        let data = &self.globals[ty];
        match data.op.known() {
            Op::TypeVector | Op::TypeMatrix => data.operands[1].as_literal(),
            Op::TypeArray => self.index(data.operands[1]),
            Op::TypeStruct => Some(data.operands.len() as u32),
            _ => None,
        }
    }

    /// The type of a part that is known to exist.
    pub fn part_type(&self, ty: Global, index: u32) -> Option<Global> {
        self.globals.part_type(ty, index).filter(|_| Some(index) < self.part_count(ty))
    }

    /// The component type and the width of a vector of up to four.
    pub fn vector(&self, ty: Global) -> Option<(Global, u32)> {
        let data = &self.globals[ty];
        match data.operands[..] {
            [Operand::Global(component), Operand::Literal(width @ ..=4)]
                if data.op == Op::TypeVector =>
            {
                Some((component, width))
            }
            _ => None,
        }
    }

    /// The value of a scalar constant, as [`arithmetic`] holds it.
    pub fn scalar(&self, operand: Operand) -> Option<(Scalar, u64)> {
        let data = &self.globals[operand.as_global()?];
        let code = match (data.op.known(), &data.operands[..]) {
            (Op::ConstantTrue, _) => return Some((Scalar::Bool, 1)),
            (Op::ConstantFalse, _) => return Some((Scalar::Bool, 0)),
            (Op::Constant, &[Operand::Literal(low)]) => low.into(),
            (Op::Constant, &[Operand::Literal(low), Operand::Literal(high)]) => {
                u64::from(high) << 32 | u64::from(low)
            }
            _ => return None,
        };
        let scalar = self.globals.as_scalar(data.ty?)?;
        Some((scalar, arithmetic::decode(scalar, code)))
    }

    /// The value of an integer constant that is used as an index.
    pub fn index(&self, operand: Operand) -> Option<u32> {
        self.scalar(operand)?.1.try_into().ok()
    }

    /// Whether the operand is a constant that no specialization changes.
    pub fn is_constant(&self, operand: Operand) -> bool {
        let constants = Op::ConstantTrue as u16..=Op::ConstantNull as u16;
        operand.as_global().is_some_and(|global| constants.contains(&self.globals[global].op.0))
    }

    /// A part of a constant or of an undefined value.
    pub fn constant_part(&self, constant: Global, index: u32) -> Option<Operand> {
        let data = &self.globals[constant];
        let ty = self.part_type(data.ty?, index)?;
        match data.op.known() {
            Op::ConstantComposite | Op::SpecConstantComposite => {
                data.operands.get(index as usize).copied()
            }
            Op::Undef => Some(self.undefined(ty)),
            _ => None,
        }
    }

    pub fn undefined(&self, ty: Global) -> Operand {
        self.globals.plain(Op::Undef, Some(ty), &[]).into()
    }

    /// Whether `test` holds for a type or for one that it is made of.
    pub fn contains(&self, ty: Global, test: &impl Fn(Global) -> bool) -> bool {
        let data = &self.globals[ty];
        let is_aggregate =
            matches!(data.op.known(), Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray);
        let mut parts = data.operands.iter().filter_map(|part| part.as_global());
        test(ty) || is_aggregate && parts.any(|part| self.contains(part, test))
    }

    /// Whether a phi may have this type: images and samplers must come straight from a load.
    pub fn can_be_value(&self, ty: Global) -> bool {
        let is_handle = |ty: Global| {
            use Op::*;
            let op = self.globals[ty].op.known();
            matches!(op, TypeImage | TypeSampler | TypeSampledImage | TypeAccelerationStructureKHR)
        };
        !self.contains(ty, &is_handle)
    }

    /// Whether a type is a scalar or a vector of them.
    pub fn is_simple(&self, ty: Global) -> bool {
        let op = self.globals[ty].op.known();
        matches!(op, Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector)
    }

    /// Whether the invocations of a group hold values of this type between them.
    pub fn is_cooperative(&self, ty: Option<Global>) -> bool {
        let op = ty.map(|ty| self.globals[ty].op);
        op.is_some_and(|op| op == Op::TypeCooperativeMatrixKHR || op == Op::TypeCooperativeMatrixNV)
    }
}
