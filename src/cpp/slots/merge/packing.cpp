#include "slots/merge/packing.hpp"

#include <bit>

#include "slots/merge/tracks.hpp"

namespace pyprobe::slots::merge {

namespace {

Word count_in(const Scatter& scatter, std::size_t reel, const Column& column) {
    Word count = 0;
    for (std::size_t row = 0; row < column.rows; ++row) count += scatter.symbols[column.cells[row]];
    return scatter.on_reels[reel] ? count : 0;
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

Packing::Packing(const SpinTables& tables, const std::vector<Columns>& reels) {
    for (const Scatter& scatter : tables.scatters) {
        Word most = 0;
        for (std::size_t reel = 0; reel < reels.size(); ++reel) {
            Word on_reel = 0;
            for (const Column& column : reels[reel]) {
                on_reel = std::max(on_reel, count_in(scatter, reel, column));
            }
            most += on_reel;
        }
        const auto reachable = std::span(scatter.prizes).first(most + 1);
        if (std::ranges::none_of(reachable, &Prize::wins)) continue;
        digits_.push_back({&scatter, most + 1});
        scatter_radix_ = checked_product(scatter_radix_, most + 1);
        const Word credits = std::ranges::max(reachable, {}, &Prize::credits).credits;
        most_scatter_credits_ = checked_sum(most_scatter_credits_, credits);
    }
    const Word most_awards = checked_product(largest_line_awards(tables), 2 * tables.lines.size());
    const auto award_bits = static_cast<unsigned>(std::bit_width(most_awards));
    if (award_bits > 62) throw DoesNotFit();
    award_shift_ = 63 - award_bits;
    low_mask_ = (Word{1} << award_shift_) - 1;
}

Word Packing::pack(Prize prize) const {
    const Word credits = checked_product(prize.credits, scatter_radix_);
    if (credits > low_mask_) throw DoesNotFit();
    return credits | (prize.awards << award_shift_);
}

Word Packing::scatters_in(std::size_t reel, const Column& landed) const {
    Word packed = 0;
    Word place = 1;
    for (const Digit& digit : digits_) {
        packed += place * count_in(*digit.scatter, reel, landed);
        place *= digit.radix;
    }
    return packed;
}

Word Packing::admit(Word credits) const {
    if (checked_sum(credits, most_scatter_credits_) > kMaxCredits) throw DoesNotFit();
    return pack({credits + 1, 0});
}

Prize Packing::prize_of(Word packed) const {
    Prize prize{0, packed >> award_shift_};
    Word rest = packed & low_mask_;
    for (const Digit& digit : digits_) {
        const Prize won = digit.scatter->prizes[rest % digit.radix];
        prize.credits += won.credits;
        prize.awards += won.awards;
        rest /= digit.radix;
    }
    prize.credits += rest;
    return prize;
}

}  // namespace pyprobe::slots::merge
