//! Expressions: the dispatch, and the kinds that need few rules.

use super::checker::Checker;
use super::problems;
use crate::base::{Id, List, Severity, Symbol, TokenIndex};
use crate::glsl::Extension::*;
use crate::glsl::Gate;
use crate::parse::glsl::syntax as s;
use crate::tree::{Binding, Expr, ExprId, ExprKind, LocalId, Variable};
use crate::types::{Flags, Length, Operation, Scalar, Type, Value, arithmetic};
use crate::typing::Subject;
use smallvec::SmallVec;

pub(super) type Operands = SmallVec<ExprId, 8>;

impl Checker<'_> {
    /// Any expression. Whether it may be read is not checked.
    pub(super) fn expr(&mut self, id: s::ExprId) -> ExprId {
        // Half of all expressions, which are spared the large frame of the others.
        if let s::Expr { kind: s::ExprKind::Name(name), token } = self.syntax.exprs[id]
            && let Some(Binding::Local(local)) = self.scopes.get(name)
        {
            return self.use_local(local, token);
        }
        self.any_expr(id)
    }

    #[inline(never)]
    fn any_expr(&mut self, id: s::ExprId) -> ExprId {
        let s::Expr { kind, token } = self.syntax.exprs[id];
        match kind {
            s::ExprKind::Error => self.hole(token),
            s::ExprKind::Name(name) => self.name(name, token),
            s::ExprKind::Literal(scalar, bits) => self.literal(scalar, bits, token),
            s::ExprKind::String(text) => {
                self.add_constant(self.types.constant(Type::String, Value::String(text)), token)
            }
            s::ExprKind::Unary(op, operand) => self.unary(op, operand, token),
            s::ExprKind::Increment { op, postfix, target } => {
                self.increment(op, postfix, target, token)
            }
            s::ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(op, left, right, token)
            }
            s::ExprKind::Assign(op, target, value) => self.assignment(op, target, value, token),
            s::ExprKind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, token)
            }
            s::ExprKind::Comma(left, right) => self.comma(left, right, token),
            s::ExprKind::Index(base, index) => self.index(base, index, token),
            s::ExprKind::Field(base, name) => self.field(base, name, token),
            s::ExprKind::Method(base, name, arguments) => self.method(base, name, arguments, token),
            s::ExprKind::Call(name, arguments) => match self.scopes.get(name) {
                Some(Binding::Type(ty)) => self.constructor(ty, arguments, token),
                Some(Binding::Reference(_)) => {
                    self.constructor(Type::Reference(name), arguments, token)
                }
                Some(Binding::Error) => self.constructor(Type::Error, arguments, token),
                _ => self.call(name, arguments, token),
            },
            s::ExprKind::Construct(ty, arguments) => {
                let ty = self.specified_type(ty);
                self.constructor(ty, arguments, token)
            }
            s::ExprKind::Cast(ty, operand) => {
                let (ty, operand) = (self.specified_type(ty), self.value(operand));
                if matches!(ty, Type::Array(_) | Type::Struct(_)) {
                    return self.fail(token, problems::aggregate_cast(self.types.display(ty)));
                }
                self.construct(ty, &[operand], token)
            }
            s::ExprKind::NonUniform(operand) => self.nonuniform(operand, token),
            s::ExprKind::Initializers(_) => self.fail(token, problems::misplaced_list()),
        }
    }

    /// An expression that is read.
    #[inline]
    pub(super) fn value(&mut self, id: s::ExprId) -> ExprId {
        self.read(id, Severity::Error)
    }

    /// `severity` is that of reading what is `writeonly`.
    #[inline]
    fn read(&mut self, id: s::ExprId, severity: Severity) -> ExprId {
        let expr = self.expr(id);
        let Expr { ty, flags, .. } = self[expr];
        if !flags.is_empty() || ty.scalar().is_none() {
            self.check_read(expr, severity);
            self.check_buffer_copy(expr);
        }
        expr
    }

    fn constructor(&mut self, ty: Type, arguments: List, token: TokenIndex) -> ExprId {
        let syntax = self.syntax;
        let mut values = Operands::new();
        // glslang lets these, like functions, read what is `writeonly`.
        let is_aggregate = matches!(ty, Type::Array(_) | Type::Struct(_));
        let severity = if is_aggregate { Severity::Lint } else { Severity::Error };
        for &argument in &syntax.expr_lists[arguments] {
            values.push(self.read(argument, severity));
        }
        self.construct(ty, &values, token)
    }

    fn literal(&mut self, scalar: Scalar, bits: u64, token: TokenIndex) -> ExprId {
        let rounded = if scalar == Scalar::F32 {
            arithmetic::float(scalar, f64::from_bits(bits))
        } else {
            bits
        };
        let expr = self.add(
            ExprKind::Constant(self.types.scalar_constant(scalar, rounded)),
            Type::Scalar(scalar),
            token,
        );
        if rounded != bits {
            self.literal_digits.push((expr, bits));
        }
        expr
    }

    fn name(&mut self, name: Symbol, token: TokenIndex) -> ExprId {
        let mut binding = self.scopes.get(name);
        if !matches!(binding, Some(Binding::Local(_))) && self.text(name).starts_with("gl_") {
            match binding {
                Some(_) => self.note_builtin_use(name, token),
                None => match self.builtin_variable(name, token) {
                    Some(Binding::Variable(variable)) => {
                        let expr = self.use_variable(variable, token);
                        return self.adapt_builtin(name, expr);
                    }
                    other => binding = other,
                },
            }
        }
        let what = match binding {
            None => return self.undeclared(name, token),
            Some(Binding::Error | Binding::Entity(_)) => return self.hole(token),
            Some(Binding::Local(local)) => return self.use_local(local, token),
            Some(Binding::Variable(variable)) => return self.use_variable(variable, token),
            Some(Binding::Member(variable, index)) => {
                let block = self.use_variable(variable, token);
                return self.member(block, index, token);
            }
            Some(Binding::Constant(constant, precision)) => {
                let expr = self.add_constant(constant, token);
                self[expr].precision = precision;
                return expr;
            }
            Some(Binding::Type(_) | Binding::Reference(_)) => "a type",
            Some(Binding::Block(_)) => "a block's name",
            Some(Binding::Function(_)) => "a function",
        };
        self.fail(token, problems::not_a_value(self.text(name), what))
    }

    /// Reports a name once in each scope.
    pub(super) fn undeclared(&mut self, name: Symbol, token: TokenIndex) -> ExprId {
        let known = self.scopes.names().map(|known| self.text(known));
        let problem =
            self.out.suggest(problems::undeclared(self.text(name)), self.text(name), known);
        self.out.note_unknown(name, token);
        self.scopes.add(name, Binding::Error);
        self.fail(token, problem)
    }

    pub(super) fn use_local(&mut self, id: LocalId, token: TokenIndex) -> ExprId {
        let local = &self.out.body.locals[id];
        let (ty, precision, flags) = (local.ty, local.qualifiers.precision, local.qualifiers.flags);
        self.add_qualified(ExprKind::Local(id), ty, precision, flags, token)
    }

    pub(super) fn use_variable(&mut self, id: Id<Variable>, token: TokenIndex) -> ExprId {
        if self.used_variables.insert(id) {
            self.out.summary.uses.push(id);
        }
        let Variable { ty, qualifiers, .. } = &self.declarations.variables[id];
        self.add_qualified(ExprKind::Global(id), *ty, qualifiers.precision, qualifiers.flags, token)
    }

    /// A `bool` scalar.
    pub(super) fn condition(&mut self, id: s::ExprId) -> ExprId {
        let expr = self.value(id);
        self.expect_bool(expr)
    }

    pub(super) fn expect_bool(&mut self, expr: ExprId) -> ExprId {
        match self[expr].ty {
            Type::BOOL | Type::Error => expr,
            ty => self.fail(self[expr].token, problems::expected_bool(self.types.display(ty))),
        }
    }

    fn conditional(
        &mut self,
        condition: s::ExprId,
        then: s::ExprId,
        otherwise: s::ExprId,
        token: TokenIndex,
    ) -> ExprId {
        let condition = self.condition(condition);
        let (then, otherwise) =
            self.in_control_flow(|checker| (checker.value(then), checker.value(otherwise)));
        let (first, second) = (self[then].ty, self[otherwise].ty);
        if first.is_error() || second.is_error() || self[condition].ty.is_error() {
            return self.hole(token);
        }
        let ty = if self.converts_implicitly(second, first) { first } else { second };
        if !self.converts_implicitly(first, ty) {
            let (first, second) = (self.types.display(first), self.types.display(second));
            return self.fail(token, problems::branch_mismatch(first, second));
        }
        if !self.is_copyable(ty) && ty != Type::Void {
            return self.fail(token, problems::not_selectable(self.types.display(ty)));
        }
        self.require_arithmetic(ty, token);
        let operands = [condition, self.convert(then, ty), self.convert(otherwise, ty)];
        let select = self.operation(Operation::Select, ty, &operands, token);
        if self.constant_of(select).is_none() {
            self[select].kind = ExprKind::Conditional(condition, operands[1], operands[2]);
        }
        select
    }

    /// Whether a whole value of the type can be held in a temporary.
    pub(super) fn is_copyable(&self, ty: Type) -> bool {
        match ty {
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) => true,
            Type::Void | Type::String | Type::Function => false,
            _ => {
                let is_block = |ty| self.types.as_struct(ty).is_some_and(|s| s.block.is_some());
                !is_block(self.types.innermost(ty))
                    && !self.types.contains_opaque(ty)
                    && !self.types.contains_unsized(ty)
            }
        }
    }

    fn comma(&mut self, left: s::ExprId, right: s::ExprId, token: TokenIndex) -> ExprId {
        let (left, right) = (self.expr(left), self.value(right));
        let mut last = self[right];
        // A string may stand in a sequence, but does not come out of it.
        if last.ty == Type::String {
            last.ty = Type::Void;
        }
        if last.ty != Type::Void && !self.is_copyable(last.ty) {
            return self.fail(token, problems::invalid_operand(",", self.types.display(last.ty)));
        }
        self.add_qualified(
            ExprKind::Comma(left, right),
            last.ty,
            last.precision,
            last.flags & Flags::NONUNIFORM,
            token,
        )
    }

    fn nonuniform(&mut self, operand: s::ExprId, token: TokenIndex) -> ExprId {
        self.require(
            Gate::extension(&[EXT_nonuniform_qualifier]),
            Subject::Word("nonuniformEXT"),
            token,
        );
        let operand = self.value(operand);
        let inner = self[operand];
        if inner.ty == Type::Void {
            return self.fail(token, problems::void_value());
        }
        let flags = inner.flags | Flags::NONUNIFORM;
        // A block cannot be copied, so it is the way to it that is marked.
        if matches!(inner.ty, Type::Array(_) | Type::Struct(_)) && !self.is_copyable(inner.ty) {
            self[operand].flags = flags;
            return operand;
        }
        self.add_qualified(ExprKind::NonUniform(operand), inner.ty, inner.precision, flags, token)
    }

    /// Reports unless it is an integer that specialization cannot change.
    pub(super) fn integer_constant(&mut self, id: s::ExprId, what: &str) -> Option<i64> {
        let expr = self.value(id);
        let value = self.constant_of(expr).and_then(|constant| self.types.integer_value(constant));
        if value.is_none() && !self[expr].ty.is_error() {
            self.report(self[expr].token, problems::expected_constant(what));
        }
        value
    }

    pub(super) fn array_length(&mut self, id: s::ExprId) -> Option<Length> {
        let expr = self.value(id);
        let (ty, token) = (self[expr].ty, self[expr].token);
        let is_integer = matches!(ty, Type::Scalar(scalar) if scalar.is_integer());
        let Some(constant) = self.constant_of(expr).filter(|_| is_integer) else {
            if !ty.is_error() {
                self.report(token, problems::expected_constant("an array's size"));
            }
            return None;
        };
        let size = self.types.default_components(constant).map_or(1, |bits| bits[0] as i64);
        // A computed size need only make sense once it is specialized.
        if self.types.is_computed(constant) {
            return Some(Length::Specialized(constant, size.clamp(1, i32::MAX.into()) as u32));
        }
        if !(1..=i32::MAX.into()).contains(&size) {
            self.report(token, problems::array_size(size));
            return None;
        }
        Some(self.types.length_from(constant))
    }
}
