#include "slots/simulation/strata.hpp"

#include <algorithm>
#include <map>

namespace pyprobe::slots::simulation {

namespace {

// Higher numbers of marked cells count as these.
constexpr std::size_t kMostShown = 24;
constexpr std::size_t kMostAbove = 3;
// So many cells above a column are next to fall.
constexpr std::size_t kCellsAbove = 4;
// A reel that would need more steps adds nothing to the sums, which only makes the strata coarser.
constexpr std::size_t kMostSteps = (1 << 16) - 1;
// Rarer marks are one stratum, whatever the grades.
constexpr double kLeastChanceToSplit = 3e-3;
// The shares of the spins with the same marks that lie below each cut between their bands. Those
// with the highest grades are few, and win the most.
constexpr std::array kBandCuts{0.35, 0.65, 0.87, 0.97};
// The grades of a reel that a win can do without count for so many times less. Of 1, 2, 3 and
// leaving them out, this gave the least variance on six reels of ways.
constexpr std::size_t kLateReelDivisor = 3;

// The marked cells that show, and those above.
using Marks = std::pair<std::size_t, std::size_t>;

struct Sums {
    Marks marks;
    std::size_t grades = 0;

    auto operator<=>(const Sums&) const = default;

    Sums operator+(const Sums& other) const {
        return {{std::min(marks.first + other.marks.first, kMostShown),
                 std::min(marks.second + other.marks.second, kMostAbove)},
                grades + other.grades};
    }
};

// Whether at least half of the symbols cannot win without this reel, or all reels are alike in
// that.
bool is_needed(const SpinTables& spin, std::size_t reel) {
    const bool has_runs = spin.wins == Wins::kWays || spin.wins == Wins::kLines;
    const auto needs = [&](const Target& target) { return reel < least_count(target.prizes); };
    return !has_runs || spin.direction != Direction::kLeft ||
           2 * std::ranges::count_if(spin.targets, needs) >= std::ssize(spin.targets);
}

// A column's grade is its height, and its wilds that show or are next to fall.
Sums sums_of(const ScreenTables& tables, std::size_t reel, const Column& column,
             const SymbolSet& marked, const SymbolSet& wilds) {
    Sums sums{{}, column.rows};
    if (tables.independent && reel < tables.spin.width()) return sums;
    for (const Symbol symbol : column.shown()) {
        sums.marks.first += marked[symbol];
        sums.grades += wilds[symbol];
    }
    if (tables.spin.cascade_multipliers.empty()) return sums;
    const std::vector<Symbol>& strip = tables.spin.reels[reel].strip;
    for (std::size_t cell = 0, stop = column.stop; cell < kCellsAbove; ++cell) {
        stop = (stop == 0 ? strip.size() : stop) - 1;
        sums.marks.second += marked[strip[stop]];
        sums.grades += wilds[strip[stop]];
    }
    return sums;
}

}  // namespace

void Strata::Options::add(std::size_t outcome, double weight) {
    outcomes.push_back(static_cast<std::uint32_t>(outcome));
    weights.push_back(weight);
    total += weight;
}

Strata::Strata(const ReelSet& reels, const SymbolSet& marked) {
    SymbolSet wilds;
    for (const Wild& wild : reels.tables.spin.wilds) wilds.set(wild.symbol);
    std::map<Sums, Options> reached{{{}, {{}, {}, 1}}};
    for (std::size_t reel = 0; reel < reels.columns.size(); ++reel) {
        const Columns& columns = reels.columns[reel];
        const std::size_t divisor = is_needed(reels.tables.spin, reel) ? 1 : kLateReelDivisor;
        // Columns of one height have one weight, unless the stops have weights.
        std::map<std::pair<Sums, std::size_t>, Options> kinds;
        Options all;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const Column& column = columns[index];
            const auto weight = static_cast<double>(column.weight);
            Sums sums = sums_of(reels.tables, reel, column, marked, wilds);
            sums.grades = (sums.grades + divisor / 2) / divisor;
            kinds[{sums, column.rows}].add(index, weight);
            all.add(index, weight);
        }
        if (kinds.size() * reached.size() > kMostSteps) kinds = {{{}, all}};
        ReelChoices& choices = reels_.emplace_back();
        for (const auto& [sums, steps] : reached) choices.earlier.push_back(add_choice(steps));
        std::map<Sums, Options> next;
        for (const auto& [added, kind] : kinds) {
            std::size_t step = choices.columns.size() << 16;
            choices.columns.push_back(add_choice(kind));
            choices.is_even &= std::ranges::min(kind.weights) == std::ranges::max(kind.weights);
            for (const auto& [sums, steps] : reached) {
                next[sums + added.first].add(step++, steps.total * kind.total / all.total);
            }
        }
        reached = std::move(next);
    }

