//! The names and operands of instructions and enumerants: rspirv's grammar, and rows for what is
//! newer than it.

use std::borrow::Cow;
use std::sync::LazyLock;

use rspirv::binary::Disassemble;
use rspirv::dr::Operand as Parsed;
use rspirv::grammar::{self, LogicalOperand, OperandKind as Kind, OperandQuantifier};
use rspirv::spirv;
use rustc_hash::FxHashMap;

use crate::spirv::grammar::newer::{self, capability, decoration, encoding, mode};
use crate::spirv::{Op, Opcode};

/// The name of an instruction, without `Op`, and its operands.
pub(super) type Form = (&'static str, &'static [LogicalOperand]);

const fn one(kind: Kind) -> LogicalOperand {
    LogicalOperand { kind, quantifier: OperandQuantifier::One }
}

const TYPE: LogicalOperand = one(Kind::IdResultType);
const RESULT: LogicalOperand = one(Kind::IdResult);
const ID: LogicalOperand = one(Kind::IdRef);
const LITERAL: LogicalOperand = one(Kind::LiteralInteger);
const LITERALS: LogicalOperand =
    LogicalOperand { kind: Kind::LiteralInteger, quantifier: OperandQuantifier::ZeroOrMore };
const MAYBE_ID: LogicalOperand =
    LogicalOperand { kind: Kind::IdRef, quantifier: OperandQuantifier::ZeroOrOne };
const MAYBE_IMAGE_OPERANDS: LogicalOperand =
    LogicalOperand { kind: Kind::ImageOperands, quantifier: OperandQuantifier::ZeroOrOne };

const NEWER_INSTRUCTIONS: &[(Opcode, Form)] = &[
    (newer::BITCAST_EXTRACT_EXT, ("BitcastExtractEXT", &[TYPE, RESULT, ID, ID])),
    (
        newer::IMAGE_GATHER_QCOM,
        ("ImageGatherQCOM", &[TYPE, RESULT, ID, ID, ID, ID, MAYBE_IMAGE_OPERANDS]),
    ),
    (newer::ABORT_KHR, ("AbortKHR", &[ID, ID])),
    (newer::CONSTANT_DATA_KHR, ("ConstantDataKHR", &[TYPE, RESULT, LITERALS])),
    (newer::SPEC_CONSTANT_DATA_KHR, ("SpecConstantDataKHR", &[TYPE, RESULT, LITERALS])),
    (newer::POISON_KHR, ("PoisonKHR", &[TYPE, RESULT])),
    (newer::FREEZE_KHR, ("FreezeKHR", &[TYPE, RESULT, ID])),
    (
        newer::COOPERATIVE_MATRIX_GET_COORDINATE_EXT,
        ("CooperativeMatrixGetCoordinateEXT", &[TYPE, RESULT, ID, ID]),
    ),
    (newer::FDOT2_MIX_ACC32_VALVE, ("FDot2MixAcc32VALVE", &[TYPE, RESULT, ID, ID, ID])),
    (newer::FDOT2_MIX_ACC16_VALVE, ("FDot2MixAcc16VALVE", &[TYPE, RESULT, ID, ID, ID])),
    (newer::FDOT4_MIX_ACC32_VALVE, ("FDot4MixAcc32VALVE", &[TYPE, RESULT, ID, ID, ID])),
    // It has gained an operand.
    (
        Opcode::of(Op::HitObjectRecordFromQueryEXT),
        ("HitObjectRecordFromQueryEXT", &[ID, ID, ID, ID, MAYBE_ID]),
    ),
];

pub(super) fn instruction(opcode: u32) -> Option<Form> {
    match NEWER_INSTRUCTIONS.iter().find(|row| u32::from(row.0.0) == opcode) {
        Some(row) => Some(row.1),
        None => grammar::INSTRUCTION_TABLE.lookup_opcode(opcode).map(|i| (i.opname, i.operands)),
    }
}

