// Where one thread adds up a tile's spins.
#pragma once

#include "slots/totals.hpp"
#include "slots/tumble/halves.hpp"
#include "slots/tumble/reel_states.hpp"

namespace pyprobe::slots::tumble {

// One outcome on one screen of a spin.
struct alignas(64) Account {
    Word key = kTooMuch;                 // Which is no outcome's.
    Weight weight;                       // Of the spins that have had it.
    Prize prize;                         // With the cascade's multiplier.
    ReelStates::Moves* moves = nullptr;  // Null if it removes nothing.
    Counters lowered = 0;
};

// The accounts of one screen, by key.
class Accounts {
  public:
    // open(account) fills a new one. An account may move when another is opened.
    template <typename Open>
    Account& at(Word key, const Open& open) {
        Account* account = &place_of(key);
        if (account->key != key) [[unlikely]] {
            open(*(account = &add(key)));
        }
        return *account;
    }

    template <typename Visit>
    void for_each(const Visit& visit) {
        for (Account& account : table_) {
            if (account.key != kTooMuch) visit(account);
        }
    }

  private:
    Account& place_of(Word key) {
        for (std::size_t place = fibonacci_hash(key, bits_);; place = (place + 1) & last_) {
            if (table_[place].key == key || table_[place].key == kTooMuch) return table_[place];
        }
    }

    Account& add(Word key);

    unsigned bits_ = 4;
    std::size_t last_ = (std::size_t{1} << bits_) - 1;
    std::size_t size_ = 0;
    std::vector<Account> table_{last_ + 1};
};

class Ledger {
  public:
    Ledger(const SpinTables& tables, const CountRules& rules, ReelStates& states);

    Account& account(std::size_t screen, Word key) {
        return screens_[screen].at(key, [&](Account& fresh) { open(screen, fresh); });
    }

    // Makes room for the accounts of so many screens.
    void reach(std::size_t screens) {
        if (screens_.size() < screens) screens_.resize(screens);
    }

    // Counts spins whose last screen is `screen`. False if they win too much.
    bool end(Prize won, std::size_t screen, Word final_key, const Weight& weight) {
        if ((won.awards | won.credits >> kCreditBits | final_key >> kKeyBits) != 0 || !finals_fit_)
            [[unlikely]] {
            return end_in_full(won, screen, final_key, weight);
        }
        const Word ending =
            final_key == 0 && plain_at_zero_ ? 0 : final_key << kScreenBits | screen;
        add(pending_.at(ending << kCreditBits | won.credits), weight);
        if (pending_.size() > kMostPending) [[unlikely]]
            pay_pending();
        return true;
    }

    // Whether a last screen with final key 0, by far the commonest, adds nothing to a spin.
    bool plain_at_zero() const { return plain_at_zero_; }

    // For a player that keeps no accounts: spins with any win on a screen, and those with one win.
    void add_hits(std::size_t screen, const Weight& weight) { totals_.add_hit(screen, weight); }
    void add_win(std::size_t screen, const Outcome::Paid& win, Word factor, const Weight& weight);
    Word multiplier(std::size_t screen) const;

    // Leaves the ledger empty.
    Counts take_counts();

    std::size_t bytes() const { return bytes_; }

  private:
    // The parts of a key of `pending_`, from the lowest.
    static constexpr unsigned kCreditBits = 40;
    static constexpr unsigned kScreenBits = std::bit_width(kMaxScreens);
    static constexpr unsigned kKeyBits = 64 - kCreditBits - kScreenBits;
    static constexpr std::size_t kMostPending = 1 << 16;  // So many keys take 3 MB.

    // What the final counters give.
    struct Ending {
        Outcome outcome;
        std::vector<Weight> by_screen;
    };

    PYPROBE_OUT_OF_LINE void open(std::size_t screen, Account& account);
    bool end_in_full(Prize won, std::size_t screen, Word final_key, const Weight& weight);
    void pay_pending();
    Weight& total_of(Prize won, std::size_t screen, const Outcome& last);
    void add_wins(std::size_t screen, const Outcome& outcome, Word factor, const Weight& weight);

    const SpinTables& tables_;
    const CountRules& rules_;
    ReelStates& states_;
    std::vector<Accounts> screens_;
    std::size_t bytes_ = 0;
    Interner final_keys_;
    std::vector<Ending> endings_;
    bool plain_at_zero_;
    bool finals_fit_;       // Whether no last screen takes a pending spin past kMaxCredits.
    Histogram<2> pending_;  // Spins whose last screens are paid only at the end, all alike at once.
    Totals<2> totals_;
    std::vector<Word> record_;
};

}  // namespace pyprobe::slots::tumble
