#include "slots/merge/merge.hpp"

#include "bindings/slot_tables.hpp"
#include "slots/cascade/cascade.hpp"

namespace pyprobe::bindings {

namespace {

py::object merge(py::handle spin, py::handle stops, std::size_t threads, bool avx2,
                 std::size_t memory_bytes, const py::object& progress) {
    using slots::Wins;
    const slots::SpinTables tables = to_tables(spin);
    const slots::Box box = to_box(stops);
    const bool cascades = !tables.cascade_multipliers.empty();
    if (tables.wins == Wins::kClusters || (cascades && tables.wins == Wins::kAnywhere)) {
        return py::none();
    }
    const slots::CountOptions options{threads, avx2, memory_bytes};
    std::optional<slots::Counts> counts;
    run_interruptibly(progress, [&](Control& control) {
        counts = cascades ? slots::cascade::count(tables, box, options, control)
                          : slots::merge::count(tables, box, options, control);
    });
    return counts ? py::object(from_counts(*counts)) : py::none();
}

}  // namespace

void bind_merge(py::module_& module) {
    module.def("merge", &merge);
}

}  // namespace pyprobe::bindings
