// The one reader of a screen, for the scan, the cascade count and the simulator.
#pragma once

#include "slots/screen/set_finder.hpp"
#include "slots/screen/strips.hpp"
#include "slots/screen/symbol_wins.hpp"

namespace pyprobe::slots {

// Each thread needs its own. The tables must outlive it.
class Reader {
  public:
    Reader(const SpinTables& tables, bool avx2);

    // Reads screen number `step` of a spin, from 0, with its cascade multiplier and with the
    // scatters if they count on it. `reading.removed` is empty if the spin ends here.
    // If the credits pass kMaxCredits, `is_fault(reading.prize)`.
    void read(const Screen& screen, std::size_t step, Reading& reading) {
        Word glanced = 0;
        glance(&screen, kOnlySlot, &glanced);
        read(screen, glanced, step, reading);
    }

    // The same in two halves, the first for many screens at once. A glance of 0 means that no
    // symbol wins.
    void glance(const Screen* screens, Slots slots, Word* glances) {
        if (!expands_) return symbol_wins_->glance(screens, slots, glances);
        for (const std::uint8_t slot : slots) {
            symbol_wins_->glance(&covered(screens[slot]), kOnlySlot, &glances[slot]);
        }
    }
    void read(const Screen& screen, Word glanced, std::size_t step, Reading& reading);

    // These add to the reading, with no cascade multiplier.
    void add_symbol_wins(const Screen& screen, Reading& reading) {
        Word glanced = 0;
        glance(&screen, kOnlySlot, &glanced);
        if (glanced != 0) symbol_wins_->read(expands_ ? covered(screen) : screen, glanced, reading);
    }
    void add_scatter_wins(const Screen& screen, Reading& reading);

    // Takes out the rows, lets the cells above them fall, and refills from the strip.
    void drop(std::size_t reel, Window& window, RowBits removed) const;
    void drop(Screen& screen, const CellSet& removed) const { drop(&screen, kOnlySlot, &removed); }
    void drop(Screen* screens, Slots slots, const CellSet* removed) const;

  private:
    static constexpr std::array<std::uint8_t, 1> kOnlySlot{0};

    template <typename Cells>
    struct ScatterCells {
        std::vector<Cells> counted;
        std::vector<Cells> found;
    };

    template <typename Cells>
    void place_scatters(ScatterCells<Cells>& cells) const;

    const Screen& covered(const Screen& screen);

    const SpinTables& tables_;
    bool avx2_;
    bool expands_ = false;
    std::unique_ptr<SymbolWins> symbol_wins_;
    std::vector<Strip> strips_;
    Screen covered_;
    SetFinder scatter_finder_;
    ScatterCells<Word> small_scatters_;  // Only one of these two is filled.
    ScatterCells<CellSet> large_scatters_;
};

inline void Reader::read(const Screen& screen, Word glanced, std::size_t step, Reading& reading) {
    reading.prize = {};
    reading.removed = {};
    reading.wins.clear();
    if (glanced != 0) symbol_wins_->read(expands_ ? covered(screen) : screen, glanced, reading);

    const std::vector<Word>& multipliers = tables_.cascade_multipliers;
    if (multipliers.empty() || (!tables_.scatters_each && !reading.removed)) {
        add_scatter_wins(screen, reading);
        reading.removed = {};
        return;
    }
    if (tables_.scatters_each) add_scatter_wins(screen, reading);
    const Word factor = multipliers[std::min(step, multipliers.size() - 1)];
    reading.prize.credits = capped_product(reading.prize.credits, factor);
    for (Win& win : reading.wins) win.prize.credits = capped_product(win.prize.credits, factor);
}

// The window as symbol wins read it.
inline Window expanded(const SpinTables& tables, Window window) {
    const Column column{window.cells, static_cast<std::uint8_t>(window.rows()), 0, 0};
    window.cells = expanded(tables, column).cells;
    return window;
}

}  // namespace pyprobe::slots
