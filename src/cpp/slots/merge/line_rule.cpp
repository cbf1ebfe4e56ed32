#include "slots/merge/line_rule.hpp"

namespace pyprobe::slots::merge {

namespace {

// A state is two Bests of three words, then two words for each open candidate.
constexpr std::size_t kHeader = 6;

bool any_awards(const std::vector<Prize>& prizes) {
    return std::ranges::any_of(prizes, [](Prize prize) { return prize.awards != 0; });
}

}  // namespace

LineRule::LineRule(const SpinTables& tables, const std::vector<std::size_t>& order,
                   std::vector<std::vector<Symbol>> symbols)
    : tables_(tables),
      symbols_(std::move(symbols)),
      layer_of_(order.size()),
      cells_(cells_by_symbol(tables)),
      wilds_(all_wilds(tables)),
      opening_(order.size()) {
    const std::size_t reels = order.size();
    for (std::size_t layer = 0; layer < reels; ++layer) layer_of_[order[layer]] = layer;
    for (const Target& target : tables.targets) has_awards_ |= any_awards(target.prizes);
    for (const Wild& wild : tables.wilds) has_awards_ |= any_awards(wild.prizes);
    for (const Pattern& pattern : tables.patterns) has_awards_ |= pattern.prize.awards != 0;

    const Direction direction = tables.direction;
    if (direction != Direction::kRight) add_runs(0, false, 0);
    if (direction == Direction::kRight) add_runs(reels - 1, true, 0);
    if (direction == Direction::kBoth) add_runs(reels - 1, true, 1);
    if (direction == Direction::kAdjacent) {
        for (std::size_t start = 1; start < reels; ++start) add_runs(start, false, 0);
    }
    for (const Pattern& pattern : tables.patterns) {
        Candidate candidate{{}, pattern.prize};
        for (std::size_t reel = 0; reel < reels; ++reel) {
            const auto& fits = pattern.fits[reel];
            if (fits) candidate.tests[layer_of_[reel]] = {&*fits, true};
        }
        if (has_awards_) candidate.tie = (Word{1} << 62) + 2 * candidates_.size();
        add(candidate);
    }
}

void LineRule::add_runs(std::size_t start, bool backwards, std::size_t side) {
    const std::size_t reels = layer_of_.size();
    const std::size_t longest = backwards ? start + 1 : reels - start;
    const auto layer_at = [&](std::size_t i) {
        return layer_of_[backwards ? start - i : start + i];
    };
    const auto add_row = [&](const SymbolSet& fits, const auto& row, const Wild* own_row) {
        for (std::size_t length = 1; length <= longest && length < row.prizes.size(); ++length) {
            Candidate candidate{{}, row.prizes[length], own_row, side};
            for (std::size_t i = 0; i <= length && i < longest; ++i) {
                candidate.tests[layer_at(i)] = {&fits, i < length};
            }
            // Who wins a tie is kept only where it can change the pay, as it sets states apart.
            if (has_awards_ || tables_.direction == Direction::kBoth) {
                candidate.tie = (Word{start} << 48) | (Word{own_row == nullptr} << 40) |
                                (Word{reels - length} << 32) | (has_awards_ ? 2 * row.source : 0) |
                                Word{length == reels};
            }
            add(candidate);
        }
    };
    for (const Target& target : tables_.targets) add_row(target.fits, target, nullptr);
    for (const Wild& wild : tables_.wilds) add_row(wilds_, wild, &wild);
}

void LineRule::add(Candidate candidate) {
    if (!candidate.prize.wins()) return;
    std::size_t first_layer = kMaxReels;
    for (std::size_t layer = 0; layer < layer_of_.size(); ++layer) {
        if (candidate.tests[layer].symbols == nullptr) continue;
        first_layer = std::min(first_layer, layer);
        candidate.last_layer = layer;
    }
    last_opening_ = std::max(last_opening_, first_layer);
    opening_[first_layer].push_back(candidates_.size());
    candidates_.push_back(candidate);
}

void LineRule::step(std::size_t layer, Words state, std::size_t sign, Outcome& outcome) {
    const Symbol symbol = symbols_[layer][sign];
    best_ = {};
    if (!state.empty()) {
        best_ = {Best{{state[0], state[1]}, state[2]}, Best{{state[3], state[4]}, state[5]}};
    }
    next_.resize(kHeader);
    for (std::size_t at = kHeader; at < state.size(); at += 2) {
        advance(state[at] >> 2, {state[at] & 3, state[at + 1]}, layer, symbol);
    }
    for (const std::size_t number : opening_[layer]) advance(number, {}, layer, symbol);

    if (next_.size() == kHeader && layer >= last_opening_) {
        outcome.pay(total());
        return;
    }
    for (std::size_t side = 0; side < 2; ++side) {
        next_[3 * side] = best_[side].prize.credits;
        next_[3 * side + 1] = best_[side].prize.awards;
        next_[3 * side + 2] = best_[side].tie;
    }
    outcome.go_on(next_);
}

void LineRule::advance(std::size_t number, Cells cells, std::size_t layer, Symbol symbol) {
    const Candidate& candidate = candidates_[number];
    const Test& test = candidate.tests[layer];
    if (test.symbols != nullptr && (*test.symbols)[symbol] != test.inside) return;
    if (test.inside && candidate.own_row == nullptr) {
        cells = cells.with(cells_[symbol], tables_.combine);
    } else if (test.inside && symbol == candidate.own_row->symbol) {
        cells.kind = Cells::kWildsWithRow;
    }
    if (layer < candidate.last_layer) {
        next_.push_back((number << 2) | cells.kind);
        next_.push_back(cells.multiplier);
        return;
    }
    const bool shows_own_wild = cells.kind == Cells::kWildsWithRow;
    if (candidate.own_row != nullptr && !shows_own_wild) return;
    const Prize prize = candidate.own_row != nullptr ? candidate.prize : cells.win(candidate.prize);
    Best& best = best_[candidate.side];
    if (prize.rank() > best.prize.rank() ||
        (prize.rank() == best.prize.rank() && candidate.tie < best.tie)) {
        best = {prize, candidate.tie};
    }
}

Prize LineRule::total() const {
    const auto& [left, right] = best_;
    if ((left.tie & right.tie & 1) != 0) {
        return right.prize.rank() > left.prize.rank() ? right.prize : left.prize;
    }
    return {checked_sum(left.prize.credits, right.prize.credits),
            left.prize.awards + right.prize.awards};
}

}  // namespace pyprobe::slots::merge
