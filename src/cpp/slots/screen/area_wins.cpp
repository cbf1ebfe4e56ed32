#include "slots/screen/avx512.hpp"
#include "slots/screen/clusters.hpp"
#include "slots/screen/symbol_wins.hpp"
#include "slots/screen/ways.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots {

namespace {

template <typename Cells>
class AreaReader final : public SymbolWins {
  public:
    AreaReader(const SpinTables& tables, Simd simd)
        : tables_(tables),
          wins_(tables.wins),
          width_(tables.width()),
          simd_(simd_for_sets(simd, tables)),
          wilds_(tables),
          rows_(pay_rows(tables)),
          stride_(rows_.size() / 8 * 8 + 8),
          finder_(tables),
          reel_cells_(cells_by_reel<Cells>(tables)),
          wide_reel_cells_(cells_by_reel<CellSet>(tables)) {
        for (const PayRow& row : rows_) {
            finder_.add(row.symbols);
            least_ = std::min(least_, row.least);
            fewest_.push_back(row.least);
        }
        for (std::size_t reel = 0; reel < width_; ++reel) {
            first_reels_[reel + 1] = first_reels_[reel] | reel_cells_[reel];
        }
        if (wilds_.special().any()) finder_.add(wilds_.special());
        found_.resize(stride_);
        fewest_.resize(stride_, kNever);
    }

    // A bit for each row of pays; those 64 apart share one.
    void find_candidates(const Screen* screens, Slots slots, Word* candidates) override {
        const Word every_row = rows_.size() < 64 ? (Word{1} << rows_.size()) - 1 : ~Word{0};
        with_best_vectors([&](auto vectors) {
            for (const std::uint8_t slot : slots) {
                candidates[slot] = candidates_on(vectors, screens[slot]) & every_row;
            }
        });
    }

    void read(const Screen* screens, Slots slots, Word* candidates, const Levels* levels,
              Reading* readings) override {
        if (slots.empty()) return;
        const std::size_t used = slots.size() == 1 ? slots[0] + 1U : kMostSlots;
        if (found_.size() < used * stride_) found_.resize(used * stride_);
        with_best_vectors([&](auto vectors) {
            Cells* const found = found_.data();
            const std::size_t stride = stride_;
            for (const std::uint8_t slot : slots) {
                find_sets(vectors, finder_, screens[slot], found + slot * stride);
            }
#if PYPROBE_HAS_AVX2
            if constexpr (std::is_same_v<decltype(vectors), Avx512>) {
                if (wins_ == Wins::kClusters && rows_.size() <= 64) {
                    return read_clusters(vectors, screens, slots, candidates, levels, readings);
                }
            }
#endif
            // read_row says whether the row has more wins on that screen.
            const auto read_all = [&, rows = rows_.data(),
                                   end = rows_.size()](const auto& read_row) {
                repeat_while(slots, [&](std::size_t slot) {
                    Cells* const sets = found + slot * stride;
                    const Job job{screens[slot], levels != nullptr ? levels + slot : nullptr,
                                  readings[slot], sets[end]};
                    auto index = static_cast<std::size_t>(std::countr_zero(candidates[slot]));
                    bool more = false;
                    do {
                        more |= read_row(rows[index], sets[index], job);
                    } while ((index += 64) < end);
                    return (candidates[slot] &= candidates[slot] - Word{!more}) != 0;
                });
            };
            if (wins_ == Wins::kClusters) {
                read_all([&](auto& row, Cells& cells, auto& job) {
                    return read_cluster(row, cells, job);
                });
            } else if (wins_ == Wins::kWays) {
                read_all([&](auto& row, Cells& cells, auto& job) {
                    return read_ways(row, cells, job), false;
                });
            } else {
                read_all([&](auto& row, Cells& cells, auto& job) {
                    return pay(row, cells, job), false;
                });
            }
        });
    }

  private:
    struct Job {
        const Screen& screen;
        const Levels* levels;
        Reading& reading;
        Cells special;
    };

