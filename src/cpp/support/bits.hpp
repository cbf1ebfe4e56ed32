#pragma once

#include <array>
#include <cstring>

#include "support/words.hpp"

namespace pyprobe {

#if defined(__GNUC__)
// Within BitsOf, GCC would take this type for a plain Word.
template <std::size_t Words>
struct WordVector {
    using Type [[gnu::vector_size(8 * Words)]] = Word;
};
#endif

// A set of bits that fills a vector register of so many words.
template <std::size_t Words>
struct alignas(8 * Words) BitsOf {
    static constexpr std::size_t kWords = Words;
    static constexpr std::size_t kSize = 64 * kWords;

#if defined(__GNUC__)
    // Left to itself, the compiler takes an array word by word.
    // NOLINTNEXTLINE(readability-redundant-typename): Clang 15 and older need it.
    typename WordVector<Words>::Type words{};

    // The default copy goes in pieces, and a load of the whole then waits for them all.
    BitsOf() = default;
    BitsOf(const BitsOf& other) : words(other.words) {}
    BitsOf& operator=(const BitsOf& other) {  // NOLINT(bugprone-unhandled-self-assignment)
        words = other.words;
        return *this;
    }

    BitsOf& operator|=(const BitsOf& other) {
        words |= other.words;
        return *this;
    }
    void keep(const BitsOf& other) { words &= other.words; }
    void remove(const BitsOf& other) { words &= ~other.words; }
#else
    std::array<Word, kWords> words{};

    BitsOf& operator|=(const BitsOf& other) {
        for (std::size_t word = 0; word < kWords; ++word) words[word] |= other.words[word];
        return *this;
    }
    void keep(const BitsOf& other) {
        for (std::size_t word = 0; word < kWords; ++word) words[word] &= other.words[word];
    }
    void remove(const BitsOf& other) {
        for (std::size_t word = 0; word < kWords; ++word) words[word] &= ~other.words[word];
    }
#endif

    bool any() const {
        Word in_any = 0;
        for (std::size_t word = 0; word < kWords; ++word) in_any |= words[word];
        return in_any != 0;
    }

    // A set that is wider than the registers is kept in memory, so a hot loop goes piece by piece.
    template <std::size_t Some>
    BitsOf<Some> piece(std::size_t first) const {
        BitsOf<Some> some;
        std::memcpy(&some.words, reinterpret_cast<const Word*>(&words) + first, sizeof(some));
        return some;
    }

    template <std::size_t Some>
    void set_piece(std::size_t first, const BitsOf<Some>& some) {
        std::memcpy(reinterpret_cast<Word*>(&words) + first, &some.words, sizeof(some));
    }
};

using Bits = BitsOf<8>;

}  // namespace pyprobe
