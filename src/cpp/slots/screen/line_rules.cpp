#include "slots/screen/line_rules.hpp"

namespace pyprobe::slots {

namespace {

constexpr std::size_t kMostCodes = std::size_t{1} << SparseTable::kMostBits;
constexpr std::size_t kMostAnswers = 1 << 14;

}  // namespace

LineRules::LineRules(const SpinTables& tables) : tables_(tables), wilds_(tables), answers_(1) {
    std::size_t codes = 1;
    for (std::size_t reel = tables.reels.size(); reel-- > 0 && codes <= kMostCodes;) {
        places_[reel] = codes;
        codes *= tables.symbols;
    }
    if (codes <= kMostCodes) known_ = SparseTable(codes);
}

const LineWins& LineRules::learn(const Symbols& symbols, std::size_t code) {
    const auto [first, second] = best_of(symbols);
    const std::array<Word, 8> key{first.prize.credits, first.prize.awards,   first.source,
                                  first.reels,         second.prize.credits, second.prize.awards,
                                  second.source,       second.reels};
    if (const auto found = numbers_.find(key); found != numbers_.end()) {
        return answers_[known_.data()[code] = found->second];
    }
    const auto to_win = [](const Candidate& candidate) {
        Win win{candidate.source, candidate.prize, {}};
        for_each_bit(candidate.reels, [&](std::size_t reel) { add_rows(win.cells, reel, 0xffff); });
        return win;
    };
    LineWins answer{first.prize, {}, {to_win(first), to_win(second)}};
    answer.cells = answer.wins[0].cells | answer.wins[1].cells;
    add(answer.prize, second.prize);
    if (!known_ || answers_.size() == kMostAnswers) return answers_[0] = answer;
    known_.data()[code] = numbers_[key] = static_cast<std::uint16_t>(answers_.size());
    return answers_.emplace_back(answer);
}

std::array<LineRules::Candidate, 2> LineRules::best_of(const Symbols& symbols) const {
    const std::size_t reels = tables_.reels.size();
    if (tables_.direction == Direction::kRight) return {best_run(symbols, reels - 1, true)};

    Candidate best = best_run(symbols, 0, false);
    const auto challenge = [&](const Candidate& other) {
        if (other.prize.rank() > best.prize.rank()) best = other;
    };
    if (tables_.direction == Direction::kBoth) {
        const Candidate right = best_run(symbols, reels - 1, true);
        if (count(best.reels & right.reels) < reels) return {best, right};
        challenge(right);
    } else if (tables_.direction == Direction::kAdjacent) {
        for (std::size_t start = 1; start < reels; ++start) {
            challenge(best_run(symbols, start, false));
        }
    } else {
        for (const Pattern& pattern : tables_.patterns) challenge(matched(pattern, symbols));
    }
    return {best};
}

LineRules::Candidate LineRules::best_run(const Symbols& symbols, std::size_t start,
                                         bool leftwards) const {
    const std::size_t longest = leftwards ? start + 1 : tables_.reels.size() - start;
    const auto at = [&](std::size_t step) {
        return symbols[leftwards ? start - step : start + step];
    };

    Candidate best;
    const auto offer = [&](Prize prize, std::size_t source, std::size_t length) {
        const Word reels = ((Word{1} << length) - 1) << (leftwards ? start + 1 - length : start);
        best = {prize, source, reels};
    };

    std::size_t wild_run = 0;
    while (wild_run < longest && wilds_.of(at(wild_run)) != nullptr) ++wild_run;
    for (std::size_t step = 0; step < wild_run; ++step) {
        const Wild& wild = *wilds_.of(at(step));
        if (wild.prizes.empty() || !wild.prizes[wild_run].wins()) continue;
        const auto rank = wild.prizes[wild_run].rank();
        if (rank > best.prize.rank() || (rank == best.prize.rank() && wild.source < best.source)) {
            offer(wild.prizes[wild_run], wild.source, wild_run);
        }
    }

    // A tie goes to the longer run, but never against a wild's own row.
    std::size_t length_to_beat = kMaxReels;
    for (const Target& target : tables_.targets) {
        if (!target.fits[at(0)]) continue;
        WinCells cells(wilds_);
        std::size_t length = 0;
        while (length < longest && target.fits[at(length)]) cells.take(at(length++));
        const Prize prize = cells.pay(target.prizes[length]);
        if (std::pair(prize.rank(), length) > std::pair(best.prize.rank(), length_to_beat)) {
            offer(prize, target.source, length);
            length_to_beat = length;
        }
    }
    return best;
}

LineRules::Candidate LineRules::matched(const Pattern& pattern, const Symbols& symbols) const {
    WinCells cells(wilds_);
    Word reels = 0;
    for (std::size_t reel = 0; reel < pattern.fits.size(); ++reel) {
        const auto& fits = pattern.fits[reel];
        if (!fits) continue;
        if (!(*fits)[symbols[reel]]) return {};
        cells.take(symbols[reel]);
        reels |= Word{1} << reel;
    }
    return {cells.pay(pattern.prize), pattern.source, reels};
}

}  // namespace pyprobe::slots
