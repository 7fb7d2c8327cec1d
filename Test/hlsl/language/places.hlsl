// storage 1: 2
// uniform 2: 3, 0, 0, 0, 4
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

cbuffer Settings : register(b2) {
    typedef int Count;
    Count count;
    int4 more;
    int total() { return count + more.x; }
};

void add_ten(inout int x) { x += 10; }
struct Switches { bool on : 1; uint level : 3; };

[numthreads(1, 1, 1)]
void main() {
    int list[3] = {1, 2, 3}, at = 0;
    (list[at++] += 5) *= 2;
    ++(++list[inputs[0]]) -= 0;
    add_ten(++list[at]);
    put(list[0]); put(list[1]); put(list[2]); put(at); // = 12, 13, 5, 1
    float2x2 m = 0;
    ++m *= float2x2(1, 7, 1, 1);
    put(m._11); put(m._12); // = 1.0, 7.0

    switch (int chosen = inputs[0]) {
        int unset;
        case 1: {
            put(-1);
        case 2:
            unset = chosen;
        }
        default:
            put(unset); // = 2
    }
    while (const int left = 3 - at++) put(left); // = 2, 1
    put(total()); // = 7
    Switches s = Switches();
    s.on = inputs[0];
    put(s.on); put((uint)s); // = 1, 1
}
