//! The state of lowering one function, and the adding of instructions and blocks to it.

use super::debug::Tracker;
use super::globals::Passing;
use super::operator::Emit;
use super::{Formats, GlobalLowerer, Settings};
use crate::base::{Id, Symbol, TokenIndex};
use crate::ir::{self, Block, BlockData, Decoration, Global, Marks, Notes, Operand, Value};
use crate::preprocess::TokenPosition;
use crate::spirv::{Capability, DecorationKind, Need, Op, Opcode, StorageClass, string_words};
use crate::tree::{self, Body, Expr, LocalId, Signature, Variable};
use crate::types::{
    self, Constant, ConstantData, Flags, Precision, Qualifiers, Scalar, Type, Types,
};

/// Where a local lives.
#[derive(Clone, Copy)]
pub(super) enum Home {
    /// A `const` parameter.
    Value(Operand),
    Pointer(Operand, StorageClass),
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    pub on_break: Option<Block>,
    pub on_continue: Option<Block>,
}

/// A temporary's name, and whether it holds references.
type TemporaryKind = (Option<&'static str>, bool);

pub(super) struct Lowerer<'a> {
    pub globals: GlobalLowerer<'a>,
    pub types: &'a Types,
    pub settings: Settings,
    pub body: &'a Body,
    pub signature: &'a Signature,
    pub formats: &'a Formats,
    pub function: ir::Function,
    /// Where instructions go.
    pub block: Block,
    pub exits: Exits,
    /// What the instructions of the current operation are marked with.
    pub marks: Marks,
    /// The token that instructions come from, and the debug information that says so.
    pub token: TokenIndex,
    pub debug: Option<Box<Tracker<'a>>>,
    pub has_sampled_images: bool,
    /// The textures whose type in the module is that of a depth image.
    pub depth_textures: &'a [Symbol],
    /// Most temporaries have the notes of the one before.
    last_temporary: Option<(TemporaryKind, Option<Id<Notes>>)>,
    /// A local gets its variable when it is first named.
    homes: Vec<Option<Home>>,
    /// What the function needs as a whole.
    needs: Vec<Need>,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        mut globals: GlobalLowerer<'a>,
        head: &tree::Function,
        body: &'a Body,
        formats: &'a Formats,
        is_entry: bool,
    ) -> Self {
        let signature = &globals.store.declarations.signatures[head.signature];
        let global = if is_entry {
            globals.named_function(signature, formats, signature.name)
        } else {
            globals.function(head.signature, formats)
        };
        let mut function = ir::Function::new(global, body.exprs.len() + body.exprs.len() / 4 + 4);
        function.control = head.control;
        function.variables.reserve(body.locals.len());
        let block = function.blocks.push(BlockData::with_room());
        let mut lowerer = Lowerer {
            types: globals.types,
            settings: globals.settings,
            globals,
            body,
            signature,
            formats,
            function,
            block,
            exits: Exits::default(),
            marks: Marks::empty(),
            token: head.token,
            debug: None,
            last_temporary: None,
            has_sampled_images: false,
            depth_textures: &[],
            homes: vec![None; body.locals.len()],
            needs: head.needs.clone(),
        };
        body.locals
            .ids()
            .zip(&signature.parameters)
            .for_each(|(id, parameter)| lowerer.parameter(id, parameter));
        lowerer
    }

    fn parameter(&mut self, id: LocalId, parameter: &tree::Parameter) {
        let local = &self.body.locals[id];
        let ty =
            self.globals.parameter_type(parameter, self.formats.get(id.index()).copied().flatten());
        let value = self.function.create(Op::FunctionParameter, Some(ty), &[]);
        self.function.parameters.push(value);
        let home = match self.globals.passing(parameter) {
            Passing::Value => Home::Value(value.into()),
            Passing::Copy => Home::Pointer(value.into(), StorageClass::Function),
            Passing::Original(class) => Home::Pointer(value.into(), class),
        };
        self.homes[id.index()] = Some(home);
        let mut notes = self.local_notes(value, local.name, local.ty, &local.qualifiers);
        if let Home::Value(_) = home {
            // The value is the pointer itself, where a variable would point to one.
            let is_pointer = matches!(local.ty, Type::Reference(_));
            let is = |decoration: &Decoration, kind| decoration.kind == kind as u32;
            let is_aliased =
                notes.decorations.iter().any(|d| is(d, DecorationKind::AliasedPointer));
            notes.decorations.retain(|d| {
                !is(d, DecorationKind::AliasedPointer)
                    && !is(d, DecorationKind::RestrictPointer)
                    && is_pointer
            });
            notes.decorations.extend(
                (is_aliased && is_pointer)
                    .then(|| Decoration::new(None, DecorationKind::Aliased, &[])),
            );
        }
        self.function.insts[value].notes = self.globals.globals.note(notes);
    }

    /// The notes of a variable or parameter, less its precision, which becomes a mark.
    fn local_notes(
        &mut self,
        value: Value,
        name: Symbol,
        ty: Type,
        qualifiers: &Qualifiers,
    ) -> Notes {
        let mut notes = self.globals.variable_notes(name, ty, qualifiers);
        notes
            .decorations
            .retain(|decoration| decoration.kind != DecorationKind::RelaxedPrecision as u32);
        self.function.insts[value].marks = precision_marks(qualifiers.precision);
        notes
    }

    #[inline]
    pub fn home(&mut self, id: LocalId) -> Home {
        self.homes[id.index()].unwrap_or_else(|| self.new_home(id))
    }

    fn new_home(&mut self, id: LocalId) -> Home {
        let local = &self.body.locals[id];
        let home = match self.types.innermost(local.ty) {
            // Functions are passed these by pointer, whether they are global or not.
            Type::Opaque(_)
                if self.globals.passing(&tree::Parameter {
                    ty: local.ty,
                    qualifiers: Qualifiers::default(),
                }) == Passing::Original(StorageClass::Private) =>
            {
                Home::Pointer(self.private_local(id).into(), StorageClass::Private)
            }
            _ => Home::Pointer(
                self.variable(local.name, local.ty, &local.qualifiers).into(),
                StorageClass::Function,
            ),
        };
        self.homes[id.index()] = Some(home);
        home
    }

    fn private_local(&mut self, id: LocalId) -> Global {
        let local = &self.body.locals[id];
        let symbols = &self.types.symbols;
        let key = symbols.intern(&format!(
            "{}#{}",
            super::mangle::mangled_name(self.types, self.signature),
            id.index()
        ));
        let (storage, qualifiers) = (StorageClass::Private, local.qualifiers.clone());
        let variable = Variable {
            key,
            name: local.name,
            ty: local.ty,
            storage,
            qualifiers,
            initializer: None,
            sized_by: None,
        };
        self.globals.variable(self.globals.store.declarations.variables.intern(variable))
    }

    fn variable(&mut self, name: Symbol, ty: Type, qualifiers: &Qualifiers) -> Value {
        let value = self.unnamed_variable(ty, None);
        let is_plain = ty.scalar().is_some() && qualifiers.is_plain();
        self.function.insts[value].notes = if is_plain {
            self.function.insts[value].marks = precision_marks(qualifiers.precision);
            Some(self.globals.globals.only_name(name))
        } else {
            let notes = self.local_notes(value, name, ty, qualifiers);
            self.globals.globals.note(notes)
        };
        value
    }

    pub fn unnamed_variable(&mut self, ty: Type, initializer: Option<Operand>) -> Value {
        let pointee = self.ty(ty);
        self.variable_of(pointee, initializer)
    }

    pub fn variable_of(&mut self, pointee: Global, initializer: Option<Operand>) -> Value {
        let pointer = self.globals.pointer_type(StorageClass::Function, pointee);
        let class = Operand::Literal(StorageClass::Function as u32);
        let value = match initializer {
            Some(initializer) => {
                self.function.create(Op::Variable, Some(pointer), &[class, initializer])
            }
            None => self.function.create(Op::Variable, Some(pointer), &[class]),
        };
        self.function.variables.push(value);
        value
    }

    /// A variable that the source does not have.
    pub fn temporary(
        &mut self,
        name: Option<&'static str>,
        ty: Type,
        precision: Precision,
    ) -> Operand {
        let value = self.unnamed_variable(ty, None);
        let key = (name, matches!(self.types.innermost(ty), Type::Reference(_)));
        let notes = match self.last_temporary {
            Some((last, notes)) if last == key => notes,
            _ => {
                let mut notes =
                    self.globals.variable_notes(self.signature.name, ty, &Qualifiers::default());
                notes.name = name.map(|name| self.types.symbols.intern(name));
                self.globals.globals.note(notes)
            }
        };
        self.last_temporary = Some((key, notes));
        let inst = &mut self.function.insts[value];
        (inst.notes, inst.marks) = (notes, precision_marks(precision));
        value.into()
    }

    pub fn host(&mut self, id: Id<Variable>) {
        let variable = &self.globals.store.declarations.variables[id];
        self.variable(variable.name, variable.ty, &variable.qualifiers);
    }

    /// Lowers another item's statements here.
    pub fn run_initializers(&mut self, body: &'a Body, mut tokens: &'a [TokenPosition]) {
        let mut swap_tokens = |lowerer: &mut Self| {
            lowerer
                .debug
                .iter_mut()
                .for_each(|debug| std::mem::swap(&mut debug.tokens, &mut tokens))
        };
        swap_tokens(self);
        let own = (
            std::mem::replace(&mut self.body, body),
            std::mem::replace(&mut self.homes, vec![None; body.locals.len()]),
        );
        self.statements(&body.statements);
        (self.body, self.homes) = own;
        swap_tokens(self);
    }

    pub fn finish(mut self, exported: bool) -> ir::Function {
        let mut notes = Notes { needs: std::mem::take(&mut self.needs), ..Notes::default() };
        if self.signature.result_precision.is_relaxed() {
            notes.decorations.push(Decoration::new(None, DecorationKind::RelaxedPrecision, &[]));
        }
        if exported {
            let literals: Vec<_> =
                string_words(&self.types.symbols[self.signature.name]).chain([0]).collect();
            notes.decorations.push(Decoration::new(
                None,
                DecorationKind::LinkageAttributes,
                &literals,
            ));
        }
        self.function.notes = self.globals.globals.note(notes);
        self.function.order_blocks(Block::new(0));
        if self.has_sampled_images && self.function.order.len() > 1 {
            self.function.repeat_sampled_images();
        }
        self.function
    }

    #[inline]
    pub fn ty(&mut self, ty: Type) -> Global {
        self.globals.ty(ty)
    }

    pub fn uint(&mut self, value: u32) -> Operand {
        self.globals.number(Scalar::U32, value.into()).into()
    }

    pub fn int(&mut self, value: i32) -> Operand {
        self.globals.number(Scalar::I32, i64::from(value) as u64).into()
    }

    pub fn constant(&mut self, constant: Constant) -> Operand {
        let lowered = self.globals.constant(constant).into();
        // SPIR-V has no constant pointers, so such a one is its address until it is used.
        match self.types.constants[constant] {
            ConstantData { ty: ty @ Type::Reference(_), value: types::Value::Known(_) } => {
                self.emit(Op::ConvertUToPtr, ty, &[lowered])
            }
            _ => lowered,
        }
    }

    /// The IR type of a value.
    pub fn type_of(&self, operand: Operand) -> Option<Global> {
        match operand {
            Operand::Value(value) => self.function.insts[value].ty,
            Operand::Global(global) => self.globals.globals[global].ty,
            Operand::Literal(_) | Operand::Block(_) => None,
        }
    }

    #[inline(always)]
    pub fn append(
        &mut self,
        op: impl Into<Opcode>,
        ty: Option<Global>,
        operands: &[Operand],
    ) -> Value {
        let op = op.into();
        if self.debug.is_some() {
            self.locate(op);
        }
        let value = self.function.create(op, ty, operands);
        self.function.blocks[self.block].insts.push(value);
        value
    }

    /// An instruction with a result, and with no marks.
    #[inline]
    pub fn emit(&mut self, op: impl Into<Opcode>, ty: Type, operands: &[Operand]) -> Operand {
        let ty = self.ty(ty);
        self.append(op, Some(ty), operands).into()
    }

    /// An instruction with no result.
    #[inline]
    pub fn effect(&mut self, op: impl Into<Opcode>, operands: &[Operand]) {
        self.append(op, None, operands);
    }

    /// Notes what the last instruction needs.
    pub fn need(&mut self, need: impl Into<Need>) {
        let need = need.into();
        match self.function.blocks[self.block].insts.last() {
            Some(&last) => self.annotate(last, |notes| notes.needs.push(need)),
            None => self.need_always(need),
        }
    }

    /// Notes what the function needs whatever the optimiser leaves of it.
    pub fn need_always(&mut self, need: Need) {
        if !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    pub fn annotate(&mut self, value: Value, change: impl FnOnce(&mut Notes)) {
        let (globals, inst) = (self.globals.globals, &mut self.function.insts[value]);
        let mut notes = inst.notes.map_or_else(Notes::default, |id| globals.notes[id].clone());
        change(&mut notes);
        inst.notes = globals.note(notes);
    }

    /// Marks an instruction. A constant takes no marks.
    #[inline]
    pub fn mark(&mut self, operand: Operand, marks: Marks) -> Operand {
        if let Operand::Value(value) = operand {
            self.function.insts[value].marks |= marks;
        }
        operand
    }

    pub fn new_block(&mut self) -> Block {
        self.function.blocks.push(BlockData::with_room())
    }

    /// Ends the block, and goes on in `next`.
    pub fn end_block(&mut self, op: impl Into<Opcode>, operands: &[Operand], next: Block) {
        self.effect(op, operands);
        self.block = next;
    }

    /// Ends the block. What follows cannot be reached, and is dropped in the end.
    pub fn terminate(&mut self, op: impl Into<Opcode>, operands: &[Operand]) {
        let next = self.new_block();
        self.end_block(op, operands, next);
    }

    /// Runs `work` with the marks of an expression's own instructions.
    #[inline]
    pub fn marked<T>(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> T) -> T {
        self.marks = marks_of(expr);
        let result = work(self);
        self.marks = Marks::empty();
        result
    }
}

