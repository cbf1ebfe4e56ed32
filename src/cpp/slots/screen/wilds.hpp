// What the wilds among a win's cells do to it.
#pragma once

#include "slots/screen/levels.hpp"

namespace pyprobe::slots {

class Wilds {
  public:
    // A wild with a row of pays. One that draws its multiplier has several symbols.
    struct OwnRow {
        const Wild* wild;
        SymbolSet symbols;
    };

    explicit Wilds(const SpinTables& tables) : combine_(tables.combine) {
        for (const Wild& wild : tables.wilds) {
            by_symbol_[wild.symbol] = &wild;
            symbols_.set(wild.symbol);
            multiplying_[wild.symbol] = wild.multiplier > 1;
            if (wild.prizes.empty()) continue;
            auto row = std::ranges::find_if(
                own_rows_, [&](const OwnRow& other) { return other.wild->source >= wild.source; });
            if (row == own_rows_.end() || row->wild->source != wild.source) {
                row = own_rows_.insert(row, {&wild, {}});
            }
            row->symbols.set(wild.symbol);
        }
    }

    // Null for a symbol that is not wild.
    const Wild* of(Symbol symbol) const { return by_symbol_[symbol]; }
    const SymbolSet& symbols() const { return symbols_; }
    // The others change nothing in a win of ways, anywhere or clusters that they are part of.
    const SymbolSet& special() const { return own_rows_.empty() ? multiplying_ : symbols_; }
    Combine combine() const { return combine_; }

    // In the order of `pays`.
    const std::vector<OwnRow>& own_rows() const { return own_rows_; }

  private:
    Combine combine_;
    std::array<const Wild*, kMaxSymbols> by_symbol_{};
    SymbolSet symbols_;
    SymbolSet multiplying_;
    std::vector<OwnRow> own_rows_;
};

// The cells of a win of a target or a pattern, taken in one at a time.
class WinCells {
  public:
    explicit WinCells(const Wilds& wilds) : wilds_(wilds) {}

    void take_plain() { only_wilds_ = false; }

    void take(Symbol symbol) {
        const Wild* wild = wilds_.of(symbol);
        if (wild == nullptr) return take_plain();
        own_row_ |= !wild->prizes.empty();
        multiplier_ = combined(wilds_.combine(), multiplier_, wild->multiplier);
    }

    bool only_wilds() const { return only_wilds_; }
    // Whether the cells can win only as a wild's own row.
    bool wilds_alone() const { return only_wilds_ && own_row_; }
    Word multiplier() const { return multiplier_; }

  private:
    const Wilds& wilds_;
    Word multiplier_ = 1;
    bool only_wilds_ = true;
    bool own_row_ = false;
};

// The window with its expanding wild spread over it.
inline Window expanded(const SpinTables& tables, Window window) {
    const Column column{window.cells, static_cast<std::uint8_t>(window.rows()), 0, 0};
    window.cells = expanded(tables, column).cells;
    return window;
}

}  // namespace pyprobe::slots
