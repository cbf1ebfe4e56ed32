#include "slots/screen/ways.hpp"

namespace pyprobe::slots {

namespace {

// Arithmetic on the ways through sets of cells. There are at most 12¹², which a word holds.
class Ways {
  public:
    Ways(const Wilds& wilds, const Screen& screen, std::size_t length)
        : wilds_(wilds), screen_(screen), length_(length) {}

    Word number(const CellSet& cells) const {
        Word ways = 1;
        for (std::size_t reel = 0; reel < length_; ++reel) ways *= count(rows_on(cells, reel));
        return ways;
    }

    // Calls visit(reel, row, wild) for each wild among the cells.
    template <typename Visit>
    void for_each_wild(const CellSet& cells, const Visit& visit) const {
        for (std::size_t reel = 0; reel < length_; ++reel) {
            for_each_bit(rows_on(cells, reel), [&](std::size_t row) {
                if (const Wild* wild = wilds_.of(screen_[reel].cells[row])) visit(reel, row, *wild);
            });
        }
    }

    template <typename Test>
    CellSet wilds_where(const CellSet& cells, const Test& test) const {
        CellSet found;
        for_each_wild(cells, [&](std::size_t reel, std::size_t row, const Wild& wild) {
            if (test(wild)) add_rows(found, reel, Word{1} << row);
        });
        return found;
    }

    // The sum over the ways of each one's wild multiplier.
    Word worth(const CellSet& cells) const {
        if (wilds_.combine() == Combine::kLargest) return worth_by_largest(cells);
        std::array<Word, kMaxReels> boosts{};
        std::array<Word, kMaxReels> boosted{};
        for_each_wild(cells, [&](std::size_t reel, std::size_t, const Wild& wild) {
            if (wild.multiplier <= 1) return;
            boosts[reel] = capped_sum(boosts[reel], wild.multiplier);
            ++boosted[reel];
        });
        Word product = 1;
        Word sum = 0;
        Word ways = 1;
        Word plain_ways = 1;
        for (std::size_t reel = 0; reel < length_; ++reel) {
            const Word all = count(rows_on(cells, reel));
            const Word plain = all - boosted[reel];
            product = capped_product(product, capped_sum(plain, boosts[reel]));
            sum = capped_sum(capped_product(sum, all), capped_product(ways, boosts[reel]));
            ways *= all;
            plain_ways *= plain;
        }
        return wilds_.combine() == Combine::kProduct ? product : capped_sum(sum, plain_ways);
    }

  private:
    Word worth_by_largest(CellSet cells) const {
        Word total = 0;
        for (Word ways = number(cells); ways != 0;) {
            Word largest = 1;
            for_each_wild(cells, [&](std::size_t, std::size_t, const Wild& wild) {
                largest = std::max(largest, wild.multiplier);
            });
            if (largest == 1) return capped_sum(total, ways);
            cells &= ~wilds_where(cells, [&](auto& wild) { return wild.multiplier == largest; });
            const Word others = number(cells);
            total = capped_sum(total, capped_product(ways - others, largest));
            ways = others;
        }
        return total;
    }

    const Wilds& wilds_;
    const Screen& screen_;
    std::size_t length_;
};

CellSet whole_reel(std::size_t reel) {
    CellSet cells;
    add_rows(cells, reel, 0xffff);
    return cells;
}

// Splits the ways through `cells` that take one of `wanted` by the first reel on which they do,
// and calls visit(cells of that part). Returns the cells of the ways that take none.
template <typename Visit>
CellSet split_by_first(CellSet cells, const CellSet& wanted, std::size_t length,
                       const Visit& visit) {
    for (std::size_t reel = 0; reel < length; ++reel) {
        const CellSet here = wanted & whole_reel(reel);
        if (here) visit((cells & ~whole_reel(reel)) | here);
        cells &= ~here;
        if (rows_on(cells, reel) == 0) return {};
    }
    return cells;
}

}  // namespace

void read_target_ways(const Wilds& wilds, const Screen& screen, const Target& target,
                      const CellSet& fitting, std::size_t length, Reading& reading) {
    const Ways ways(wilds, screen, length);
    Word worth = 0;
    CellSet paying;
    const auto pay = [&](const CellSet& part) {
        worth = capped_sum(worth, ways.worth(part));
        paying |= part;
    };
    const CellSet plain = fitting & ~ways.wilds_where(fitting, [](const Wild&) { return true; });
    const CellSet alone = split_by_first(fitting, plain, length, pay);
    const CellSet rowless = ways.wilds_where(alone, [](auto& wild) { return wild.prizes.empty(); });
    if (ways.number(rowless) != 0) pay(rowless);
    reading.note(target.source, {capped_product(target.prizes[length].credits, worth), 0}, paying);
}

void read_wild_ways(const Wilds& wilds, const Screen& screen, CellSet cells, std::size_t length,
                    Reading& reading) {
    const Ways ways(wilds, screen, length);
    const auto pay_of = [&](const Wild& wild) {
        return wild.prizes.empty() ? 0 : wild.prizes[length].credits;
    };
    // The best wild takes every way through it, then the next best takes those of the rest.
    while (cells) {
        const Wild* best = nullptr;
        ways.for_each_wild(cells, [&](std::size_t, std::size_t, const Wild& wild) {
            if (best == nullptr || pay_of(wild) > pay_of(*best) ||
                (pay_of(wild) == pay_of(*best) && wild.source < best->source)) {
                best = &wild;
            }
        });
        if (best == nullptr || pay_of(*best) == 0) return;
        Word number = 0;
        CellSet paying;
        const CellSet own =
            ways.wilds_where(cells, [&](const Wild& wild) { return &wild == best; });
        cells = split_by_first(cells, own, length, [&](const CellSet& part) {
            number += ways.number(part);
            paying |= part;
        });
        reading.note(best->source, {capped_product(pay_of(*best), number), 0}, paying);
    }
}

}  // namespace pyprobe::slots