/// The instruction of this name, without `Op`.
pub(super) fn instruction_named(name: &str) -> Option<(Opcode, &'static [LogicalOperand])> {
    type Known = FxHashMap<&'static str, (Opcode, &'static [LogicalOperand])>;
    static KNOWN: LazyLock<Known> = LazyLock::new(|| {
        let older = grammar::INSTRUCTION_TABLE.iter();
        let older = older.map(|row| (row.opname, (Opcode::of(row.opcode), row.operands)));
        let newer = NEWER_INSTRUCTIONS.iter().map(|&(opcode, form)| (form.0, (opcode, form.1)));
        older.chain(newer).collect()
    });
    by_any_vendor(name, |name| KNOWN.get(name).copied())
}

/// Looks `name` up. What moved to another vendor, or into the core, is found by its other names too.
fn by_any_vendor<T>(name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
    const VENDORS: [&str; 5] = ["KHR", "EXT", "NV", "INTEL", "GOOGLE"];
    find(name).or_else(|| {
        let stem = VENDORS.iter().find_map(|vendor| name.strip_suffix(vendor))?;
        find(stem).or_else(|| VENDORS.iter().find_map(|vendor| find(&[stem, vendor].concat())))
    })
}

fn extended_set(set: &str) -> Option<&'static grammar::InstructionTable<grammar::ExtInstOp>> {
    // Later versions of the debug information only add instructions.
    let is_debug_info = set.starts_with("NonSemantic.Shader.DebugInfo.");
    grammar::ext_inst_table(if is_debug_info { "NonSemantic.Shader.DebugInfo.100" } else { set })
}

/// The name of an instruction of the imported set `set`.
pub(super) fn extended_instruction(set: &str, number: u32) -> Option<&'static str> {
    Some(extended_set(set)?.lookup_opcode(number)?.opname)
}

pub(super) fn extended_instruction_named(set: &str, name: &str) -> Option<u32> {
    extended_set(set)?.iter().find(|row| row.opname == name).map(|row| row.opcode.into())
}

