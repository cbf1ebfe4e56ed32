// A reel as a state sees it: with only some slots read, and only some signs told apart.
#pragma once

#include "slots/merge/tracks.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots::merge {

// What some nodes look at. One set of signs serves all slots, so that few views are made.
struct Heed {
    Word slots = 0;
    Word signs = 0;

    void add(Heed other) {
        slots |= other.slots;
        signs |= other.signs;
    }
};

struct View {
    // The columns that look the same and show the same scatters.
    struct Entry {
        Word gain;
        Word weight;
        std::uint32_t look;  // Shared by the entries that differ only in scatters.
    };

    std::size_t slots = 0;             // How many are read.
    std::vector<Entry> entries;        // By gain.
    std::vector<std::uint16_t> cells;  // For each entry, its cell in each slot that is read.

    // Calls visit(entry's number, the sum of `values` over its cells).
    template <typename Visit>
    void for_each_sum(const Word* values, const Visit& visit) const {
        with_constant<4, 3, 2, 1>(slots, [&](auto count) {
            const std::uint16_t* cell = cells.data();
            for (std::size_t entry = 0, end = entries.size(); entry < end; ++entry) {
                Word sum = 0;
                for (std::size_t slot = 0; slot < count; ++slot) sum += values[*cell++];
                visit(entry, sum);
            }
        });
    }
};

class Views {
  public:
    Views(const SignedColumns& columns, std::size_t max_bytes)
        : columns_(columns),
          max_bytes_(max_bytes),
          most_signs_apart_(most_signs_apart(columns.weights.size())) {}

    // The view lasts until the next call.
    const View& of(Heed heed) {
        if (std::popcount(heed.signs) > most_signs_apart_) heed.signs = ~Word{0};
        const std::size_t number = known_.intern(std::array{heed.slots, heed.signs});
        return number < views_.size() ? views_[number] : add(heed);
    }

  private:
    // A view of more signs saves too few columns to pay for its making and its room in the cache.
    static int most_signs_apart(std::size_t columns) {
        return columns <= 50 ? 1 : columns <= 128 ? 3 : 5;
    }

    const View& add(Heed heed);
    std::size_t find_looks(Heed heed);

    const SignedColumns& columns_;
    std::size_t max_bytes_;
    int most_signs_apart_;
    std::size_t bytes_ = 0;
    Interner known_;
    std::vector<View> views_;

    std::vector<std::uint32_t> look_of_;
    std::vector<std::uint16_t> cells_;  // For each slot that is read, each column's cell.
    std::vector<std::uint32_t> numbers_;
    std::vector<std::uint32_t> firsts_;
    std::vector<View::Entry> entries_;
};

}  // namespace pyprobe::slots::merge
