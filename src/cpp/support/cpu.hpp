// Vector code is chosen at run time, and always has a portable twin with the same results.
#pragma once

#if defined(__x86_64__) && defined(__GNUC__)
#define PYPROBE_HAS_AVX2 1
#define PYPROBE_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define PYPROBE_HAS_AVX2 0
#endif

// For the rare path of a hot loop, and for the loop itself.
#if defined(__GNUC__)
#define PYPROBE_OUT_OF_LINE __attribute__((noinline))
#define PYPROBE_HOT_LOOP __attribute__((noinline, flatten))
#else
#define PYPROBE_OUT_OF_LINE
#define PYPROBE_HOT_LOOP
#endif

namespace pyprobe {

inline bool cpu_has_avx2() {
#if PYPROBE_HAS_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

}  // namespace pyprobe
