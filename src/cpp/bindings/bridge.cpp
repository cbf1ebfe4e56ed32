#include "bindings/bridge.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <future>

namespace pyprobe::bindings {

py::int_ to_int(std::span<const Word> words) {
    static_assert(std::endian::native == std::endian::little);
    while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
    if (words.size() <= 1) return {words.empty() ? Word{0} : words[0]};
    const py::bytes bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return py::handle(reinterpret_cast<PyObject*>(&PyLong_Type))
        .attr("from_bytes")(bytes, "little");
}

void run_interruptibly(const py::object& progress, const std::function<void(Control&)>& kernel) {
    Control control;
    auto running = std::async(std::launch::async, [&] { kernel(control); });
    const auto finishes_soon = [&] {
        const py::gil_scoped_release released;
        return running.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
    };
    try {
        while (!finishes_soon()) {
            if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            if (!progress.is_none()) progress(std::min(control.progress(), 1.0));
        }
    } catch (...) {
        control.cancel();
        const py::gil_scoped_release released;
        running.wait();
        throw;
    }
    running.get();
}

}  // namespace pyprobe::bindings
