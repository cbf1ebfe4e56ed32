// What the reader of a screen takes and gives.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "slots/columns.hpp"
#include "slots/credits.hpp"
#include "slots/screen/cells.hpp"
#include "support/cpu.hpp"
#include "support/invariant.hpp"

namespace pyprobe::slots {

// What one reel shows, in one vector register.
struct alignas(16) Window {
    std::array<Symbol, kMaxRows> cells{};  // From the top; 0 past the height.
    std::uint32_t place = 0;

    Window() = default;
    explicit Window(const Column& column)
        : cells(column.cells), place(column.stop << 4 | column.rows) {}

    bool operator==(const Window&) const = default;
    std::size_t rows() const { return place & 15; }
    // The highest place on the strip that has been shown.
    std::size_t top() const { return place >> 4; }
};

// A top reel is one more window after the reels, with its cells from the left. Later ones are
// empty.
using Screen = std::array<Window, kMaxReels>;

inline Symbol symbol_at(const Screen& screen, Cell cell) {
    return screen[cell.window].cells[cell.row];
}

// The least count from `from` on that wins, or prizes.size() if none does.
inline std::size_t least_count(const std::vector<Prize>& prizes, std::size_t from = 1) {
    while (from < prizes.size() && !prizes[from].wins()) ++from;
    return std::min(from, prizes.size());
}

struct Win {
    std::size_t source = 0;
    Prize prize;
    CellSet cells;
    std::size_t size = 0;  // The count at which the row of pays was read; 0 for a pattern.
    Word times = 1;        // The number of ways.
};

// The wins of one screen.
struct Reading {
    Prize prize;
    Prize late;  // The part of it from scatters that a cascade counts only at its end.
    CellSet removed;
    CellSet boosts;  // With cell multipliers, those of paying lines wait here to be removed.
    bool lists_wins = false;  // Set it to have `wins` filled.
    std::vector<Win> wins;

    void note(std::size_t source, Prize won, const CellSet& cells, std::size_t size,
              Word times = 1) {
        if (!won.wins()) return;
        add(prize, won);
        removed |= cells;
        if (lists_wins) [[unlikely]]
            list({source, won, cells, size, times});
    }
    void note(const Win& win) { note(win.source, win.prize, win.cells, win.size, win.times); }

    void clear() {
        prize = late = {};
        removed = boosts = {};
        if (lists_wins) wins.clear();
    }

  private:
    PYPROBE_OUT_OF_LINE void list(const Win& win) { wins.push_back(win); }
};

// Up to eight sets of symbols: bit k of a symbol's byte says that it is in set k.
struct alignas(16) Plane {
    std::array<std::uint8_t, kMaxSymbols> bits{};

    void put(std::size_t set, const SymbolSet& members, std::size_t symbols) {
        for (std::size_t symbol = 0; symbol < symbols; ++symbol) {
            if (members[symbol]) bits[symbol] |= static_cast<std::uint8_t>(1U << set);
        }
    }
};

}  // namespace pyprobe::slots
