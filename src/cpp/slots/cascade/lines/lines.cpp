#include <memory>
#include <mutex>
#include <numeric>

#include "slots/cascade/cascade.hpp"
#include "slots/cascade/lines/weigher.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::cascade {

namespace {

// A thread's nodes are weighed and forgotten past this size. Tasks share too little to pay for
// more, which would leave the cache.
constexpr std::size_t kUsualNodeBytes = std::size_t{1} << 19;
// A task that needs more is halved, so that none takes longer than about a second.
constexpr std::size_t kMostTaskBytes = std::size_t{1} << 27;

struct Endless : std::exception {
    std::array<std::size_t, kMaxReels> columns{};  // By layer.
};

struct Task {
    Box box;
    double share;
};

// The first layer on which the box has several columns, or kMaxReels for a single spin.
std::size_t first_wide(const Box& box) {
    std::size_t layer = 0;
    while (layer < kMaxReels && box[layer].size() <= 1) ++layer;
    return layer;
}

std::array<Task, 2> halves(const Task& task) {
    const std::size_t layer = first_wide(task.box);
    const Range whole = task.box[layer];
    std::array<Task, 2> parts{task, task};
    parts[0].box[layer].end = parts[1].box[layer].first = whole.first + whole.size() / 2;
    for (Task& part : parts) {
        part.share *= static_cast<double>(part.box[layer].size()) / whole.size();
    }
    return parts;
}

// Halving the first layer costs little, but a later one parts columns that could go as one set.
void list_tasks(const Task& task, std::vector<Task>& tasks) {
    const std::size_t layer = first_wide(task.box);
    if (layer == kMaxReels || task.share < (layer == 0 ? 1.0 / 512 : 1.0 / 16)) {
        return tasks.push_back(task);
    }
    for (const Task& half : halves(task)) list_tasks(half, tasks);
}

// Neighbours show the same symbols and so need the same moves: each thread has a run of them. A run
// is in scattered order, so that its first tasks tell how long the rest will take.
std::vector<Task> tasks_of(const LineGame& game, std::size_t threads) {
    Task whole{{}, 1};
    for (std::size_t layer = 0; layer < game.layers.size(); ++layer) {
        whole.box[layer].end = next_id(game.layers[layer].columns);
    }
    std::vector<Task> tasks;
    list_tasks(whole, tasks);
    std::vector<std::size_t> order(tasks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t at) {
        return std::pair(at * threads / tasks.size(), fibonacci_hash(at + 1, 32));
    });
    std::vector<Task> scattered;
    scattered.reserve(tasks.size());
    for (const std::size_t at : order) scattered.push_back(tasks[at]);
    return scattered;
}

// One thread's count.
template <std::size_t W, std::size_t N>
class Counter {
  public:
    Counter(const LineGame& game, CountOptions options, Control& control)
        : game_(game),
          control_(control),
          simd_(options.simd),
          // Vectors double, and the weigher has lists of its own.
          most_bytes_(std::min(options.memory_bytes / (5 + N) / options.threads, kMostTaskBytes)),
          totals_(game.tables, kDenseCredits) {}

    void count(const Task& task) {
        const bool is_single = first_wide(task.box) == kMaxReels;
        if (is_single || task.share < too_large_) {
            if (play(task.box, is_single ? SIZE_MAX : most_bytes_)) {
                too_large_ *= 1.02;
                return control_.advance(task.share);
            }
            too_large_ = task.share * 0.6;
        }
        for (const Task& half : halves(task)) count(half);
    }

    Totals<N>& close() {
        if (work_) {
            weigh();
            work_->weigher.close();
            work_.reset();
        }
        return totals_;
    }

  private:
    struct Work {
        explicit Work(Counter& own)
            : diagram(own.game_, own.control_),
              weigher(own.game_, diagram, own.totals_, own.simd_, own.most_bytes_, own.control_) {}

        Diagram<W> diagram;
        Weigher<W, N> weigher;
    };

