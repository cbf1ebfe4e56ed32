#include "slots/screen/avx2.hpp"
#include "slots/screen/clusters.hpp"
#include "slots/screen/dispatch.hpp"
#include "slots/screen/symbol_wins.hpp"
#include "slots/screen/ways.hpp"

namespace pyprobe::slots {

namespace {

template <typename Cells>
class AreaReader final : public SymbolWins {
  public:
    AreaReader(const SpinTables& tables, bool avx2)
        : wins_(tables.wins),
          avx2_(avx2),
          wilds_(tables),
          payers_(area_payers(tables)),
          finder_(tables) {
        for (const Payer& payer : payers_) {
            finder_.add(payer.symbols);
            least_ = std::min(least_, payer.least);
        }
        // Other wilds change nothing in a win that they are part of.
        SymbolSet special;
        for (const Wild& wild : tables.wilds) {
            special[wild.symbol] = wild.multiplier > 1;
            has_own_rows_ |= !wild.prizes.empty();
        }
        if (has_own_rows_) special = wilds_.symbols();
        has_special_ = special.any();
        if (has_special_) finder_.add(special);
        found_.resize(payers_.size() / 8 * 8 + 8);
    }

    void read(const Screen& screen, Reading& reading) override {
        with_vectors(avx2_, [&](auto vectors) {
            find_sets(vectors, finder_, screen, found_.data());
            if (wins_ == Wins::kClusters) return read_clusters(screen, reading);
            if (wins_ == Wins::kAnywhere) return read_anywhere(screen, reading);
            read_ways(screen, reading);
        });
    }

  private:
    Cells special_among(const Cells& cells) const { return cells & found_[payers_.size()]; }

    // The payers of 64 at a time are tested without a branch, and then those that pass are read.
    template <typename Test, typename Visit>
    void for_each_payer(const Test& test, const Visit& visit) const {
        for (std::size_t first = 0; first < payers_.size(); first += 64) {
            Word passed = 0;
            for (std::size_t payer = std::min(payers_.size(), first + 64); payer-- > first;) {
                passed = 2 * passed + Word{test(payer)};
            }
            for_each_bit(passed, [&](std::size_t bit) { visit(first + bit); });
        }
    }

    void read_anywhere(const Screen& screen, Reading& reading) const {
        for_each_payer(
            [&](std::size_t payer) { return count(found_[payer]) >= payers_[payer].least; },
            [&](std::size_t payer) { pay(payers_[payer], found_[payer], screen, reading); });
    }

    void read_clusters(const Screen& screen, Reading& reading) const {
        std::array<Cells, kMostPayersAtOnce> cores;
        for (std::size_t first = 0; first < payers_.size(); first += cores.size()) {
            const Cells* const fitting = &found_[first];
            for (std::size_t i = 0; i < cores.size(); ++i) {
                cores[i] = least_ >= 5   ? cores_of_five(fitting[i])
                           : least_ >= 3 ? cores_of_three(fitting[i])
                                         : fitting[i];
            }
            Word passed = 0;
            for (std::size_t i = std::min(cores.size(), payers_.size() - first); i-- > 0;) {
                passed = 2 * passed + Word{static_cast<bool>(cores[i])};
            }
            for_each_bit(passed, [&](std::size_t i) {
                do {
                    const Cells cluster = cluster_of(first_cell(cores[i]), fitting[i]);
                    pay(payers_[first + i], cluster, screen, reading);
                    cores[i] &= ~cluster;
                } while (cores[i]);
            });
        }
    }

    void pay(const Payer& payer, const Cells& cells, const Screen& screen, Reading& reading) const {
        Prize prize = (*payer.prizes)[count(cells)];
        const Cells special = special_among(cells);
        if (has_special_ && payer.target != nullptr && special) {
            WinCells taken(wilds_);
            if (special != cells) taken.take_plain();
            for (std::size_t reel = 0; reel < finder_.reels; ++reel) {
                for_each_bit(rows_on(special, reel),
                             [&](std::size_t row) { taken.take(screen[reel].cells[row]); });
            }
            prize = taken.pay(prize);
        }
        reading.note(payer.source, prize, widened(cells));
    }

    void read_ways(const Screen& screen, Reading& reading) const {
        const auto reaches = [&](std::size_t payer) {
            bool all = true;
            for (std::size_t reel = 0; reel < least_; ++reel) {
                all &= rows_on(found_[payer], reel) != 0;
            }
            return all;
        };
        bool wilds_read = false;
        for_each_payer(reaches, [&](std::size_t index) {
            const Payer& payer = payers_[index];
            Cells cells{};
            Word ways = 1;
            std::size_t length = 0;
            for (; length < finder_.reels && rows_on(found_[index], length) != 0; ++length) {
                add_rows(cells, length, rows_on(found_[index], length));
                ways *= count(rows_on(cells, length));
            }
            const Word credits = (*payer.prizes)[length].credits;
            if (credits == 0) return;
            if (payer.target == nullptr) {
                if (!wilds_read) read_wild_ways(wilds_, screen, widened(cells), length, reading);
                wilds_read = true;
            } else if (special_among(cells)) {
                read_target_ways(wilds_, screen, *payer.target, widened(cells), length, reading);
            } else {
                reading.note(payer.source, {capped_product(credits, ways), 0}, widened(cells));
            }
        });
    }

    static constexpr std::size_t kMostPayersAtOnce = 8;

    Wins wins_;
    bool avx2_;
    bool has_own_rows_ = false;
    bool has_special_ = false;
    std::size_t least_ = kMaxReels * kMaxRows;
    Wilds wilds_;
    std::vector<Payer> payers_;
    SetFinder finder_;
    std::vector<Cells> found_;  // Each payer's cells, and then those of the special wilds.
};

}  // namespace

std::vector<Payer> area_payers(const SpinTables& tables) {
    std::vector<Payer> payers;
    const auto list = [&](const SymbolSet& symbols, const auto& rule, const Target* target) {
        const std::size_t least = least_count(rule.prizes);
        if (least == rule.prizes.size()) return;
        payers.push_back({symbols, least, &rule.prizes, rule.source, target});
    };
    for (const Target& target : tables.targets) list(target.fits, target, &target);
    const SymbolSet all_wilds = Wilds(tables).symbols();
    for (const Wild& wild : tables.wilds) {
        list(tables.wins == Wins::kWays ? all_wilds : SymbolSet().set(wild.symbol), wild, nullptr);
    }
    return payers;
}

std::unique_ptr<SymbolWins> area_wins(const SpinTables& tables, bool avx2) {
    if (fits_a_word(tables)) return std::make_unique<AreaReader<Word>>(tables, avx2);
    return std::make_unique<AreaReader<CellSet>>(tables, avx2);
}

}  // namespace pyprobe::slots
