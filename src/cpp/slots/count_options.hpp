// What an exact count may use. None of it changes the counts.
#pragma once

#include <cstddef>

namespace pyprobe::slots {

struct CountOptions {
    std::size_t threads;
    bool avx2;
    std::size_t memory_bytes;
};

}  // namespace pyprobe::slots
