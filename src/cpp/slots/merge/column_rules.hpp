// The rules that read whole columns: ways and pay-anywhere.
#pragma once

#include "slots/merge/cells.hpp"
#include "slots/merge/explore.hpp"

namespace pyprobe::slots::merge {

// For one slot, in each layer: each sign's fitting symbols, sorted, with 0 for any but a wild.
class ColumnRule {
  public:
    ColumnRule(const SpinTables& tables, const std::vector<Interner>& signs)
        : tables_(tables), signs_(signs), cells_(cells_by_symbol(tables)) {}

    std::size_t signs(std::size_t layer) const { return signs_[layer].size(); }

  protected:
    bool is_last(std::size_t layer) const { return layer + 1 == signs_.size(); }

    const SpinTables& tables_;
    const std::vector<Interner>& signs_;
    CellsBySymbol cells_;
};

// One way of a target. It forks at each reel, and ways with equal cells are copies of one node.
struct WaysRule : ColumnRule {
    const std::vector<Prize>& prizes;
    void step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome) const;
};

// One way through wilds alone. Its state has a bit for each wild on it.
struct WildWaysRule : ColumnRule {
    void step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome) const;
};

// The count of the cells that fit a target or, with `own_row`, that show one wild.
struct AnywhereRule : ColumnRule {
    const std::vector<Prize>& prizes;
    bool own_row;
    void step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome) const;
};

}  // namespace pyprobe::slots::merge
