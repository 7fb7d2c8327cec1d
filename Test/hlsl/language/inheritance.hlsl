// storage 1: 1, 2, 3
#include "../results.hlsli"

interface Named { int id(); };
struct Base {
    static const int LIMIT = 2;
    int a, hidden;
    int sum() { return a + hidden; }
    int id() { return 1; }
    void grow() { a += 10; }
};
class Derived : Base {
    static const int TWICE = 2 * LIMIT;
    int hidden;
    int id() { return 10 * Base::id() + hidden + Base::hidden; }
    int total() { grow(); return sum() + hidden; }
};
struct Both : Derived, Named { int last; };
RWStructuredBuffer<Derived> stored : register(u1);

int which(Base it) { return 1; }
int which(Derived it) { return 2; }
void reset(inout Base it) { it.a = -1; }

struct Outer {
    struct Inner {
        int n;
        int twice() { return 2 * n; }
        int plus(Outer other) { return n + other.late(); }
    } inner;
    static int shared_count;
    static const int LATE;
    int late() { return LATE; }
};
int Outer::shared_count = 5;
const int Outer::LATE = 6;
static struct { int n; int next() { return ++n; } } unnamed = {1};

[numthreads(1, 1, 1)]
void main() {
    Derived d = stored[0];
    put(d.a); put(d.hidden); put(((Base)d).hidden); put(d.TWICE); // = 1, 3, 2, 4
    put(d.id()); put(d.Base::id()); put(d.total()); put(d.a); // = 15, 1, 16, 11
    stored[0].grow();
    put(stored[0].a); // = 11
    Both both = {4, 5, 6, 7};
    reset(both);
    put(which(both)); put(both.sum()); put(both.last); // = 2, 4, 7
    (Base)both = (Base)d;
    put(both.a); put(both.hidden); // = 11, 6

    Outer outer = {4};
    outer.shared_count++;
    int sized[Outer::LATE];
    put(outer.inner.twice()); put(Outer::shared_count); put(outer.late()); // = 8, 6, 6
    put(outer.inner.plus(outer)); put(unnamed.next()); // = 10, 2
}
