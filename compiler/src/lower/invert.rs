//! Negates the y of `gl_Position` at the moment when the pipeline takes it, so that the shader may
//! write and read the position in any way before that.

use super::builder::Lowerer;
use super::operator::Emit;
use super::place::Place;
use crate::base::Id;
use crate::options::Stage;
use crate::spirv::{Op, StorageClass};
use crate::tree::Variable;
use crate::types::{Type, UnaryOp};

impl Lowerer<'_> {
    pub fn invert_position(&mut self, position: Id<Variable>, is_entry: bool) {
        let is_geometry = self.settings.stage == Stage::Geometry;
        for block in self.function.blocks.ids() {
            self.block = block;
            for value in std::mem::take(&mut self.function.blocks[block].insts) {
                match self.function.insts[value].op.known() {
                    Op::EmitVertex | Op::EmitStreamVertex => self.negate_y(position),
                    Op::Return if is_entry && !is_geometry => self.negate_y(position),
                    _ => {}
                }
                self.function.blocks[block].insts.push(value);
            }
        }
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
