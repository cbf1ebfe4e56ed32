// Between the tuples of pyprobe/backends/tables.py and the slot kernels' types.
#pragma once

#include "bindings/bridge.hpp"
#include "slots/tables.hpp"
#include "slots/tally.hpp"

namespace pyprobe::bindings {

slots::SpinTables to_tables(py::handle tables);
slots::Box to_box(py::handle box);
py::tuple from_counts(const slots::Counts& counts);

}  // namespace pyprobe::bindings
