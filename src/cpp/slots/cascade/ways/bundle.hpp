#pragma once

#include "slots/cascade/ways/column_sets.hpp"

namespace pyprobe::slots::cascade {

// How far some spins have come.
struct Progress {
    Prize won;
    std::uint32_t step = 0;     // The number of screens that have been paid.
    std::uint32_t history = 0;  // The ledger's number for those screens, if it tells them apart.
};

// All the spins that take one column from each reel's set. They have played alike so far.
struct Bundle {
    std::array<SetId, kMaxReels> sets{};
    Progress progress;
};

// What has been read of a bundle's present screen.
struct Seen {
    Prize prize;
    CellSet removed;
};

// Calls visit() with each of the parts in place of the bundle's set on that reel.
template <typename Visit>
void for_each_part(const ColumnSets& sets, Bundle& bundle, std::size_t reel, Parts parts,
                   const Visit& visit) {
    const SetId whole = bundle.sets[reel];
    for (std::uint32_t index = parts.first; index < parts.end; ++index) {
        bundle.sets[reel] = sets.part(index);
        visit();
    }
    bundle.sets[reel] = whole;
}

// Puts any one of the bundle's spins on the screen.
inline const Screen& show(const ColumnSets& sets, const Bundle& bundle, std::size_t reels,
                          Screen& screen) {
    for (std::size_t reel = 0; reel < reels; ++reel) {
        screen[reel] = sets.member(bundle.sets[reel], 0).window;
    }
    return screen;
}

}  // namespace pyprobe::slots::cascade
