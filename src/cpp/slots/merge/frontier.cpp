#include "slots/merge/frontier.hpp"

namespace pyprobe::slots::merge {

namespace {
// A box's chunks double, so that a small game touches little memory. A full one is a page, which
// the processor reads ahead in.
constexpr std::size_t kLeastChunk = 64;
constexpr std::size_t kFullChunk = 512;
}  // namespace

Word* Outbox::take(std::size_t words) {
    // In steps, since all threads share the sum.
    uncharged_ += words;
    if (uncharged_ >= kLeastChunk) {
        bytes_.fetch_add(std::exchange(uncharged_, 0) * sizeof(Word), std::memory_order_relaxed);
    }
    return slabs_.take(words);
}

void Outbox::start_chunk(Box& box, std::size_t words) {
    const auto before = static_cast<std::size_t>(box.limit - box.start);
    const std::size_t size = std::max(words, std::clamp(2 * before, kLeastChunk, kFullChunk));
    if (box.start != nullptr) box.full.emplace_back(box.start, box.next);
    box.start = box.next = take(size);
    box.limit = box.start + size;
}

void Outbox::clear() {
    std::ranges::fill(boxes_, Box{});
    slabs_.clear();
}

std::size_t Frontier::arrivals_in(std::size_t shard) const {
    std::size_t count = 0;
    for (const Outbox& outbox : outboxes_) count += outbox.arrivals_in(shard);
    return count;
}

std::size_t Frontier::arrivals() const {
    std::size_t count = 0;
    for (std::size_t shard = 0; shard < shards(); ++shard) count += arrivals_in(shard);
    return count;
}

void Frontier::clear() {
    for (Outbox& outbox : outboxes_) outbox.clear();
    std::ranges::fill(crossed_, 0);
    bytes_ = 0;
}

void OpenShard::open(const Frontier& frontier, std::size_t shard, const Control& control) {
    const std::size_t arrivals = frontier.arrivals_in(shard);
    if (arrivals >= kNone) throw std::bad_alloc();
    links_.clear();
    states_.clear();
    slots_.assign(std::bit_ceil(2 * arrivals), {});
    const std::size_t last = slots_.size() - 1;
    const auto add = [&](Arrival arrival) {
        control.check();
        const auto tag = static_cast<std::uint32_t>(arrival.hash());
        std::size_t place = tag & last;
        // A hash only finds a state; a full comparison equates it.
        while (slots_[place].state != kNone &&
               (slots_[place].tag != tag || !same(arrival.state(), state(slots_[place].state)))) {
            place = (place + 1) & last;
        }
        if (slots_[place].state == kNone) {
            slots_[place] = {tag, static_cast<std::uint32_t>(states_.size())};
            states_.push_back(kNone);
        }
        const auto link = static_cast<std::uint32_t>(links_.size());
        links_.push_back({arrival, std::exchange(states_[slots_[place].state], link)});
    };
    for (const Outbox& outbox : frontier.outboxes()) outbox.for_each_in(shard, add);
}

}  // namespace pyprobe::slots::merge
