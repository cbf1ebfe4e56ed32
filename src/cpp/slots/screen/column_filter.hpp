// Tables by column that tell, without building its screen, that a spin wins nothing.
#pragma once

#include "slots/screen/line_filter.hpp"
#include "slots/screen/packing.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots {

// Some spins, each as an index into every reel's list of columns.
struct Batch {
    static constexpr std::size_t kCapacity = 256;

    alignas(64) std::array<std::array<std::uint32_t, kCapacity>, kMaxReels> columns;
    std::size_t size = 0;
};

template <typename T>
using PerSpin = std::array<T, Batch::kCapacity>;

using Picks = PerSpin<std::uint16_t>;

// Lists the spins that pass, without a branch, and returns their number.
template <typename Test>
std::size_t pick_spins(std::size_t size, Picks& picks, const Test& passes) {
    std::size_t picked = 0;
    PYPROBE_UNROLL
    for (std::size_t spin = 0; spin < size; ++spin) {
        picks[picked] = static_cast<std::uint16_t>(spin);
        picked += passes(spin);
    }
    return picked;
}

// Words of each column that add up over a spin's reels. A pair costs no more than one word.
struct alignas(16) WordPair {
    std::array<Word, 2> words;
};

// For each pair of words, its sums in a batch.
using Sums = std::vector<PerSpin<WordPair>>;

// Threads can share one. The tables must outlive it.
class ColumnFilter {
  public:
    ColumnFilter(const SpinTables& tables, const std::vector<Columns>& reels, Simd simd);

    // False for a game too large for the tables; the calls below then do not apply.
    bool applies() const { return applies_; }

    // The number of words at the start of the sums that hold the packed screen, with its wilds
    // expanded. Only a line game without cascades has any.
    std::size_t packed_words() const { return packed_words_; }

    // Fills `sums`. Picks the spins that show enough of a scatter to win, or, in a ways or anywhere
    // game, enough of a symbol, and returns their number.
    std::size_t test_counts(const Batch& batch, Sums& sums, Picks& picks) const;

    // Gives each spin's lines of one block that may win, and picks the spins that have any.
    std::size_t test_lines(const Batch& batch, std::size_t block, PerSpin<LineBits>& open,
                           Picks& picks) const;

    std::size_t blocks() const { return line_filter_.rows.size(); }

    const SpinTables& tables;
    const Simd simd;
    const Packing packing;
    std::vector<std::vector<Window>> landed;

  private:
    using Windows = std::vector<std::vector<Window>>;

    template <typename Bits>
    void put(std::size_t word, const Bits& bits_of);
    template <typename Count>
    void add_counter(std::size_t least, const Count& count_in);
    void add_counters(const Windows& covered);
    void add_line_tests(const Windows& covered);

    bool applies_ = false;
    LineFilter line_filter_;
    std::vector<std::array<std::vector<PassedTests>, 3>>
        passed_;                                             // By block and group, slot, column.
    std::vector<std::vector<std::vector<WordPair>>> pairs_;  // By pair, reel, column.
    std::size_t packed_words_ = 0;
    // Eight to a word, after the packed ones. The top bit of a sum shows that it reached its goal.
    std::size_t counters_ = 0;
};

}  // namespace pyprobe::slots
