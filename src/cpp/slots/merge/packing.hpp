// A partial spin's winnings in one word, so that adding two is one addition.
//
// From the low end: each scatter's count, the credits, and the awards of line wins. Scatter counts
// add up along the reels as credits do, so they need no track and multiply no states.
#pragma once

#include <vector>

#include "slots/columns.hpp"

namespace pyprobe::slots::merge {

class Packing {
  public:
    Packing(const SpinTables& tables, const std::vector<Columns>& reels);

    Word pack(Prize prize) const;
    Word scatters_in(std::size_t reel, const Column& landed) const;
    Word credits_in(Word packed) const { return (packed & low_mask_) / scatter_radix_; }

    // Throws DoesNotFit unless a spin may win this many credits. Returns a bound on the packed
    // words that hold no award.
    Word admit(Word credits) const;

    // All that a whole spin wins, the scatters' prizes included.
    Prize prize_of(Word packed) const;

  private:
    struct Digit {
        const Scatter* scatter;
        Word radix;
    };

    std::vector<Digit> digits_;
    Word scatter_radix_ = 1;
    Word most_scatter_credits_ = 0;
    unsigned award_shift_ = 63;
    Word low_mask_ = 0;
};

}  // namespace pyprobe::slots::merge
