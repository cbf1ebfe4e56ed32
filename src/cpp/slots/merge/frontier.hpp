// The states that wait for one reel, with the ways in which each was reached.
//
// A thread only appends *arrivals* to boxes of its own, one for each shard of the states' hashes.
// Equal states are joined when a shard is opened, so their table stays in the second-level cache,
// and nothing needs a lock.
#pragma once

#include <atomic>
#include <bit>
#include <deque>

#include "slots/merge/slabs.hpp"
#include "slots/merge/stepper.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::merge {

// A state, and the winnings of an earlier one that lead to it. Each of its shares raises them by a
// gain, and weights them.
class Arrival {
  public:
    static constexpr std::size_t kHeader = 3;

    explicit Arrival(const Word* words) : words_(words) {}

    Word hash() const { return words_[0]; }
    const Word* winnings() const { return std::bit_cast<const Word*>(words_[2]); }
    Words state() const { return {words_ + kHeader, words_[1] >> 32}; }
    Words shares() const { return {state().data() + state().size(), words_[1] & UINT32_MAX}; }
    const Word* end() const { return shares().data() + shares().size(); }

  private:
    const Word* words_;
};

// One thread's arrivals in a frontier, and the winnings that they point to.
class alignas(64) Outbox {
  public:
    Outbox(std::size_t shards, std::atomic<std::size_t>& bytes) : boxes_(shards), bytes_(bytes) {}

    // A copy that lasts until clear().
    const Word* keep(Words winnings) {
        Word* copy = take(winnings.size());
        std::ranges::copy(winnings, copy);
        return copy;
    }

    void send(const NextState& next, const Word* winnings, const Share& shares) {
        std::size_t share_words = 0;
        for (const Share* share = &shares; share != nullptr; share = share->next) share_words += 2;
        Box& box = boxes_[multiply(next.hash, boxes_.size()).high];
        const std::size_t most = Arrival::kHeader + next.most_entries() + share_words;
        if (most > static_cast<std::size_t>(box.limit - box.next)) start_chunk(box, most);
        Word* header = box.next;
        Word* out = next.write(header + Arrival::kHeader);
        header[0] = next.hash;
        header[1] = (static_cast<Word>(out - header - Arrival::kHeader) << 32) | share_words;
        header[2] = std::bit_cast<Word>(winnings);
        for (const Share* share = &shares; share != nullptr; share = share->next) {
            *out++ = next.gain + share->gain;
            *out++ = share->weight;
        }
        box.next = out;
        ++box.arrivals;
    }

    std::size_t arrivals_in(std::size_t shard) const { return boxes_[shard].arrivals; }

    template <typename Visit>
    void for_each_in(std::size_t shard, const Visit& visit) const {
        const Box& box = boxes_[shard];
        const auto visit_chunk = [&](const Word* at, const Word* end) {
            for (; at != end; at = Arrival(at).end()) visit(Arrival(at));
        };
        for (const Words chunk : box.full) visit_chunk(chunk.data(), chunk.data() + chunk.size());
        visit_chunk(box.start, box.next);
    }

    void clear();

  private:
    // It is filled a chunk at a time.
    struct Box {
        Word* next = nullptr;
        Word* limit = nullptr;
        std::size_t arrivals = 0;
        Word* start = nullptr;
        std::vector<Words> full;
    };

    Word* take(std::size_t words);
    void start_chunk(Box& box, std::size_t words);

    std::vector<Box> boxes_;
    Slabs slabs_;
    std::atomic<std::size_t>& bytes_;
    std::size_t uncharged_ = 0;
};

class Frontier {
  public:
    explicit Frontier(std::size_t shards) : crossed_(shards) {}

    Outbox& add_outbox() { return outboxes_.emplace_back(shards(), bytes_); }
    const std::deque<Outbox>& outboxes() const { return outboxes_; }

    std::size_t shards() const { return crossed_.size(); }
    std::size_t arrivals_in(std::size_t shard) const;
    std::size_t arrivals() const;
    std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

    // How many of a shard's states have crossed the reel; kAll once none is left.
    std::size_t& crossed(std::size_t shard) { return crossed_[shard]; }
    static constexpr std::size_t kAll = SIZE_MAX;

    void clear();

  private:
    std::deque<Outbox> outboxes_;
    std::vector<std::size_t> crossed_;
    std::atomic<std::size_t> bytes_{0};
};

// The distinct states of a shard. They come in the same order each time that it is opened.
class OpenShard {
  public:
    void open(const Frontier& frontier, std::size_t shard, const Control& control);

    std::size_t size() const { return states_.size(); }
    Words state(std::size_t number) const { return links_[states_[number]].arrival.state(); }

    template <typename Visit>
    void for_each_arrival(std::size_t number, const Visit& visit) const {
        for (std::uint32_t at = states_[number]; at != kNone; at = links_[at].earlier) {
            visit(links_[at].arrival);
        }
    }

  private:
    static constexpr std::uint32_t kNone = UINT32_MAX;

    struct Link {
        Arrival arrival;
        std::uint32_t earlier;  // At the same state.
    };

    struct Slot {
        std::uint32_t tag = 0;
        std::uint32_t state = kNone;
    };

    std::vector<Link> links_;
    std::vector<std::uint32_t> states_;  // The latest link of each.
    std::vector<Slot> slots_;
};

}  // namespace pyprobe::slots::merge
