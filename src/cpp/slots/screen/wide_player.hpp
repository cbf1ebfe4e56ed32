// The AVX-512 twins of the Player, for the games that fit their registers.
#pragma once

#include <memory>

#include "slots/screen/column_filter.hpp"

namespace pyprobe::slots {

// Each thread needs its own. The filter must outlive it.
class WidePlayer {
  public:
    virtual ~WidePlayer() = default;

    // As Player::play.
    virtual void play(const Batch& batch, PerSpin<Prize>& prizes) = 0;
};

// A screen that lost cells, with all that its spin has won up to there.
struct Cascade {
    std::size_t spin;
    Prize so_far;
};

// Both are null where the processor or the game rules them out.

// A register holds one cell of 64 spins, so lines are tested and cells fall for all of them at
// once. What a line pays is still up to LineRules.
std::unique_ptr<WidePlayer> wide_lines(const ColumnFilter& filter);

// Ways, anywhere and clusters. A register holds a whole screen, or the cells of eight wins. Most
// screens on which a wild changes a win are still up to the reader. Each batch leaves its cascades
// in the list, if there is one, with those of each spin in their order.
std::unique_ptr<WidePlayer> wide_areas(const ColumnFilter& filter,
                                       std::vector<Cascade>* cascades = nullptr);

}  // namespace pyprobe::slots
