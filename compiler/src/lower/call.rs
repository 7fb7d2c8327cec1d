//! Lowers calls of the shader's own functions.

use super::builder::{Lowerer, precision_marks};
use super::globals::Passing;
use super::load_store::Stored;
use super::operator::{Emit, Parts};
use super::place::Place;
use crate::base::Id;
use crate::db::Store;
use crate::ir::Operand;
use crate::spirv::{ImageFormat, Op, StorageClass};
use crate::tree::{Body, ExprId, ExprKind, Signature};
use crate::types::{Flags, Type};
use smallvec::SmallVec;

/// The format of the image that each parameter is given; empty if none has one. The format is a
/// part of an image's SPIR-V type, so a function is lowered once for each set of them.
pub type Formats = Vec<Option<ImageFormat>>;

/// The formats that a call passes, in a function that was itself passed `own`.
pub fn passed_formats(store: &Store, body: &Body, own: &Formats, arguments: &[ExprId]) -> Formats {
    let format = |&argument: &ExprId| {
        let Type::Image(_) = store.types.innermost(body.exprs[argument].ty) else { return None };
        let mut root = body.root(argument);
        while let ExprKind::NonUniform(inner) = body.exprs[root].kind {
            root = body.root(inner);
        }
        match body.exprs[root].kind {
            ExprKind::Global(variable) => store.declarations.variables[variable].qualifiers.format,
            ExprKind::Local(parameter) => own.get(parameter.index()).copied().flatten(),
            _ => None,
        }
    };
    if arguments.iter().any(|argument| format(argument).is_some()) {
        arguments.iter().map(format).collect()
    } else {
        Formats::new()
    }
}

enum Argument {
    Value(Stored),
    Place(Place),
    /// What needs no instruction until it is read.
    Name(ExprId),
}

impl Lowerer<'_> {
    pub fn call(&mut self, id: Id<Signature>, arguments: &[ExprId]) -> Operand {
        let signature = &self.globals.store.declarations.signatures[id];
        let formats = passed_formats(self.globals.store, self.body, self.formats, arguments);
        let mut evaluated: SmallVec<(Argument, Passing), 6> = SmallVec::new();
        for (index, (&argument, parameter)) in
            arguments.iter().zip(&signature.parameters).enumerate()
        {
            let passing = self.globals.passing(parameter);
            let is_read_now = match passing {
                Passing::Value => true,
                Passing::Copy => {
                    !parameter.qualifiers.flags.contains(Flags::OUT)
                        && self.may_change(argument, &arguments[index + 1..])
                }
                Passing::Original(_) => false,
            };
            let argument = match self.body.exprs[argument].kind {
                _ if is_read_now => Argument::Value(self.stored_value(argument)),
                ExprKind::Local(_) | ExprKind::Constant(_)
                    if passing == Passing::Copy
                        && !parameter.qualifiers.flags.contains(Flags::OUT) =>
                {
                    Argument::Name(argument)
                }
                _ => Argument::Place(self.place(argument)),
            };
            evaluated.push((argument, passing));
        }

        let mut operands = Parts::from([self.globals.function(id, &formats).into()]);
        for (((argument, passing), &expr), parameter) in
            evaluated.iter().zip(arguments).zip(&signature.parameters)
        {
            let given = self.body.exprs[expr].ty;
            let read = |lowerer: &mut Self| match argument {
                Argument::Value(stored) => *stored,
                Argument::Place(place) => lowerer.load_stored(&mut place.clone()),
                Argument::Name(name) => Stored { value: lowerer.value(*name), rules: None },
            };
            operands.push(match (passing, argument) {
                (Passing::Original(_), Argument::Place(place)) => self.address(&mut place.clone()),
                (Passing::Value, _) => {
                    let stored = read(self);
                    self.change_layout(stored, given, None)
                }
                _ => {
                    let temporary =
                        self.temporary(Some("param"), parameter.ty, parameter.qualifiers.precision);
                    if parameter.qualifiers.flags.contains(Flags::IN) {
                        let mut stored = read(self);
                        stored.value = self.convert(stored.value, given, parameter.ty);
                        self.store_stored(
                            &mut Place::new(temporary, Some(StorageClass::Function), parameter.ty),
                            stored,
                        );
                    }
                    temporary
                }
            });
        }
        let result = self.emit(Op::FunctionCall, signature.result, &operands);
        self.mark(result, precision_marks(signature.result_precision));

        for (index, ((argument, passing), parameter)) in
            evaluated.iter_mut().zip(&signature.parameters).enumerate()
        {
            if let Argument::Place(place) = argument
                && parameter.qualifiers.flags.contains(Flags::OUT)
                && *passing == Passing::Copy
            {
                let value = self.emit(Op::Load, parameter.ty, &[operands[index + 1]]);
                let value = self.convert(value, parameter.ty, self.body.exprs[arguments[index]].ty);
                self.store(place, value);
            }
        }
        result
    }

    /// Whether evaluating the later arguments could change what `argument` names. If not, it is
    /// read just before the call, which keeps its value's life short.
    fn may_change(&self, argument: ExprId, later: &[ExprId]) -> bool {
        let (body, declarations) = (self.body, &self.globals.store.declarations);
        let is_name = |&id: &ExprId| {
            matches!(
                body.exprs[id].kind,
                ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_)
            )
        };
        if later.iter().all(is_name) {
            return false;
        }
        let root = body.exprs[body.root(argument)].kind;
        let is_shared = match root {
            ExprKind::Local(_) => false,
            ExprKind::Dereference(..) | ExprKind::Resource(..) => true,
            ExprKind::Global(variable) if declarations.variables[variable].is_writable() => true,
            _ => return false,
        };
        let writes = |target: ExprId| is_shared || body.exprs[body.root(target)].kind == root;
        let mut pending: SmallVec<ExprId, 16> = later.into();
        while let Some(id) = pending.pop() {
            let changes = match body.exprs[id].kind {
                ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. } => {
                    writes(target)
                }
                ExprKind::Call(signature, arguments) => {
                    let mut passed = declarations.signatures[signature]
                        .parameters
                        .iter()
                        .zip(&body.lists[arguments]);
                    is_shared
                        || passed.any(|(parameter, &a)| {
                            parameter.qualifiers.flags.contains(Flags::OUT) && writes(a)
                        })
                }
                ExprKind::Intrinsic(intrinsic, arguments) => {
                    intrinsic.writes_arguments() && body.lists[arguments].iter().any(|&a| writes(a))
                }
                _ => false,
            };
            if changes {
                return true;
            }
            pending.extend(body.operands(id));
        }
        false
    }
}
