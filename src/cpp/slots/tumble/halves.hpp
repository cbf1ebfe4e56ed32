// A spin is a pair of halves: a column on each of the left reels, and one on each of the right.
#pragma once

#include <span>

#include "slots/columns.hpp"

namespace pyprobe::slots::tumble {

inline constexpr std::size_t kMostHalfReels = kMaxReels / 2;

// Of one reel in a tile: as many as one AVX-512 instruction looks up.
inline constexpr std::size_t kMostColumns = 128;

// The column that each reel of a side has landed on. That names the half on later screens too.
struct alignas(Word) Half : std::array<std::uint8_t, sizeof(Word)> {};

// The weight of some pairs of one tile.
using Weight = Wide<2>;

inline void add(Weight& sum, const Weight& more) {
    const Word low = sum.words[0] + more.words[0];
    sum.words = {low, sum.words[1] + more.words[1] + (low < more.words[0])};
}

using Halves = std::span<const Half>;

// Every left half with every right half.
struct Pairs {
    Halves left;
    Halves right;

    double size() const {
        return static_cast<double>(left.size()) * static_cast<double>(right.size());
    }
    double halves() const { return static_cast<double>(left.size() + right.size()); }
};

// The reels of each side, chosen so that the sides have about as many halves.
using Sides = std::array<std::vector<std::size_t>, 2>;
Sides balanced_sides(const std::vector<Columns>& reels);

// Some of each reel's columns.
struct Tile {
    std::vector<std::span<const Column>> reels;
    // The reels whose columns all weigh alike, so that their weight is left out of the halves'.
    std::vector<bool> weighed_apart;
    double share = 1;  // Of all the spins.
};

// Cuts the spins into tiles, in which each side has at most `most_halves` halves and a word holds
// their total weight.
class Tiles {
  public:
    Tiles(const std::vector<Columns>& reels, const Sides& sides, std::size_t most_halves);

    // False after the last.
    bool next(Tile& tile);

  private:
    const std::vector<Columns>& reels_;
    std::vector<std::size_t> widths_;
    std::vector<std::size_t> starts_;
    bool finished_ = false;
};

// All of a side's halves. The last reel's column changes fastest.
std::vector<Half> halves_of(const Tile& tile, const std::vector<std::size_t>& side);

}  // namespace pyprobe::slots::tumble
