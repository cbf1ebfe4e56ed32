#include "slots/simulation/round_player.hpp"

#include <utility>

namespace pyprobe::slots::simulation {

namespace {

constexpr std::size_t kPaid = 0;
constexpr Word kMostSmallCredits = 1 << 12;
constexpr Word kMostSmallWins = 1 << 15;
// Spins in a row count in different places, so that one loss need not wait for the last.
constexpr std::size_t kCopies = 4;

}  // namespace

RoundCounts empty_counts(const RoundTables& tables, std::size_t stretches) {
    RoundCounts counts;
    counts.bands.resize(tables.band_starts.size());
    counts.part_wins.resize(tables.parts);
    counts.part_plays.resize(tables.parts);
    counts.triggers.resize(tables.triggers);
    counts.stretches.resize(stretches);
    return counts;
}

RoundPlayer::RoundPlayer(const RoundTables& tables, const std::deque<Machine>& machines,
                         const Control& control)
    : tables_(tables),
      control_(control),
      draws_(tables.draws.begin(), tables.draws.end()),
      parts_(tables.parts),
      counts_(empty_counts(tables, 1)) {
    for (const Mode& mode : tables.modes) feeds_.emplace_back(mode, machines, control);
    for (const Bonus& bonus : tables.bonuses) bonuses_.emplace_back(bonus.prizes);
    const std::vector<Variant>& variants = tables.modes[kPaid].variants;
    small_credits_ = std::min<Word>(kMostSmallCredits, kMostSmallWins / variants.size());
    for (const Variant& variant : variants) {
        const Word scale = std::max<Word>(capped_product(variant.scale, tables.plain_factor), 1);
        small_credits_ = std::min(small_credits_, kMaxCredits / scale);
    }
    small_wins_.resize(variants.size() * small_credits_ * kCopies);
}

void RoundPlayer::start_block(Word seed, Word block) {
    Word stream = block * kBlockStreams;
    choices_ = Random(seed, stream);
    for (Feed& feed : feeds_) feed.restart(Random(seed, ++stream));
}

void RoundPlayer::play(Word rounds) {
    Feed& feed = feeds_[kPaid];
    const Word small = small_credits_;
    Word* const small_wins = small_wins_.data();
    while (rounds > 0) {
        if (feed.next == feed.size) feed.refill();
        const std::size_t first = feed.next;
        const std::size_t end = feed.next += std::min<Word>(rounds, feed.size - first);
        const auto count_all = [&](const auto& variant_of) {
            PYPROBE_UNROLL
            for (std::size_t spin = first; spin < end; ++spin) {
                const Prize prize = feed.prizes[spin];
                if (prize.awards == 0 && prize.credits < small) [[likely]] {
                    const Word place = variant_of(spin) * small + prize.credits;
                    ++small_wins[place * kCopies + spin % kCopies];
                } else {
                    play_round(spin);
                }
            }
        };
        if (tables_.modes[kPaid].variants.size() == 1) {
            count_all([](std::size_t) { return Word{0}; });
        } else {
            count_all([&](std::size_t spin) { return feed.variants[spin]; });
        }
        rounds -= end - first;
    }
}

PYPROBE_OUT_OF_LINE void RoundPlayer::play_round(std::size_t paid_spin) {
    const Feed& feed = feeds_[kPaid];
    const Prize prize = feed.prizes[paid_spin];
    if (is_fault(prize)) throw feed.fault_of(paid_spin);
    const Variant& variant = tables_.modes[kPaid].variants[feed.variants[paid_spin]];
    const Word credits = capped_product(prize.credits, variant.scale);
    counts_.hits += credits != 0;
    pay(kPaid, capped_product(credits, tables_.plain_factor), 1);

    features_.clear();
    spins_awarded_ = 0;
    give_awards(kPaid, variant, prize.awards, tables_.plain_factor);
    // A feature may start others, which join the end of the list.
    for (std::size_t played = 0; played != features_.size();) play_feature(features_[played++]);

    Word win = 0;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        if (parts_[index].plays == 0) continue;
        const Part part = std::exchange(parts_[index], {});
        if (index < feeds_.size()) win = capped_sum(win, part.win);
        counts_.part_wins[index].add(part.win);
        counts_.part_plays[index].add(part.plays);
    }
    if (win > kMaxCredits) throw Fault(Fault::Kind::kCredits);
    count_win(win, 1);
}

