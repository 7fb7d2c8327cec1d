//! What can be wrong in an entry point.

crate::base::problem::problems! {
    Error overloaded_entry_point(name) = "the entry point `{name}` cannot be overloaded";
    Error missing_attribute(stage, attribute) = "a {stage} shader needs the attribute `{attribute}`";
    Error work_graph() = "work graphs are not supported";
    Error unknown_stage(name) = "`{name}` is not a stage";
    Error missing_primitive() = "a geometry shader needs an input that is `point`, `line`, `triangle`, `lineadj` or `triangleadj`";
    Error missing_stream() = "a geometry shader needs one `PointStream`, `LineStream` or `TriangleStream`, or up to four `PointStream`s";
    Error vertex_count(name, count) = "`{name}` must be an array of {count} vertices";
    Error unknown_system_value(name) = "`{name}` is not a system value that this compiler knows";
    Error misplaced_system_value(name, direction, stage) = "`{name}` cannot be an {direction} of a {stage} shader";
    Error duplicate_system_value(name) = "two outputs have the system value of `{name}`";
    Warning unset_parameter(name) = "`{name}` has no system value, so a compute shader gives it no value";
    Error misplaced_parameter(name, what) = "{what} cannot take `{name}`", "give it a system value, or make it `uniform`";
    Error misplaced_index(name) = "`{name}` cannot have `vk::index`, which is for the outputs of a pixel shader";
    Error misplaced_output(stage) = "a {stage} shader cannot have a result or an `out` parameter, but for its streams, vertices and primitives";
    Error entry_signature(stage, form) = "a {stage} shader is declared as `{form}`";
    Error mesh_indices(ty) = "the `indices` of this topology must be an array of `{ty}`";
    Warning ignored_wave_size() = "SPIR-V cannot say `WaveSize`, so it is ignored",
        "ask for the size when the pipeline is created, with `VK_EXT_subgroup_size_control`";
    Error no_quads() = "derivatives need the invocations of a group to form quads",
        "in `numthreads`, make x and y even, or x a multiple of 4 with y and z 1";
}
