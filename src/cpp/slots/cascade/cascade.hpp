// Counts cascades on lines or ways without playing each spin: every reel is carried as a set of
// columns, which is split only by the cells that can still matter.
#pragma once

#include "slots/tally.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::cascade {

struct Options {
    std::size_t threads;
    bool avx2;
    std::size_t memory_bytes;
};

// A fault is that of whichever faulty spin is met first.
Counts count(const SpinTables& tables, const Box& box, Options options, Control& control);

}  // namespace pyprobe::slots::cascade