void RoundPlayer::play_feature(Feature feature) {
    const Mode& mode = tables_.modes[feature.mode];
    Feed& feed = feeds_[feature.mode];
    Word credits = 0;
    for (Word played = 0; played < feature.spins; ++played) {
        if (feed.next == feed.size) feed.refill();
        const std::size_t spin = feed.next++;
        const Prize prize = feed.prizes[spin];
        if (is_fault(prize)) throw feed.fault_of(spin);
        const Variant& variant = mode.variants[feed.variants[spin]];
        credits = capped_sum(credits, capped_product(prize.credits, variant.scale));
        if (prize.awards == 0) continue;
        const Word more = std::min(give_awards(feature.mode, variant, prize.awards, feature.factor),
                                   mode.max_spins - feature.spins);
        allow_spins(feature.mode, more);
        feature.spins += more;
    }
    pay(feature.mode, capped_product(credits, feature.factor), feature.spins);
}

// Returns the spins awarded to the mode itself, which lengthen the feature under way.
Word RoundPlayer::give_awards(std::size_t mode, const Variant& variant, Word code, Word factor) {
    const auto pay_prize = [&](const AwardDigit& award, Word win, Word times) {
        pay(award.part, win, times);
        pay(mode, win, 0);
    };
    Word own_spins = 0;
    for (const AwardDigit& award : variant.awards) {
        const Word number = code / award.place % award.radix;
        if (number == 0) continue;
        if (mode == kPaid) ++counts_.triggers[award.trigger];
        if (award.kind == AwardKind::kSpins && award.part == mode) {
            own_spins = number;
        } else if (award.kind == AwardKind::kSpins) {
            start({award.part, number, factor});
        } else if (award.kind == AwardKind::kJackpot) {
            pay_prize(award, capped_product(award.scale, number), number);
        } else if (award.kind == AwardKind::kDraw) {
            for (Word time = 0; time < number; ++time) {
                const DrawOption& drawn =
                    tables_.draws[award.index][draws_[award.index].draw(choices_)];
                start({award.part, drawn.spins, drawn.factor});
            }
        } else {
            const Word scale = capped_product(award.scale, factor);
            for (Word time = 0; time < number; ++time) {
                pay_prize(award, capped_product(play_bonus(award.index), scale), 1);
            }
        }
    }
    return own_spins;
}

Word RoundPlayer::play_bonus(std::size_t index) {
    control_.check();
    const Bonus& bonus = tables_.bonuses[index];
    Word left = bonuses_[index].tickets();
    if (!bonus.replace) {
        unpicked_.clear();
        for (const BonusPrize& prize : bonus.prizes) unpicked_.push_back(prize.weight);
    }
    Word credits = 0;
    for (std::size_t turn = 0; turn < bonus.count && left > 0; ++turn) {
        std::size_t entry = 0;
        if (bonus.replace) {
            entry = bonuses_[index].draw(choices_);
        } else {
            for (Word ticket = choices_.below(left--); ticket >= unpicked_[entry]; ++entry) {
                ticket -= unpicked_[entry];
            }
            --unpicked_[entry];
        }
        credits = capped_sum(credits, bonus.prizes[entry].credits);
        if (bonus.prizes[entry].stops) break;
    }
    return credits;
}

void RoundPlayer::start(Feature feature) {
    feature.spins = std::min(feature.spins, tables_.modes[feature.mode].max_spins);
    allow_spins(feature.mode, feature.spins);
    features_.push_back(feature);
}

void RoundPlayer::allow_spins(std::size_t mode, Word spins) {
    spins_awarded_ = capped_sum(spins_awarded_, spins);
    if (spins_awarded_ > kMaxRoundSpins) throw Fault(Fault::Kind::kSpins, mode);
}

void RoundPlayer::pay(std::size_t part, Word win, Word plays) {
    parts_[part].win = capped_sum(parts_[part].win, win);
    parts_[part].plays += plays;
}

void RoundPlayer::count_win(Word win, Word rounds) {
    const std::vector<Word>& starts = tables_.band_starts;
    const auto band = std::upper_bound(starts.begin(), starts.end(), win) - starts.begin() - 1;
    counts_.bands[static_cast<std::size_t>(band)].add(win, rounds);
    if (win < tables_.cap) counts_.stretches[0].add(win, rounds);
    counts_.largest = std::max(counts_.largest, win);
}

RoundCounts RoundPlayer::take_counts() {
    Word* next = small_wins_.data();
    for (const Variant& variant : tables_.modes[kPaid].variants) {
        for (Word credits = 0; credits < small_credits_; ++credits) {
            Word rounds = 0;
            for (std::size_t copy = 0; copy < kCopies; ++copy) rounds += std::exchange(*next++, 0);
            if (rounds == 0) continue;
            const Word win = credits * variant.scale * tables_.plain_factor;
            count_win(win, rounds);
            counts_.part_wins[kPaid].add(win, rounds);
            counts_.part_plays[kPaid].add(1, rounds);
            if (win != 0) counts_.hits += rounds;
        }
    }
    return std::exchange(counts_, empty_counts(tables_, 1));
}

}  // namespace pyprobe::slots::simulation
