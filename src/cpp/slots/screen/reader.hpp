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
    void read(const Screen& screen, std::size_t step, Reading& reading);

    // The two halves of `read`. They add to the reading, and apply no cascade multiplier.
    void add_symbol_wins(const Screen& screen, Reading& reading);
    void add_scatter_wins(const Screen& screen, Reading& reading);

    // Takes out the rows, lets the cells above them fall, and refills from the strip.
    void drop(std::size_t reel, Window& window, RowBits removed) const;
    void drop(Screen& screen, const CellSet& removed) const;

    // Plays a landed screen to the end, calling on_win(step) for each reading that wins.
    // A spin past kMaxCredits or kMaxScreens gives a prize that `is_fault`.
    template <typename OnWin>
    Prize play(Screen& screen, Reading& reading, const OnWin& on_win) {
        Prize total;
        for (std::size_t step = 0; step < kMaxScreens; ++step) {
            read(screen, step, reading);
            add(total, reading.prize);
            if (reading.prize.wins()) on_win(step);
            if (!reading.removed) return total;
            drop(screen, reading.removed);
        }
        return {kTooMuch, 0};
    }

  private:
    template <typename Cells>
    struct ScatterCells {
        std::vector<Cells> counted;
        std::vector<Cells> found;
    };

    template <typename Cells>
    void place_scatters(ScatterCells<Cells>& cells) const;

    const SpinTables& tables_;
    bool avx2_;
    bool expands_ = false;
    std::unique_ptr<SymbolWins> symbol_wins_;
    std::vector<Strip> strips_;
    SetFinder scatter_finder_;
    ScatterCells<Word> small_scatters_;  // Only one of these two is filled.
    ScatterCells<CellSet> large_scatters_;
};

// The window as symbol wins read it.
inline Window expanded(const SpinTables& tables, Window window) {
    const Column column{window.cells, static_cast<std::uint8_t>(window.rows()), 0, 0};
    window.cells = expanded(tables, column).cells;
    return window;
}

}  // namespace pyprobe::slots
