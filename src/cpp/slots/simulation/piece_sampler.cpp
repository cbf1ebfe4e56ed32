#include "slots/simulation/piece_sampler.hpp"

#include <mutex>
#include <numeric>

#include "slots/screen/player.hpp"
#include "slots/simulation/simulate.hpp"
#include "slots/simulation/strata.hpp"
#include "support/threads.hpp"

namespace pyprobe::slots::simulation {

namespace {

// Each block of a job has streams of its own.
constexpr Word kBlockSpins = 1 << 15;
constexpr Word kBlockFeatures = 1 << 11;
// The squares of a batch of smaller credits fit a word.
constexpr Word kSmallCredits = 1 << 24;

Word block_size(const SampleJob& job) {
    return job.piece.spins == 0 ? kBlockSpins : kBlockFeatures;
}

// What all threads share.
struct Setting {
    Setting(const RoundTables& round_tables, const Marked& marked, Simd simd)
        : tables(round_tables) {
        for (const ScreenTables& screens : tables.screens) reel_sets.emplace_back(screens, simd);
        for (std::size_t mode = 0; mode < marked.size(); ++mode) {
            std::vector<Strata>& of_mode = strata.emplace_back();
            for (std::size_t index = 0; index < marked[mode].size(); ++index) {
                const Variant& variant = tables.modes[mode].variants[index];
                of_mode.emplace_back(reel_sets[variant.screens], marked[mode][index]);
            }
        }
    }

    const RoundTables& tables;
    std::deque<ReelSet> reel_sets;
    std::vector<std::vector<Strata>> strata;  // By mode and variant.
};

class PieceSampler {
  public:
    PieceSampler(const Setting& setting, const std::vector<bool>& by_spin, const Control& control)
        : setting_(setting),
          by_spin_(by_spin),
          player_(setting.tables, setting.reel_sets, control),
          uncounted_(setting.tables, 0),
          words_(1, 0, setting.reel_sets[0].filter.simd) {}

    TermSums play_block(const SampleJob& job, Word block) {
        TermSums sums(by_spin_.size());
        const Word samples = std::min(block_size(job), job.samples - block * block_size(job));
        player_.start_block(job.seed, block);
        outcome_.controls = job.has_controls ? std::optional(Controls{}) : std::nullopt;
        if (job.stratum) {
            // No tickets are drawn from the mode's own stream.
            const Word stream = block * kBlockStreams + 1 + job.piece.mode;
            play_stratum(job, Random(job.seed, stream), samples, sums);
        } else {
            for (Word sample = 0; sample < samples; ++sample) play_one(job.piece, sums);
        }
        return sums;
    }

  private:
    void play_stratum(const SampleJob& job, Random random, Word samples, TermSums& sums) {
        const std::size_t mode = job.piece.mode;
        const Variant& variant = setting_.tables.modes[mode].variants[job.variant];
        const ScreenTables& screens = setting_.tables.screens[variant.screens];
        const Word scale = capped_product(variant.scale, job.piece.factor);
        const Word small = screens.has_events
                               ? 0
                               : std::min(kSmallCredits, kMaxCredits / std::max<Word>(scale, 1));
        const Word batch_size = batch_size_for(screens.spin);
        SpinQueue& queue = player_.spins_of(mode);
        words_.restart();
        for (; samples > 0; samples -= batch_.size) {
            batch_.size = std::min(samples, batch_size);
            setting_.strata[mode][job.variant].draw(job.stratum.value_or(0), random, words_,
                                                    batch_);
            queue.deal(static_cast<std::uint32_t>(job.variant), batch_);
            // Nearly all spins only pay, and those need no player.
            Word spins = 0;
            Word credits = 0;
            Word squares = 0;
            for (std::size_t spin = 0; spin < batch_.size; ++spin) {
                const Prize prize = queue.prizes[spin];
                if (prize.awards == 0 && prize.credits < small) {
                    ++spins;
                    credits += prize.credits;
                    squares += prize.credits * prize.credits;
                } else {
                    queue.next = spin;
                    play_one(job.piece, sums);
                }
            }
            const std::size_t won = 2 * mode;
            const std::size_t played = won + 1;
            sums.sums[won].add_product(Wide<1>(credits), scale);
            sums.squares[won].add_product(Wide<3>(squares) * scale, scale);
            sums.product(played, won).add_product(Wide<1>(credits), scale);
            sums.sums[played] += Wide<3>(spins);
            sums.squares[played] += Wide<3>(spins);
        }
    }

