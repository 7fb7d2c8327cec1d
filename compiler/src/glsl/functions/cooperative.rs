//! Cooperative matrices and vectors, and tensors.

use super::row::*;
use crate::spirv::Capability;
use crate::spirv::Op::*;
use crate::spirv::grammar::newer;
use crate::tree::intrinsic::Addressing::{Offset, Strided, Tensor};
use crate::types::{GenericKind, Type};

const MATRIX: Parameter = kind(GenericKind::CooperativeMatrix);
const MATRIX_NV: Parameter = kind(GenericKind::CooperativeMatrixNv);
const VECTOR: Parameter = kind(GenericKind::CooperativeVector);
const LAYOUT: Parameter = kind(GenericKind::TensorLayout);
const VIEW: Parameter = kind(GenericKind::TensorView);
const TENSOR: Parameter = kind(GenericKind::Tensor);
const FUNCTION: Parameter = is(Type::Function);
const ARRAY: Parameter = Parameter::new(Pattern::AnyArray);
const BUFFER: Parameter = ARRAY.passed(Passing::Memory);
const UPDATED: Parameter = MATRIX.passed(Passing::InOut);
const CONST_INT: Parameter = constant(INT);
const CONST_UINT: Parameter = constant(UINT);
const CONST_BOOL: Parameter = constant(BOOL);
const MASK: Parameter = INT.passed(Passing::Known);
const OPERANDS: Parameter = UINT.passed(Passing::Known);

/// The row's component is that of an index into a buffer.
const INDICES: Scalars = Scalars::of(&[U32, U64]);

const fn load(addressing: Addressing) -> Intrinsic {
    Intrinsic::Transfer(Transfer { addressing, stores: false })
}

const fn store(addressing: Addressing) -> Intrinsic {
    Intrinsic::Transfer(Transfer { addressing, stores: true })
}

/// Two extensions provide these two capabilities, with the same instructions.
const REDUCTIONS: Need = Need::capability(Capability::CooperativeMatrixReductionsNV);
const PER_ELEMENT: Need = Need::capability(Capability::CooperativeMatrixPerElementOperationsNV);
const NV: Need = Need::Extension("SPV_NV_cooperative_matrix2");
const EXT: Need = Need::Extension("SPV_EXT_cooperative_matrix_maintenance1");
const COORDINATES: Need =
    Need::Capability(newer::capability::COOPERATIVE_MATRIX_GET_COORDINATE_EXT);

const MATRIX2: Family = extension(&[NV_cooperative_matrix2]);
const VECTORS: Family = extension(&[NV_cooperative_vector]);

