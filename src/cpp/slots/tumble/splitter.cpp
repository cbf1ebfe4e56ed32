#include "slots/tumble/splitter.hpp"

#include <utility>

#include "slots/tumble/wide_player.hpp"

namespace pyprobe::slots::tumble {

namespace {

// The filter's pass over the first screen is cut into tasks of about so many pairs, which take
// some tens of milliseconds.
constexpr double kPairsPerTask = 2e8;
// The time of that pass for each pair, over the time for each pair that wins there: a guess from
// profiles of six reels of 60 stops. It only shapes the progress shown.
constexpr double kFilterEffort = 0.04;
// A task's effort is a rough guess, and neighbours err alike. So a long count takes every seventh
// task, and goes round again; each pass costs some milliseconds of sorting.
constexpr std::size_t kPasses = 7;
constexpr double kPairsOfLongCount = 4e9;
// Final keys below this are added up in a table: four counters of eight tiers.
constexpr std::size_t kDenseFinalKeys = 4096;

// Calls visit(own, first, end) for each left count, and each range of right counts that takes it
// to one winning tier.
template <typename Visit>
void for_each_winning_tier(const Counter& payer, const CountRanks& left, const CountRanks& right,
                           const Visit& visit) {
    for (std::size_t own = left.least(); own <= left.most(); ++own) {
        if (left.below(own) == left.below(own + 1)) continue;
        for (std::size_t count = std::max(own + right.least(), payer.least);
             count <= own + right.most(); count = payer.tier_ends[count]) {
            const std::size_t end = payer.tier_ends[count] - own;
            if (right.below(count - own) < right.below(end)) visit(own, count - own, end);
        }
    }
}

}  // namespace

Splitter::Splitter(const SpinTables& tables, const CountRules& rules, const Sides& sides,
                   const CountOptions& options, std::size_t max_bytes, SplitCosts costs,
                   Control& control)
    : rules_(rules),
      sides_(sides),
      max_bytes_(max_bytes),
      costs_(costs),
      control_(control),
      states_(tables, rules),
      ledger_(tables, rules, states_),
      columns_(sides, states_),
      pair_player_(rules, columns_, states_, ledger_, control),
      wide_player_(wide_player(tables, rules, sides, ledger_, options.simd)),
      filter_(rules, columns_, room_, options.simd, control),
      endings_(kDenseFinalKeys) {
    ledger_.reach(kMostSharedScreens);
}

Counts Splitter::count(const Tile& tile, const std::function<bool()>& takes_task) {
    columns_.land(tile);
    const bool is_wide = wide_player_ && !columns_.weighted();
    player_ = is_wide ? wide_player_.get() : &pair_player_;
    per_spin_ = is_wide ? costs_.per_wide_spin : 1;
    player_->land(tile);
    const std::vector<Half> left = halves_of(tile, sides_[0]);
    const std::vector<Half> right = halves_of(tile, sides_[1]);
    const Pairs all{left, right};
    double total = 0;
    takes_task_ = [&](double effort) {
        total += effort;
        return false;
    };
    split_by_wilds(all, rules_.payers(), 0);
    share_per_effort_ = tile.share / total;
    const std::size_t passes = all.size() > kPairsOfLongCount ? kPasses : 1;
    for (std::size_t pass = 0; pass < passes; ++pass) {
        takes_task_ = [&, met = pass](double) mutable {
            return met++ % passes == 0 && takes_task();
        };
        split_by_wilds(all, rules_.payers(), 0);
    }
    player_->finish();
    return ledger_.take_counts();
}

// Within a task this only does the work.
template <typename Work>
void Splitter::as_task(double effort, const Work& work) {
    if (!takes_task_) return work();
    control_.check();
    if (!takes_task_(effort)) return;
    auto takes_task = std::exchange(takes_task_, nullptr);
    work();
    takes_task_ = std::move(takes_task);
    control_.advance(effort * share_per_effort_);
}

Splitter::Choice Splitter::choose_payers(const Pairs& pairs, Counters payers) const {
    if (payers == 0 || per_spin_ * pairs.size() < costs_.per_half_to_look * pairs.halves())
        return {payers, 0};
    std::array<std::array<CountRanks, kMostCounters>, 2> ranks;
    CountRanks::rank(columns_.on(screen_, 0), pairs.left, payers, ranks[0].data());
    CountRanks::rank(columns_.on(screen_, 1), pairs.right, payers, ranks[1].data());
    Choice choice{};
    for_each_bit(payers, [&](std::size_t payer) {
        const CountRanks& left = ranks[0][payer];
        const CountRanks& right = ranks[1][payer];
        double saved = 0;
        for_each_winning_tier(rules_[payer], left, right, [&](auto own, auto first, auto end) {
            const auto lefts = static_cast<double>(left.below(own + 1) - left.below(own));
            const auto rights = static_cast<double>(right.below(end) - right.below(first));
            // A part that is too small to tumble is played, at about the same cost as otherwise.
            saved += std::max(per_spin_ * lefts * rights - costs_.per_half * (lefts + rights),
                              -costs_.per_half_played * (lefts + rights)) -
                     costs_.per_part;
            choice.possible |= Counters{1} << payer;
        });
        if (saved > costs_.per_half_sorted * pairs.halves()) choice.split |= Counters{1} << payer;
    });
    return choice;
}

// Calls visit(part, count) for each count on the left and each on the right, with their sum.
template <typename Visit>
void Splitter::for_each_exact_count(const Pairs& pairs, std::size_t counter, const Visit& visit) {
    const SortedHalves left(room_, columns_.on(screen_, 0), pairs.left, counter);
    const SortedHalves right(room_, columns_.on(screen_, 1), pairs.right, counter);
    for (std::size_t own = left.least(); own <= left.most(); ++own) {
        for (std::size_t other = right.least(); other <= right.most(); ++other) {
            const Pairs part{left.between(own, own + 1), right.between(other, other + 1)};
            if (part.size() > 0) visit(part, own + other);
        }
    }
}

// Wilds make several payers win together. Among halves with as many wilds, those that cannot but
// win stand out, and need not be carried into the parts in which that payer loses.
void Splitter::split_by_wilds(const Pairs& pairs, std::size_t wild, Counters replayed) {
    if (wild == rules_.first_final() ||
        per_spin_ * pairs.size() < costs_.per_half_by_wilds * pairs.halves()) {
        return read_screen(pairs, replayed);
    }
    for_each_exact_count(pairs, wild, [&](const Pairs& part, std::size_t) {
        split_by_wilds(part, wild + 1, replayed);
    });
}

// `replayed` are the payers that were left unsettled on the screen before.
void Splitter::read_screen(const Pairs& pairs, Counters replayed) {
    if (bytes() > max_bytes_) throw OutOfMemory();
    const auto [possible, split] = choose_payers(pairs, rules_.all_payers());
    const Routes routes{.replayed = replayed, .split = split, .played = possible & ~split};
    const std::size_t rows = pairs.left.size();
    const auto step = static_cast<std::size_t>(kPairsPerTask) / pairs.right.size() + 1;
    for (std::size_t first = 0; first < rows; first += step) {
        const Pairs slice{pairs.left.subspan(first, std::min(step, rows - first)), pairs.right};
        as_task(kFilterEffort * slice.size(), [&] { filter(slice, routes); });
    }
    if (split == 0) return;
    const Wins none{.unsettled = routes.played};
    if (screen_ == 0) return split_by_payers(pairs, split, none);
    Counters& losers = screens_[screen_ - 1].losers;
    const Counters settled = std::exchange(losers, losers | replayed);
    split_by_payers(pairs, split, none);
    losers = settled;
}

// Counts the pairs with a win, which may be one that is known already.
void Splitter::split_by_payers(const Pairs& pairs, Counters payers, Wins wins) {
    if (payers == 0) {
        if (wins.any) settle_wilds(pairs, rules_.payers(), wins);
        return;
    }
    const auto payer = static_cast<std::size_t>(std::countr_zero(payers));
    const Counter& counter = rules_[payer];
    const Counters others = payers & (payers - 1);
    const SortedHalves left(room_, columns_.on(screen_, 0), pairs.left, payer);
    const SortedHalves right(room_, columns_.on(screen_, 1), pairs.right, payer);
    for_each_winning_tier(counter, left, right, [&](auto own, auto first, auto end) {
        const Pairs part{left.between(own, own + 1), right.between(first, end)};
        as_task(part.size(), [&] {
            const auto [possible, split] = choose_payers(part, others | wins.unsettled);
            split_by_payers(part, split,
                            {wins.key + counter.keys[own + first], true, possible & ~split});
        });
    });
    if (left.least() + right.least() >= counter.least) return;
    Counters& losers = screens_[screen_].losers;
    const Counters before = std::exchange(losers, losers | (payers ^ others));
    split_by_payers({left.between(0, counter.least - right.least()),
                     right.between(0, counter.least - left.least())},
                    others, wins);
    losers = before;
}

// Splits by the number of each wild that changes a win.
void Splitter::settle_wilds(const Pairs& pairs, std::size_t wild, Wins wins) {
    while (wild < rules_.first_final() && rules_[wild].tier_starts.size() == 1) ++wild;
    if (wild == rules_.first_final()) return tumble(pairs, wins);
    for_each_exact_count(pairs, wild, [&](const Pairs& part, std::size_t count) {
        settle_wilds(part, wild + 1, {wins.key + rules_[wild].keys[count], true, wins.unsettled});
    });
}

// Pays the present screen as if the unsettled payers lost, and goes on to the next.
void Splitter::tumble(const Pairs& pairs, Wins wins) {
    Screen& present = screens_[screen_];
    const Account account = ledger_.account(screen_, wins.key);
    const bool saves =
        per_spin_ * pairs.size() > (costs_.per_half - costs_.per_half_played) * pairs.halves();
    if (account.moves == nullptr || screen_ + 1 == kMostSharedScreens || !saves) {
        return filter(pairs, {.plays_rest = true});
    }
    present.lowered = account.lowered;
    Screen& next = screens_[screen_ + 1];
    add(next.won = present.won, account.prize);
    PYPROBE_INVARIANT(next.losers == 0);
    if (columns_.tumble(screen_, *account.moves)) player_->follow(screen_, account.moves->removed);
    ++screen_;
    split_by_wilds(pairs, rules_.payers(), wins.unsettled);
    --screen_;
    const Weight passed = std::exchange(present.passed, {});
    add(ledger_.account(screen_, wins.key).weight, passed);
    credit_before(screen_, passed);
}

// Counts the pairs at hand that take one of the routes, or that end on the present screen.
void Splitter::filter(const Pairs& pairs, Routes routes) {
    const Screen& present = screens_[screen_];
    // Only the player can name a spin that wins too much.
    routes.plays_rest |= capped_sum(present.won.credits, rules_.most_final_credits()) > kMaxCredits;
    routes.screen = screen_;
    Counters implied = present.losers;
    if (routes.replayed == 0) implied |= std::exchange(routes.split, 0);
    routes.losers[screen_] = implied;
    // A payer that falls short did so on the screen before too, unless cells of it were removed.
    for (std::size_t screen = screen_; screen-- > 0;) {
        implied &= ~screens_[screen].lowered;
        routes.losers[screen] = screens_[screen].losers & ~implied;
        implied |= screens_[screen].losers;
    }

    Weight played;
    Weight replayed;
    filter_.route(pairs, routes, endings_, [&](const PickedPairs& picked, bool from_before) {
        const std::size_t screen = screen_ - from_before;
        add(from_before ? replayed : played, player_->take(picked, screen, screens_[screen].won));
    });
    endings_.drain([&](Word key, const Weight& ended) {
        ledger_.end(present.won, screen_, key, ended);
        add(played, ended);
    });
    credit_before(screen_, played);
    if (routes.replayed != 0) credit_before(screen_ - 1, replayed);
}

// Notes pairs that have got as far as `screen` with the wins that are settled before it.
void Splitter::credit_before(std::size_t screen, const Weight& weight) {
    if (screen > 0) add(screens_[screen - 1].passed, weight);
}

}  // namespace pyprobe::slots::tumble
