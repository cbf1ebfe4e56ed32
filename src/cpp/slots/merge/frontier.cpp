#include "slots/merge/frontier.hpp"

#include <numeric>

namespace pyprobe::slots::merge {

namespace {
constexpr std::size_t kBoxWords = 1024;
constexpr std::size_t kBlockWords = 8192;
}  // namespace

void Shard::sort(std::vector<Arrival>& room) {
    starts.assign(states.size() + 2, 0);
    for (const std::uint32_t state : state_of) ++starts[state + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    room.assign(arrivals.begin(), arrivals.end());
    for (std::size_t i = 0; i < room.size(); ++i) arrivals[starts[state_of[i] + 1]++] = room[i];
}

void Frontier::clear() {
    for (Shard& shard : shards_) {
        shard.states.clear();
        shard.arrivals.clear();
        shard.state_of.clear();
        shard.starts.clear();
        shard.done = 0;
    }
    bytes_ = 0;
}

const Word* Outbox::keep(Words winnings) {
    const auto has_room = [&](const std::vector<Word>& block) {
        return block.size() + winnings.size() <= block.capacity();
    };
    if (kept_in_use_ == 0 || !has_room(kept_[kept_in_use_ - 1])) {
        if (kept_in_use_ == kept_.size()) kept_.emplace_back();
        std::vector<Word>& block = kept_[kept_in_use_++];
        block.reserve(std::max(kBlockWords, winnings.size()));
        frontier_.charge(block.capacity() * sizeof(Word));
    }
    std::vector<Word>& block = kept_[kept_in_use_ - 1];
    block.insert(block.end(), winnings.begin(), winnings.end());
    return block.data() + block.size() - winnings.size();
}

void Outbox::release() {
    for (std::vector<Word>& block : kept_) block.clear();
    std::erase_if(kept_, [](const auto& block) { return block.capacity() > kBlockWords; });
    kept_in_use_ = 0;
}

void Outbox::make_room(std::size_t shard, std::size_t size) {
    post(shard);
    std::vector<Word>& words = boxes_[shard].words;
    words.resize(std::max({size, words.size(), std::min(kBoxWords, 2 * words.size() + 64)}));
}

void Outbox::post(std::size_t index) {
    Box& box = boxes_[index];
    if (box.used == 0) return;
    Shard& shard = frontier_.shards()[index];
    const std::lock_guard lock(shard.mutex);
    const auto bytes = [&] {
        return shard.states.bytes() + shard.arrivals.size() * (sizeof(Arrival) + 4);
    };
    const std::size_t before = bytes();
    const Word* end = box.words.data() + std::exchange(box.used, 0);
    for (const Word* at = box.words.data(); at < end;) {
        const Words state(at + kHeader, at[1] >> 32);
        const std::uint32_t number = shard.states.intern(state, at[0]);
        const auto* winnings = std::bit_cast<const Word*>(at[2]);
        const std::size_t shares = at[1] & UINT32_MAX;
        at += kHeader + state.size();
        for (std::size_t share = 0; share < shares; ++share, at += 2) {
            shard.arrivals.push_back({winnings, at[0], at[1]});
            shard.state_of.push_back(number);
        }
    }
    frontier_.charge(bytes() - before);
}

void Outbox::post_all() {
    for (std::size_t shard = 0; shard < boxes_.size(); ++shard) post(shard);
}

}  // namespace pyprobe::slots::merge
