// Plays spins out one by one, where too few are left to share the work.
#pragma once

#include "slots/tumble/ledger.hpp"
#include "slots/tumble/player.hpp"
#include "slots/tumble/tile_columns.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::tumble {

// Takes a batch through each screen together, in short loops with no branch that depends on a
// spin, so that the processor works on several spins at once.
class PairPlayer final : public Player {
  public:
    PairPlayer(const CountRules& rules, const TileColumns& columns, ReelStates& states,
               Ledger& ledger, const Control& control);

    Weight take(const PickedPairs& picked, std::size_t screen, Prize won) override;
    void finish() override { play(); }

  private:
    // Half of a level-1 cache. The pairs of one word of bits may come on top.
    static constexpr std::size_t kBatch = 128;
    static constexpr std::size_t kRoom = kBatch + 64;

    struct Spin {
        CellCounts counts;
        Weight weight;
        Prize won;
        ReelStates::Moves* moves;
        Counters reached;
        std::uint32_t screen;
        std::array<StateId, kMaxReels> states;
        std::array<Half, 2> halves;
    };

    Weight start(std::span<Spin> spins, std::size_t screen, Prize won) const;
    PYPROBE_OUT_OF_LINE void play();
    template <typename Reels>
    void play(Reels reels);
    void end(const Spin& spin);

    const CountRules& rules_;
    const TileColumns& columns_;
    ReelStates& states_;
    Ledger& ledger_;
    const Control& control_;
    std::size_t size_ = 0;
    std::array<Spin, kRoom> spins_{};
};

}  // namespace pyprobe::slots::tumble
