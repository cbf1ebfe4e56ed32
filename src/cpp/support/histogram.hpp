#pragma once

#include <cstddef>
#include <vector>

#include "support/words.hpp"

namespace pyprobe {

// Weights by key. Small keys, which are the common ones, index a table; the rest are hashed.
// Every weight added must be above 0, since 0 marks a free place.
template <std::size_t N>
class Histogram {
  public:
    explicit Histogram(std::size_t dense_keys = 0) : dense_(dense_keys) {}

    // The weight of `key`, which the caller must then raise.
    Wide<N>& at(Word key) {
        if (key >= dense_.size()) return hashed_at(key);
        Wide<N>& weight = dense_[key];
        if (weight.is_zero()) dense_used_.push_back(key);
        return weight;
    }

    // Calls visit(key, weight) for each key, in no order, and leaves the histogram empty.
    template <typename Visit>
    void drain(const Visit& visit) {
        for (const Word key : dense_used_) {
            visit(key, dense_[key]);
            dense_[key] = {};
        }
        for (const std::size_t place : hashed_used_) {
            visit(hashed_[place].key, hashed_[place].weight);
            hashed_[place] = {};
        }
        dense_used_.clear();
        hashed_used_.clear();
    }

    std::size_t bytes() const {
        return dense_.size() * sizeof(Wide<N>) + hashed_.size() * sizeof(Entry) +
               (dense_used_.capacity() + hashed_used_.capacity()) * sizeof(Word);
    }

  private:
    struct Entry {
        Word key = 0;
        Wide<N> weight;
    };

    Wide<N>& hashed_at(Word key) {
        if (2 * hashed_used_.size() >= hashed_.size()) grow();
        const std::size_t last = hashed_.size() - 1;
        for (std::size_t place = (key * 0x9e3779b97f4a7c15) >> shift_;;
             place = (place + 1) & last) {
            Entry& entry = hashed_[place];
            if (entry.weight.is_zero()) {
                entry.key = key;
                hashed_used_.push_back(place);
                return entry.weight;
            }
            if (entry.key == key) return entry.weight;
        }
    }

    void grow() {
        std::vector<Entry> old(std::size_t{1} << (64 - --shift_));
        old.swap(hashed_);
        hashed_used_.clear();
        for (const Entry& entry : old) {
            if (!entry.weight.is_zero()) hashed_at(entry.key) = entry.weight;
        }
    }

    std::vector<Wide<N>> dense_;
    std::vector<Word> dense_used_;
    std::vector<Entry> hashed_;
    std::vector<std::size_t> hashed_used_;
    unsigned shift_ = 59;
};

}  // namespace pyprobe
