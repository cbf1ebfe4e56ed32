#pragma once

#include <cstddef>
#include <functional>

#include "support/control.hpp"

namespace pyprobe {

// Calls work(0) ... work(count - 1) at once, the first on this thread, and waits for all.
// An exception cancels the others through `control`, and is rethrown here.
void run_workers(std::size_t count, Control& control, const std::function<void(std::size_t)>& work);

}  // namespace pyprobe
