//! Predecessors, dominators and the nesting of constructs.

use crate::ir::{Block, BlockData, Function};
use crate::optimise::side_table::SideTable;

#[derive(Clone, Copy, Default)]
struct Node {
    first_predecessor: u32,
    predecessors: u32,
    dominator: Option<Block>,
    /// The position in a postorder of the edges, from 1; 0 where control cannot reach.
    finished: u32,
    /// It dominates the blocks at these positions of the walk.
    start: u32,
    size: u32,
    enclosing: Option<Block>,
    merges: Option<Block>,
    continues: Option<Block>,
}

pub struct Flow {
    nodes: SideTable<BlockData, Node>,
    predecessors: Vec<Block>,
    walk: Vec<Block>,
}

impl Flow {
    pub fn of(function: &Function) -> Flow {
        let mut flow = Flow::without_dominators(function);
        let postorder = flow.postorder(function);
        flow.find_dominators(&postorder);
        flow.number_tree(postorder);
        flow
    }

    /// Knows only predecessors and constructs.
    pub fn without_dominators(function: &Function) -> Flow {
        let nodes = SideTable::new(&function.blocks, Node::default());
        let mut flow = Flow { nodes, predecessors: Vec::new(), walk: Vec::new() };
        flow.find_predecessors(function);
        flow.find_constructs(function);
        flow
    }

    /// The reachable blocks, each followed by those that it dominates. Only a loop's back edge
    /// leads to an earlier one.
    pub fn walk(&self) -> &[Block] {
        &self.walk
    }

    /// Without repeats.
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        let node = &self.nodes[block];
        &self.predecessors[node.first_predecessor as usize..][..node.predecessors as usize]
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].finished != 0
    }

    pub fn dominator(&self, block: Block) -> Option<Block> {
        self.nodes[block].dominator
    }

    /// For reachable blocks. Each dominates itself.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let above = &self.nodes[above];
        self.nodes[below].start.wrapping_sub(above.start) < above.size
    }

    /// The header of the innermost construct that a block is in and does not head.
    #[inline]
    pub fn enclosing(&self, block: Block) -> Option<Block> {
        self.nodes[block].enclosing
    }

    /// The headers of all constructs that a block is in, from the inside out.
    pub fn all_enclosing(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.enclosing(block), |&header| self.enclosing(header))
    }

    pub fn is_merge(&self, block: Block) -> bool {
        self.nodes[block].merges.is_some()
    }

    /// The header of the loop whose continue target this is.
    pub fn continued_loop(&self, block: Block) -> Option<Block> {
        self.nodes[block].continues
    }

    fn find_predecessors(&mut self, function: &Function) {
        let mut edges = Vec::with_capacity(2 * function.order.len());
        for &block in &function.order {
            for successor in function.successors(block) {
                self.nodes[successor].predecessors += 1;
                edges.push((block, successor));
            }
        }
        let mut next = 0;
        for &block in &function.order {
            let node = &mut self.nodes[block];
            node.first_predecessor = next;
            next += std::mem::take(&mut node.predecessors);
        }
        self.predecessors = vec![function.order[0]; edges.len()];
        for (from, to) in edges {
            if self.predecessors(to).last() != Some(&from) {
                let node = &mut self.nodes[to];
                self.predecessors[(node.first_predecessor + node.predecessors) as usize] = from;
                node.predecessors += 1;
            }
        }
    }

    /// In structured order, a construct is the run of blocks from its header to its merge block.
    fn find_constructs(&mut self, function: &Function) {
        let mut enclosing = None;
        for &block in &function.order {
            if let Some(header) = self.nodes[block].merges {
                enclosing = self.nodes[header].enclosing;
            }
            self.nodes[block].enclosing = enclosing;
            if let Some((merge, target)) = function.merge(block) {
                enclosing = Some(block);
                self.nodes[merge].merges = enclosing;
                if let Some(target) = target {
                    self.nodes[target].continues = enclosing;
                }
            }
        }
    }

    fn postorder(&mut self, function: &Function) -> Vec<Block> {
        let mut postorder = Vec::with_capacity(function.order.len());
        let mut stack = vec![(function.order[0], false)];
        while let Some((block, is_done)) = stack.pop() {
            let node = &mut self.nodes[block];
            if is_done {
                postorder.push(block);
                node.finished = postorder.len() as u32;
            } else if node.size == 0 {
                node.size = 1;
                stack.push((block, true));
                stack.extend(function.successors(block).map(|successor| (successor, false)));
            }
        }
        postorder
    }

    /// One round is enough, since structured control flow is reducible.
    fn find_dominators(&mut self, postorder: &[Block]) {
        for &block in postorder.iter().rev() {
            let finished = self.nodes[block].finished;
            let earlier = self.predecessors(block).iter().rev().copied();
            let earlier = earlier.filter(|&from| self.nodes[from].finished > finished);
            self.nodes[block].dominator = earlier.reduce(|a, b| self.common_dominator(a, b));
        }
    }

    fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let lower =
                if self.nodes[a].finished < self.nodes[b].finished { &mut a } else { &mut b };
            let Some(above) = self.dominator(*lower) else { return *lower };
            *lower = above;
        }
        a
    }

    fn number_tree(&mut self, postorder: Vec<Block>) {
        // Going backwards, `start` first counts the blocks that the later siblings dominate.
        for &block in &postorder {
            let Node { dominator, size, .. } = self.nodes[block];
            if let Some(dominator) = dominator {
                self.nodes[dominator].size += size;
                self.nodes[block].start = self.nodes[dominator].size - 1;
            }
        }
        self.walk = postorder.clone();
        for &block in postorder.iter().rev() {
            if let Some(dominator) = self.dominator(block) {
                let end = self.nodes[dominator].start + self.nodes[dominator].size;
                self.nodes[block].start = end - self.nodes[block].start;
            }
            self.walk[self.nodes[block].start as usize] = block;
        }
    }
}
