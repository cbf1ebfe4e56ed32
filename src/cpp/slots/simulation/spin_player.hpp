// From a spin's stops and key to what its screens win, and to what its events will read.
#pragma once

#include <memory>

#include "slots/screen/column_filter.hpp"
#include "slots/simulation/director.hpp"

namespace pyprobe::slots::simulation {

class IndependentReel;
class SettledColumns;

// What all threads share of one spin's reels.
struct ReelSet {
    ReelSet(const ScreenTables& screen_tables, Simd simd);
    ReelSet(const ReelSet&) = delete;
    ~ReelSet();

    // Reels whose tickets are the digits of one random number below the product of their totals.
    struct Group {
        std::size_t first = 0;
        std::size_t reels = 0;
        std::array<Word, kMaxReels> totals{};
        Word product = 1;
        Word uneven = 0;
    };

    const ScreenTables& tables;
    std::vector<Columns> columns;
    ColumnFilter filter;
    std::vector<WeightedChoice> reels;
    std::vector<Group> groups;
    bool is_small = true;  // Whether all totals are below 2³².
    std::vector<IndependentReel> independent;
    std::unique_ptr<SettledColumns> settled;
};

// What the events of a batch of spins need. Record i is of spin i: of its last screen, or with
// `by_screen` of its first.
struct Records {
    struct Link {
        Prize prize;             // Without the late part.
        std::uint32_t next = 0;  // The record of the next screen, or 0.
    };

    std::size_t readings_each = 0;
    std::vector<Number> readings;       // By record.
    std::vector<Link> links;            // By record, only with `by_screen`.
    PerSpin<Prize> late;                // By spin, only with `by_screen`.
    PerSpin<std::uint16_t> cascades{};  // By spin.
};

// Each thread needs its own. The reels must outlive it.
class SpinPlayer {
  public:
    virtual ~SpinPlayer() = default;

    // Whether `play` needs the spins' keys.
    virtual bool draws() const = 0;

    // Plays spins that depend on no earlier one.
    virtual void play(const Batch& batch, const PerSpin<Word>& keys, PerSpin<Prize>& prizes) = 0;

    // Plays one spin of a feature, as spin 0 of the records, and raises the levels that last.
    virtual Prize play_one(const Batch& batch, std::size_t spin, Word key, Lasting& lasting) = 0;

    // Plays a spin that depends on no earlier one again, for its last screen alone.
    virtual void replay(const Batch& batch, std::size_t spin, Word key) = 0;

    // After `play_one` or `replay`, the last screen.
    virtual Tiles tiles() const = 0;

    Records records;
    Director* watcher = nullptr;  // It is told each screen of `play_one`.
};

std::unique_ptr<SpinPlayer> spin_player(const ReelSet& reels);

}  // namespace pyprobe::slots::simulation
