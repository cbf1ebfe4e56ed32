#include "slots/merge/merge.hpp"

#include <deque>
#include <memory>

#include "slots/merge/frontier.hpp"
#include "slots/merge/plan.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::merge {

namespace {

template <std::size_t N>
Wide<N> weight_at(const Word* words) {
    Wide<N> weight;
    for (std::size_t i = 0; i < N; ++i) weight.words[i] = words[i];
    return weight;
}

// A state's winnings are stored as their number, then each packed word with its weight.
template <std::size_t N>
void add_winnings(Histogram<N>& sums, Arrival arrival) {
    const Word* at = arrival.winnings + 1;
    for (Word left = arrival.winnings[0]; left > 0; --left, at += N + 1) {
        sums.at(at[0] + arrival.gain).add_product(weight_at<N>(at + 1), arrival.weight);
    }
}

template <std::size_t N>
class Merger {
  public:
    Merger(const Plan& plan, Options options, Control& control)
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
            worker.finished.drain([&](Word packed, const Wide<N>& weight) {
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
        Histogram<N> finished;
        Histogram<1> last_gains;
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
            worker.finished = Histogram<N>(dense_keys_);
            worker.last_gains = Histogram<1>(dense_keys_);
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
        const bool last = layer + 1 == layers_;
        // Nearly all of the time goes on the last two reels.
        const double own = last ? 1 : layer + 2 == layers_ ? 0.6 : 0;
        const double each = share / static_cast<double>(states);
        const bool worth_threads = states * plan_.reels[layer].weights.size() + arrivals > 30'000;
        const std::size_t threads = worth_threads ? options_.threads : 1;
        hire(threads);

        for (std::size_t left = states; left > 0;) {
            std::atomic<std::size_t> next_shard{0};
            std::atomic<std::size_t> crossed{0};
            run_workers(threads, control_, [&](std::size_t number) {
                Worker& worker = workers_[number];
                for (std::size_t at = next_shard++; at < shards.size(); at = next_shard++) {
                    const std::size_t done = cross_shard(worker, layer, shards[at]);
                    crossed += done;
                    control_.advance(own * each * static_cast<double>(done));
                }
                if (!last) worker.outboxes[layer + 1].post_all();
            });
            left -= crossed;
            if (last) continue;
            cross(layer + 1, (1 - own) * each * static_cast<double>(crossed));
            frontiers_[layer + 1].clear();
            for (Worker& worker : workers_) worker.outboxes[layer + 1].release();
        }
    }

    std::size_t cross_shard(Worker& worker, std::size_t layer, Shard& shard) {
        const bool last = layer + 1 == layers_;
        const std::size_t before = shard.done;
        for (; shard.done < shard.states.size(); ++shard.done) {
            if (!last && frontiers_[layer + 1].bytes() > frontier_bytes_) break;
            if (shard.done == before) shard.sort(worker.sorted);
            gather(worker, shard.done);
            if (last) {
                finish(worker, layer, shard.states[shard.done]);
                continue;
            }
            Outbox& outbox = worker.outboxes[layer + 1];
            const Word* winnings = outbox.keep(worker.winnings);
            worker.steppers[layer].step(shard.states[shard.done],
                                        [&](Words next, Word gain, const Share& shares) {
                                            outbox.send(next, winnings, gain, shares);
                                        });
        }
        return shard.done - before;
    }

    // Adds up the arrivals of a state into worker.winnings.
    void gather(Worker& worker, std::size_t state) {
        const auto& [arrivals, starts] = worker.sorted;
        for (std::size_t at = starts[state]; at < starts[state + 1]; ++at) {
            control_.check();
            if (at + 8 < arrivals.size()) prefetch(arrivals[at + 8].winnings);
            add_winnings(worker.gathered, arrivals[at]);
        }
        std::vector<Word>& winnings = worker.winnings;
        winnings.resize(1 + worker.gathered.size() * (N + 1));
        Word* out = winnings.data();
        *out++ = worker.gathered.size();
        worker.gathered.drain([&](Word packed, const Wide<N>& weight) {
            *out++ = packed;
            for (const Word word : weight.words) *out++ = word;
        });
    }

    void finish(Worker& worker, std::size_t layer, Words state) {
        if (worker.winnings[0] == 1) {
            const Word won = worker.winnings[1];
            const Wide<N> reached = weight_at<N>(&worker.winnings[2]);
            worker.steppers[layer].finish(state, [&](Word gain, Word weight) {
                worker.finished.at(won + gain).add_product(reached, weight);
            });
            return;
        }
        worker.steppers[layer].finish(
            state, [&](Word gain, Word weight) { worker.last_gains.at(gain).words[0] += weight; });
        worker.last_gains.drain([&](Word gain, const Wide<1>& weight) {
            control_.check();
            add_winnings(worker.finished, {worker.winnings.data(), gain, weight.words[0]});
        });
    }

    const Plan& plan_;
    Options options_;
    Control& control_;
    std::size_t layers_;
    std::size_t dense_keys_;
    std::size_t frontier_bytes_;
    std::deque<Frontier> frontiers_;
    std::deque<Worker> workers_;
};

}  // namespace

std::optional<Counts> count(const SpinTables& tables, const Box& box, Options options,
                            Control& control) {
    const std::vector<Columns> reels = columns_in(tables, box);
    if (std::ranges::any_of(reels, [](const Columns& reel) { return reel.empty(); }))
        return Counts{};
    try {
        const Packing packing(tables, reels);
        const Plan plan = make_plan(tables, reels, {packing, options.memory_bytes / 8, control});
        return with_words(words_for(reels), [&]<std::size_t N>() {
            return Merger<N>(plan, options, control).count(packing);
        });
    } catch (const DoesNotFit&) {
        return std::nullopt;
    }
}

}  // namespace pyprobe::slots::merge
