// dxc: -HV 2018
#include "../results.hlsli"

struct Point { float x; int2 cell; };
struct Place { float u; int2 tile; };
int row(Place place) { return place.tile.y; }

[numthreads(1, 1, 1)]
void main() {
    int calls = 0;
    bool both = false && ++calls > 0;
    int2 chosen = int2(1, 5) > 2 ? 10 : calls++;
    put(calls); put(chosen.x); put(chosen.y); // = 2, 1, 10
    Point p = {1, 2, 3};
    put(row(p)); // = 3
    for (int i = 0; i < 3; i++) {}
    put(i); // = 3
    for (int i = 0; i < 5; i++) {}
    put(i); // = 5
}
