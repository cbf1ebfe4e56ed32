// Follows the tree of wins for whole products of halves.
//
// Once the symbols that a screen removes are known, each half tumbles by itself. And the pairs in
// which a payer reaches a tier are products: the left halves with c of its cells, times the right
// halves that make up the rest. So a product is split into such smaller ones, whose halves are
// read once for all their pairs. That the other payers fall short is no product; it is left to
// the filter, which tests it on the halves' earlier screens.
#pragma once

#include <functional>

#include "slots/tumble/pair_filter.hpp"
#include "slots/tumble/pair_player.hpp"
#include "slots/tumble/tumble.hpp"

namespace pyprobe::slots::tumble {

// The reels' states have outgrown the memory budget.
struct OutOfMemory : std::exception {};

// Each thread needs its own.
class Splitter {
  public:
    Splitter(const SpinTables& tables, const CountRules& rules, const Sides& sides,
             const CountOptions& options, std::size_t max_bytes, SplitCosts costs,
             Control& control);

    // Goes through the tile's tasks, in an order that is the same on every thread, and counts
    // those for which takes_task() is true.
    Counts count(const Tile& tile, const std::function<bool()>& takes_task);

    std::size_t bytes() const { return states_.bytes() + ledger_.bytes(); }

  private:
    // What the pairs at hand have in common on one of their screens.
    struct Screen {
        Prize won;             // Before it.
        Counters losers = 0;   // The pairs in which one of these payers wins are left out.
        Counters lowered = 0;  // By its wins, once they are settled.
        Weight passed;         // Of the pairs counted so far that have had those wins.
    };

    // What is known of the present screen's wins.
    struct Wins {
        Word key = 0;
        bool any = false;
        // The payers that are left to the filter. A pair in which one wins is played by itself.
        Counters unsettled = 0;
    };

    // The payers that can win in a product, and those of them that are worth a split.
    struct Choice {
        Counters possible;
        Counters split;
    };

    Choice choose_payers(const Pairs& pairs, Counters payers) const;
    template <typename Visit>
    void for_each_exact_count(const Pairs& pairs, std::size_t counter, const Visit& visit);
    template <typename Work>
    void as_task(double effort, const Work& work);

    void split_by_wilds(const Pairs& pairs, std::size_t wild, Counters replayed);
    void read_screen(const Pairs& pairs, Counters replayed);
    void split_by_payers(const Pairs& pairs, Counters payers, Wins wins);
    void settle_wilds(const Pairs& pairs, std::size_t wild, Wins wins);
    void tumble(const Pairs& pairs, Wins wins);
    void filter(const Pairs& pairs, Routes routes);
    void credit_before(std::size_t screen, const Weight& weight);

    const CountRules& rules_;
    const Sides& sides_;
    std::size_t max_bytes_;
    SplitCosts costs_;
    Control& control_;
    ReelStates states_;
    Ledger ledger_;
    TileColumns columns_;
    PairPlayer pair_player_;
    std::unique_ptr<Player> wide_player_;  // Null if the processor or the rules do not allow it.
    Player* player_ = nullptr;             // The one for the tile at hand,
    double per_spin_ = 1;                  // and what it costs.
    SortingRoom room_;
    PairFilter filter_;
    Histogram<2> endings_;
    std::array<Screen, kMostSharedScreens> screens_;
    std::size_t screen_ = 0;
    // Takes a task's effort, and says whether to do it. Unset while a task is under way.
    std::function<bool(double)> takes_task_;
    double share_per_effort_ = 0;
};

}  // namespace pyprobe::slots::tumble
