#include "slots/cascade/ways/column_sets.hpp"

#include <cstring>

#include "slots/tallies.hpp"

namespace pyprobe::slots::cascade {

Stacks::Stacks(const Window& window) {
    for (std::size_t row = 0; row < window.rows(); ++row) {
        std::size_t at = 0;
        while (at < size && symbols[at] != window.cells[row]) ++at;
        if (at == size) symbols[size++] = window.cells[row];
        rows[at] |= static_cast<RowBits>(1U << row);
    }
}

ColumnSets::ColumnSets(const SpinTables& tables, const Reader& reader, std::size_t max_bytes)
    : tables_(tables),
      reader_(reader),
      max_bytes_(max_bytes),
      scatters_(tables.scatters.size()),
      expands_(std::ranges::any_of(tables.wilds, &Wild::expands)) {}

void ColumnSets::reset(const std::vector<Columns>& reels) {
    kept_ = {};
    release({});
    contents_.clear();
    recent_.assign(std::size_t{1} << kRecentBits, {});
    questions_.clear();
    answers_.clear();
    full_ = false;
    for (std::uint32_t reel = 0; reel < reels.size(); ++reel) {
        const std::size_t first = members_.size();
        for (std::uint32_t index = 0; index < reels[reel].size(); ++index) {
            const Column& column = reels[reel][index];
            members_.push_back({Window(column), column.weight, reel, index});
        }
        add_part(first);
    }
    kept_ = sizes();
}

void ColumnSets::release(Sizes earlier) {
    sets_.resize(std::max(earlier.sets, kept_.sets));
    members_.resize(std::max(earlier.members, kept_.members));
    parts_.resize(std::max(earlier.parts, kept_.parts));
    most_.resize(sets_.size() * scatters_);
}

RowBits ColumnSets::scatter_rows(const Window& window, std::size_t scatter) const {
    Word rows = 0;
    for (std::size_t row = 0; row < window.rows(); ++row) {
        rows |= Word{tables_.scatters[scatter].symbols[window.cells[row]]} << row;
    }
    return static_cast<RowBits>(rows);
}

// Makes the members from `first_member` on a set, and lists it as the next part.
void ColumnSets::add_part(std::size_t first_member) {
    const auto members = std::span(members_).subspan(first_member);
    if (!full_) {
        content_.clear();
        for (const Member& member : members) {
            const auto [low, high] = std::bit_cast<std::array<Word, 2>>(member.window);
            content_.insert(content_.end(), {low, high, (Word{member.reel} << 32) | member.column});
        }
        if (const SetId known = contents_.intern(content_); known < sets_.size()) {
            members_.resize(first_member);
            parts_.push_back(known);
            return;
        }
    }
    PYPROBE_INVARIANT(!members.empty());
    const Window sample = members[0].window;
    Word weight = 0;
    for (const Member& member : members) weight += member.weight;
    parts_.push_back(static_cast<SetId>(sets_.size()));
    sets_.push_back({Stacks(expands_ ? expanded(tables_, sample) : sample), weight,
                     static_cast<std::uint32_t>(first_member),
                     static_cast<std::uint32_t>(members.size())});
    for (std::size_t scatter = 0; scatter < scatters_; ++scatter) {
        std::size_t most = 0;
        for (const Member& member : members) {
            most = std::max(most, count(scatter_rows(member.window, scatter)));
        }
        const bool counts = tables_.scatters[scatter].on_reels[members[0].reel];
        most_.push_back(static_cast<std::uint8_t>(counts ? most : 0));
    }
}

template <typename Answer>
Parts ColumnSets::remembered(Words question, const Answer& answer) {
    const auto work_out = [&] {
        const auto first = static_cast<std::uint32_t>(parts_.size());
        answer();
        return Parts{first, static_cast<std::uint32_t>(parts_.size())};
    };
    if (full_) {
        const std::optional<std::uint32_t> known = questions_.find(question);
        return known ? answers_[*known] : work_out();
    }
    const std::size_t number = questions_.intern(question);
    if (number < answers_.size()) return answers_[number];
    answers_.push_back(work_out());
    kept_ = sizes();
    full_ = kept_.sets * sizeof(ColumnSet) + kept_.members * sizeof(Member) +
                kept_.parts * sizeof(SetId) + contents_.bytes() + questions_.bytes() >
            max_bytes_;
    return answers_.back();
}

template <typename KeyOf>
void ColumnSets::split(SetId set, const KeyOf& key_of) {
    keyed_.clear();
    const std::uint32_t first_member = sets_[set].first;
    for (std::uint32_t at = first_member; at < first_member + sets_[set].size; ++at) {
        keyed_.emplace_back(key_of(members_[at].window), at);
    }
    const auto as_first = [&](const auto& keyed) { return keyed.first == keyed_[0].first; };
    if (std::ranges::all_of(keyed_, as_first)) return parts_.push_back(set);
    std::ranges::sort(keyed_);
    for (std::size_t at = 0; at < keyed_.size();) {
        const std::size_t start = members_.size();
        for (const Key key = keyed_[at].first; at < keyed_.size() && keyed_[at].first == key;
             ++at) {
            members_.push_back(members_[keyed_[at].second]);
        }
        add_part(start);
    }
}

Parts ColumnSets::split_by_symbols(SetId set, const ProbeLayer& layer, Probes live) {
    return remembered(std::array{ask(kSymbols, set, 0), live}, [&] {
        split(set, [&](const Window& landed) {
            const Window window = expands_ ? expanded(tables_, landed) : landed;
            std::array<Symbol, kMaxRows> seen{};
            for (std::size_t row = 0; row < window.rows(); ++row) {
                seen[row] = layer.seen(window.cells[row], live);
            }
            std::ranges::sort(std::span(seen).first(window.rows()), std::greater());
            Key key{};
            std::memcpy(&key.first, seen.data(), sizeof(Word));
            std::memcpy(&key.second, &seen[sizeof(Word)], kMaxRows - sizeof(Word));
            return key;
        });
    });
}

Parts ColumnSets::split_by_scatter_count(SetId set, std::size_t scatter) {
    return remembered(std::array{ask(kScatterCount, set, scatter)}, [&] {
        split(set, [&](const Window& w) { return Key{count(scatter_rows(w, scatter)), 0}; });
    });
}

Parts ColumnSets::split_by_scatter_rows(SetId set, std::size_t scatter) {
    return remembered(std::array{ask(kScatterRows, set, scatter)}, [&] {
        split(set, [&](const Window& w) { return Key{scatter_rows(w, scatter), 0}; });
    });
}

Parts ColumnSets::split_by_tallies(SetId set) {
    return remembered(std::array{ask(kTallies, set, 0)}, [&] {
        const std::size_t reel = member(set, 0).reel;
        Interner kinds;
        std::vector<Word> amounts;
        split(set, [&](const Window& window) {
            amounts.clear();
            for (const Tally& tally : tables_.tallies) {
                if (tally.on_reels.empty()) continue;
                amounts.push_back(
                    tally_on_reel(tally, reel, std::span(window.cells).first(window.rows())));
            }
            return Key{kinds.intern(amounts), 0};
        });
    });
}

SetId ColumnSets::tumble_anew(Word question, SetId set, RowBits won, RowBits scattered) {
    SymbolSet gone;
    const Stacks& sample = sets_[set].sample;
    for (std::size_t at = 0; at < sample.size; ++at) {
        PYPROBE_INVARIANT((sample.rows[at] & won) == 0 ||
                          (sample.rows[at] & won) == sample.rows[at]);
        gone[sample.symbols[at]] = (sample.rows[at] & won) != 0;
    }
    const auto answer = [&] {
        const std::size_t start = members_.size();
        for (std::size_t i = 0; i < sets_[set].size; ++i) {
            members_.push_back(member(set, i));
            Member& last = members_.back();
            const Window window = expands_ ? expanded(tables_, last.window) : last.window;
            Word rows = scattered;
            for (std::size_t row = 0; row < window.rows(); ++row) {
                rows |= Word{gone[window.cells[row]]} << row;
            }
            reader_.drop(last.reel, last.window, static_cast<RowBits>(rows));
        }
        add_part(start);
    };
    return parts_[remembered(std::array{question}, answer).first];
}

}  // namespace pyprobe::slots::cascade
