//! Turns the initialisers of local variables into stores, so that no later pass needs to know them.

use crate::ir::Function;
use crate::spirv::Op;

pub fn store_initialisers(function: &mut Function) {
    let initial = |&variable| Some((variable, *function.operands(variable).get(1)?));
    let stores: Vec<_> = function.variables.iter().filter_map(initial).collect();
    for &(variable, _) in &stores {
        let storage = function.operands(variable)[0];
        function.rewrite(variable, Op::Variable, &[storage]);
        // It may have been decorated as not writable.
        function.insts[variable].notes = None;
    }
    function.store_on_entry(&stores);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::text::check;

    #[test]
    fn an_initialiser_is_stored_first() {
        check(
            |_, function| store_initialisers(function),
            "%v: *int = Variable 7i
             %x: int = Load %v
             ReturnValue %x",
            "%v: *int = Variable
             Store %v 7i
             %x: int = Load %v
             ReturnValue %x",
        );
    }
}
