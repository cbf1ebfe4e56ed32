#include "slots/cascade/probes.hpp"

#include "slots/reading_order.hpp"

namespace pyprobe::slots::cascade {

namespace {
constexpr std::size_t kBits = 64;
}

ProbesByRow ProbeLayer::asked(const Alive& alive) const {
    ProbesByRow by_row{};
    for_each_bit(alive.probes, [&](std::size_t probe) {
        for (std::size_t block = 0; block < lines_.size(); ++block) {
            const Word lines = alive.lines[block * kBits + probe];
            for (std::size_t row = 0; row < rows; ++row) {
                by_row[row] |= Probes{(lines & lines_[block][row]) != 0} << probe;
            }
        }
    });
    return by_row;
}

bool ProbeLayer::cross(const Alive& alive, const Window& window, Alive& next) const {
    Probes touched = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        touched |= keeps_[window.cells[row]] | ripens_[window.cells[row]];
    }
    Probes left = 0;
    Word ripe = 0;
    for_each_bit(alive.probes & touched, [&](std::size_t probe) {
        for (std::size_t block = 0; block < lines_.size(); ++block) {
            Word kept = 0;
            Word ripened = 0;
            for (std::size_t row = 0; row < rows; ++row) {
                kept |= lines_[block][row] * ((keeps_[window.cells[row]] >> probe) & 1);
                ripened |= lines_[block][row] * ((ripens_[window.cells[row]] >> probe) & 1);
            }
            const Word lines = alive.lines[block * kBits + probe];
            next.lines[block * kBits + probe] = lines & kept;
            left |= Probes{(lines & kept) != 0} << probe;
            ripe |= lines & ripened;
        }
    });
    next.probes = left;
    return ripe != 0;
}

ProbePlan::ProbePlan(const SpinTables& tables) : tables_(tables) {
    for (const std::size_t reel : reading_order(tables)) {
        ProbeLayer& layer = layers.emplace_back();
        layer.reel = reel;
        layer.rows = std::ranges::max(tables.reels[reel].heights, {}, &Height::rows).rows;
        add_lines(layer);
    }
    at_first.lines.assign(layers[0].lines_.size() * kBits, ~Word{0});
    SymbolSet wilds;
    for (const Wild& wild : tables.wilds) wilds.set(wild.symbol);
    for (const Target& target : tables.targets) add_runs(target.fits, target.prizes);
    for (const Wild& wild : tables.wilds) add_runs(wilds, wild.prizes);
    for (const Pattern& pattern : tables.patterns) {
        std::vector<Cell> cells;
        for (const auto& fits : pattern.fits) cells.push_back(fits ? Cell{&*fits, true} : Cell{});
        if (pattern.prize.wins()) add(cells);
    }
}

void ProbePlan::add_lines(ProbeLayer& layer) const {
    if (tables_.wins == Wins::kWays) layer.lines_.emplace_back().fill(1);
    for (std::size_t line = 0; line < tables_.lines.size(); ++line) {
        if (line % kBits == 0) layer.lines_.emplace_back();
        layer.lines_.back()[tables_.lines[line][layer.reel]] |= Word{1} << (line % kBits);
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
    if (direction == Direction::kRight || direction == Direction::kBoth) add_run(reels - 1, true);
    if (direction != Direction::kAdjacent) return;
    for (std::size_t start = 1; start < reels; ++start) add_run(start, false);
}

void ProbePlan::add(const std::vector<Cell>& by_reel) {
    const Probes bit = Probes{1} << (probes_++ % kBits);
    at_first.probes |= bit;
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
            if (fits) layer.reads_[symbol] |= bit;
            if (reads_later && (fits || survives_miss)) layer.keeps_[symbol] |= bit;
            if (fits && cell.needed && !needs_later) layer.ripens_[symbol] |= bit;
        }
        if (cell.symbols == nullptr) continue;
        reads_later = true;
        needs_later |= cell.needed;
        nearest_later = std::min(nearest_later, cell.distance);
    }
}

}  // namespace pyprobe::slots::cascade
