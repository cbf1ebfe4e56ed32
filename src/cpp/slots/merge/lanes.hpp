// A number for each spin of a batch, which the compiler keeps in vector registers.
#pragma once

#include <array>
#include <cstddef>

#include "support/words.hpp"

namespace pyprobe::slots::merge {

inline constexpr std::size_t kBatchSize = 16;

template <typename Lane>
struct alignas(kBatchSize * sizeof(Lane)) Lanes {
#if defined(__GNUC__)
    // GCC 12 does not vectorise the loops below well.
    using Values [[gnu::vector_size(kBatchSize * sizeof(Lane))]] = Lane;

    void add(Word number) { values += static_cast<Lane>(number); }
    void add(const Lanes& other) { values += other.values; }
    void add_times(const Lanes& other, Word factor) {
        values += other.values * static_cast<Lane>(factor);
    }
    void add_bits(const Lanes& other) { values |= other.values; }
#else
    using Values = std::array<Lane, kBatchSize>;

    void add(Word number) {
        for (Lane& value : values) value += static_cast<Lane>(number);
    }
    void add(const Lanes& other) { add_times(other, 1); }
    void add_times(const Lanes& other, Word factor) {
        for (std::size_t i = 0; i < kBatchSize; ++i) {
            values[i] += other.values[i] * static_cast<Lane>(factor);
        }
    }
    void add_bits(const Lanes& other) {
        for (std::size_t i = 0; i < kBatchSize; ++i) values[i] |= other.values[i];
    }
#endif

    Values values{};
};

}  // namespace pyprobe::slots::merge
