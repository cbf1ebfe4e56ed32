#include <mutex>

#include "slots/cascade/ways/walker.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::cascade {

namespace {

// Each part of the first reel makes this many tasks, so that threads end together even if one
// part, such as a stack of wilds, holds a fifth of the work.
constexpr std::size_t kSlices = 16;

// Counts some of the parts that the first reel's part makes of the second reel.
template <std::size_t N>
void run_slice(const Job& job, Walker<N>& walker, Bundle bundle, std::size_t slice, double share) {
    if (job.reels.size() == 1) {
        if (slice == 0) walker.walk({&bundle, 1});
        return job.control.advance(share / kSlices);
    }
    const ColumnSets::Scope scope(walker.sets());
    const Parts parts = walker.symbols().parts_of(bundle, 1);
    for (std::size_t index = parts.first + slice; index < parts.end; index += kSlices) {
        bundle.sets[1] = walker.sets().part(static_cast<std::uint32_t>(index));
        walker.walk({&bundle, 1});
        job.control.advance(share / (parts.end - parts.first));
    }
}

template <std::size_t N>
void run_tasks(const Job& job, Walker<N>& walker, std::atomic<std::size_t>& next_task) {
    ColumnSets& sets = walker.sets();
    Bundle bundle;
    Parts parts{};
    for (std::size_t task = next_task++;; task = next_task++) {
        if (parts.end == 0 || sets.full()) {
            sets.reset(job.reels);
            for (SetId reel = 0; reel < job.reels.size(); ++reel) bundle.sets[reel] = reel;
            parts = walker.symbols().parts_of(bundle, 0);
        }
        const std::size_t count = parts.end - parts.first;
        if (task >= count * kSlices) return;
        bundle.sets[0] = sets.part(parts.first + static_cast<std::uint32_t>(task / kSlices));
        run_slice(job, walker, bundle, task % kSlices, 1.0 / static_cast<double>(count));
    }
}

}  // namespace

Counts count_ways(const SpinTables& tables, const std::vector<Columns>& reels, CountOptions options,
                  Control& control) {
    const Job job{tables, reels, ProbePlan(tables), options, control};
    std::atomic<std::size_t> next_task{0};
    try {
        return with_words(words_for(reels), [&]<std::size_t N> {
            std::mutex mutex;
            Totals<N> total(tables);
            run_workers(options.threads, control, [&](std::size_t) {
                Walker<N> walker(job);
                run_tasks(job, walker, next_task);
                Totals<N>& own = walker.close();
                const std::lock_guard lock(mutex);
                total.absorb(own);
            });
            return total.finish();
        });
    } catch (const Fault& fault) {
        Counts counts;
        for (std::size_t reel = 0; reel < reels.size(); ++reel) {
            const Column& column = reels[reel][fault.columns[reel]];
            counts.fault.emplace_back(column.stop, column.rows);
        }
        return counts;
    }
}

}  // namespace pyprobe::slots::cascade
