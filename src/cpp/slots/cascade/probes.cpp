#include "slots/cascade/probes.hpp"

#include "slots/reading_order.hpp"

namespace pyprobe::slots::cascade {

ProbePlan::ProbePlan(const SpinTables& tables) : tables_(tables) {
    for (const std::size_t reel : reading_order(tables)) layers.emplace_back().reel = reel;
    SymbolSet wilds;
    for (const Wild& wild : tables.wilds) wilds.set(wild.symbol);
    for (const Target& target : tables.targets) add_runs(target.fits, target.prizes);
    for (const Wild& wild : tables.wilds) add_runs(wilds, wild.prizes);
    for (const Pattern& pattern : tables.patterns) {
        std::vector<Cell> cells;
        cells.reserve(pattern.fits.size());
        for (const auto& fits : pattern.fits) cells.push_back(fits ? Cell{&*fits, true} : Cell{});
        if (pattern.prize.wins()) add(cells);
    }
}

void ProbePlan::add_runs(const SymbolSet& symbols, const std::vector<Prize>& prizes) {
    const std::size_t reels = layers.size();
    const std::size_t least = least_count(prizes);
    if (least >= prizes.size()) return;
    const auto add_run = [&](std::size_t start, bool backwards) {
        const std::size_t longest = backwards ? start + 1 : reels - start;
        std::vector<Cell> cells(reels);
        for (std::size_t i = 0; i < longest; ++i) {
            cells[backwards ? start - i : start + i] = {&symbols, i < least, i};
        }
        if (least <= longest) add(cells);
    };
    const Direction direction = tables_.wins == Wins::kWays ? Direction::kLeft : tables_.direction;
    if (direction != Direction::kRight) add_run(0, false);
    if (direction != Direction::kLeft && direction != Direction::kAdjacent)
        add_run(reels - 1, true);
    if (direction != Direction::kAdjacent) return;
    for (std::size_t start = 1; start < reels; ++start) add_run(start, false);
}

void ProbePlan::add(const std::vector<Cell>& by_reel) {
    const Probes bit = Probes{1} << (probes_++ % 64);
    all |= bit;
    bool reads_later = false;
    bool needs_later = false;
    std::size_t nearest_later = kMaxReels;
    for (std::size_t index = layers.size(); index-- > 0;) {
        ProbeLayer& layer = layers[index];
        const Cell& cell = by_reel[layer.reel];
        // A miss on a cell that is not needed ends only the part of the run beyond it.
        const bool survives_miss =
            cell.symbols == nullptr || (!cell.needed && nearest_later < cell.distance);
        for (std::size_t symbol = 0; symbol < tables_.symbols; ++symbol) {
            const bool fits = cell.symbols != nullptr && (*cell.symbols)[symbol];
            if (fits) layer.reads[symbol] |= bit;
            if (reads_later && (fits || survives_miss)) layer.keeps[symbol] |= bit;
            if (fits && cell.needed && !needs_later) layer.ripens[symbol] |= bit;
        }
        if (cell.symbols == nullptr) continue;
        reads_later = true;
        needs_later |= cell.needed;
        nearest_later = std::min(nearest_later, cell.distance);
    }
}

}  // namespace pyprobe::slots::cascade