    // False if the box takes too much memory, and is not counted.
    bool play(const Box& box, std::size_t most_bytes) {
        control_.check();
        if (!work_) work_ = std::make_unique<Work>(*this);
        Diagram<W>& diagram = work_->diagram;
        const std::size_t first_root = roots_.size();
        try {
            const auto read = [&](Id node, std::size_t step) {
                if (step == kMaxScreens) throw endless(node);
                diagram.read(node, step, most_bytes,
                             [&](RowBits fate, Id part) { roots_.push_back({part, fate, step}); });
            };
            read(diagram.landed(box), 0);
            for (std::size_t at = first_root; at < roots_.size(); ++at) {
                if ((roots_[at].fate & kGoesOn) != 0) read(roots_[at].node, roots_[at].step + 1);
            }
        } catch (const Overgrown&) {
            roots_.resize(first_root);
            close();
            return false;
        }
        if (diagram.node_bytes() > std::min(kUsualNodeBytes, most_bytes_ / 4)) weigh();
        if (diagram.bytes() > most_bytes_ / 2) close();
        return true;
    }

    void weigh() {
        if (!roots_.empty()) work_->weigher.weigh(roots_);
        roots_.clear();
        work_->diagram.forget_nodes();
    }

    Endless endless(Id node) const {
        Endless fault;
        for (std::size_t layer = 0; layer < game_.layers.size(); ++layer) {
            const Id first = work_->diagram.nodes(layer)[node].branches.first;
            const Branch<W>& branch = work_->diagram.branches(layer)[first];
            const Block& block = game_.layers[layer].blocks[branch.block];
            fault.columns[layer] = block.columns.first + branch.columns.first();
            node = branch.rest;
        }
        return fault;
    }

    const LineGame& game_;
    Control& control_;
    Simd simd_;
    std::size_t most_bytes_;
    double too_large_ = 2;  // Tasks of this share are halved untried, since one was lately.
    Totals<N> totals_;
    std::unique_ptr<Work> work_;
    std::vector<Root> roots_;
};

template <std::size_t W, std::size_t N>
Counts count_game(const LineGame& game, CountOptions options, Control& control) {
    const std::vector<Task> tasks = tasks_of(game, options.threads);
    std::vector<std::atomic<bool>> taken(tasks.size());
    std::mutex mutex;
    Totals<N> total(game.tables);
    run_workers(options.threads, control, [&](std::size_t worker) {
        Counter<W, N> counter(game, options, control);
        for (std::size_t turn = 0; turn < tasks.size(); ++turn) {
            const std::size_t at = (worker * tasks.size() / options.threads + turn) % tasks.size();
            if (!taken[at].exchange(true)) counter.count(tasks[at]);
        }
        Totals<N>& own = counter.close();
        const std::lock_guard lock(mutex);
        total.absorb(own);
    });
    return total.finish();
}

Counts fault_at(const LineGame& game, const std::array<std::size_t, kMaxReels>& columns) {
    Counts counts;
    counts.fault.resize(game.layers.size());
    for (std::size_t layer = 0; layer < game.layers.size(); ++layer) {
        const Column& column = game.layers[layer].columns[columns[layer]];
        counts.fault[game.layers[layer].reel] = {column.stop, column.rows};
    }
    return counts;
}

}  // namespace

Counts count_lines(const SpinTables& tables, const std::vector<Columns>& reels,
                   CountOptions options, Control& control) {
    const bool is_short = std::ranges::max(reels, {}, &Columns::size).size() <= 64;
    const LineGame game(tables, reels, is_short ? 1 : 4);
    try {
        return with_words(words_for(reels), [&]<std::size_t N> {
            return (is_short ? count_game<1, N> : count_game<4, N>)(game, options, control);
        });
    } catch (const Endless& endless) {
        return fault_at(game, endless.columns);
    } catch (const TooManyCredits&) {
        return fault_at(game, {});
    }
}

}  // namespace pyprobe::slots::cascade
