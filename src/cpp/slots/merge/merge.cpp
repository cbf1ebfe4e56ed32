#include "slots/merge/merge.hpp"

#include <deque>

#include "slots/merge/finisher.hpp"
#include "slots/merge/frontier.hpp"
#include "slots/merge/plan.hpp"
#include "slots/merge/sources.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::merge {

namespace {

// The memory budget is divided by these. Frontiers get half, since they decide how much merges;
// the rest leaves room for what is only estimated, such as the slack of growing vectors.
constexpr std::size_t kFrontierShare = 2;
constexpr std::size_t kPlanShare = 8;
constexpr std::size_t kViewShare = 8;
constexpr std::size_t kDenseShare = 32;

// A shard for so many of the paths that can lead into a frontier keeps a shard's arrivals in the
// second-level cache. Beyond the most shards, the ends of a thread's boxes no longer fit the first.
constexpr double kPathsPerShard = 16384;
constexpr double kMostShards = 256;
// Enough that threads end together.
constexpr std::size_t kShardsPerThread = 4;

// Winnings below this index a table. Larger ones are so sparse that hashing them is quicker.
constexpr Word kMostDenseKeys = Word{1} << 21;

// Arrivals times columns that take about as long as starting a thread.
constexpr std::size_t kStepsWorthThreads = 12000;

// Nearly all of the time goes on the last two reels. For the progress bar: the share of it that a
// state sent on from the first of those has used.
constexpr double kShareOfSending = 0.6;

// Waiting states that a thread takes at once: a millisecond of work, or less.
constexpr std::size_t kWaitingPerTake = 256;

template <std::size_t N>
class Merger {
  public:
    Merger(const Plan& plan, const Packing& packing, const std::vector<ReelLetters>& reels,
           CountOptions options, Control& control)
        : plan_(plan),
          packing_(packing),
          reels_(reels),
          options_(options),
          control_(control),
          open_scatters_(packing, reels),
          layers_(reels.size()) {
        double paths = 1;
        for (const ReelLetters& reel : reels) {
            const auto wanted =
                static_cast<std::size_t>(std::min(paths / kPathsPerShard, kMostShards));
            frontiers_.emplace_back(std::max(wanted, kShardsPerThread * options.threads));
            paths *= static_cast<double>(reel.weights.size());
        }
        const std::size_t key_bytes = (sizeof(Word) + sizeof(std::uint32_t)) * N;
        dense_keys_ =
            std::min<Word>({plan.packed_bound, kMostDenseKeys,
                            options.memory_bytes / kDenseShare / options.threads / key_bytes});
    }

    Counts count(const SpinTables& tables) {
        Worker& first = add_workers(1);
        std::array<Word, N + 2> start{1, plan_.tracks.gain, 1};
        first.outboxes[0]->send({plan_.tracks.roots, {}}, start.data(), {0, 1, nullptr});
        cross(0, 1, options_.memory_bytes / kFrontierShare);

        Totals<N> totals(tables);
        std::vector<Word> record;
        for (Worker& worker : workers_) {
            worker.finisher->drain([&](Word packed, const Wide<N>& weight) {
                control_.check();
                packing_.unpack(packed, record);
                totals.of_record(record) += weight;
            });
        }
        Counts counts = totals.finish();
        counts.splits = splits_;
        return counts;
    }

  private:
    struct alignas(64) Worker {
        std::deque<Stepper> steppers;
        std::vector<Outbox*> outboxes;
        Histogram<N> gathered;
        std::unique_ptr<Finisher<N>> finisher;
        std::vector<Word> winnings;
        OpenShard shard;
        std::vector<WaitingState> waiting;
        double waiting_share = 0;  // Of the job.
        double sent_share = 0;
    };

    Worker& add_workers(std::size_t count) {
        while (workers_.size() < count) {
            Worker& worker = workers_.emplace_back();
            const std::size_t view_bytes =
                options_.memory_bytes / kViewShare / layers_ / options_.threads;
            for (std::size_t layer = 0; layer < layers_; ++layer) {
                worker.steppers.emplace_back(plan_.tracks.layers[layer], reels_[layer], view_bytes);
                worker.outboxes.push_back(&frontiers_[layer].add_outbox());
            }
            worker.gathered = Histogram<N>(dense_keys_, plan_.most_wins);
            Stepper* before = layers_ < 2 ? nullptr : &worker.steppers[layers_ - 2];
            worker.finisher =
                std::make_unique<Finisher<N>>(before, worker.steppers.back(), plan_, open_scatters_,
                                              dense_keys_, options_.simd, control_);
        }
        return workers_[0];
    }

    // Takes a frontier across its reel and all later ones, which is `share` of the job. Those have
    // `bytes` for their frontiers. When the next one has its part of them, it is finished first.
    void cross(std::size_t layer, double share, std::size_t bytes) {
        Frontier& frontier = frontiers_[layer];
        const std::size_t arrivals = frontier.arrivals();
        const double each = share / static_cast<double>(arrivals);
        const bool worth_threads = arrivals * reels_[layer].weights.size() > kStepsWorthThreads;
        const std::size_t threads = worth_threads ? options_.threads : 1;
        add_workers(threads);
        const std::size_t part = bytes / std::max<std::size_t>(layers_ - layer - 1, 1);

        for (bool split = true; split; splits_ += split) {
            std::atomic<std::size_t> next_shard{0};
            std::atomic<bool> full{false};
            run_workers(threads, control_, [&](std::size_t number) {
                for (std::size_t at = 0; !full && (at = next_shard++) < frontier.shards();) {
                    if (!cross_shard(workers_[number], layer, at, each, part)) full = true;
                }
            });
            split = full;
            if (layer + 1 == layers_) return;
            if (layer + 2 == layers_) cross_waiting(threads);
            double sent = 0;
            for (Worker& worker : workers_) sent += std::exchange(worker.sent_share, 0);
            Frontier& next = frontiers_[layer + 1];
            if (next.arrivals() > 0) cross(layer + 1, sent, bytes - std::min(part, next.bytes()));
            next.clear();
        }
    }

