// A small screen in one to four words, from which a line's symbols come with one multiplication.
#pragma once

#include "slots/screen/screen.hpp"
#include "slots/screen/sparse_table.hpp"

namespace pyprobe::slots {

// A word holds whole rows, and a row holds a field of bits for each reel.
class Packing {
  public:
    static constexpr std::size_t kMostWords = 4;
    using Words = std::array<Word, kMostWords>;

    explicit Packing(const SpinTables& tables)
        : reels_(tables.reels.size()),
          symbol_bits_(static_cast<std::size_t>(std::bit_width((tables.symbols - 1) | 1U))),
          row_bits_(reels_ * symbol_bits_) {
        if (tables.wins != Wins::kLines || row_bits_ > SparseTable::kMostBits) return;
        std::size_t rows = 0;
        for (const Reel& reel : tables.reels) rows = std::max(rows, reel.heights[0].rows);
        word_rows_ = 64 / row_bits_;
        if (rows > kMostWords * word_rows_) return;
        words_ = (rows + word_rows_ - 1) / word_rows_;
        for (std::size_t row = 1; row <= word_rows_; ++row) {
            folder_ |= Word{1} << (64 - row * row_bits_);
        }
    }

    // 0 if the screen does not pack.
    std::size_t words() const { return words_; }
    std::size_t codes() const { return std::size_t{1} << row_bits_; }

    Words cells(std::size_t reel, const Window& window) const {
        Words packed{};
        for (std::size_t row = 0; row < window.rows(); ++row) {
            put(packed, reel, row, window.cells[row]);
        }
        return packed;
    }

    Words mask(const std::vector<std::uint8_t>& line) const {
        Words packed{};
        for (std::size_t reel = 0; reel < reels_; ++reel) put(packed, reel, line[reel], field());
        return packed;
    }

    // Takes a screen's words, masked by a line and joined. Each reel is then in one row only, so
    // the rows add up without a carry, and the product has their sum at its top.
    std::size_t code(Word masked) const { return (masked * folder_) >> (64 - row_bits_); }

    Symbol symbol(std::size_t code, std::size_t reel) const {
        return static_cast<Symbol>(code >> shift(reel) & field());
    }

  private:
    Word field() const { return (Word{1} << symbol_bits_) - 1; }

    // The first reels are highest, so that the codes of one run lie together.
    std::size_t shift(std::size_t reel) const { return (reels_ - 1 - reel) * symbol_bits_; }

    void put(Words& packed, std::size_t reel, std::size_t row, Word bits) const {
        packed[row / word_rows_] |= bits << (row % word_rows_ * row_bits_ + shift(reel));
    }

    std::size_t reels_;
    std::size_t symbol_bits_;
    std::size_t row_bits_;
    std::size_t word_rows_ = 1;
    std::size_t words_ = 0;
    Word folder_ = 0;
};

}  // namespace pyprobe::slots
