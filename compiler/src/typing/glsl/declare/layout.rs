//! Looks layout qualifiers up, evaluates their values and checks where they stand.

use super::problems;
use super::qualifiers::{Stated, storage_row};
use crate::base::TokenIndex;
use crate::glsl::Extension::ARB_enhanced_layouts;
use crate::glsl::Gate;
use crate::glsl::layouts::{Effect, Layout, Site, Special, Storage, Values};
use crate::parse::glsl::syntax::{self as s, Name};
use crate::spirv::DecorationKind;
use crate::types::Qualifiers;
use crate::types::layout::Rules;
use crate::typing::Subject;
use crate::typing::glsl::checker::Checker;
use std::borrow::Cow;

/// One layout qualifier in the source.
#[derive(Clone, Copy)]
pub(super) struct Given {
    pub row: &'static Layout,
    /// Zero if it takes none.
    pub value: u32,
    pub token: TokenIndex,
}

/// The first set and binding that need `relax_set_binding_limits`.
const SET_LIMIT: u32 = 63;
const BINDING_LIMIT: u32 = 65535;

impl Stated {
    /// Of several qualifiers with the same effect, the last holds.
    pub fn find<T>(&self, pick: impl Fn(&Given) -> Option<T>) -> Option<T> {
        self.layouts.iter().rev().find_map(pick)
    }

    pub fn special(&self, which: Special) -> Option<u32> {
        self.find(|given| (given.row.effect == Effect::Special(which)).then_some(given.value))
    }

    pub fn decoration(&self, kind: DecorationKind) -> Option<u32> {
        self.find(|given| (given.row.effect == Effect::Decorate(kind)).then_some(given.value))
    }

    pub fn has(&self, which: Special) -> bool {
        self.special(which).is_some()
    }

    /// The rules that a block's qualifiers make of those that it would have by default.
    pub fn rules(&self, default: Rules) -> Rules {
        let packing = self.find(|given| match given.row.effect {
            Effect::Packing(packing) => Some(packing),
            _ => None,
        });
        Rules {
            packing: packing.unwrap_or(default.packing),
            row_major: self.row_major().unwrap_or(default.row_major),
        }
    }

    pub fn row_major(&self) -> Option<bool> {
        self.find(|given| match given.row.effect {
            Effect::RowMajor(row_major) => Some(row_major),
            _ => None,
        })
    }

    /// The flags, with the decorations, needs and format of the layout qualifiers.
    pub fn decorated(&self) -> Qualifiers {
        let mut qualifiers = self.qualifiers.clone();
        self.apply_layouts(&mut qualifiers);
        qualifiers
    }

    pub fn apply_layouts(&self, qualifiers: &mut Qualifiers) {
        for Given { row, value, .. } in &self.layouts {
            match row.effect {
                Effect::Decorate(kind) => {
                    qualifiers.set(kind, row.values.map(|_| *value).as_slice())
                }
                Effect::Format(format, _) => qualifiers.format = Some(format),
                _ => {}
            }
            qualifiers.needs.extend_from_slice(row.needs);
        }
    }
}

