#include "slots/tumble/ledger.hpp"

#include <utility>

namespace pyprobe::slots::tumble {

namespace {

// A table of these takes a megabyte, and holds nearly every total of a usual game.
constexpr std::size_t kDenseCredits = 1 << 16;
// Accounts fill at most this part of their table, since a second probe is a mispredicted branch.
constexpr std::size_t kPlacesPerAccount = 4;

bool counts_cascades(const Tally& tally) {
    return tally.fold == Fold::kCascades;
}

}  // namespace

Account& Accounts::add(Word key) {
    if (kPlacesPerAccount * ++size_ > table_.size()) {
        last_ = (std::size_t{1} << ++bits_) - 1;
        for (const Account& account : std::exchange(table_, std::vector<Account>(last_ + 1))) {
            if (account.key != kTooMuch) place_of(account.key) = account;
        }
    }
    Account& account = place_of(key);
    account.key = key;
    return account;
}

Ledger::Ledger(const SpinTables& tables, const CountRules& rules, ReelStates& states)
    : tables_(tables),
      rules_(rules),
      states_(states),
      plain_at_zero_(!rules.final_outcome(0).prize.wins() &&
                     std::ranges::none_of(tables.tallies, counts_cascades)),
      finals_fit_(rules.most_final_credits() <= kMaxCredits - (Word{1} << kCreditBits)),
      pending_(kDenseCredits),
      totals_(tables) {}

Word Ledger::multiplier(std::size_t screen) const {
    const std::vector<Word>& multipliers = tables_.cascade_multipliers;
    return multipliers[std::min(screen, multipliers.size() - 1)];
}

void Ledger::open(std::size_t screen, Account& account) {
    const Outcome outcome = rules_.screen_outcome(account.key);
    account.prize = multiplied(outcome.prize, multiplier(screen));
    account.lowered = outcome.lowered;
    if (outcome.removed != 0) account.moves = &states_.moves(outcome.removed);
    bytes_ += 2 * kPlacesPerAccount * sizeof(Account);
}

bool Ledger::end_in_full(Prize won, std::size_t screen, Word final_key, const Weight& weight) {
    const std::size_t number = final_keys_.intern(std::array{final_key});
    if (number == endings_.size()) endings_.push_back({rules_.final_outcome(final_key), {}});
    Ending& ending = endings_[number];
    if (ending.outcome.prize.wins()) {
        slots::add(won, ending.outcome.prize);
        if (screen >= ending.by_screen.size()) ending.by_screen.resize(screen + 1);
        add(ending.by_screen[screen], weight);
    }
    if (is_fault(won)) return false;
    add(total_of(won, screen, ending.outcome), weight);
    return true;
}

Weight& Ledger::total_of(Prize won, std::size_t screen, const Outcome& last) {
    record_.resize(2 + last.tallies.size());
    record_[0] = won.credits;
    record_[1] = won.awards;
    for (std::size_t index = 0; index < last.tallies.size(); ++index) {
        record_[2 + index] = counts_cascades(tables_.tallies[index]) ? screen : last.tallies[index];
    }
    return totals_.of_record(record_);
}

void Ledger::add_wins(std::size_t screen, const Outcome& outcome, Word factor,
                      const Weight& weight) {
    if (!outcome.prize.wins()) return;
    totals_.add_hit(screen, weight);
    for (const Outcome::Paid& win : outcome.wins) add_win(screen, win, factor, weight);
}

void Ledger::add_win(std::size_t screen, const Outcome::Paid& win, Word factor,
                     const Weight& weight) {
    totals_.add_win(screen, win.source, win.prize.credits * factor, weight);
    totals_.add_to_row(win.source, win.size, 1, win.prize.credits * factor, weight);
}

void Ledger::pay_pending() {
    pending_.drain([&](Word key, const Weight& weight) {
        const Word ending = key >> kCreditBits;
        end_in_full({key % (Word{1} << kCreditBits), 0}, ending % (Word{1} << kScreenBits),
                    ending >> kScreenBits, weight);
    });
}

Counts Ledger::take_counts() {
    pay_pending();
    for (std::size_t screen = 0; screen < screens_.size(); ++screen) {
        screens_[screen].for_each([&](Account& account) {
            if (account.weight.is_zero()) return;
            add_wins(screen, rules_.screen_outcome(account.key), multiplier(screen),
                     std::exchange(account.weight, {}));
        });
    }
    for (Ending& ending : endings_) {
        const std::vector<Weight> by_screen = std::exchange(ending.by_screen, {});
        for (std::size_t screen = 0; screen < by_screen.size(); ++screen) {
            if (!by_screen[screen].is_zero())
                add_wins(screen, ending.outcome, 1, by_screen[screen]);
        }
    }
    return totals_.finish();
}

}  // namespace pyprobe::slots::tumble
