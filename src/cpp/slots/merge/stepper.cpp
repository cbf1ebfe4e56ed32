#include "slots/merge/stepper.hpp"

namespace pyprobe::slots::merge {

namespace {
constexpr Word kMostKeys = Word{1} << 16;
}

Stepper::Stepper(const Layer& nodes, const SignedColumns& reel, std::size_t max_bytes)
    : layer(nodes),
      columns(reel),
      views(reel, max_bytes),
      gains(reel.cells()),
      spans_(reel.cells()),
      digits_(reel.cells()),
      lumps_(reel.weights.size()),
      shares_(reel.weights.size()) {}

const View& Stepper::look(Words state) {
    Heed heed;
    for (const Word entry : state) heed.slots |= bit_for(held::slot(entry));
    readers_.clear();
    std::size_t at = 0;
    for_each_in(heed.slots, columns.slots(), [&](std::size_t slot) {
        Word* row = gains.data() + columns.first_cells[slot];
        std::fill_n(row, columns.signs_in(slot), 0);
        const std::size_t first = at;
        Word heeded = 0;
        for (; at < state.size() && held::slot(state[at]) == slot; ++at) {
            heeded |= layer.add_gains(state[at], row);
        }
        readers_.push_back({slot, state.subspan(first, at - first), heeded});
        heed.signs |= heeded;
    });
    return views.of(heed);
}

void Stepper::find_children() {
    children_.clear();
    std::pair<std::size_t, std::size_t>* open = nullptr;
    const auto close = [&] {
        if (open == nullptr) return;
        held::normalize(children_, open->first);
        open->second = children_.size() - open->first;
        open = nullptr;
    };
    for_each_child(
        [&](std::size_t cell) {
            close();
            open = &spans_[cell];
            open->first = children_.size();
        },
        [&](Word child) { children_.push_back(child); },
        [&](std::size_t cell, std::size_t blank) {
            close();
            spans_[cell] = spans_[blank];
        });
    close();
}

// A view tells apart what any slot heeds. A key in mixed radix, with a digit for each slot, tells
// apart only what each one does. Returns the number of keys, or more than kMostKeys.
Word Stepper::key_cells() {
    Word keys = 1;
    for (const Reader& reader : readers_) {
        if (keys > kMostKeys) break;
        const Word place = keys;
        Word* digits = digits_.data() + columns.first_cells[reader.slot];
        std::fill_n(digits, columns.signs_in(reader.slot), 0);
        for_each_in(reader.heeded, columns.signs_in(reader.slot),
                    [&](std::size_t sign) { digits[sign] = std::exchange(keys, keys + place); });
    }
    return keys;
}

std::span<const Lump> Stepper::lumps(const View& view) {
    const Word keys = key_cells();
    const bool keyed = keys <= kMostKeys;
    lump_of_.resize(std::max<std::size_t>(lump_of_.size(), keyed ? keys : view.entries.size()));
    std::uint32_t count = 0;
    Share* spare = shares_.data();
    const auto add = [&](std::size_t number, Word key) {
        const View::Entry& entry = view.entries[number];
        if (lump_of_[key] == 0) {
            *spare = {entry.gain, entry.weight, nullptr};
            lumps_[count] = {view.cells.data() + number * view.slots, key, spare++};
            lump_of_[key] = ++count;
            return;
        }
        Share*& latest = lumps_[lump_of_[key] - 1].shares;
        if (latest->gain == entry.gain) {
            latest->weight += entry.weight;
        } else {
            *spare = {entry.gain, entry.weight, latest};
            latest = spare++;
        }
    };
    if (keyed) {
        view.for_each_sum(digits_.data(), add);
    } else {
        for (std::size_t i = 0; i < view.entries.size(); ++i) add(i, view.entries[i].look);
    }
    const std::span made(lumps_.data(), count);
    for (const Lump& lump : made) lump_of_[lump.key] = 0;
    return made;
}

}  // namespace pyprobe::slots::merge
