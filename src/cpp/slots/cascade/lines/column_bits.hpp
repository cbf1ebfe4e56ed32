#pragma once

#include <bit>

#include "slots/cascade/lines/game.hpp"

namespace pyprobe::slots::cascade {

// A set of the columns of one block.
template <std::size_t W>
struct ColumnBits {
    static constexpr std::size_t kSize = 64 * W;

    std::array<Word, W> words{};

    static ColumnBits of(Range columns) {
        ColumnBits bits;
        for (Id column = columns.first; column < columns.end; ++column) bits.add(column);
        return bits;
    }

    void add(std::size_t column) { words[column / 64] |= Word{1} << (column % 64); }

    explicit operator bool() const {
        Word any = 0;
        for (const Word word : words) any |= word;
        return any != 0;
    }

    // For these two, the set must not be empty.
    bool is_single() const {
        Word others = 0;
        std::size_t used = 0;
        for (const Word word : words) {
            others |= word & (word - 1);
            used += word != 0;
        }
        return others == 0 && used == 1;
    }

    std::size_t first() const {
        std::size_t skipped = 0;
        Word before = 0;
        for (std::size_t at = 0; at + 1 < W; ++at) skipped += (before |= words[at]) == 0;
        return 64 * skipped + static_cast<std::size_t>(std::countr_zero(words[skipped]));
    }

    ColumnBits& operator&=(const ColumnBits& other) {
        for (std::size_t at = 0; at < W; ++at) words[at] &= other.words[at];
        return *this;
    }
    ColumnBits& operator|=(const ColumnBits& other) {
        for (std::size_t at = 0; at < W; ++at) words[at] |= other.words[at];
        return *this;
    }
    void remove(const ColumnBits& other) {
        for (std::size_t at = 0; at < W; ++at) words[at] &= ~other.words[at];
    }
    friend ColumnBits operator&(ColumnBits a, const ColumnBits& b) { return a &= b; }

    Word weight(const Block& block) const {
        Word sum = 0;
        for (std::size_t bit = 0; bit < block.weight_bits.size(); bit += 1 + W) {
            Word columns = 0;
            for (std::size_t at = 0; at < W; ++at) {
                columns += slots::count(words[at] & block.weight_bits[bit + 1 + at]);
            }
            sum += columns * block.weight_bits[bit];
        }
        return sum;
    }
};

}  // namespace pyprobe::slots::cascade
