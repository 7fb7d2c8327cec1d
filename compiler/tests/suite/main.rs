//! Tests of the compiler through its public API, in one binary so that it links once.

mod support;

mod calls;
mod debug;
mod declarations;
mod expressions;
mod hlsl;
mod hlsl_interface;
mod hlsl_model;
mod hlsl_modern;
mod link;
mod lints;
mod listings;
mod lower;
mod optimise;
mod parse;
mod preprocess;
mod queries;
mod reports;
mod slips;
