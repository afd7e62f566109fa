// The maths library. Each line has a function, how many units in the last place the simulator may differ by, and its
// results' bits. An exact function allows none; the others may start from an approximate instruction.
#include <cmath>
#include <cstring>

#include "maths_inputs.hpp"
#include "show.cuh"

template <class Function, class T>
__global__ void evaluate(const T* in, T* out) {
    out[threadIdx.x] = Function::of(in[threadIdx.x], in[(7 * threadIdx.x + 4) % blockDim.x]);
}

template <class Function, class T>
void print_results(const char* name, int ulps) {
    const Array<T> in(std::vector<T>(kInputs.begin(), kInputs.end())), out(kInputs.size());
    evaluate<Function, T><<<1, kInputs.size()>>>(in, out);
    printf("%s%s %d", name, sizeof(T) == 4 ? "f" : "", ulps);
    for (const T value : out.values()) {
        unsigned long long bits = 0;
        memcpy(&bits, &value, sizeof value);
        std::isnan(value) ? printf(" nan") : printf(" %llx", bits);
    }
    printf("\n");
}

std::vector<void (*)()> trials;

#define FUNCTION(name, arguments, ulps)                                            \
    struct Call_##name {                                                           \
        static __device__ float of(float x, float y) { return name##f arguments; } \
        static __device__ double of(double x, double y) { return name arguments; } \
    };                                                                             \
    const auto k_##name = trials.emplace_back([] {                                 \
        print_results<Call_##name, float>(#name, ulps);                            \
        print_results<Call_##name, double>(#name, ulps);                           \
    })

FUNCTION(sqrt, (x), 0);
FUNCTION(rsqrt, (x), 1);
FUNCTION(cbrt, (x), 1);
FUNCTION(hypot, (x, y), 1);
FUNCTION(exp, (x), 1);
FUNCTION(exp2, (x), 1);
FUNCTION(exp10, (x), 1);
FUNCTION(expm1, (x), 1);
FUNCTION(log, (x), 1);
FUNCTION(log2, (x), 1);
FUNCTION(log10, (x), 1);
FUNCTION(log1p, (x), 1);
FUNCTION(pow, (x, y), 1);
FUNCTION(sin, (x), 1);
FUNCTION(cos, (x), 1);
FUNCTION(tan, (x), 1);
FUNCTION(sinpi, (x), 1);
FUNCTION(asin, (x), 1);
FUNCTION(acos, (x), 1);
FUNCTION(atan, (x), 1);
FUNCTION(atan2, (x, y), 1);
FUNCTION(sinh, (x), 1);
FUNCTION(cosh, (x), 1);
FUNCTION(tanh, (x), 1);
FUNCTION(asinh, (x), 1);
FUNCTION(erf, (x), 1);
FUNCTION(erfc, (x), 1);
FUNCTION(erfinv, (x), 1);
FUNCTION(normcdf, (x), 1);
FUNCTION(tgamma, (x), 1);
FUNCTION(fmod, (x, y), 0);
FUNCTION(remainder, (x, y), 0);
FUNCTION(round, (x), 0);
FUNCTION(floor, (x), 0);
FUNCTION(logb, (x), 0);
FUNCTION(ldexp, (x, -130), 0);
FUNCTION(nextafter, (x, y), 0);
FUNCTION(fdim, (x, y), 0);

void run_all() {
    for (const auto trial : trials) trial();
}
