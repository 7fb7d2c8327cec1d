//! Descriptor heaps. What is in one has no variable of its own: it is found by seeing the untyped
//! heap as an array of descriptors, or as the struct of a `resourceheap` or `samplerheap` block.

mod layout;

use super::GlobalLowerer;
use super::builder::{Lowerer, marks_of};
use super::operator::{Emit, Parts};
use super::place::Place;
use crate::base::Id;
use crate::ir::{Decoration, Global, GlobalData, Marks, Notes, Operand};
use crate::spirv::{BuiltIn, Capability, DecorationKind, Op, StorageClass};
use crate::tree::{ExprId, ExprKind, Variable};
use crate::types::layout::Rules;
use crate::types::{Argument, Flags, Length, Operation, Qualifiers, Scalar, Type};
use layout::{RULES, rules_of};

const CLASS: StorageClass = StorageClass::UniformConstant;

/// The operands of an access chain into a heap, and what they lead to.
#[derive(Clone)]
struct Chain<'a> {
    operands: Parts,
    ty: Type,
    /// Those of the variable or of the last member on the way.
    qualifiers: &'a Qualifiers,
    rules: Rules,
}

impl GlobalLowerer<'_> {
    fn untyped_pointer(&self, class: StorageClass) -> Global {
        let needs = vec![Capability::UntypedPointersKHR.into()];
        self.needing(Op::TypeUntypedPointerKHR, &[Operand::Literal(class as u32)], needs)
    }

    /// The heap that a resource is in.
    pub(super) fn heap_of(&mut self, variable: &Variable) -> Global {
        let is_of_samplers = variable.qualifiers.builtin() == Some(BuiltIn::SamplerHeapEXT)
            || matches!(self.types.innermost(variable.ty), Type::Sampler { .. });
        let (name, builtin) = match is_of_samplers {
            true => ("sampler_heap", BuiltIn::SamplerHeapEXT),
            false => ("resource_heap", BuiltIn::ResourceHeapEXT),
        };
        let name = Some(self.types.symbols.intern(name));
        let decorations = vec![Decoration::new(None, DecorationKind::BuiltIn, &[builtin as u32])];
        let notes = self.globals.note(Notes {
            name,
            decorations,
            needs: vec![Capability::DescriptorHeapEXT.into()],
            ..Notes::default()
        });
        let data = GlobalData::new(
            Op::UntypedVariableKHR,
            Some(self.untyped_pointer(CLASS)),
            &[Operand::Literal(CLASS as u32)],
        );
        self.globals.intern(GlobalData { notes, key: name, ..data })
    }
}

impl<'a> Lowerer<'a> {
    /// The place of a descriptor, or the value of plain data. None for a part of either, which is
    /// reached from there like a part of anything else.
    pub fn heap_place(&mut self, id: ExprId) -> Option<Place> {
        let body = self.body;
        let path: Vec<_> = body.path(id).collect();
        let ExprKind::Global(declared) = body.exprs[*path.last()?].kind else { return None };
        let is_beyond = |&step: &ExprId| {
            let ty = body.exprs[step].ty;
            self.buffer_class(ty).is_some() || ty.width().is_some()
        };
        if path[1..].iter().any(is_beyond) {
            return None;
        }
        let mut chain = self.heap_start(declared);
        for step in path.iter().rev().skip(1).map(|&step| &body.exprs[step]) {
            match step.kind {
                ExprKind::Index(_, index) => {
                    let at = self.value(index);
                    self.need_indexing(chain.ty, step.flags.contains(Flags::NONUNIFORM));
                    chain.operands.push(at);
                    chain.ty = step.ty;
                }
                ExprKind::Operation(Operation::Extract(index), _) => {
                    self.enter_heap_part(&mut chain, index)
                }
                _ => {}
            }
        }
        if !self.globals.holds_descriptors(chain.ty) {
            return Some(Place::new(self.load_from_heap(&chain), None, chain.ty));
        }
        let pointer = self.heap_pointer(&chain.operands);
        self.mark(pointer, marks_of(&body.exprs[id]) & Marks::NON_UNIFORM);
        let Some(class) = self.buffer_class(chain.ty) else {
            return Some(Place {
                format: chain.qualifiers.format,
                ..Place::new(pointer, Some(CLASS), chain.ty)
            });
        };
        let block = self.ty(chain.ty);
        let ty = self.globals.pointer_type(class, block);
        let buffer = self.append(Op::BufferPointerEXT, Some(ty), &[pointer]).into();
        Some(Place {
            rules: self.globals.rules_of(chain.ty),
            ..Place::new(buffer, Some(class), chain.ty)
        })
    }

