#version 460
// Buffer references that form a list, and types of 8, 16 and 64 bits.
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 16, std430) buffer Node {
    Node next;
    f16vec2 value;
    uint8_t flags;
};

layout(push_constant) uniform Roots { uint64_t address; };

void main() {
    for (Node node = Node(address); uint64_t(node) != 0; node = node.next) {
        node.value *= 0.5hf;
        (node + 1).flags |= uint8_t(4);
    }
}
