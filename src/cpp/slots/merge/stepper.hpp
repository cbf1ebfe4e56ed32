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

// The columns that no node of a state can tell apart.
struct Lump {
    const std::uint16_t* cells;  // Those of any one of them.
    Word key;
    Share* shares;
};

class Stepper {
  public:
    Stepper(const Layer& nodes, const SignedColumns& reel, std::size_t max_bytes);

    // Works out the gain of each cell. What follows is about the state last looked at.
    const View& look(Words state);

    std::span<const Lump> lumps(const View& view);

    // Calls visit(next state, gain, shares) for each lump.
    template <typename Visit>
    void step(Words state, const Visit& visit) {
        const View& view = look(state);
        find_children();
        for (const Lump& lump : lumps(view)) {
            Word gain = 0;
            Words next;
            for (const std::uint16_t cell : std::span(lump.cells, view.slots)) {
                gain += gains[cell];
                const auto [first, count] = spans_[cell];
                if (count == 0) continue;
                const Words children(children_.data() + first, count);
                next = next.empty() ? children : united(next, children);
            }
            visit(next, gain, *lump.shares);
        }
    }

    // Calls start(cell) for each cell that the state tells from others, and then visit(entry) for
    // what the nodes become there. Calls same(cell, blank cell) for the slot's other cells.
    template <typename Start, typename Visit, typename Same>
    void for_each_child(const Start& start, const Visit& visit, const Same& same) const {
        for (const Reader& reader : readers_) {
            const std::size_t blank = columns.first_cells[reader.slot];
            for (std::size_t sign = 0; sign < columns.signs_in(reader.slot); ++sign) {
                if (sign != 0 && (reader.heeded & bit_for(sign)) == 0) {
                    same(blank + sign, blank);
                    continue;
                }
                start(blank + sign);
                for (const Word entry : reader.entries) {
                    for (const Word child : layer.children_on(held::node(entry), sign)) {
                        visit(held::times(child, held::copies(entry)));
                    }
                }
            }
        }
    }

    const Layer& layer;
    const SignedColumns& columns;
    Views views;
    std::vector<Word> gains;  // By cell.

  private:
    // The nodes that read one slot.
    struct Reader {
        std::size_t slot;
        Words entries;
        Word heeded;
    };

    void find_children();
    Word key_cells();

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

    std::vector<Reader> readers_;
    std::vector<std::pair<std::size_t, std::size_t>> spans_;  // By cell, in `children_`.
    std::vector<Word> children_;
    std::vector<Word> digits_;            // By cell.
    std::vector<std::uint32_t> lump_of_;  // By key, from 1; all 0 between calls.
    std::vector<Lump> lumps_;
    std::vector<Share> shares_;
    std::array<std::vector<Word>, 2> unions_;
};

}  // namespace pyprobe::slots::merge
