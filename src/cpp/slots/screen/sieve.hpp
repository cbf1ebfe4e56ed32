// Tables by column that tell, without building its screen, that a spin wins nothing.
#pragma once

#include "slots/screen/gates.hpp"

namespace pyprobe::slots {

// Some spins, each as an index into every reel's list of columns.
struct Batch {
    static constexpr std::size_t kCapacity = 256;

    std::size_t size = 0;
    std::array<std::array<std::uint32_t, kCapacity>, kMaxReels> columns;
};

template <typename T>
using PerSpin = std::array<T, Batch::kCapacity>;

// Lists the spins from `first` up to `end` that pass, without a branch, and returns their number.
template <typename Test>
std::size_t pick_spins(std::size_t first, std::size_t end, PerSpin<std::uint16_t>& picks,
                       const Test& passes) {
    std::size_t picked = 0;
    for (std::size_t spin = first; spin < end; ++spin) {
        picks[picked] = static_cast<std::uint16_t>(spin);
        picked += passes(spin);
    }
    return picked;
}

// Threads can share one. The tables must outlive it.
class Sieve {
  public:
    Sieve(const SpinTables& tables, const std::vector<Columns>& reels, bool avx2);

    // False for a game too large for the tables; the two calls below then do not apply.
    bool applies() const { return applies_; }

    // Gives other than 0 for each spin that shows enough of a scatter to win, or, outside a line
    // game, enough of a symbol.
    void test_counts(const Batch& batch, PerSpin<Word>& reached) const;

    // Gives each spin's lines of one block that may win.
    void test_lines(const Batch& batch, std::size_t block, PerSpin<LineBits>& open) const;

    std::size_t blocks() const { return gates_.rows.size(); }

    const SpinTables& tables;
    const bool avx2;
    std::vector<std::vector<Window>> landed;
    std::vector<std::vector<Window>> covered;  // With wilds expanded.

  private:
    template <typename Count>
    void add_counter(std::size_t least, const Count& count_in);
    void add_counters();
    void add_marks();

    bool applies_ = false;
    Gates gates_;
    std::vector<std::array<std::vector<Marks>, 3>> marks_;  // By block and gate, slot, column.
    // Eight counters a word, by reel and column. A sum's top bit shows that it has reached its
    // goal.
    std::vector<std::vector<std::vector<Word>>> counts_;
    std::size_t counters_ = 0;
};

}  // namespace pyprobe::slots
