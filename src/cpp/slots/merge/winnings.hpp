// What the partial spins in one state have won: each packed amount with its weight.
#pragma once

#include "support/histogram.hpp"
#include "support/interner.hpp"

namespace pyprobe::slots::merge {

// Held flat, as their number and then each amount with its N words, so one pointer can name them.
template <std::size_t N>
struct Winnings {
    const Word* words;

    std::size_t size() const { return words[0]; }

    std::pair<Word, Wide<N>> operator[](std::size_t index) const {
        const Word* at = words + 1 + index * (N + 1);
        Wide<N> weight;
        std::copy_n(at + 1, N, weight.words.begin());
        return {at[0], weight};
    }

    template <typename Visit>
    void for_each(const Visit& visit) const {
        const Word* at = words + 1;
        for (Word left = words[0]; left > 0; --left, at += N + 1) {
            Wide<N> weight;
            for (std::size_t i = 0; i < N; ++i) weight.words[i] = at[i + 1];
            visit(at[0], weight);
        }
    }

    template <typename Test>
    bool any(const Test& test) const {
        for (std::size_t index = 0; index < size(); ++index) {
            if (test(words[1 + index * (N + 1)])) return true;
        }
        return false;
    }

    // Adds them to a histogram, each raised by `gain` and weighted by `factor`.
    template <typename Adder>
    void add_to(Adder& adder, Word gain, Word factor) const {
        for_each(
            [&](Word won, Wide<N> weight) { adder.at(won + gain).add_product(weight, factor); });
    }

    static Winnings drained(Histogram<N>& histogram, std::vector<Word>& room) {
        room.resize(1 + histogram.size() * (N + 1));
        Word* out = room.data();
        *out++ = histogram.size();
        histogram.drain([&](Word won, const Wide<N>& weight) {
            *out++ = won;
            for (const Word word : weight.words) *out++ = word;
        });
        return {room.data()};
    }
};

}  // namespace pyprobe::slots::merge
