//! Negates the y of `gl_Position` at the moment when the pipeline takes it, so that the shader may
//! write and read the position in any way before that. A mesh shader cannot read it, and so
//! negates what it writes.

use super::builder::Lowerer;
use super::operator::Emit;
use super::place::Place;
use crate::base::Id;
use crate::ir::{Operand, Value};
use crate::options::Stage;
use crate::spirv::{Op, StorageClass};
use crate::tree::Variable;
use crate::types::{Scalar, Type, UnaryOp};

impl Lowerer<'_> {
    pub fn invert_position(&mut self, position: Id<Variable>, is_entry: bool) {
        let is_geometry = self.settings.stage == Stage::Geometry;
        let is_mesh = self.settings.stage == Stage::Mesh;
        for block in self.function.blocks.ids() {
            self.block = block;
            for value in std::mem::take(&mut self.function.blocks[block].insts) {
                match self.function.insts[value].op.known() {
                    Op::EmitVertex | Op::EmitStreamVertex => self.negate_y(position),
                    Op::Store if is_mesh && self.store_negated(position, value).is_some() => {
                        continue;
                    }
                    Op::Return if is_entry && !is_geometry && !is_mesh => self.negate_y(position),
                    _ => {}
                }
                self.function.blocks[block].insts.push(value);
            }
        }
    }

    /// Adds a store in place of one to a position. Its pointer is a chain with a vertex, and perhaps a component.
    fn store_negated(&mut self, position: Id<Variable>, store: Value) -> Option<()> {
        let (key, globals) =
            (self.globals.store.declarations.variables[position].key, self.globals.globals);
        let &[Operand::Value(chain), value, ..] = self.function.operands(store) else {
            return None;
        };
        let lane = match *self.function.operands(chain) {
            [Operand::Global(base), _, ref lane @ ..] if globals[base].key == Some(key) => {
                lane.first().copied()
            }
            _ => return None,
        };
        let mut ty = Type::Vector(Scalar::F32, 4);
        let mut signs =
            self.constant(self.types.known(ty, [1.0, -1.0, 1.0, 1.0].map(f64::to_bits)[..].into()));
        if let Some(lane) = lane {
            ty = Type::FLOAT;
            signs = self.emit(Op::VectorExtractDynamic, ty, &[signs, lane]);
        }
        let negated = self.emit(Op::FMul, ty, &[value, signs]);
        self.effect(Op::Store, &[chain.into(), negated]);
        Some(())
    }

    fn negate_y(&mut self, position: Id<Variable>) {
        let member = self.globals.store.declarations.variables[position]
            .position_member(self.types)
            .flatten();
        let mut place = Place::new(
            self.globals.variable(position).into(),
            Some(StorageClass::Output),
            Type::FLOAT,
        );
        place.indices.extend(member.map(|member| self.int(member as i32)));
        place.indices.push(self.uint(1));
        let y = self.load(&mut place);
        let negated = self.unary(UnaryOp::Negate, Type::FLOAT, y);
        self.store(&mut place, negated);
    }
}
