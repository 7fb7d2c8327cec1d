//! Replaces local copies of a constant table with one private variable that is initialised with it.
//! Globals are interned, so every function that reads the table names the same variable.

use crate::ir::{Function, Global, Inst, Operand};
use crate::optimise::analysis::{Usage, Uses};
use crate::optimise::context::Context;
use crate::optimise::side_table::SideTable;
use crate::spirv::{Op, StorageClass};

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Unknown,
    Table(Global),
    Varies,
}

pub fn share_tables(cx: &Context, function: &mut Function, usage: &Usage) {
    let is_candidate = |variable| {
        usage.uses(variable) & (Uses::ESCAPES | Uses::PART_STORED | Uses::STORED) == Uses::STORED
    };
    if !function.variables.iter().any(|&variable| is_candidate(variable)) {
        return;
    }
    let mut contents: SideTable<Inst, Content> = SideTable::new(&function.insts, Content::Varies);
    for &variable in function.variables.iter().filter(|&&variable| is_candidate(variable)) {
        contents[variable] = Content::Unknown;
    }
    for store in function.values().filter(|&value| function.is(value, Op::Store)) {
        let Some(variable) = usage.accessed(function, store) else { continue };
        let table =
            function.operands(store)[1].as_global().filter(|&g| cx.globals[g].op != Op::Undef);
        let stored = table.map_or(Content::Varies, Content::Table);
        let agrees = contents[variable] == Content::Unknown || contents[variable] == stored;
        contents[variable] = if agrees { stored } else { Content::Varies };
    }
    let table_of = |pointer: Operand| match contents[usage.root(pointer)?] {
        Content::Table(table) => Some(table),
        _ => None,
    };
    let count = function.variables.len();
    function.variables.retain(|&variable| table_of(variable.into()).is_none());
    if function.variables.len() == count {
        return;
    }
    function.move_chains(cx, StorageClass::Private, |_, chain| table_of(chain.into()).is_some());
    for block in function.order.clone() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain(|&value| {
            let pointer = function.operands(value).first().copied();
            let Some(table) = pointer.and_then(table_of) else { return true };
            if pointer.and_then(|pointer| usage.root(pointer)).map(Operand::from) == pointer {
                function.operands_mut(value)[0] = private_variable(cx, table).into();
            }
            !function.is(value, Op::Store)
        });
        function.blocks[block].insts = insts;
    }
}

fn private_variable(cx: &Context, table: Global) -> Global {
    let pointer = cx.globals[table].ty.map(|ty| cx.globals.pointer_type(StorageClass::Private, ty));
    let storage = Operand::Literal(StorageClass::Private as u32);
    cx.globals.plain(Op::Variable, pointer, &[storage, table.into()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::{check, check_unchanged};

    fn run(cx: &Context, function: &mut Function) {
        share_tables(cx, function, &Usage::of(cx, function));
    }

    #[test]
    fn copies_of_a_table_become_one_variable() {
        check(
            run,
            "%a: *[2]int = Variable
             %b: *[2]int = Variable
             Store %a [2]int(1i,0i)
             %p: *int = AccessChain %a undef:int
             %i: int = Load %p
             Store %b [2]int(1i,0i)
             %q: *int = AccessChain %b %i
             Return",
            "%p: *Private/int = AccessChain @Private/[2]int/=[2]int(1i,0i) undef:int
             %i: int = Load %p
             %q: *Private/int = AccessChain @Private/[2]int/=[2]int(1i,0i) %i
             Return",
        );
    }

    #[test]
    fn a_variable_that_holds_two_tables_stays() {
        check_unchanged(
            run,
            "%a: *[2]int = Variable
             Store %a [2]int(1i,0i)
             Store %a [2]int(0i,1i)
             Return",
        );
    }
}
