#include "slots/screen/avx2.hpp"
#include "slots/screen/clusters.hpp"
#include "slots/screen/symbol_wins.hpp"
#include "slots/screen/ways.hpp"
#include "support/dispatch.hpp"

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
        bool has_own_rows = false;
        for (const Wild& wild : tables.wilds) {
            special[wild.symbol] = wild.multiplier > 1;
            has_own_rows |= !wild.prizes.empty();
        }
        if (has_own_rows) special = wilds_.symbols();
        if (special.any()) finder_.add(special);
        found_.resize(payers_.size() / 8 * 8 + 8);
    }

    void glance(const Screen* screens, Slots slots, Word* glances) override {
        with_vectors(avx2_, [&](auto vectors) {
            for (const std::uint8_t slot : slots) glances[slot] = hopeful(vectors, screens[slot]);
        });
    }

    void read(const Screen& screen, Word glanced, Reading& reading) override {
        with_vectors(avx2_, [&](auto vectors) {
            find_sets(vectors, finder_, screen, found_.data());
            bool wilds_read = false;
            for_each_bit(glanced, [&](std::size_t bit) {
                for (std::size_t index = bit; index < payers_.size(); index += 64) {
                    const Payer& payer = payers_[index];
                    if (wins_ == Wins::kClusters) {
                        read_clusters(payer, found_[index], screen, reading);
                    } else if (wins_ == Wins::kWays) {
                        read_ways(payer, found_[index], screen, wilds_read, reading);
                    } else if (found_[index]) {
                        pay(payer, found_[index], screen, reading);
                    }
                }
            });
        });
    }

  private:
    Cells special_among(const Cells& cells) const { return cells & found_[payers_.size()]; }

    // A bit for each payer that may win; those 64 apart share one.
    template <typename Vectors>
    Word hopeful(Vectors vectors, const Screen& screen) {
        if constexpr (Vectors::value && std::is_same_v<Cells, Word>) {
            if (wins_ == Wins::kClusters) {
                return sets_with_cores(vectors, finder_, payers_.size(), least_, screen);
            }
        }
        find_sets(vectors, finder_, screen, found_.data());
        if (wins_ == Wins::kClusters) {
            return payers_where([&](auto i) { return cores(found_[i], least_) != Cells{}; });
        }
        if (wins_ == Wins::kAnywhere) {
            return payers_where([&](auto i) { return count(found_[i]) >= payers_[i].least; });
        }
        return payers_where([&](auto i) { return fills_first_reels(found_[i]); });
    }

    template <typename Test>
    Word payers_where(const Test& passes) const {
        Word passed = 0;
        for (std::size_t payer = payers_.size(); payer-- > 0;) {
            passed = std::rotl(passed, 1) | Word{passes(payer)};
        }
        return passed;
    }

    bool fills_first_reels(const Cells& cells) const {
        bool all = true;
        for (std::size_t reel = 0; reel < least_; ++reel) all &= rows_on(cells, reel) != 0;
        return all;
    }

    void read_clusters(const Payer& payer, const Cells& fitting, const Screen& screen,
                       Reading& reading) const {
        for (Cells seeds = cores(fitting, least_); seeds;) {
            const Cells cluster = cluster_of(first_cell(seeds), fitting);
            pay(payer, cluster, screen, reading);
            seeds &= ~cluster;
        }
    }

    void pay(const Payer& payer, const Cells& cells, const Screen& screen, Reading& reading) const {
        Prize prize = (*payer.prizes)[count(cells)];
        const Cells special = special_among(cells);
        if (payer.target != nullptr && special) {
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

    void read_ways(const Payer& payer, const Cells& fitting, const Screen& screen, bool& wilds_read,
                   Reading& reading) const {
        Cells cells{};
        Word ways = 1;
        std::size_t length = 0;
        for (; length < finder_.reels && rows_on(fitting, length) != 0; ++length) {
            add_rows(cells, length, rows_on(fitting, length));
            ways *= count(rows_on(fitting, length));
        }
        const Word credits = (*payer.prizes)[length].credits;
        if (credits == 0 || length == 0) return;
        if (payer.target == nullptr) {
            if (!wilds_read) read_wild_ways(wilds_, screen, widened(cells), length, reading);
            wilds_read = true;
        } else if (special_among(cells)) {
            read_target_ways(wilds_, screen, *payer.target, widened(cells), length, reading);
        } else {
            reading.note(payer.source, {capped_product(credits, ways), 0}, widened(cells));
        }
    }

    Wins wins_;
    bool avx2_;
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
