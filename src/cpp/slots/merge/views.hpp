// A reel as one state sees it: the columns that none of its nodes can tell apart are one lump.
#pragma once

#include "slots/merge/tracks.hpp"

namespace pyprobe::slots::merge {

struct View {
    // A sign in one of the slots that the state reads; `reader` counts those slots.
    struct Cell {
        std::uint32_t reader;
        std::uint32_t sign;
    };
    // The weight of a lump's columns that show the same scatters.
    struct Share {
        Word gain;
        Word weight;
    };

    std::vector<Cell> cells;
    // For each lump: its cell for each reader, then the end of its shares.
    std::vector<std::uint32_t> lumps;
    std::vector<Share> shares;
};

class Views {
  public:
    Views(const SignedColumns& columns, std::size_t max_bytes)
        : columns_(columns), max_bytes_(max_bytes) {}

    // `heeded` has two words a reader: its slot and its signs. The view lasts until the next call.
    const View& of(Words heeded);

  private:
    View make(Words heeded);

    const SignedColumns& columns_;
    std::size_t max_bytes_;
    std::size_t bytes_ = 0;
    Interner known_;
    std::vector<View> views_;

    std::vector<std::uint32_t> lump_of_;
    std::vector<std::uint32_t> cell_of_;
    std::vector<std::uint32_t> cells_shown_;
    std::vector<std::uint32_t> children_;
    std::vector<std::uint32_t> first_column_;
    std::vector<std::uint32_t> next_column_;
};

}  // namespace pyprobe::slots::merge
