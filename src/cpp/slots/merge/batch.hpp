// Sixteen partial spins that cross the last two reels together, one in each lane of a vector.
//
// They share the work of finding groups of columns and views. A spin's gains are linear in the
// copies of its nodes, so each step is one vector sum for all of them.
#pragma once

#include <functional>
#include <optional>

#include "slots/merge/lanes.hpp"
#include "slots/merge/open_scatters.hpp"
#include "slots/merge/stepper.hpp"

namespace pyprobe::slots::merge {

struct PartialSpin {
    Words state;
    Word won;
};

// A Lane holds a whole spin's packed winnings. Sums of gains wrap in it as they do in a word.
template <typename Lane>
class Batch {
  public:
    using Lanes = merge::Lanes<Lane>;

    // The ends of the spins that show one group of columns.
    struct Ends {
        Word weight;
        const View& view;      // Of the last reel.
        const Lanes* amounts;  // What each spin wins in all, with each of the view's entries.
        Word bits;             // Those that any amount has.
    };
    using Visit = std::function<void(const Ends&)>;

    // A line gains on a symbol in one row only, so a game of lines has far shorter views if they
    // tell apart inputs, and not letters in every field.
    Batch(Stepper& before, Stepper& last, const OpenScatters& open_scatters, Simd simd,
          bool by_input);

    // Calls `visit` for each group of columns of the reel before the last.
    void cross(std::span<const PartialSpin> spins, const Visit& visit);

  private:
    // What the spins gain on one input at once, and which of `terms_` at the last reel.
    struct Part {
        Lanes gains;
        std::size_t first_term;
        std::size_t end;
        Relevance relevance;
        Word inputs;  // For `by_input_`: a bit for each of the last reel's that a spin reads.
    };

    struct Child {
        Lanes copies;
        Word entry;
    };

    void unite_states(std::span<const PartialSpin> spins);
    void make_part(std::size_t input, std::size_t letter, Words entries);
    void list_terms(Part& part);
    Word sum_rows(const View& view, const Lanes& won);

    Stepper& before_;
    Stepper& last_;
    const OpenScatters& open_scatters_;
    Simd simd_;
    std::optional<Views> by_input_;  // Of the last reel, if each of its inputs has a bit.

    std::vector<Word> united_;           // Each node that any spin has, as a state.
    std::vector<Lanes> copies_;          // By place.
    std::vector<std::uint32_t> places_;  // By node, from 1; all 0 between batches.

    std::vector<Part> parts_;
    std::vector<std::uint32_t> part_of_;  // By input.
    std::vector<Lanes> terms_;
    std::vector<std::uint16_t> term_inputs_;   // Of the last reel.
    std::vector<Child> children_;              // Of one part.
    std::vector<std::uint32_t> child_places_;  // By node, from 1; all 0 between parts.

    std::vector<Lanes> rows_;  // By input of the last reel; all 0 between groups.
    std::vector<Lanes> amounts_;
};

extern template class Batch<std::uint32_t>;
extern template class Batch<Word>;

}  // namespace pyprobe::slots::merge
