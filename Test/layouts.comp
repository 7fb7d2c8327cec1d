#version 460
// One struct in std140, std430 and scalar layout, and copies between them.
#extension GL_EXT_scalar_block_layout : require

struct Item { vec3 position; bool alive; float weights[2]; mat2 spin; };

layout(binding = 0, std140) uniform Template { Item template_; };
layout(binding = 1, std430) restrict buffer Items { layout(offset = 16) uint count; Item items[]; };
layout(binding = 2, scalar) writeonly buffer Packed { vec3 pad; Item tight; };

void main() {
    items[items.length() - 1] = template_;
    tight = items[count];
}
