#include "slots/screen/avx2.hpp"

#if PYPROBE_HAS_AVX2
namespace pyprobe::slots::avx2 {

namespace {

constexpr Falls all_falls() noexcept {
    Falls table{};
    for (std::size_t removed = 0; removed < table.size(); ++removed) {
        auto* const sources = table[removed].data();
        std::size_t free = kMaxRows;
        for (std::uint8_t row = kMaxRows; row-- > 0;) {
            if ((removed >> row & 1) == 0) sources[--free] = row;
        }
        while (free > 0) sources[--free] = 0x80;
    }
    return table;
}

}  // namespace

alignas(16) const Falls kFalls = all_falls();

}  // namespace pyprobe::slots::avx2
#endif
