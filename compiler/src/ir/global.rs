//! Module-level instructions: types, constants, variables, and the names of functions.

use super::Operand;
use crate::base::{Id, Symbol, Table};
use crate::spirv::{DecorationKind, Need, Op, Opcode, StorageClass, string_words};
use crate::types::Scalar;
use smallvec::SmallVec;
use std::ops::Index;

pub type Global = Id<GlobalData>;

/// Literals and globals only.
pub type Operands = SmallVec<[Operand; 3]>;

/// One instruction. Its notes are a part of its identity, so two structs that differ only in a
/// decoration are two types.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    pub operands: SmallVec<[Operand; 1]>,
    /// The literals are strings.
    pub is_string: bool,
}

impl Decoration {
    pub fn new(member: Option<u32>, kind: DecorationKind, literals: &[u32]) -> Decoration {
        let operands = literals.iter().copied().map(Operand::Literal).collect();
        Decoration { member, kind: kind as u32, operands, is_string: false }
    }
}

impl GlobalData {
    pub fn new(op: impl Into<Opcode>, ty: Option<Global>, operands: &[Operand]) -> GlobalData {
        GlobalData {
            op: op.into(),
            ty,
            operands: Operands::from_slice(operands),
            notes: None,
            key: None,
        }
    }
}

#[derive(Default)]
pub struct Globals {
    data: Table<GlobalData>,
    pub notes: Table<Notes>,
}

impl Index<Global> for Globals {
    type Output = GlobalData;

    #[inline]
    fn index(&self, global: Global) -> &GlobalData {
        &self.data[global]
    }
}

/// The `FPEncoding` and the capability of each float that is not an IEEE type.
const FLOAT_ENCODINGS: [(Scalar, u32); 8] = [
    (Scalar::BFloat16, 0),
    (Scalar::E4M3, 4214),
    (Scalar::E5M2, 4215),
    (Scalar::E2M3, 4223),
    (Scalar::E3M2, 4224),
    (Scalar::E2M1, 4225),
    (Scalar::UE8M0, 4226),
    (Scalar::MxInt8, 4227),
];

impl Globals {
    pub fn intern(&self, data: GlobalData) -> Global {
        self.data.intern(data)
    }

    /// An instruction with no notes.
    pub fn plain(&self, op: impl Into<Opcode>, ty: Option<Global>, operands: &[Operand]) -> Global {
        self.intern(GlobalData::new(op, ty, operands))
    }

    pub fn note(&self, notes: Notes) -> Option<Id<Notes>> {
        (notes != Notes::default()).then(|| self.notes.intern(notes))
    }

    /// An `OpString` or `OpExtInstImport`.
    pub fn text(&self, op: Op, text: &str) -> Global {
        let operands = string_words(text).map(Operand::Literal).collect();
        self.intern(GlobalData { operands, ..GlobalData::new(op, None, &[]) })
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
        use Operand::Literal;
        match (self[ty].op.known(), &self[ty].operands[..]) {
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