    // `each` is an arrival's share of the job. Returns false if it stops early, because the next
    // frontier has outgrown its bytes.
    bool cross_shard(Worker& worker, std::size_t layer, std::size_t number, double each,
                     std::size_t bytes) {
        Frontier& frontier = frontiers_[layer];
        std::size_t& crossed = frontier.crossed(number);
        if (crossed == Frontier::kAll || frontier.arrivals_in(number) == 0) return true;
        worker.shard.open(frontier, number, control_);
        const double share = each * static_cast<double>(frontier.arrivals_in(number)) /
                             static_cast<double>(worker.shard.size());
        const bool last = layer + 1 == layers_;
        const double on_sending = layer + 2 == layers_ ? kShareOfSending * share : 0;
        double done = 0;
        std::size_t at = crossed;
        for (; at < worker.shard.size(); ++at) {
            if (!last && frontiers_[layer + 1].bytes() > bytes) break;
            const Words state = worker.shard.state(at);
            const Winnings<N> winnings = gather(worker, at);
            const bool scatters =
                winnings.any([&](Word won) { return open_scatters_.at(layer, won); });
            if (last) {
                worker.finisher->cross_last(state, scatters, winnings);
                done += share;
                continue;
            }
            Stepper& stepper = worker.steppers[layer];
            Outbox& outbox = *worker.outboxes[layer + 1];
            const Word* kept = outbox.keep(worker.winnings);
            if (layer + 2 == layers_ && winnings.size() <= kMostWaitingWinnings) {
                worker.waiting.push_back({stepper.order_of(state, scatters),
                                          static_cast<std::uint32_t>(state.size()), state.data(),
                                          kept});
                worker.waiting_share += share;
                continue;
            }
            stepper.step(state, scatters, [&](const NextState& next, const Share& shares) {
                outbox.send(next, kept, shares);
            });
            done += on_sending;
            worker.sent_share += share - on_sending;
        }
        control_.advance(done);
        crossed = at == worker.shard.size() ? Frontier::kAll : at;
        return crossed == Frontier::kAll;
    }

    // Takes the waiting states across the last two reels.
    void cross_waiting(std::size_t threads) {
        std::vector<std::vector<WaitingState>> lists;
        double share = 0;
        for (Worker& worker : workers_) {
            lists.push_back(std::exchange(worker.waiting, {}));
            share += std::exchange(worker.waiting_share, 0);
        }
        const std::vector<WaitingState> waiting = in_order(lists);
        if (waiting.empty()) return;
        const double each = share / static_cast<double>(waiting.size());
        std::atomic<std::size_t> next{0};
        run_workers(threads, control_, [&](std::size_t number) {
            for (std::size_t start = 0; (start = next++ * kWaitingPerTake) < waiting.size();) {
                const std::size_t count = std::min(kWaitingPerTake, waiting.size() - start);
                workers_[number].finisher->cross_last_two(std::span(waiting).subspan(start, count));
                control_.advance(each * static_cast<double>(count));
            }
        });
    }

    // Adds up the arrivals of a state of the open shard, in worker.winnings.
    PYPROBE_HOT_LOOP Winnings<N> gather(Worker& worker, std::size_t state) {
        {
            typename Histogram<N>::template Adder<true> adder(worker.gathered);
            worker.shard.for_each_arrival(state, [&](Arrival arrival) {
                control_.check();
                const Words shares = arrival.shares();
                for (std::size_t at = 0; at < shares.size(); at += 2) {
                    Winnings<N>{arrival.winnings()}.add_to(adder, shares[at], shares[at + 1]);
                }
            });
        }
        return Winnings<N>::drained(worker.gathered, worker.winnings);
    }

    const Plan& plan_;
    const Packing& packing_;
    const std::vector<ReelLetters>& reels_;
    CountOptions options_;
    Control& control_;
    OpenScatters open_scatters_;
    std::size_t layers_;
    std::size_t dense_keys_;
    std::size_t splits_ = 0;
    std::deque<Frontier> frontiers_;
    std::deque<Worker> workers_;
};

}  // namespace

std::optional<std::vector<Counts>> count(const SpinTables& tables, Products products,
                                         CountOptions options, Control& control) {
    try {
        const Packing packing(tables, products);
        const Plan plan =
            make_plan(tables, products, {packing, options.memory_bytes / kPlanShare, control});
        std::vector<Counts> counts(products.size());
        for_each_product(products, options, control, [&](std::size_t index, CountOptions share) {
            counts[index] = with_words(words_for(products[index].reels), [&]<std::size_t N> {
                return Merger<N>(plan, packing, plan.products[index], share, control).count(tables);
            });
            if (tables.keeps_steps) {
                add_sources(tables, plan, packing, plan.products[index], control, counts[index]);
            }
        });
        return counts;
    } catch (const DoesNotFit&) {
        return std::nullopt;
    }
}

}  // namespace pyprobe::slots::merge
