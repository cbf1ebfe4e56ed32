// Sets of a screen's cells as bits: one word up to 8 × 8, and CellSet at any size.
#pragma once

#include <array>
#include <bit>

#include "slots/tables.hpp"

namespace pyprobe::slots {

// Some of one reel's cells. Bit 0 is the top row.
using RowBits = std::uint16_t;

inline constexpr Word kEachByte = 0x0101010101010101;

// Without the instruction std::popcount is a call; with it, compilers turn this into it.
inline std::size_t count(Word bits) {
    bits -= (bits >> 1) & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
    return static_cast<std::size_t>((((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * kEachByte) >>
                                    56);
}

// The lowest bit of each byte, side by side.
inline RowBits gather_bytes(Word bytes) {
    return static_cast<RowBits>(((bytes & kEachByte) * 0x0102040810204080) >> 56);
}

// A bit for each byte that is not 0.
inline RowBits nonzero_bytes(Word bytes) {
    constexpr Word kLowBits = kEachByte * 0x7f;
    return gather_bytes((((bytes & kLowBits) + kLowBits) | bytes) >> 7);
}

template <typename Visit>
void for_each_bit(Word bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::size_t>(std::countr_zero(bits)));
}

// Sixteen bits a reel.
struct CellSet {
    std::array<Word, 3> words{};

    bool operator==(const CellSet&) const = default;
    explicit operator bool() const { return (words[0] | words[1] | words[2]) != 0; }

    CellSet operator~() const { return {{~words[0], ~words[1], ~words[2]}}; }
    CellSet operator&(const CellSet& other) const {
        return {{words[0] & other.words[0], words[1] & other.words[1], words[2] & other.words[2]}};
    }
    CellSet operator|(const CellSet& other) const {
        return {{words[0] | other.words[0], words[1] | other.words[1], words[2] | other.words[2]}};
    }
    CellSet& operator&=(const CellSet& other) { return *this = *this & other; }
    CellSet& operator|=(const CellSet& other) { return *this = *this | other; }
};

inline RowBits rows_on(const CellSet& cells, std::size_t reel) {
    return static_cast<RowBits>(cells.words[reel / 4] >> (reel % 4 * 16));
}
inline RowBits rows_on(Word cells, std::size_t reel) {
    return static_cast<std::uint8_t>(cells >> (reel * 8));
}

inline void add_rows(CellSet& cells, std::size_t reel, Word rows) {
    cells.words[reel / 4] |= rows << (reel % 4 * 16);
}
inline void add_rows(Word& cells, std::size_t reel, Word rows) {
    cells |= rows << (reel * 8);
}

// A place on the screen. The last window is the top reel's, if there is one.
struct Cell {
    std::size_t window;
    std::size_t row;
};

template <typename Cells>
void add_cell(Cells& cells, Cell cell) {
    add_rows(cells, cell.window, Word{1} << cell.row);
}

// Window by window, and each from the top.
template <typename Visit>
void for_each_cell(Word cells, const Visit& visit) {
    for_each_bit(cells, [&](std::size_t bit) { visit(Cell{bit / 8, bit % 8}); });
}
template <typename Visit>
void for_each_cell(CellSet cells, const Visit& visit) {
    // One loop for all three words, since the end of each loop is hard to foresee.
    // NOLINTNEXTLINE(bugprone-infinite-loop): a, b and c are the words that the loop clears.
    for (auto& [a, b, c] = cells.words; (a | b | c) != 0;) {
        const std::size_t word = std::size_t{a == 0} + std::size_t{(a | b) == 0};
        const auto bit = static_cast<std::size_t>(std::countr_zero(cells.words[word]));
        cells.words[word] &= cells.words[word] - 1;
        visit(Cell{word * 4 + bit / 16, bit % 16});
    }
}

inline std::size_t count(const CellSet& cells) {
    return count(cells.words[0]) + count(cells.words[1]) + count(cells.words[2]);
}

inline Word first_cell(Word cells) {
    return cells & (0 - cells);
}
inline CellSet first_cell(const CellSet& cells) {
    CellSet first;
    const std::size_t word = cells.words[0] != 0 ? 0 : cells.words[1] != 0 ? 1 : 2;
    first.words[word] = first_cell(cells.words[word]);
    return first;
}

inline CellSet widened(const CellSet& cells) {
    return cells;
}
inline CellSet widened(Word cells) {
    const auto spread = [](Word half) {
        half = (half | half << 16) & 0x0000ffff0000ffff;
        return (half | half << 8) & 0x00ff00ff00ff00ff;
    };
    return {{spread(cells & 0xffffffff), spread(cells >> 32), 0}};
}

// For a set that lies within 8 × 8.
inline Word narrowed(const CellSet& cells) {
    const auto packed = [](Word half) {
        half = (half | half >> 8) & 0x0000ffff0000ffff;
        return (half | half >> 16) & 0xffffffff;
    };
    return packed(cells.words[0]) | packed(cells.words[1]) << 32;
}

// The set moved one cell up, down, left and right. Bits off the screen are the caller's to mask.
inline std::array<Word, 4> moved(Word cells) {
    return {(cells & ~kEachByte) >> 1, (cells << 1) & ~kEachByte, cells >> 8, cells << 8};
}
inline std::array<CellSet, 4> moved(const CellSet& cells) {
    const auto [a, b, c] = cells.words;
    return {CellSet{{a >> 1, b >> 1, c >> 1}}, CellSet{{a << 1, b << 1, c << 1}},
            CellSet{{a >> 16 | b << 48, b >> 16 | c << 48, c >> 16}},
            CellSet{{a << 16, b << 16 | a >> 48, c << 16 | b >> 48}}};
}

}  // namespace pyprobe::slots