/// Enumerants and mask bits that rspirv lacks, or cannot spell.
#[rustfmt::skip]
const MORE_ENUMERANTS: &[(Kind, u32, &str, &[LogicalOperand])] = &[
    (Kind::Capability, capability::FLOAT6_EXT, "Float6EXT", &[]),
    (Kind::Capability, capability::FLOAT4_EXT, "Float4EXT", &[]),
    (Kind::Capability, capability::FLOAT8_UNSIGNED_E8M0_EXT, "Float8UnsignedE8M0EXT", &[]),
    (Kind::Capability, capability::MX_INT8_EXT, "MXInt8EXT", &[]),
    (Kind::Capability, capability::BITCAST_EXTRACT_EXT, "BitcastExtractEXT", &[]),
    (Kind::Capability, capability::MULTIPLE_WAIT_QUEUES_QCOM, "MultipleWaitQueuesQCOM", &[]),
    (Kind::Capability, capability::IMAGE_GATHER_LINEAR_QCOM, "ImageGatherLinearQCOM", &[]),
    (Kind::Capability, capability::IMAGE_GATHER_EXTENDED_MODES_QCOM, "ImageGatherExtendedModesQCOM", &[]),
    (Kind::Capability, capability::ABORT_KHR, "AbortKHR", &[]),
    (Kind::Capability, capability::CONSTANT_DATA_KHR, "ConstantDataKHR", &[]),
    (Kind::Capability, capability::POISON_FREEZE_KHR, "PoisonFreezeKHR", &[]),
    (Kind::Capability, capability::WEAK_LINKAGE_AMD, "WeakLinkageAMD", &[]),
    (Kind::Capability, capability::COOPERATIVE_MATRIX_CONVERSIONS_EXT, "CooperativeMatrixConversionsEXT", &[]),
    (Kind::Capability, capability::COOPERATIVE_MATRIX_GET_COORDINATE_EXT, "CooperativeMatrixGetCoordinateEXT", &[]),
    (Kind::Capability, capability::COOPERATIVE_MATRIX_DECODE_VECTOR_NV, "CooperativeMatrixDecodeVectorNV", &[]),
    (Kind::Capability, capability::RAY_TRACING_OPACITY_MICROMAP_EXECUTION_MODE_KHR, "RayTracingOpacityMicromapExecutionModeKHR", &[]),
    (Kind::Capability, capability::DOT_PRODUCT_FLOAT16_ACC_FLOAT32_VALVE, "DotProductFloat16AccFloat32VALVE", &[]),
    (Kind::Capability, capability::DOT_PRODUCT_FLOAT16_ACC_FLOAT16_VALVE, "DotProductFloat16AccFloat16VALVE", &[]),
    (Kind::Capability, capability::DOT_PRODUCT_BFLOAT16_ACC_VALVE, "DotProductBFloat16AccVALVE", &[]),
    (Kind::Capability, capability::DOT_PRODUCT_FLOAT8_ACC_FLOAT32_VALVE, "DotProductFloat8AccFloat32VALVE", &[]),
    (Kind::Decoration, decoration::UTF_ENCODED_KHR, "UTFEncodedKHR", &[]),
    (Kind::Decoration, decoration::COOPERATIVE_MATRIX_TRANSPOSE_EXT, "CooperativeMatrixTransposeEXT", &[]),
    (Kind::ExecutionMode, mode::ARITHMETIC_POISON_KHR, "ArithmeticPoisonKHR", &[]),
    (Kind::ExecutionMode, mode::OPACITY_MICROMAP_ID_KHR, "OpacityMicromapIdKHR", &[ID]),
    (Kind::FPEncoding, encoding::FLOAT6_E2M3_EXT, "Float6E2M3EXT", &[]),
    (Kind::FPEncoding, encoding::FLOAT6_E3M2_EXT, "Float6E3M2EXT", &[]),
    (Kind::FPEncoding, encoding::FLOAT4_E2M1_EXT, "Float4E2M1EXT", &[]),
    (Kind::FPEncoding, encoding::FLOAT8_UNSIGNED_E8M0_EXT, "Float8UnsignedE8M0EXT", &[]),
    (Kind::FPEncoding, encoding::MX_INT8_EXT, "MXInt8EXT", &[]),
    (Kind::LoopControl, newer::loop_control::MULTIPLE_WAIT_QUEUES_QCOM, "MultipleWaitQueuesQCOM", &[LITERAL]),
    (Kind::CooperativeMatrixOperands, 0, "NoneKHR", &[]),
    (Kind::CooperativeMatrixOperands, 1, "MatrixASignedComponentsKHR", &[]),
    (Kind::CooperativeMatrixOperands, 2, "MatrixBSignedComponentsKHR", &[]),
    (Kind::CooperativeMatrixOperands, 4, "MatrixCSignedComponentsKHR", &[]),
    (Kind::CooperativeMatrixOperands, 8, "MatrixResultSignedComponentsKHR", &[]),
    (Kind::CooperativeMatrixOperands, 16, "SaturatingAccumulationKHR", &[]),
    (Kind::CooperativeMatrixReduce, 1, "Row", &[]),
    (Kind::CooperativeMatrixReduce, 2, "Column", &[]),
    (Kind::CooperativeMatrixReduce, 4, "2x2", &[]),
    (Kind::TensorAddressingOperands, 0, "None", &[]),
    (Kind::TensorAddressingOperands, 1, "TensorView", &[ID]),
    (Kind::TensorAddressingOperands, 2, "DecodeFunc", &[ID]),
    (Kind::TensorAddressingOperands, newer::tensor_addressing::DECODE_VECTOR_FUNC, "DecodeVectorFunc", &[ID]),
    (Kind::TensorOperands, 0, "NoneARM", &[]),
    (Kind::TensorOperands, 1, "NontemporalARM", &[]),
    (Kind::TensorOperands, 2, "OutOfBoundsValueARM", &[ID]),
    (Kind::TensorOperands, 4, "MakeElementAvailableARM", &[ID]),
    (Kind::TensorOperands, 8, "MakeElementVisibleARM", &[ID]),
    (Kind::TensorOperands, 16, "NonPrivateElementARM", &[]),
];

