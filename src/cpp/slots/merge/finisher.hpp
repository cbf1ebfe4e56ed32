// The end of a spin. At the last reel a state is only a table of gains by input, and tables add up,
// so the last two reels can be crossed together with no state in between.
#pragma once

#include "slots/merge/batch.hpp"
#include "slots/merge/plan.hpp"
#include "slots/merge/vector_finisher.hpp"
#include "slots/merge/waitlist.hpp"
#include "slots/merge/winnings.hpp"

namespace pyprobe::slots::merge {

// One thread's.
template <std::size_t N>
class Finisher {
  public:
    // `before` is null in a game of one reel.
    Finisher(Stepper* before, Stepper& last, const Plan& plan, const OpenScatters& open_scatters,
             std::size_t dense_keys, Simd simd, const Control& control)
        : finished_(dense_keys, plan.most_wins),
          before_(before),
          last_(last),
          has_lines_(plan.has_lines),
          open_scatters_(open_scatters),
          control_(control),
          last_gains_(dense_keys) {
        if (before == nullptr) return;
        if (!plan.fits_32_bits) {
            wide_batch_.emplace(*before, last, open_scatters, simd, has_lines_);
            return;
        }
        if constexpr (N == 1) {
            vectors_ = VectorFinisher::make(simd, *before, last, open_scatters, finished_, control);
        }
        // The vectors leave to batches only states that read much, whose views by input would
        // seldom be used twice.
        narrow_batch_.emplace(*before, last, open_scatters, simd, has_lines_ && !vectors_);
    }

    void cross_last(Words state, bool scatters, Winnings<N> winnings) {
        const View& view = last_.focus(state, scatters);
        add_products(view, winnings);
    }

    // The states are in their order.
    void cross_last_two(std::span<const WaitingState> states) {
        for (std::size_t start = 0, end = 0; start < states.size(); start = end) {
            for (; end < states.size() && states[end].order == states[start].order; ++end) {
                if (end + kPrefetchAhead < states.size()) states[end + kPrefetchAhead].prefetch();
            }
            cross_alike(states.subspan(start, end - start));
        }
    }

    // Calls visit(packed winnings, weight) for all the spins that were finished.
    template <typename Visit>
    void drain(const Visit& visit) {
        if (vectors_) vectors_->flush();
        finished_.drain(visit);
    }

  private:
    // With fewer states than this, the empty lanes cost more than a batch saves.
    static constexpr std::size_t kFewestInBatch = 8;
    static constexpr std::size_t kPrefetchAhead = 4;

    struct WeightedSpin {
        PartialSpin spin;
        Wide<N> weight;
    };

    // A batch reads all the rows that any of its lines ends on. That can double its views, unless
    // the lines are of so many symbols that each spin reads all rows anyway.
    bool suit_a_batch(std::span<const WaitingState> states) const {
        return states.size() >= kFewestInBatch &&
               (!has_lines_ || last_.views.tells_all_apart(before_->letters_of(states[0].words())));
    }

    void cross_alike(std::span<const WaitingState> states) {
        const bool one_by_one = vectors_ && !suit_a_batch(states);
        spins_.clear();
        for (const WaitingState& waiting : states) {
            const Winnings<N> winnings{waiting.winnings};
            if constexpr (N == 1) {
                if (one_by_one && vectors_->cross_last_two(waiting.words(), winnings)) {
                    continue;
                }
            }
            winnings.for_each([&](Word won, Wide<N> weight) {
                spins_.push_back({{waiting.words(), won}, weight});
            });
        }
        // One spin whose scatters are open makes its whole batch tell them apart.
        const auto settled = [&](bool (OpenScatters::*is_open)(Word) const) {
            return [=, this](const WeightedSpin& each) {
                return !(open_scatters_.*is_open)(each.spin.won);
            };
        };
        const auto open = std::ranges::partition(spins_, settled(&OpenScatters::before_last));
        std::ranges::partition(open, settled(&OpenScatters::at_last));
        for (std::span<const WeightedSpin> left = spins_; !left.empty();) {
            const auto batch = left.first(std::min(left.size(), kBatchSize));
            if (narrow_batch_) cross_batch(*narrow_batch_, batch);
            if (wide_batch_) cross_batch(*wide_batch_, batch);
            left = left.subspan(batch.size());
        }
    }

    template <typename Lane>
    void cross_batch(Batch<Lane>& batch, std::span<const WeightedSpin> weighted) {
        std::array<PartialSpin, kBatchSize> spins;
        std::ranges::transform(weighted, spins.begin(), &WeightedSpin::spin);
        batch.cross(std::span(spins).first(weighted.size()),
                    [&](const auto& ends) { add_ends(weighted, ends); });
    }

    template <typename Ends>
    PYPROBE_HOT_LOOP void add_ends(std::span<const WeightedSpin> spins, const Ends& ends) {
        control_.check();
        std::array<Wide<N>, kBatchSize> factors;
        for (std::size_t i = 0; i < spins.size(); ++i) factors[i] = spins[i].weight * ends.weight;
        const auto add_all = [&](auto lanes, const auto& weight_of) {
            const auto* amounts = ends.amounts;
            for (const View::Entry& entry : ends.view.entries) {
                const Word weight = entry.weight;
                for (std::size_t i = 0; i < lanes; ++i) {
                    weight_of(amounts->values[i]).add_product(factors[i], weight);
                }
                ++amounts;
            }
        };
        typename Histogram<N>::template Adder<false> adder(finished_);
        if (Wide<N>* table = adder.table_up_to(ends.bits)) {
            with_constant<kBatchSize>(spins.size(), [&](auto lanes) {
                add_all(lanes, [table](Word amount) -> Wide<N>& { return table[amount]; });
            });
        } else {
            add_all(spins.size(), [&](Word amount) -> Wide<N>& { return adder.at(amount); });
        }
    }

    // Equal gains are added up first, since each is then a pass over the winnings.
    PYPROBE_HOT_LOOP void add_products(const View& view, Winnings<N> winnings) {
        {
            Histogram<1>::Adder<true> gains(last_gains_);
            const View::Entry* entries = view.entries.data();
            view.for_each_sum(last_.gains.data(), [&](std::size_t entry, Word gain) {
                gains.at(gain + entries[entry].gain).words[0] += entries[entry].weight;
            });
        }
        typename Histogram<N>::template Adder<false> adder(finished_);
        last_gains_.drain([&](Word gain, const Wide<1>& weight) {
            control_.check();
            winnings.add_to(adder, gain, weight.words[0]);
        });
    }

    Histogram<N> finished_;
    const Stepper* before_;
    Stepper& last_;
    bool has_lines_;
    const OpenScatters& open_scatters_;
    const Control& control_;
    Histogram<1> last_gains_;
    std::optional<Batch<std::uint32_t>> narrow_batch_;
    std::optional<Batch<Word>> wide_batch_;
    std::unique_ptr<VectorFinisher> vectors_;  // Null where it does not suit.
    std::vector<WeightedSpin> spins_;
};

}  // namespace pyprobe::slots::merge