    /// The storage of a block that a descriptor points to.
    fn buffer_class(&self, ty: Type) -> Option<StorageClass> {
        Some(self.types.as_struct(ty)?.block?.storage).filter(|&storage| storage != CLASS)
    }

    fn heap_pointer(&mut self, operands: &[Operand]) -> Operand {
        let ty = self.globals.untyped_pointer(CLASS);
        self.append(Op::UntypedAccessChainKHR, Some(ty), operands).into()
    }

    fn heap_start(&mut self, declared: Id<Variable>) -> Chain<'a> {
        let variable = &self.globals.store.declarations.variables[declared];
        let (qualifiers, mut heap) = (&variable.qualifiers, self.globals.variable(declared).into());
        if let Some(offset) = self.heap_offset(qualifiers) {
            let bytes = self.types.array(Type::Scalar(Scalar::U8), Length::Unsized);
            let bytes = self.globals.lay_in_heap(bytes, qualifiers, RULES).ty;
            self.need_always(Capability::Int8.into());
            heap = self.heap_pointer(&[bytes.into(), heap, offset]);
        }
        let seen_as = match self.types.as_struct(variable.ty) {
            Some(of) if self.buffer_class(variable.ty).is_none() => {
                self.globals.lay_struct(of, RULES)
            }
            _ => self.globals.lay_in_heap(variable.ty, qualifiers, RULES),
        };
        Chain {
            operands: Parts::from([seen_as.ty.into(), heap]),
            ty: variable.ty,
            qualifiers,
            rules: RULES,
        }
    }

    /// The value of `heap_offset`: a constant, or a variable and the indices that lead into it.
    fn heap_offset(&mut self, qualifiers: &Qualifiers) -> Option<Operand> {
        let offset = qualifiers
            .decorations
            .iter()
            .find(|decoration| decoration.kind == DecorationKind::Offset as u32)?;
        let mut place = match *offset.arguments.first()? {
            Argument::Constant(constant) => return Some(self.constant(constant)),
            Argument::Variable(index) => self.variable_place(Id::new(index as usize)),
            _ => return None,
        };
        for argument in &offset.arguments[1..] {
            if let Argument::Literal(index) = *argument {
                self.enter_part(&mut place, index);
            }
        }
        Some(self.load(&mut place))
    }

    fn enter_heap_part(&mut self, chain: &mut Chain<'a>, index: u32) {
        if let Some(of) = self.types.as_struct(chain.ty) {
            chain.qualifiers = &of.members[index as usize].qualifiers;
            chain.rules = rules_of(chain.qualifiers, chain.rules);
        }
        chain.operands.push(self.int(index as i32));
        chain.ty = self.types.part(chain.ty, index);
    }

    /// An array or struct has another type in the heap, so it is read part by part.
    fn load_from_heap(&mut self, chain: &Chain<'a>) -> Operand {
        if let Type::Array(_) | Type::Struct(_) = chain.ty {
            let count = self.types.part_count(chain.ty);
            let load_part = |index| {
                let mut part = chain.clone();
                self.enter_heap_part(&mut part, index);
                self.load_from_heap(&part)
            };
            let parts: Parts = (0..count).map(load_part).collect();
            return self.compose(chain.ty, &parts);
        }
        let pointer = self.heap_pointer(&chain.operands);
        self.load(&mut Place {
            rules: Some(chain.rules),
            ..Place::new(pointer, Some(CLASS), chain.ty)
        })
    }
}
