//! Loads and stores of cooperative matrices and vectors.

use crate::ir::Operand;
use crate::lower::builder::Lowerer;
use crate::lower::operator::Parts;
use crate::spirv::grammar::newer;
use crate::spirv::{Capability, Need, Op};
use crate::tree::ExprId;
use crate::tree::intrinsic::{Addressing, Transfer};
use crate::types::{GenericKind, Type};
use rspirv::spirv::{CooperativeMatrixLayout as Layout, TensorAddressingOperands};

impl Lowerer<'_> {
    pub(super) fn transfer(
        &mut self,
        Transfer { addressing, stores }: Transfer,
        arguments: &[ExprId],
    ) {
        let ty = self.argument_type(arguments[0]);
        let mut target = (!stores).then(|| self.place(arguments[0]));
        let mut object = stores.then(|| self.value(arguments[0]));
        let mut buffer = self.place(arguments[1]);
        let mut rest = &arguments[2..];
        if addressing != Addressing::Offset {
            // The element keeps the alignment of its array, as these instructions demand of it.
            buffer.indices.push(self.value(rest[0]));
            (buffer.ty, rest) = (self.types.part(buffer.ty, 0), &rest[1..]);
        }
        let pointer = self.address(&mut buffer);
        let mut values: Parts = rest.iter().map(|&argument| self.value(argument)).collect();
        if let (Addressing::Tensor, Some(target)) = (addressing, &mut target) {
            // What lies outside the view keeps its value.
            object = Some(self.load(target));
        }

        let mut operands: Parts = [pointer].into_iter().chain(object).collect();
        let mut access = self.memory_operands(&buffer, stores);
        let is_nv =
            self.types.as_generic(ty).is_some_and(|it| it.kind == GenericKind::CooperativeMatrixNv);
        if access.is_empty() && !is_nv {
            access.push(Operand::Literal(0));
        }
        let mut needs = Vec::new();
        let [load, store] = match addressing {
            Addressing::Strided if is_nv => {
                operands.extend(values);
                [Op::CooperativeMatrixLoadNV, Op::CooperativeMatrixStoreNV]
            }
            Addressing::Strided => {
                operands.extend(values.into_iter().rev());
                let layout = Layout::from_u32(self.known_word(rest[1]));
                if let Some(
                    Layout::RowBlockedInterleavedARM | Layout::ColumnBlockedInterleavedARM,
                ) = layout
                {
                    needs.push(Capability::CooperativeMatrixLayoutsARM.into());
                }
                [Op::CooperativeMatrixLoadKHR, Op::CooperativeMatrixStoreKHR]
            }
            Addressing::Tensor => {
                operands.push(values.remove(0));
                access.push(self.tensor_addressing(&rest[1..], &mut needs));
                access.extend(values);
                [Op::CooperativeMatrixLoadTensorNV, Op::CooperativeMatrixStoreTensorNV]
            }
            Addressing::Offset => {
                operands.insert(1, values[0]);
                [Op::CooperativeVectorLoadNV, Op::CooperativeVectorStoreNV]
            }
        };
        operands.extend(access);
        let lowered = (!stores).then(|| self.ty(ty));
        let value = self.append(if stores { store } else { load }, lowered, &operands);
        self.annotate(value, |notes| notes.needs.extend(needs));
        if let Some(mut target) = target {
            self.store(&mut target, value.into());
        }
    }

    /// The mask that announces a view and the functions that decode.
    fn tensor_addressing(&self, arguments: &[ExprId], needs: &mut Vec<Need>) -> Operand {
        let decoders =
            arguments.iter().filter(|&&it| self.argument_type(it) == Type::Function).count();
        let rows = [
            (arguments.len() > decoders, TensorAddressingOperands::TENSOR_VIEW.bits(), None),
            (
                decoders > 0,
                TensorAddressingOperands::DECODE_FUNC.bits(),
                Some(Capability::CooperativeMatrixBlockLoadsNV as u32),
            ),
            (
                decoders > 1,
                newer::tensor_addressing::DECODE_VECTOR_FUNC,
                Some(newer::capability::COOPERATIVE_MATRIX_DECODE_VECTOR_NV),
            ),
        ];
        let present = rows.into_iter().filter(|row| row.0);
        needs.push(Capability::CooperativeMatrixTensorAddressingNV.into());
        needs.extend(present.clone().filter_map(|row| row.2).map(Need::Capability));
        Operand::Literal(present.map(|row| row.1).sum())
    }
}
