#include "slots/cascade/probes.hpp"

#include "slots/reading_order.hpp"

namespace pyprobe::slots::cascade {

ProbesByRow ProbeLayer::asked(const std::vector<Path>& paths) const {
    ProbesByRow by_row{};
    for (const Path& path : paths) {
        for (const Branch& branch : branches_[path.node]) by_row[branch.row] |= path.live;
    }
    return by_row;
}

bool ProbeLayer::cross(const std::vector<Path>& paths, const Window& window,
                       std::vector<Path>& next) const {
    next.clear();
    Probes ripe = 0;
    for (const Path& path : paths) {
        for (const Branch& branch : branches_[path.node]) {
            const Symbol symbol = window.cells[branch.row];
            ripe |= path.live & ripens_[symbol];
            const Probes live = path.live & keeps_[symbol];
            if (live == 0) continue;
            if (ways_ && !next.empty()) {
                next[0].live |= live;
            } else {
                next.push_back({branch.node, live});
            }
        }
    }
    return ripe != 0;
}

ProbePlan::ProbePlan(const SpinTables& tables) : tables_(tables) {
    for (const std::size_t reel : reading_order(tables)) {
        ProbeLayer& layer = layers.emplace_back();
        layer.reel = reel;
        layer.rows = std::ranges::max(tables.reels[reel].heights, {}, &Height::rows).rows;
        layer.ways_ = tables.wins == Wins::kWays;
    }
    add_lines();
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

void ProbePlan::add_lines() {
    std::vector<std::uint32_t> nodes(tables_.lines.size(), 0);
    std::uint32_t count = 1;
    for (ProbeLayer& layer : layers) {
        layer.branches_.resize(count);
        if (layer.ways_) {
            for (std::uint32_t row = 0; row < layer.rows; ++row)
                layer.branches_[0].push_back({row, 0});
            continue;
        }
        count = 0;
        for (std::size_t line = 0; line < nodes.size(); ++line) {
            auto& branches = layer.branches_[nodes[line]];
            const std::uint32_t row = tables_.lines[line][layer.reel];
            const auto found = std::ranges::find(branches, row, &ProbeLayer::Branch::row);
            const bool fresh = found == branches.end();
            nodes[line] = fresh ? count++ : found->node;
            if (fresh) branches.push_back({row, nodes[line]});
        }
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