    std::map<Marks, double> by_marks;
    for (const auto& [sums, steps] : reached) by_marks[sums.marks] += steps.total;
    std::map<Marks, double> below;
    std::map<std::pair<Marks, std::ptrdiff_t>, Options> strata;
    for (const auto& [sums, steps] : reached) {
        const Marks& marks = sums.marks;
        const double share =
            by_marks[marks] < kLeastChanceToSplit ? 0 : below[marks] / by_marks[marks];
        Options& stratum =
            strata[{marks, std::ranges::upper_bound(kBandCuts, share) - kBandCuts.begin()}];
        for (std::size_t index = 0; index < steps.outcomes.size(); ++index) {
            stratum.add(steps.outcomes[index], steps.weights[index]);
        }
        below[marks] += steps.total;
    }
    for (const auto& [name, stratum] : strata) {
        last_steps_.push_back(add_choice(stratum));
        chances_.push_back(stratum.total);
    }
}

// Vose's way to fill the slots: each light outcome has its slot topped up by a heavy one.
Strata::Choice Strata::add_choice(const Options& options) {
    const std::size_t first = slots_.size();
    const std::size_t size = options.outcomes.size();
    outcomes_.insert(outcomes_.end(), options.outcomes.begin(), options.outcomes.end());
    std::vector<double> fills;
    std::vector<std::size_t> light;
    std::vector<std::size_t> heavy;
    for (std::size_t index = 0; index < size; ++index) {
        slots_.push_back({0, {options.outcomes[index], options.outcomes[index]}});
        fills.push_back(options.weights[index] * static_cast<double>(size) / options.total);
        (fills.back() < 1 ? light : heavy).push_back(index);
    }
    while (!light.empty() && !heavy.empty()) {
        const std::size_t taker = light.back();
        const std::size_t giver = heavy.back();
        light.pop_back();
        slots_[first + taker].threshold = static_cast<Word>(fills[taker] * 0x1p64);
        slots_[first + taker].outcomes[1] = options.outcomes[giver];
        fills[giver] = (fills[giver] - 1) + fills[taker];
        if (fills[giver] < 1) {
            heavy.pop_back();
            light.push_back(giver);
        }
    }
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(size)};
}

// Reel by reel, so that the look-ups of one spin need not wait for those of the last.
void Strata::draw(std::size_t stratum, Random& random, FairWords& words, Batch& batch) const {
    const Slot* const slots = slots_.data();
    const std::size_t size = batch.size;
    const auto pick = [slots](Choice choice, Word word) {
        const Slot& slot = slots[choice.first + multiply(word, choice.size).high];
        return slot.outcomes[word * choice.size >= slot.threshold];
    };
    PerSpin<std::uint32_t> steps;
    const Word* drawn = words.take(random, size);
    for (std::size_t spin = 0; spin < size; ++spin)
        steps[spin] = pick(last_steps_[stratum], drawn[spin]);
    for (std::size_t reel = reels_.size(); reel-- > 0;) {
        const Choice* const kinds = reels_[reel].columns.data();
        const Choice* const earlier = reels_[reel].earlier.data();
        std::uint32_t* const columns = batch.columns[reel].data();
        PerSpin<Word> rests;
        drawn = words.take(random, size);
        if (reels_[reel].is_even) {
            // What an even choice leaves of a word is as good as a new one, but for its last bits.
            for (std::size_t spin = 0; spin < size; ++spin) {
                const Choice kind = kinds[steps[spin] >> 16];
                columns[spin] = outcomes_[kind.first + multiply(drawn[spin], kind.size).high];
                rests[spin] = drawn[spin] * kind.size;
            }
            drawn = rests.data();
        } else {
            for (std::size_t spin = 0; spin < size; ++spin)
                columns[spin] = pick(kinds[steps[spin] >> 16], drawn[spin]);
            drawn = words.take(random, size);
        }
        for (std::size_t spin = 0; spin < size && reel > 0; ++spin) {
            steps[spin] = pick(earlier[steps[spin] & 0xffff], drawn[spin]);
        }
    }
}

}  // namespace pyprobe::slots::simulation
