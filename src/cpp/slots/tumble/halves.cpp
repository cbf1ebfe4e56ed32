#include "slots/tumble/halves.hpp"

#include <algorithm>

namespace pyprobe::slots::tumble {

namespace {

bool weigh_alike(std::span<const Column> columns) {
    return std::ranges::count(columns, columns[0].weight, &Column::weight) == std::ssize(columns);
}

}  // namespace

Sides balanced_sides(const std::vector<Columns>& reels) {
    Sides best;
    double fewest = 0;
    for (Word on_right = 0; on_right < Word{1} << reels.size(); ++on_right) {
        Sides sides;
        std::array<double, 2> halves{1, 1};
        for (std::size_t reel = 0; reel < reels.size(); ++reel) {
            sides[on_right >> reel & 1].push_back(reel);
            halves[on_right >> reel & 1] *= static_cast<double>(reels[reel].size());
        }
        if (std::max(sides[0].size(), sides[1].size()) > kMostHalfReels) continue;
        if (fewest != 0 && halves[0] + halves[1] >= fewest) continue;
        fewest = halves[0] + halves[1];
        best = sides;
    }
    return best;
}

Tiles::Tiles(const std::vector<Columns>& reels, const Sides& sides, std::size_t most_halves)
    : reels_(reels), widths_(reels.size()), starts_(reels.size()) {
    for (const std::vector<std::size_t>& side : sides) {
        std::size_t halves = 1;
        Word weight = 1;
        for (const std::size_t reel : side) {
            const std::size_t columns = reels[reel].size();
            const std::size_t room = std::clamp<std::size_t>(most_halves / halves, 1, kMostColumns);
            const std::size_t pieces = (columns + room - 1) / room;
            Word total = 0;
            for (const Column& column : reels[reel]) total += column.weight;
            if (weigh_alike(reels[reel])) total = columns;
            // One column by itself is weighed apart.
            const bool too_heavy = multiply(weight, total).high != 0;
            widths_[reel] = too_heavy ? 1 : (columns + pieces - 1) / pieces;
            halves *= widths_[reel];
            if (!too_heavy) weight *= total;
        }
    }
}

bool Tiles::next(Tile& tile) {
    if (finished_) return false;
    tile = {};
    for (std::size_t reel = 0; reel < reels_.size(); ++reel) {
        const std::size_t width = std::min(widths_[reel], reels_[reel].size() - starts_[reel]);
        tile.reels.push_back(std::span(reels_[reel]).subspan(starts_[reel], width));
        tile.weighed_apart.push_back(weigh_alike(tile.reels[reel]));
        tile.share *= static_cast<double>(width) / static_cast<double>(reels_[reel].size());
    }
    std::size_t reel = 0;
    while (reel < reels_.size() && (starts_[reel] += widths_[reel]) >= reels_[reel].size()) {
        starts_[reel++] = 0;
    }
    finished_ = reel == reels_.size();
    return true;
}

std::vector<Half> halves_of(const Tile& tile, const std::vector<std::size_t>& side) {
    std::vector<Half> halves(1);
    for (std::size_t place = 0; place < side.size(); ++place) {
        const std::size_t columns = tile.reels[side[place]].size();
        std::vector<Half> longer;
        longer.reserve(halves.size() * columns);
        for (const Half& shorter : halves) {
            for (std::size_t column = 0; column < columns; ++column) {
                longer.emplace_back(shorter)[place] = static_cast<std::uint8_t>(column);
            }
        }
        halves = std::move(longer);
    }
    return halves;
}

}  // namespace pyprobe::slots::tumble
