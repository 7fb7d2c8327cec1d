//! Facts about HLSL: its types and what its names can mean, and constant tables of its words,
//! intrinsics, methods and semantics.

mod display;
pub mod entity;
pub mod intrinsics;
pub mod io;
pub mod methods;
pub mod objects;
pub mod predeclared;
pub mod semantics;
pub mod template;
pub mod types;
pub mod words;

use crate::base::Table;

/// What HLSL's typing interns by content. No later stage reads it.
#[derive(Default)]
pub struct Tables {
    pub arrays: Table<types::Array>,
    pub records: Table<types::Record>,
    pub objects: Table<types::Object>,
    pub enumerations: Table<types::Enumeration>,
    pub instructions: Table<crate::tree::SpirvInstruction>,
    pub entities: Table<entity::Entity>,
    pub known: Table<template::Known>,
    pub surroundings: Table<template::Surroundings>,
    pub instances: Table<template::Instance>,
}