    void play_one(const Piece& piece, TermSums& sums) {
        player_.play_alone(piece, uncounted_, outcome_);
        terms_.clear();
        for (const auto& [mode, win, spins] : outcome_.modes) {
            if (win > kMaxCredits) throw Fault(Fault::Kind::kCredits);
            terms_.emplace_back(2 * mode, win);
            terms_.emplace_back(2 * mode + 1, spins);
        }
        for (std::size_t index = 0; outcome_.controls && index < Controls::kWeights; ++index) {
            if (outcome_.controls->weights[index] == 0) continue;
            const std::size_t term = 2 * (by_spin_.size() + index);
            terms_.emplace_back(term, outcome_.controls->wins[index]);
            terms_.emplace_back(term + 1, outcome_.controls->weights[index]);
        }
        for (Piece feature : outcome_.started) {
            const Word times = by_spin_[feature.mode] ? std::exchange(feature.spins, 0) : 1;
            const std::size_t term = sums.term_of(feature);
            const auto found = std::ranges::find(terms_, term, &Term::first);
            (found == terms_.end() ? terms_.emplace_back(term, 0) : *found).second += times;
        }
        for (std::size_t index = 0; index < terms_.size(); ++index) {
            const auto [term, amount] = terms_[index];
            const Wide<1> wide(amount);
            sums.sums[term].add_product(wide, 1);
            sums.squares[term].add_product(wide, amount);
            for (const auto& [other, its_amount] : std::span(terms_).first(index)) {
                sums.product(term, other).add_product(wide, its_amount);
            }
        }
    }

    using Term = std::pair<std::size_t, Word>;

    const Setting& setting_;
    const std::vector<bool>& by_spin_;
    RoundPlayer player_;
    RoundCounter uncounted_;
    FairWords words_;
    Batch batch_{};
    PieceOutcome outcome_;
    std::vector<Term> terms_;
};

}  // namespace

TermSums::TermSums(std::size_t modes)
    : sums(2 * (modes + Controls::kWeights)), squares(sums.size()), products(sums.size()) {}

std::size_t TermSums::term_of(const Piece& piece) {
    const auto [entry, is_new] = started.try_emplace(piece, sums.size());
    if (is_new) {
        sums.emplace_back();
        squares.emplace_back();
        products.emplace_back();
    }
    return entry->second;
}

Wide<3>& TermSums::product(std::size_t a, std::size_t b) {
    const auto [low, high] = std::minmax(a, b);
    std::vector<Wide<3>>& row = products[high];
    if (row.size() <= low) row.resize(low + 1);
    return row[low];
}

void TermSums::add(const TermSums& other) {
    std::vector<std::size_t> own(other.sums.size());
    std::iota(own.begin(), own.end(), std::size_t{0});
    for (const auto& [piece, term] : other.started) own[term] = term_of(piece);
    for (std::size_t term = 0; term < own.size(); ++term) {
        sums[own[term]] += other.sums[term];
        squares[own[term]] += other.squares[term];
        for (std::size_t lower = 0; lower < other.products[term].size(); ++lower) {
            const Wide<3>& sum = other.products[term][lower];
            if (!sum.is_zero()) product(own[term], own[lower]) += sum;
        }
    }
}

std::vector<std::vector<std::vector<double>>> strata_chances(const RoundTables& tables,
                                                             const Marked& marked, Simd simd) {
    const Setting setting(tables, marked, simd);
    std::vector<std::vector<std::vector<double>>> chances;
    for (const std::vector<Strata>& of_mode : setting.strata) {
        chances.emplace_back();
        for (const Strata& strata : of_mode) chances.back().push_back(strata.chances());
    }
    return chances;
}

Sampled sample_pieces(const RoundTables& tables, const Marked& marked,
                      const std::vector<bool>& by_spin, const std::vector<SampleJob>& jobs,
                      std::size_t threads, Simd simd, Control& control) {
    const Setting setting(tables, marked, simd);
    std::vector<Word> starts{0};  // The blocks of all jobs are numbered through.
    for (const SampleJob& job : jobs) {
        starts.push_back(starts.back() + (job.samples + block_size(job) - 1) / block_size(job));
    }
    Sampled result{std::vector(jobs.size(), TermSums(by_spin.size())), {}};
    std::atomic<Word> next{0};
    std::atomic<bool> faulted{false};
    Word fault_block = starts.back();
    std::mutex mutex;
    run_workers(std::min<Word>(threads, starts.back()), control, [&](std::size_t) {
        PieceSampler sampler(setting, by_spin, control);
        for (std::size_t job = 0; !faulted;) {
            const Word block = next++;
            if (block >= starts.back()) return;
            while (block >= starts[job + 1]) ++job;
            try {
                const TermSums sums = sampler.play_block(jobs[job], block - starts[job]);
                const std::lock_guard lock(mutex);
                result.jobs[job].add(sums);
            } catch (const Fault& fault) {
                // Blocks under way still finish, so the first fault remains, whatever the threads.
                const std::lock_guard lock(mutex);
                faulted = true;
                if (block < fault_block) result.fault = fault;
                fault_block = std::min(fault_block, block);
            }
            control.advance(jobs[job].share / static_cast<double>(starts[job + 1] - starts[job]));
        }
    });
    return result;
}

}  // namespace pyprobe::slots::simulation
