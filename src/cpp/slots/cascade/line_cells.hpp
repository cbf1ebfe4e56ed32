// The cells of a set of lines, by table: a stacked symbol wins on dozens of lines at once.
#pragma once

#include "slots/screen/screen.hpp"

namespace pyprobe::slots::cascade {

class LineCells {
  public:
    explicit LineCells(const SpinTables& tables) : by_byte_((tables.lines.size() + 7) / 8) {
        for (std::size_t line = 0; line < tables.lines.size(); ++line) {
            CellSet cells;
            for (std::size_t reel = 0; reel < tables.reels.size(); ++reel) {
                add_rows(cells, reel, Word{1} << tables.lines[line][reel]);
            }
            auto& table = by_byte_[line / 8];
            const std::size_t bit = std::size_t{1} << (line % 8);
            for (std::size_t lower = 0; lower < bit; ++lower)
                table[bit | lower] = table[lower] | cells;
        }
    }

    // Adds the lines' cells on some reels. `lines` has a bit for each of the 64 lines of a block.
    void add_to(CellSet& cells, std::size_t block, Word lines, const CellSet& reels) const {
        CellSet along;
        for (const auto* table = &by_byte_[8 * block]; lines != 0; ++table, lines >>= 8) {
            along |= (*table)[lines & 0xff];
        }
        cells |= along & reels;
    }

  private:
    std::vector<std::array<CellSet, 256>> by_byte_;
};

}  // namespace pyprobe::slots::cascade
