// A partial spin's winnings in one word, so that adding two is one addition.
//
// From the low end: a digit for each tally and for some scatters' counts, the credits, and the
// awards. What adds up along the reels, as credits do, needs no track and multiplies no states.
#pragma once

#include <vector>

#include "slots/products.hpp"

namespace pyprobe::slots::merge {

class Packing {
  public:
    struct Digit {
        Word place;
        Word radix;

        Word in(Word packed) const { return packed / place % radix; }
    };

    Packing(const SpinTables& tables, Products products);

    Word pack(Prize prize) const;
    Word credits_in(Word packed) const { return (packed & low_mask_) / credit_place_; }

    bool holds_awards() const { return award_shift_ < 63; }

    // What a column adds to the digits.
    Word digits_of(std::size_t reel, const Column& landed) const;

    // What 1 is worth in the digit of a tally.
    Word place_of(std::size_t tally) const { return tallies_[tally].place; }

    const std::vector<std::pair<const Scatter*, Digit>>& scatter_digits() const {
        return scatters_;
    }

    // The scatters' digits together are a code, below scatter_codes().
    Word scatter_codes() const { return scatter_codes_; }
    Word scatter_code(Word packed) const { return (packed & low_mask_) % scatter_codes_; }
    Prize scatter_prize(Word code) const { return scatter_prizes_[code]; }

    // The scatters that have no digit, and so need a track each.
    const std::vector<const Scatter*>& tracked_scatters() const { return tracked_; }

    // Throws DoesNotFit unless the tracks may win this many credits. Returns a bound on the packed
    // words that hold no award.
    Word admit(Word credits) const;

    // Writes the record of a whole spin, with the scatters' prizes added.
    void unpack(Word packed, std::vector<Word>& record) const;

  private:
    Digit add_digit(Word most);

    const SpinTables& tables_;
    std::vector<Digit> tallies_;
    std::vector<std::pair<const Scatter*, Digit>> scatters_;
    std::vector<const Scatter*> tracked_;
    std::vector<Prize> scatter_prizes_;  // By code.
    Word scatter_codes_ = 1;
    Word credit_place_ = 1;
    Word most_scatter_credits_ = 0;
    unsigned award_shift_ = 63;
    Word low_mask_ = 0;
};

}  // namespace pyprobe::slots::merge
