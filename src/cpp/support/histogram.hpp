#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

#include "support/cpu.hpp"
#include "support/pages.hpp"
#include "support/words.hpp"

namespace pyprobe {

// Weights by key. Small keys, which are the common ones, index a table, which grows as its use
// pays for it; the rest are hashed. Every weight added must be above 0, since 0 marks a free place.
template <std::size_t N>
class Histogram {
  public:
    // Throws std::overflow_error soon after it holds more than `most_hashed_keys` large keys.
    explicit Histogram(std::size_t most_dense_keys = 0, std::size_t most_hashed_keys = SIZE_MAX)
        : most_dense_keys_(static_cast<std::uint32_t>(most_dense_keys)),
          most_hashed_keys_(most_hashed_keys) {}

    // For a tight loop: it holds the table's pointers itself, so they stay in registers. Without
    // kListsKeys adding is quicker still, but the next drain() goes through the whole table.
    template <bool kListsKeys>
    class Adder {
      public:
        explicit Adder(Histogram& histogram) : histogram_(histogram) { load(); }
        Adder(const Adder&) = delete;
        ~Adder() { store(); }

        // The weight of `key`, which the caller must then raise.
        Wide<N>& at(Word key) {
            if (key >= keys_) [[unlikely]] {
                store();
                Wide<N>& weight = histogram_.sparse_at(key);
                load();
                return weight;
            }
            // Without a branch, since whether a key is new is hard to predict.
            if constexpr (kListsKeys) {
                *used_end_ = static_cast<std::uint32_t>(key);
                used_end_ += dense_[key].is_zero();
            }
            return dense_[key];
        }

        // The weights by key, for a loop with no test in it. Null unless they reach `key`.
        Wide<N>* table_up_to(Word key) {
            static_assert(!kListsKeys);
            return key < keys_ ? dense_ : nullptr;
        }

      private:
        void load() {
            dense_ = histogram_.dense_.data();
            keys_ = histogram_.dense_keys_;
            used_end_ = histogram_.dense_used_end_;
        }

        void store() {
            histogram_.dense_used_end_ = used_end_;
            if constexpr (!kListsKeys) histogram_.keys_listed_ = false;
        }

        Histogram& histogram_;
        Wide<N>* dense_;
        Word keys_;
        std::uint32_t* used_end_;
    };

    Wide<N>& at(Word key) { return Adder<true>(*this).at(key); }

    // The number of keys that have a weight, if all were listed.
    std::size_t size() const {
        return static_cast<std::size_t>(dense_used_end_ - dense_used_.get()) + hashed_used_.size();
    }

    // Calls visit(key, weight) for each key, in no order, and leaves the histogram empty.
    template <typename Visit>
    void drain(const Visit& visit) {
        if (!keys_listed_) list_keys();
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

    void list_keys() {
        dense_used_end_ = dense_used_.get();
        for (std::uint32_t key = 0; key < dense_keys_; ++key) {
            if (!dense_[key].is_zero()) *dense_used_end_++ = key;
        }
        keys_listed_ = true;
    }

    PYPROBE_OUT_OF_LINE Wide<N>& sparse_at(Word key) {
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
        if (hashed_used_.size() > most_hashed_keys_) throw std::overflow_error("too many keys");
        std::vector<Entry> old(std::size_t{1} << (64 - --shift_));
        old.swap(hashed_);
        hashed_used_.clear();
        for (const Entry& entry : old) {
            if (!entry.weight.is_zero()) hashed_at(entry.key) = entry.weight;
        }
    }

    PagedVector<Wide<N>> dense_;
    std::unique_ptr<std::uint32_t[]> dense_used_;
    std::uint32_t* dense_used_end_ = nullptr;
    std::uint32_t dense_keys_ = 0;
    std::uint32_t most_dense_keys_;
    std::size_t most_hashed_keys_;
    std::uint32_t misses_ = 0;
    bool keys_listed_ = true;
    unsigned shift_ = 59;
    std::vector<Entry> hashed_;
    std::vector<std::size_t> hashed_used_;
};

}  // namespace pyprobe
