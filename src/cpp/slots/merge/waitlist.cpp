#include "slots/merge/waitlist.hpp"

#include <numeric>
#include <utility>

namespace pyprobe::slots::merge {

namespace {

constexpr unsigned kDigitBits = kOrderBits / 2;

// One pass of a radix sort, which empties the lists.
std::vector<WaitingState> by_digit(std::span<std::vector<WaitingState>> lists, unsigned shift) {
    const auto digit = [shift](const WaitingState& state) {
        return (state.order >> shift) % (1U << kDigitBits);
    };
    std::vector<std::size_t> starts((1U << kDigitBits) + 1);
    for (const auto& list : lists) {
        for (const WaitingState& state : list) ++starts[digit(state) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<WaitingState> sorted(starts.back());
    for (auto& list : lists) {
        for (const WaitingState& state : std::exchange(list, {})) {
            sorted[starts[digit(state)]++] = state;
        }
    }
    return sorted;
}

}  // namespace

std::vector<WaitingState> in_order(std::span<std::vector<WaitingState>> lists) {
    std::vector<WaitingState> by_low_digit = by_digit(lists, 0);
    return by_digit({&by_low_digit, 1}, kDigitBits);
}

}  // namespace pyprobe::slots::merge
