// Where a kernel's thread adds up its spins, and the counts that all of them come to.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "slots/tables.hpp"
#include "support/histogram.hpp"

namespace pyprobe::slots {

// RawCounts in pyprobe/backends/tables.py, with big numbers as runs of words.
struct Counts {
    struct Credits {
        Word awards;
        std::vector<Word> credits;
        std::vector<Word> weights;  // `words` each.
    };
    struct Step {
        std::vector<Word> hits;
        std::vector<Word> credits;  // `words + 1` for each source.
    };

    std::size_t words = 1;
    std::vector<Credits> joint;
    std::vector<Step> steps;
    std::vector<std::pair<std::size_t, std::size_t>> fault;  // A stop and a height for each reel.
};

template <std::size_t N>
class Tally {
  public:
    explicit Tally(std::size_t sources, std::size_t dense_credits = 4096)
        : sources_(sources), unawarded_(dense_credits) {}

    // The weight of spins that win `prize` in all, which the caller must then raise.
    Wide<N>& at(Prize prize) {
        return (prize.awards == 0 ? unawarded_ : awarded_[prize.awards]).at(prize.credits);
    }

    void add_hit(std::size_t screen, const Wide<N>& weight) { step(screen).hits += weight; }

    void add_win(std::size_t screen, std::size_t source, Word credits, const Wide<N>& weight) {
        step(screen).credits[source].add_product(weight, credits);
    }

    // Moves the counts of `other` here.
    void absorb(Tally& other) {
        other.for_each_histogram([&](Word awards, Histogram<N>& histogram) {
            histogram.drain(
                [&](Word credits, const Wide<N>& weight) { at({credits, awards}) += weight; });
        });
        for (std::size_t screen = 0; screen < other.steps_.size(); ++screen) {
            add_hit(screen, other.steps_[screen].hits);
            for (std::size_t source = 0; source < sources_; ++source) {
                steps_[screen].credits[source] += other.steps_[screen].credits[source];
            }
        }
        other.steps_.clear();
    }

    Counts finish() {
        Counts counts;
        counts.words = N;
        for_each_histogram([&](Word awards, Histogram<N>& histogram) {
            std::vector<std::pair<Word, Wide<N>>> rows;
            histogram.drain(
                [&](Word key, const Wide<N>& weight) { rows.emplace_back(key, weight); });
            if (rows.empty()) return;
            std::sort(rows.begin(), rows.end(), [](auto& a, auto& b) { return a.first < b.first; });
            Counts::Credits& group = counts.joint.emplace_back();
            group.awards = awards;
            for (const auto& [credits, weight] : rows) {
                group.credits.push_back(credits);
                append(group.weights, weight);
            }
        });
        for (const Step& each : steps_) {
            Counts::Step& copy = counts.steps.emplace_back();
            append(copy.hits, each.hits);
            for (const auto& credits : each.credits) append(copy.credits, credits);
        }
        return counts;
    }

  private:
    struct Step {
        Wide<N> hits;
        std::vector<Wide<N + 1>> credits;
    };

    template <std::size_t M>
    static void append(std::vector<Word>& words, const Wide<M>& number) {
        for (const Word word : number.words) words.push_back(word);
    }

    Step& step(std::size_t screen) {
        while (steps_.size() <= screen) steps_.emplace_back().credits.resize(sources_);
        return steps_[screen];
    }

    template <typename Visit>
    void for_each_histogram(const Visit& visit) {
        visit(0, unawarded_);
        for (auto& [awards, histogram] : awarded_) visit(awards, histogram);
    }

    std::size_t sources_;
    Histogram<N> unawarded_;
    std::map<Word, Histogram<N>> awarded_;
    std::vector<Step> steps_;
};

}  // namespace pyprobe::slots