builtins! {
    under extension(&[KHR_cooperative_matrix]) => {
        coopMatLoad(out(MATRIX), BUFFER, T, UINT, CONST_INT) for INDICES = load(Strided);
        coopMatStore(MATRIX, BUFFER, T, UINT, CONST_INT) for INDICES = store(Strided);
        coopMatMulAdd(MATRIX, MATRIX, MATRIX, MASK) -> like(2)
            = op(CooperativeMatrixMulAddKHR).literal(3), optional(1), rule(Rule::MatrixMultiply);
    }
    under extension(&[NV_cooperative_matrix, NV_integer_cooperative_matrix])
        .only_in(Stages::COMPUTE) => {
        coopMatLoadNV(out(MATRIX_NV), BUFFER, UINT, UINT, CONST_BOOL) = load(Strided);
        coopMatStoreNV(MATRIX_NV, BUFFER, UINT, UINT, CONST_BOOL) = store(Strided);
        coopMatMulAddNV(MATRIX_NV, MATRIX_NV, MATRIX_NV) -> like(2)
            = op(CooperativeMatrixMulAddNV), rule(Rule::MatrixMultiply);
    }
    under MATRIX2 => {
        coopMatLoadTensorNV(UPDATED, BUFFER, T, LAYOUT, FUNCTION, FUNCTION) for INDICES
            = load(Tensor), optional(2);
        coopMatLoadTensorNV(UPDATED, BUFFER, T, LAYOUT, VIEW, FUNCTION, FUNCTION) for INDICES
            = load(Tensor), optional(2);
        coopMatStoreTensorNV(MATRIX, BUFFER, T, LAYOUT, VIEW) for INDICES
            = store(Tensor), optional(1);
        coopMatReduceNV(out(MATRIX), MATRIX, MASK, FUNCTION)
            = op(CooperativeMatrixReduceNV).stored(0).literal(2)
                .needs(&[REDUCTIONS, NV]), rule(Rule::MatrixReduce);
        coopMatPerElementNV(out(MATRIX), MATRIX, FUNCTION, ANY)
            = op(CooperativeMatrixPerElementOpNV).stored(0).needs(&[PER_ELEMENT, NV]),
            variadic(), rule(Rule::MatrixPerElement);
        coopMatTransposeNV(out(MATRIX), MATRIX)
            = op(CooperativeMatrixTransposeNV).stored(0)
                .needs(capabilities![CooperativeMatrixConversionsNV]),
            rule(Rule::MatrixTranspose { may_give_a: false });
    }
    under extension(&[EXT_cooperative_matrix_maintenance1]) => {
        coopMatReduceEXT(out(MATRIX), MATRIX, MASK, FUNCTION)
            = op(CooperativeMatrixReduceNV).stored(0).literal(2)
                .needs(&[REDUCTIONS, EXT]), rule(Rule::MatrixReduce);
        coopMatPerElementEXT(out(MATRIX), MATRIX, FUNCTION, ANY)
            = op(CooperativeMatrixPerElementOpNV).stored(0).needs(&[PER_ELEMENT, EXT]),
            variadic(), rule(Rule::MatrixPerElement);
        coopMatTransposeEXT(out(MATRIX), MATRIX)
            = op(CooperativeMatrixConvertNV).stored(0).style(Style::TRANSPOSES),
            rule(Rule::MatrixTranspose { may_give_a: true });
        coopMatGetCoordinateEXT(MATRIX, UINT) -> UVEC2
            = newer(newer::COOPERATIVE_MATRIX_GET_COORDINATE_EXT).needs(&[COORDINATES]);
    }
    under MATRIX2.needs(capabilities![TensorAddressingNV]) => {
        createTensorLayoutNV(CONST_UINT, CONST_UINT) -> ANY
            = op(CreateTensorLayoutNV), optional(1), rule(Rule::CreateTensorLayout);
        createTensorViewNV(CONST_UINT, CONST_BOOL, CONST_UINT) -> ANY
            = op(CreateTensorViewNV), optional(1), variadic(), rule(Rule::CreateTensorView);
        setTensorLayoutBlockSizeNV(LAYOUT, UINT) -> like(0)
            = op(TensorLayoutSetBlockSizeNV), variadic(), rule(Rule::PerDimension(1));
        setTensorLayoutDimensionNV(LAYOUT, UINT) -> like(0)
            = op(TensorLayoutSetDimensionNV), variadic(), rule(Rule::PerDimension(1));
        setTensorLayoutStrideNV(LAYOUT, UINT) -> like(0)
            = op(TensorLayoutSetStrideNV), variadic(), rule(Rule::PerDimension(1));
        sliceTensorLayoutNV(LAYOUT, UINT) -> like(0)
            = op(TensorLayoutSliceNV), variadic(), rule(Rule::PerDimension(2));
        setTensorLayoutClampValueNV(LAYOUT, UINT) -> like(0) = op(TensorLayoutSetClampValueNV);
        setTensorViewDimensionsNV(VIEW, UINT) -> like(0)
            = op(TensorViewSetDimensionNV), variadic(), rule(Rule::PerDimension(1));
        setTensorViewStrideNV(VIEW, UINT) -> like(0)
            = op(TensorViewSetStrideNV), variadic(), rule(Rule::PerDimension(1));
        setTensorViewClipNV(VIEW, UINT, UINT, UINT, UINT) -> like(0) = op(TensorViewSetClipNV);
    }
    under VECTORS => {
        coopVecLoadNV(out(VECTOR), BUFFER, T) for INDICES = load(Offset);
        coopVecStoreNV(VECTOR, BUFFER, T) for INDICES = store(Offset);
        coopVecMatMulNV(
            out(VECTOR), VECTOR, CONST_INT, BUFFER, T, CONST_INT,
            CONST_UINT, CONST_UINT, CONST_INT, CONST_BOOL, UINT
        ) for INDICES = op(CooperativeVectorMatrixMulNV).stored(0).pointer(3).literal(11),
            rule(Rule::VectorMultiply);
        coopVecMatMulAddNV(
            out(VECTOR), VECTOR, CONST_INT, BUFFER, T, CONST_INT, BUFFER, T, CONST_INT,
            CONST_UINT, CONST_UINT, CONST_INT, CONST_BOOL, UINT
        ) for INDICES
            = op(CooperativeVectorMatrixMulAddNV).stored(0).pointer(3).pointer(6).literal(14),
            rule(Rule::VectorMultiply);
    }
    under VECTORS.needs(capabilities![CooperativeVectorTrainingNV]) => {
        coopVecOuterProductAccumulateNV(VECTOR, VECTOR, BUFFER, T, UINT, CONST_INT, CONST_INT)
            for INDICES
            = op(CooperativeVectorOuterProductAccumulateNV).pointer(2).order(&[2, 3, 0, 1, 5, 6]),
            rule(Rule::VectorOuterProduct);
        coopVecReduceSumAccumulateNV(VECTOR, BUFFER, T) for INDICES
            = op(CooperativeVectorReduceSumAccumulateNV).pointer(1).order(&[1, 2]);
    }
    under extension(&[QCOM_cooperative_matrix_conversion])
        .needs(capabilities![CooperativeMatrixConversionQCOM]) => {
        bitcastQCOM(ARRAY, out(ARRAY)) = op(BitCastArrayQCOM).stored(1), rule(Rule::ArrayCast);
        extractSubArrayQCOM(ARRAY, UINT, out(ARRAY))
            = op(ExtractSubArrayQCOM).stored(2), rule(Rule::SubArray);
        vectorToCoopmatQCOM(ARRAY, out(MATRIX))
            = op(CompositeConstructCoopMatQCOM).stored(1), rule(Rule::MatrixSlice);
        coopmatToVectorQCOM(MATRIX, out(ARRAY))
            = op(CompositeExtractCoopMatQCOM).stored(1), rule(Rule::MatrixSlice);
    }
    under extension(&[ARM_tensors]).needs(capabilities![TensorsARM]) => {
        tensorSizeARM(TENSOR, CONST_UINT) -> UINT = op(TensorQuerySizeARM), rule(Rule::TensorSize);
        tensorReadARM(TENSOR, ARRAY, out(ANY), OPERANDS, constant(ANY))
            = op(TensorReadARM).stored(2).literal(3), optional(2), rule(Rule::TensorAccess);
        tensorWriteARM(TENSOR, ARRAY, ANY, OPERANDS)
            = op(TensorWriteARM).literal(3), optional(1), rule(Rule::TensorAccess);
    }
}
