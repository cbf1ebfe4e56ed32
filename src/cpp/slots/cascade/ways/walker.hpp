// Cascades on ways. Every reel is carried as a set of columns, which is split only by the symbols
// that can still matter. This takes bundles of such sets from screen to screen.
//
// The first reels, the *head*, decide whether a screen can win at all, and the later ones, the
// *tail*, mostly only for how much. So the bundles that one win leaves have the same head, and
// they go on together, as a *batch*. Its head is split once, and the parts that lose are joined
// again before they meet the tails.
#pragma once

#include <utility>

#include "slots/cascade/ways/scatter_splitter.hpp"
#include "slots/cascade/ways/spin_by_spin.hpp"
#include "slots/cascade/ways/symbol_splitter.hpp"
#include "slots/count_options.hpp"
#include "slots/reading_order.hpp"

namespace pyprobe::slots::cascade {

// Nearly every game's shortest win.
inline constexpr std::size_t kHeadReels = 3;

// Longer chains are rare. They are played spin by spin, which keeps the call stack short.
inline constexpr std::size_t kMostSplitScreens = 24;

// What the threads share.
struct Job {
    const SpinTables& tables;
    const std::vector<Columns>& reels;
    ProbePlan plan;
    CountOptions options;
    Control& control;
};

// Each thread needs its own.
template <std::size_t N>
class Walker {
  public:
    explicit Walker(const Job& job)
        : job_(job),
          tables_(job.tables),
          reels_(job.reels.size()),
          order_(reading_order(tables_)),
          head_(std::span(order_).first(std::min(kHeadReels, reels_))),
          tail_(std::span(order_).subspan(head_.size())),
          joins_losers_(tables_.tallies.empty() && tables_.scatters.size() <= sizeof(Word)),
          reader_(tables_, job.options.simd),
          // Vectors that double, and the room for sorting, take up to four times what is in use.
          sets_(tables_, reader_, job.options.memory_bytes / 4 / job.options.threads),
          symbols_(job.plan, sets_, reader_),
          scatters_(tables_, order_, sets_),
          ledger_(tables_) {
        reading_.lists_wins = true;
    }

    ColumnSets& sets() { return sets_; }
    SymbolSplitter& symbols() { return symbols_; }
    Totals<N>& close() { return ledger_.close(); }

    // Counts the spins of bundles that have the same head and step.
    void walk(std::span<const Bundle> batch) {
        const std::size_t step = batch[0].progress.step;
        Level& level = levels_[step];
        level.batch = batch;
        for (std::size_t scatter = 0; joins_losers_ && scatter < tables_.scatters.size();
             ++scatter) {
            std::size_t most = 0;
            for (const Bundle& each : batch)
                most = std::max(most, scatters_.most(each, scatter, tail_));
            level.most_in_tails[scatter] = most;
        }
        Bundle bundle = batch[0];
        symbols_.split(bundle, 0, head_.size(), symbols_.at_first(), {}, InHead{*this, level});
        end_losers(level);
        walk_on(level);
    }

  private:
    // Either list is worked off at this length, which bounds its memory and saves no time beyond.
    static constexpr std::size_t kMostWaiting = 1024;

    using Head = std::array<SetId, kHeadReels>;

    // Heads that show no win, and that the scatters cannot tell apart.
    struct Losers {
        Word counts;  // A byte for each scatter.
        Head sample;
        Wide<N> weight;
    };

    // The work on one screen.
    struct Level {
        std::span<const Bundle> batch;
        std::array<std::size_t, sizeof(Word)> most_in_tails{};
        std::vector<Losers> losers;
        // Each of the losers with its counts, in case a scatter's win takes it on.
        std::vector<std::pair<Word, Head>> losing_heads;
        std::vector<Bundle> tumbled;
    };

    struct InHead {
        void note(const Bundle& bundle, const Win& win, Seen& seen) const {
            Prize prize;
            for (Bundle each : level.batch) {
                walker.put(walker.head_of(bundle), each);
                prize = walker.note(each, win);
            }
            add(seen.prize, prize);
        }
        void reach(Bundle& bundle, Open open, const Seen& seen) const {
            walker.read_tails(level, bundle, open, seen);
        }

