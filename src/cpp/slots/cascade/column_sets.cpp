#include "slots/cascade/column_sets.hpp"

namespace pyprobe::slots::cascade {

ColumnSets::ColumnSets(const SpinTables& tables, const Reader& reader, std::size_t max_bytes)
    : tables_(tables),
      reader_(reader),
      max_bytes_(max_bytes),
      expands_(std::ranges::any_of(tables.wilds, &Wild::expands)) {}

void ColumnSets::reset(const std::vector<Columns>& reels) {
    kept_sets_ = kept_members_ = 0;
    release(0, 0);
    questions_.clear();
    answers_.clear();
    full_ = false;
    for (const Columns& columns : reels) {
        const std::size_t first = members_.size();
        for (std::size_t index = 0; index < columns.size(); ++index) {
            members_.push_back({Window(columns[index]), columns[index].weight, index});
        }
        add_set(first);
    }
}

void ColumnSets::release(std::size_t sets, std::size_t members) {
    sets_.resize(std::max(sets, kept_sets_));
    members_.resize(std::max(members, kept_members_));
    most_.resize(sets_.size() * tables_.scatters.size());
}

RowBits ColumnSets::scatter_rows(const Window& window, std::size_t scatter) const {
    Word rows = 0;
    for (std::size_t row = 0; row < window.rows(); ++row) {
        rows |= Word{tables_.scatters[scatter].symbols[window.cells[row]]} << row;
    }
    return static_cast<RowBits>(rows);
}

Parts ColumnSets::add_set(std::size_t first_member) {
    const auto members = std::span(members_).subspan(first_member);
    const Window sample = members[0].window;
    Word weight = 0;
    for (const Member& member : members) weight += member.weight;
    sets_.push_back({sample, expands_ ? expanded(tables_, sample) : sample, weight,
                     static_cast<std::uint32_t>(first_member),
                     static_cast<std::uint32_t>(members.size())});
    for (std::size_t scatter = 0; scatter < tables_.scatters.size(); ++scatter) {
        std::size_t most = 0;
        for (const Member& member : members) {
            most = std::max(most, count(scatter_rows(member.window, scatter)));
        }
        most_.push_back(static_cast<std::uint8_t>(most));
    }
    const auto end = static_cast<SetId>(sets_.size());
    return {end - 1, end};
}

template <typename Answer>
Parts ColumnSets::remembered(Words question, const Answer& answer) {
    if (full_) {
        const std::optional<std::uint32_t> known = questions_.find(question);
        return known ? answers_[*known] : answer();
    }
    const std::size_t number = questions_.intern(question);
    if (number < answers_.size()) return answers_[number];
    answers_.push_back(answer());
    kept_sets_ = sets_.size();
    kept_members_ = members_.size();
    full_ = kept_sets_ * sizeof(ColumnSet) + kept_members_ * sizeof(Member) + questions_.bytes() >
            max_bytes_;
    return answers_.back();
}

template <typename KeyOf>
Parts ColumnSets::split(SetId set, const KeyOf& key_of) {
    keyed_.clear();
    const std::uint32_t first_member = sets_[set].first;
    for (std::uint32_t at = first_member; at < first_member + sets_[set].size; ++at) {
        keyed_.emplace_back(key_of(members_[at].window), at);
    }
    const auto as_first = [&](const auto& keyed) { return keyed.first == keyed_[0].first; };
    if (std::ranges::all_of(keyed_, as_first)) return {set, set + 1};
    std::ranges::sort(keyed_);
    const auto first = static_cast<SetId>(sets_.size());
    for (std::size_t at = 0; at < keyed_.size();) {
        const std::size_t start = members_.size();
        for (const Key key = keyed_[at].first; at < keyed_.size() && keyed_[at].first == key;
             ++at) {
            members_.push_back(members_[keyed_[at].second]);
        }
        add_set(start);
    }
    return {first, static_cast<SetId>(sets_.size())};
}

Parts ColumnSets::split_by_symbols(SetId set, const ProbeLayer& layer, const ProbesByRow& asked) {
    std::array<Word, kMaxRows + 1> question{ask(kSymbols, set, 0)};
    std::ranges::copy(asked, question.begin() + 1);
    return remembered(Words(question).first(layer.rows + 1), [&] {
        return split(set, [&](const Window& landed) {
            const Window window = expands_ ? expanded(tables_, landed) : landed;
            Key key{};
            for (std::size_t row = 0; row < layer.rows; ++row) {
                Word& half = row < 8 ? key.first : key.second;
                half = (half << 8) | layer.seen(window.cells[row], asked[row]);
            }
            return key;
        });
    });
}

Parts ColumnSets::split_by_scatter_count(SetId set, std::size_t scatter) {
    return remembered(std::array{ask(kScatterCount, set, scatter)}, [&] {
        return split(set, [&](const Window& w) { return Key{count(scatter_rows(w, scatter)), 0}; });
    });
}

Parts ColumnSets::split_by_scatter_rows(SetId set, std::size_t scatter) {
    return remembered(std::array{ask(kScatterRows, set, scatter)}, [&] {
        return split(set, [&](const Window& w) { return Key{scatter_rows(w, scatter), 0}; });
    });
}

SetId ColumnSets::tumble(SetId set, std::size_t reel, RowBits removed) {
    const auto answer = [&] {
        const std::size_t start = members_.size();
        for (std::size_t i = 0; i < sets_[set].size; ++i) {
            members_.push_back(member(set, i));
            reader_.drop(reel, members_.back().window, removed);
        }
        return add_set(start);
    };
    return remembered(std::array{ask(kTumble, set, removed)}, answer).first;
}

}  // namespace pyprobe::slots::cascade
