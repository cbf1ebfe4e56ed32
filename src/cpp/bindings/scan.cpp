#include "slots/scan.hpp"

#include "bindings/slot_tables.hpp"

namespace pyprobe::bindings {

void bind_scan(py::module_& module) {
    module.def("scan", [](py::handle spin, py::handle stops, std::size_t threads, bool avx2,
                          const py::object& progress) {
        const slots::SpinTables tables = to_tables(spin);
        const slots::Box box = to_box(stops);
        slots::Counts counts;
        run_interruptibly(progress, [&](Control& control) {
            counts = slots::scan(tables, box, threads, avx2, control);
        });
        return from_counts(counts);
    });
}

}  // namespace pyprobe::bindings
