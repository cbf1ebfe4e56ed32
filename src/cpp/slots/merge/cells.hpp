// What a win remembers of its cells: the wilds' multiplier, and whether they stand alone.
#pragma once

#include <array>

#include "slots/merge/tracks.hpp"
#include "slots/tables.hpp"

namespace pyprobe::slots::merge {

struct Cells {
    // In rising order: cells together are of the highest kind among them.
    enum Kind : std::uint8_t { kWildsWithoutRow, kWildsWithRow, kNotAllWild };

    Word kind = kWildsWithoutRow;
    Word multiplier = 0;  // 0 while no wild has one above 1.

    Cells with(Cells other, Combine combine) const {
        Cells both{std::max(kind, other.kind), std::max(multiplier, other.multiplier)};
        if (combine == Combine::kSum) both.multiplier = checked_sum(multiplier, other.multiplier);
        if (combine == Combine::kProduct && multiplier != 0 && other.multiplier != 0) {
            both.multiplier = checked_product(multiplier, other.multiplier);
        }
        return both;
    }

    // What these cells win for a target or a pattern.
    Prize win(Prize listed) const {
        if (kind == kWildsWithRow) return {};
        return {checked_product(listed.credits, std::max<Word>(multiplier, 1)), listed.awards};
    }
};

using CellsBySymbol = std::array<Cells, kMaxSymbols>;

inline CellsBySymbol cells_by_symbol(const SpinTables& tables) {
    CellsBySymbol cells;
    cells.fill({Cells::kNotAllWild, 0});
    for (const Wild& wild : tables.wilds) {
        cells[wild.symbol] = {wild.prizes.empty() ? Cells::kWildsWithoutRow : Cells::kWildsWithRow,
                              wild.multiplier > 1 ? wild.multiplier : 0};
    }
    return cells;
}

inline SymbolSet all_wilds(const SpinTables& tables) {
    SymbolSet wilds;
    for (const Wild& wild : tables.wilds) wilds.set(wild.symbol);
    return wilds;
}

}  // namespace pyprobe::slots::merge
