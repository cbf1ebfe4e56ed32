// One thread's blocks of rounds, and their sums.
#pragma once

#include "slots/simulation/round_player.hpp"

namespace pyprobe::slots::simulation {

class BlockPlayer {
  public:
    BlockPlayer(const RoundTables& tables, const std::deque<ReelSet>& reel_sets,
                const Control& control);

    void start(Word seed, Word block);

    // Plays the block's next rounds, or the cycles that start in them. Throws a Fault, and is of
    // no more use then.
    void play(Word rounds);

    // For each section, the rounds played since the last call, as one stretch.
    std::vector<RoundSums> take_sums();

  private:
    // Real games have a few dozen sets of readings.
    static constexpr unsigned kEventlessBits = 10;

    void play_ahead(SpinQueue& queue, Word rounds, bool has_events);
    void count_wide(SpinQueue& queue);
    void count_eventless(SpinQueue& queue, std::size_t first, std::size_t end);
    void play_cycle(const Cycles& cycles);
    bool is_home(const Cycles& cycles) const;
    void empty_small_wins();

    const RoundTables& tables_;
    RoundPlayer player_;
    std::vector<RoundCounter> sections_;
    RoundCounter uncounted_;
    Word block_ = 0;
    Word played_ = 0;  // Of this block, where the last cycle may go past those that are due.
    Word due_ = 0;

    // Most plain rounds are a paid spin with a small win and no award. Those are only counted, by
    // variant and credits.
    Word small_credits_;
    bool is_wide_;
    std::vector<Word> small_wins_;
    std::array<Word, 1 << kEventlessBits> eventless_{};  // Readings on which no event happens.
};

}  // namespace pyprobe::slots::simulation
