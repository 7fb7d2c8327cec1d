// uniform 1: 5
#include "../results.hlsli"
cbuffer Settings : register(b1) { int gain; };

enum Axis { X, Y = 4, Z };
enum class Level : uint { Low = 1, High = Low + 2 };
enum : uint64_t { HUGE = 1ull << 40 };
int kind(int x) { return 1; }
int kind(Axis x) { return 2; }

static const int value = 1;
namespace outer {
    static const int value = 2;
    using Real = float;
    namespace inner {
        struct Tag { int n; };
        int measure(Tag tag) { return tag.n; }
        int both() { return 10 * value + ::value; }
        int overloaded(float x) { return 1; }
    }
}
namespace outer::inner { int later(); }
int outer::inner::later() { return value; }
namespace short_name = outer::inner;
namespace open { int overloaded(int x) { return 2; } }
using namespace open;
using outer::inner::overloaded;

int scaled(int x, int by = gain * 2) { return x * by; }
static_assert(sizeof(Level) == 4, "an enum is as large as its integer");

[numthreads(1, 1, 1)]
void main() {
    put(Z); put(Axis::Y + 1); put((uint)Level::High); put(uint(HUGE >> 38)); // = 5, 5, 3, 4
    put(kind(Y)); put(kind(Y | X)); put(kind((Axis)gain)); // = 2, 1, 2
    switch ((Level)(gain - 2)) {
        case Level::Low: put(0); break;
        case Level::High: put(1); break; // = 1
    }
    enum Local { FIRST = 7, SECOND };
    put(Local::SECOND); // = 8

    short_name::Tag tag = {3};
    put(short_name::both()); put(short_name::later()); put(measure(tag)); // = 21, 2, 3
    put(overloaded(1.0f)); put(overloaded(1)); put((outer::Real)-1); // = 1, 2, -1.0

    int gain = 100;
    put(scaled(3)); put(scaled(3, gain)); // = 30, 300
    auto deduced = 1.5f * gain;
    put(deduced); // = 150.0

    struct Padded { double d; bool b; } list[3];
    put(sizeof(list)); put(sizeof(list[0])); put(sizeof(int3[2])); put(sizeof(gain++)); // = 48, 16, 24, 4
    put(gain); // = 100
}
