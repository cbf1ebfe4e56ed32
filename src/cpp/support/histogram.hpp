#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

#include "support/words.hpp"

namespace pyprobe {

// Weights by key. Small keys, which are the common ones, index a table, which grows as its use
// pays for it; the rest are hashed. Every weight added must be above 0, since 0 marks a free place.
template <std::size_t N>
class Histogram {
  public:
    explicit Histogram(std::size_t most_dense_keys = 0)
        : most_dense_keys_(static_cast<std::uint32_t>(most_dense_keys)) {}

    // The weight of `key`, which the caller must then raise.
    Wide<N>& at(Word key) {
        if (key >= dense_keys_) [[unlikely]] {
            return sparse_at(key);
        }
        // Without a branch, since whether a key is new is hard to predict.
        Wide<N>& weight = dense_[key];
        *dense_used_end_ = static_cast<std::uint32_t>(key);
        dense_used_end_ += weight.is_zero();
        return weight;
    }

    // The number of keys that have a weight.
    std::size_t size() const {
        return static_cast<std::size_t>(dense_used_end_ - dense_used_.get()) + hashed_used_.size();
    }

    // Calls visit(key, weight) for each key, in no order, and leaves the histogram empty.
    template <typename Visit>
    void drain(const Visit& visit) {
        for (const std::uint32_t* key = dense_used_.get(); key != dense_used_end_; ++key) {
            visit(Word{*key}, dense_[*key]);
            dense_[*key] = {};
        }
        for (const std::size_t place : hashed_used_) {
            visit(hashed_[place].key, hashed_[place].weight);
            hashed_[place] = {};
        }
        dense_used_end_ = dense_used_.get();
        hashed_used_.clear();
    }

  private:
    struct Entry {
        Word key = 0;
        Wide<N> weight;
    };

    Wide<N>& sparse_at(Word key) {
        if (key < most_dense_keys_ && ++misses_ > dense_keys_ / 4) {
            grow_dense();
            return at(key);
        }
        if (2 * hashed_used_.size() >= hashed_.size()) grow_hashed();
        return hashed_at(key);
    }

    Wide<N>& hashed_at(Word key) {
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

    void grow_dense() {
        std::vector<Entry> entries;
        drain([&](Word key, const Wide<N>& weight) { entries.push_back({key, weight}); });
        dense_keys_ = std::min(std::max(4 * dense_keys_, 1024U), most_dense_keys_);
        dense_.resize(dense_keys_);
        dense_used_.reset(new std::uint32_t[dense_keys_ + 1]);
        dense_used_end_ = dense_used_.get();
        misses_ = 0;
        for (const auto& [key, weight] : entries) {
            (key < dense_keys_ ? at(key) : hashed_at(key)) = weight;
        }
    }

    void grow_hashed() {
        std::vector<Entry> old(std::size_t{1} << (64 - --shift_));
        old.swap(hashed_);
        hashed_used_.clear();
        for (const Entry& entry : old) {
            if (!entry.weight.is_zero()) hashed_at(entry.key) = entry.weight;
        }
    }

    std::vector<Wide<N>> dense_;
    std::unique_ptr<std::uint32_t[]> dense_used_;
    std::uint32_t* dense_used_end_ = nullptr;
    std::uint32_t dense_keys_ = 0;
    std::uint32_t most_dense_keys_;
    std::uint32_t misses_ = 0;
    unsigned shift_ = 59;
    std::vector<Entry> hashed_;
    std::vector<std::size_t> hashed_used_;
};

}  // namespace pyprobe
