// The states that will cross the last two reels at once. They wait to be put in order, since those
// that read the same letters share their groups of columns and keep the same views in the cache.
#pragma once

#include "support/interner.hpp"

namespace pyprobe::slots::merge {

// Each amount is a pass over the last reel, so with more it is quicker to merge states once again.
inline constexpr std::size_t kMostWaitingWinnings = 8;

inline constexpr unsigned kOrderBits = 24;

struct WaitingState {
    std::uint32_t order;  // Of kOrderBits.
    std::uint32_t size;
    const Word* state;
    const Word* winnings;

    Words words() const { return {state, size}; }

    void prefetch() const {
        pyprobe::prefetch(state);
        pyprobe::prefetch(state + size);
        pyprobe::prefetch(winnings);
    }
};

// Puts the states of several lists in one, by their order.
std::vector<WaitingState> in_order(std::span<std::vector<WaitingState>> lists);

}  // namespace pyprobe::slots::merge
