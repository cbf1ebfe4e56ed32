#include "slots/simulation/simulate.hpp"

#include <mutex>

#include "slots/simulation/round_player.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::simulation {

namespace {

template <typename T>
void add_each(std::vector<T>& totals, const std::vector<T>& more) {
    for (std::size_t index = 0; index < totals.size(); ++index) totals[index] += more[index];
}

// Hands out the blocks in order, and adds up what comes back.
class Run {
  public:
    Run(const RoundTables& tables, Word seed, const std::vector<Word>& marks, Control& control)
        : seed_(seed),
          marks_(marks),
          control_(control),
          next_block_(marks.front() / kBlockRounds),
          total_(empty_counts(tables, marks.size() - 1)) {}

    Word blocks() const { return (marks_.back() - 1) / kBlockRounds + 1 - next_block_; }

    void work(RoundPlayer& player) {
        std::size_t stretch = 0;
        while (!faulted_) {
            const Word block = next_block_++;
            if (block * kBlockRounds >= marks_.back()) break;
            try {
                play_block(player, block, stretch);
            } catch (const Fault& fault) {
                return report(block, fault);
            }
        }
        add(player.take_counts(), stretch);
    }

    RoundCounts result() { return std::move(total_); }

  private:
    void play_block(RoundPlayer& player, Word block, std::size_t& stretch) {
        player.start_block(seed_, block);
        Word round = block * kBlockRounds;
        const Word end = std::min(round + kBlockRounds, marks_.back());
        if (round < marks_.front()) {
            // The first block's earlier rounds are played only to use up their random numbers.
            player.play(marks_.front() - round);
            player.take_counts();
            round = marks_.front();
        }
        const auto all_rounds = static_cast<double>(marks_.back() - marks_.front());
        while (round < end) {
            if (round >= marks_[stretch + 1]) add(player.take_counts(), stretch);
            while (round >= marks_[stretch + 1]) ++stretch;
            const Word rounds = std::min(end, marks_[stretch + 1]) - round;
            player.play(rounds);
            control_.advance(static_cast<double>(rounds) / all_rounds);
            round += rounds;
        }
    }

    void add(const RoundCounts& counts, std::size_t stretch) {
        const std::lock_guard lock(mutex_);
        total_.hits += counts.hits;
        total_.largest = std::max(total_.largest, counts.largest);
        add_each(total_.bands, counts.bands);
        add_each(total_.part_wins, counts.part_wins);
        add_each(total_.part_plays, counts.part_plays);
        add_each(total_.triggers, counts.triggers);
        total_.stretches[stretch] += counts.stretches[0];
    }

    // Blocks under way still finish, so the fault that remains is the first, whatever the threads.
    void report(Word block, const Fault& fault) {
        const std::lock_guard lock(mutex_);
        faulted_ = true;
        if (total_.fault && fault_block_ < block) return;
        total_.fault = fault;
        fault_block_ = block;
    }

    Word seed_;
    const std::vector<Word>& marks_;
    Control& control_;
    std::atomic<Word> next_block_;
    std::atomic<bool> faulted_{false};
    std::mutex mutex_;
    RoundCounts total_;
    Word fault_block_ = 0;
};

}  // namespace

RoundCounts simulate(const RoundTables& tables, Word seed, const std::vector<Word>& marks,
                     std::size_t threads, bool avx2, Control& control) {
    std::deque<Machine> machines;
    for (const SpinTables& spin : tables.spins) {
        control.check();
        machines.emplace_back(spin, avx2);
    }
    Run run(tables, seed, marks, control);
    run_workers(std::min<Word>(threads, run.blocks()), control, [&](std::size_t) {
        RoundPlayer player(tables, machines, control);
        run.work(player);
    });
    return run.result();
}

}  // namespace pyprobe::slots::simulation
