// Choosing by weight.
#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "support/random.hpp"

namespace pyprobe::slots::simulation {

// Entries that hold consecutive tickets, as many as their weight.
class WeightedChoice {
  public:
    template <typename Entries, typename WeightOf>
    WeightedChoice(const Entries& entries, const WeightOf& weight_of) {
        Word total = 0;
        for (const auto& entry : entries) {
            ends_.push_back(total += weight_of(entry));
            is_plain_ &= weight_of(entry) == 1;
        }
        while (total >> shift_ > std::max(kGuideEntries, kGuidesAnEntry * ends_.size())) ++shift_;
        std::uint32_t entry = 0;
        for (Word ticket = 0; ticket < total; ticket += Word{1} << shift_) {
            while (ends_[entry] <= ticket) ++entry;
            guide_.push_back(entry);
        }
        const bool is_short = total <= kListedAnEntry * ends_.size() && ends_.size() <= 0xffff;
        for (Word ticket = 0; is_short && !is_plain_ && ticket < total; ++ticket) {
            by_ticket_.push_back(static_cast<std::uint16_t>(holder(ticket)));
        }
    }

    template <typename Entries>
    explicit WeightedChoice(const Entries& entries)
        : WeightedChoice(entries, [](const auto& entry) { return entry.weight; }) {}

    Word tickets() const { return ends_.back(); }

    std::uint32_t holder(Word ticket) const {
        std::uint32_t entry = guide_[ticket >> shift_];
        while (ends_[entry] <= ticket) [[unlikely]]
            ++entry;
        return entry;
    }

    // Replaces each ticket with its holder.
    void to_holders(std::span<std::uint32_t> drawn) const {
        if (is_plain_) return;
        if (by_ticket_.empty()) {
            for (std::uint32_t& ticket : drawn) ticket = holder(ticket);
        } else {
            for (std::uint32_t& ticket : drawn) ticket = by_ticket_[ticket];
        }
    }

    template <typename Generator>
    std::uint32_t draw(Generator& random) const {
        return holder(random.below(tickets()));
    }

  private:
    // The search from a guide goes on, at the cost of a wrong branch, for one ticket in 32 at
    // most. Up to a total of 1,024 it never does, and the guides take 4 kB.
    static constexpr std::size_t kGuidesAnEntry = 16;
    static constexpr std::size_t kGuideEntries = 1024;
    // A list of every ticket needs no search. This one takes at most twice the room of the guides.
    static constexpr std::size_t kListedAnEntry = 64;

    std::vector<Word> ends_;
    std::vector<std::uint32_t> guide_;  // The holder of every 2^shift-th ticket.
    std::vector<std::uint16_t> by_ticket_;
    unsigned shift_ = 0;
    bool is_plain_ = true;  // Whether each ticket is its holder's own number.
};

// Outcomes with their weights. A sure one takes no random number.
template <typename Outcome>
class Draw {
  public:
    explicit Draw(const std::vector<std::pair<Outcome, Word>>& chances)
        : choice_(chances, [](const auto& entry) { return entry.second; }) {
        for (const auto& entry : chances) outcomes_.push_back(entry.first);
    }

    std::size_t size() const { return outcomes_.size(); }
    Outcome outcome(std::size_t index) const { return outcomes_[index]; }

    template <typename Generator>
    std::uint32_t index(Generator& random) const {
        return size() == 1 ? 0 : choice_.draw(random);
    }

    template <typename Generator>
    Outcome operator()(Generator& random) const {
        return outcomes_[index(random)];
    }

  private:
    WeightedChoice choice_;
    std::vector<Outcome> outcomes_;
};

// The product of the totals whose tickets are the digits of one random number is at most this.
inline constexpr Word kMostGroupTickets = Word{1} << 60;

// Generator::below(product) but for its last multiplication, which is done a digit at a time.
// `uneven` is 2⁶⁴ mod product.
template <typename Generator>
Word fair_word(Generator& random, Word product, Word uneven) {
    Word word = random.next();
    while (word * product < uneven) [[unlikely]]
        word = random.next();
    return word;
}

}  // namespace pyprobe::slots::simulation
