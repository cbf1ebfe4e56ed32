#include "slots/screen/ways.hpp"

#include <map>
#include <span>

#include "slots/screen/layout.hpp"

namespace pyprobe::slots {

namespace {

// Arithmetic on the ways through a set of cells.
class WaySums : Ways {
  public:
    explicit WaySums(const Ways& ways) : Ways(ways) {}

    Word number(const CellSet& cells) const {
        Word ways = 1;
        for (std::size_t reel = 0; reel < length; ++reel) {
            ways = capped_product(ways, size_on(cells, reel));
        }
        return ways;
    }

    template <typename Test>
    CellSet wilds_where(const CellSet& cells, const Test& test) const {
        CellSet found;
        for_each_wild(cells, [&](Cell cell, const Wild& wild) {
            if (test(wild)) add_cell(found, cell);
        });
        return found;
    }

    // Splits the ways through `cells` that take one of `wanted` by the first reel on which they
    // do, and calls visit(cells of that part). Returns the cells of the ways that take none.
    template <typename Visit>
    CellSet split_by_first(CellSet cells, const CellSet& wanted, const Visit& visit) const {
        for (std::size_t reel = 0; reel < length; ++reel) {
            const CellSet here = cells & wanted & reel_cells[reel];
            if (here) visit((cells & ~reel_cells[reel]) | here);
            cells &= ~here;
            if (!(cells & reel_cells[reel])) return {};
        }
        return cells;
    }

    // The sum over the ways of each one's multipliers, with or without those of its wilds.
    Word multiplied_number(const CellSet& cells, bool with_wilds) const {
        if (levels != nullptr && levels->multiplying(tables, cells)) {
            return by_both_multipliers(cells, with_wilds);
        }
        if (!with_wilds) return number(cells);
        return wilds.combine() == Combine::kLargest ? by_largest(cells) : by_sum_or_product(cells);
    }

  private:
    Word size_on(const CellSet& cells, std::size_t reel) const {
        return size_of(tables, screen, cells & reel_cells[reel]);
    }

    template <typename Visit>
    void for_each_wild(const CellSet& cells, const Visit& visit) const {
        for_each_cell(cells, [&](Cell cell) {
            if (const Wild* wild = wilds.of(symbol_at(screen, cell))) visit(cell, *wild);
        });
    }

    Word by_sum_or_product(const CellSet& cells) const {
        std::array<Word, kMaxReels> factors{};
        std::array<Word, kMaxReels> multiplying{};
        for_each_wild(cells, [&](Cell cell, const Wild& wild) {
            if (wild.multiplier <= 1) return;
            const std::size_t reel = reel_of(tables, cell.window, cell.row);
            factors[reel] = capped_sum(factors[reel], wild.multiplier);
            ++multiplying[reel];
        });
        Word product = 1;
        Word sum = 0;
        Word ways = 1;
        Word plain_ways = 1;
        for (std::size_t reel = 0; reel < length; ++reel) {
            const Word all = size_on(cells, reel);
            const Word plain = all - multiplying[reel];
            product = capped_product(product, capped_sum(plain, factors[reel]));
            sum = capped_sum(capped_product(sum, all), capped_product(ways, factors[reel]));
            ways = capped_product(ways, all);
            plain_ways = capped_product(plain_ways, plain);
        }
        return wilds.combine() == Combine::kProduct ? product : capped_sum(sum, plain_ways);
    }

    Word by_largest(CellSet cells) const {
        Word total = 0;
        for (Word ways = number(cells); ways != 0;) {
            Word largest = 1;
            for_each_wild(cells, [&](Cell, const Wild& wild) {
                largest = std::max(largest, wild.multiplier);
            });
            if (largest == 1 || ways == kTooMuch) return capped_sum(total, ways);
            cells &= ~wilds_where(cells, [&](auto& wild) { return wild.multiplier == largest; });
            const Word others = number(cells);
            total = capped_sum(total, capped_product(ways - others, largest));
            ways = others;
        }
        return total;
    }

