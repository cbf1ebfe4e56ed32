#include "slots/cascade/cascade.hpp"

#include <mutex>
#include <utility>

#include "slots/cascade/column_sets.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::cascade {

namespace {

// Longer chains are rare. They are played spin by spin, which keeps the call stack short.
constexpr std::size_t kMostSplitScreens = 24;

struct Fault {
    std::vector<std::pair<std::size_t, std::size_t>> stops;
};

struct Job {
    const SpinTables& tables;
    const std::vector<Columns>& reels;
    ProbePlan plan;
    Options options;
    Control& control;
    std::atomic<std::size_t> next_task{0};
};

// All the spins that take one column from each reel's set. They have played alike so far.
struct Bundle {
    std::array<SetId, kMaxReels> sets;
    std::size_t step = 0;
    Prize won;
};

template <std::size_t N>
class Splitter {
  public:
    explicit Splitter(Job& job)
        : job_(job),
          tables_(job.tables),
          reels_(job.reels.size()),
          reader_(tables_, job.options.avx2),
          sets_(tables_, reader_, job.options.memory_bytes / 4 / job.options.threads),
          tally_(tables_.sources, 1 << 16),
          alive_(kMostSplitScreens, std::vector<Alive>(reels_ + 1, job.plan.at_first)) {
        reading_.lists_wins = true;
        for (const Scatter& scatter : tables_.scatters) {
            least_.push_back(least_count(scatter.prizes, 0));
        }
    }

    // A task is one part of the first reel read.
    Tally<N>& run_tasks() {
        const ProbeLayer& layer = job_.plan.layers[0];
        Bundle bundle{};
        Parts parts{};
        for (std::size_t task = job_.next_task++;; task = job_.next_task++) {
            if (parts.end == 0 || sets_.full()) {
                sets_.reset(job_.reels);
                for (std::size_t reel = 0; reel < reels_; ++reel) bundle.sets[reel] = SetId(reel);
                parts = sets_.split_by_symbols(SetId(layer.reel), layer,
                                               layer.asked(job_.plan.at_first));
            }
            if (task >= parts.end - parts.first) return tally_;
            cross(bundle, 0, parts.first + SetId(task), false, 1.0 / (parts.end - parts.first));
        }
    }

  private:
    // Splits the bundle until all of its spins show the same symbol wins. `share` is its part of
    // the job, or 0 where that has been accounted for.
    void split_symbols(Bundle& bundle, std::size_t index, bool ripe, double share) {
        const Alive& alive = alive_[bundle.step][index];
        if (index > 2 || alive.probes == 0) {
            if (share > 0) job_.control.advance(std::exchange(share, 0));
            if (alive.probes == 0) return settle(bundle, ripe);
        }
        const ProbeLayer& layer = job_.plan.layers[index];
        const SetId whole = bundle.sets[layer.reel];
        if (sets_[whole].size == 1) return cross(bundle, index, whole, ripe, share);
        const ColumnSets::Scope scope(sets_);
        const Parts parts = sets_.split_by_symbols(whole, layer, layer.asked(alive));
        if (share > 0) share /= parts.end - parts.first;
        for (SetId part = parts.first; part < parts.end; ++part) {
            cross(bundle, index, part, ripe, share);
        }
        bundle.sets[layer.reel] = whole;
    }

    void cross(Bundle& bundle, std::size_t index, SetId part, bool ripe, double share) {
        const ProbeLayer& layer = job_.plan.layers[index];
        auto& alive = alive_[bundle.step];
        bundle.sets[layer.reel] = part;
        if (ripe && index + 1 == reels_ && share == 0) return settle(bundle, true);
        ripe |= layer.cross(alive[index], sets_[part].covered, alive[index + 1]);
        split_symbols(bundle, index + 1, ripe, share);
    }

    // `ripe` is false where no symbol can win, which spares reading most screens.
    void settle(Bundle& bundle, bool ripe) {
        job_.control.check();
        if (ripe && !tables_.scatters_each) {
            read(bundle);
            if (reading_.removed) return pay(bundle);
            ripe = false;
        }
        split_scatters(bundle, 0, ripe);
    }

    // Splits the bundle until all of its spins show the same scatter wins, then plays the screen.
    void split_scatters(Bundle& bundle, std::size_t scatter, bool ripe) {
        for (; scatter < least_.size(); ++scatter) {
            std::size_t most = 0;
            for (std::size_t reel = 0; reel < reels_; ++reel)
                most += most_on(bundle, reel, scatter);
            if (most >= least_[scatter]) return split_counts(bundle, scatter, 0, most, ripe);
        }
        if (!ripe) {
            tally_.at(bundle.won) += weight_of(bundle);
            return;
        }
        read(bundle);
        pay(bundle);
    }

    // `most` is the largest count that the bundle's spins can have.
    void split_counts(Bundle& bundle, std::size_t scatter, std::size_t reel, std::size_t most,
                      bool ripe) {
        if (most < least_[scatter]) return split_scatters(bundle, scatter + 1, ripe);
        while (reel < reels_ && !varies(bundle, reel, scatter)) ++reel;
        if (reel == reels_) {
            const bool wins = tables_.scatters[scatter].prizes[most].wins();
            if (wins && tables_.scatters_each) return split_rows(bundle, scatter, 0);
            return split_scatters(bundle, scatter + 1, ripe || wins);
        }
        const ColumnSets::Scope scope(sets_);
        const SetId whole = bundle.sets[reel];
        const std::size_t others = most - sets_.most(whole, scatter);
        for_each_part(bundle, reel, sets_.split_by_scatter_count(whole, scatter), [&] {
            split_counts(bundle, scatter, reel + 1, others + most_on(bundle, reel, scatter), ripe);
        });
    }

