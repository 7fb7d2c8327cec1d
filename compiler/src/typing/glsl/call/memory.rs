//! The rules of atomic operations, barriers and interlocks.

use super::overload::Overload;
use super::{Call, problems};
use crate::glsl::functions::{Passing, Rule, atomic_gate};
use crate::glsl::{Gate, Stages};
use crate::options::Stage;
use crate::spirv::{ImageFormat, Op, StorageClass};
use crate::tree::intrinsic::{
    AtomicOp, Barrier, BarrierKind, ImageArguments, ImageCall, MemorySemantics as S, Scope,
};
use crate::tree::{ExprId, ExprKind, Intrinsic};
use crate::types::{BinaryOp, Image, Operation, Precision, Scalar, Type, UnaryOp};
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;

const ACQUIRING: S = S::ACQUIRE.union(S::ACQUIRE_RELEASE);
const RELEASING: S = S::RELEASE.union(S::ACQUIRE_RELEASE);
const ORDERS: S = ACQUIRING.union(RELEASING);
const SEMANTICS: S = ORDERS.union(S::MAKE_AVAILABLE).union(S::MAKE_VISIBLE).union(S::VOLATILE);
const STORAGE: S =
    S::UNIFORM_MEMORY.union(S::WORKGROUP_MEMORY).union(S::IMAGE_MEMORY).union(S::OUTPUT_MEMORY);

