// What the task shader hands to the mesh shader.
struct Visible { uint meshlets[32]; };
taskPayloadSharedEXT Visible visible;
