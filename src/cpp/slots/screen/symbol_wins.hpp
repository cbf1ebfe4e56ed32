// The readers of a screen's symbol wins. Each serves one thread.
#pragma once

#include <memory>
#include <span>

#include "slots/screen/screen.hpp"

namespace pyprobe::slots {

// Places in an array of screens.
using Slots = std::span<const std::uint8_t>;

class SymbolWins {
  public:
    virtual ~SymbolWins() = default;

    // A first look at each screen, with no branch that depends on it, so that the looks overlap in
    // the processor. glances[slot] is 0 only if nothing wins. The screens' wilds have expanded.
    virtual void glance(const Screen* screens, Slots slots, Word* glances) = 0;

    // Adds to the reading, given a glance that is not 0.
    virtual void read(const Screen& screen, Word glanced, Reading& reading) = 0;
};

std::unique_ptr<SymbolWins> line_wins(const SpinTables& tables, bool avx2);

// Ways, anywhere and clusters.
std::unique_ptr<SymbolWins> area_wins(const SpinTables& tables, bool avx2);

// What pays by a set of cells: a target, or a wild's own row.
struct Payer {
    SymbolSet symbols;
    std::size_t least;  // The smallest count that pays.
    const std::vector<Prize>* prizes;
    std::size_t source;
    const Target* target;  // Null for a wild.
};

// In a ways game a wild's symbols are all the wilds, since its ways go through any.
std::vector<Payer> area_payers(const SpinTables& tables);

// Whether the screen is at most 8 × 8, so that a Word holds a set of its cells.
inline bool fits_a_word(const SpinTables& tables) {
    for (const Reel& reel : tables.reels) {
        for (const Height& height : reel.heights) {
            if (height.rows > 8) return false;
        }
    }
    return tables.reels.size() <= 8;
}

}  // namespace pyprobe::slots
