// Tracks: small automata that read one reel after another and give out winnings.
//
// A track reads one *field* of each column: a row for a line, or a summary of the whole column for
// a target. What a field can show is numbered as *letters*, and letter 0 is "nothing that fits".
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <utility>
#include <vector>

#include "support/interner.hpp"
#include "support/invariant.hpp"

namespace pyprobe::slots::merge {

// The merge cannot hold this game in its words or its memory budget; the scan can.
struct DoesNotFit : std::exception {};

inline Word checked_sum(Word a, Word b) {
    if (a + b < a) throw DoesNotFit();
    return a + b;
}

inline Word checked_product(Word a, Word b) {
    const DoubleWord product = multiply(a, b);
    if (product.high != 0) throw DoesNotFit();
    return product.low;
}

inline constexpr std::size_t kMaxFields = 256;

// Some copies of a node in one word, so that sorting groups them by field and then by node.
namespace copied {
inline constexpr unsigned kCopyBits = 34;
inline constexpr unsigned kNodeBits = 22;
inline constexpr Word kMaxCopies = (Word{1} << kCopyBits) - 1;
inline constexpr std::size_t kMaxNodes = std::size_t{1} << kNodeBits;

inline Word make(std::size_t field, std::size_t node, Word copies) {
    PYPROBE_INVARIANT(field < kMaxFields && node < kMaxNodes && copies <= kMaxCopies);
    return (((Word{field} << kNodeBits) | node) << kCopyBits) | copies;
}
inline Word copies(Word entry) {
    return entry & kMaxCopies;
}
inline std::size_t node(Word entry) {
    return (entry >> kCopyBits) & (kMaxNodes - 1);
}
inline std::size_t field(Word entry) {
    return entry >> (kCopyBits + kNodeBits);
}
inline bool same_node(Word a, Word b) {
    return (a ^ b) <= kMaxCopies;
}
inline Word times(Word entry, Word factor) {
    PYPROBE_INVARIANT(factor > 0 && copies(entry) <= kMaxCopies / factor);
    return entry + copies(entry) * (factor - 1);
}

// Sorts entries[from...] and adds up the copies of each node.
inline void normalize(std::vector<Word>& entries, std::size_t from = 0) {
    if (entries.size() < from + 2) return;
    std::sort(entries.begin() + static_cast<std::ptrdiff_t>(from), entries.end());
    std::size_t last = from;
    for (std::size_t i = from + 1; i < entries.size(); ++i) {
        if (same_node(entries[last], entries[i])) {
            entries[last] += copies(entries[i]);
        } else {
            entries[++last] = entries[i];
        }
    }
    entries.resize(last + 1);
}
}  // namespace copied

// In a set of letters or of fields each has a bit, and those from 63 up share the last.
inline Word bit_for(std::size_t number) {
    return Word{1} << std::min<std::size_t>(number, 63);
}

// Calls visit(number) for the set's members below `end`.
template <typename Visit>
void for_each_in(Word set, std::size_t end, const Visit& visit) {
    for (Word bits = set & (bit_for(63) - 1); bits != 0; bits &= bits - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(bits)));
    }
    if (set < bit_for(63)) return;
    for (std::size_t number = 63; number < end; ++number) visit(number);
}

// The nodes that wait for one reel. A node has a *move* for each letter: a gain, and children.
// Gains may wrap below 0, but no running total does.
struct Layer {
    struct Node {
        std::size_t first_move;
        std::size_t letters;
        Word relevant;  // The letters on which it does not do what it does on letter 0.
    };

    std::vector<Node> nodes;
    std::vector<Word> gains;                                            // By move.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> child_ranges;  // By move, in `children`.
    std::vector<Word> children;

    // A node that depends on nothing has only letter 0, whichever field it sits in.
    std::size_t move_on(std::size_t node, std::size_t letter) const {
        PYPROBE_INVARIANT(node < nodes.size());
        return nodes[node].first_move + (letter < nodes[node].letters ? letter : 0);
    }

    Word gain_on(std::size_t node, std::size_t letter) const {
        return gains[move_on(node, letter)];
    }

    Words children_on(std::size_t node, std::size_t letter) const {
        const auto [first, count] = child_ranges[move_on(node, letter)];
        return {children.data() + first, count};
    }

    // True only if the node does on this letter what it does on letter 0.
    bool same_as_blank(std::size_t node, std::size_t letter) const {
        const std::size_t blank = nodes[node].first_move;
        return gains[blank + letter] == gains[blank] &&
               child_ranges[blank + letter] == child_ranges[blank];
    }

    // Adds an entry's gain on each letter to `row`, and returns the letters that it depends on.
    Word add_gains(Word entry, Word* row) const {
        const auto [first_move, letters, relevant] = nodes[copied::node(entry)];
        const Word* own = gains.data() + first_move;
        for (std::size_t letter = 0; letter < letters; ++letter)
            row[letter] += own[letter] * copied::copies(entry);
        return relevant;
    }

    void add_move(Word gain, Words next) {
        gains.push_back(gain);
        child_ranges.push_back(keep(next));
    }

    // Adds a node that does the same on every letter, until set_move() says otherwise.
    void add_node(std::size_t letters, Word relevant, Words next) {
        nodes.push_back({gains.size(), letters, relevant});
        gains.resize(gains.size() + letters);
        child_ranges.resize(gains.size(), keep(next));
    }

    // For the last node.
    void set_move(std::size_t letter, Word gain, Words next) {
        gains[nodes.back().first_move + letter] = gain;
        child_ranges[nodes.back().first_move + letter] = keep(next);
    }

    std::pair<std::uint32_t, std::uint32_t> keep(Words next) {
        if (next.empty()) return {};
        if (children.size() + next.size() > UINT32_MAX) throw DoesNotFit();
        const auto first = static_cast<std::uint32_t>(children.size());
        children.insert(children.end(), next.begin(), next.end());
        return {first, static_cast<std::uint32_t>(next.size())};
    }

    std::size_t bytes() const { return (gains.size() * 2 + children.size()) * sizeof(Word); }
};

// A multiset of nodes in the first layer, with what is won whatever the reels show.
struct Tracks {
    std::vector<Layer> layers;
    std::vector<Word> roots;
    Word gain = 0;
};

// A reel's distinct columns as the tracks read them, by gain. An *input* is a letter in a field.
struct ReelLetters {
    std::vector<std::size_t> first_inputs{0};  // For each field, and then their number.
    std::vector<std::uint32_t> letters;        // For each column, one a field.
    std::vector<Word> gains;                   // What the column adds to the packed digits.
    std::vector<Word> scatter_gains;           // The part of that in the scatters' digits.
    std::vector<Word> weights;

    std::size_t fields() const { return first_inputs.size() - 1; }
    std::size_t inputs() const { return first_inputs.back(); }
    std::size_t letters_in(std::size_t field) const {
        return first_inputs[field + 1] - first_inputs[field];
    }
};

}  // namespace pyprobe::slots::merge
