// A game made ready for the merge: its tracks, and its reels in the order that they are read.
#pragma once

#include "slots/merge/explore.hpp"

namespace pyprobe::slots::merge {

struct Plan {
    Tracks tracks;
    std::vector<SignedColumns> reels;
    Word packed_bound;  // Above all packed winnings that hold no award.
};

Plan make_plan(const SpinTables& tables, const std::vector<Columns>& reels,
               const Workshop& workshop);

}  // namespace pyprobe::slots::merge
