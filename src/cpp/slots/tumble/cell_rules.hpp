// The rules of a pay-anywhere screen in the form that the wide player reads: each cell adds 1 to
// some counters, and each payer's prize follows from its own count.
#pragma once

#include "slots/tumble/count_rules.hpp"

namespace pyprobe::slots::tumble {

struct CellRules {
    // A count has so many binary digits, and stays below the highest that they can write.
    static constexpr std::size_t kDigits = 6;
    static constexpr std::size_t kOutOfReach = (1 << kDigits) - 1;
    static constexpr std::size_t kMostKinds = 64;
    static constexpr std::size_t kMostStops = 256;

    // Each payer's first tier above 0 makes the first level, its second the next, and so on.
    // The first level has the final counters' too.
    struct Level {
        // For each binary digit, the counters whose tiers start at a count that has it.
        std::array<Counters, kDigits> starts{};
        // The payers that win here and not on the level below, or the other way round.
        Counters turned = 0;
        std::array<Outcome::Paid, kMostCounters> wins{};
    };

    // None if the rules have no such form, or a strip is too long, or a spin's payers can give an
    // award or more credits than 32 bits hold.
    static std::optional<CellRules> of(const SpinTables& tables, const CountRules& rules);

    // Cells of one *kind* add to the same counters. Kind 0 adds to none.
    std::vector<Counters> kinds{0};
    std::vector<std::vector<std::uint8_t>> kind_of;  // By reel and symbol.
    std::vector<Level> levels;
};

}  // namespace pyprobe::slots::tumble
