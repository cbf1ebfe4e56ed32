// Counting a box of a spin's cycle by playing every stop combination in it.
#pragma once

#include "slots/tally.hpp"
#include "support/control.hpp"

namespace pyprobe::slots {

// A fault is that of the first faulty spin, in the order of `columns_in` with the last reel
// fastest.
Counts scan(const SpinTables& tables, const Box& box, std::size_t threads, bool avx2,
            Control& control);

}  // namespace pyprobe::slots
