#include "slots/merge/batch.hpp"

#include <limits>

namespace pyprobe::slots::merge {

template <typename Lane>
Batch<Lane>::Batch(Stepper& before, Stepper& last, const OpenScatters& open_scatters, Simd simd,
                   bool by_input)
    : before_(before),
      last_(last),
      open_scatters_(open_scatters),
      simd_(simd),
      places_(before.layer.nodes.size()),
      part_of_(before.columns.inputs()),
      child_places_(last.layer.nodes.size()),
      rows_(last.columns.inputs()) {
    if (by_input && last.columns.inputs() < std::numeric_limits<Word>::digits) {
        by_input_.emplace(last.columns, last.views.max_bytes(), true);
    }
}

template <typename Lane>
void Batch<Lane>::cross(std::span<const PartialSpin> spins, const Visit& visit) {
    PYPROBE_INVARIANT(spins.size() <= kBatchSize);
    Lanes won{};
    bool scatters = false;
    for (std::size_t lane = 0; lane < spins.size(); ++lane) {
        won.values[lane] = static_cast<Lane>(spins[lane].won);
        scatters |= open_scatters_.before_last(spins[lane].won);
    }
    unite_states(spins);
    const View& view = before_.read(united_, scatters);
    const std::span<const ColumnGroup> groups = before_.groups(view);

    with_widest_vectors(simd_, [&](auto) {
        parts_.clear();
        terms_.clear();
        term_inputs_.clear();
        before_.for_each_input(
            [&](std::size_t input, std::size_t letter, Words entries) {
                make_part(input, letter, entries);
            },
            [&](std::size_t input, std::size_t blank) { part_of_[input] = part_of_[blank]; });

        Lanes* rows = rows_.data();
        const Lanes* terms = terms_.data();
        const std::uint16_t* inputs = term_inputs_.data();
        Word digits = ~Word{0};
        Lanes start{};
        for (const ColumnGroup& group : groups) {
            if (const Word gain = view.entries[group.first].gain; gain != digits) {
                digits = gain;
                scatters = std::ranges::any_of(spins, [&](const PartialSpin& spin) {
                    return open_scatters_.at_last(spin.won + gain);
                });
                start = won;
                start.add(gain);
            }
            Lanes sum = start;
            Relevance relevance{.scatters = scatters};
            Word read = 0;
            for (std::size_t at = 0; at < view.fields; ++at) {
                const Part& part = parts_[part_of_[view.inputs[group.first * view.fields + at]]];
                sum.add(part.gains);
                relevance.add(part.relevance);
                read |= part.inputs;
                for (std::size_t term = part.first_term, end = part.end; term < end; ++term) {
                    rows[inputs[term]].add(terms[term]);
                }
            }
            const View& last_view = by_input_ ? by_input_->of({relevance.fields, read, scatters})
                                              : last_.views.of(relevance);
            const Word bits = sum_rows(last_view, sum);
            for_each_in(relevance.fields, last_.columns.fields(), [&](std::size_t field) {
                std::fill_n(&rows_[last_.columns.first_inputs[field]],
                            last_.columns.letters_in(field), Lanes{});
            });
            visit({group.weight, last_view, amounts_.data(), bits});
        }
    });
}

template <typename Lane>
void Batch<Lane>::unite_states(std::span<const PartialSpin> spins) {
    for (const Word entry : united_) places_[copied::node(entry)] = 0;
    united_.clear();
    copies_.clear();
    for (std::size_t lane = 0; lane < spins.size(); ++lane) {
        for (const Word entry : spins[lane].state) {
            std::uint32_t& place = places_[copied::node(entry)];
            if (place == 0) {
                united_.push_back(entry);
                copies_.emplace_back();
                place = static_cast<std::uint32_t>(copies_.size());
            }
            copies_[place - 1].values[lane] = static_cast<Lane>(copied::copies(entry));
        }
    }
    std::ranges::sort(united_);
}

template <typename Lane>
void Batch<Lane>::make_part(std::size_t input, std::size_t letter, Words entries) {
    Part part{};
    children_.clear();
    for (const Word entry : entries) {
        const std::size_t node = copied::node(entry);
        const Lanes copies = copies_[places_[node] - 1];
        part.gains.add_times(copies, before_.layer.gain_on(node, letter));
        for (const Word child : before_.layer.children_on(node, letter)) {
            std::uint32_t& place = child_places_[copied::node(child)];
            if (place == 0) {
                children_.push_back({{}, child});
                place = static_cast<std::uint32_t>(children_.size());
            }
            Lanes& sum = children_[place - 1].copies;
            sum.add_times(copies, copied::copies(child));
        }
    }
    list_terms(part);
    part_of_[input] = static_cast<std::uint32_t>(parts_.size());
    parts_.push_back(part);
}

template <typename Lane>
void Batch<Lane>::list_terms(Part& part) {
    for (const Child& child : children_) {
        const std::size_t field = copied::field(child.entry);
        const auto [first_move, letters, relevant] = last_.layer.nodes[copied::node(child.entry)];
        child_places_[copied::node(child.entry)] = 0;
        part.relevance.add({bit_for(field), relevant});
        if (by_input_) part.inputs |= relevant << last_.columns.first_inputs[field];
        const Word* gains = last_.layer.gains.data() + first_move;
        PYPROBE_INVARIANT(gains[0] == 0);  // What a node is sure of was paid before it.
        Lanes* row = &rows_[last_.columns.first_inputs[field]];
        const Lanes copies = child.copies;
        for_each_in(relevant, letters,
                    [&](std::size_t letter) { row[letter].add_times(copies, gains[letter]); });
    }
    part.first_term = terms_.size();
    for_each_in(part.relevance.fields, last_.columns.fields(), [&](std::size_t field) {
        const std::size_t letters = last_.columns.letters_in(field);
        for_each_in(part.relevance.letters, letters, [&](std::size_t letter) {
            if (letter >= letters) return;  // One of another field.
            const std::size_t input = last_.columns.first_inputs[field] + letter;
            terms_.push_back(std::exchange(rows_[input], {}));
            term_inputs_.push_back(static_cast<std::uint16_t>(input));
        });
    });
    part.end = terms_.size();
}

template <typename Lane>
Word Batch<Lane>::sum_rows(const View& view, const Lanes& won) {
    Lanes bits;
    if (amounts_.size() < view.entries.size()) amounts_.resize(view.entries.size());
    with_constant<4, 3, 2, 1>(view.fields, [&](auto fields) {
        const std::uint16_t* input = view.inputs.data();
        const Lanes* rows = rows_.data();
        Lanes* amounts = amounts_.data();
        for (const View::Entry& entry : view.entries) {
            Lanes sum = won;
            sum.add(entry.gain);
            for (std::size_t at = 0; at < fields; ++at) sum.add(rows[*input++]);
            bits.add_bits(sum);
            *amounts++ = sum;
        }
    });
    Lane all = 0;
    for (std::size_t lane = 0; lane < kBatchSize; ++lane) all |= bits.values[lane];
    return all;
}

template class Batch<std::uint32_t>;
template class Batch<Word>;

}  // namespace pyprobe::slots::merge
