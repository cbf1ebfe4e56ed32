// What the threads of a count share.
#pragma once

#include "slots/cascade/lines/word_map.hpp"
#include "slots/cascade/probes.hpp"

namespace pyprobe::slots::cascade {

// Up to 64 columns for each word of a set, all of one height.
struct Block {
    Range columns;
    // For each bit that a weight has, its value and then the set of the columns that have it.
    std::vector<Word> weight_bits;
};

struct LayerColumns {
    std::size_t reel;
    Columns columns;  // Those that look alike lie side by side.
    std::vector<Block> blocks;
    std::vector<Symbol> symbols;  // All that the reel can show, but 0.
};

struct LineGame {
    LineGame(const SpinTables& spin, const std::vector<Columns>& reels, std::size_t set_words);

    Word multiplier(std::size_t step) const {
        const std::vector<Word>& multipliers = tables.cascade_multipliers;
        return multipliers[std::min(step, multipliers.size() - 1)];
    }

    const SpinTables& tables;
    ProbePlan probes;
    std::vector<LayerColumns> layers;
};

// The spins that take one of a range of columns on each layer.
using Box = std::array<Range, kMaxReels>;

}  // namespace pyprobe::slots::cascade
