// The multipliers that stay on the screen's positions.
#pragma once

#include "slots/screen/screen.hpp"

namespace pyprobe::slots {

// The levels of cell multipliers: how often each position has been in a win.
class Levels {
  public:
    void clear() { depth_ = 0; }

    void raise(const CellSet& cells) {
        CellSet rising = cells;
        for (std::size_t level = 0; level < depth_; ++level) {
            const CellSet higher = rising & above_[level];
            above_[level] |= rising;
            rising = higher;
        }
        above_[depth_] = rising;
        depth_ += std::size_t{static_cast<bool>(rising)} & std::size_t{depth_ < kHighest};
    }

    // Those of the cells whose factor may be above 1.
    CellSet multiplying(const SpinTables& tables, const CellSet& cells) const {
        if (tables.cell_steps[0] > 1) return cells;
        return depth_ == 0 ? CellSet{} : cells & above_[0];
    }

    Word factor(const SpinTables& tables, Cell cell) const {
        CellSet alone;
        add_cell(alone, cell);
        return multiplier(tables, alone);
    }

    // The multiplier of a win on these cells.
    Word multiplier(const SpinTables& tables, CellSet cells) const {
        const std::size_t highest = std::min(depth_, tables.cell_steps.size() - 1);
        Word found = 1;
        for (std::size_t level = 0; level <= highest; ++level) {
            const CellSet higher = level < highest ? cells & above_[level] : CellSet{};
            if (const Word factor = tables.cell_steps[level]; factor > 1) {
                found = combined(tables.cell_combine, found, factor, count(cells & ~higher));
            }
            cells = higher;
        }
        return found;
    }

  private:
    static constexpr std::size_t kHighest = 100;  // A game has no more steps than this.

    std::size_t depth_ = 0;                    // The highest level of any position.
    std::array<CellSet, kHighest + 1> above_;  // For each level below that, the positions above it.
};

}  // namespace pyprobe::slots
