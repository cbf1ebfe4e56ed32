// Halves in the order of one of their counts.
#pragma once

#include "slots/tumble/tile_columns.hpp"
#include "support/invariant.hpp"

namespace pyprobe::slots::tumble {

// How many halves have each count.
class CountRanks {
  public:
    // Ranks several counters in one pass. `ranks` has a place for each.
    static void rank(const SideColumns& side, Halves halves, Counters counters, CountRanks* ranks) {
        PYPROBE_INVARIANT(!halves.empty());
        std::array<std::uint8_t, kMostCounters> listed{};
        std::size_t size = 0;
        for_each_bit(counters, [&](std::size_t counter) {
            listed[size++] = static_cast<std::uint8_t>(counter);
            ranks[counter].clear(side.most[counter]);
        });
        side.for_each(halves, [&](std::size_t, const CellCounts& counts) {
            for (const std::size_t counter : std::span(listed).first(size)) {
                ++ranks[counter].starts_[counts[counter] + 1U];
            }
        });
        for_each_bit(counters, [&](std::size_t counter) { ranks[counter].add_up(halves.size()); });
    }

    std::size_t least() const { return least_; }
    std::size_t most() const { return most_; }

    // The number with a lower count.
    std::size_t below(std::size_t count) const { return starts_[std::min(count, most_ + 1)]; }

  protected:
    void clear(std::size_t most) { std::fill_n(starts_.begin(), most + 2, 0); }

    void add_up(std::size_t halves) {
        for (least_ = 0; starts_[least_ + 1] == 0;) ++least_;
        for (most_ = least_; (starts_[most_ + 1] += starts_[most_]) < halves;) ++most_;
    }

    std::size_t least_;
    std::size_t most_;
    std::array<std::uint32_t, kMostCount + 2> starts_;
};

// Room for sorted halves, which is given back in the reverse order and used again.
class SortingRoom {
  private:
    friend class SortedHalves;

    std::vector<std::vector<Half>> lists_;
    std::size_t in_use_ = 0;
    std::vector<std::uint8_t> counts_;
};

class SortedHalves : public CountRanks {
  public:
    SortedHalves(SortingRoom& room, const SideColumns& side, Halves halves, std::size_t counter)
        : room_(room) {
        if (room.in_use_ == room.lists_.size()) room.lists_.emplace_back();
        std::vector<Half>& list = room.lists_[room.in_use_++];
        if (list.size() < halves.size()) list.resize(halves.size());
        if (room.counts_.size() < halves.size()) room.counts_.resize(halves.size());
        std::uint8_t* const counts = room.counts_.data();
        clear(side.most[counter]);
        side.for_each_count(halves, counter, [&](std::size_t at, std::size_t count) {
            counts[at] = static_cast<std::uint8_t>(count);
            ++starts_[count + 1];
        });
        add_up(halves.size());
        std::array<std::uint32_t, kMostCount + 1> places;
        std::copy_n(starts_.begin(), most_ + 1, places.begin());
        Half* const sorted = list.data();
        for (std::size_t at = 0; at < halves.size(); ++at)
            sorted[places[counts[at]]++] = halves[at];
        halves_ = {sorted, halves.size()};
    }
    SortedHalves(const SortedHalves&) = delete;
    ~SortedHalves() { --room_.in_use_; }

    Halves all() const { return halves_; }

    // Those with a count from `first` up to `end`.
    Halves between(std::size_t first, std::size_t end) const {
        return halves_.subspan(below(first), below(end) - below(first));
    }

  private:
    SortingRoom& room_;
    Halves halves_;
};

}  // namespace pyprobe::slots::tumble
