#include "slots/merge/stepper.hpp"

namespace pyprobe::slots::merge {

const View& Stepper::prepare(Words state) {
    heeded_.clear();
    starts_.clear();
    for (std::size_t at = 0; at < state.size(); ++at) {
        if (at == 0 || held::slot(state[at]) != held::slot(state[at - 1])) {
            heeded_.push_back(held::slot(state[at]));
            heeded_.push_back(0);
            starts_.push_back(at);
        }
        heeded_.back() |= layer_.nodes[held::node(state[at])].heeded;
    }
    if (unions_.size() < starts_.size()) unions_.resize(starts_.size());
    starts_.push_back(state.size());

    const View& view = views_.of(heeded_);
    effects_.clear();
    children_.clear();
    for (const auto [reader, sign] : view.cells) {
        const std::size_t first = children_.size();
        Word gain = 0;
        for (std::size_t at = starts_[reader]; at < starts_[reader + 1]; ++at) {
            const std::size_t node = held::node(state[at]);
            const Word copies = held::copies(state[at]);
            // A node that passed from another slot may have fewer signs, but heeds none.
            const bool heeds = (layer_.nodes[node].heeded & sign_bit(sign)) != 0;
            const Move& move = layer_.move(node, heeds ? sign : 0);
            gain += move.gain * copies;
            for (const Word child : layer_.children_of(move)) {
                children_.push_back(held::times(child, copies));
            }
        }
        held::normalize(children_, first);
        effects_.push_back({gain, static_cast<std::uint32_t>(first),
                            static_cast<std::uint32_t>(children_.size() - first)});
    }
    return view;
}

}  // namespace pyprobe::slots::merge
