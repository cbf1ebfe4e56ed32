// A game made ready for the merge: its tracks, and its reels in the order that they are read.
#pragma once

#include "slots/merge/explore.hpp"

namespace pyprobe::slots::merge {

// One set of tracks serves all the products of a spin.
struct Plan {
    Tracks tracks;
    std::vector<std::vector<ReelLetters>> products;
    std::vector<ExploredTrack> explored;  // Only where steps are kept.
    std::size_t most_wins;
    Word packed_bound;  // Above all packed winnings that hold no award.
    bool fits_32_bits;  // Whether all packed winnings do.
    bool has_lines;
};

Plan make_plan(const SpinTables& tables, Products products, const PlanContext& context);

}  // namespace pyprobe::slots::merge
