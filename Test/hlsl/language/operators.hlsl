// storage 1: 0, 33
#include "../results.hlsli"
StructuredBuffer<int> inputs : register(t1);

struct Complex {
    float re, im;
    static Complex of(float re, float im) { Complex it = {re, im}; return it; }
    Complex operator+(Complex o) { return of(re + o.re, im + o.im); }
    Complex operator*(Complex o) { return of(re * o.re - im * o.im, re * o.im + im * o.re); }
    Complex operator*(float k) { return of(re * k, im * k); }
    Complex operator-() { return of(-re, -im); }
    bool operator<(Complex o);
    bool operator!=(Complex o) { return false; }
    float operator[](int at) { return at == 0 ? re : im; }
    operator float2() { return float2(im, re); }
};
bool Complex::operator<(Complex o) { return re < o.re; }
Complex operator*(float k, Complex c) { return c * (2 * k); }

struct Counter { int n; int operator()(int by) { return n += by; } };
struct Holder { Counter counter; };

static int calls;
bool noted(bool value) { calls++; return value; }
void note() { calls += 10; }

[numthreads(1, 1, 1)]
void main() {
    Complex a = {1, 2}, b = {3, 4};
    Complex c = -(a * b + a * 2.0);
    put(c[0]); put(c[1]); put(a < b); put(a != b); // = 3.0, -14.0, 1, 0
    put(((float2)a).x); put((3.0 * a).im); put(a.operator+(b).re); // = 2.0, 12.0, 4.0
    Holder holder = {0};
    holder.counter(2);
    put(holder.counter(3)); // = 5

    bool no = inputs[0];
    put(no && noted(true)); put(!no || noted(true)); put(calls); // = 0, 1, 0
    put(no || noted(true)); put(no ? noted(false) : noted(true)); put(calls); // = 1, 1, 2
    no ? note() : note();
    put(calls); put((no ? a : b).re); // = 12, 3.0

    put(1 << inputs[1]); // = 2
    uint bits = 8;
    bits >>= inputs[1];
    put(bits); // = 4
}
