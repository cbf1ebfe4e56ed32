// What every binding needs: big integers, and running a kernel without the GIL.
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <span>

#include "support/control.hpp"
#include "support/words.hpp"

namespace pyprobe::bindings {

namespace py = pybind11;

py::int_ to_int(std::span<const Word> words);

// Runs the kernel on another thread. This one wakes every 50 ms to look for Ctrl-C and to call
// `progress` (or None) with the share done; an exception from either cancels the kernel.
void run_interruptibly(const py::object& progress, const std::function<void(Control&)>& kernel);

}  // namespace pyprobe::bindings
