#include "slots/merge/views.hpp"

namespace pyprobe::slots::merge {

namespace {
constexpr std::uint32_t kNone = UINT32_MAX;
}

const View& Views::of(Words heeded) {
    if (bytes_ > max_bytes_) {
        known_.clear();
        views_.clear();
        bytes_ = 0;
    }
    const std::size_t number = known_.intern(heeded);
    if (number == views_.size()) {
        const View& view = views_.emplace_back(make(heeded));
        bytes_ += 2 * sizeof(View) + 2 * heeded.size_bytes() +
                  view.cells.capacity() * sizeof(View::Cell) +
                  view.lumps.capacity() * sizeof(std::uint32_t) +
                  view.shares.capacity() * sizeof(View::Share);
    }
    return views_[number];
}

View Views::make(Words heeded) {
    View view;
    const std::size_t readers = heeded.size() / 2;
    const std::size_t columns = columns_.weights.size();
    lump_of_.assign(columns, 0);
    cells_shown_.resize(columns * readers);
    std::size_t lumps = 1;
    // Each reader splits the lumps so far by the cell that it sees.
    for (std::size_t reader = 0; reader < readers; ++reader) {
        const std::size_t first_cell = view.cells.size();
        const std::uint32_t* signs = columns_.signs.data() + heeded[2 * reader];
        std::uint32_t* shown = cells_shown_.data() + reader * columns;
        cell_of_.clear();
        for (std::size_t column = 0; column < columns; ++column) {
            std::uint32_t sign = signs[column * columns_.slots];
            sign = (heeded[2 * reader + 1] & sign_bit(sign)) != 0 ? sign : 0;
            if (sign >= cell_of_.size()) cell_of_.resize(sign + 1, kNone);
            if (cell_of_[sign] == kNone) {
                cell_of_[sign] = static_cast<std::uint32_t>(view.cells.size());
                view.cells.push_back({static_cast<std::uint32_t>(reader), sign});
            }
            shown[column] = cell_of_[sign];
        }
        const std::size_t cells = view.cells.size() - first_cell;
        children_.assign(lumps * cells, kNone);
        lumps = 0;
        for (std::size_t column = 0; column < columns; ++column) {
            std::uint32_t& child = children_[lump_of_[column] * cells + shown[column] - first_cell];
            const bool fresh = child == kNone;
            child = fresh ? static_cast<std::uint32_t>(lumps) : child;
            lumps += fresh;
            lump_of_[column] = child;
        }
    }

    first_column_.assign(lumps, kNone);
    next_column_.resize(columns);
    for (std::uint32_t column = 0; column < columns; ++column) {
        next_column_[column] = std::exchange(first_column_[lump_of_[column]], column);
    }
    view.lumps.reserve(lumps * (readers + 1));
    view.shares.reserve(lumps + lumps / 2);
    for (const std::uint32_t first : first_column_) {
        const std::size_t first_share = view.shares.size();
        for (std::uint32_t column = first; column != kNone; column = next_column_[column]) {
            std::size_t share = first_share;
            const Word gain = columns_.gains[column];
            while (share < view.shares.size() && view.shares[share].gain != gain) ++share;
            if (share == view.shares.size()) view.shares.push_back({gain, 0});
            view.shares[share].weight += columns_.weights[column];
        }
        for (std::size_t reader = 0; reader < readers; ++reader) {
            view.lumps.push_back(cells_shown_[reader * columns + first]);
        }
        view.lumps.push_back(static_cast<std::uint32_t>(view.shares.size()));
    }
    return view;
}

}  // namespace pyprobe::slots::merge
