//! Which expressions may be read and written.

use super::checker::Checker;
use super::problems;
use crate::base::{Problem, Severity};
use crate::glsl::{Gate, Stages};
use crate::options::Stage;
use crate::spirv::{BuiltIn, StorageClass};
use crate::tree::{Expr, ExprId, ExprKind};
use crate::types::{Flags, Operation, Qualifiers, Type};
use crate::typing::Subject;

/// The variable that a place is a part of.
pub(super) struct Root<'a> {
    /// `Function` for a local, `PhysicalStorageBuffer` through a reference.
    pub storage: StorageClass,
    /// None through a reference.
    pub qualifiers: Option<&'a Qualifiers>,
}

impl Checker<'_> {
    pub(super) fn root_variable(&self, expr: ExprId) -> Option<Root<'_>> {
        let (storage, qualifiers) = match self[self.out.body.root(expr)].kind {
            ExprKind::Local(local) => {
                (StorageClass::Function, Some(&self.out.body.locals[local].qualifiers))
            }
            ExprKind::Global(variable) => {
                let variable = &self.declarations.variables[variable];
                // What a descriptor in a heap points to has the storage of its own block.
                let block = |step| self.types.as_struct(self[step].ty)?.block;
                let in_heap = variable.qualifiers.flags.contains(Flags::DESCRIPTOR_HEAP);
                let buffer = in_heap.then(|| self.out.body.path(expr).find_map(block)).flatten();
                let storage = buffer.map_or(variable.storage, |buffer| buffer.storage);
                (storage, Some(&variable.qualifiers))
            }
            ExprKind::Dereference(..) => (StorageClass::PhysicalStorageBuffer, None),
            ExprKind::NonUniform(inner) if self.types.is_opaque(self[inner].ty) => {
                return self.root_variable(inner);
            }
            _ => return None,
        };
        Some(Root { storage, qualifiers })
    }

    /// For arguments and compound assignments. Other compilers let those read `writeonly` memory,
    /// and shaders rely on it, so that is only a lint.
    #[inline]
    pub(super) fn check_readable(&mut self, expr: ExprId) {
        self.check_read(expr, Severity::Lint);
    }

    #[inline]
    pub(super) fn check_read(&mut self, expr: ExprId, severity: Severity) {
        let flags = self[expr].flags;
        if !flags.intersects(Flags::WRITEONLY | Flags::EXPLICIT_INTERPOLATION) {
            return;
        }
        // On an image, `writeonly` speaks of the texels and not of the handle.
        if flags.contains(Flags::EXPLICIT_INTERPOLATION) {
            let problem = match self.root_variable(expr).map(|root| root.storage) {
                Some(StorageClass::Output) => problems::mesh_output_read(),
                _ => problems::explicit_interpolation(),
            };
            self.report(self[expr].token, problem);
        } else if !self.types.is_opaque(self.types.innermost(self[expr].ty)) {
            self.report(self[expr].token, Problem { severity, ..problems::write_only() });
        }
    }

    /// For a value that is read or written whole.
    #[inline]
    pub(super) fn check_buffer_copy(&mut self, expr: ExprId) {
        let Expr { ty: ty @ (Type::Array(_) | Type::Struct(_)), token, .. } = self[expr] else {
            return;
        };
        let is_laid_out = |step| {
            self.types
                .as_struct(self[step].ty)
                .is_some_and(|it| it.block.is_some_and(|block| block.packing.is_some()))
        };
        if self.out.body.path(expr).any(is_laid_out) {
            self.check_expansion(ty, token);
        }
    }

    /// Reports unless the expression is a place that this shader may write.
    pub(super) fn check_writable(&mut self, expr: ExprId) -> bool {
        let token = self[expr].token;
        if let Some(problem) = self.write_problem(expr) {
            self.report(token, problem);
            return false;
        }
        let Some(root) = self.root_variable(expr) else { return true };
        let (stage, what) = match root.storage {
            StorageClass::HitAttributeKHR => (Stage::Intersection, "writing a hit attribute"),
            StorageClass::TaskPayloadWorkgroupEXT => (Stage::Task, "writing the task payload"),
            StorageClass::Output => {
                self.note_written(root.qualifiers.and_then(Qualifiers::builtin));
                return true;
            }
            _ => return true,
        };
        self.require(Gate::ALWAYS.only_in(Stages::of(&[stage])), Subject::Phrase(what), token);
        true
    }

    fn write_problem(&self, target: ExprId) -> Option<Problem> {
        let body = &self.out.body;
        for expr in body.path(target) {
            match self[expr].kind {
                ExprKind::Error => return None,
                ExprKind::Operation(Operation::Swizzle(swizzle), _) => {
                    let lanes = swizzle.lanes();
                    if (1..lanes.len()).any(|at| lanes[..at].contains(&lanes[at])) {
                        return Some(problems::repeated_component());
                    }
                }
                ExprKind::Index(base, index) if self.writes_other_invocation(base, index) => {
                    return Some(problems::other_invocation());
                }
                _ => {}
            }
        }
        let flags = self[target].flags;
        let what = match self.root_variable(target).map(|root| root.storage) {
            None if self.constant_of(body.root(target)).is_some() => "a constant",
            None => "a value that is not a variable",
            Some(StorageClass::Input) => "an input",
            Some(
                StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::AtomicCounter,
            ) => "a uniform",
            Some(StorageClass::PushConstant) => "a push constant",
            Some(StorageClass::ShaderRecordBufferKHR) => "a shader record",
            _ if flags.contains(Flags::CONST) => "a constant",
            _ if flags.contains(Flags::READONLY) => "what is declared `readonly`",
            _ => return None,
        };
        Some(problems::not_assignable(what))
    }

    fn writes_other_invocation(&self, base: ExprId, index: ExprId) -> bool {
        let builtin = |expr: ExprId| match self[expr].kind {
            ExprKind::Global(variable) => {
                self.declarations.variables[variable].qualifiers.builtin()
            }
            _ => None,
        };
        self[base].flags.contains(Flags::PER_INVOCATION)
            && matches!(self[base].kind, ExprKind::Global(_))
            && builtin(index) != Some(BuiltIn::InvocationId)
    }
}
