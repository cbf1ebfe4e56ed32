#include "slots/merge/views.hpp"

namespace pyprobe::slots::merge {

namespace {
constexpr std::uint32_t kNone = UINT32_MAX;
}

const View& Views::of(Words key) {
    if (bytes_ > max_bytes_) {
        known_.clear();
        views_.clear();
        bytes_ = 0;
    }
    const std::size_t number = known_.intern(key);
    if (number == views_.size()) {
        const View& view = views_.emplace_back(make(key[0], key.subspan(1)));
        bytes_ += 3 * sizeof(View) + 2 * view.cell_of.capacity() * sizeof(View::Cell) +
                  view.entries.size() * (sizeof(View::Entry) + key.size() * sizeof(std::uint32_t));
    }
    return views_[number];
}

View Views::make(Word heeded, Words slots) {
    View view;
    const std::size_t readers = slots.size();
    const std::size_t columns = columns_.weights.size();
    look_of_.assign(columns, 0);
    shown_.resize(columns * readers);
    std::uint32_t looks = 1;
    // Each reader splits the looks so far by the cell that it sees.
    for (std::uint32_t reader = 0; reader < readers; ++reader) {
        const auto first_cell = static_cast<std::uint32_t>(view.cells.size());
        const std::size_t sign_count = columns_.sign_counts[slots[reader]];
        view.first_signs.push_back(static_cast<std::uint32_t>(view.cell_of.size()));
        view.cell_of.insert(view.cell_of.end(), sign_count, first_cell);
        const auto cell_of = std::span(view.cell_of).last(sign_count);
        view.cells.push_back({reader, 0});
        for (std::uint32_t sign = 1; sign < cell_of.size(); ++sign) {
            if ((heeded & sign_bit(sign)) == 0) continue;
            cell_of[sign] = static_cast<std::uint32_t>(view.cells.size());
            view.cells.push_back({reader, sign});
        }
        const std::size_t cells = view.cells.size() - first_cell;
        numbers_.assign(looks * cells, kNone);
        looks = 0;
        const std::uint32_t* signs = columns_.signs.data() + slots[reader];
        for (std::size_t column = 0; column < columns; ++column) {
            const std::uint32_t cell = cell_of[signs[column * columns_.slots]];
            shown_[column * readers + reader] = cell;
            std::uint32_t& number = numbers_[look_of_[column] * cells + cell - first_cell];
            const bool fresh = number == kNone;
            look_of_[column] = number = fresh ? looks : number;
            looks += fresh;
        }
    }

    numbers_.assign(looks, kNone);  // Now each look's latest entry.
    firsts_.clear();
    entries_.clear();
    for (std::uint32_t column = 0; column < columns; ++column) {
        std::uint32_t& entry = numbers_[look_of_[column]];
        if (entry == kNone || entries_[entry].gain != columns_.gains[column]) {
            entry = static_cast<std::uint32_t>(entries_.size());
            entries_.push_back({columns_.gains[column], 0});
            firsts_.push_back(column);
        }
        entries_[entry].weight += columns_.weights[column];
    }
    view.entries = entries_;
    view.looks.resize(firsts_.size());
    view.shown.resize(firsts_.size() * readers);
    for (std::size_t entry = 0; entry < firsts_.size(); ++entry) {
        view.looks[entry] = look_of_[firsts_[entry]];
        for (std::size_t reader = 0; reader < readers; ++reader) {
            view.shown[entry * readers + reader] = shown_[firsts_[entry] * readers + reader];
        }
    }
    return view;
}

}  // namespace pyprobe::slots::merge
