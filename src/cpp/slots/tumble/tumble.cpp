#include "slots/tumble/tumble.hpp"

#include <mutex>

#include "slots/tumble/splitter.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::tumble {

namespace {

// A half is in a sorted list for each split that is under way, of which there are seldom 32.
constexpr std::size_t kBytesPerHalf = 32 * sizeof(Half);

// Sorting more would keep Ctrl-C waiting.
constexpr std::size_t kMostHalves = 1 << 21;

struct Fault : std::exception {
    std::vector<Column> columns;
};

Fault fault_of(const Tile& tile, const Sides& sides, const FaultyPair& pair) {
    Fault fault;
    fault.columns.resize(tile.reels.size());
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t place = 0; place < sides[side].size(); ++place) {
            const std::size_t reel = sides[side][place];
            fault.columns[reel] = tile.reels[reel][pair.halves[side][place]];
        }
    }
    return fault;
}

// Deals out tasks that all threads meet in the same order.
class Tickets {
  public:
    explicit Tickets(std::atomic<std::size_t>& next) : next_(next) {}

    bool takes_task() {
        if (!ticket_) ticket_ = next_++;
        if (met_++ != *ticket_) return false;
        ticket_.reset();
        return true;
    }

  private:
    std::atomic<std::size_t>& next_;
    std::optional<std::size_t> ticket_;
    std::size_t met_ = 0;
};

// Adds a tile's counts, times the weights that its halves leave out.
template <std::size_t N>
void add_tile(Totals<N>& total, const Counts& counts, const Tile& tile) {
    Wide<N> scale(1);
    for (std::size_t reel = 0; reel < tile.reels.size(); ++reel) {
        if (tile.weighed_apart[reel]) scale = scale * tile.reels[reel][0].weight;
    }
    total.add_scaled(counts, scale);
}

}  // namespace

std::optional<Counts> count(const SpinTables& tables, const std::vector<Columns>& reels,
                            CountOptions options, Control& control) {
    return count_with({}, tables, reels, options, control);
}

std::optional<Counts> count_with(const SplitCosts& costs, const SpinTables& tables,
                                 const std::vector<Columns>& reels, CountOptions options,
                                 Control& control) {
    const std::optional<CountRules> rules = CountRules::of(tables);
    if (!rules) return std::nullopt;
    if (std::ranges::any_of(reels, &Columns::empty)) return Counts{};
    const Sides sides = balanced_sides(reels);
    // Of a thread's budget, each side's halves get three eighths and the reels' states the rest.
    const std::size_t budget = options.memory_bytes / options.threads;
    const std::size_t most_halves =
        std::min<std::size_t>(budget / 8 * 3 / kBytesPerHalf, kMostHalves);
    const std::size_t state_bytes = budget / 4;
    std::atomic<std::size_t> next_task{0};
    try {
        return with_words(words_for(reels), [&]<std::size_t N> {
            std::mutex mutex;
            Totals<N> total(tables);
            run_workers(options.threads, control, [&](std::size_t) {
                Tickets tickets(next_task);
                Tiles tiles(reels, sides, most_halves);
                std::unique_ptr<Splitter> splitter;
                for (Tile tile; tiles.next(tile);) {
                    if (!splitter || splitter->bytes() > state_bytes / 2) {
                        splitter.reset();
                        splitter = std::make_unique<Splitter>(tables, *rules, sides, options,
                                                              state_bytes, costs, control);
                    }
                    try {
                        const Counts counts =
                            splitter->count(tile, [&] { return tickets.takes_task(); });
                        const std::lock_guard lock(mutex);
                        add_tile(total, counts, tile);
                    } catch (const FaultyPair& pair) {
                        throw fault_of(tile, sides, pair);
                    }
                }
            });
            return total.finish();
        });
    } catch (const Fault& fault) {
        Counts counts;
        for (const Column& column : fault.columns)
            counts.fault.emplace_back(column.stop, column.rows);
        return counts;
    } catch (const OutOfMemory&) {
        return std::nullopt;
    }
}

}  // namespace pyprobe::slots::tumble
