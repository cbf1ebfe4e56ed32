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

    // `lines` has a bit for each of the 64 lines of a block.
    CellSet of(std::size_t block, Word lines) const {
        CellSet cells;
        const std::size_t end = std::min(by_byte_.size(), 8 * block + 8);
        for (std::size_t byte = 8 * block; byte < end; ++byte, lines >>= 8) {
            cells |= by_byte_[byte][lines & 0xff];
        }
        return cells;
    }

  private:
    std::vector<std::array<CellSet, 256>> by_byte_;
};

}  // namespace pyprobe::slots::cascade
