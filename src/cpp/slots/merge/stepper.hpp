// Takes one state across one reel.
#pragma once

#include "slots/merge/views.hpp"

namespace pyprobe::slots::merge {

// The weight of a lump's columns that show the same scatters; a lump's shares form a list.
struct Share {
    Word gain;
    Word weight;
    const Share* next;
};

class Stepper {
  public:
    Stepper(const Layer& layer, const SignedColumns& columns, std::size_t max_bytes)
        : layer_(layer), views_(columns, max_bytes) {}

    // Calls visit(next state, gain, shares) for each *lump*: the columns that no node of the state
    // can tell apart.
    template <typename Visit>
    void step(Words state, const Visit& visit) {
        const View& view = look(state);
        find_children(state, view);
        const std::size_t readers = heeded_.size();
        for (const Lump& lump : lump_together(view)) {
            const std::uint32_t* cells = view.shown.data() + lump.entry * readers;
            Word gain = 0;
            Words next;
            for (std::size_t reader = 0; reader < readers; ++reader) {
                gain += gains_[cells[reader]];
                const auto [first, count] = spans_[cells[reader]];
                if (count == 0) continue;
                const Words children(children_.data() + first, count);
                next = next.empty() ? children : united(next, children);
            }
            visit(next, gain, *lump.shares);
        }
    }

    // For the last reel: calls visit(gain, weight), perhaps several times for one gain.
    template <typename Visit>
    void finish(Words state, const Visit& visit) {
        const View& view = look(state);
        for_each_sum(view, gains_.data(), [&](std::size_t entry, Word gain) {
            visit(gain + view.entries[entry].gain, view.entries[entry].weight);
        });
    }

  private:
    struct Lump {
        std::size_t entry;
        Word key;
        Share* shares;
    };

    const View& look(Words state);
    void find_children(Words state, const View& view);
    std::span<const Lump> lump_together(const View& view);

    // Calls visit(entry, the sum of `values` over its cells).
    template <typename Visit>
    void for_each_sum(const View& view, const Word* values, const Visit& visit) const {
        const auto run = [&](auto readers) {
            const std::uint32_t* cells = view.shown.data();
            for (std::size_t entry = 0, count = view.entries.size(); entry < count; ++entry) {
                Word sum = 0;
                for (std::size_t reader = 0; reader < readers; ++reader) sum += values[*cells++];
                visit(entry, sum);
            }
        };
        switch (heeded_.size()) {
            case 2:
                return run(std::integral_constant<std::size_t, 2>());
            case 3:
                return run(std::integral_constant<std::size_t, 3>());
            case 4:
                return run(std::integral_constant<std::size_t, 4>());
            default:
                return run(heeded_.size());
        }
    }

    Words united(Words a, Words b) {
        if (a.data() == unions_[0].data()) unions_[0].swap(unions_[1]);
        std::vector<Word>& room = unions_[0];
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
    std::vector<Word> view_key_;

    // For each reader: the signs that it heeds, and where its nodes start.
    std::vector<Word> heeded_;
    std::vector<std::size_t> starts_;

    // For each cell: what its reader's nodes gain and become.
    std::vector<Word> gains_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> spans_;
    std::vector<Word> children_;
    std::vector<Word> digits_;

    std::vector<std::uint32_t> lump_of_;  // By key, from 1; all 0 between calls.
    std::vector<Lump> lumps_;
    std::vector<Share> shares_;
    std::array<std::vector<Word>, 2> unions_;
};

}  // namespace pyprobe::slots::merge
