#include "slots/screen/sieve.hpp"

#include "slots/screen/avx2.hpp"
#include "slots/screen/dispatch.hpp"
#include "slots/screen/reader.hpp"

namespace pyprobe::slots {

namespace {

constexpr std::size_t kMostBytes = std::size_t{32} << 20;
constexpr std::size_t kGoal = 128;

std::size_t count_of(const SymbolSet& symbols, const Window& window) {
    std::size_t shown = 0;
    for (std::size_t row = 0; row < window.rows(); ++row) shown += symbols[window.cells[row]];
    return shown;
}

}  // namespace

Sieve::Sieve(const SpinTables& spin, const std::vector<Columns>& reels, bool use_avx2)
    : tables(spin), avx2(use_avx2), packing(spin), landed(reels.size()), gates_(spin) {
    Windows covered(reels.size());
    std::size_t cells = 0;
    std::size_t longest = 0;
    for (std::size_t reel = 0; reel < reels.size(); ++reel) {
        std::size_t tallest = 0;
        for (const Column& column : reels[reel]) {
            landed[reel].emplace_back(column);
            covered[reel].emplace_back(expanded(tables, column));
            tallest = std::max<std::size_t>(tallest, column.rows);
        }
        cells += tallest;
        longest = std::max(longest, reels[reel].size());
    }
    const std::size_t counters = tables.scatters.size() + tables.targets.size();
    const std::size_t bytes_a_column =
        blocks() * gates_.gates.size() * 3 * sizeof(Marks) + counters * reels.size();
    applies_ = cells < kGoal && bytes_a_column * longest <= kMostBytes;
    if (!applies_) return;
    if (tables.cascade_multipliers.empty()) packed_words_ = packing.words();
    for (std::size_t word = 0; word < packed_words_; ++word) {
        put(word, [&](std::size_t reel, std::size_t column) {
            return packing.cells(reel, covered[reel][column])[word];
        });
    }
    add_counters(covered);
    add_marks(covered);
}

template <typename Bits>
void Sieve::put(std::size_t word, const Bits& bits_of) {
    if (word / 2 == pairs_.size()) {
        pairs_.emplace_back();
        for (const auto& windows : landed) pairs_.back().emplace_back(windows.size());
    }
    for (std::size_t reel = 0; reel < landed.size(); ++reel) {
        for (std::size_t column = 0; column < landed[reel].size(); ++column) {
            pairs_.back()[reel][column].words[word % 2] |= bits_of(reel, column);
        }
    }
}

template <typename Count>
void Sieve::add_counter(std::size_t least, const Count& count_in) {
    if (least >= kGoal) return;
    put(packed_words_ + counters_ / 8, [&](std::size_t reel, std::size_t column) {
        const Word head_start = reel == 0 ? kGoal - least : 0;
        return (head_start + count_in(reel, column)) << (counters_ % 8 * 8);
    });
    ++counters_;
}

void Sieve::add_counters(const Windows& covered) {
    for (const Scatter& scatter : tables.scatters) {
        add_counter(least_count(scatter.prizes, 0), [&](std::size_t reel, std::size_t column) {
            return scatter.on_reels[reel] ? count_of(scatter.symbols, landed[reel][column]) : 0;
        });
    }
    if (tables.wins == Wins::kLines) return;
    for (const Payer& payer : area_payers(tables)) {
        add_counter(payer.least, [&](std::size_t reel, std::size_t column) {
            const std::size_t shown = count_of(payer.symbols, covered[reel][column]);
            if (tables.wins != Wins::kWays) return shown;
            return std::size_t{reel < payer.least && shown > 0};
        });
    }
}

void Sieve::add_marks(const Windows& covered) {
    for (std::size_t block = 0; block < blocks(); ++block) {
        for (const Gate& gate : gates_.gates) {
            auto& slots = marks_.emplace_back();
            for (std::size_t slot = 0; slot < 3; ++slot) {
                for (const Window& window : covered[gate.reels[slot]]) {
                    slots[slot].push_back(gates_.marks(gate, slot, window, block));
                }
            }
        }
    }
}

void Sieve::test_counts(const Batch& batch, Sums& sums, PerSpin<Word>& reached) const {
    const std::size_t size = batch.size;
    sums.resize(pairs_.size());
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
        with_reel_count(landed.size(), [&](auto reels) {
            std::array<const WordPair*, kMaxReels> terms{};
            for (std::size_t reel = 0; reel < reels; ++reel) terms[reel] = pairs_[pair][reel].data();
            WordPair* const out = sums[pair].data();
            for (std::size_t spin = 0; spin < size; ++spin) {
                WordPair sum{};
                for (std::size_t reel = 0; reel < reels; ++reel) {
                    const WordPair& term = terms[reel][batch.columns[reel][spin]];
                    sum = {{sum.words[0] + term.words[0], sum.words[1] + term.words[1]}};
                }
                out[spin] = sum;
            }
        });
    }
    std::fill_n(reached.begin(), size, 0);
    for (std::size_t word = packed_words_; 8 * (word - packed_words_) < counters_; ++word) {
        const WordPair* const found = sums[word / 2].data();
        for (std::size_t spin = 0; spin < size; ++spin) {
            reached[spin] |= found[spin].words[word % 2] & (kEachByte * kGoal);
        }
    }
}

void Sieve::test_lines(const Batch& batch, std::size_t block, PerSpin<LineBits>& open) const {
    with_vectors(avx2, [&](auto vectors) {
        const std::size_t size = batch.size;
        std::fill_n(open.begin(), size, 0);
        for (std::size_t gate = 0; gate < gates_.gates.size(); ++gate) {
            const auto& slots = marks_[block * gates_.gates.size() + gate];
            const Marks *a = slots[0].data(), *b = slots[1].data(), *c = slots[2].data();
            const auto [first, second, third] = gates_.gates[gate].reels;
            for (std::size_t spin = 0; spin < size; ++spin) {
                open[spin] |=
                    passing(vectors, a[batch.columns[first][spin]], b[batch.columns[second][spin]],
                            c[batch.columns[third][spin]]);
            }
        }
    });
}

}  // namespace pyprobe::slots
