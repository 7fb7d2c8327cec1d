//! Redundant loads and overwritten stores.
//!
//! Each region of memory has a version, which changes with anything that may write it. Loads of one
//! pointer in one version are equal.

use super::Simplifier;
use crate::ir::{Block, BlockData, Function, Operand, Value};
use crate::optimise::analysis::{Region, Regions, is_table, root_of};
use crate::optimise::side_table::SideTable;
use crate::spirv::Op;

/// Four regions are global; the locals share the remaining slots.
const GLOBAL_SLOTS: usize = 4;
const SLOTS: usize = 8;

pub struct Memory {
    regions: Regions,
    versions: [u32; SLOTS],
    at_exit: SideTable<BlockData, [u32; SLOTS]>,
    /// The store that began each version, if one did.
    stores: Vec<Option<Value>>,
    /// The latest store of the block to each slot, while nothing can have read it.
    unread: [Option<Value>; SLOTS],
    overwritten: Vec<Value>,
}

impl Memory {
    pub fn new(function: &Function) -> Memory {
        Memory {
            regions: Regions::default(),
            versions: [0; SLOTS],
            at_exit: SideTable::new(&function.blocks, [0; SLOTS]),
            stores: vec![None],
            unread: [None; SLOTS],
            overwritten: Vec::new(),
        }
    }

    fn new_version(&mut self, store: Option<Value>) -> u32 {
        self.stores.push(store);
        self.stores.len() as u32 - 1
    }

    /// Anything may have read or written the first `slots`.
    fn forget(&mut self, slots: usize) {
        let version = self.new_version(None);
        self.versions[..slots].fill(version);
        self.unread[..slots].fill(None);
    }
}

fn slot(region: Region) -> Option<usize> {
    Some(match region {
        Region::Buffers => 0,
        Region::Workgroup => 1,
        Region::Outputs => 2,
        Region::Private => 3,
        Region::Local(root) => GLOBAL_SLOTS + root.index() % (SLOTS - GLOBAL_SLOTS),
        Region::Given | Region::ReadOnly | Region::Watched => return None,
    })
}

impl Simplifier<'_> {
    /// A region keeps its version where all ways into a block agree on it.
    pub(super) fn enter_memory(&mut self, block: Block) {
        let fresh = self.memory.new_version(None);
        let mut agreed: Option<[u32; SLOTS]> = None;
        for &from in self.flow.predecessors(block) {
            if self.is_back_edge(from, block) {
                agreed = None;
                break;
            }
            if self.is_taken(from, block) {
                let theirs = self.memory.at_exit[from];
                let ours = agreed.unwrap_or(theirs);
                agreed =
                    Some(std::array::from_fn(
                        |i| if ours[i] == theirs[i] { ours[i] } else { fresh },
                    ));
            }
        }
        self.memory.versions = agreed.unwrap_or([fresh; SLOTS]);
    }

    pub(super) fn leave_memory(&mut self, block: Block, insts: &mut Vec<Value>) {
        let memory = &mut self.memory;
        memory.at_exit[block] = memory.versions;
        memory.unread = [None; SLOTS];
        if !memory.overwritten.is_empty() {
            memory
                .overwritten
                .drain(..)
                .for_each(|store| self.function.insts[store].op = Op::Nop.into());
            insts.retain(|&value| !self.function.is(value, Op::Nop));
        }
    }

    pub(super) fn load(&mut self, block: Block, load: Value) -> Option<Operand> {
        let region = self.memory.regions.accessed(self.cx, self.function, load);
        let pointer = self.function.operands(load)[0];
        let Some(slot) = slot(region) else {
            if region == Region::Watched {
                self.memory.unread = [None; SLOTS];
                return None;
            }
            return self.table_entry(pointer).or_else(|| self.number(block, load, 0));
        };
        let version = self.memory.versions[slot];
        // A store past the end of a robust buffer is dropped, and the load must show that.
        if let Some(store) = self.memory.stores[version as usize]
            && self.function.operands(store)[0] == pointer
            && region != Region::Buffers
            && self.function.is_plain(load)
        {
            return Some(self.function.operands(store)[1]);
        }
        self.memory.unread[slot] = None;
        self.number(block, load, version)
    }

    pub(super) fn store(&mut self, store: Value) {
        let region = self.memory.regions.accessed(self.cx, self.function, store);
        let Some(slot) = slot(region) else { return self.forget_memory(store) };
        let function = &*self.function;
        if let Some(earlier) = self.memory.unread[slot].replace(store)
            && function.operands(earlier)[0] == function.operands(store)[0]
            && function.insts[earlier].notes == function.insts[store].notes
        {
            self.memory.overwritten.push(earlier);
        }
        self.memory.versions[slot] = self.memory.new_version(Some(store));
    }

    /// After an instruction that may read or write any global, and any local that it is given.
    pub(super) fn forget_memory(&mut self, value: Value) {
        let is_local = |&operand| {
            let ty = self.cx.type_of(self.function, operand);
            ty.is_some_and(|ty| self.cx.points_into(ty, crate::spirv::StorageClass::Function))
        };
        let sees_locals = self.function.operands(value).iter().any(is_local);
        self.memory.forget(if sees_locals { SLOTS } else { GLOBAL_SLOTS });
    }

    /// What a constant table holds at constant indices.
    fn table_entry(&self, pointer: Operand) -> Option<Operand> {
        let table = &self.cx.globals[root_of(self.function, pointer).as_global()?];
        if !is_table(table) {
            return None;
        }
        let Operand::Value(_) = pointer else { return Some(table.operands[1]) };
        let (&base, indices) = self.function.defined_by(pointer, Op::AccessChain)?.split_first()?;
        let part = |whole: Operand, &index| {
            self.cx.constant_part(whole.as_global()?, self.cx.index(index)?)
        };
        indices.iter().try_fold(self.table_entry(base)?, part)
    }
}
