// Joins the columns that have the same key and the same gain.
#pragma once

#include "slots/merge/tracks.hpp"

namespace pyprobe::slots::merge {

// A table by key then takes 512 kB at most, and stays in the second-level cache.
inline constexpr std::size_t kMostKeys = std::size_t{1} << 16;

struct ColumnGroup {
    std::size_t first;  // The number of its first column.
    Word weight;
};

class Grouper {
  public:
    // `columns` have a gain and a weight, and are sorted by gain. Each key is below `key_count`.
    // The groups last until the next call.
    template <typename Column>
    std::span<const ColumnGroup> join(const std::vector<Column>& columns, const std::uint32_t* keys,
                                      std::size_t key_count) {
        if (weights_.size() < key_count) weights_.resize(key_count);
        if (groups_.size() < columns.size()) groups_.resize(columns.size());
        Word* weights = weights_.data();
        ColumnGroup* group = groups_.data();
        for (std::size_t start = 0, end = 0; start < columns.size(); start = end) {
            const Word gain = columns[start].gain;
            for (; end < columns.size() && columns[end].gain == gain; ++end) {
                weights[keys[end]] += columns[end].weight;
            }
            // Without a branch, since whether a key is new is hard to predict.
            for (std::size_t column = start; column < end; ++column) {
                const Word weight = std::exchange(weights[keys[column]], 0);
                *group = {column, weight};
                group += weight != 0;
            }
        }
        return {groups_.data(), group};
    }

  private:
    std::vector<Word> weights_;  // By key; all 0 between calls.
    std::vector<ColumnGroup> groups_;
};

}  // namespace pyprobe::slots::merge