    // Scatters that are removed must also lie in the same rows.
    void split_rows(Bundle& bundle, std::size_t scatter, std::size_t reel) {
        while (reel < reels_ && !varies(bundle, reel, scatter)) ++reel;
        if (reel == reels_) return split_scatters(bundle, scatter + 1, true);
        const ColumnSets::Scope scope(sets_);
        for_each_part(bundle, reel, sets_.split_by_scatter_rows(bundle.sets[reel], scatter),
                      [&] { split_rows(bundle, scatter, reel + 1); });
    }

    template <typename Visit>
    static void for_each_part(Bundle& bundle, std::size_t reel, Parts parts, const Visit& visit) {
        const SetId whole = bundle.sets[reel];
        for (SetId part = parts.first; part < parts.end; ++part) {
            bundle.sets[reel] = part;
            visit();
        }
        bundle.sets[reel] = whole;
    }

    std::size_t most_on(const Bundle& bundle, std::size_t reel, std::size_t scatter) const {
        return tables_.scatters[scatter].on_reels[reel] ? sets_.most(bundle.sets[reel], scatter)
                                                        : 0;
    }

    bool varies(const Bundle& bundle, std::size_t reel, std::size_t scatter) const {
        return most_on(bundle, reel, scatter) > 0 && sets_[bundle.sets[reel]].size > 1;
    }

    void read(const Bundle& bundle) {
        job_.control.check();
        for (std::size_t reel = 0; reel < reels_; ++reel) {
            screen_[reel] = sets_[bundle.sets[reel]].sample;
        }
        reader_.read(screen_, bundle.step, reading_);
    }

    // Counts the screen just read, and goes on to the next.
    void pay(Bundle bundle) {
        const Wide<N> weight = weight_of(bundle);
        if (!count_reading(bundle.step++, weight, bundle.won)) fail(bundle, {});
        if (!reading_.removed) {
            tally_.at(bundle.won) += weight;
            return;
        }
        const ColumnSets::Scope scope(sets_);
        for (std::size_t reel = 0; reel < reels_; ++reel) {
            const RowBits removed = rows_on(reading_.removed, reel);
            if (removed != 0) bundle.sets[reel] = sets_.tumble(bundle.sets[reel], reel, removed);
        }
        if (bundle.step < kMostSplitScreens) return split_symbols(bundle, 0, false, 0);
        play_each(bundle);
    }

    // False for a spin that wins more than a word holds.
    bool count_reading(std::size_t step, const Wide<N>& weight, Prize& won) {
        add(won, reading_.prize);
        if (reading_.prize.wins()) tally_.add_hit(step, weight);
        for (const Win& win : reading_.wins)
            tally_.add_win(step, win.source, win.prize.credits, weight);
        return !is_fault(won);
    }

    void play_each(const Bundle& bundle) {
        std::array<std::size_t, kMaxReels> picks{};
        for (std::size_t turned = 0; turned < reels_;) {
            job_.control.check();
            Wide<N> weight(1);
            for (std::size_t reel = 0; reel < reels_; ++reel) {
                const Member& member = sets_.member(bundle.sets[reel], picks[reel]);
                screen_[reel] = member.window;
                weight = weight * member.weight;
            }
            Prize won = bundle.won;
            for (std::size_t step = bundle.step;; ++step) {
                if (step == kMaxScreens) fail(bundle, picks);
                reader_.read(screen_, step, reading_);
                if (!count_reading(step, weight, won)) fail(bundle, picks);
                if (!reading_.removed) break;
                reader_.drop(screen_, reading_.removed);
            }
            tally_.at(won) += weight;
            for (turned = 0;
                 turned < reels_ && ++picks[turned] == sets_[bundle.sets[turned]].size;) {
                picks[turned++] = 0;
            }
        }
    }

    [[noreturn]] void fail(const Bundle& bundle, std::array<std::size_t, kMaxReels> picks) const {
        Fault fault;
        for (std::size_t reel = 0; reel < reels_; ++reel) {
            const Column& column =
                job_.reels[reel][sets_.member(bundle.sets[reel], picks[reel]).column];
            fault.stops.emplace_back(column.stop, column.rows);
        }
        throw fault;
    }

    Wide<N> weight_of(const Bundle& bundle) const {
        Wide<N> weight(1);
        for (std::size_t reel = 0; reel < reels_; ++reel) {
            weight = weight * sets_[bundle.sets[reel]].weight;
        }
        return weight;
    }

    Job& job_;
    const SpinTables& tables_;
    std::size_t reels_;
    Reader reader_;
    ColumnSets sets_;
    Tally<N> tally_;
    std::vector<std::vector<Alive>> alive_;  // By screen and layer.
    std::vector<std::size_t> least_;         // The least count that each scatter wins on.
    Screen screen_;
    Reading reading_;
};

}  // namespace

Counts count(const SpinTables& tables, const Box& box, Options options, Control& control) {
    const std::vector<Columns> reels = columns_in(tables, box);
    if (std::ranges::any_of(reels, [](const Columns& reel) { return reel.empty(); })) return {};
    Job job{tables, reels, ProbePlan(tables), options, control};
    try {
        return with_words(words_for(reels), [&]<std::size_t N>() {
            std::mutex mutex;
            Tally<N> total(tables.sources);
            run_workers(options.threads, control, [&](std::size_t) {
                Splitter<N> splitter(job);
                Tally<N>& tally = splitter.run_tasks();
                const std::lock_guard lock(mutex);
                total.absorb(tally);
            });
            return total.finish();
        });
    } catch (Fault& fault) {
        Counts counts;
        counts.fault = std::move(fault.stops);
        return counts;
    }
}

}  // namespace pyprobe::slots::cascade
