// dxc: -T cs_6_6 -fspv-target-env=vulkan1.2
#if !__has_feature(hlsl_vk_buffer_pointer) || __has_feature(unknown)
#error the features are wrong
#endif

struct Node;
typedef vk::BufferPointer<Node, 16> Link;
struct Node { float4 value; Link next; uint visits; };
struct Roots { Link first; uint64_t raw; };
[[vk::push_constant]] Roots roots;

[numthreads(1, 1, 1)]
void main() {
    for (Link link = roots.first; (uint64_t)link != 0; link = link.Get().next) {
        link.Get().value.x += vk::RawBufferLoad<float>(roots.raw + 4);
        InterlockedAdd(link.Get().visits, 1);
    }
    vk::RawBufferStore<double2>(roots.raw, 1, 32);
    vk::reinterpret_pointer_cast<uint, 8>(roots.first).Get() = vk::ReadClock(vk::SubgroupScope);
}
// has: OpMemoryModel PhysicalStorageBuffer64
// has: OpMemberDecorate %Node .. 2 Offset 24
// has: OpLoad %float .. Aligned 4
// has: OpStore .. Aligned 32
// has: OpAtomicIAdd
// has: OpReadClockKHR %ulong %uint_3
