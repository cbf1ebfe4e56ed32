#include "slots/merge/merge.hpp"

#include <deque>

#include "slots/merge/finisher.hpp"
#include "slots/merge/frontier.hpp"
#include "slots/merge/plan.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::merge {

namespace {

template <std::size_t N>
class Merger {
  public:
    Merger(const Plan& plan, CountOptions options, Control& control)
        : plan_(plan), options_(options), control_(control), layers_(plan.reels.size()) {
        double paths = 1;
        for (const SignedColumns& reel : plan.reels) {
            const auto wanted = static_cast<std::size_t>(std::min(paths / 16384, 256.0));
            frontiers_.emplace_back(std::max(wanted, 4 * options.threads));
            paths *= static_cast<double>(reel.weights.size());
        }
        dense_keys_ = std::min<Word>(
            plan.packed_bound,
            std::min<Word>(1 << 21, options.memory_bytes / 32 / options.threads / (12 * N)));
        frontier_bytes_ = options.memory_bytes / 2 / layers_;
    }

    Counts count(const Packing& packing) {
        Worker& first = hire(1);
        std::array<Word, N + 2> start{1, plan_.tracks.gain, 1};
        first.outboxes[0].send(plan_.tracks.roots, start.data(), 0, {0, 1, nullptr});
        first.outboxes[0].post_all();
        cross(0, 1);

        Tally<N> tally(0);
        for (Worker& worker : workers_) {
            worker.finisher->finished.drain([&](Word packed, const Wide<N>& weight) {
                tally.at(packing.prize_of(packed)) += weight;
            });
        }
        return tally.finish();
    }

  private:
    struct alignas(64) Worker {
        std::deque<Stepper> steppers;
        std::deque<Outbox> outboxes;
        Histogram<N> gathered;
        std::unique_ptr<Finisher<N>> finisher;
        std::vector<Word> winnings;
        SortedArrivals sorted;
    };

    Worker& hire(std::size_t count) {
        while (workers_.size() < count) {
            Worker& worker = workers_.emplace_back();
            const std::size_t view_bytes = options_.memory_bytes / 8 / layers_ / options_.threads;
            for (std::size_t layer = 0; layer < layers_; ++layer) {
                worker.steppers.emplace_back(plan_.tracks.layers[layer], plan_.reels[layer],
                                             view_bytes);
                worker.outboxes.emplace_back(frontiers_[layer]);
            }
            worker.gathered = Histogram<N>(dense_keys_);
            worker.finisher =
                std::make_unique<Finisher<N>>(worker.steppers.back(), dense_keys_, control_);
        }
        return workers_[0];
    }

    // Takes a frontier across its reel and all later ones, which is `share` of the job. When the
    // next frontier is full it is finished first, so that memory stays within the budget.
    void cross(std::size_t layer, double share) {
        std::vector<Shard>& shards = frontiers_[layer].shards();
        std::size_t states = 0;
        std::size_t arrivals = 0;
        for (const Shard& shard : shards) {
            states += shard.states.size();
            arrivals += shard.arrivals();
        }
        const double each = share / static_cast<double>(states);
        // Nearly all of the time goes on the last two reels.
        const double on_sending = layer + 2 == layers_ ? 0.6 * each : 0;
        const bool worth_threads = states * plan_.reels[layer].weights.size() + arrivals > 6'000;
        const std::size_t threads = worth_threads ? options_.threads : 1;
        hire(threads);

        for (std::size_t left = states; left > 0;) {
            std::atomic<std::size_t> next_shard{0};
            std::atomic<std::size_t> finished{0};
            std::atomic<std::size_t> sent{0};
            run_workers(threads, control_, [&](std::size_t number) {
                Worker& worker = workers_[number];
                for (std::size_t at = next_shard++; at < shards.size(); at = next_shard++) {
                    const Crossed crossed = cross_shard(worker, layer, shards[at]);
                    finished += crossed.finished;
                    sent += crossed.sent;
                    control_.advance(each * static_cast<double>(crossed.finished) +
                                     on_sending * static_cast<double>(crossed.sent));
                }
                if (layer + 1 < layers_) worker.outboxes[layer + 1].post_all();
            });
            left -= finished + sent;
            if (sent == 0) continue;
            cross(layer + 1, (each - on_sending) * static_cast<double>(sent));
            frontiers_[layer + 1].clear();
            for (Worker& worker : workers_) worker.outboxes[layer + 1].release();
        }
    }

    struct Crossed {
        std::size_t finished = 0;
        std::size_t sent = 0;  // To the next frontier.
    };

    Crossed cross_shard(Worker& worker, std::size_t layer, Shard& shard) {
        const bool last = layer + 1 == layers_;
        Stepper& stepper = worker.steppers[layer];
        Finisher<N>& finisher = *worker.finisher;
        Crossed crossed;
        for (const std::size_t first = shard.done; shard.done < shard.states.size(); ++shard.done) {
            if (!last && frontiers_[layer + 1].bytes() > frontier_bytes_) break;
            if (shard.done == first) shard.sort(worker.sorted);
            const Words state = shard.states[shard.done];
            const Winnings<N> winnings = gather(worker, shard.done);
            if (last) {
                finisher.cross_last(state, winnings);
                ++crossed.finished;
            } else if (layer + 2 == layers_ && finisher.suits(stepper, winnings)) {
                with_vectors(options_.avx2,
                             [&](auto) { finisher.cross_last_two(stepper, state, winnings); });
                ++crossed.finished;
            } else {
                Outbox& outbox = worker.outboxes[layer + 1];
                const Word* kept = outbox.keep(worker.winnings);
                stepper.step(state, [&](Words next, Word gain, const Share& shares) {
                    outbox.send(next, kept, gain, shares);
                });
                ++crossed.sent;
            }
        }
        return crossed;
    }

    // Adds up the arrivals of a state, in worker.winnings.
    PYPROBE_HOT_LOOP Winnings<N> gather(Worker& worker, std::size_t state) {
        const auto& [arrivals, starts] = worker.sorted;
        {
            typename Histogram<N>::template Adder<true> adder(worker.gathered);
            for (std::size_t at = starts[state]; at < starts[state + 1]; ++at) {
                control_.check();
                if (at + 8 < arrivals.size()) prefetch(arrivals[at + 8].winnings);
                const auto [winnings, gain, weight] = arrivals[at];
                Winnings<N>{winnings}.add_to(adder, gain, weight);
            }
        }
        return Winnings<N>::drained(worker.gathered, worker.winnings);
    }

    const Plan& plan_;
    CountOptions options_;
    Control& control_;
    std::size_t layers_;
    std::size_t dense_keys_;
    std::size_t frontier_bytes_;
    std::deque<Frontier> frontiers_;
    std::deque<Worker> workers_;
};

}  // namespace

std::optional<Counts> count(const SpinTables& tables, const Box& box, CountOptions options,
                            Control& control) {
    const std::vector<Columns> reels = columns_in(tables, box);
    if (std::ranges::any_of(reels, [](const Columns& reel) { return reel.empty(); }))
        return Counts{};
    try {
        const Packing packing(tables, reels);
        const Plan plan = make_plan(tables, reels, {packing, options.memory_bytes / 8, control});
        return with_words(words_for(reels), [&]<std::size_t N> {
            return Merger<N>(plan, options, control).count(packing);
        });
    } catch (const DoesNotFit&) {
        return std::nullopt;
    }
}

}  // namespace pyprobe::slots::merge
