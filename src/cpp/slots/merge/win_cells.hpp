// What a win remembers of its cells: the wilds' multiplier, and whether they stand alone.
#pragma once

#include <array>

#include "slots/credits.hpp"
#include "slots/merge/tracks.hpp"

namespace pyprobe::slots::merge {

struct WinCells {
    // In rising order: cells together are of the highest kind among them.
    enum Kind : std::uint8_t { kWildsWithoutRow, kWildsWithRow, kNotAllWild };

    Word kind = kWildsWithoutRow;
    Word multiplier = 0;  // 0 while no wild has one above 1.

    WinCells with(WinCells other, Combine combine) const {
        const Word both = combined(combine, factor(), other.factor());
        if (both == kTooMuch) throw DoesNotFit();
        return {std::max(kind, other.kind), both > 1 ? both : 0};
    }

    Word factor() const { return std::max<Word>(multiplier, 1); }

    Prize multiplied(Prize listed) const {
        return {checked_product(listed.credits, factor()), listed.awards};
    }

    // What these cells win for a target.
    Prize win(Prize listed) const { return kind == kWildsWithRow ? Prize{} : multiplied(listed); }
};

using WinCellsBySymbol = std::array<WinCells, kMaxSymbols>;

inline WinCellsBySymbol cells_by_symbol(const SpinTables& tables) {
    WinCellsBySymbol cells;
    cells.fill({WinCells::kNotAllWild, 0});
    for (const Wild& wild : tables.wilds) {
        cells[wild.symbol] = {
            wild.prizes.empty() ? WinCells::kWildsWithoutRow : WinCells::kWildsWithRow,
            wild.multiplier > 1 ? wild.multiplier : 0};
    }
    return cells;
}

inline SymbolSet all_wilds(const SpinTables& tables) {
    SymbolSet wilds;
    for (const Wild& wild : tables.wilds) wilds.set(wild.symbol);
    return wilds;
}

// The symbols of one wild: one for each multiplier that it can draw.
inline SymbolSet family_of(const SpinTables& tables, const Wild& wild) {
    SymbolSet family;
    for (const Wild& other : tables.wilds) family[other.symbol] = other.family == wild.family;
    return family;
}

// One symbol of each wild that has a row of its own.
inline std::vector<const Wild*> own_rows(const SpinTables& tables) {
    std::vector<const Wild*> rows;
    for (const Wild& wild : tables.wilds) {
        const bool listed = !rows.empty() && rows.back()->family == wild.family;
        if (!wild.prizes.empty() && !listed) rows.push_back(&wild);
    }
    return rows;
}

}  // namespace pyprobe::slots::merge
