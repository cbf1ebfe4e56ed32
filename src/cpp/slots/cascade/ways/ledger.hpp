// Where one thread adds up its spins, screen by screen.
#pragma once

#include "slots/cascade/cascade.hpp"
#include "slots/cascade/ways/bundle.hpp"
#include "slots/tallies.hpp"
#include "slots/totals.hpp"

namespace pyprobe::slots::cascade {

template <std::size_t N>
class Ledger {
  public:
    explicit Ledger(const SpinTables& tables)
        : tables_(tables), needs_records_(needs_records(tables)), totals_(tables, kDenseCredits) {}

    // Counts a win that spins have, and returns its prize.
    Prize note(std::size_t step, const Win& win, Word factor, const Wide<N>& weight) {
        const Prize prize = multiplied(win.prize, factor);
        totals_.add_win(step, win.source, prize.credits, weight);
        totals_.add_to_row(win.source, win.size, win.times, prize.credits, weight);
        return prize;
    }

    // Counts a screen that has been read in full, and the spins too if it is their last. False if
    // they win too much. shown() gives the screen, and is called only for tallies.
    template <typename Shown>
    bool pay(Progress& progress, Prize prize, bool is_last, const Wide<N>& weight,
             const Shown& shown) {
        if (prize.wins()) {
            totals_.add_hit(progress.step, weight);
            add(progress.won, prize);
            if (is_fault(progress.won)) return false;
        }
        if (needs_records_) {
            if (is_last || tables_.by_screen) {
                record(progress, prize, is_last, weight,
                       tables_.tallies.empty() ? nullptr : &shown());
            }
        } else if (is_last) {
            totals_.at(progress.won) += weight;
        }
        ++progress.step;
        return true;
    }

    Totals<N>& close() {
        for (std::size_t last = 0; last < ended_.size(); ++last) {
            if (ended_[last].is_zero()) continue;
            record_.clear();
            for (std::size_t history = last + 1; history != 0;) {
                const Words screen = screens_[history - 1];
                record_.insert(record_.begin(), screen.begin() + 1, screen.end());
                history = screen[0];
            }
            totals_.of_record(record_) += ended_[last];
        }
        ended_.clear();
        return totals_;
    }

  private:
    void record(Progress& progress, Prize prize, bool is_last, const Wide<N>& weight,
                const Screen* screen) {
        record_.assign(1, progress.history);
        record_screen(record_, tables_, tables_.by_screen ? prize : progress.won, progress.step,
                      [&](std::size_t reel) {
                          return std::span((*screen)[reel].cells).first((*screen)[reel].rows());
                      });
        const std::uint32_t number = screens_.intern(record_);
        progress.history = number + 1;
        if (!is_last) return;
        if (number >= ended_.size()) ended_.resize(screens_.size());
        ended_[number] += weight;
    }

    const SpinTables& tables_;
    bool needs_records_;
    Totals<N> totals_;
    // A tree of records: each screen's follows the history before it, and its own is its number
    // plus 1.
    Interner screens_;
    std::vector<Wide<N>> ended_;
    std::vector<Word> record_;
};

}  // namespace pyprobe::slots::cascade
