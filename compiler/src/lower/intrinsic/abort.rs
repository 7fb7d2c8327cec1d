//! Aborts. The message is a struct of the format string and the values, packed as scalars.

use crate::ir::{Decoration, Global, GlobalData, Notes, Operand};
use crate::lower::builder::Lowerer;
use crate::lower::operator::{Emit, Parts};
use crate::spirv::grammar::newer;
use crate::spirv::{Capability, DecorationKind, Need, Op, string_words};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Scalar, Type, Value};

impl Lowerer<'_> {
    pub(super) fn abort(&mut self, arguments: &[ExprId]) {
        let format = arguments.first().and_then(|&format| match self.body.exprs[format].kind {
            ExprKind::Constant(constant) => match self.types.constants[constant].value {
                Value::String(text) => Some(&self.types.symbols[text]),
                _ => None,
            },
            _ => None,
        });
        let words: Parts = string_words(format.unwrap_or("")).map(Operand::Literal).collect();
        let mut end = 4 * words.len() as u32;
        let [text, stored_text] = [false, true].map(|has_stride| self.text_type(end, has_stride));
        let data = GlobalData::new(newer::CONSTANT_DATA_KHR, Some(text), &words);
        let needs = vec![Need::Capability(newer::capability::CONSTANT_DATA_KHR)];

        let mut values =
            Parts::from([self.noted_global(data, Notes { needs, ..Notes::default() }).into()]);
        let mut members = Parts::from([text.into()]);
        let mut decorations = vec![Decoration::new(Some(0), DecorationKind::Offset, &[0])];
        for (member, &argument) in (1..).zip(arguments.iter().skip(1)) {
            let given = self.argument_type(argument);
            // A `bool` has no size in memory.
            let scalar =
                self.types.component(given).filter(|&it| it != Scalar::Bool).unwrap_or(Scalar::U32);
            let (ty, value) = (self.types.with_component(given, scalar), self.value(argument));
            values.push(self.convert(value, given, ty));
            members.push(self.ty(ty).into());
            let offset = end.next_multiple_of(scalar.bytes());
            decorations.push(Decoration::new(Some(member), DecorationKind::Offset, &[offset]));
            end = offset + scalar.bytes() * self.types.flat_len(ty) as u32;
        }

        let message_type = self.message_type("abortMessageValueType", &members, Vec::new());
        let message = self.append(Op::CompositeConstruct, Some(message_type), &values).into();
        members[0] = stored_text.into();
        let stored_type = self.message_type("abortMessageLoadType", &members, decorations);
        self.need(Need::Capability(newer::capability::ABORT_KHR));
        self.terminate(newer::ABORT_KHR, &[stored_type.into(), message]);
    }

    fn text_type(&mut self, bytes: u32, has_stride: bool) -> Global {
        let operands = [self.ty(Type::Scalar(Scalar::I8)).into(), self.uint(bytes)];
        let stride = Decoration::new(None, DecorationKind::ArrayStride, &[1]);
        let encoding = Decoration {
            kind: newer::decoration::UTF_ENCODED_KHR,
            operands: [].into_iter().collect(),
            ..stride
        };
        let decorations = has_stride.then_some(stride).into_iter().chain([encoding]).collect();
        let notes = Notes { decorations, needs: vec![Capability::Int8.into()], ..Notes::default() };
        self.noted_global(GlobalData::new(Op::TypeArray, None, &operands), notes)
    }

    fn message_type(
        &self,
        name: &str,
        members: &[Operand],
        decorations: Vec<Decoration>,
    ) -> Global {
        let notes =
            Notes { name: Some(self.types.symbols.intern(name)), decorations, ..Notes::default() };
        self.noted_global(GlobalData::new(Op::TypeStruct, None, members), notes)
    }
}