    // Reel by reel, the number of ways so far with each wild and cell multiplier.
    Word by_both_multipliers(const CellSet& cells, bool with_wilds) const {
        using Numbers = std::map<std::pair<Word, Word>, Word>;
        Numbers so_far{{{1, 1}, 1}};
        for (std::size_t reel = 0; reel < length; ++reel) {
            Numbers next;
            for_each_cell(cells & reel_cells[reel], [&](Cell cell) {
                const Symbol symbol = symbol_at(screen, cell);
                const Wild* const wild = with_wilds ? wilds.of(symbol) : nullptr;
                for (auto [multipliers, ways] : so_far) {
                    // A product goes straight into the number, which keeps the pairs few.
                    const auto take = [&ways = ways](Combine combine, Word earlier, Word factor) {
                        if (combine != Combine::kProduct) return combined(combine, earlier, factor);
                        ways = capped_product(ways, factor);
                        return earlier;
                    };
                    Word& number = next[{
                        take(wilds.combine(), multipliers.first, wild ? wild->multiplier : 1),
                        take(tables.cell_combine, multipliers.second, levels->factor(tables, cell)),
                    }];
                    const Word size = tables.sizes.empty() ? 1 : tables.sizes[symbol];
                    number = capped_sum(number, capped_product(ways, size));
                }
            });
            so_far = std::move(next);
        }
        Word total = 0;
        for (const auto& [multipliers, ways] : so_far) {
            const Word factor = capped_product(multipliers.first, multipliers.second);
            total = capped_sum(total, capped_product(ways, factor));
        }
        return total;
    }
};

// Adds some ways of one row of pays to its win.
void add_ways(Win& win, const WaySums& sums, const CellSet& cells, Word pay, bool with_wilds) {
    add(win.prize, {capped_product(pay, sums.multiplied_number(cells, with_wilds)), 0});
    win.cells |= cells;
    win.times = capped_sum(win.times, sums.number(cells));
}

struct OwnWin {
    const Wilds::OwnRow* row;
    Word pay;
    Win win;
};

// The first wild takes each way that holds it and no wild barred from it; the next, from the rest.
void share_out(const WaySums& sums, CellSet cells, std::span<OwnWin> by_pay) {
    for (; cells && !by_pay.empty(); by_pay = by_pay.subspan(1)) {
        OwnWin& best = by_pay.front();
        const auto among = [&](const SymbolSet& symbols) {
            return sums.wilds_where(cells, [&](const Wild& wild) { return symbols[wild.symbol]; });
        };
        const CellSet barred = among(best.row->wild->barred & ~best.row->symbols);
        cells = sums.split_by_first(cells, among(best.row->symbols), [&](const CellSet& holding) {
            const CellSet paid = sums.split_by_first(holding, barred, [&](const CellSet& part) {
                share_out(sums, part, by_pay.subspan(1));
            });
            if (paid) add_ways(best.win, sums, paid, best.pay, false);
        });
    }
}

}  // namespace

void Ways::read_target(const Target& target, const CellSet& fitting, Reading& reading) const {
    const WaySums sums(*this);
    Win win{target.source, {}, {}, length, 0};
    const auto pay = [&](const CellSet& part) {
        add_ways(win, sums, part, target.prizes[length].credits, true);
    };
    if (wilds.own_rows().empty()) {
        pay(fitting);
        return reading.note(win);
    }
    // Ways of wilds alone count only if none of them has a row of its own.
    const CellSet plain = fitting & ~sums.wilds_where(fitting, [](const Wild&) { return true; });
    const CellSet alone = sums.split_by_first(fitting, plain, pay);
    const CellSet rowless = sums.wilds_where(alone, [](auto& wild) { return wild.prizes.empty(); });
    if (sums.number(rowless) != 0) pay(rowless);
    reading.note(win);
}

void Ways::read_wilds(const CellSet& cells, Reading& reading) const {
    std::vector<OwnWin> by_pay;
    for (const Wilds::OwnRow& row : wilds.own_rows()) {
        const Word pay = row.wild->prizes[length].credits;
        if (pay != 0) by_pay.push_back({&row, pay, {row.wild->source, {}, {}, length, 0}});
    }
    std::ranges::sort(by_pay, [](const OwnWin& a, const OwnWin& b) {
        return std::pair(b.pay, a.win.source) < std::pair(a.pay, b.win.source);
    });
    share_out(WaySums(*this), cells, by_pay);
    for (const OwnWin& own : by_pay) reading.note(own.win);
}

}  // namespace pyprobe::slots
