//! Lowers built-in operations.

mod abort;
mod atomic;
mod image;
mod instruction;
mod transfer;

use super::builder::Lowerer;
use crate::ir::{Global, GlobalData, Notes, Operand};
use crate::spirv::{Capability, Op};
use crate::tree::{Expr, ExprId, ExprKind, Intrinsic, Stmt, StmtKind};
use crate::types::{Scalar, Type};

impl Lowerer<'_> {
    /// None for an operation with no value.
    pub fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[ExprId],
        expr: &Expr,
    ) -> Option<Operand> {
        match intrinsic {
            Intrinsic::Instruction(instruction) => {
                return self.built_in_instruction(instruction, arguments, expr);
            }
            Intrinsic::Declared(signature) => {
                return self.declared_instruction(signature, arguments, expr);
            }
            Intrinsic::Image(call) => return self.image_call(call, arguments, expr),
            Intrinsic::Atomic(op) => return self.memory_atomic(op, arguments, expr.ty),
            Intrinsic::Ballot64 => return Some(self.ballot64(arguments[0], expr.ty)),
            Intrinsic::Barrier(barrier) => self.barrier(barrier, arguments),
            Intrinsic::Transfer(transfer) => self.transfer(transfer, arguments),
            Intrinsic::Abort => self.abort(arguments),
            Intrinsic::Discard => {
                self.statements(&[Stmt { kind: StmtKind::Discard, token: expr.token }])
            }
        }
        None
    }

    fn ballot64(&mut self, predicate: ExprId, ty: Type) -> Operand {
        let predicate = self.value(predicate);
        let ballot = self.emit(Op::SubgroupBallotKHR, Type::Vector(Scalar::U32, 4), &[predicate]);
        self.need(Capability::SubgroupBallotKHR);
        let words = [0, 1].map(|index| self.member(ballot, index, Type::UINT));
        let pair = self.emit(Op::CompositeConstruct, Type::Vector(Scalar::U32, 2), &words);
        self.emit(Op::Bitcast, ty, &[pair])
    }

    fn argument_type(&self, argument: ExprId) -> Type {
        self.body.exprs[argument].ty
    }

    /// The value of an integer argument that specialization cannot change; else zero.
    fn known_word(&self, argument: ExprId) -> u32 {
        let ExprKind::Constant(constant) = self.body.exprs[argument].kind else { return 0 };
        self.types.integer_value(constant).unwrap_or(0) as u32
    }

    fn member(&mut self, composite: Operand, index: u32, ty: Type) -> Operand {
        self.emit(Op::CompositeExtract, ty, &[composite, Operand::Literal(index)])
    }

    /// The struct that an instruction with several results gives.
    fn results_type(&mut self, members: &[Type]) -> Global {
        let members: Vec<Operand> = members.iter().map(|&ty| self.ty(ty).into()).collect();
        let name = Some(self.types.symbols.intern("ResType"));
        self.noted_global(
            GlobalData::new(Op::TypeStruct, None, &members),
            Notes { name, ..Notes::default() },
        )
    }

    fn noted_global(&self, data: GlobalData, notes: Notes) -> Global {
        let globals = self.globals.globals;
        globals.intern(GlobalData { notes: globals.note(notes), ..data })
    }
}
