// Plays 64 spins at once with AVX-512, a byte lane each, by tumbling their cells themselves.
#pragma once

#include "slots/tumble/ledger.hpp"
#include "slots/tumble/player.hpp"

namespace pyprobe::slots::tumble {

// Null if the processor or the rules do not allow it. It takes only tiles whose reels are all
// weighed apart.
std::unique_ptr<Player> wide_player(const SpinTables& tables, const CountRules& rules,
                                    const Sides& sides, Ledger& ledger, Simd simd);

}  // namespace pyprobe::slots::tumble
