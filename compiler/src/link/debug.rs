//! Gathers the positions that debug information needs, and describes the globals.

use super::variables::Variables;
use super::{Item, Shader, Site};
use crate::ir::Module;
use crate::lower::GlobalLowerer;
use crate::lower::debug::{Records, Sources};
use crate::options::DebugInfo;
use crate::preprocess::{Input, Positions, TokenPosition, positions};
use crate::source::Db;
use crate::spirv::Need;
use crate::tree::Binding;
use crate::types::Type;
use std::sync::Arc;

pub(super) struct Layout<'db> {
    by_source: Vec<&'db Positions>,
    pub sources: Arc<Sources>,
}

impl<'db> Layout<'db> {
    /// None unless the options ask for positions.
    pub fn new(
        db: &'db dyn Db,
        inputs: &[Input<'db>],
        shader: &Shader,
        debug: DebugInfo,
    ) -> Option<Self> {
        let with_text = match debug {
            DebugInfo::Stripped | DebugInfo::Names => return None,
            DebugInfo::Lines => true,
            DebugInfo::NonSemantic { source } => source,
        };
        let (types, declarations) = (&db.store().types, &db.store().declarations);
        let mut layout = Layout {
            by_source: inputs.iter().map(|&input| positions(db, input)).collect(),
            sources: Arc::default(),
        };
        let mut sources = Sources::default();
        for (name, text) in layout.by_source.iter().flat_map(|positions| &positions.files) {
            if sources.files.iter().all(|known| known.0 != *name) {
                sources.files.push((*name, with_text.then(|| types.symbols.intern(text))));
            }
        }
        for item in shader.items.iter().filter(|_| debug != DebugInfo::Lines) {
            let names = item.typed.declared.iter().filter(|row| {
                matches!(row.1, Binding::Type(_) | Binding::Block(_) | Binding::Reference(_))
            });
            sources
                .structs
                .extend(names.filter_map(|row| Some((row.0, layout.position(item.site(0))?))));
            let blocks =
                item.typed.summary.referents.iter().map(|&id| declarations.referents[id].block);
            sources
                .referents
                .extend(blocks.filter_map(|block| Some((types.as_struct(block)?.name, block))));
        }
        layout.sources = Arc::new(sources);
        Some(layout)
    }

    pub fn tokens(&self, item: &Item) -> Arc<[TokenPosition]> {
        self.by_source[item.source].items[item.index as usize].clone()
    }

    fn position(&self, site: Site) -> Option<TokenPosition> {
        self.by_source[site.source]
            .items
            .get(site.place.item as usize)?
            .get(site.place.token as usize)
            .copied()
    }

    pub fn describe(
        &self,
        out: &mut GlobalLowerer,
        shader: &Shader,
        variables: &Variables,
        entry: Option<&Item>,
        module: &mut Module,
    ) {
        if out.settings.debug == DebugInfo::Lines {
            module.source_files =
                self.sources.files.iter().filter_map(|&(name, text)| Some((name, text?))).collect();
            return;
        }
        let (types, mut records) = (out.types, Records::new(&self.sources));
        module.needs.extend(
            (!out.settings.target.has_spirv(6))
                .then_some(Need::Extension("SPV_KHR_non_semantic_info")),
        );
        module.leading = records.all_sources(out);
        for (id, entry) in variables.ids().zip(variables.entries.values()) {
            let variable = out.variable(id);
            if let (true, Some(at)) = (
                module.variables.contains(&variable)
                    && out.globals[variable].key == Some(entry.variable.key),
                self.position(entry.site),
            ) {
                module.kept.push(records.global(
                    out,
                    entry.variable.name,
                    entry.variable.ty,
                    at,
                    variable,
                ));
            }
        }
        for item in &shader.items {
            for &(name, binding) in &item.typed.declared {
                // Other constants would make the module need capabilities that its code does not.
                if let (Binding::Constant(constant, _), Some(at)) =
                    (binding, self.position(item.site(0)))
                    && let ty @ (Type::BOOL | Type::INT | Type::UINT | Type::FLOAT) =
                        types.constants[constant].ty
                    && !types.is_computed(constant)
                {
                    let value = out.constant(constant);
                    module.kept.push(records.global(out, name, ty, at, value));
                }
            }
        }
        if let Some((item, function)) =
            entry.and_then(|item| Some((item, item.typed.function.as_ref()?)))
            && let Some(at) = self.position(item.site(function.token))
        {
            let function =
                records.function(out, &out.store.declarations.signatures[function.signature], at);
            module.kept.push(records.entry_point(out, function));
        }
    }
}
