//! `#pragma`. One that is not known is ignored, as the specification asks.

use super::problems;
use super::run::{Carried, Preprocessor, Source};
use crate::lex::{Directive, Token};
use crate::options::Stage;

const ORDERS: [&str; 2] = ["column_major", "row_major"];

impl<'db, T: Carried> Preprocessor<'db, T> {
    pub fn pragma(&mut self, source: Source<'db>, directive: &Directive) {
        let mut operands = source.operands(directive);
        let spot = operands.spot;
        let Some(name) = operands.next::<Token>().map(|name| self.spelling(name)) else { return };
        let argument = match *operands.tokens {
            [Token::OPEN_PAREN, argument, Token::CLOSE_PAREN] => Some(self.spelling(argument)),
            _ => None,
        };
        if name == "once" {
            return self.once.entry(source.outline()).or_default().push(source);
        }
        self.keep(source, directive);
        let flag = match (name, argument) {
            ("pack_matrix", Some(order))
                if let Some(at) = ORDERS.iter().position(|it| it.eq_ignore_ascii_case(order)) =>
            {
                return self.matrix_orders.push((self.out.len(), at == 1));
            }
            ("use_storage_buffer", _) => &mut self.pragmas.use_storage_buffer,
            ("use_vulkan_memory_model", _) => &mut self.pragmas.use_vulkan_memory_model,
            ("use_replicated_composites", _) => &mut self.pragmas.use_replicated_composites,
            ("shader_64bit_indexing", _) => &mut self.pragmas.shader_64bit_indexing,
            ("promote_uint32_indices", _) => &mut self.pragmas.promote_uint32_indices,
            ("use_variable_pointers", _) if !self.setup.target.has_spirv(3) => {
                return self.report(spot, problems::pragma_needs_spirv(name));
            }
            ("use_variable_pointers", _) => &mut self.pragmas.use_variable_pointers,
            ("STDGL", _) => {
                let words = operands.tokens.iter().map(|&token| self.spelling(token));
                return self.pragmas.invariant_all |= words.eq(["invariant", "(", "all", ")"]);
            }
            ("optimize" | "debug", None) if self.setup.hlsl.is_none() => {
                return self.malformed(source, directive, &format!("#pragma {name}(on)"));
            }
            ("shader_stage", _) => return self.stage_pragma(source, directive, argument),
            _ => return,
        };
        *flag = true;
        self.expect_end(operands);
    }

    fn stage_pragma(&mut self, source: Source, directive: &Directive, name: Option<&str>) {
        let Some(name) = name else {
            return self.malformed(source, directive, "#pragma shader_stage(fragment)");
        };
        let spot = source.spot(directive.end - 2);
        match (Stage::from_name(name), self.stage_pragma) {
            (None, _) => self.stop(spot, problems::unknown_stage(name)),
            (Some(stage), Some(earlier)) if stage != earlier => {
                self.report(spot, problems::conflicting_stages(stage, earlier));
            }
            (stage, _) => self.stage_pragma = stage,
        }
    }

    /// Notes a directive that stays in the text of `-E`.
    pub fn keep(&mut self, source: Source, directive: &Directive) {
        if T::TRACED {
            self.record.kept.push((self.out.len(), source.spot(directive.start), directive.end));
        }
    }
}