    template <typename Run>
    void with_best_vectors(const Run& run) const {
        if constexpr (std::is_same_v<Cells, Word>) {
            with_widest_vectors(simd_, run);
        } else {
            with_vectors(simd_, run);
        }
    }

#if PYPROBE_HAS_AVX2
    PYPROBE_AVX512 Word candidates_on(Avx512, const Screen& screen) {
        const avx512::Cells cells(screen);
        Word passed = 0;
        for (std::size_t first = 0; first < rows_.size(); first += 8) {
            const avx512::Sets sets = cells.sets_of(finder_.planes[first / 8]);
            Word eight = 0xff;
            if (wins_ == Wins::kAnywhere) {
                eight = at_least(sets, &fewest_[first]);
            } else if (wins_ == Wins::kClusters) {
                eight = touching(cores(sets, least_), ~Word{0});
            } else {
                for (std::size_t reel = 0; reel < least_; ++reel) {
                    eight &= touching(sets, reel_cells_[reel]);
                }
            }
            passed |= eight << first % 64;
        }
        return passed;
    }

    // As read_cluster does for each slot in turn, but the clusters of eight slots grow together.
    template <typename Vectors>
    PYPROBE_AVX512 void read_clusters(Vectors, const Screen* screens, Slots slots, Word* candidates,
                                      const Levels* levels, Reading* readings) {
        const auto row_of = [&](std::size_t slot) {
            return static_cast<std::size_t>(std::countr_zero(candidates[slot]));
        };
        Word* const found = found_.data();
        const std::size_t stride = stride_;
        std::array<Word, kMostSlots + 8> fitting, seeds, clusters;
        std::size_t next = 0;
        const auto grow_all = [&](Slots turn) PYPROBE_AVX512 {
            std::size_t size = next = 0;
            for (const std::uint8_t slot : turn)
                fitting[size++] = found[slot * stride + row_of(slot)];
            std::fill_n(&fitting[size], 8, 0);
            for (std::size_t first = 0; first < size; first += 8) {
                const avx512::Sets cells = avx512::load_sets(&fitting[first]);
                const avx512::Sets inner = cores(cells, least_);
                _mm512_storeu_si512(&seeds[first], plain(inner));
                _mm512_storeu_si512(&clusters[first], plain(first_clusters(inner, cells)));
            }
        };
        const auto pay_one = [&](std::size_t slot) {
            Word* const sets = found + slot * stride;
            const Word cluster = clusters[next];
            const bool more = (seeds[next++] & ~cluster) != 0;
            sets[row_of(slot)] &= ~cluster;
            pay(rows_[row_of(slot)], cluster,
                {screens[slot], levels != nullptr ? levels + slot : nullptr, readings[slot],
                 sets[rows_.size()]});
            return (candidates[slot] &= candidates[slot] - Word{!more}) != 0;
        };
        repeat_while(slots, pay_one, grow_all);
    }
#endif

    template <typename Vectors>
    Word candidates_on(Vectors vectors, const Screen& screen) {
        if constexpr (Vectors::value && std::is_same_v<Cells, Word>) {
            if (wins_ == Wins::kClusters) {
                return sets_with_cores(vectors, finder_, rows_.size(), least_, screen);
            }
        }
        find_sets(vectors, finder_, screen, found_.data());
        if (wins_ == Wins::kClusters) {
            return rows_where([&](auto i) { return cores(found_[i], least_) != Cells{}; });
        }
        if (wins_ == Wins::kAnywhere) {
            return rows_where([&](auto i) { return count(found_[i]) >= rows_[i].least; });
        }
        return rows_where([&](auto i) { return fills_first_reels(found_[i]); });
    }

    template <typename Test>
    Word rows_where(const Test& passes) const {
        Word passed = 0;
        for (std::size_t row = rows_.size(); row-- > 0;) {
            passed = std::rotl(passed, 1) | Word{passes(row)};
        }
        return passed;
    }

    bool fills_first_reels(const Cells& cells) const {
        bool all = true;
        for (std::size_t reel = 0; reel < least_; ++reel) {
            all &= (cells & reel_cells_[reel]) != Cells{};
        }
        return all;
    }

    // Takes one cluster out of `fitting`, and says whether another may pay.
    bool read_cluster(const PayRow& row, Cells& fitting, const Job& job) const {
        const Cells seeds = cores(fitting, least_);
        const Cells cluster = cluster_of(first_cell(seeds), fitting);
        pay(row, cluster, job);
        fitting &= ~cluster;
        return (seeds & ~cluster) != Cells{};
    }

