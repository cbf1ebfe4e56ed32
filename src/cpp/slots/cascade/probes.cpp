#include "slots/cascade/probes.hpp"

#include "slots/reading_order.hpp"

namespace pyprobe::slots::cascade {

namespace {
constexpr std::size_t kBits = 64;
}

Stacks::Stacks(const Window& window) {
    for (std::size_t row = 0; row < window.rows(); ++row) {
        std::size_t at = 0;
        while (at < size && symbols[at] != window.cells[row]) ++at;
        if (at == size) symbols[size++] = window.cells[row];
        rows[at] |= static_cast<RowBits>(1U << row);
    }
}

ProbesByRow ProbeLayer::asked(Groups groups) const {
    ProbesByRow by_row{};
    for (const LineGroup& group : groups) {
        for (std::size_t row = 0; row < rows; ++row) {
            const bool passes =
                lines_.empty() || (group.lines & lines_[group.block].through(Word{1} << row)) != 0;
            by_row[row] |= group.live * Word{passes};
        }
    }
    return by_row;
}

ProbePlan::ProbePlan(const SpinTables& tables) : tables_(tables) {
    for (const std::size_t reel : reading_order(tables)) {
        ProbeLayer& layer = layers.emplace_back();
        layer.reel = reel;
        layer.rows = std::ranges::max(tables.reels[reel].heights, {}, &Height::rows).rows;
        if (reel < 8) {
            layer.low_place_ = Word{1} << (8 * reel);
        } else {
            layer.high_place_ = 1U << (8 * (reel - 8));
        }
        add_lines(layer);
    }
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
    const Probes all = probes_ >= kBits ? ~Probes{0} : (Probes{1} << probes_) - 1;
    for (std::size_t line = 0; line < std::max<std::size_t>(tables.lines.size(), 1); ++line) {
        if (line % kBits == 0) {
            at_first.push_back({all, 0, 0, 0, static_cast<std::uint16_t>(line / kBits), false});
        }
        at_first.back().lines |= Word{1} << (line % kBits);
    }
}

void ProbePlan::add_lines(ProbeLayer& layer) const {
    for (std::size_t line = 0; line < tables_.lines.size(); ++line) {
        if (line % kBits == 0) layer.lines_.emplace_back();
        const std::size_t row = tables_.lines[line][layer.reel];
        auto& half = row < 6 ? layer.lines_.back().upper : layer.lines_.back().lower;
        for (std::size_t rows = 0; rows < half.size(); ++rows) {
            half[rows] |= Word{(rows >> (row % 6)) & 1} << (line % kBits);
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
    const Probes bit = Probes{1} << (probes_++ % kBits);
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
