// Counts cascades whose wins pay anywhere, by joining the left reels with the right ones.
#pragma once

#include <optional>

#include "slots/columns.hpp"
#include "slots/count_options.hpp"
#include "slots/totals.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::tumble {

// What the steps of a split cost, in the time that playing one spin by itself takes. They decide
// how far spins are split, and no value changes the counts. Each was found by timing a 6 × 5 game
// without wilds and a 5 × 3 game with stacked wilds, where the best was broad.
struct SplitCosts {
    double per_half = 1.5;          // Sorting and filtering it on the next screen.
    double per_half_played = 0.3;   // Only filtering it, in a part that is played.
    double per_half_sorted = 0.15;  // Sorting it by one count.
    double per_part = 60;
    // A product with fewer pairs than this for each half is never split, and not even looked at.
    double per_half_to_look = 24;
    // And one with fewer than this is not split by its wilds first.
    double per_half_by_wilds = 300;
    double per_wide_spin = 0.3;  // Playing a spin among 64, with AVX-512.
};

// None if the screen or the rules are too large for the method, or the reels' states for the
// memory budget. A fault is that of whichever faulty spin is met first.
std::optional<Counts> count(const SpinTables& tables, const std::vector<Columns>& reels,
                            CountOptions options, Control& control);

// The same with other costs, so that a test can make a small game split deeply.
std::optional<Counts> count_with(const SplitCosts& costs, const SpinTables& tables,
                                 const std::vector<Columns>& reels, CountOptions options,
                                 Control& control);

}  // namespace pyprobe::slots::tumble
