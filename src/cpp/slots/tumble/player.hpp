// What plays spins out to their ends, where too few are left to share the work.
#pragma once

#include "slots/tumble/count_rules.hpp"
#include "slots/tumble/halves.hpp"
#include "support/bits.hpp"

namespace pyprobe::slots::tumble {

// A spin past kMaxCredits or kMaxScreens.
struct FaultyPair : std::exception {
    explicit FaultyPair(std::array<Half, 2> pair) : halves(pair) {}

    std::array<Half, 2> halves;
};

// Some pairs of a product. The halves of one side are its *rows*, and those of the other the
// *lanes* of each row's bits.
struct PickedPairs {
    static constexpr std::size_t kMostRows = 64;

    std::size_t row_side;
    Halves rows;
    Halves lanes;
    const Bits* bits;  // For each row. Words past the last lane may hold anything.
};

// It may keep spins waiting, and adds them to a ledger by the time that finish() returns.
class Player {
  public:
    virtual ~Player() = default;

    // These two follow the calls of TileColumns, for a player that has its own form of them.
    virtual void land(const Tile&) {}
    virtual void follow(std::size_t /*screen*/, Counters /*removed*/) {}

    // Takes spins that stand on this screen, unread, and have won this much. Returns their weight.
    virtual Weight take(const PickedPairs& picked, std::size_t screen, Prize won) = 0;
    virtual void finish() = 0;
};

}  // namespace pyprobe::slots::tumble
