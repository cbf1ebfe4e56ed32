// Tests one half against hundreds of the other side at once. For each count that it can have, a
// table holds a bit for every half with which that count would reach a win.
#pragma once

#include <functional>

#include "slots/tumble/lane_counts.hpp"
#include "slots/tumble/player.hpp"
#include "slots/tumble/sorted_halves.hpp"
#include "support/control.hpp"
#include "support/histogram.hpp"

namespace pyprobe::slots::tumble {

// What becomes of a pair, by the payers that reach their least counts. The first that applies
// holds.
struct Routes {
    std::size_t screen = 0;                             // The one that the halves stand on.
    std::array<Counters, kMostSharedScreens> losers{};  // On each screen so far: it is left out.
    Counters replayed = 0;    // On the screen before: it is played from there.
    Counters split = 0;       // On this screen: it is left out, to be counted with a part.
    Counters played = 0;      // On this screen: it is played from here.
    bool plays_rest = false;  // Otherwise the rest end here.
};

class PairFilter {
  public:
    // Takes pairs to be played, and whether from the screen before.
    using Play = std::function<void(const PickedPairs&, bool)>;

    PairFilter(const CountRules& rules, const TileColumns& columns, SortingRoom& room, Simd simd,
               const Control& control);

    // Adds the weights of the pairs that end to `endings`, by their final keys.
    void route(const Pairs& pairs, const Routes& routes, Histogram<2>& endings, const Play& play);

  private:
    // As in PickedPairs, the halves of one side are the rows and those of the other the lanes.
    static constexpr std::size_t kLanes = Bits::kSize;
    static constexpr std::size_t kBlock = PickedPairs::kMostRows;

    // One side's halves at hand, with their counts on each screen that is tested.
    struct Gathered {
        void gather(const TileColumns& columns, Word screens);
        const CellCounts* on(std::size_t screen) const { return &counts[screen * room]; }

        std::size_t room = 0;  // For one screen.
        std::size_t side = 0;
        Halves halves;
        std::vector<CellCounts> counts;
        std::array<CellCounts, kMostSharedScreens> most{};
    };

    // Whether a payer reaches its least count on one screen.
    struct Test {
        const std::uint8_t* counts;  // The first row's. The others' follow, a CellCounts apart.
        const Bits* table;           // By the row's count.
    };
    using Tests = std::span<const Test>;

    // Some of the lanes in which a row's pairs end.
    struct Part {
        Bits lanes;
        Word key;
        std::size_t next;  // The first final counter that may differ within it.
    };

    void sort_rows(Halves rows, Halves lanes, std::size_t counter);
    template <typename Vectors>
    void route_sorted(Vectors vectors, Halves rows, Halves lanes);
    void find_row_runs();
    template <typename Vectors>
    void fill_tables(Vectors vectors);
    template <typename Vectors>
    Tests add_tests(Vectors vectors, std::size_t screen, Counters payers);
    template <typename Vectors>
    void mark_at_least(Vectors vectors, std::size_t screen, std::size_t counter, std::size_t count,
                       Bits& lanes) const;
    template <typename Vectors>
    void fill_planes(Vectors vectors);
    template <std::size_t Words>
    void take_out(Tests tests, std::size_t first, std::size_t rows, Bits* taken);
    template <typename Vectors>
    void route_block(Vectors vectors, std::size_t first, std::size_t rows);
    template <typename Add>
    void split_by_finals(const CellCounts& counts, const Add& add);
    template <typename Vectors>
    Weight weigh(Vectors vectors, std::size_t block, std::size_t first, std::size_t end,
                 const Bits& lanes) const;

    const CountRules& rules_;
    const TileColumns& columns_;
    SortingRoom& room_;
    Simd simd_;
    const Control& control_;

    // The arguments of route().
    const Routes* routes_ = nullptr;
    Histogram<2>* endings_ = nullptr;
    const Play* play_ = nullptr;

    Word screens_ = 0;  // A bit for each that is tested.
    Gathered rows_;
    Gathered lanes_;
    std::vector<std::uint32_t> run_ends_;  // For each row: the next with other final counts.
    std::vector<Word> row_weights_;
    std::vector<LaneCounts> lane_counts_;  // By screen, word of lanes and counter.
    Bits all_;
    std::vector<Test> tests_;
    Tests losers_;
    Tests replayed_;
    Tests split_;
    Tests played_;
    std::vector<Bits> tables_;
    std::size_t tables_used_ = 0;
    // For each final counter and count: the lanes that have so many or more.
    std::array<const Bits*, kMostCounters> at_least_{};
    std::vector<Bits> planes_;       // For each binary digit, the lanes whose weights have it.
    std::array<Bits, kBlock> open_;  // For each row of a block: the lanes without a route so far.
    std::array<Bits, kBlock> taken_;
    std::array<Part, kLanes> parts_{};  // A stack; they are disjoint, so there are no more.
};

}  // namespace pyprobe::slots::tumble
