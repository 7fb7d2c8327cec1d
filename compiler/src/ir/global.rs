//! Module-level instructions: types, constants, variables, and the names of functions.

use super::{Operand, SmallTypes};
use crate::base::{Id, Memo, Symbol, Table};
use crate::spirv::grammar::newer::encoding;
use crate::spirv::{DecorationKind, Need, Op, Opcode, StorageClass, string_words};
use crate::types::Scalar;
use smallvec::SmallVec;
use std::ops::Index;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

pub type Global = Id<Entry>;

/// Literals and globals only.
pub type Operands = SmallVec<Operand, 3>;

/// One instruction. Its notes are a part of its identity, so two structs that differ only in a
/// decoration are two types.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct GlobalData {
    pub op: Opcode,
    pub ty: Option<Global>,
    pub operands: Operands,
    pub notes: Option<Id<Notes>>,
    /// The key of a variable, or the name of a reference type.
    ///
    /// Functions name a variable as their item saw it, and link may put a later form in its place:
    /// globals with one key are one variable. A reference type is an `OpTypePointer` with a storage
    /// class and no pointee, which link supplies.
    pub key: Option<Symbol>,
}

/// What a module says about an instruction outside the instruction itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes {
    pub name: Option<Symbol>,
    pub member_names: Vec<Symbol>,
    pub decorations: Vec<Decoration>,
    pub needs: Vec<Need>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Decoration {
    pub member: Option<u32>,
    pub kind: u32,
    /// With a global among them it is `OpDecorateId`.
    pub operands: SmallVec<Operand, 1>,
    /// The literals are strings.
    pub is_string: bool,
}

impl Decoration {
    pub fn new(member: Option<u32>, kind: DecorationKind, literals: &[u32]) -> Decoration {
        let operands = literals.iter().copied().map(Operand::Literal).collect();
        Decoration { member, kind: kind as u32, operands, is_string: false }
    }
}

impl Clone for GlobalData {
    /// The derived one copies operand by operand.
    fn clone(&self) -> Self {
        GlobalData { operands: Operands::from(&self.operands[..]), ..*self }
    }
}

impl GlobalData {
    pub fn new(op: impl Into<Opcode>, ty: Option<Global>, operands: &[Operand]) -> GlobalData {
        GlobalData { op: op.into(), ty, operands: Operands::from(operands), notes: None, key: None }
    }
}

pub struct Entry {
    data: GlobalData,
    /// Those that a type holds by value.
    small_types: SmallTypes,
}

#[derive(Default)]
pub struct Globals {
    data: Table<Entry>,
    pub notes: Table<Notes>,
    only_names: Memo<Symbol, Id<Notes>>,
    /// The set of nearly every built-in function.
    standard_set: OnceLock<Global>,
    has_small_types: AtomicBool,
}

impl Index<Global> for Globals {
    type Output = GlobalData;

    #[inline]
    fn index(&self, global: Global) -> &GlobalData {
        &self.data[global].data
    }
}

/// The `FPEncoding` of each float that is not an IEEE type.
const FLOAT_ENCODINGS: [(Scalar, u32); 8] = [
    (Scalar::BFloat16, 0),
    (Scalar::E4M3, 4214),
    (Scalar::E5M2, 4215),
    (Scalar::E2M3, encoding::FLOAT6_E2M3_EXT),
    (Scalar::E3M2, encoding::FLOAT6_E3M2_EXT),
    (Scalar::E2M1, encoding::FLOAT4_E2M1_EXT),
    (Scalar::UE8M0, encoding::FLOAT8_UNSIGNED_E8M0_EXT),
    (Scalar::MxInt8, encoding::MX_INT8_EXT),
];

impl Globals {
    pub fn intern(&self, data: GlobalData) -> Global {
        self.data.intern_by(
            &data,
            |&data, known| *data == known.data,
            |data| {
                let small_types = self.small_types_in(data);
                if !small_types.is_empty() {
                    self.has_small_types.store(true, Ordering::Relaxed);
                }
                Entry { small_types, data: data.clone() }
            },
        )
    }

    fn small_types_in(&self, data: &GlobalData) -> SmallTypes {
        match data.op.known() {
            Op::TypeInt | Op::TypeFloat => {
                scalar_of(data).map_or(SmallTypes::empty(), SmallTypes::of)
            }
            Op::TypeVector
            | Op::TypeMatrix
            | Op::TypeArray
            | Op::TypeRuntimeArray
            | Op::TypeStruct
            | Op::TypeVectorIdEXT => data
                .operands
                .iter()
                .filter_map(|operand| operand.as_global())
                .map(|part| self.small_types(part))
                .collect(),
            _ => SmallTypes::empty(),
        }
    }

