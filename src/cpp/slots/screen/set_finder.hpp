// Where each of several sets of symbols shows on a screen.
#pragma once

#include <type_traits>

#include "slots/screen/screen.hpp"

namespace pyprobe::slots {

struct SetFinder {
    explicit SetFinder(const SpinTables& tables)
        : symbols(tables.symbols), reels(tables.reels.size()) {}

    void add(const SymbolSet& members) {
        if (sets % 8 == 0) planes.emplace_back();
        planes.back().put(sets++ % 8, members, symbols);
    }

    std::size_t symbols;
    std::size_t reels;
    std::size_t sets = 0;
    std::vector<Plane> planes;
};

// Fills `found`, which has room for eight sets a plane. Cells is Word or CellSet.
template <typename Cells>
void find_sets(std::false_type, const SetFinder& finder, const Screen& screen, Cells* found) {
    for (const Plane& plane : finder.planes) {
        std::array<Cells, 8> cells{};
        for (std::size_t reel = 0; reel < finder.reels; ++reel) {
            const Window& window = screen[reel];
            for (std::size_t first = 0; first < window.rows(); first += 8) {
                Word bytes = 0;
                for (std::size_t row = std::min(window.rows(), first + 8); row-- > first;) {
                    bytes = bytes << 8 | plane.bits[window.cells[row]];
                }
                for (std::size_t set = 0; set < 8; ++set) {
                    add_rows(cells[set], reel, Word{gather_bytes(bytes >> set)} << first);
                }
            }
        }
        found = std::copy(cells.begin(), cells.end(), found);
    }
}

}  // namespace pyprobe::slots
