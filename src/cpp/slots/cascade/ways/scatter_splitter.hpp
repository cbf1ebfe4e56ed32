// Splits a bundle until all of its spins show the same scatter wins, or the same tallies.
#pragma once

#include "slots/cascade/ways/bundle.hpp"

namespace pyprobe::slots::cascade {

class ScatterSplitter {
  public:
    using Reels = std::span<const std::size_t>;

    ScatterSplitter(const SpinTables& tables, Reels reels, ColumnSets& sets)
        : tables_(tables), reels_(reels), sets_(sets) {
        for (const Scatter& scatter : tables.scatters) {
            least_.push_back(least_count(scatter.prizes, 0));
        }
    }

    // The least count that a scatter wins on.
    std::size_t least(std::size_t scatter) const { return least_[scatter]; }

    // The largest count that the bundle's spins can have on some reels.
    std::size_t most(const Bundle& bundle, std::size_t scatter, Reels reels) const {
        std::size_t sum = 0;
        for (const std::size_t reel : reels) sum += sets_.most(bundle.sets[reel], scatter);
        return sum;
    }

    // Takes the scatters from one on. Calls reach(wins) for each part, and says whether one wins
    // there or did before. Parts in which scatters are removed come from within removing(go_on).
    template <typename Removing, typename Reach>
    void by_wins(Bundle& bundle, std::size_t scatter, bool wins, const Removing& removing,
                 const Reach& reach) {
        std::size_t count = 0;
        while (scatter < least_.size() &&
               (count = most(bundle, scatter, reels_)) < least_[scatter]) {
            ++scatter;
        }
        if (scatter == least_.size()) return reach(wins);
        by_count(bundle, scatter, reels_, count, [&](std::size_t found) {
            const bool won = tables_.scatters[scatter].prizes[found].wins();
            const auto go_on = [&] { by_wins(bundle, scatter + 1, wins || won, removing, reach); };
            if (!won || !tables_.scatters_each) return go_on();
            removing([&] { by_rows(bundle, scatter, reels_, go_on); });
        });
    }

    // `count` is the largest that the bundle's spins can have. Calls reach(count) for each part
    // in which the reels' share of it is sure, or in which it is too small to win.
    template <typename Reach>
    void by_count(Bundle& bundle, std::size_t scatter, Reels reels, std::size_t count,
                  const Reach& reach) {
        reels = from_first_varying(bundle, scatter, reels);
        if (count < least_[scatter] || reels.empty()) return reach(count);
        const ColumnSets::Scope scope(sets_);
        const SetId& set = bundle.sets[reels[0]];
        const std::size_t others = count - sets_.most(set, scatter);
        for_each_part(sets_, bundle, reels[0], sets_.split_by_scatter_count(set, scatter), [&] {
            by_count(bundle, scatter, reels.subspan(1), others + sets_.most(set, scatter), reach);
        });
    }

    template <typename Reach>
    void by_tallies(Bundle& bundle, Reels reels, const Reach& reach) {
        while (!reels.empty() && sets_[bundle.sets[reels[0]]].size == 1) reels = reels.subspan(1);
        if (reels.empty()) return reach();
        const ColumnSets::Scope scope(sets_);
        for_each_part(sets_, bundle, reels[0], sets_.split_by_tallies(bundle.sets[reels[0]]),
                      [&] { by_tallies(bundle, reels.subspan(1), reach); });
    }

  private:
    // Scatters that are removed must also lie in the same rows.
    template <typename Reach>
    void by_rows(Bundle& bundle, std::size_t scatter, Reels reels, const Reach& reach) {
        reels = from_first_varying(bundle, scatter, reels);
        if (reels.empty()) return reach();
        const ColumnSets::Scope scope(sets_);
        for_each_part(sets_, bundle, reels[0],
                      sets_.split_by_scatter_rows(bundle.sets[reels[0]], scatter),
                      [&] { by_rows(bundle, scatter, reels.subspan(1), reach); });
    }

    Reels from_first_varying(const Bundle& bundle, std::size_t scatter, Reels reels) const {
        const auto varies = [&](std::size_t reel) {
            return sets_.most(bundle.sets[reel], scatter) > 0 && sets_[bundle.sets[reel]].size > 1;
        };
        while (!reels.empty() && !varies(reels[0])) reels = reels.subspan(1);
        return reels;
    }

    const SpinTables& tables_;
    Reels reels_;
    ColumnSets& sets_;
    std::vector<std::size_t> least_;
};

}  // namespace pyprobe::slots::cascade