    /// Most databases have none, which spares a look at each global.
    pub fn has_small_types(&self) -> bool {
        self.has_small_types.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn small_types(&self, ty: Global) -> SmallTypes {
        self.data[ty].small_types
    }

    /// Whether a type holds small types, or points to one that does.
    pub fn touches_small_types(&self, ty: Global) -> bool {
        let pointee = self[ty].operands.get(1).filter(|_| self[ty].op == Op::TypePointer);
        !self.small_types(pointee.and_then(|pointee| pointee.as_global()).unwrap_or(ty)).is_empty()
    }

    /// What is left of a type after all array dimensions.
    pub fn innermost(&self, ty: Global) -> &GlobalData {
        match self.part_type(ty, 0).filter(|_| self[ty].op == Op::TypeArray) {
            Some(element) => self.innermost(element),
            None => &self[ty],
        }
    }

    /// An extended instruction set.
    pub fn import(&self, set: &str) -> Global {
        let import = || {
            let operands = string_words(set).map(Operand::Literal).collect();
            self.intern(GlobalData { operands, ..GlobalData::new(Op::ExtInstImport, None, &[]) })
        };
        if set == "GLSL.std.450" { *self.standard_set.get_or_init(import) } else { import() }
    }

    /// An instruction with no notes.
    pub fn plain(&self, op: impl Into<Opcode>, ty: Option<Global>, operands: &[Operand]) -> Global {
        self.intern(GlobalData::new(op, ty, operands))
    }

    pub fn note(&self, notes: Notes) -> Option<Id<Notes>> {
        (notes != Notes::default()).then(|| self.notes.intern(notes))
    }

    pub fn only_name(&self, name: Symbol) -> Id<Notes> {
        *self
            .only_names
            .get_or(name, || self.notes.intern(Notes { name: Some(name), ..Notes::default() }))
    }

    /// An `OpString`. Its key is its text, which may be a whole file.
    pub fn string(&self, text: Symbol) -> Global {
        self.intern(GlobalData { key: Some(text), ..GlobalData::new(Op::String, None, &[]) })
    }

    pub fn scalar_type(&self, scalar: Scalar) -> Global {
        let bits = Operand::Literal(scalar.bits().into());
        match FLOAT_ENCODINGS.iter().find(|row| row.0 == scalar) {
            Some(&(_, encoding)) => {
                self.plain(Op::TypeFloat, None, &[bits, Operand::Literal(encoding)])
            }
            None if scalar.is_float() => self.plain(Op::TypeFloat, None, &[bits]),
            None if scalar == Scalar::Bool => self.plain(Op::TypeBool, None, &[]),
            None => {
                self.plain(Op::TypeInt, None, &[bits, Operand::Literal(scalar.is_signed().into())])
            }
        }
    }

    /// The scalar that a type is.
    pub fn as_scalar(&self, ty: Global) -> Option<Scalar> {
        scalar_of(&self[ty])
    }

    pub fn pointer_type(&self, storage: StorageClass, pointee: Global) -> Global {
        self.plain(Op::TypePointer, None, &[Operand::Literal(storage as u32), pointee.into()])
    }

    /// The type of a member, element, column or component.
    pub fn part_type(&self, ty: Global, index: u32) -> Option<Global> {
        let index = if self[ty].op == Op::TypeStruct { index as usize } else { 0 };
        self[ty].operands.get(index)?.as_global()
    }

    /// A constant of the type `ty`, which is `scalar`, from a value in the form of
    /// [`crate::types::arithmetic`].
    pub fn scalar_constant(&self, ty: Global, scalar: Scalar, value: u64) -> Global {
        let code = crate::types::arithmetic::encode(scalar, value);
        let words = [code as u32, (code >> 32) as u32].map(Operand::Literal);
        match scalar {
            Scalar::Bool if value == 0 => self.plain(Op::ConstantFalse, Some(ty), &[]),
            Scalar::Bool => self.plain(Op::ConstantTrue, Some(ty), &[]),
            _ => self.plain(Op::Constant, Some(ty), &words[..scalar.bits().div_ceil(32).into()]),
        }
    }
}

fn scalar_of(ty: &GlobalData) -> Option<Scalar> {
    use Operand::Literal;
    match (ty.op.known(), &ty.operands[..]) {
        (Op::TypeBool, _) => Some(Scalar::Bool),
        (Op::TypeInt, &[Literal(bits @ (8 | 16 | 32 | 64)), Literal(signed)]) => {
            Some(Scalar::integer(bits as u8, signed == 1))
        }
        (Op::TypeFloat, [Literal(16)]) => Some(Scalar::F16),
        (Op::TypeFloat, [Literal(32)]) => Some(Scalar::F32),
        (Op::TypeFloat, [Literal(64)]) => Some(Scalar::F64),
        (Op::TypeFloat, &[_, Literal(encoding)]) => {
            FLOAT_ENCODINGS.iter().find(|row| row.1 == encoding).map(|row| row.0)
        }
        _ => None,
    }
}
