#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "support/interner.hpp"

namespace pyprobe::slots::cascade {

// The number of a thing in its list.
using Id = std::uint32_t;
inline constexpr Id kNone = ~Id{0};

// Room that the long lists start with. It costs nothing until it is used, whereas each doubling
// touches fresh pages, whose faults weigh on a small game.
inline constexpr std::size_t kFirstRoom = 1 << 15;

// The things from `first` up to `end`.
struct Range {
    Id first = 0;
    Id end = 0;

    bool operator==(const Range&) const = default;
    Id size() const { return end - first; }
};

template <typename List>
Id next_id(const List& list) {
    return static_cast<Id>(list.size());
}

template <typename List>
std::size_t bytes_of(const List& list) {
    return list.size() * sizeof(list[0]);
}

inline Word paired(Id high, Id low) {
    return Word{high} << 32 | low;
}

// A hash table whose keys are K words. Most keys that are sought are new, and so meet an empty
// chain in a small table.
template <std::size_t K, typename Value>
class WordMap {
  public:
    using Key = std::array<Word, K>;

    struct Entry {
        Key key;
        Value value;
        Id next;  // In its chain.
    };

    WordMap() : chains_(std::size_t{1} << bits_, kNone) {}

    // Starts from a value of zero.
    Value& operator[](const Key& key) {
        Entry* const entry = find(key);
        return entry != nullptr ? entry->value : insert(key, {});
    }

    // The key's value, which make() gives the first time.
    template <typename Make>
    Value remembered(const Key& key, const Make& make) {
        const Entry* const entry = find(key);
        return entry != nullptr ? entry->value : insert(key, make());
    }

    std::span<const Entry> entries() const { return entries_; }
    std::size_t size() const { return entries_.size(); }
    std::size_t bytes() const { return size() * (sizeof(Entry) + kChainsPerKey * sizeof(Id)); }

    // Keeps room for about as many keys again.
    void clear() {
        if (bits_ > kFewestBits && 4 * kChainsPerKey * size() < chains_.size()) --bits_;
        chains_.assign(std::size_t{1} << bits_, kNone);
        entries_.clear();
    }

  private:
    static constexpr unsigned kFewestBits = 8;
    static constexpr std::size_t kChainsPerKey = 4;

    Id& chain_of(const Key& key) {
        constexpr std::array<Word, 3> kOdd{0x243f6a8885a308d3, 0x13198a2e03707345,
                                           0xa4093822299f31d1};
        Word sum = 0;
        for (std::size_t at = 0; at < K; ++at) sum += key[at] * kOdd[at];
        return chains_[fibonacci_hash(sum ^ (sum >> 32), bits_)];
    }

    Entry* find(const Key& key) {
        for (Id id = chain_of(key); id != kNone; id = entries_[id].next) {
            Word difference = 0;
            for (std::size_t at = 0; at < K; ++at) difference |= entries_[id].key[at] ^ key[at];
            if (difference == 0) return &entries_[id];
        }
        return nullptr;
    }

    Value& insert(const Key& key, const Value& value) {
        if (kChainsPerKey * size() >= chains_.size()) grow();
        Entry& entry = entries_.emplace_back();
        for (std::size_t at = 0; at < K; ++at) entry.key[at] = key[at];
        entry.next = std::exchange(chain_of(key), next_id(entries_) - 1);
        return entry.value = value;
    }

    PYPROBE_OUT_OF_LINE void grow() {
        chains_.assign(std::size_t{1} << ++bits_, kNone);
        for (Id id = 0; id < size(); ++id) {
            entries_[id].next = std::exchange(chain_of(entries_[id].key), id);
        }
    }

    unsigned bits_ = kFewestBits;
    std::vector<Id> chains_;
    std::vector<Entry> entries_;
};

}  // namespace pyprobe::slots::cascade
