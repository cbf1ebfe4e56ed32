#pragma once

#include <bit>
#include <vector>

#include "support/random.hpp"

namespace pyprobe::slots::simulation {

// Entries that hold consecutive tickets, as many as their weight.
class Lottery {
  public:
    template <typename Entries>
    explicit Lottery(const Entries& entries) {
        Word total = 0;
        for (const auto& entry : entries) {
            ends_.push_back(total += entry.weight);
            is_plain_ &= entry.weight == 1;
        }
        while (total >> shift_ > 16 * ends_.size()) ++shift_;
        std::uint32_t entry = 0;
        for (Word ticket = 0; ticket < total; ticket += Word{1} << shift_) {
            while (ends_[entry] <= ticket) ++entry;
            guide_.push_back(entry);
        }
    }

    Word tickets() const { return ends_.back(); }

    // Whether each ticket is its holder's own number.
    bool is_plain() const { return is_plain_; }

    std::uint32_t holder(Word ticket) const {
        std::uint32_t entry = guide_[ticket >> shift_];
        while (ends_[entry] <= ticket) ++entry;
        return entry;
    }

    std::uint32_t draw(Random& random) const { return holder(random.below(tickets())); }

  private:
    std::vector<Word> ends_;
    std::vector<std::uint32_t> guide_;  // The holder of every 2^shift-th ticket.
    unsigned shift_ = 0;
    bool is_plain_ = true;
};

}  // namespace pyprobe::slots::simulation
