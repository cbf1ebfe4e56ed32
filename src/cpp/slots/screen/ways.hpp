// The wins of a ways game.
#pragma once

#include "slots/screen/wilds.hpp"

namespace pyprobe::slots {

// A target's ways through `fitting`, which holds its cells on the first `length` reels.
void read_target_ways(const Wilds& wilds, const Screen& screen, const Target& target,
                      const CellSet& fitting, std::size_t length, Reading& reading);

// The ways through wilds alone, which are `cells` on the first `length` reels.
void read_wild_ways(const Wilds& wilds, const Screen& screen, CellSet cells, std::size_t length,
                    Reading& reading);

}  // namespace pyprobe::slots
