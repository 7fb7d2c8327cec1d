//! A `texture2D` does not say whether it holds depths. Reflection tools read that from the image's
//! type, so a texture that is first joined with a `samplerShadow` becomes a depth image.

use super::Shader;
use super::variables::Variables;
use crate::base::Symbol;
use crate::tree::ExprKind;
use crate::types::{Image, Type};
use indexmap::IndexMap;

impl Variables<'_> {
    /// Changes their types, and gives their keys.
    pub(super) fn find_depth_textures(&mut self, shader: &Shader) -> Vec<Symbol> {
        if !shader.items.iter().any(|item| item.typed.summary.compares_depth) {
            return Vec::new();
        }
        let mut is_depth = IndexMap::new();
        for body in shader.items.iter().map(|item| &item.typed.body) {
            let key = |id| match body.exprs[id].kind {
                ExprKind::Global(variable) => Some(self.store.declarations.variables[variable].key),
                _ => None,
            };
            for expr in body.exprs.values() {
                match expr.kind {
                    ExprKind::Combine(texture, sampler) if let Some(key) = key(texture) => {
                        is_depth
                            .entry(key)
                            .or_insert(body.exprs[sampler].ty == Type::Sampler { shadow: true });
                    }
                    // A parameter has the plain type, and so must its argument.
                    ExprKind::Call(_, arguments) => {
                        is_depth.extend(
                            body.lists[arguments].iter().filter_map(|&id| Some((key(id)?, false))),
                        );
                    }
                    _ => {}
                }
            }
        }
        is_depth.retain(|key, &mut is_depth| is_depth && self.entries.contains_key(key));
        for key in is_depth.keys() {
            let variable = self.entries[key].variable.to_mut();
            if let Type::Image(image) = variable.ty {
                variable.ty = Type::Image(Image { shadow: true, ..image });
            }
        }
        is_depth.into_keys().collect()
    }
}
