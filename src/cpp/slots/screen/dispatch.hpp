// Compiling one loop several times, and choosing among the copies at run time.
#pragma once

#include <cstddef>
#include <type_traits>

#include "support/cpu.hpp"

namespace pyprobe::slots {

#if PYPROBE_HAS_AVX2
template <typename Run>
PYPROBE_AVX2 __attribute__((flatten)) void run_on_avx2(const Run& run) {
    run(std::true_type{});
}
#endif

// Calls run(std::true_type), compiled for AVX2 with all that it calls, or run(std::false_type).
template <typename Run>
void with_vectors([[maybe_unused]] bool avx2, const Run& run) {
#if PYPROBE_HAS_AVX2
    if (avx2) return run_on_avx2(run);
#endif
    run(std::false_type{});
}

// Calls run(reels), with a constant for the commonest screen so that loops over reels unroll.
template <typename Run>
void with_reel_count(std::size_t reels, const Run& run) {
    if (reels == 5) return run(std::integral_constant<std::size_t, 5>{});
    run(reels);
}

}  // namespace pyprobe::slots
