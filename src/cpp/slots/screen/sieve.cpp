#include "slots/screen/sieve.hpp"

#include "slots/screen/avx2.hpp"
#include "slots/screen/reader.hpp"
#include "support/dispatch.hpp"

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
    const std::size_t word = packed_words_ + counters_ / 8;
    put(word, [&](std::size_t reel, std::size_t column) {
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
    if (tables.wins == Wins::kLines || tables.wins == Wins::kClusters) return;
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

std::size_t Sieve::test_counts(const Batch& batch, Sums& sums, Picks& picks) const {
    sums.resize(pairs_.size());
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
        with_reel_count(landed.size(), [&, size = batch.size](auto reels) {
            std::array<const WordPair*, kMaxReels> terms{};
            for (std::size_t reel = 0; reel < reels; ++reel)
                terms[reel] = pairs_[pair][reel].data();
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
    const std::size_t size = batch.size;
    const auto reached = [&](std::size_t word, std::size_t spin) {
        return sums[word / 2][spin].words[word % 2] & (kEachByte * kGoal);
    };
    if (counters_ == 0) return 0;
    const std::size_t first = packed_words_;
    const std::size_t end = first + (counters_ + 7) / 8;
    std::size_t picked = 0;
    with_constant<1, 2>(end - first, [&](auto words) {
        picked = pick_spins(size, picks, [&](std::size_t spin) {
            Word any = 0;
            for (std::size_t word = 0; word < words; ++word) any |= reached(first + word, spin);
            return any != 0;
        });
    });
    return picked;
}

std::size_t Sieve::test_lines(const Batch& batch, std::size_t block, PerSpin<LineBits>& open,
                              Picks& picks) const {
    const std::size_t gates = gates_.gates.size();
    if (gates == 0) return 0;
    with_vectors(avx2, [&](auto vectors) {
        const std::size_t size = batch.size;
        LineBits* const lines = open.data();
        for (std::size_t gate = 0; gate < gates; ++gate) {
            const auto& slots = marks_[block * gates + gate];
            const Marks *a = slots[0].data(), *b = slots[1].data(), *c = slots[2].data();
            const std::array<std::size_t, 3>& reels = gates_.gates[gate].reels;
            const std::uint32_t* const first = batch.columns[reels[0]].data();
            const std::uint32_t* const second = batch.columns[reels[1]].data();
            const std::uint32_t* const third = batch.columns[reels[2]].data();
            for (std::size_t spin = 0; spin < size; ++spin) {
                const LineBits found =
                    passing(vectors, a[first[spin]], b[second[spin]], c[third[spin]]);
                lines[spin] = gate == 0 ? found : lines[spin] | found;
            }
        }
    });
    return pick_spins(batch.size, picks, [&](std::size_t spin) { return open[spin] != 0; });
}

}  // namespace pyprobe::slots