        Walker& walker;
        Level& level;
    };

    struct InTail {
        void note(const Bundle& bundle, const Win& win, Seen& seen) const {
            add(seen.prize, walker.note(bundle, win));
        }
        void reach(Bundle& bundle, Open, const Seen& seen) const { walker.settle(bundle, seen); }

        Walker& walker;
    };

    void read_tails(Level& level, Bundle& part, Open open, const Seen& seen) {
        if (open.live == 0 && !seen.prize.wins() && joins_losers_ && !sets_.full()) {
            return join_losers(level, part, 0, 0);
        }
        const Head head = head_of(part);
        for (Bundle bundle : level.batch) {
            put(head, bundle);
            symbols_.split(bundle, head_.size(), reels_, open, seen, InTail{*this});
        }
        walk_on(level);
    }

    void join_losers(Level& level, Bundle& part, std::size_t scatter, Word counts) {
        if (scatter < tables_.scatters.size()) {
            const std::size_t most =
                level.most_in_tails[scatter] + scatters_.most(part, scatter, head_);
            return scatters_.by_count(part, scatter, head_, most, [&](std::size_t count) {
                const Word told = count < scatters_.least(scatter) ? 0xff : count;
                join_losers(level, part, scatter + 1, counts << 8 | told);
            });
        }
        auto losers = std::ranges::find(level.losers, counts, &Losers::counts);
        if (losers == level.losers.end()) {
            losers = level.losers.insert(losers, {counts, head_of(part), {}});
        }
        losers->weight += weight_of(part, head_, Wide<N>(1));
        if (tables_.scatters_each) level.losing_heads.emplace_back(counts, head_of(part));
        // A full store keeps no new set beyond the split that made it.
        if (sets_.full() || level.losers.size() + level.losing_heads.size() >= kMostWaiting) {
            end_losers(level);
        }
    }

    void end_losers(Level& level) {
        for (const Losers& losers : level.losers) {
            joined_ = &losers;
            for (Bundle bundle : level.batch) {
                put(losers.sample, bundle);
                settle(bundle, {});
            }
        }
        joined_ = nullptr;
        level.losers.clear();
        level.losing_heads.clear();
    }

    // Calls go_on() with each of the heads that the bundle's stands for.
    template <typename GoOn>
    void for_each_head(Bundle& bundle, const GoOn& go_on) {
        if (joined_ == nullptr) return go_on();
        const Losers* const losers = std::exchange(joined_, nullptr);
        const Head sample = head_of(bundle);
        for (const auto& [counts, head] : levels_[bundle.progress.step].losing_heads) {
            if (counts != losers->counts) continue;
            put(head, bundle);
            go_on();
        }
        put(sample, bundle);
        joined_ = losers;
    }

    // Reads the rest of a screen whose symbol wins are known.
    void settle(Bundle& bundle, const Seen& seen) {
        job_.control.check();
        if (seen.removed && !tables_.scatters_each) return split_by_tallies(bundle, seen);
        scatters_.by_wins(
            bundle, 0, false, [&](const auto& go_on) { for_each_head(bundle, go_on); },
            [&](bool wins) {
                split_by_tallies(bundle, wins ? with_scatters(bundle, seen) : seen);
            });
    }

    Seen with_scatters(const Bundle& bundle, Seen seen) {
        job_.control.check();
        reading_.removed = {};
        reading_.wins.clear();
        reader_.add_scatter_wins(show(sets_, bundle, reels_, screen_), reading_);
        const Word factor = tables_.scatters_each ? multiplier(bundle) : 1;
        for (const Win& win : reading_.wins) {
            add(seen.prize, ledger_.note(bundle.progress.step, win, factor, weight_of(bundle)));
        }
        if (tables_.scatters_each) seen.removed |= reading_.removed;
        return seen;
    }

    void split_by_tallies(Bundle& bundle, const Seen& seen) {
        if (tables_.tallies.empty() || (seen.removed && !tables_.by_screen))
            return pay(bundle, seen);
        scatters_.by_tallies(bundle, order_, [&] {
            job_.control.check();
            pay(bundle, seen);
        });
    }

