#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "slots/tables.hpp"

namespace pyprobe::slots {

// The order in which to take the reels so that most wins are ruled out soonest. Where wins can
// start anywhere or at either end, most of them need the middle reel.
inline std::vector<std::size_t> reading_order(const SpinTables& tables) {
    std::vector<std::size_t> order(tables.reels.size());
    std::iota(order.begin(), order.end(), 0);
    if (tables.wins != Wins::kLines || tables.direction == Direction::kLeft) return order;
    const bool from_right = tables.direction == Direction::kRight;
    std::ranges::reverse(
        std::span(order).first(from_right ? order.size() : (order.size() + 1) / 2));
    return order;
}

}  // namespace pyprobe::slots
