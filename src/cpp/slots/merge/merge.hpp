// Counts a cycle without visiting it: reel by reel, adding up partial spins with the same future.
#pragma once

#include <optional>

#include "slots/count_options.hpp"
#include "slots/tally.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::merge {

// For lines, ways and pay-anywhere without cascades. Gives nothing if the game's tracks outgrow
// the memory budget, or if it might win more than one word holds.
std::optional<Counts> count(const SpinTables& tables, const Box& box, CountOptions options,
                            Control& control);

}  // namespace pyprobe::slots::merge
