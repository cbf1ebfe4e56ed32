// A reel as a state sees it: with only some fields read, and only some letters told apart.
#pragma once

#include "slots/merge/grouper.hpp"
#include "support/dispatch.hpp"

namespace pyprobe::slots::merge {

// What some nodes look at. One set of letters serves all fields, so that few views are made.
struct Relevance {
    Word fields = 0;
    Word letters = 0;
    bool scatters = false;  // Whether their digits are added.

    void add(Relevance other) {
        fields |= other.fields;
        letters |= other.letters;
    }

    std::array<Word, 3> words() const { return {fields, letters, Word{scatters}}; }
};

struct View {
    // The columns that look the same and add the same digits.
    struct Entry {
        Word gain;
        Word weight;
        std::uint32_t column_class;  // Shared by the entries that differ only in digits.
    };

    std::size_t fields = 0;             // How many are read.
    std::vector<Entry> entries;         // By gain.
    std::vector<std::uint16_t> inputs;  // For each entry, its input in each field that is read.

    // Calls visit(entry's number, the sum of `values` over its inputs).
    template <typename Visit>
    void for_each_sum(const Word* values, const Visit& visit) const {
        with_constant<4, 3, 2, 1>(fields, [&](auto count) {
            const std::uint16_t* input = inputs.data();
            for (std::size_t entry = 0, end = entries.size(); entry < end; ++entry) {
                Word sum = 0;
                for (std::size_t field = 0; field < count; ++field) sum += values[*input++];
                visit(entry, sum);
            }
        });
    }
};

class Views {
  public:
    // With `by_input`, a relevance's letters are inputs, and so each field has its own.
    Views(const ReelLetters& columns, std::size_t max_bytes, bool by_input = false);

    // The view lasts until the next call.
    const View& of(Relevance relevance) {
        if (tells_all_apart(relevance.letters)) relevance.letters = ~Word{0};
        const std::size_t number = known_.intern(relevance.words());
        return number < views_.size() ? views_[number] : add(relevance);
    }

    // Whether the view for these letters is the one for all of them.
    bool tells_all_apart(Word letters) const {
        return std::popcount(letters) > most_letters_apart_;
    }

    // For a caller that keeps views in a form of its own, within max_bytes().
    void make(Relevance relevance, View& view);
    std::size_t max_bytes() const { return max_bytes_; }

  private:
    // A view of more letters saves too few columns to pay for its making and its room in the cache.
    // A longer reel has more columns to save, and so can pay for more views.
    static int most_letters_apart(std::size_t columns) {
        return columns <= 50 ? 1 : columns <= 512 ? 4 : 5;
    }

    const View& add(Relevance relevance);
    std::size_t key_columns(Relevance relevance);
    std::size_t renumber_keys(std::size_t key_count);

    const ReelLetters& columns_;
    std::size_t max_bytes_;
    bool by_input_;
    int most_letters_apart_;
    std::size_t bytes_ = 0;
    Interner known_;
    std::vector<View> views_;

    std::array<std::vector<View::Entry>, 2> unjoined_;  // Without the scatters' digits, and with.
    std::vector<std::size_t> fields_;                   // Those that are read.
    std::vector<std::uint16_t> inputs_;                 // By input: the one that it is read as.
    std::vector<std::uint32_t> digits_;                 // By input.
    std::vector<std::uint32_t> keys_;                   // By column.
    std::vector<std::uint32_t> numbers_;                // By key.
    Grouper grouper_;
};

}  // namespace pyprobe::slots::merge
