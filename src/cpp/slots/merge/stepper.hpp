// Takes one state across one reel: to each lump's next state and gain.
#pragma once

#include "slots/merge/views.hpp"

namespace pyprobe::slots::merge {

using Shares = std::span<const View::Share>;

class Stepper {
  public:
    Stepper(const Layer& layer, const SignedColumns& columns, std::size_t max_bytes)
        : layer_(layer), views_(columns, max_bytes) {}

    // Calls visit(next state, gain, shares) for each lump of columns.
    template <typename Visit>
    void step(Words state, const Visit& visit) {
        const View& view = prepare(state);
        const std::size_t readers = starts_.size() - 1;
        std::size_t first_share = 0;
        for (std::size_t at = 0; at < view.lumps.size(); at += readers + 1) {
            Word gain = 0;
            Words next;
            for (std::size_t reader = 0; reader < readers; ++reader) {
                const Effect& effect = effects_[view.lumps[at + reader]];
                gain += effect.gain;
                if (effect.count == 0) continue;
                const Words children(children_.data() + effect.first, effect.count);
                next = next.empty() ? children : united(next, children, unions_[reader]);
            }
            const std::size_t end = view.lumps[at + readers];
            visit(next, gain, Shares(view.shares.data() + first_share, end - first_share));
            first_share = end;
        }
    }

  private:
    // What the nodes of one reader do, all together, on one cell.
    struct Effect {
        Word gain;
        std::uint32_t first;
        std::uint32_t count;
    };

    const View& prepare(Words state);

    static Words united(Words a, Words b, std::vector<Word>& room) {
        if (room.size() < a.size() + b.size()) room.resize(a.size() + b.size());
        Word* out = room.data();
        std::size_t i = 0;
        std::size_t j = 0;
        while (i < a.size() && j < b.size()) {
            const Word x = a[i];
            const Word y = b[j];
            const bool same = held::same_node(x, y);
            *out++ = same ? x + held::copies(y) : std::min(x, y);
            i += same | (x < y);
            j += same | (y < x);
        }
        while (i < a.size()) *out++ = a[i++];
        while (j < b.size()) *out++ = b[j++];
        return {room.data(), out};
    }

    const Layer& layer_;
    Views views_;
    std::vector<Word> heeded_;
    std::vector<std::size_t> starts_;
    std::vector<Effect> effects_;
    std::vector<Word> children_;
    std::vector<std::vector<Word>> unions_;
};

}  // namespace pyprobe::slots::merge