impl Checker<'_> {
    pub(super) fn add_layout(&mut self, stated: &mut Stated, name: Name, value: Option<s::ExprId>) {
        let (text, token) = (self.text(name.symbol), name.token);
        let has_capitals = text.bytes().any(|byte| byte.is_ascii_uppercase());
        let lower = if has_capitals { text.to_ascii_lowercase().into() } else { Cow::from(text) };
        let fit = |row: &&Layout| {
            (
                self.stage().is_some_and(|stage| row.gate.stages.contains(stage)),
                stated.is(row.storage),
            )
        };
        let Some(row) = Layout::named(&lower).max_by_key(fit) else {
            return self
                .report(token, problems::unknown_layout(text).suggesting(text, Layout::names()));
        };
        self.require(row.gate, Subject::Name(name.symbol), token);
        if row.is_vulkan_only && !self.is_vulkan() {
            return self.report(token, problems::only_vulkan(format_args!("`{text}`")));
        }
        let value = match (row.values, value) {
            (None, None) if row.effect == Effect::DriverPacking => {
                if !self.is_relaxed() {
                    let what = format_args!("`{text}` layout: use `std140` or `std430`");
                    self.report(token, problems::not_in_spirv(what));
                }
                return;
            }
            (None, None) => 0,
            (None, Some(_)) => return self.report(token, problems::layout_takes_no_value(text)),
            (Some(_), None) => return self.report(token, problems::layout_needs_value(text)),
            (Some(_), Some(value)) if row.effect == Effect::Special(Special::HeapOffset) => {
                stated.heap_offset = Some(self.value(value));
                0
            }
            (Some(values), Some(value)) => self.layout_value(row, values, value, token),
        };
        stated.layouts.push(Given { row, value, token });
    }

    /// After an error it gives a harmless value, so that the qualifier is not also missed.
    fn layout_value(
        &mut self,
        row: &Layout,
        values: Values,
        id: s::ExprId,
        token: TokenIndex,
    ) -> u32 {
        let is_limited = !self.context.options.relax_set_binding_limits;
        let (least, most) = match (row.effect, values) {
            (Effect::Decorate(DecorationKind::DescriptorSet), _) if !self.is_vulkan() => (0, 0),
            (Effect::Decorate(DecorationKind::DescriptorSet), _) if is_limited => {
                (0, SET_LIMIT - 1)
            }
            (Effect::Decorate(DecorationKind::Binding), _) if is_limited => (0, BINDING_LIMIT - 1),
            (_, Values::Range(least, end)) => (least, end - 1),
            (_, Values::UpTo(least, limit)) => (least, self.limit(limit)),
            (_, Values::PowerOfTwo) => (1, 1 << 30),
        };
        let Some(value) = self.integer_constant(id, "the value of a layout qualifier") else {
            return least;
        };
        if !matches!(self.syntax.exprs[id].kind, s::ExprKind::Literal(..)) && value >= 0 {
            let gate = Gate::desktop(440).or(&[ARB_enhanced_layouts]);
            self.require(gate, Subject::Phrase("a layout value that is not a literal"), token);
        }
        let wanted = match u32::try_from(value).ok().filter(|value| (least..=most).contains(value))
        {
            Some(value) if value.is_power_of_two() || !matches!(values, Values::PowerOfTwo) => {
                return value;
            }
            _ if matches!(values, Values::PowerOfTwo) => "a power of two".to_owned(),
            _ => format!("from {least} to {most}"),
        };
        self.report(token, problems::layout_value(row.name, value, wanted));
        least
    }

    /// Reports and drops the layout qualifiers that do not suit this kind of declaration.
    #[inline]
    pub(super) fn check_layouts(&mut self, stated: &mut Stated, site: Site, storage: Storage) {
        if stated.layouts.is_empty() {
            return;
        }
        stated.layouts.retain(|Given { row, token, .. }| {
            let place = if !row.sites.intersects(site) {
                match site {
                    Site::ALONE => "a declaration with no variable".to_owned(),
                    Site::BLOCK => "a block".to_owned(),
                    Site::MEMBER => "a member of a block".to_owned(),
                    _ if site.is_empty() => "this kind of declaration".to_owned(),
                    _ if row.sites == Site::BUILTIN => format!("anything but `{}`", row.builtin),
                    _ => "a variable".to_owned(),
                }
            } else if row.storage.intersects(storage) {
                return true;
            } else if storage == Storage::PLAIN {
                "a declaration with no storage qualifier".to_owned()
            } else {
                format!("what is declared `{}`", storage_row(storage).name)
            };
            self.report(*token, problems::misplaced_layout(row.name, place));
            false
        });
    }

    /// Reports each stated layout qualifier whose effect passes `test`.
    pub(super) fn forbid_layouts(
        &mut self,
        stated: &Stated,
        place: &str,
        test: impl Fn(Effect) -> bool,
    ) {
        for given in stated.layouts.iter().filter(|given| test(given.row.effect)) {
            self.report(given.token, problems::misplaced_layout(given.row.name, place));
        }
    }
}