    // Counts a screen that has been read in full, and lines the bundle up for the next.
    void pay(const Bundle& bundle, const Seen& seen) {
        Progress progress = bundle.progress;
        const auto shown = [&]() -> const Screen& { return show(sets_, bundle, reels_, screen_); };
        if (!ledger_.pay(progress, seen.prize, !seen.removed, weight_of(bundle), shown)) {
            throw Fault(sets_, bundle, reels_);
        }
        if (!seen.removed) return;
        PYPROBE_INVARIANT(joined_ == nullptr);
        const ColumnSets::Scope scope(sets_);
        Level& level = levels_[bundle.progress.step];
        Bundle& next = level.tumbled.emplace_back(Bundle{bundle.sets, progress});
        tumble(next, seen.removed);
        if (sets_.full() || level.tumbled.size() >= kMostWaiting) walk_on(level);
    }

    void tumble(Bundle& bundle, CellSet won) {
        CellSet scattered;
        // These have split the sets since the wins were read, and so changed their samples.
        if (tables_.scatters_each || tables_.by_screen) {
            reading_.wins.clear();
            reading_.removed = {};
            reader_.add_symbol_wins(show(sets_, bundle, reels_, screen_), reading_);
            won = std::exchange(reading_.removed, {});
            if (tables_.scatters_each) reader_.add_scatter_wins(screen_, reading_);
            scattered = reading_.removed;
        }
        for (std::size_t reel = 0; reel < reels_; ++reel) {
            if (rows_on(won | scattered, reel) == 0) continue;
            SetId& set = bundle.sets[reel];
            set = sets_.tumble(set, rows_on(won, reel), rows_on(scattered, reel));
        }
    }

    void walk_on(Level& level) {
        for (std::span<Bundle> rest = level.tumbled; !rest.empty();) {
            if (rest[0].progress.step == kMostSplitScreens) {
                play_spin_by_spin(sets_, rest[0], reels_, reader_, ledger_, job_.control);
                rest = rest.subspan(1);
                continue;
            }
            const Head head = head_of(rest[0]);
            const std::span<Bundle> others = std::ranges::partition(
                rest, [&](const Bundle& bundle) { return head_of(bundle) == head; });
            walk(rest.first(rest.size() - others.size()));
            rest = others;
        }
        level.tumbled.clear();
    }

    Prize note(const Bundle& bundle, const Win& win) {
        return ledger_.note(bundle.progress.step, win, multiplier(bundle), weight_of(bundle));
    }

    Word multiplier(const Bundle& bundle) const {
        const std::vector<Word>& multipliers = tables_.cascade_multipliers;
        return multipliers[std::min<std::size_t>(bundle.progress.step, multipliers.size() - 1)];
    }

    Head head_of(const Bundle& bundle) const {
        Head head{};
        for (std::size_t at = 0; at < kHeadReels && at < head_.size(); ++at) {
            head[at] = bundle.sets[head_[at]];
        }
        return head;
    }

    void put(const Head& head, Bundle& bundle) const {
        for (std::size_t at = 0; at < kHeadReels && at < head_.size(); ++at) {
            bundle.sets[head_[at]] = head[at];
        }
    }

    Wide<N> weight_of(const Bundle& bundle) const {
        if (joined_ != nullptr) return weight_of(bundle, tail_, joined_->weight);
        return weight_of(bundle, order_, Wide<N>(1));
    }

    Wide<N> weight_of(const Bundle& bundle, std::span<const std::size_t> reels,
                      Wide<N> weight) const {
        for (const std::size_t reel : reels) weight = weight * sets_[bundle.sets[reel]].weight;
        return weight;
    }

    const Job& job_;
    const SpinTables& tables_;
    std::size_t reels_;
    std::vector<std::size_t> order_;
    std::span<const std::size_t> head_;
    std::span<const std::size_t> tail_;
    bool joins_losers_;
    Reader reader_;
    ColumnSets sets_;
    SymbolSplitter symbols_;
    ScatterSplitter scatters_;
    Ledger<N> ledger_;
    std::array<Level, kMostSplitScreens> levels_;
    const Losers* joined_ = nullptr;  // Those that the head of the bundle at hand stands for.
    Screen screen_;
    Reading reading_;
};

}  // namespace pyprobe::slots::cascade
