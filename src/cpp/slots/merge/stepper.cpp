#include "slots/merge/stepper.hpp"

#include "slots/merge/waitlist.hpp"

namespace pyprobe::slots::merge {

namespace {
// Of a state's order, the low bits that tell readings with the same letters apart.
constexpr unsigned kReadingBits = 14;
}  // namespace

Stepper::Stepper(const Layer& nodes, const ReelLetters& reel, std::size_t max_bytes)
    : layer(nodes),
      columns(reel),
      views(reel, max_bytes),
      gains(reel.inputs()),
      children_of_(reel.inputs()),
      digits_(reel.inputs()),
      classes_(reel.weights.size()),
      shares_(reel.weights.size()),
      keys_(reel.weights.size()) {}

Relevance Stepper::find_readers(Words state, bool scatters) {
    Relevance relevance{.scatters = scatters};
    reading_.assign(1, Word{scatters});
    for (const Word entry : state) relevance.fields |= bit_for(copied::field(entry));
    readers_.clear();
    std::size_t at = 0;
    for_each_in(relevance.fields, columns.fields(), [&](std::size_t field) {
        const std::size_t first = at;
        Word relevant = 0;
        for (; at < state.size() && copied::field(state[at]) == field; ++at) {
            relevant |= layer.nodes[copied::node(state[at])].relevant;
        }
        readers_.push_back({field, state.subspan(first, at - first), relevant});
        relevance.letters |= relevant;
        reading_.push_back(field);
        reading_.push_back(relevant);
    });
    PYPROBE_INVARIANT(at == state.size());  // A state is sorted by field.
    return relevance;
}

const View& Stepper::read(Words state, bool scatters) {
    return views.of(find_readers(state, scatters));
}

std::uint32_t Stepper::order_of(Words state, bool scatters) {
    const Word letters = find_readers(state, scatters).letters;
    const Word high = fibonacci_hash(letters, kOrderBits - kReadingBits);
    return static_cast<std::uint32_t>((high << kReadingBits) |
                                      fibonacci_hash(hash_of(reading_), kReadingBits));
}

const View& Stepper::focus(Words state, bool scatters) {
    const View& view = read(state, scatters);
    for (const Reader& reader : readers_) {
        Word* row = gains.data() + columns.first_inputs[reader.field];
        std::fill_n(row, columns.letters_in(reader.field), 0);
        for (const Word entry : reader.entries) layer.add_gains(entry, row);
    }
    return view;
}

void Stepper::find_children() {
    children_.clear();
    for_each_input(
        [&](std::size_t input, std::size_t letter, Words entries) {
            Children made{.first = children_.size()};
            for (const Word entry : entries) {
                made.gain += layer.gain_on(copied::node(entry), letter) * copied::copies(entry);
                for (const Word child : layer.children_on(copied::node(entry), letter)) {
                    const Word node = copied::node(child);
                    children_.push_back(copied::times(child, copied::copies(entry)));
                    made.hash += hash_of({&node, 1}) * copied::copies(children_.back());
                }
            }
            copied::normalize(children_, made.first);
            made.count = children_.size() - made.first;
            children_of_[input] = made;
        },
        [&](std::size_t input, std::size_t blank) { children_of_[input] = children_of_[blank]; });
}

// A view tells apart what any field depends on. A key in mixed radix, with a digit for each field,
// tells apart only what each one does. Returns the number of keys, or more than kMostKeys.
Word Stepper::key_inputs() {
    Word keys = 1;
    for (const Reader& reader : readers_) {
        if (keys > kMostKeys) break;
        const Word place = keys;
        Word* digits = digits_.data() + columns.first_inputs[reader.field];
        std::fill_n(digits, columns.letters_in(reader.field), 0);
        for_each_in(reader.relevant, columns.letters_in(reader.field), [&](std::size_t letter) {
            digits[letter] = std::exchange(keys, keys + place);
        });
    }
    return keys;
}

std::span<const ColumnClass> Stepper::classes(const View& view) {
    const Word keys = key_inputs();
    const bool keyed = keys <= kMostKeys;
    class_of_.resize(std::max<std::size_t>(class_of_.size(), keyed ? keys : view.entries.size()));
    std::uint32_t count = 0;
    Share* spare = shares_.data();
    const auto add = [&](std::size_t number, Word key) {
        const View::Entry& entry = view.entries[number];
        if (class_of_[key] == 0) {
            *spare = {entry.gain, entry.weight, nullptr};
            classes_[count] = {view.inputs.data() + number * view.fields, key, spare++};
            class_of_[key] = ++count;
            return;
        }
        Share*& latest = classes_[class_of_[key] - 1].shares;
        if (latest->gain == entry.gain) {
            latest->weight += entry.weight;
        } else {
            *spare = {entry.gain, entry.weight, latest};
            latest = spare++;
        }
    };
    if (keyed) {
        view.for_each_sum(digits_.data(), add);
    } else {
        for (std::size_t i = 0; i < view.entries.size(); ++i) add(i, view.entries[i].column_class);
    }
    PYPROBE_INVARIANT(count <= view.entries.size());
    const std::span made(classes_.data(), count);
    for (const ColumnClass& alike : made) class_of_[alike.key] = 0;
    return made;
}

std::span<const ColumnGroup> Stepper::groups(const View& view) {
    if (reading_ == grouped_reading_) return groups_;
    grouped_reading_ = reading_;
    Word key_count = key_inputs();
    std::uint32_t* keys = keys_.data();
    if (key_count <= kMostKeys) {
        view.for_each_sum(digits_.data(), [&](std::size_t entry, Word key) {
            keys[entry] = static_cast<std::uint32_t>(key);
        });
    } else {
        key_count = view.entries.size();
        for (const View::Entry& entry : view.entries) *keys++ = entry.column_class;
    }
    return groups_ = grouper_.join(view.entries, keys_.data(), key_count);
}

}  // namespace pyprobe::slots::merge
