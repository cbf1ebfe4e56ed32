// Simulating whole rounds. pyprobe/backends/round_tables.py explains each field, and
// docs/simulation.md gives the order of the random draws, which may never change.
#pragma once

#include "slots/tables.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::simulation {

inline constexpr Word kBlockRounds = 1 << 16;
inline constexpr Word kBlockStreams = 256;
inline constexpr Word kMaxRoundSpins = 10'000'000;

enum class AwardKind : std::uint8_t { kSpins, kDraw, kBonus, kJackpot };

struct AwardDigit {
    Word place;
    Word radix;
    AwardKind kind;
    std::size_t index;
    std::size_t part;
    std::size_t trigger;
    Word scale;
};

struct Variant {
    Word weight;
    std::size_t spin;
    Word scale;
    std::vector<AwardDigit> awards;
};

struct Mode {
    std::vector<Variant> variants;
    Word max_spins;
};

struct DrawOption {
    Word weight;
    Word spins;
    Word factor;
};

struct BonusPrize {
    Word weight;
    Word credits;
    bool stops;
};

struct Bonus {
    std::vector<BonusPrize> prizes;
    bool replace;
    std::size_t count;
};

struct RoundTables {
    std::vector<SpinTables> spins;
    std::vector<Mode> modes;
    std::vector<std::vector<DrawOption>> draws;
    std::vector<Bonus> bonuses;
    std::size_t parts;
    std::size_t triggers;
    Word plain_factor;
    std::vector<Word> band_starts;
    Word cap;
};

// The sums of x⁰ ... xᴷ, for x below 2⁶⁴ and fewer than 2⁶⁴ terms.
template <std::size_t K>
struct PowerSums {
    std::array<Wide<K + 1>, K + 1> sums;

    void add(Word x, Word times = 1) {
        Wide<K + 1> term(times);
        for (Wide<K + 1>& sum : sums) {
            sum += term;
            term = term * x;
        }
    }

    PowerSums& operator+=(const PowerSums& other) {
        for (std::size_t power = 0; power <= K; ++power) sums[power] += other.sums[power];
        return *this;
    }
};

struct Fault : std::exception {
    enum class Kind : std::uint8_t { kSpin, kCredits, kSpins };

    explicit Fault(Kind what_kind, std::size_t where = 0) : kind(what_kind), index(where) {}

    Kind kind;
    std::size_t index;  // Of the spin, or for kSpins of the mode.
    std::vector<std::pair<std::size_t, std::size_t>> stops;
};

struct RoundCounts {
    Word hits = 0;
    Word largest = 0;
    std::vector<PowerSums<4>> bands;
    std::vector<PowerSums<2>> part_wins;
    std::vector<PowerSums<2>> part_plays;
    std::vector<Word> triggers;
    std::vector<PowerSums<2>> stretches;
    std::optional<Fault> fault;
};

// Plays the rounds from marks.front() up to marks.back(). The marks rise, and split them into
// stretches. A fault is that of the first faulty round.
RoundCounts simulate(const RoundTables& tables, Word seed, const std::vector<Word>& marks,
                     std::size_t threads, bool avx2, Control& control);

}  // namespace pyprobe::slots::simulation
