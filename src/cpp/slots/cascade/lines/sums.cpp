#include "slots/cascade/lines/sums.hpp"

#include "slots/tallies.hpp"

namespace pyprobe::slots::cascade {

namespace {

// A stack needs what each reel gives it. The others need only the sum.
std::size_t words_of(const Tally& tally) {
    return tally.fold == Fold::kStack ? tally.on_reels.size() : 1;
}

}  // namespace

Sums::Sums(const SpinTables& tables) : tables_(tables) {
    for (const Scatter& scatter : tables.scatters) least_.push_back(least_count(scatter.prizes, 0));
    for (const Tally& tally : tables.tallies) screen_words_ += words_of(tally);
    list_.assign(1, 0);
    list_.resize(1 + least_.size(), kOut);
    lists_.intern(list_);
    if (tables.scatters_each) list_.assign(list_.size(), 0);
    at_screen_ = lists_.intern(list_);
}

Id Sums::at_end(std::size_t step) {
    const bool has_record = needs_records(tables_);
    if (!has_record && (tables_.scatters_each || least_.empty())) return 0;
    list_.assign(1, step);
    list_.resize(1 + least_.size(), tables_.scatters_each ? kOut : 0);
    if (has_record) list_.resize(list_.size() + screen_words_ * (tables_.by_screen ? step + 1 : 1));
    return lists_.intern(list_);
}

void Sums::begin(std::vector<Word>& part, std::size_t reel, const Column& column,
                 bool counts) const {
    part.assign(1, 0);
    for (const Scatter& scatter : tables_.scatters) {
        part.push_back(counts ? scatters_in(tables_, scatter, reel, column) : 0);
    }
}

void Sums::put_screen(std::vector<Word>& part, std::size_t reel, const Column& column,
                      Prize prize) const {
    part.insert(part.end(), {prize.credits, prize.awards});
    for (const Tally& tally : tables_.tallies) {
        const std::size_t first = part.size();
        part.resize(first + words_of(tally));
        if (reel >= tally.on_reels.size()) continue;
        part[first + (tally.fold == Fold::kStack ? reel : 0)] =
            tally_on_reel(tally, reel, column.shown());
    }
}

Id Sums::added_anew(Id sums, Id part, std::size_t most) {
    const Words before = lists_[sums];
    const Words more = lists_[part];
    list_.assign(before.begin(), before.end());
    for (std::size_t at = 0; at < std::min(before.size(), more.size()); ++at) list_[at] += more[at];
    bool follows = list_.size() > 1 + least_.size();
    for (std::size_t scatter = 0; scatter < least_.size(); ++scatter) {
        Word& count = list_[1 + scatter];
        if (count >= kOut || count + most < least_[scatter]) count = kOut;
        follows |= count != kOut;
    }
    return follows ? lists_.intern(list_) : 0;
}

void Sums::write_record(Id sums, Prize won, Prize late, std::vector<Word>& record) const {
    record.clear();
    Words rest = lists_[sums].subspan(1 + least_.size());
    for (std::size_t screen = tables_.by_screen ? 0 : step(sums); !rest.empty(); ++screen) {
        Prize prize = tables_.by_screen ? Prize{rest[0], rest[1]} : won;
        if (tables_.by_screen && screen == step(sums)) add(prize, late);
        record.insert(record.end(), {prize.credits, prize.awards});
        rest = rest.subspan(2);
        for (const Tally& tally : tables_.tallies) {
            record.push_back(folded(tally, rest.first(words_of(tally)), screen));
            rest = rest.subspan(words_of(tally));
        }
    }
}

}  // namespace pyprobe::slots::cascade
