// Takes one state across one reel.
#pragma once

#include "slots/merge/views.hpp"

namespace pyprobe::slots::merge {

// The weight of a class's columns that add the same digits; a class's shares form a list.
struct Share {
    Word gain;
    Word weight;
    const Share* next;
};

// The columns that no node of a state can tell apart.
struct ColumnClass {
    const std::uint16_t* inputs;  // Those of any one of them.
    Word key;
    Share* shares;
};

// What a state becomes on one class of columns: the union of two sorted lists of entries.
struct NextState {
    Words first;
    Words second;
    Word hash = 0;
    Word gain = 0;

    std::size_t most_entries() const { return first.size() + second.size(); }

    // Returns the end of what it wrote.
    Word* write(Word* out) const {
        const Word* a = first.data();
        const Word* b = second.data();
        const Word* const a_end = a + first.size();
        const Word* const b_end = b + second.size();
        while (a != a_end && b != b_end) {
            const Word x = *a;
            const Word y = *b;
            const bool joined = copied::same_node(x, y);
            *out++ = joined ? x + copied::copies(y) : std::min(x, y);
            a += joined | (x < y);
            b += joined | (y < x);
        }
        const Word* const end = a != a_end ? a_end : b_end;
        for (const Word* rest = a != a_end ? a : b; rest != end; ++rest) *out++ = *rest;
        return out;
    }
};

class Stepper {
  public:
    Stepper(const Layer& nodes, const ReelLetters& reel, std::size_t max_bytes);

    // Finds the state's view. What follows is about the state last read.
    const View& read(Words state, bool scatters);

    // Reads the state, and works out the gain of each input.
    const View& focus(Words state, bool scatters);

    // The letters that the state depends on, in any field.
    Word letters_of(Words state) const {
        Word letters = 0;
        for (const Word entry : state) letters |= layer.nodes[copied::node(entry)].relevant;
        return letters;
    }

    // Equal for states that have the same groups, and near for those that read the same letters.
    std::uint32_t order_of(Words state, bool scatters);

    std::span<const ColumnClass> classes(const View& view);

    // The view's entries of one class that add the same digits.
    std::span<const ColumnGroup> groups(const View& view);

    // Calls visit(next state, shares) for each class.
    template <typename Visit>
    void step(Words state, bool scatters, const Visit& visit) {
        const View& view = read(state, scatters);
        find_children();
        for (const ColumnClass& alike : classes(view)) {
            NextState next;
            for (const std::uint16_t input : std::span(alike.inputs, view.fields)) {
                const Children& children = children_of_[input];
                next.gain += children.gain;
                next.hash += children.hash;
                if (children.count == 0) continue;
                next.second = next.second.empty() ? next.first : united(next);
                next.first = {children_.data() + children.first, children.count};
            }
            next.hash = hash_of({&next.hash, 1});
            visit(next, *alike.shares);
        }
    }

    // Calls visit(input, its letter, the entries that read its field) for each input that the state
    // tells from others, and alias(input, blank input) for the other inputs of those fields.
    template <typename Visit, typename Alias>
    void for_each_input(const Visit& visit, const Alias& alias) const {
        for (const Reader& reader : readers_) {
            const std::size_t blank = columns.first_inputs[reader.field];
            for (std::size_t letter = 0; letter < columns.letters_in(reader.field); ++letter) {
                if (letter == 0 || (reader.relevant & bit_for(letter)) != 0) {
                    visit(blank + letter, letter, reader.entries);
                } else {
                    alias(blank + letter, blank);
                }
            }
        }
    }

    const Layer& layer;
    const ReelLetters& columns;
    Views views;
    std::vector<Word> gains;  // By input.

  private:
    // The nodes that read one field.
    struct Reader {
        std::size_t field;
        Words entries;
        Word relevant;
    };

    // What they become on one input. The hash is linear in the copies, so that a union's is a sum.
    struct Children {
        std::size_t first = 0;  // In `children_`.
        std::size_t count = 0;
        Word hash = 0;
        Word gain = 0;
    };

    Relevance find_readers(Words state, bool scatters);
    void find_children();
    Word key_inputs();

    Words united(const NextState& next) {
        unions_[0].swap(unions_[1]);  // The last union may be one of its lists.
        std::vector<Word>& room = unions_[0];
        if (room.size() < next.most_entries()) room.resize(next.most_entries());
        return {room.data(), next.write(room.data())};
    }

    std::vector<Reader> readers_;
    std::vector<Children> children_of_;  // By input.
    std::vector<Word> children_;
    std::vector<Word> digits_;             // By input.
    std::vector<std::uint32_t> class_of_;  // By key, from 1; all 0 between calls.
    std::vector<ColumnClass> classes_;
    std::vector<Share> shares_;
    std::vector<Word> reading_;  // All that the groups depend on, for the state last read.
    std::vector<Word> grouped_reading_;
    std::span<const ColumnGroup> groups_;  // For that reading.
    std::vector<std::uint32_t> keys_;
    Grouper grouper_;
    std::array<std::vector<Word>, 2> unions_;
};

}  // namespace pyprobe::slots::merge
