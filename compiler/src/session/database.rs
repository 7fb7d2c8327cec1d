//! The salsa database behind a session.

use crate::db::Store;
use crate::source::{FileSystem, Files, Sources, View};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use salsa::{Database as _, Event, EventKind, IngredientIndex};
use std::collections::BTreeMap;
use std::sync::Arc;

#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    shared: Arc<(Store, Files)>,
    runs: Arc<Mutex<FxHashMap<IngredientIndex, usize>>>,
    view: Option<Arc<View>>,
}

impl Database {
    pub fn new(system: Arc<dyn FileSystem>, counts_runs: bool) -> Database {
        let runs = Arc::<Mutex<FxHashMap<_, _>>>::default();
        let counter = runs.clone();
        let count = move |event: Event| {
            if let EventKind::WillExecute { database_key } = event.kind {
                *counter.lock().entry(database_key.ingredient_index()).or_default() += 1;
            }
        };
        let storage = salsa::Storage::new(counts_runs.then(|| Box::new(count) as _));
        Database {
            storage,
            shared: Arc::new((Store::default(), Files::new(system))),
            runs,
            view: None,
        }
    }

    /// A handle that sees `sources`, and not the file system.
    pub fn viewing(&self, sources: Sources) -> Database {
        Database { view: Some(Arc::new(View::new(sources))), ..self.clone() }
    }

    pub fn take_runs(&self) -> BTreeMap<String, usize> {
        let runs = std::mem::take(&mut *self.runs.lock()).into_iter();
        runs.map(|(query, count)| (self.ingredient_debug_name(query).into_owned(), count)).collect()
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl crate::db::Db for Database {
    fn store(&self) -> &Store {
        &self.shared.0
    }
}

#[salsa::db]
impl crate::source::Db for Database {
    fn files(&self) -> &Files {
        &self.shared.1
    }

    fn view(&self) -> Option<&View> {
        self.view.as_deref()
    }
}
