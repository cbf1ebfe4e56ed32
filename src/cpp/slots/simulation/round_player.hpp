// One thread's rounds: the paid spin, and all that it awards.
#pragma once

#include "slots/simulation/feed.hpp"

namespace pyprobe::slots::simulation {

// Counts with a place for each band, part and trigger, and for so many stretches.
RoundCounts empty_counts(const RoundTables& tables, std::size_t stretches);

class RoundPlayer {
  public:
    RoundPlayer(const RoundTables& tables, const std::deque<Machine>& machines,
                const Control& control);

    void start_block(Word seed, Word block);

    // Plays the block's next rounds. Throws a Fault, and is of no more use then.
    void play(Word rounds);

    // The rounds played since the last call, as one stretch.
    RoundCounts take_counts();

  private:
    struct Feature {
        std::size_t mode;
        Word spins;
        Word factor;
    };

    // What one mode, bonus or jackpot has had of this round. A mode's win includes the bonuses
    // and jackpots of its spins.
    struct Part {
        Word win = 0;
        Word plays = 0;
    };

    void play_round(std::size_t paid_spin);
    void play_feature(Feature feature);
    Word play_bonus(std::size_t index);
    Word give_awards(std::size_t mode, const Variant& variant, Word code, Word factor);
    void start(Feature feature);
    void allow_spins(std::size_t mode, Word spins);
    void pay(std::size_t part, Word win, Word plays);
    void count_win(Word win, Word rounds);

    const RoundTables& tables_;
    const Control& control_;
    std::deque<Feed> feeds_;
    std::vector<Lottery> draws_;
    std::vector<Lottery> bonuses_;
    Random choices_{0, 0};

    std::vector<Feature> features_;
    std::vector<Part> parts_;
    std::vector<Word> unpicked_;
    Word spins_awarded_ = 0;

    // Most rounds are a paid spin with a small win and no award. Those are only counted, by
    // variant and credits, and the sums of their powers are taken at the end.
    Word small_credits_;
    std::vector<Word> small_wins_;
    RoundCounts counts_;
};

}  // namespace pyprobe::slots::simulation
