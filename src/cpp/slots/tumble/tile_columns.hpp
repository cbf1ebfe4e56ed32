// Spins that have lost the same symbols, screen for screen, differ only in where they landed. So
// it is a tile's few hundred columns that tumble, and a half reads its counts from theirs.
#pragma once

#include "slots/tumble/halves.hpp"
#include "slots/tumble/reel_states.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots::tumble {

// The most screens that spins go through together. Fewer than one spin in a thousand of a usual
// game goes further.
inline constexpr std::size_t kMostSharedScreens = 7;

// One side's columns as they stand on one screen.
struct SideColumns {
    // The spare places keep the reels from falling on the same sets of the cache.
    template <typename Each>
    using ByColumn = std::array<std::array<Each, kMostColumns + 20>, kMostHalfReels>;

    // `places` is `reels`, as a constant where that is common.
    template <typename Places>
    CellCounts counts_of(const Half& half, Places places) const {
        CellCounts sum;
        for (std::size_t place = 0; place < places; ++place) sum = sum + counts[place][half[place]];
        return sum;
    }

    template <typename Places>
    void copy_states(const Half& half, Places places, StateId* to) const {
        for (std::size_t place = 0; place < places; ++place) to[place] = states[place][half[place]];
    }

    // Calls visit(index, counts) for each half.
    template <typename Visit>
    void for_each(Halves halves, const Visit& visit) const {
        with_constant<2, 3>(reels, [&](auto places) {
            for (std::size_t at = 0; at < halves.size(); ++at) {
                visit(at, counts_of(halves[at], places));
            }
        });
    }

    // Calls visit(index, count) for each half, with its count on one counter.
    template <typename Visit>
    void for_each_count(Halves halves, std::size_t counter, const Visit& visit) const {
        with_constant<2, 3>(reels, [&](auto places) {
            for (std::size_t at = 0; at < halves.size(); ++at) {
                std::size_t count = 0;
                for (std::size_t place = 0; place < places; ++place) {
                    count += counts[place][halves[at][place]][counter];
                }
                visit(at, count);
            }
        });
    }

    std::size_t reels = 0;
    CellCounts most;  // No half has more.
    ByColumn<CellCounts> counts;
    ByColumn<StateId> states;
};

// The columns on each screen of the spins at hand.
class TileColumns {
  public:
    TileColumns(const Sides& sides, ReelStates& states) : sides_(sides), states_(states) {}

    // Sets the first screen.
    void land(const Tile& tile);

    // Sets the screen after `screen`. False if it was so already.
    bool tumble(std::size_t screen, ReelStates::Moves& moves);

    const SideColumns& on(std::size_t screen, std::size_t side) const {
        return screens_[screen][side];
    }

    std::size_t reels() const { return sides_[0].size() + sides_[1].size(); }

    // If not, each half weighs 1.
    bool weighted() const { return weighted_; }

    template <typename Places>
    Word weight(std::size_t side, const Half& half, Places places) const {
        Word product = 1;
        for (std::size_t place = 0; place < places; ++place)
            product *= weights_[side][place][half[place]];
        return product;
    }

    void weigh(std::size_t side, Halves halves, Word* weights) const;

  private:
    void read_counts(std::size_t screen);

    const Sides& sides_;
    ReelStates& states_;
    std::array<std::array<std::size_t, kMostHalfReels>, 2> widths_{};
    std::array<SideColumns::ByColumn<Word>, 2> weights_{};
    bool weighted_ = false;
    std::array<std::array<SideColumns, 2>, kMostSharedScreens> screens_{};
    std::vector<Counters> removed_;  // On the way to each later screen that is set.
};

}  // namespace pyprobe::slots::tumble
