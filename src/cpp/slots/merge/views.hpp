// A reel as a state sees it: with only some slots read, and only some signs told apart.
#pragma once

#include "slots/merge/tracks.hpp"

namespace pyprobe::slots::merge {

struct View {
    // A sign in one of the slots that are read; `reader` counts those slots.
    struct Cell {
        std::uint32_t reader;
        std::uint32_t sign;
    };
    // The columns that look the same and show the same scatters.
    struct Entry {
        Word gain;
        Word weight;
    };

    std::vector<Cell> cells;                 // By reader; the first of each is sign 0.
    std::vector<std::uint32_t> cell_of;      // For each reader, each sign's cell.
    std::vector<std::uint32_t> first_signs;  // Where each reader starts in `cell_of`.
    std::vector<Entry> entries;              // By gain.
    std::vector<std::uint32_t> shown;        // For each entry, a cell for each reader.
    std::vector<std::uint32_t> looks;  // For each entry, a number shared by those with its cells.
};

class Views {
  public:
    Views(const SignedColumns& columns, std::size_t max_bytes)
        : columns_(columns), max_bytes_(max_bytes) {}

    // `key` has the signs to tell apart, then the slots. The view lasts until the next call.
    // One set of signs serves all slots, so that few views are made and they stay in cache.
    const View& of(Words key);

  private:
    View make(Word heeded, Words slots);

    const SignedColumns& columns_;
    std::size_t max_bytes_;
    std::size_t bytes_ = 0;
    Interner known_;
    std::vector<View> views_;

    std::vector<std::uint32_t> look_of_;
    std::vector<std::uint32_t> shown_;
    std::vector<std::uint32_t> numbers_;
    std::vector<std::uint32_t> firsts_;
    std::vector<View::Entry> entries_;
};

}  // namespace pyprobe::slots::merge
