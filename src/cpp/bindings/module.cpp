#include <pybind11/pybind11.h>

#include "support/cpu.hpp"

PYBIND11_MODULE(_core, module) {
    module.def("has_avx2", &pyprobe::cpu_has_avx2);
}
