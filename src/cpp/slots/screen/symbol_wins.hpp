// The readers of a screen's symbol wins. Each serves one thread.
#pragma once

#include <memory>
#include <span>

#include "slots/screen/layout.hpp"
#include "slots/screen/levels.hpp"

namespace pyprobe::slots {

// Places in an array of screens.
using Slots = std::span<const std::uint8_t>;

// The windows that so many screens use stay in the first-level cache.
inline constexpr std::size_t kMostSlots = 128;

// Calls step(slot) for each slot, and again for those for which it returns true, until none does.
// Before each turn, prepare(slots) sees the slots that take part in it.
template <typename Step, typename Prepare>
void repeat_while(Slots slots, const Step& step, const Prepare& prepare) {
    std::array<std::uint8_t, kMostSlots> again;
    while (!slots.empty()) {
        prepare(slots);
        std::size_t size = 0;
        for (const std::uint8_t slot : slots) {
            again[size] = slot;
            size += step(slot);
        }
        slots = Slots(again.data(), size);
    }
}

template <typename Step>
void repeat_while(Slots slots, const Step& step) {
    repeat_while(slots, step, [](Slots) {});
}

// Its screens are those that wilds have covered.
class SymbolWins {
  public:
    virtual ~SymbolWins() = default;

    // Finds the lines or rows of pays that may win, with no branch that depends on a screen, so
    // that the screens overlap in the processor. candidates[slot] is 0 only if nothing wins.
    virtual void find_candidates(const Screen* screens, Slots slots, Word* candidates) = 0;

    // Adds to the readings of slots whose candidates are not 0, and uses those up. It takes one
    // candidate of each screen in turn, so that no branch depends on how many a screen has.
    // `levels` is null in a game without cell multipliers. All arrays are by slot.
    virtual void read(const Screen* screens, Slots slots, Word* candidates, const Levels* levels,
                      Reading* readings) = 0;
};

std::unique_ptr<SymbolWins> line_wins(const SpinTables& tables, Simd simd);

// Ways, anywhere and clusters.
std::unique_ptr<SymbolWins> area_wins(const SpinTables& tables, Simd simd);

// What pays by a set of cells: a target, or a wild's own row.
struct PayRow {
    SymbolSet symbols;
    std::size_t least;  // The fewest cells that pay, or in ways the fewest reels.
    const std::vector<Prize>* prizes;
    std::size_t source;
    const Target* target;  // Null for a wild.
};

// In a ways game the wilds have one row between them, since their ways go through any wild.
std::vector<PayRow> pay_rows(const SpinTables& tables);

}  // namespace pyprobe::slots
