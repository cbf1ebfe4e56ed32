#include "slots/merge/packing.hpp"

#include <bit>

#include "slots/merge/tracks.hpp"
#include "slots/tallies.hpp"

namespace pyprobe::slots::merge {

namespace {

// A digit keeps every count of its scatter to the end, and so multiplies the amounts in each
// state; a track forgets a count as soon as it cannot win. This leaves digits to three or four
// scatters, which is all that most games have, and bounds what they can cost.
constexpr Word kMostScatterCodes = 1024;

// The largest sum of one amount from each reel, in any product.
template <typename Amount>
Word most_in(Products products, const Amount& amount) {
    Word most = 0;
    for (const Product& product : products) {
        Word sum = 0;
        for (std::size_t reel = 0; reel < product.reels.size(); ++reel) {
            Word on_reel = 0;
            for (const Column& column : product.reels[reel]) {
                on_reel = std::max(on_reel, amount(reel, column));
            }
            sum = checked_sum(sum, on_reel);
        }
        most = std::max(most, sum);
    }
    return most;
}

Word largest_line_awards(const SpinTables& tables) {
    Word largest = 0;
    const auto see = [&](Prize prize) { largest = std::max(largest, prize.awards); };
    for (const Target& target : tables.targets) std::ranges::for_each(target.prizes, see);
    for (const Wild& wild : tables.wilds) std::ranges::for_each(wild.prizes, see);
    for (const Pattern& pattern : tables.patterns) see(pattern.prize);
    return largest;
}

}  // namespace

Packing::Packing(const SpinTables& tables, Products products) : tables_(tables) {
    Word most_awards = checked_product(largest_line_awards(tables), 2 * tables.lines.size());
    for (const Scatter& scatter : tables.scatters) {
        const Word most = most_in(products, [&](std::size_t reel, const Column& column) {
            return scatters_in(tables, scatter, reel, column);
        });
        const auto reachable = std::span(scatter.prizes).first(most + 1);
        if (std::ranges::none_of(reachable, &Prize::wins)) continue;
        if (credit_place_ * (most + 1) > kMostScatterCodes) {
            tracked_.push_back(&scatter);
            const Word awards = std::ranges::max(reachable, {}, &Prize::awards).awards;
            most_awards = checked_sum(most_awards, awards);
            continue;
        }
        scatters_.emplace_back(&scatter, add_digit(most));
        const Word credits = std::ranges::max(reachable, {}, &Prize::credits).credits;
        most_scatter_credits_ = checked_sum(most_scatter_credits_, credits);
    }
    scatter_codes_ = credit_place_;
    for (Word code = 0; code < scatter_codes_; ++code) {
        Prize& sum = scatter_prizes_.emplace_back();
        for (const auto& [scatter, digit] : scatters_) {
            sum.credits += scatter->prizes[digit.in(code)].credits;
            sum.awards += scatter->prizes[digit.in(code)].awards;
        }
    }
    for (const Tally& tally : tables.tallies) {
        const auto on_reel = [&](std::size_t reel, const Column& column) {
            const Word amount = tally_on_reel(tally, reel, column.shown());
            return tally.fold == Fold::kStack ? Word{amount != 0} : amount;
        };
        tallies_.push_back(add_digit(most_in(products, on_reel)));
    }
    const auto award_bits = static_cast<unsigned>(std::bit_width(most_awards));
    if (award_bits > 62) throw DoesNotFit();
    award_shift_ = 63 - award_bits;
    low_mask_ = (Word{1} << award_shift_) - 1;
}

Packing::Digit Packing::add_digit(Word most) {
    const Digit digit{credit_place_, checked_sum(most, 1)};
    credit_place_ = checked_product(credit_place_, digit.radix);
    return digit;
}

Word Packing::pack(Prize prize) const {
    const Word credits = checked_product(prize.credits, credit_place_);
    if (credits > low_mask_) throw DoesNotFit();
    return credits | (prize.awards << award_shift_);
}

Word Packing::digits_of(std::size_t reel, const Column& landed) const {
    Word packed = 0;
    for (const auto& [scatter, digit] : scatters_) {
        packed += digit.place * scatters_in(tables_, *scatter, reel, landed);
    }
    for (std::size_t index = 0; index < tallies_.size(); ++index) {
        const Tally& tally = tables_.tallies[index];
        if (tally.fold == Fold::kStack) continue;
        packed += tallies_[index].place * tally_on_reel(tally, reel, landed.shown());
    }
    return packed;
}

Word Packing::admit(Word credits) const {
    if (checked_sum(credits, most_scatter_credits_) > kMaxCredits) throw DoesNotFit();
    return pack({credits + 1, 0});
}

void Packing::unpack(Word packed, std::vector<Word>& record) const {
    const Word low = packed & low_mask_;
    const Prize scattered = scatter_prize(scatter_code(packed));
    record.assign(
        {low / credit_place_ + scattered.credits, (packed >> award_shift_) + scattered.awards});
    for (const Digit& digit : tallies_) record.push_back(digit.in(low));
}

}  // namespace pyprobe::slots::merge
