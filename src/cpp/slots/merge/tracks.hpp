// Tracks: small automata that read one reel after another and give out winnings.
//
// A track reads one *slot* of each column: a row for a line, or a summary of the whole column for
// a target. What a slot can show is numbered as *signs*, and sign 0 is "nothing that fits".
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <exception>
#include <utility>
#include <vector>

#include "support/interner.hpp"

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

inline constexpr std::size_t kMaxSlots = 256;

// Some copies of a node in one word, so that sorting groups them by slot and then by node.
namespace held {
inline constexpr unsigned kCopyBits = 34;
inline constexpr unsigned kNodeBits = 22;
inline constexpr Word kMaxCopies = (Word{1} << kCopyBits) - 1;
inline constexpr std::size_t kMaxNodes = std::size_t{1} << kNodeBits;

inline Word make(std::size_t slot, std::size_t node, Word copies) {
    return (((Word{slot} << kNodeBits) | node) << kCopyBits) | copies;
}
inline Word copies(Word entry) {
    return entry & kMaxCopies;
}
inline std::size_t node(Word entry) {
    return (entry >> kCopyBits) & (kMaxNodes - 1);
}
inline std::size_t slot(Word entry) {
    return entry >> (kCopyBits + kNodeBits);
}
inline bool same_node(Word a, Word b) {
    return (a ^ b) <= kMaxCopies;
}
inline Word times(Word entry, Word factor) {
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
}  // namespace held

// What a node does on one sign. Gains may wrap below 0, but no running total does.
struct Move {
    Word gain;
    std::uint32_t first_child;
    std::uint32_t children;
};

// A bit for each sign; the signs from 63 up share the last.
inline Word sign_bit(std::size_t sign) {
    return Word{1} << std::min<std::size_t>(sign, 63);
}

struct Node {
    std::size_t first_move;
    Word heeded;  // The signs on which it does not do what it does on sign 0.
    std::size_t signs;
};

template <typename Visit>
void for_each_sign(const Node& node, const Visit& visit) {
    for (Word bits = node.heeded & (sign_bit(63) - 1); bits != 0; bits &= bits - 1) {
        visit(static_cast<std::size_t>(std::countr_zero(bits)));
    }
    if (node.heeded < sign_bit(63)) return;
    for (std::size_t sign = 63; sign < node.signs; ++sign) visit(sign);
}

// The nodes that wait for one reel.
struct Layer {
    std::vector<Node> nodes;
    std::vector<Move> moves;
    std::vector<Word> children;

    const Move& move(std::size_t node, std::size_t sign) const {
        return moves[nodes[node].first_move + sign];
    }

    Words children_of(const Move& move) const {
        return {children.data() + move.first_child, move.children};
    }

    void add_move(Word gain, Words next) {
        if (children.size() + next.size() > UINT32_MAX) throw DoesNotFit();
        moves.push_back({gain, static_cast<std::uint32_t>(children.size()),
                         static_cast<std::uint32_t>(next.size())});
        children.insert(children.end(), next.begin(), next.end());
    }

    std::size_t bytes() const { return (moves.size() * 2 + children.size()) * sizeof(Word); }
};

// A multiset of nodes in the first layer, with what is won whatever the reels show.
struct Tracks {
    std::vector<Layer> layers;
    std::vector<Word> roots;
    Word gain = 0;
};

// A reel's distinct columns as the tracks read them, by gain.
struct SignedColumns {
    std::size_t slots = 0;
    std::vector<std::size_t> sign_counts;  // For each slot.
    std::vector<std::uint32_t> signs;      // `slots` for each column.
    std::vector<Word> gains;               // The column's scatters, packed.
    std::vector<Word> weights;
};

}  // namespace pyprobe::slots::merge
