#include "slots/merge/stepper.hpp"

#include <bit>

namespace pyprobe::slots::merge {

namespace {
constexpr Word kMostKeys = Word{1} << 16;
}

const View& Stepper::look(Words state) {
    view_key_.assign(1, 0);
    heeded_.clear();
    starts_.clear();
    for (std::size_t at = 0; at < state.size(); ++at) {
        if (at == 0 || held::slot(state[at]) != held::slot(state[at - 1])) {
            view_key_.push_back(held::slot(state[at]));
            heeded_.push_back(0);
            starts_.push_back(at);
        }
        heeded_.back() |= layer_.nodes[held::node(state[at])].heeded;
    }
    starts_.push_back(state.size());
    for (const Word signs : heeded_) view_key_[0] |= signs;
    const View& view = views_.of(view_key_);

    // A node gains nothing on sign 0, so only the few signs that it heeds need a visit.
    gains_.assign(view.cells.size(), 0);
    for (std::size_t reader = 0; reader < heeded_.size(); ++reader) {
        const std::uint32_t* cell_of = view.cell_of.data() + view.first_signs[reader];
        for (std::size_t at = starts_[reader]; at < starts_[reader + 1]; ++at) {
            const Node& node = layer_.nodes[held::node(state[at])];
            const Word copies = held::copies(state[at]);
            for_each_sign(node, [&](std::size_t sign) {
                gains_[cell_of[sign]] += layer_.moves[node.first_move + sign].gain * copies;
            });
        }
    }
    return view;
}

void Stepper::find_children(Words state, const View& view) {
    spans_.resize(view.cells.size());
    children_.clear();
    std::size_t blank = 0;
    for (std::size_t cell = 0; cell < view.cells.size(); ++cell) {
        const auto [reader, sign] = view.cells[cell];
        if (sign == 0) {
            blank = cell;
        } else if ((heeded_[reader] & sign_bit(sign)) == 0) {
            spans_[cell] = spans_[blank];
            continue;
        }
        const std::size_t first = children_.size();
        for (std::size_t at = starts_[reader]; at < starts_[reader + 1]; ++at) {
            const Node& node = layer_.nodes[held::node(state[at])];
            // A node that heeds nothing sits in slot 0, whatever signs it was made with.
            const Move& move = layer_.moves[node.first_move + (node.heeded != 0 ? sign : 0)];
            for (const Word child : layer_.children_of(move)) {
                children_.push_back(held::times(child, held::copies(state[at])));
            }
        }
        held::normalize(children_, first);
        spans_[cell] = {static_cast<std::uint32_t>(first),
                        static_cast<std::uint32_t>(children_.size() - first)};
    }
}

std::span<const Stepper::Lump> Stepper::lump_together(const View& view) {
    // The view tells apart what any reader heeds. A key in mixed radix, with a digit for each
    // reader, tells apart only what each one does.
    digits_.resize(view.cells.size());
    Word place = 1;
    Word keys = 1;
    bool coarser = false;
    for (std::size_t cell = 0; cell < view.cells.size() && keys <= kMostKeys; ++cell) {
        const auto [reader, sign] = view.cells[cell];
        if (sign == 0) place = keys;
        const bool heeds = sign != 0 && (heeded_[reader] & sign_bit(sign)) != 0;
        digits_[cell] = heeds ? keys : 0;
        keys += heeds ? place : 0;
        coarser |= sign != 0 && !heeds;
    }
    coarser &= keys <= kMostKeys;

    const std::size_t entries = view.entries.size();
    lump_of_.resize(std::max<std::size_t>(lump_of_.size(), coarser ? keys : entries));
    lumps_.resize(std::max(lumps_.size(), entries));
    shares_.resize(lumps_.size());
    std::uint32_t lumps = 0;
    Share* spare = shares_.data();
    const auto add = [&](std::size_t entry, Word key) {
        const auto [gain, weight] = view.entries[entry];
        if (lump_of_[key] == 0) {
            lumps_[lumps] = {entry, key, &(*spare++ = {gain, weight, nullptr})};
            lump_of_[key] = ++lumps;
            return;
        }
        Share*& latest = lumps_[lump_of_[key] - 1].shares;
        if (latest->gain == gain) {
            latest->weight += weight;
        } else {
            latest = &(*spare++ = {gain, weight, latest});
        }
    };
    if (coarser) {
        for_each_sum(view, digits_.data(), add);
    } else {
        for (std::size_t entry = 0; entry < entries; ++entry) add(entry, view.looks[entry]);
    }
    const std::span made(lumps_.data(), lumps);
    for (const Lump& lump : made) lump_of_[lump.key] = 0;
    return made;
}

}  // namespace pyprobe::slots::merge
