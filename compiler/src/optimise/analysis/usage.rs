//! How a function uses each of its variables and pointer parameters.

use super::is_ordinary_access;
use crate::ir::{Function, Inst, Operand, Value};
use crate::optimise::context::Context;
use crate::optimise::side_table::SideTable;
use crate::spirv::{Op, StorageClass};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u8 {
        /// Something other than a plain load, store or access chain sees its address.
        const ESCAPES = 1;
        const STORED = 2;
        const PART_STORED = 4;
        const INDEXED = 8;
        /// An index is not known, or not known to be in range.
        const DYNAMIC = 16;
        /// Such an index comes first.
        const DYNAMIC_FIRST = 32;
    }
}

pub struct Usage {
    /// The variable or parameter that each local pointer leads into.
    roots: SideTable<Inst, Option<Value>>,
    uses: SideTable<Inst, Uses>,
}

impl Usage {
    pub fn of(cx: &Context, function: &Function) -> Usage {
        let mut usage = Usage {
            roots: SideTable::new(&function.insts, None),
            uses: SideTable::new(&function.insts, Uses::empty()),
        };
        let is_local = |&&parameter: &&Value| {
            function.insts[parameter]
                .ty
                .is_some_and(|ty| cx.points_into(ty, StorageClass::Function))
        };
        for &root in function.parameters.iter().filter(is_local).chain(&function.variables) {
            usage.roots[root] = Some(root);
        }
        for &block in &function.order {
            for &value in &function.blocks[block].insts {
                for (position, &operand) in function.operands(value).iter().enumerate() {
                    if let Some(root) = usage.root(operand) {
                        let found = usage.classify(cx, function, value, position, root);
                        usage.uses[root] |= found;
                    }
                }
            }
        }
        usage
    }

    #[inline]
    pub fn root(&self, pointer: Operand) -> Option<Value> {
        self.roots[pointer.as_value()?]
    }

    /// The root of the pointer that a load, store or access chain goes through.
    #[inline]
    pub fn accessed(&self, function: &Function, value: Value) -> Option<Value> {
        self.root(*function.operands(value).first()?)
    }

    pub fn uses(&self, root: Value) -> Uses {
        self.uses[root]
    }

    fn classify(
        &mut self,
        cx: &Context,
        function: &Function,
        user: Value,
        position: usize,
        root: Value,
    ) -> Uses {
        let is_whole = function.operands(user)[0] == root.into();
        if position != 0 {
            Uses::ESCAPES
        } else if function.is(user, Op::Load) && is_ordinary_access(function, user) {
            Uses::empty()
        } else if function.is(user, Op::Store) && is_ordinary_access(function, user) {
            if is_whole { Uses::STORED } else { Uses::STORED | Uses::PART_STORED }
        } else if function.is(user, Op::AccessChain) && function.operands(user).len() > 1 {
            self.roots[user] = Some(root);
            match first_unknown_index(cx, function, user) {
                None => Uses::INDEXED,
                Some(0) if is_whole => Uses::INDEXED | Uses::DYNAMIC | Uses::DYNAMIC_FIRST,
                Some(_) => Uses::INDEXED | Uses::DYNAMIC,
            }
        } else {
            Uses::ESCAPES
        }
    }
}

fn first_unknown_index(cx: &Context, function: &Function, chain: Value) -> Option<usize> {
    let operands = function.operands(chain);
    let mut ty = cx.pointee(cx.type_of(function, operands[0]));
    operands[1..].iter().position(|&index| {
        ty = cx.index(index).zip(ty).and_then(|(index, ty)| cx.part_type(ty, index));
        ty.is_none()
    })
}
