// The states that wait for one reel, with the ways in which each was reached.
//
// States are spread over shards by their hash. A thread fills a small outbox for each shard and
// posts it whole, so locks are rare and a batch of look-ups can wait for memory together.
#pragma once

#include <atomic>
#include <bit>
#include <memory>
#include <mutex>

#include "slots/merge/stepper.hpp"

namespace pyprobe::slots::merge {

// The winnings of an earlier state, each raised by `gain` and weighted by `weight`.
struct Arrival {
    const Word* winnings;
    Word gain;
    Word weight;
};

// A shard's arrivals in the order of their states.
struct SortedArrivals {
    std::vector<Arrival> arrivals;
    std::vector<std::uint32_t> starts;  // State s has those from starts[s] to starts[s + 1].
};

class Shard {
  public:
    std::mutex mutex;
    Interner states;
    std::size_t done = 0;  // The states that have crossed the reel.

    void add(std::uint32_t state, Arrival arrival) {
        if (arrivals_ == blocks_.size() * kBlock) blocks_.emplace_back(new Block);
        Block& block = *blocks_[arrivals_ / kBlock];
        block.states[arrivals_ % kBlock] = state;
        block.arrivals[arrivals_++ % kBlock] = arrival;
    }

    std::size_t arrivals() const { return arrivals_; }
    std::size_t bytes() const { return states.bytes() + arrivals_ * (sizeof(Block) / kBlock); }
    void sort(SortedArrivals& sorted) const;
    void clear();

  private:
    // Blocks, because a growing vector would touch twice the memory.
    static constexpr std::size_t kBlock = 128;
    struct Block {
        std::array<std::uint32_t, kBlock> states;
        std::array<Arrival, kBlock> arrivals;
    };

    std::vector<std::unique_ptr<Block>> blocks_;
    std::size_t arrivals_ = 0;
};

class Frontier {
  public:
    explicit Frontier(std::size_t shards) : shards_(shards) {}

    std::vector<Shard>& shards() { return shards_; }
    std::size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }
    void charge(std::size_t bytes) { bytes_.fetch_add(bytes, std::memory_order_relaxed); }
    void clear();

  private:
    std::vector<Shard> shards_;
    std::atomic<std::size_t> bytes_{0};
};

// One thread's way into a frontier. It also holds the winnings that its arrivals point to.
class Outbox {
  public:
    explicit Outbox(Frontier& frontier) : frontier_(frontier), boxes_(frontier.shards().size()) {}

    // A copy that lasts until release().
    const Word* keep(Words winnings);
    void release();

    void send(Words state, const Word* winnings, Word gain, const Share& shares) {
        const Word hash = hash_of(state);
        const std::size_t shard = multiply(hash, boxes_.size()).high;
        Word count = 0;
        for (const Share* share = &shares; share != nullptr; share = share->next) ++count;
        Box& box = boxes_[shard];
        const std::size_t size = kHeader + state.size() + 2 * count;
        if (box.used + size > box.words.size()) make_room(shard, size);
        Word* out = box.words.data() + box.used;
        box.used += size;
        *out++ = hash;
        *out++ = (Word{state.size()} << 32) | count;
        *out++ = std::bit_cast<Word>(winnings);
        for (const Word entry : state) *out++ = entry;
        for (const Share* share = &shares; share != nullptr; share = share->next) {
            *out++ = gain + share->gain;
            *out++ = share->weight;
        }
    }

    void post_all();

  private:
    static constexpr std::size_t kHeader = 3;

    struct Box {
        std::vector<Word> words;
        std::size_t used = 0;
    };

    void make_room(std::size_t shard, std::size_t size);
    void post(std::size_t shard);

    Frontier& frontier_;
    std::vector<Box> boxes_;
    std::vector<std::vector<Word>> kept_;
    std::size_t kept_in_use_ = 0;
};

}  // namespace pyprobe::slots::merge
