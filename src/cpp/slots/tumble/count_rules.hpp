// The rules of a pay-anywhere screen, as a function of a few counts that add up over the reels.
#pragma once

#include <optional>

#include "slots/screen/wilds.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace pyprobe::slots::tumble {

// A byte each, in the vector register that every 64-bit processor has.
inline constexpr std::size_t kMostCounters = 16;
// The top bit of a count's byte stays free, so that one addition compares all the counts.
inline constexpr std::size_t kMostCount = 127;

// A bit for each counter.
using Counters = std::uint32_t;

struct alignas(kMostCounters) CellCounts {
    std::array<std::uint8_t, kMostCounters> bytes{};

    std::uint8_t operator[](std::size_t counter) const { return bytes[counter]; }
    void set(std::size_t counter, std::size_t count) {
        bytes[counter] = static_cast<std::uint8_t>(count);
    }

#if defined(__SSE2__) || defined(_M_X64)
    __m128i vector() const { return std::bit_cast<__m128i>(bytes); }
    CellCounts operator+(const CellCounts& other) const {
        return std::bit_cast<CellCounts>(_mm_add_epi8(vector(), other.vector()));
    }
    CellCounts highest(const CellCounts& other) const {
        return std::bit_cast<CellCounts>(_mm_max_epu8(vector(), other.vector()));
    }
    Counters top_bits() const { return static_cast<Counters>(_mm_movemask_epi8(vector())); }
    Counters differing(const CellCounts& other) const {
        return std::bit_cast<CellCounts>(_mm_cmpeq_epi8(vector(), other.vector())).top_bits() ^
               0xffffU;
    }
#else
    CellCounts operator+(CellCounts other) const {
        for (std::size_t i = 0; i < kMostCounters; ++i) other.set(i, bytes[i] + other[i]);
        return other;
    }
    CellCounts highest(CellCounts other) const {
        for (std::size_t i = 0; i < kMostCounters; ++i) other.set(i, std::max(bytes[i], other[i]));
        return other;
    }
    Counters top_bits() const {
        const auto [low, high] = std::bit_cast<std::array<Word, 2> >(bytes);
        return gather_bytes(low >> 7) | Counters{gather_bytes(high >> 7)} << 8;
    }
    Counters differing(const CellCounts& other) const {
        Counters counters = 0;
        for (std::size_t i = 0; i < kMostCounters; ++i)
            counters |= Counters{bytes[i] != other[i]} << i;
        return counters;
    }
#endif
};

// Counts the cells that show some symbols. A *tier* is a range of counts that play alike.
struct Counter {
    SymbolSet symbols;
    std::size_t source = 0;
    const std::vector<Prize>* prizes = nullptr;  // Null if it pays nothing itself.
    const Scatter* scatter = nullptr;
    const Wild* wild = nullptr;
    const Tally* tally = nullptr;

    std::size_t least = 0;                                 // The smallest count that wins.
    std::vector<std::uint8_t> tier_starts{};               // Rising from 0.
    std::array<std::uint8_t, kMostCount + 1> tier_ends{};  // By count: one past its tier.
    // By count. The keys of several counters add up to a number that names all their tiers.
    std::array<Word, kMostCount + 1> keys{};
};

// What a screen pays, before the cascade's multiplier.
struct Outcome {
    struct Paid {
        std::size_t source;
        std::size_t size;  // The start of its tier.
        Prize prize;
    };

    std::vector<Paid> wins;
    std::vector<Word> tallies;  // Of a last screen; 0 for the number of cascades.
    Prize prize;
    Counters removed = 0;  // Those whose cells go. With none, this is the spin's last screen.
    Counters lowered = 0;  // Those whose counts may be lower on the next screen.
};

class CountRules {
  public:
    // None if the spin needs more counters, or larger counts or keys, than there is room for, or
    // depends on the order of a reel's cells, or is to be told screen by screen.
    static std::optional<CountRules> of(const SpinTables& tables);

    const Counter& operator[](std::size_t counter) const { return counters_[counter]; }

    // The counters come in three runs: the *payers*, which can win on any screen; the wilds; and
    // the *final* ones, which are read on the last screen only.
    std::size_t payers() const { return payers_; }
    Counters all_payers() const { return (Counters{1} << payers_) - 1; }
    std::size_t first_final() const { return first_final_; }
    Counters all_finals() const { return finals_; }
    std::size_t size() const { return size_; }
    std::size_t most_size() const { return most_size_; }

    CellCounts counts_in(std::size_t reel, const Column& column) const;
    RowBits rows_of(Counters counters, std::size_t reel, const Column& column) const;

    // The payers that reach their least counts, and the other counters that leave their first tier.
    Counters reached(const CellCounts& counts) const { return (counts + shortfalls_).top_bits(); }

    // Both take what reached() gives.
    Word screen_key(const CellCounts& counts, Counters reached) const {
        return key(counts, reached & ~finals_);
    }
    Word final_key(const CellCounts& counts, Counters reached) const {
        return key(counts, reached & finals_);
    }

    Outcome screen_outcome(Word key) const;
    Outcome final_outcome(Word key) const;
    Word most_final_credits() const { return most_final_credits_; }

  private:
    explicit CountRules(const SpinTables& tables);

    Word key(const CellCounts& counts, Counters counters) const {
        Word sum = 0;
        for_each_bit(counters, [&](std::size_t at) { sum += counters_[at].keys[counts[at]]; });
        return sum;
    }

    void add_payer(Counter counter);
    void add_scatters();
    bool add_tallies();
    bool number_tiers(std::size_t first, std::size_t end);
    CellCounts tier_starts(Word key, std::size_t first, std::size_t end) const;
    Prize target_prize(std::size_t payer, const CellCounts& counts) const;

    const SpinTables& tables_;
    Wilds wilds_;
    bool expands_;
    bool wilds_pay_;
    std::size_t cells_ = 0;
    std::size_t most_size_ = 0;  // Of a win: more than the cells if one can count as several.
    std::vector<Counter> counters_;
    std::size_t payers_ = 0;
    std::size_t first_final_ = 0;
    std::size_t size_ = 0;
    Counters finals_ = 0;
    CellCounts shortfalls_;  // What takes the counts that reached() looks for to 128.
    Word most_final_credits_ = 0;
};

}  // namespace pyprobe::slots::tumble
