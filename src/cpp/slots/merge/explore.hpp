// From a rule to its track: every state that the rule can reach, and no merging yet.
#pragma once

#include "slots/merge/packing.hpp"
#include "slots/merge/tracks.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::merge {

// What a rule is told to read, and where it puts what follows.
class Outcome {
  public:
    explicit Outcome(Interner& next_states) : next_states_(next_states) {}

    void pay(Prize prize) {
        prize_ = {checked_sum(prize_.credits, prize.credits), prize_.awards + prize.awards};
    }

    void go_on(Words state, Word copies = 1) {
        const std::size_t node = next_states_.intern(state);
        copies_ = checked_sum(copies_, copies);
        if (node >= held::kMaxNodes || copies_ > held::kMaxCopies) throw DoesNotFit();
        children_.push_back(held::make(0, node, copies));
    }

    void move_to(Layer& layer, const Packing& packing) {
        held::normalize(children_);
        layer.add_move(packing.pack(prize_), children_);
        children_.clear();
        prize_ = {};
        copies_ = 0;
    }

  private:
    Interner& next_states_;
    Prize prize_;
    Word copies_ = 0;
    std::vector<Word> children_;
};

struct Workshop {
    const Packing& packing;
    std::size_t max_bytes;
    const Control& control;
};

// A rule has signs(layer), and step(layer, state, sign, outcome), which goes on no further than
// the last layer. Its first state is empty.
template <typename Rule>
Tracks explore(Rule& rule, std::size_t layers, const Workshop& workshop) {
    Tracks tracks{std::vector<Layer>(layers), {held::make(0, 0, 1)}};
    Interner states;
    states.intern({});
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < layers; ++index) {
        Layer& layer = tracks.layers[index];
        Interner next_states;
        Outcome outcome(next_states);
        for (std::size_t state = 0; state < states.size(); ++state) {
            workshop.control.check();
            if (bytes + layer.bytes() + next_states.bytes() > workshop.max_bytes)
                throw DoesNotFit();
            layer.nodes.push_back({layer.gains.size(), rule.signs(index), 0});
            for (std::size_t sign = 0; sign < rule.signs(index); ++sign) {
                rule.step(index, states[state], sign, outcome);
                outcome.move_to(layer, workshop.packing);
            }
        }
        bytes += layer.bytes();
        states = std::move(next_states);
    }
    return tracks;
}

}  // namespace pyprobe::slots::merge
