#include "slots/merge/merge.hpp"

#include "bindings/slot_tables.hpp"

namespace pyprobe::bindings {

namespace {

py::object merge(py::handle python_tables, py::handle python_box, std::size_t threads,
                 std::size_t memory_bytes, const py::object& progress) {
    const slots::SpinTables tables = to_tables(python_tables);
    const slots::Box box = to_box(python_box);
    if (tables.wins == slots::Wins::kClusters || !tables.cascade_multipliers.empty()) {
        return py::none();
    }
    std::optional<slots::Counts> counts;
    run_interruptibly(progress, [&](Control& control) {
        counts = slots::merge::count(tables, box, {threads, memory_bytes}, control);
    });
    return counts ? py::object(from_counts(*counts)) : py::none();
}

}  // namespace

void bind_merge(py::module_& module) {
    module.def("merge", &merge);
}

}  // namespace pyprobe::bindings