/// A value of an enumeration, or one bit of a mask.
pub(super) struct Enumerant {
    pub name: Cow<'static, str>,
    /// The operands that follow it.
    pub parameters: Vec<LogicalOperand>,
}

/// Lists the kinds of operand that shaders use, by the way that rspirv makes one from its number.
macro_rules! kinds {
    (masks: $($mask:ident)*; listed masks: $($listed:ident)*; values: $($value:ident)*) => {
        fn is_mask(kind: Kind) -> bool {
            matches!(kind, $(Kind::$mask)|* | $(Kind::$listed)|*)
        }

        fn parse(kind: Kind, number: u32) -> Option<Parsed> {
            match kind {
                $(Kind::$mask => spirv::$mask::from_bits(number).map(Parsed::from),)*
                $(Kind::$value => spirv::$value::from_u32(number).map(Parsed::from),)*
                _ => None,
            }
        }

        fn value_named(kind: Kind, name: &str) -> Option<u32> {
            match kind {
                $(Kind::$value => name.parse::<spirv::$value>().ok().map(|value| value as u32),)*
                _ => None,
            }
        }
    };
}

kinds! {
    masks: ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemoryAccess;
    listed masks: CooperativeMatrixOperands CooperativeMatrixReduce TensorAddressingOperands
        TensorOperands;
    values: SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        ImageFormat FPRoundingMode LinkageType AccessQualifier FunctionParameterAttribute Decoration
        BuiltIn GroupOperation Capability PackedVectorFormat FPEncoding
}

fn enumerant(kind: Kind, number: u32) -> Option<Enumerant> {
    if let Some(row) = MORE_ENUMERANTS.iter().find(|row| (row.0, row.1) == (kind, number)) {
        return Some(Enumerant { name: row.2.into(), parameters: row.3.to_vec() });
    }
    let parsed = parse(kind, number)?;
    Some(Enumerant { name: parsed.disassemble().into(), parameters: parsed.additional_operands() })
}

/// What an operand of `kind` says: one enumerant, or one for each bit of a mask. `None` if any of
/// them is unknown.
pub(super) fn enumerants(kind: Kind, word: u32) -> Option<Vec<Enumerant>> {
    if is_mask(kind) && word != 0 {
        let bits = (0..u32::BITS).map(|bit| 1 << bit).filter(|bit| word & bit != 0);
        bits.map(|bit| enumerant(kind, bit)).collect()
    } else {
        enumerant(kind, word).map(|only| vec![only])
    }
}

/// The operand of `kind` that has this name, or these names between `|`.
pub(super) fn enumerant_named(kind: Kind, names: &str) -> Option<u32> {
    if is_mask(kind) {
        let bit = |name| {
            let mut bits = std::iter::once(0).chain((0..u32::BITS).map(|bit| 1 << bit));
            bits.find(|&bit| enumerant(kind, bit).is_some_and(|known| known.name == name))
        };
        return names.split('|').try_fold(0, |mask, name| Some(mask | bit(name)?));
    }
    let more = MORE_ENUMERANTS.iter().find(|row| (row.0, row.2) == (kind, names));
    // A name in Rust cannot start with a digit, as `2D` does.
    let prefix = if kind == Kind::Dim { "Dim" } else { "" };
    more.map(|row| row.1)
        .or_else(|| by_any_vendor(&[prefix, names].concat(), |name| value_named(kind, name)))
}