    void pay(const PayRow& row, const Cells& cells, const Job& job) const {
        const std::size_t size = size_of(tables_, job.screen, cells);
        PYPROBE_INVARIANT(size < row.prizes->size());
        Prize prize = (*row.prizes)[size];
        if (row.target != nullptr && (cells & job.special)) {
            prize = with_wilds(prize, cells, job);
        }
        if (job.levels != nullptr) {
            prize = multiplied(prize, job.levels->multiplier(tables_, widened(cells)));
        }
        job.reading.note(row.source, prize, widened(cells), size);
    }

    Prize with_wilds(Prize prize, const Cells& cells, const Job& job) const {
        WinCells taken(wilds_);
        if (cells & ~job.special) taken.take_plain();
        for_each_cell(cells & job.special,
                      [&](Cell cell) { taken.take(symbol_at(job.screen, cell)); });
        return taken.wilds_alone() ? Prize{} : multiplied(prize, taken.multiplier());
    }

    void read_ways(const PayRow& row, const Cells& fitting, const Job& job) const {
        Word number = 1;
        std::size_t length = 0;
        for (std::size_t reel = 0; reel < width_; ++reel) {
            const Word here = count(fitting & reel_cells_[reel]);
            const bool goes_on = (here != 0) & (length == reel);
            length += goes_on;
            number *= 1 + (here - 1) * goes_on;
        }
        if (length == 0) return;
        const Cells cells = fitting & first_reels_[length];
        if (row.target == nullptr) return ways(job, length).read_wilds(widened(cells), job.reading);
        const Prize prize{(*row.prizes)[length].credits, 0};
        if (job.levels == nullptr && tables_.sizes.empty() && !(cells & job.special)) [[likely]] {
            job.reading.note(row.source, multiplied(prize, number), widened(cells), length, number);
        } else if (prize.credits != 0) {
            ways(job, length).read_target(*row.target, widened(cells), job.reading);
        }
    }

    Ways ways(const Job& job, std::size_t length) const {
        return {tables_, wilds_, wide_reel_cells_, job.screen, job.levels, length};
    }

    const SpinTables& tables_;
    Wins wins_;
    std::size_t width_;
    Simd simd_;
    std::size_t least_ = kMaxReels * kMaxRows;
    Wilds wilds_;
    std::vector<PayRow> rows_;
    std::size_t stride_;        // Room for the sets of one screen.
    std::vector<Word> fewest_;  // By row.
    SetFinder finder_;
    std::array<Cells, kMaxReels> reel_cells_;
    std::array<Cells, kMaxReels + 1> first_reels_{};  // By their number.
    std::array<CellSet, kMaxReels> wide_reel_cells_;
    std::vector<Cells> found_;  // By slot, each row's cells and then those of the special wilds.
};

}  // namespace

std::vector<PayRow> pay_rows(const SpinTables& tables) {
    const bool is_ways = tables.wins == Wins::kWays;
    std::vector<PayRow> rows;
    const auto list = [&](const SymbolSet& symbols, const auto& rule, const Target* target) {
        // In ways a cell that counts as several makes more ways, and no longer run.
        const std::size_t least =
            fewest_cells(tables, is_ways ? SymbolSet() : symbols, rule.prizes);
        if (least > (is_ways ? tables.width() : kNever - 1)) return;
        if (is_ways && target == nullptr && !rows.empty() && rows.back().target == nullptr) {
            rows.back().least = std::min(rows.back().least, least);
            return;
        }
        rows.push_back({symbols, least, &rule.prizes, rule.source, target});
    };
    for (const Target& target : tables.targets) list(target.fits, target, &target);
    const Wilds wilds(tables);
    for (const Wilds::OwnRow& own : wilds.own_rows()) {
        list(is_ways ? wilds.symbols() : own.symbols, *own.wild, nullptr);
    }
    return rows;
}

std::unique_ptr<SymbolWins> area_wins(const SpinTables& tables, Simd simd) {
    if (fits_a_word(tables)) return std::make_unique<AreaReader<Word>>(tables, simd);
    return std::make_unique<AreaReader<CellSet>>(tables, simd);
}

}  // namespace pyprobe::slots
