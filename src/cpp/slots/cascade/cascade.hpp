// Counts cascades on lines or ways without playing each spin.
#pragma once

#include "slots/columns.hpp"
#include "slots/count_options.hpp"
#include "slots/totals.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::cascade {

// A table of so many totals takes half a megabyte, and holds nearly all those of a usual game.
inline constexpr std::size_t kDenseCredits = 1 << 16;

// lines/diagram.hpp and ways/walker.hpp have the methods. No reel may be empty.
Counts count_lines(const SpinTables& tables, const std::vector<Columns>& reels,
                   CountOptions options, Control& control);
Counts count_ways(const SpinTables& tables, const std::vector<Columns>& reels, CountOptions options,
                  Control& control);

// A fault names whichever endless spin is met first. Where a spin wins too much, it may name any.
inline Counts count(const SpinTables& tables, const std::vector<Columns>& reels,
                    CountOptions options, Control& control) {
    if (std::ranges::any_of(reels, &Columns::empty)) return {};
    return (tables.wins == Wins::kWays ? count_ways : count_lines)(tables, reels, options, control);
}

}  // namespace pyprobe::slots::cascade
