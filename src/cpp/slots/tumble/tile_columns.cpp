#include "slots/tumble/tile_columns.hpp"

namespace pyprobe::slots::tumble {

void TileColumns::land(const Tile& tile) {
    weighted_ = std::ranges::count(tile.weighed_apart, false) > 0;
    removed_.clear();
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t place = 0; place < sides_[side].size(); ++place) {
            const std::size_t reel = sides_[side][place];
            widths_[side][place] = tile.reels[reel].size();
            for (std::size_t at = 0; const Column& column : tile.reels[reel]) {
                screens_[0][side].states[place][at] = states_.state_of(reel, column);
                weights_[side][place][at++] = tile.weighed_apart[reel] ? 1 : column.weight;
            }
        }
    }
    read_counts(0);
}

bool TileColumns::tumble(std::size_t screen, ReelStates::Moves& moves) {
    if (screen < removed_.size() && removed_[screen] == moves.removed) return false;
    removed_.resize(screen);
    removed_.push_back(moves.removed);
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t place = 0; place < sides_[side].size(); ++place) {
            states_.tumble(screens_[screen][side].states[place].data(), widths_[side][place], moves,
                           screens_[screen + 1][side].states[place].data());
        }
    }
    read_counts(screen + 1);
    return true;
}

void TileColumns::weigh(std::size_t side, Halves halves, Word* weights) const {
    with_constant<2, 3>(sides_[side].size(), [&](auto places) {
        for (const Half& half : halves) *weights++ = weight(side, half, places);
    });
}

void TileColumns::read_counts(std::size_t screen) {
    for (std::size_t side = 0; side < 2; ++side) {
        SideColumns& columns = screens_[screen][side];
        columns.reels = sides_[side].size();
        columns.most = {};
        for (std::size_t place = 0; place < columns.reels; ++place) {
            CellCounts most;
            for (std::size_t at = 0, size = widths_[side][place]; at < size; ++at) {
                const CellCounts counts = states_.counts(columns.states[place][at]);
                most = most.highest(columns.counts[place][at] = counts);
            }
            columns.most = columns.most + most;
        }
    }
}

}  // namespace pyprobe::slots::tumble
