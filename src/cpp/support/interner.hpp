#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <vector>

#include "support/cpu.hpp"
#include "support/words.hpp"

namespace pyprobe {

using Words = std::span<const Word>;

// A place in a table of 2^bits, by multiplying with 2^64 over the golden ratio.
inline std::size_t fibonacci_hash(Word key, unsigned bits) {
    return (key * 0x9e3779b97f4a7c15) >> (64 - bits);
}

inline Word hash_of(Words words) {
    Word hash = words.size();
    for (const Word word : words) {
        const auto [low, high] = multiply(hash ^ word ^ 0x243f6a8885a308d3, 0x9e3779b97f4a7c15);
        hash = low ^ high;
    }
    return hash;
}

// For short sequences a plain loop beats a call to memcmp.
inline bool same(Words a, Words b) {
    if (a.size() != b.size()) return false;
    Word difference = 0;
    for (std::size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
    return difference == 0;
}

// Numbers sequences of words from 0, in the order first seen. A hash only finds a sequence; a
// full comparison equates it.
class Interner {
  public:
    std::uint32_t intern(Words words) { return intern(words, hash_of(words)); }

    std::uint32_t intern(Words words, Word hash) {
        if (2 * size() >= index_.size()) grow();
        Slot& slot = index_[place_of(words, hash)];
        return slot.start == kFree ? add(slot, static_cast<std::uint32_t>(hash), words)
                                   : number_at(slot);
    }

    std::optional<std::uint32_t> find(Words words) const {
        if (index_.empty()) return std::nullopt;
        const Slot& slot = index_[place_of(words, hash_of(words))];
        return slot.start == kFree ? std::nullopt : std::optional(number_at(slot));
    }

    Words operator[](std::size_t number) const { return at(starts_[number]); }

    std::size_t size() const { return starts_.size(); }

    std::size_t bytes() const { return (words_.size() + 4 * size()) * sizeof(Word); }

    void clear() {
        words_.clear();
        starts_.clear();
        std::fill(index_.begin(), index_.end(), Slot{});
    }

  private:
    static constexpr std::uint32_t kFree = UINT32_MAX;

    struct Slot {
        std::uint32_t tag = 0;
        std::uint32_t start = kFree;
    };

    // The place of the sequence, or the free one where it belongs.
    std::size_t place_of(Words words, Word hash) const {
        const auto tag = static_cast<std::uint32_t>(hash);
        const std::size_t last = index_.size() - 1;
        for (std::size_t place = tag & last;; place = (place + 1) & last) {
            const Slot& slot = index_[place];
            if (slot.start == kFree || (slot.tag == tag && same(words, at(slot.start))))
                return place;
        }
    }

    std::uint32_t number_at(const Slot& slot) const {
        return static_cast<std::uint32_t>(words_[slot.start] >> 32);
    }

    Words at(std::size_t start) const {
        return {words_.data() + start + 1, static_cast<std::uint32_t>(words_[start])};
    }

    std::uint32_t add(Slot& slot, std::uint32_t tag, Words words) {
        if (words_.size() >= kFree) throw std::bad_alloc();
        const auto number = static_cast<std::uint32_t>(size());
        slot = {tag, static_cast<std::uint32_t>(words_.size())};
        starts_.push_back(slot.start);
        words_.push_back((Word{number} << 32) | words.size());
        words_.insert(words_.end(), words.begin(), words.end());
        return number;
    }

    void grow() {
        std::vector<Slot> old(std::max<std::size_t>(32, 2 * index_.size()));
        old.swap(index_);
        const std::size_t last = index_.size() - 1;
        for (const Slot& slot : old) {
            if (slot.start == kFree) continue;
            std::size_t place = slot.tag & last;
            while (index_[place].start != kFree) place = (place + 1) & last;
            index_[place] = slot;
        }
    }

    std::vector<Word> words_;  // Before each sequence, a word with its number and its length.
    std::vector<std::uint32_t> starts_;
    std::vector<Slot> index_;
};

}  // namespace pyprobe
