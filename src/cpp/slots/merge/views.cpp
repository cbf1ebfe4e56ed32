#include "slots/merge/views.hpp"

namespace pyprobe::slots::merge {

namespace {
constexpr std::uint32_t kNone = UINT32_MAX;
}

const View& Views::add(Heed heed) {
    if (bytes_ > max_bytes_) {
        views_.clear();
        bytes_ = 0;
        known_.clear();
        known_.intern(std::array{heed.slots, heed.signs});
    }
    const std::size_t columns = columns_.weights.size();
    numbers_.assign(find_looks(heed), kNone);  // Each look's latest entry.
    firsts_.clear();
    entries_.clear();
    for (std::uint32_t column = 0; column < columns; ++column) {
        std::uint32_t& entry = numbers_[look_of_[column]];
        if (entry == kNone || entries_[entry].gain != columns_.gains[column]) {
            entry = static_cast<std::uint32_t>(entries_.size());
            entries_.push_back({columns_.gains[column], 0, look_of_[column]});
            firsts_.push_back(column);
        }
        entries_[entry].weight += columns_.weights[column];
    }

    View& view = views_.emplace_back();
    view.slots = cells_.size() / columns;
    view.entries = entries_;
    view.cells.resize(firsts_.size() * view.slots);
    for (std::size_t entry = 0; entry < firsts_.size(); ++entry) {
        for (std::size_t slot = 0; slot < view.slots; ++slot) {
            view.cells[entry * view.slots + slot] = cells_[slot * columns + firsts_[entry]];
        }
    }
    bytes_ += 4 * sizeof(View) + entries_.size() * (sizeof(View::Entry) + 2 * view.slots);
    return view;
}

// Each slot splits the looks so far by the sign that it shows. Returns their number.
std::size_t Views::find_looks(Heed heed) {
    const std::size_t columns = columns_.weights.size();
    look_of_.assign(columns, 0);
    cells_.clear();
    std::uint32_t looks = 1;
    for (std::size_t slot = 0; slot < columns_.slots(); ++slot) {
        if ((heed.slots & bit_for(slot)) == 0) continue;
        const std::size_t signs = columns_.signs_in(slot);
        numbers_.assign(looks * signs, kNone);
        looks = 0;
        cells_.resize(cells_.size() + columns);
        const auto cells = std::span(cells_).last(columns);
        for (std::size_t column = 0; column < columns; ++column) {
            std::size_t sign = columns_.signs[column * columns_.slots() + slot];
            sign *= (heed.signs & bit_for(sign)) != 0;
            cells[column] = static_cast<std::uint16_t>(columns_.first_cells[slot] + sign);
            std::uint32_t& number = numbers_[look_of_[column] * signs + sign];
            const bool fresh = number == kNone;
            look_of_[column] = number = fresh ? looks : number;
            looks += fresh;
        }
    }
    return looks;
}

}  // namespace pyprobe::slots::merge