pub(super) fn precision_marks(precision: Precision) -> Marks {
    if precision.is_relaxed() { Marks::RELAXED_PRECISION } else { Marks::empty() }
}

/// All that an expression asks for. `NO_CONTRACTION` is only for its arithmetic.
pub(super) fn marks_of(expr: &Expr) -> Marks {
    let mut marks = precision_marks(expr.precision);
    marks.set(Marks::NO_CONTRACTION, expr.flags.contains(Flags::PRECISE));
    marks.set(Marks::NON_UNIFORM, expr.flags.contains(Flags::NONUNIFORM));
    marks
}

fn can_contract(op: Op) -> bool {
    (Op::SNegate as u32..=Op::MatrixTimesMatrix as u32).contains(&(op as u32))
}

impl<'a> Emit<'a> for Lowerer<'a> {
    const IS_CONSTANT: bool = false;

    fn globals(&mut self) -> &mut GlobalLowerer<'a> {
        &mut self.globals
    }

    #[inline]
    fn instruction(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Operand {
        let result = self.emit(op, ty, operands);
        if !self.marks.is_empty() {
            let mut marks = self.marks;
            marks.remove(if can_contract(op) { Marks::empty() } else { Marks::NO_CONTRACTION });
            self.mark(result, marks);
        }
        result
    }

    fn compose(&mut self, ty: Type, parts: &[Operand]) -> Operand {
        if !self.globals.replicates(ty, parts) {
            return self.instruction(Op::CompositeConstruct, ty, parts);
        }
        let result = self.instruction(Op::CompositeConstructReplicateEXT, ty, &parts[..1]);
        self.need(Capability::ReplicatedCompositesEXT);
        result
    }
}
