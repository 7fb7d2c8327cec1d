#include "../results.hlsli"

template<typename T, uint N = 2>
struct Stack {
    using Self = Stack<T, N>;
    enum { CAPACITY = N };
    static const T STEPS[2];
    static int pushes;
    T items[N];
    uint size;

    static Self make() { return (Stack)0; }
    void push(T item) { items[size++] = item; pushes++; }
    T top();
    template<typename U> U top_as() { return U(top()); }
    template<typename U> U plus(U other);
    T never_called() { return items[0].missing; }
};
template<typename T, uint N> const T Stack<T, N>::STEPS[2] = {N, 2 * N};
int top_of(Stack<int> stack) { return stack.top(); }
template<typename T, uint N> T Stack<T, N>::top() { return items[size - 1]; }
template<typename T, uint N> template<typename U> U Stack<T, N>::plus(U other) { return top() + other; }
template<> bool Stack<bool, 2>::top() { return true; }

template<uint N> struct Fibonacci {
    static const uint value = Fibonacci<N - 1>::value + Fibonacci<N - 2>::value;
};
template<> struct Fibonacci<0> { static const uint value = 0; };
template<> struct Fibonacci<1> { static const uint value = 1; };

template<typename T> struct Traits;
template<typename T, int N> struct Traits<vector<T, N>> { typedef T Lane; static const int lanes = N; };
template<typename T, uint N> struct Traits<Stack<T, N> > { typedef T Lane; static const int lanes = -int(N); };
template<typename V> typename Traits<V>::Lane lanes_of(V v) { return Traits<V>::lanes; }

template<class A, class B> static const bool is_same = false;
template<class A> static const bool is_same<A, A> = true;

template<typename Derived> struct Shape { int base; int area() { return base * Derived::SIDES; } };
struct Square : Shape<Square> { static const int SIDES = 4; };

namespace boxes { template<typename T> struct Box { T held; T get() { return held; } }; }
boxes::Box<boxes::Box<int>> nested() { boxes::Box<boxes::Box<int> > box = {9}; return box; }
int unbox() { return nested().get().get(); }

[numthreads(1, 1, 1)]
void main() {
    Stack<float, 3> stack = Stack<float, 3>::make();
    stack.push(1.5);
    stack.push(2.5);
    put(stack.top()); put(stack.top_as<int>()); put(stack.plus(1)); // = 2.5, 2, 3
    put(stack.CAPACITY); put(Stack<int>::CAPACITY); put(Stack<int, 4>::STEPS[1]); // = 3, 2, 8
    put(Stack<float, 3>::pushes); put(Stack<int>::pushes); // = 2, 0
    Stack<int> pair = {5, 6, 2};
    put(top_of(pair)); put(((Stack<bool>)0).top()); // = 6, 1
    put(Fibonacci<40>::value); // = 102334155
    put(lanes_of(float3(1, 2, 3))); put(lanes_of(pair)); // = 3.0, -2
    put(is_same<int, uint>); put(is_same<Stack<int>, Stack<int, 1 + 1>::Self>); // = 0, 1
    Square square = {5};
    put(square.area()); put(unbox()); // = 20, 9
}
