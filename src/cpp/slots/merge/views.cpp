#include "slots/merge/views.hpp"

#include <limits>

namespace pyprobe::slots::merge {

Views::Views(const ReelLetters& columns, std::size_t max_bytes, bool by_input)
    : columns_(columns),
      max_bytes_(max_bytes),
      by_input_(by_input),
      most_letters_apart_(by_input ? std::numeric_limits<Word>::digits
                                   : most_letters_apart(columns.weights.size())),
      inputs_(columns.inputs()),
      digits_(columns.inputs()) {
    for (std::size_t column = 0; column < columns.weights.size(); ++column) {
        const Word gain = columns.gains[column];
        unjoined_[0].push_back({gain - columns.scatter_gains[column], columns.weights[column], 0});
        unjoined_[1].push_back({gain, columns.weights[column], 0});
    }
}

const View& Views::add(Relevance relevance) {
    if (bytes_ > max_bytes_) {
        views_.clear();
        bytes_ = 0;
        known_.clear();
        known_.intern(relevance.words());
    }
    View& view = views_.emplace_back();
    make(relevance, view);
    bytes_ += 4 * sizeof(View) + view.entries.size() * (sizeof(View::Entry) + 2 * view.fields);
    return view;
}

void Views::make(Relevance relevance, View& view) {
    const std::size_t key_count = key_columns(relevance);
    const std::vector<View::Entry>& unjoined = unjoined_[relevance.scatters];
    const auto groups = grouper_.join(unjoined, keys_.data(), key_count);
    if (numbers_.size() < key_count) numbers_.resize(key_count);
    for (std::uint32_t entry = 0; entry < groups.size(); ++entry) {
        numbers_[keys_[groups[entry].first]] = entry;
    }

    view.fields = fields_.size();
    view.entries.resize(groups.size());
    view.inputs.resize(groups.size() * view.fields);
    View::Entry* entry = view.entries.data();
    std::uint16_t* input = view.inputs.data();
    for (const auto [column, weight] : groups) {
        *entry++ = {unjoined[column].gain, weight, numbers_[keys_[column]]};
        const std::uint32_t* letters = columns_.letters.data() + column * columns_.fields();
        for (const std::size_t field : fields_) {
            *input++ = inputs_[columns_.first_inputs[field] + letters[field]];
        }
    }
}

// Gives each column a key in mixed radix, with a digit for each field. Returns the number of keys.
std::size_t Views::key_columns(Relevance relevance) {
    fields_.clear();
    for_each_in(relevance.fields, columns_.fields(), [&](auto field) { fields_.push_back(field); });
    keys_.assign(columns_.weights.size(), 0);
    std::size_t key_count = 1;
    for (const std::size_t field : fields_) {
        const std::size_t blank = columns_.first_inputs[field];
        std::uint32_t radix = 1;
        for (std::size_t letter = 0; letter < columns_.letters_in(field); ++letter) {
            const Word bit = bit_for(by_input_ ? blank + letter : letter);
            const bool told_apart = letter != 0 && (relevance.letters & bit) != 0;
            inputs_[blank + letter] = static_cast<std::uint16_t>(blank + letter * told_apart);
            digits_[blank + letter] = radix * told_apart;
            radix += told_apart;
        }
        if (key_count * radix > kMostKeys) key_count = renumber_keys(key_count);
        if (key_count * radix > UINT32_MAX) throw DoesNotFit();
        key_count *= radix;
        const std::uint32_t* digits = digits_.data() + blank;
        const std::uint32_t* letters = columns_.letters.data();
        std::size_t at = field;
        const std::size_t stride = columns_.fields();
        for (std::uint32_t& key : keys_) {
            key = key * radix + digits[letters[at]];
            at += stride;
        }
    }
    return key_count;
}

// Numbers the keys that are in use from 0, and returns how many they are.
std::size_t Views::renumber_keys(std::size_t key_count) {
    if (numbers_.size() < key_count) numbers_.resize(key_count);
    for (const std::uint32_t key : keys_) numbers_[key] = 0;
    std::uint32_t used = 0;
    for (std::uint32_t& key : keys_) {
        if (numbers_[key] == 0) numbers_[key] = ++used;
        key = numbers_[key] - 1;
    }
    return used;
}

}  // namespace pyprobe::slots::merge
