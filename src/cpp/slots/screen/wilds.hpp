// What the wilds among a win's cells do to it.
#pragma once

#include "slots/screen/screen.hpp"

namespace pyprobe::slots {

class Wilds {
  public:
    explicit Wilds(const SpinTables& tables) : combine_(tables.combine) {
        for (const Wild& wild : tables.wilds) {
            by_symbol_[wild.symbol] = &wild;
            symbols_.set(wild.symbol);
        }
    }

    // Null for a symbol that is not wild.
    const Wild* of(Symbol symbol) const { return by_symbol_[symbol]; }
    const SymbolSet& symbols() const { return symbols_; }
    Combine combine() const { return combine_; }

  private:
    Combine combine_;
    std::array<const Wild*, kMaxSymbols> by_symbol_{};
    SymbolSet symbols_;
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
        if (wild->multiplier <= 1) return;
        if (factor_ == 1 || wilds_.combine() == Combine::kLargest) {
            factor_ = std::max(factor_, wild->multiplier);
        } else if (wilds_.combine() == Combine::kProduct) {
            factor_ = capped_product(factor_, wild->multiplier);
        } else {
            factor_ = capped_sum(factor_, wild->multiplier);
        }
    }

    Prize pay(Prize listed) const {
        if (only_wilds_ && own_row_) return {};
        return {capped_product(listed.credits, factor_), listed.awards};
    }

  private:
    const Wilds& wilds_;
    Word factor_ = 1;
    bool only_wilds_ = true;
    bool own_row_ = false;
};

}  // namespace pyprobe::slots
