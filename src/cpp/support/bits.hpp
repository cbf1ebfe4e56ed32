#pragma once

#include <array>

#include "support/words.hpp"

namespace pyprobe {

// A set of bits that fills one AVX-512 register, or several narrower ones.
struct alignas(64) Bits {
    static constexpr std::size_t kWords = 8;
    static constexpr std::size_t kSize = 64 * kWords;

#if defined(__GNUC__)
    // Left to itself, the compiler takes an array word by word.
    Word __attribute__((vector_size(8 * kWords))) words{};

    // The default copy goes in pieces, and a load of the whole then waits for them all.
    Bits() = default;
    Bits(const Bits& other) : words(other.words) {}
    Bits& operator=(const Bits& other) {  // NOLINT(bugprone-unhandled-self-assignment)
        words = other.words;
        return *this;
    }

    Bits& operator|=(const Bits& other) {
        words |= other.words;
        return *this;
    }
    void keep(const Bits& other) { words &= other.words; }
    void remove(const Bits& other) { words &= ~other.words; }
#else
    std::array<Word, kWords> words{};

    Bits& operator|=(const Bits& other) {
        for (std::size_t word = 0; word < kWords; ++word) words[word] |= other.words[word];
        return *this;
    }
    void keep(const Bits& other) {
        for (std::size_t word = 0; word < kWords; ++word) words[word] &= other.words[word];
    }
    void remove(const Bits& other) {
        for (std::size_t word = 0; word < kWords; ++word) words[word] &= ~other.words[word];
    }
#endif

    bool any() const {
        Word in_any = 0;
        for (std::size_t word = 0; word < kWords; ++word) in_any |= words[word];
        return in_any != 0;
    }
};

}  // namespace pyprobe