impl Checker<'_> {
    pub(super) fn check_atomic(&mut self, op: AtomicOp, call: &Call) {
        let (place, ty) = (call.arguments[0], call.types[0]);
        if self.types.is_opaque(ty) {
            return;
        }
        if op != AtomicOp::Store {
            self.check_readable(place);
        }
        let storage = self.root_variable(place).map(|root| root.storage);
        let is_reported = !matches!(
            storage,
            Some(
                StorageClass::StorageBuffer
                    | StorageClass::PhysicalStorageBuffer
                    | StorageClass::TaskPayloadWorkgroupEXT
            )
        );
        if op != AtomicOp::Load && !is_reported {
            self.check_writable(place);
        }
        let semantics = &call.arguments[1 + op.data_count()..];
        // The extension that adds scopes has 64-bit integers among its overloads.
        if semantics.is_empty() || ty.scalar().is_some_and(Scalar::is_float) {
            self.require_atomic(op, ty, false, call);
        }
        self.check_atomic_semantics(op, semantics, call);
    }

    /// Under the relaxed rules a counter is a `uint` in a buffer, which Vulkan counts by adding.
    pub(super) fn gathered_counter_call(&mut self, op: AtomicOp, call: &mut Call) -> ExprId {
        let token = call.token;
        self.pass(call, 0, Type::UINT, Passing::Memory);
        let step = match op {
            AtomicOp::Load => {
                return self.operation(
                    Operation::Unary(UnaryOp::Plus),
                    Type::UINT,
                    &call.arguments,
                    token,
                );
            }
            AtomicOp::Increment => Some(1),
            AtomicOp::Decrement => Some(u32::MAX),
            _ => None,
        };
        call.arguments.extend(step.map(|step| self.add_constant(self.types.uint(step), token)));
        let intrinsic = Intrinsic::Atomic(step.map_or(op, |_| AtomicOp::Add));
        let arguments = self.out.body.lists.push(&call.arguments);
        let old = self.add(ExprKind::Intrinsic(intrinsic, arguments), Type::UINT, token);
        self[old].precision = Precision::High;
        if op != AtomicOp::Decrement {
            return old;
        }
        let one = self.add_constant(self.types.uint(1), token);
        self.operation(Operation::Binary(BinaryOp::Subtract), Type::UINT, &[old, one], token)
    }

    fn require_atomic(&mut self, op: AtomicOp, ty: Type, on_image: bool, call: &Call) {
        let what = Subject::Phrase("this atomic operation on this type");
        self.require(atomic_gate(op, ty, on_image), what, call.token);
    }

    pub(super) fn check_image_atomic(
        &mut self,
        op: AtomicOp,
        image_call: ImageCall,
        image: Image,
        call: &Call,
    ) {
        use AtomicOp::*;
        let data = image_call.position(ImageArguments::DATA).filter(|_| op != Load);
        let ty = data.map_or(Type::Scalar(image.texel), |at| self[call.arguments[at]].ty);
        let formats: &[ImageFormat] = match ty {
            _ if image.texel.is_float() && matches!(op, And | Or | Xor | CompareExchange) => &[],
            Type::Vector(_, 2) => &[ImageFormat::Rg16f],
            Type::Vector(..) => &[ImageFormat::Rgba16f],
            Type::Scalar(Scalar::F32) => &[ImageFormat::R32f],
            Type::Scalar(Scalar::I32) => &[ImageFormat::R32i],
            Type::Scalar(Scalar::U32) => &[ImageFormat::R32ui],
            Type::Scalar(Scalar::I64) => &[ImageFormat::R64i],
            Type::Scalar(Scalar::U64) => &[ImageFormat::R64ui],
            _ => &[],
        };
        let has_format = self.format_of(call.arguments[0]).is_some_and(|it| formats.contains(&it));
        match formats.first() {
            None => self.report(call.token, problems::no_such_atomic(call.name, image)),
            Some(format) if !has_format => {
                let format = format!("{format:?}").to_lowercase();
                self.report(call.token, problems::atomic_format(call.name, format));
            }
            Some(_) => self.require_atomic(op, ty, true, call),
        }
        self.check_access(call, op != Store, op != Load);
        if let Some(at) = image_call.position(ImageArguments::SEMANTICS) {
            self.check_atomic_semantics(op, &call.arguments[at..], call);
        }
    }

    /// `arguments` are the scope, and the pairs of storage classes and semantics.
    fn check_atomic_semantics(&mut self, op: AtomicOp, arguments: &[ExprId], call: &Call) {
        let Some((&scope, pairs)) = arguments.split_first() else { return };
        self.check_scope(scope, call);
        let forbidden = match op {
            AtomicOp::Load => RELEASING,
            AtomicOp::Store => ACQUIRING,
            _ => S::empty(),
        };
        let equal = self.check_semantics(&pairs[..2], forbidden, call);
        let unequal = pairs.get(2..4).and_then(|pair| self.check_semantics(pair, RELEASING, call));
        let (Some(equal), Some(unequal)) = (equal, unequal) else { return };
        let granted = if equal.intersects(ACQUIRING) { equal | S::ACQUIRE } else { equal };
        if !granted.contains(unequal) || (equal ^ unequal).contains(S::VOLATILE) {
            let rule =
                "the unequal case may ask no more than the equal one, and must be as volatile";
            self.report(call.token, problems::invalid_semantics(call.name, rule));
        }
    }

    fn check_scope(&mut self, scope: ExprId, call: &Call) {
        let scopes = Scope::Device as i64..=Scope::ShaderCallKHR as i64;
        if self.known_integer(scope).is_some_and(|scope| !scopes.contains(&scope)) {
            let rule = "a scope must be one of the `gl_Scope` constants";
            self.report(call.token, problems::invalid_semantics(call.name, rule));
        } else if self.known_integer(scope) == Some(Scope::Subgroup as i64) {
            let what = Subject::Word("gl_ScopeSubgroup");
            self.require(Gate::ALWAYS.with_spirv(3), what, call.token);
        }
    }

    /// Checks storage classes and semantics, and gives them together if they are known and right.
    fn check_semantics(&mut self, pair: &[ExprId], forbidden: S, call: &Call) -> Option<S> {
        let bits = |expr| self.known_integer(expr).map(|bits| S::from_bits_retain(bits as u32));
        let (storage, semantics) = (bits(pair[0])?, bits(pair[1])?);
        let order = semantics & ORDERS;
        let rules = [
            (!SEMANTICS.contains(semantics), "semantics must be made of `gl_Semantics` constants"),
            (
                !STORAGE.contains(storage),
                "storage classes must be made of `gl_StorageSemantics` constants",
            ),
            (
                order.bits().count_ones() > 1,
                "semantics may have only one of acquire, release and acquire-release",
            ),
            ((semantics & forbidden).contains(S::VOLATILE), "a barrier cannot be volatile"),
            (
                semantics.intersects(forbidden),
                "it cannot have this order of acquiring and releasing",
            ),
            (
                !order.is_empty() && storage.is_empty(),
                "to acquire or release, it needs a storage class",
            ),
            (
                order.is_empty() && !storage.is_empty(),
                "with a storage class, it must acquire or release",
            ),
            (
                semantics.contains(S::MAKE_AVAILABLE) && !order.intersects(RELEASING),
                "`gl_SemanticsMakeAvailable` needs a release",
            ),
            (
                semantics.contains(S::MAKE_VISIBLE) && !order.intersects(ACQUIRING),
                "`gl_SemanticsMakeVisible` needs an acquire",
            ),
        ];
        let Some((_, rule)) = rules.into_iter().find(|rule| rule.0) else {
            return Some(storage | semantics);
        };
        self.report(call.token, problems::invalid_semantics(call.name, rule));
        None
    }

    pub(super) fn check_barrier(&mut self, barrier: Barrier, call: &Call) {
        let Some((scopes, pair)) = call.arguments.split_last_chunk::<2>() else {
            let is_for_counters =
                barrier.semantics == S::ATOMIC_COUNTER_MEMORY | S::ACQUIRE_RELEASE;
            if is_for_counters
                && self.dialect.target.is_vulkan()
                && self.context.options.relaxed.is_none()
            {
                self.report(call.token, problems::counter_barrier());
            }
            let is_whole =
                barrier.kind == BarrierKind::Control && barrier.scope == Scope::Workgroup;
            if is_whole && !self.is_on_the_main_line() {
                let elsewhere = Stages::ALL.except(Stages::of(&[Stage::TessControl]));
                let what = "`barrier()` outside `main`, inside control flow or after a `return`";
                self.require(Gate::ALWAYS.only_in(elsewhere), Subject::Phrase(what), call.token);
            }
            return;
        };
        scopes.iter().for_each(|&scope| self.check_scope(scope, call));
        let can_meet = |scope| [Scope::Workgroup as i64, Scope::Subgroup as i64].contains(&scope);
        if let &[execution, _] = scopes
            && self.dialect.target.is_vulkan()
            && self.known_integer(execution).is_some_and(|scope| !can_meet(scope))
        {
            let wanted = "`gl_ScopeWorkgroup` or `gl_ScopeSubgroup`";
            self.report(call.token, problems::wrong_argument(1, call.name, wanted));
        }
        let forbidden = match barrier.kind {
            BarrierKind::Arrive => ACQUIRING,
            BarrierKind::Wait => RELEASING,
            BarrierKind::Memory | BarrierKind::Control => S::empty(),
        };
        let semantics = self.check_semantics(pair, forbidden | S::VOLATILE, call);
        if barrier.kind == BarrierKind::Memory && semantics.is_some_and(|it| it.is_empty()) {
            self.report(
                call.token,
                problems::invalid_semantics(call.name, "it must acquire or release"),
            );
        }
    }

    /// Whether every invocation gets here, once.
    fn is_on_the_main_line(&self) -> bool {
        let in_main = self.signature.is_some_and(|signature| self.text(signature.name) == "main");
        in_main && self.control_depth == 0 && !self.has_returned
    }

    pub(super) fn check_interlock(&mut self, overload: &Overload, call: &Call) {
        self.out.summary.interlocks = true;
        let has_called = |op: Op| {
            self.out.body.exprs.values().iter().any(|expr| {
                matches!(expr.kind, ExprKind::Intrinsic(Intrinsic::Instruction(it), _) if it.opcode(None) == op)
            })
        };
        let has_begun = has_called(Op::BeginInvocationInterlockEXT);
        let wrong = match overload.row.rule {
            _ if !self.is_on_the_main_line() => {
                "outside `main`, inside control flow or after a `return`"
            }
            _ if has_called(Op::EndInvocationInterlockEXT) => "after the interlock has ended",
            Rule::BeginInterlock if has_begun => "twice",
            Rule::EndInterlock if !has_begun => "before the interlock has begun",
            _ => return,
        };
        self.report(call.token, problems::misplaced_call(call.name, wrong));
    }
}
