// A spin's columns, sorted into strata whose chances are known, and drawn within one of them.
#pragma once

#include "slots/simulation/fair_words.hpp"
#include "slots/simulation/spin_player.hpp"

namespace pyprobe::slots::simulation {

// A stratum is a number of marked cells on the screen as it lands, a number that are next to fall
// in, and a band of the columns' summed grades. All are sums over the reels, so a spin is drawn
// from the last reel back, each column given what the reels up to it must add up to.
class Strata {
  public:
    Strata(const ReelSet& reels, const SymbolSet& marked);

    // They add up to 1.
    const std::vector<double>& chances() const { return chances_; }

    // Fills the columns of `batch.size` spins.
    void draw(std::size_t stratum, Random& random, FairWords& words, Batch& batch) const;

  private:
    // A choice by weight, as a run of `slots_`.
    struct Choice {
        std::uint32_t first = 0;
        std::uint32_t size = 0;
    };

    // Of Walker's alias method. An outcome is a column, or a step: one way for the reels up to some
    // reel to reach their sums. Its halves name the choice of that reel's column, and the choice
    // among the steps of the reel before.
    struct Slot {
        Word threshold;
        std::array<std::uint32_t, 2> outcomes;  // Below the threshold, and from it on.
    };

    // Those that the steps of one reel name.
    struct ReelChoices {
        std::vector<Choice> columns;
        std::vector<Choice> earlier;
        bool is_even = true;  // Whether the columns of each choice have one weight.
    };

    struct Options {
        void add(std::size_t outcome, double weight);

        std::vector<std::uint32_t> outcomes;
        std::vector<double> weights;
        double total = 0;
    };

    Choice add_choice(const Options& options);

    std::vector<Slot> slots_;
    std::vector<std::uint32_t> outcomes_;  // The first of each slot, in a quarter of the room.
    std::vector<ReelChoices> reels_;
    std::vector<Choice> last_steps_;  // By stratum.
    std::vector<double> chances_;
};

}  // namespace pyprobe::slots::simulation
