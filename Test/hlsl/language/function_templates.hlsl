// storage 1: 3
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

template<typename T> T halve(T x) { return x / 2; }
template<typename T, int N = 2> T scale(T x, T bias = 1) { return x * N + bias; }

template<typename T> int kind(T x) { return 1; }
template<typename T, int N> int kind(vector<T, N> x) { return 10 + N; }
template<typename T, int R, int C> int kind(matrix<T, R, C> x) { return 100 + 10 * R + C; }
template<typename T, uint N> int kind(T x[N]) { return 1000 + N; }
template<> int kind<uint>(uint x) { return 2; }
template<> int kind(bool x) { return 3; }
int kind(double x) { return 4; }

template<uint N> uint sum() { return N + sum<N - 1>(); }
template<> uint sum<0>() { return 0; }

template<typename T> T later(T x);
int calls_later() { return later(4); }
template<typename T> T later(T x) { return x + 100; }

template<typename T> int count() { static int calls = 0; return ++calls; }
template<typename T> void swap(inout T a, inout T b) { T old = a; a = b; b = old; }
template<typename T> T first(StructuredBuffer<T> buffer) { return buffer[0]; }

int pick(float x) { return 1; }
template<typename T> int picks(T x) { return pick(x); }
int pick(int x) { return 2; }

template<bool B, typename T = void> struct enable_if {};
template<typename T> struct enable_if<true, T> { using type = T; };
template<typename T> typename enable_if<(sizeof(T) > 4), int>::type size_class(T x) { return 8; }
template<typename T> typename enable_if<sizeof(T) <= 4, int>::type size_class(T x) { return 4; }

template<typename F> int twice(F f, int x) { return f(f(x)); }
template<typename T> using pair = vector<T, 2>;
template<typename T> T second(pair<T> p) { return p.y; }

[numthreads(1, 1, 1)]
void main() {
    int three = inputs[0];
    put(halve(three)); put(halve<float>(three)); // = 1, 1.5
    put(scale(three)); put(scale<int, 5>(three, 0)); put(scale(1.5f, 2)); // = 7, 15, 5.0
    int list[5] = {1, 2, 3, 4, 5};
    put(kind(three)); put(kind(float3(0, 0, 0))); put(kind((float2x3)0)); // = 1, 13, 123
    put(kind(list)); put(kind(1u)); put(kind(true)); put(kind(1.0l)); // = 1005, 2, 3, 4
    put(sum<10>()); put(calls_later()); // = 55, 104
    count<int>();
    put(count<int>()); put(count<float>()); // = 2, 1
    swap(list[0], list[three]);
    put(list[0]); put(list[3]); put(first(inputs)); // = 4, 1, 3
    put(picks(three)); // = 1
    put(size_class(1.0f)); put(size_class(int2(1, 2))); // = 4, 8
    put(three < 4 && list[0] > (three)); // = 1

    static const int STEP = 10;
    struct Adder { int amount; int operator()(int x) { return x + amount * STEP; } };
    Adder add = {three};
    put(twice(add, 1)); put(second(int2(5, 6))); // = 61, 6
}
